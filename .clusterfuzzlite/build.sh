#!/usr/bin/env bash
# Puts each fuzz target in $OUT, with its seeds, dictionary and options. Run it from the root.
set -euo pipefail
binaries=$(SANITIZER=${SANITIZER:-address} fuzz/build.sh)

seeds=$(mktemp -d)
# The seeds are written by an ordinary program, which must not get the fuzzers' flags.
env -u RUSTFLAGS fuzz/seed.sh "$seeds"
for target in $(cargo fuzz list); do
  cp "$binaries/$target" "$OUT/"
  # ClusterFuzzLite sets the other limits, and finds the dictionary by its name.
  { echo '[libfuzzer]'; fuzz/options.sh "$target" | sed -En 's/^-(max_len|len_control|entropic|print_funcs|malloc_limit_mb)=/\1 = /p'; } >"$OUT/$target.options"
  if [ -f "fuzz/dictionaries/$target.dict" ]; then cp "fuzz/dictionaries/$target.dict" "$OUT/"; fi
  if [ -d "$seeds/$target" ]; then
    python3 -m zipfile --create "$OUT/${target}_seed_corpus.zip" "$seeds/$target"/*
  fi
done
