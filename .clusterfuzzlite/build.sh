#!/usr/bin/env bash
# Puts each fuzz target in $OUT, with its seeds, dictionary and options. Run it from the root.
set -euo pipefail
sanitizer=${SANITIZER:-address}
cargo fuzz build --sanitizer "$sanitizer" --codegen-units 16 --target-dir "fuzz/target/$sanitizer"
binaries=fuzz/target/$sanitizer/$(rustc -vV | sed -n 's/^host: //p')/release

seeds=$(mktemp -d)
# The seeds are written by an ordinary program, which must not get the fuzzers' flags.
env -u RUSTFLAGS fuzz/seed.sh "$seeds"
for target in $(cargo fuzz list); do
  cp "$binaries/$target" "$OUT/"
  printf '[libfuzzer]\nmax_len = 24000\nmalloc_limit_mb = 256\n' >"$OUT/$target.options"
  if [ -f "fuzz/dictionaries/$target.dict" ]; then cp "fuzz/dictionaries/$target.dict" "$OUT/"; fi
  if [ -d "$seeds/$target" ]; then
    python3 -m zipfile --create "$OUT/${target}_seed_corpus.zip" "$seeds/$target"/*
  fi
done
