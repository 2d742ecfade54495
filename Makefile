VENV ?= .venv
EXTRAS ?= dev
WINDOWS_PYTHON ?= 3.12
TARGET ?= frames
FUZZ_SECONDS ?= 180
BIN := $(VENV)/bin
TYPED := build/typed
# Nothing is compiled at the install, and the tests start thousands of Pythons.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo build test browsers lint docs bench wheel windows wine arm executable sanitize fuzz

demo: $(BIN)/bomber
	$(BIN)/bomber serve-tcp --players search,simple,simple,simple --rules modern --size 21x13 \
		--turn-ms 100 --games 1

$(BIN)/bomber: pyproject.toml $(shell find src cli -name '*.py' -o -name '*.p[xy][ix]')
	python3 -m venv $(VENV)
	test -e $(VENV)/installed || $(BIN)/pip install --quiet .

$(VENV)/installed: pyproject.toml setup.py
	python3 -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable ".[$(EXTRAS)]" $(PINS)
	touch $@

build: $(VENV)/installed
	if [ -n "$$(find src/_core.pyx src/core -newer $<)" ]; then \
		$(BIN)/python setup.py --quiet build_ext --inplace && touch $<; fi

# As a plug-in, all of Hypothesis would have its assertions rewritten in each process.
test: build
	$(BIN)/pytest --disable-plugin-autoload -p timeout -p xdist \
		--numprocesses 4 --dist loadgroup --no-loadscope-reorder

browsers: build
	OTHER_BROWSERS=1 $(BIN)/pytest --disable-plugin-autoload -p timeout tests/web/test_other_browsers.py

# The checkers cannot follow setup.py's mapping of cli/, so they read a copy laid out as installed.
lint: build
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $$(find src training -name '*.pyx' -o -name '*.pxi')
	rm -rf $(TYPED) && mkdir -p $(TYPED) && cp -Rp src/bomber $(TYPED) && cp -Rp cli $(TYPED)/bomber
	MYPYPATH=$(TYPED) $(BIN)/mypy --strict --package bomber --package training
	MYPYPATH=$(TYPED) $(BIN)/mypy --strict --platform win32 --cache-dir build/mypy-windows \
		--package bomber.system --exclude 'system/(posix|sandbox)/' --follow-imports silent
	MYPYPATH=$(TYPED) $(BIN)/python -m mypy.stubtest bomber._core bomber.system.posix._native
	PYTHONPATH=$(TYPED) $(BIN)/lint-imports --no-cache
	npx --yes @biomejs/biome@2.6.11 ci --error-on-warnings

docs: build
	$(BIN)/python docs/maintainers/commands.py > docs/commands.md

bench: build
	$(BIN)/bomber bench

wheel:
	wheels/build.sh

windows:
	wheels/windows.sh $(WINDOWS_PYTHON)

wine: windows
	wheels/wine.sh $(WINDOWS_PYTHON)

arm: build
	CYTHON=$(BIN)/cython wheels/arm.sh

executable: wheel
	wheels/executable.sh

fuzz: build
	$(BIN)/pip install --quiet atheris
	$(BIN)/python tests/fuzz/run.py $(TARGET) -max_total_time=$(FUZZ_SECONDS)

sanitize: build
	PYTHON=$(BIN)/python tests/api/sanitize.sh
