#!/usr/bin/env bash
# Fills DIR/<target>/ with the suite's inputs, the stored seeds and past findings.
set -euo pipefail
into=$(realpath -m "${1:?usage: seed.sh DIR}")
cd "$(dirname "$0")/.."
# With no package named, this shares the build of `cargo test --workspace`.
cargo run --quiet --example fuzz_seeds -- "$into"
for kept in fuzz/seeds fuzz/regressions; do
  if [ -d "$kept" ]; then cp -R "$kept/." "$into"; fi
done
