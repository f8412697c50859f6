#!/bin/sh
# Asserts that the suite and the fuzzer find wowlib's known faults, and none in what it does well.
# Usage: prove.sh PATH-TO-WORLDCODEC [DIR]. It installs wowlib in DIR. Needs micromamba and jq.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
. "$here/../proof.sh"

home=${2:-$here/../../../target/tools/wowlib}
"$here/install.sh" "$home"
export WOWLIB_PYTHON="$home/python" WOWLIB_ADAPTER="$here/adapter.py"
adapter=$work/adapter
printf '#!/bin/sh\nexec "$WOWLIB_PYTHON" "$WOWLIB_ADAPTER"\n' >"$adapter"
chmod +x "$adapter"

blames conform --json >"$work/report.json"
shows "swapped tiles" roundtrip wdl/wotlk/odd/offsets-out-of-order damaged "tiles trade places"
shows "tiles paired by rank" decode wdl/wotlk/odd/offsets-out-of-order misread "tiles trade places"
shows "ocean mask moved by an insertion" edit wdl/legion/edit/insert-ahead-of-ocean damaged "masks trade places, after insert_tile"
shows "ocean mask moved by a removal" edit wdl/legion/edit/remove-ahead-of-ocean damaged "masks trade places, after remove_tile"
shows "MAOC moved by a removal" edit wdl/wotlk/edit/remove-ahead-of-occlusion damaged "masks trade places, after remove_tile"
shows "MAOC ahead of MAHO" edit wdl/wotlk/edit/remove-behind-occlusion damaged wdl.mask-order
shows "first building after the tiles" edit wdl/wotlk/edit/first-building-without-lists damaged wdl.late-buildings
shows "dropped MODF" edit wdl/wotlk/edit/insert-with-no-placements damaged wdl.header-order
shows "unchecked version" validate wdl/wotlk/odd/wrong-version accepted wdl.version
shows "unchecked extent count" validate wdl/legion/odd/doodad-extents-missing accepted wdl.extent-count
shows "unchecked name index" validate wdl/wotlk/odd/name-index accepted wdl.name-index
shows "exception on a path that is not UTF-8" decode wdl/wotlk/odd/path-not-utf8 crashed UnicodeDecodeError
shows "exception on a cut chunk whose id is not UTF-8" roundtrip wdl/wotlk/odd/cut-unknown-chunk crashed UnicodeDecodeError
shows "dropped empty chunks" edit wdl/wotlk/edit/insert-into-empty respelt "an empty chunk is lost"

# A fault of the adapter's would show here, as a failure that none of the above explains.
jq -e '
    ([.checks[] | select(.verdict == "passed") | .op] | unique | length == 6)
    and all(.checks[] | select(.verdict == "failed") | .fault.causes[];
        test("^(tiles trade|masks trade|an empty chunk is lost|UnicodeDecodeError)")
        or test("^wdl.(late-buildings|(header|mask)-order|early-(lists|file-id)|version(-position)?)$")
        or test("^wdl.(extent-count|name-index|path-(offset|inside-string)|wmo-path)$"))
' "$work/report.json" >/dev/null || fail "that all six ops pass but for those faults"
echo "shown: no other failure"

blames hunt --cases 1500 --op roundtrip --out "$work/found" >/dev/null
[ -n "$(find "$work/found" -name 'wdl-crashed-*.wdl' -size -9c)" ] || fail "a crash on a cut chunk, shrunk to 8 bytes"
echo "shown: a crash on a cut chunk, shrunk to 8 bytes by a hunt"
