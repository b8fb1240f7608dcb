# docs/develop/testing.md describes each target. ARGS is passed on to the target's command.
PYTHON ?= python3
BOARD ?= pico
BIN := .venv/bin
PIP := $(BIN)/python -m pip install -qq --disable-pip-version-check --no-compile
STUBS := micropython-rp2-stubs==1.29.0.post1
BIOME := 2.6.12

.PHONY: play web flash setup setup-train kernels test test-slow test-kernels test-pico bench build format \
	test-browser lint lint-style lint-firmware lint-host lint-web clean

play: setup
	$(BIN)/mcuchess play --sim $(ARGS)

web: setup
	$(BIN)/mcuchess web --sim $(ARGS)

flash: setup
	$(BIN)/mcuchess flash $(if $(PORT),--port "$(PORT)") $(ARGS)

build: setup
	$(BIN)/mcuchess build $(BOARD) $(ARGS)

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
	"MCU Chess needs Python 3.11 or later; name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) --editable '.[dev]'
	$(BIN)/python -m mcuchess.sim.runtimes
	@touch $@

# Only someone who changes a kernel needs compilers. Without apt, put Xtensa's on the PATH yourself.
.venv/compilers: .venv/installed
	@echo "Installing LLVM (400 MB) and GCC for Xtensa, once..."
	$(PIP) --editable '.[kernels]'
	command -v xtensa-lx106-elf-gcc >/dev/null || tools/apt-install gcc-xtensa-lx106
	@touch $@

kernels: .venv/compilers
	$(BIN)/python -m tools.kernels $(ARGS)

test-kernels: .venv/compilers
	command -v qemu-xtensa >/dev/null || tools/apt-install qemu-user
	$(BIN)/python -m tools.kernels --check
	$(BIN)/pytest --numprocesses auto -m compiler $(ARGS)

setup-train: setup
	$(PIP) --editable '.[dev,train]'

test: setup
	$(BIN)/pytest --numprocesses auto --dist worksteal $(ARGS)

test-slow: setup
	$(BIN)/pytest --numprocesses auto --dist worksteal -m "slow and not compiler" $(ARGS)

.venv/browser: .venv/installed
	$(PIP) --editable '.[browser]'
	command -v chromium >/dev/null || tools/apt-install chromium fonts-noto-core
	@touch $@

test-browser: .venv/browser
	$(BIN)/pytest -m browser $(ARGS)

measure-web measure-install: .venv/browser

test-pico: setup
	$(BIN)/pytest -m pico $(ARGS)

bench: setup
	$(BIN)/python -m tools.pico.bench $(ARGS)

measure-%: setup
	$(BIN)/python -m tools.measure.$(subst -,_,$*) $(ARGS)

format: setup .venv/biome-$(BIOME)
	$(BIN)/ruff check --quiet --fix-only .
	$(BIN)/ruff format --quiet .
	.venv/node_modules/.bin/biome check --write

lint: lint-style lint-firmware lint-host lint-web

lint-style: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

lint-firmware: setup .venv/typings/$(subst ==,-,$(STUBS))
	$(BIN)/mypy --config-file firmware.mypy.ini
	$(BIN)/python -m tools.rooms

.venv/typings/$(subst ==,-,$(STUBS)): | .venv/installed
	$(PIP) --upgrade --target .venv/typings $(STUBS)
	@touch $@

lint-host: setup
	$(BIN)/mypy --package mcuchess --package tools --module terminal
	PYTHONPATH=host $(BIN)/lint-imports --no-cache --no-logo

lint-web: .venv/biome-$(BIOME)
	.venv/node_modules/.bin/biome ci --error-on-warnings

# Only the linter of the page's scripts and styles needs Node.js.
.venv/biome-$(BIOME): | .venv/installed
	command -v npm >/dev/null || tools/apt-install npm
	npm install --silent --no-save --no-audit --ignore-scripts --prefix .venv @biomejs/biome@$(BIOME)
	@touch $@

clean:
	rm -rf build dist .mypy_cache .pytest_cache .ruff_cache .hypothesis
