#!/usr/bin/env bash
# Builds the named targets, or all, and prints the folder that holds them.
#
# SANITIZER=address needs a nightly toolchain, or RUSTC_BOOTSTRAP=1.
set -euo pipefail
cd "$(dirname "$0")"
sanitizer=${SANITIZER:-none}
# Overflows stay panics. Debug assertions would only add the standard library's checks on unsafe code.
export RUSTFLAGS="${RUSTFLAGS:-} -C overflow-checks=on"
# Tracing comparisons costs more than it finds here: the dictionaries and the mutator know the magic numbers.
build() { cargo fuzz build --release --sanitizer "$sanitizer" --no-trace-compares --target-dir "target/$sanitizer" "$@" >&2; }
if [ $# = 0 ]; then build; fi
for target in "$@"; do build "$target"; done
echo "$PWD/target/$sanitizer/$(rustc -vV | sed -n 's/^host: //p')/release"
