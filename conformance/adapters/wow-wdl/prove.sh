#!/bin/sh
# Builds the adapter, and asserts that the suite and the fuzzer find wow-wdl's known faults.
# Usage: prove.sh PATH-TO-WORLDCODEC. Needs cargo and jq, and Linux for the memory cap.
set -eu

here=$(dirname "$0")
. "$here/../proof.sh"
export RUST_BACKTRACE=0

cargo build --locked --manifest-path "$here/Cargo.toml" --message-format json-render-diagnostics >"$work/build"
adapter=$(jq -r 'select(.target.name == "wow-wdl-adapter") | .executable' "$work/build")

blames conform --json >"$work/report.json"
shows "dropped empty chunks" roundtrip wdl/wotlk/tiles/one respelt "an empty chunk is lost"
shows "lost zero tail" roundtrip wdl/wotlk/odd/zero-tail respelt layout.tail
shows "inverted hole bits" decode wdl/wotlk/holes/none misread '"got":"65535"'
shows "40-byte MLDD" roundtrip wdl/legion/lists/mldd damaged "its MLDD has 40 bytes"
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
