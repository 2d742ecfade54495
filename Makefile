VENV ?= .venv
BIN := $(VENV)/bin
TYPED := build/typed

.PHONY: build test lint bench

$(VENV)/installed: pyproject.toml setup.py
	python3 -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

build: $(VENV)/installed
	$(BIN)/python setup.py --quiet build_ext --inplace

test: build
	$(BIN)/pytest

# The checkers cannot follow setup.py's mapping of cli/, so they read a copy laid out as installed.
lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint src/_core.pyx $$(find src/core -name '*.pxi')
	rm -rf $(TYPED) && mkdir -p $(TYPED) && cp -Rp src/bomber $(TYPED) && cp -Rp cli $(TYPED)/bomber
	MYPYPATH=$(TYPED) $(BIN)/mypy --strict --package bomber
	MYPYPATH=$(TYPED) $(BIN)/python -m mypy.stubtest bomber._core
	PYTHONPATH=$(TYPED) $(BIN)/lint-imports --no-cache

bench: build
	$(BIN)/bomber bench
