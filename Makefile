# `make demo` and `make test` each start from nothing: they make .venv and fetch what is missing.

PYTHON ?= python3
# torch goes in first, so that this variable chooses its build; see docs/install.md.
# The tested release needs macOS 14, so on a Mac pip picks the newest that runs there.
TORCH ?= $(if $(filter Darwin,$(shell uname -s)),'torch>=2.6',torch==2.13.0)

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: demo test

demo: .venv/.installed
	$(BIN)/fnexpand download
	$(BIN)/fnexpand tag resources/sample.txt
	$(BIN)/fnexpand export resources/sample.txt -o demo-export --force

test: .venv/.installed-dev
	$(BIN)/fnexpand download
	$(BIN)/fnexpand download --spacy-model en_core_web_md
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

.venv/.torch:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
		{ echo "fnexpand needs Python 3.10 or later. Name one, as in: make demo PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import platform as p, sys; sys.exit((p.system(), p.machine()) == ("Darwin", "x86_64"))' || \
		{ echo "PyPI has no recent torch for an Intel Mac, or for an Intel Python. See docs/install.md."; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) $(TORCH)
	touch $@

.venv/.installed: .venv/.torch setup.cfg
	$(PIP) -e .
	touch $@

.venv/.installed-dev: .venv/.torch setup.cfg
	$(PIP) -e '.[dev]'
	touch .venv/.installed $@
