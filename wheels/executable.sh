#!/usr/bin/env bash
# Turns the wheel of build.sh into wheels/dist/bomber, one file that needs no Python, and tests it.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/venv"
export PATH=$scratch/venv/bin:$PATH
pip install --quiet wheels/dist/*linux*.whl 'nuitka[onefile]>=4.4' patchelf
package=$(python -P -c 'import bomber; print(*bomber.__path__)')
build=$(find "$package" wheels/*.py -type f ! -name '*.pyc' | sort | xargs cat | sha256sum | cut -c1-12)

python wheels/notices.py write "$scratch/NOTICES.txt"

options=(
    --include-data-files="$scratch/NOTICES.txt=NOTICES.txt" --report="$scratch/report.xml"
    --mode=onefile --deployment --python-flag=safe_path
    # Unpacked once, and not at each start. Builds that run side by side need a folder each.
    --onefile-tempdir-spec="{CACHE_DIR}/bomber/$build" --onefile-cache-mode=cached
    # After Ctrl-C bomber saves its results, and the launcher must not cut that short.
    --onefile-child-grace-time=infinity
    # Subcommands are imported by name. Starters are source files, which Nuitka would leave out.
    --include-package=bomber
    --include-package-data=bomber.{games,match,web}
    --include-data-files="$package/examples/*.cfg=bomber/examples/"
    --nofollow-import-to='bomber.*.templates,bomber.examples,bomber.envs,bomber.batch,bomber.*.env'
    --nofollow-import-to='bomber.contest.executors.cluster,pygments,markdown_it,setuptools'
    --nofollow-import-to='bomber.system.windows,readline,curses,tkinter'
    # As bytecode they run as in the wheel. Translating them to C would take ten minutes.
    --noinclude-custom-mode={bomber,click,msgspec,multipart,tornado,wcwidth}:bytecode
)
for game in bomberman u3t external/engine external/python; do
    options+=(--include-raw-dir="$package/games/$game/templates=bomber/games/$game/templates")
done
python -m nuitka "${options[@]}" --output-dir="$scratch" --output-filename=bomber \
    wheels/executable.py
python wheels/notices.py check "$scratch/NOTICES.txt" "$scratch/report.xml"
install -D "$scratch/bomber" wheels/dist/bomber

export XDG_CACHE_HOME=$scratch/cache
python wheels/smoke_executable.py wheels/dist/bomber
python benchmarks/u3tp_handshake.py wheels/dist/bomber | tee "$scratch/handshake"
grep --quiet '^the executable.*: met' "$scratch/handshake"
