#!/usr/bin/env bash
# Builds the sdist, a wheel from that sdist and its auditwheel repair into wheels/dist/, then
# installs the wheel in a new environment and plays with it.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/tools"
export PATH=$scratch/tools/bin:$PATH
pip install --quiet build auditwheel patchelf
# Python's own link flags may write a path of the building machine into the wheel.
LDSHARED="cc -shared" python -m build --outdir "$scratch/raw"
rm -f wheels/dist/bomber-*{linux*.whl,.tar.gz}
auditwheel repair --wheel-dir wheels/dist "$scratch"/raw/*.whl
cp "$scratch"/raw/*.tar.gz wheels/dist

python3 -m venv "$scratch/user"
"$scratch/user/bin/pip" install --quiet wheels/dist/*linux*.whl
python wheels/smoke.py "$scratch/user/bin/bomber"
"$scratch/user/bin/python" wheels/signature.py
ls wheels/dist
