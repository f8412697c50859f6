#!/bin/sh
# Asserts that each test and fuzz target here fails, for its reason and on a least input.
# Needs cargo-fuzz and jq, and Linux for the memory cap.
set -eu
cd "$(dirname "$0")"
. ../../proof.sh
export WORLDCODEC_FAILURES="$work/saved" PROPTEST_DISABLE_FAILURE_PERSISTENCE=1 RUST_BACKTRACE=0

# least WHAT FILTER: the sample that $work/log has as the least failing input satisfies the filter.
least() {
    sed -n 's/.*failing input: [^{]*{/{/p' "$work/log" | head -n 1 >"$work/least.json"
    jq -e "$2" "$work/least.json" >/dev/null && [ -s "$work/least.json" ] || { cat "$work/log" >&2; fail "$1"; }
    echo "shown: $1"
}

cargo test --locked --no-run
cargo test --test two_tiles >"$work/log" 2>&1 || true
least "two tiles and nothing else" 'del(.layout, .version, .tiles[].x, .tiles[].y)
    == {expansion: "vanilla", tiles: [range(2) | {outer: {all: 0}, inner: {all: 0}}]}'
"$worldcodec" conform --replay "$work"/saved/valid-wdl-* -- "$worldcodec" adapter >/dev/null ||
    fail "a saved failure that can be replayed"
cargo test --test same_holes >"$work/log" 2>&1 || true
least "inverted hole bits, in one flat tile" '.tiles | length == 1 and .[0].outer == {all: 0}'

cargo fuzz build --fuzz-dir . --dev --sanitizer none --no-trace-compares --target-dir target/fuzz
fuzz() {
    binary=$PWD/target/fuzz/$(rustc -vV | sed -n 's/^host: //p')/debug/$1
    (cd "$work" && ulimit -v 1000000 && "$binary" -seed=1 -len_control=0 -max_total_time=120) >"$work/log" 2>&1 || true
}
fuzz same_doodads
least "a misread doodad, alone in its map" '(.doodads | length) == 1 and .tiles == []'
fuzz survives
grep -q 'memory allocation of' "$work/log" || fail "the abort on a huge size"
echo "shown: the abort on a huge size"
