#!/usr/bin/env bash
# Holds the installed package against its tests, its stubs and the whole suite.
# Usage: prove.sh WORLDCODEC. Needs the package, pytest, mypy and ruff in the Python on the PATH.
set -euo pipefail
worldcodec=$(realpath "${1:?usage: prove.sh WORLDCODEC}")
cd "$(dirname "$0")"
adapter=../../conformance/adapters/worldcodec-py

# The suite takes longest, and one core.
"$worldcodec" conform --strict --timeout 60 -- python "$adapter/adapter.py" &
suite=$!
trap 'kill "$suite" 2>/dev/null || true' EXIT
python -m pytest --quiet
python generate_stubs.py --check
MYPYPATH=python python -m mypy --strict python/worldcodec generate_stubs.py tests/narrowing.py "$adapter" \
  ../../conformance/measure/growth.py
manual=$(python tests/test_manual.py)
MYPYPATH=python python -m mypy --strict -c "$manual"
python -m mypy.stubtest --ignore-disjoint-bases --allowlist tests/stubtest-allowed.txt worldcodec
wait "$suite"
