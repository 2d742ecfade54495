name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install build cibuildwheel
      - run: python -m build --sdist --outdir dist
      - name: Build a wheel from the sdist for each Python, play games with each, and check its searches
        run: cibuildwheel --output-dir dist dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist

  windows-wheels:
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: make windows WINDOWS_PYTHON=${{ matrix.python }}
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-windows-${{ matrix.python }}
          path: wheels/dist/*.whl

  windows-tests:
    needs: windows-wheels
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
        install: ["dist/*.whl"]
        include:
          - { python: "3.13", install: "." } # built on Windows itself
    runs-on: windows-2025
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v4
        with:
          name: wheels-windows-${{ matrix.python }}
          path: dist
      - run: python -m venv .venv
      - run: .venv/Scripts/python -m pip install ${{ matrix.install }} hypothesis psutil pytest pytest-timeout
      - run: .venv/Scripts/python wheels/smoke.py "$(cygpath --windows "$PWD/.venv/Scripts/bomber.exe")"
      - run: .venv/Scripts/python wheels/signature.py
      - run: .venv/Scripts/python -m pytest @wheels/windows-tests.txt

  executable:
    # The file needs a glibc at least as new as that of the machine that builds it.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0 # for bubblewrap
      - run: make executable
      - uses: actions/upload-artifact@v4
        with:
          name: executable-linux-x86-64
          path: wheels/dist/bomber
