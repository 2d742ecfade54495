#!/bin/sh
# Builds the core with GCC's AddressSanitizer under build/asan, and runs the no-crash and fuzz tests.
# Arguments go to pytest. BOMBER_CALL_ROUNDS sets how long they run.
set -eu
cd "$(dirname "$0")/../.."
python=${PYTHON:-.venv/bin/python}
out=$PWD/build/asan

mkdir -p "$out"
cp -R src/bomber "$out"
rm -f "$out"/bomber/*.so
"$python" -m cython --module-name bomber._core src/_core.pyx -o "$out/_core.c"
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
gcc -shared -fPIC -O1 -g1 -w -fsanitize=address -I"$headers" -Isrc/core "$out/_core.c" \
    -o "$out/bomber/_core.so"

# Python's own allocator would hide overruns, and the interpreter never frees everything.
export PYTHONPATH="$out" PYTHONMALLOC=malloc ASAN_OPTIONS=detect_leaks=0
export BOMBER_CALL_ROUNDS="${BOMBER_CALL_ROUNDS:-1000}"
export LD_PRELOAD="$(gcc -print-file-name=libasan.so)"
"$python" -c "import bomber._core as core; assert core.__file__.startswith('$out'), core.__file__"
exec "$python" -m pytest tests/api/test_no_crash.py tests/core/test_host.py tests/fuzz \
    --capture=sys --timeout=0 "$@"
