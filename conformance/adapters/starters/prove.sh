#!/usr/bin/env bash
# Usage: prove.sh WORLDCODEC. Runs each starter whose toolchain is here, and names the others.
set -euo pipefail
worldcodec=$1 out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
cd "$(dirname "$0")"

# A starter's stand-in for a library reads only heights, and only of good files.
prove() {
  "$worldcodec" conform --op dump --case 'wdl/wotlk/tiles/*' --case 'wdl/wotlk/value/*' --skip '*/giant' -- "$@" | tee "$out/report" | tail -n 2
  for field in outer inner x y; do
    sed '/^Not found/q' "$out/report" | grep "^  tiles\[\]\.$field " >/dev/null
  done
}
has() { command -v "$1" >/dev/null || { echo "there is no $1 here, so its starter was not run"; return 1; }; }

if has node; then prove node adapter.js; fi
if has go; then go build -o "$out/go" adapter.go; prove "$out/go"; fi
if has dotnet; then dotnet build Adapter.cs -o "$out/cs"; prove dotnet "$out/cs/Adapter.dll"; fi
if has c++; then c++ -std=c++17 -Wall -Werror -fsanitize=address,undefined adapter.cpp -o "$out/cpp"; prove "$out/cpp" "{input}"; fi
