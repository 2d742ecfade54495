#!/usr/bin/env bash
# Cross-builds wheels/dist/bomber-*-win_amd64.whl from the sdist, for one Python such as 3.12.
# That Python for Windows comes from conda-forge, through micromamba, and stays in build/windows/.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export BOMBER_WINDOWS_PYTHON=$PWD/build/windows/python-$version
test -e "$BOMBER_WINDOWS_PYTHON/python.exe" ||
    micromamba create --quiet --yes --prefix "$BOMBER_WINDOWS_PYTHON" --platform win-64 \
        --channel conda-forge --no-pin "python=$version" "python_abi=$version=*cp${version/./}"

python3 -m venv "$scratch/tools"
export PATH=$scratch/tools/bin:$PATH
# What pyproject.toml asks for on Windows.
mapfile -t needs < <(python -c '
import tomllib
for need in tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"]:
    print(need.partition(";")[0])')
pip install --quiet build wheel "${needs[@]}"
python -m build --no-isolation --outdir "$scratch/raw"
tag=cp${version/./}
wheel tags --remove --python-tag "$tag" --abi-tag "$tag" --platform-tag win_amd64 "$scratch"/raw/*.whl
install -D --mode 644 --target-directory wheels/dist "$scratch"/raw/*.whl
