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
shows "swapped tiles" roundtrip wdl/wotlk/odd/offsets-out-of-order damaged "tiles[].outer"
shows "tiles paired by rank" decode wdl/wotlk/odd/offsets-out-of-order misread "tiles[].outer"
shows "ocean mask on the wrong tile" edit wdl/legion/edit/insert-first damaged "tiles[].ocean"
shows "unchecked version" validate wdl/wotlk/odd/wrong-version accepted wdl.version
shows "unchecked extent count" validate wdl/legion/odd/doodad-extents-missing accepted wdl.extent-count
shows "unchecked name index" validate wdl/wotlk/odd/name-index accepted wdl.name-index
shows "exception on a path that is not UTF-8" decode wdl/wotlk/odd/path-not-utf8 crashed UnicodeDecodeError
advises "dropped empty chunks" edit wdl/wotlk/edit/insert-into-empty respelt layout.chunks

# A fault of the adapter's would show here, as a failure that none of the above explains.
jq -e '
    ([.checks[] | select(.verdict == "passed") | .op] | unique | length == 6)
    and all(.checks[] | select(.verdict == "failed");
        (.case | test("out-of-order|path-not-utf8"))
        or (.op == "validate" and .fault.kind == "accepted")
        or (.op != "roundtrip" and .op != "decode" and (.fault.causes | index("tiles[].ocean"))))
' "$work/report.json" >/dev/null || fail "that all six ops pass but for those faults"
echo "shown: no other failure"

blames hunt --cases 1500 --op roundtrip --out "$work/found" >/dev/null
grep -qs UnicodeDecodeError "$work"/found/wdl-crashed-*.txt || fail "exception on a cut chunk whose id is not UTF-8"
echo "shown: exception on a cut chunk whose id is not UTF-8, from a hunt"
