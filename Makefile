PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup test

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -qq -e '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest

measure-%: setup
	$(BIN)/python -m tools.measure.$(subst -,_,$*) $(ARGS)
