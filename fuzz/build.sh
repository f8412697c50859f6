#!/usr/bin/env bash
# Builds the named targets, or all, and prints the folder that holds them.
#
# SANITIZER=address needs a nightly toolchain, or RUSTC_BOOTSTRAP=1.
set -euo pipefail
cd "$(dirname "$0")"
sanitizer=${SANITIZER:-none}
# Tracing comparisons costs more than it finds here: the dictionaries and the mutator know the magic numbers.
build() { cargo fuzz build --sanitizer "$sanitizer" --no-trace-compares --codegen-units 16 --target-dir "target/$sanitizer" "$@" >&2; }
if [ $# = 0 ]; then build; fi
for target in "$@"; do build "$target"; done
echo "$PWD/target/$sanitizer/$(rustc -vV | sed -n 's/^host: //p')/release"
