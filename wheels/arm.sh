#!/usr/bin/env bash
# Cross-builds the core for 64-bit Arm into build/arm/, and checks its searches under qemu, on a
# CPU with the dot-product instructions and on one without. Needs Debian's gcc-aarch64-linux-gnu
# and qemu-user, and micromamba, which fetches a Python for Arm from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."
python=build/arm/python
package=build/arm/bomber

test -e $python/bin/python3.12 ||
    micromamba create --quiet --yes --prefix "$PWD/$python" --platform linux-aarch64 \
        --channel conda-forge --no-pin --no-deps python=3.12 libzlib
mkdir -p $package/games/u3t
cp src/bomber/errors.py $package
cp src/bomber/games/u3t/u3t.net $package/games/u3t
${CYTHON:-cython} src/_core.pyx --module-name bomber._core --output-file build/arm/core.c
${ARM_CC:-aarch64-linux-gnu-gcc} -O3 -fwrapv -ffp-contract=off -shared -fPIC -Isrc/core \
    -I$python/include/python3.12 build/arm/core.c -o $package/_core.so

export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu PYTHONPATH=build/arm
qemu-aarch64 -cpu cortex-a53 $python/bin/python3.12 wheels/signature.py portable neon
qemu-aarch64 -cpu neoverse-n1 $python/bin/python3.12 wheels/signature.py portable neon dotprod
