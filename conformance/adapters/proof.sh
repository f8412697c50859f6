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

# has VERDICT FAULT OP CASE KIND TEXT: in $work/report.json that check went wrong in that way, and
# its fault has that text.
has() {
    jq -e --arg verdict "$1" --arg op "$3" --arg name "$4" --arg kind "$5" --arg text "$6" '
        any(.checks[]; .op == $op and .case == $name and .verdict == $verdict
            and .fault.kind == $kind and (.fault | tostring | contains($text)))
    ' "$work/report.json" >/dev/null || fail "$2"
    echo "shown: $2"
}

shows() {
    has failed "$@"
}

advises() {
    has advice "$@"
}
