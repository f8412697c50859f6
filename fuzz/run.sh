#!/usr/bin/env bash
# Runs each target in turn and prints one line for it. Exits 1 if any has a finding.
#
#   run.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")"
seconds=${1:-60}
shift || true
if [ $# -gt 0 ]; then targets=("$@"); else mapfile -t targets < <(cargo fuzz list); fi
binaries=$(./build.sh "$@")
seeds=$(mktemp -d)
trap 'rm -rf "$seeds"' EXIT
./seed.sh "$seeds"

failed=0
printf '%-14s %8s %11s %6s %7s %9s\n' target seconds executions edges corpus findings
for target in "${targets[@]}"; do
  corpus=corpus/$target artifacts=artifacts/$target log=artifacts/$target.log
  mkdir -p "$corpus" "$artifacts" "$seeds/$target"
  mapfile -t options < <(./options.sh "$target")
  options+=(-artifact_prefix="$artifacts/")

  findings=0
  if "$binaries/$target" "${options[@]}" -max_total_time="$seconds" -print_final_stats=1 \
    "$corpus" "$seeds/$target" >"$log" 2>&1; then
    # Keep only the inputs that add coverage.
    mkdir "$seeds/$target.kept"
    "$binaries/$target" "${options[@]}" -merge=1 "$seeds/$target.kept" "$corpus" >/dev/null 2>&1
    rm -r "$corpus" && mv "$seeds/$target.kept" "$corpus"
  else
    findings=1 failed=1
  fi
  printf '%-14s %8s %11s %6s %7s %9s\n' "$target" "$seconds" \
    "$(sed -n 's/^stat::number_of_executed_units: *//p' "$log")" \
    "$(sed -n 's/.* cov: \([0-9]*\) .*/\1/p' "$log" | tail -n 1)" \
    "$(find "$corpus" -type f | wc -l)" "$findings"
  if [ "$findings" = 1 ]; then
    grep -A 1 -E 'panicked at|ERROR: ' "$log" | cut -c 1-300 | head -n 4 >&2 || true
    sed -n "s|.*Test unit written to |  keep it with: just regress $target fuzz/|p" "$log" >&2
  fi
done
exit "$failed"
