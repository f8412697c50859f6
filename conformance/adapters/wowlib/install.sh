#!/bin/sh
# Installs wowlib-py with the Python 3.13 and glibc 2.38 that it needs, whatever this system has.
# Usage: install.sh DIR. DIR/python can then import it. Needs micromamba, and Linux on x86-64.
set -eu

version=0.0.11
mkdir -p "${1:?usage: install.sh DIR}"
home=$(cd "$1" && pwd)

if "$home/python" -c "import importlib.metadata as m, wowlib; assert m.version('wowlib-py') == '$version'" 2>/dev/null; then
    exit
fi
micromamba create --yes --quiet --prefix "$home/env" --channel conda-forge python=3.13 pip sysroot_linux-64=2.39
"$home/env/bin/pip" install --quiet --upgrade --root-user-action ignore --target "$home/site" --only-binary :all: \
    --platform manylinux_2_38_x86_64 --platform manylinux_2_28_x86_64 "wowlib-py==$version"

cat >"$home/python" <<'END'
#!/bin/sh
# Runs Python on the newer glibc.
home=$(cd "$(dirname "$0")" && pwd)
libc=$home/env/x86_64-conda-linux-gnu/sysroot/lib64
export PYTHONPATH="$home/site"
exec "$libc/ld-linux-x86-64.so.2" --library-path "$libc:$home/env/lib" "$home/env/bin/python3.13" "$@"
END
chmod +x "$home/python"
