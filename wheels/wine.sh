#!/usr/bin/env bash
# Installs the wheel of windows.sh under wine, and runs the smoke test and the bot-fault tests there.
set -euo pipefail
cd "$(dirname "$0")/.."
version=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Outside the checkout, since it holds a link to /, which a linter would follow.
export WINEPREFIX=$scratch/wine WINEDEBUG=-all LC_ALL=C.UTF-8
venv=$scratch/venv

# Python needs real streams, which wine does not make of every file.
# Without its preloader, which Debian packs apart, wine cannot start a process whose heap Linux has
# put at random over 0x7ffe0000, where Windows keeps a page. setarch turns that chance off.
windows() { setarch --addr-no-randomize wine "$@" < <(:) 2>&1 | cat; }

python3 -m venv "$scratch/tools"
# pip reads markers for the system that it runs on, so it would miss click's need of colorama.
"$scratch/tools/bin/pip" download --quiet --dest "$scratch/wheels" --platform win_amd64 \
    --python-version "$version" --only-binary :all: wheels/dist/bomber-*-cp"${version/./}"-win_amd64.whl \
    colorama hypothesis psutil pytest pytest-timeout

windows winecfg -v win10  # first, since making the prefix needs every library
# wine 8 lacks a function that Python's `platform` calls, unless that finds no propsys.dll at all.
export WINEDLLOVERRIDES=propsys=d
# Nor has it CopyFile2, without which Python copies files by itself.
echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' \
    > "build/windows/python-$version/Lib/sitecustomize.py"
windows "build/windows/python-$version/python.exe" -m venv --clear "Z:$venv"
windows "$venv/Scripts/python.exe" -m pip install --quiet --no-index --find-links "Z:$scratch/wheels" \
    bomber hypothesis psutil pytest pytest-timeout
windows "$venv/Scripts/python.exe" wheels/smoke.py "Z:$venv/Scripts/bomber.exe"
windows "$venv/Scripts/python.exe" wheels/signature.py
windows "$venv/Scripts/python.exe" -m pytest -p no:cacheprovider @wheels/windows-tests.txt
