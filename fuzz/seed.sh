#!/usr/bin/env bash
# Fills DIR/<target>/ with the suite's inputs, the stored seeds and past findings.
set -euo pipefail
into=$(realpath -m "${1:?usage: seed.sh DIR}")
cd "$(dirname "$0")/.."
cargo run --quiet --package worldcodec-conformance --example fuzz_seeds -- "$into"
for kept in fuzz/seeds fuzz/regressions; do
  if [ -d "$kept" ]; then cp -R "$kept/." "$into"; fi
done
