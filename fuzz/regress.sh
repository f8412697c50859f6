#!/usr/bin/env bash
# Minimises a finding and stores it where `cargo test` replays it.
set -euo pipefail
target=${1:?usage: regress.sh TARGET FILE}
finding=$(realpath "${2:?usage: regress.sh TARGET FILE}")
cd "$(dirname "$0")"
binary=$(./build.sh "$target")/$target

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$finding" "$work/smallest"
# It exits non-zero when the input cannot be made smaller, or has been fixed already.
(cd "$work" && "$binary" -minimize_crash=1 -max_total_time=20 -timeout=20 -malloc_limit_mb=256 \
  -exact_artifact_path=smallest "$finding" >/dev/null 2>&1) || true
kept=regressions/$target/$(git hash-object "$work/smallest" | cut -c 1-12)
mkdir -p "regressions/$target"
cp "$work/smallest" "$kept"
echo "fuzz/$kept: $(wc -c <"$kept") bytes, from $(wc -c <"$finding")"
