# Each target sets up what it needs in $(VENV). Only Python 3.11+ and make are required.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: demo test lint stub format-record test-faults test-two-nodes test-opensearch-2 test-installs bench

demo: $(VENV)/.demo
	"$(BIN)/sumlens" demo $(ARGS)

test: $(VENV)/.dev
	"$(BIN)/python" -m pytest $(ARGS)

# The next four are too slow for every run.
INTEGRATION := -m pytest --ignore=tests/node --ignore=tests/analysis --ignore=tests/browser

test-faults: $(VENV)/.dev
	"$(BIN)/python" -m pytest tests/cluster $(ARGS)

test-two-nodes: $(VENV)/.dev
	"$(BIN)/python" tests/cluster/nodes.py "$(BIN)/python" $(INTEGRATION) $(ARGS)

test-opensearch-2: $(VENV)/.dev
	SUMLENS_OPENSEARCH_VERSION=2.19.1 "$(BIN)/python" $(INTEGRATION) $(ARGS)

PYTHONS ?= python3.11 python3.13
test-installs: $(VENV)/.dev
	PYTHONS="$(PYTHONS)" "$(BIN)/python" -m pytest tests/installed/test_installs.py $(ARGS)

# sumgram pins an old urllib3, which Sumlens's own pin then replaces; so peers get their own folder.
BENCHMARKS ?= main_job no_index quality views clusters search_events extraction web_archives attached interfaces audit
bench: .venv-bench/.bench
	for name in $(BENCHMARKS); do .venv-bench/bin/python benchmarks/$$name.py $(ARGS) || exit; done

.venv-bench/.bench: pyproject.toml
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet sumgram==1.0.4
	.venv-bench/bin/python -m pip install --quiet --editable '.[bench,demo]'
	touch $@

lint: $(VENV)/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy" -p sumlens
	"$(BIN)/lint-imports"

# Run it after adding a view or changing an option.
stub: $(VENV)/.dev
	"$(BIN)/python" tools/write_stub.py

# Run it after a change to what is stored.
format-record: $(VENV)/.dev
	PYTHONPATH=tests:. "$(BIN)/python" -m formats.record

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sumlens needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.demo: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable '.[demo]'
	touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable '.[demo,dev]'
	touch $@ $(VENV)/.demo
