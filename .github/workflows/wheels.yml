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
      - name: Build a wheel from the sdist for each Python, and play games with each
        run: cibuildwheel --config-file wheels/cibuildwheel.toml --output-dir dist dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist

  executable:
    # The file needs a glibc at least as new as that of the machine that builds it.
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - run: make executable
      - uses: actions/upload-artifact@v4
        with:
          name: executable-linux-x86-64
          path: wheels/dist/bomber
