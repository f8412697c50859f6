#!/usr/bin/env bash
# Builds the named targets, or all, and prints the folder that holds them.
#
# SANITIZER=address needs a nightly toolchain, or RUSTC_BOOTSTRAP=1.
# QUICK=1 builds sooner and runs slower, for runs of a few seconds.
set -euo pipefail
cd "$(dirname "$0")"
sanitizer=${SANITIZER:-none}
# Overflows stay panics. Debug assertions would only add the standard library's checks on unsafe code.
export RUSTFLAGS="${RUSTFLAGS:-} -C overflow-checks=on"
if [ -n "${QUICK:-}" ]; then RUSTFLAGS+=" -C opt-level=1 -C debuginfo=0"; fi
# Tracing comparisons costs more than it finds here: the dictionaries and the mutator know the magic numbers.
build() { cargo fuzz build --release --sanitizer "$sanitizer" --no-trace-compares --target-dir "target/$sanitizer" "$@" >&2; }
if [ $# = 0 ]; then build; fi
for target in "$@"; do build "$target"; done
echo "$PWD/target/$sanitizer/$(rustc -vV | sed -n 's/^host: //p')/release"
