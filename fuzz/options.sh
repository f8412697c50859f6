#!/usr/bin/env bash
# Prints a target's flags for libFuzzer, one to a line.
set -euo pipefail
target=${1:?usage: options.sh TARGET}
cd "$(dirname "$0")"
# A map has 16 KiB before its first tile, and 44 tiles bring an offset past 16 bits.
case $target in wdl_bytes) max_len=100000 ;; *_values) max_len=1500 ;; *) max_len=8000 ;; esac
# With this many edges, the entropic schedule took two thirds of the time.
printf '%s\n' -max_len="$max_len" -len_control=0 -entropic=0 -print_funcs=0 -timeout=20 -rss_limit_mb=2048 -malloc_limit_mb=256
if [ -f "dictionaries/$target.dict" ]; then echo "-dict=dictionaries/$target.dict"; fi
