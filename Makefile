# Each target sets up what it needs in $(VENV). Only Python 3.11+ and make are required.
PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
INSTALLED := build/installed

.PHONY: demo test lint

demo: $(VENV)/.demo
	"$(BIN)/sumlens" demo $(ARGS)

test: $(VENV)/.dev
	"$(BIN)/python" -m pytest $(ARGS)

# Three top-level folders become subpackages only once installed, so types and imports are
# checked there. setuptools would keep deleted modules in build/lib.
lint: $(VENV)/.dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	rm -rf build/lib $(INSTALLED)
	"$(BIN)/python" -m pip install --quiet --no-deps --no-compile --target $(INSTALLED) .
	cd $(INSTALLED) && "$(BIN)/mypy" --config-file ../../pyproject.toml --cache-dir ../mypy -p sumlens
	cp .importlinter $(INSTALLED)
	cd $(INSTALLED) && "$(BIN)/lint-imports" --no-cache

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sumlens needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.demo: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable '.[demo]'
	touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/pyvenv.cfg
	"$(BIN)/python" -m pip install --quiet --editable '.[demo,dev]'
	touch $@ $(VENV)/.demo
