# What the prove.sh of each adapter shares. It sets `adapter` to a program that needs no arguments.

worldcodec=${1:?usage: prove.sh PATH-TO-WORLDCODEC}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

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

# shows FAULT OP CASE KIND TEXT: in $work/report.json that check has a cause of that kind,
# with that text.
shows() {
    jq -e --arg op "$2" --arg name "$3" --arg kind "$4" --arg text "$5" '
        any(.checks[]; .op == $op and .case == $name and .verdict == "failed"
            and any(.fault.details[]; .kind == $kind and (tostring | contains($text))))
    ' "$work/report.json" >/dev/null || fail "$1"
    echo "shown: $1"
}
