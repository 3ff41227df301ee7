# make run    serve the demo; options go in ARGS, as in: make run ARGS="fashion --port 8060"
# make test   run the tests; ARGS goes to pytest, and EXTRAS=dev,encoders tests the encoders too
# make lint   check style, types and the direction of imports
# make types  write the scripts' server types from the Python ones
# make scripts   lint, type-check and unit-test the page's scripts; only this needs Node

VENV := .venv
BIN := $(VENV)/bin
EXTRAS ?= dev
RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))'

# On macOS, python3 is often an old one with a newer one installed beside it.
PYTHON ?= $(shell for name in python3 python3.13 python3.12 python3.11 python3.14 python; do \
	if $$name $(RECENT) 2>/dev/null; then echo $$name; exit; fi; done; echo python3)

.PHONY: run test lint types scripts

run: $(VENV)/runtime.stamp
	$(BIN)/jgcviz demo $(ARGS)

test: $(VENV)/$(EXTRAS).stamp
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/$(EXTRAS).stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python .ci/server_types.py --check

types: $(VENV)/$(EXTRAS).stamp
	$(BIN)/python .ci/server_types.py

scripts: node_modules
	npm run lint
	npm test

node_modules: package.json
	npm install --no-audit --no-fund
	@touch $@

# pip is the last thing that venv makes, so a half-made environment is made again.
$(BIN)/pip:
	@"$(PYTHON)" $(RECENT) 2>/dev/null || { \
		echo "jgcviz needs Python 3.11 or later, but $(PYTHON) is $$("$(PYTHON)" -V 2>&1 \
			| grep '^Python' || echo 'not installed')."; \
		echo "Install a newer one, or name it: make run PYTHON=/path/to/python3.13"; \
		exit 1; } >&2
	"$(PYTHON)" -m venv $(VENV)

$(VENV)/runtime.stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable .
	@touch $@

$(VENV)/$(EXTRAS).stamp: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --disable-pip-version-check --editable '.[$(EXTRAS)]'
	@touch $@ $(VENV)/runtime.stamp
