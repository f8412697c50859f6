#!/bin/sh
# Builds the adapter, and asserts that the suite and the fuzzer find wow-wdl's known faults.
# Usage: prove.sh PATH-TO-WORLDCODEC. Needs cargo and jq, and Linux for the memory cap.
set -eu

worldcodec=${1:?usage: prove.sh PATH-TO-WORLDCODEC}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export RUST_BACKTRACE=0

cargo build --locked --manifest-path "$here/Cargo.toml" --message-format json-render-diagnostics >"$work/build"
adapter=$(jq -r 'select(.target.name == "wow-wdl-adapter") | .executable' "$work/build")

fail() {
    echo "not shown: $1" >&2
    exit 1
}

# Runs worldcodec, which has to blame the implementation and not the call.
blames() {
    status=0
    "$worldcodec" "$@" -- "$adapter" || status=$?
    [ "$status" -eq 1 ] || fail "exit status 1 from $1; it was $status"
}

# shows FAULT OP CASE KIND TEXT: that check failed in that way, and its report has that text.
shows() {
    jq -e --arg op "$2" --arg name "$3" --arg kind "$4" --arg text "$5" '
        any(.checks[]; .op == $op and .case == $name and .verdict == "failed"
            and .fault.kind == $kind and (.fault | tostring | contains($text)))
    ' "$work/report.json" >/dev/null || fail "$1"
    echo "shown: $1"
}

blames conform --json >"$work/report.json"
shows "dropped empty chunks" roundtrip wdl/wotlk/odd/empty-lists respelt layout.chunks
shows "lost zero tail" roundtrip wdl/wotlk/odd/zero-tail respelt layout.tail
shows "inverted hole bits" decode wdl/wotlk/holes/none misread '"got":"65535"'
shows "40-byte MLDD" roundtrip wdl/legion/lists/mldd damaged "40, is not a multiple of 36"
shows "lost MAOE" roundtrip wdl/legion/ocean/all damaged "tiles[].ocean"
shows "accepted truncation" roundtrip wdl/wotlk/cut/tile-offsets accepted wdl.truncated
shows "abort on a huge size" roundtrip wdl/wotlk/odd/huge-size crashed "memory allocation of"

# Three kinds of failure cannot be one fault seen three times. A WDL's table alone has 16 KiB, so
# a file under 18,000 bytes has at most one tile.
blames hunt --seconds 30 --out "$work/found" >/dev/null
blames conform --json --replay "$work/found" >"$work/replay.json"
jq -e '[.checks[] | select(.verdict == "failed" and .input_size < 18000) | .fault.kind] | unique | length >= 3' \
    "$work/replay.json" >/dev/null || fail "three kinds of fault, shrunk, from a hunt of 30 seconds"
echo "shown: $(jq '.cases | length' "$work/found/manifest.json") disagreements from a hunt of 30 seconds"
