# `make demo` and `make test` each make the virtual environment if there is none.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := PYTHONWARNINGS=ignore $(BIN)/python -m pip install --quiet --constraint constraints.txt
# A strict editable install is a tree of links, which mypy can see.
EDITABLE := --config-settings editable_mode=strict --editable
SOURCE_FOLDERS := $(shell find app agents common configs envs eval play train -type d -not -name __pycache__)
TORCH := $(shell grep '^torch==' constraints.txt)

PYTEST_FLAGS ?= --numprocesses auto --maxprocesses 4 --dist worksteal
PYTEST := $(BIN)/python -m pytest $(PYTEST_FLAGS)

LOWEST ?= .venv-lowest
LOWEST_PIP := $(LOWEST)/bin/uv pip install --quiet --python $(LOWEST)
LOWEST_BOUNDS := $(LOWEST_PIP) --resolution lowest-direct --only-binary :all: \
	--requirements pyproject.toml --extra optuna --extra ray --extra onnx --extra minari

.PHONY: demo test quick lowest lint browser

demo: $(VENV)/.linked
	$(BIN)/mazemage train labyrinth-quick --out runs/labyrinth-quick --resume
	$(BIN)/mazemage eval runs/labyrinth-quick --game labyrinth --games 4000
	$(BIN)/mazemage train magia-quick --out runs/magia-quick --resume
	$(BIN)/mazemage eval runs/magia-quick --game magia --games 4000
	@echo
	@echo "Now play against them, in the terminal or, with --web, in the browser:"
	@echo "  $(BIN)/mazemage play labyrinth --against runs/labyrinth-quick"
	@echo "  $(BIN)/mazemage play magia --against runs/magia-quick"

test: browser $(VENV)/.linked
	$(PYTEST)

quick: browser $(VENV)/.linked
	$(PYTEST) -m "not slow"

# Does nothing if a Chromium starts. Else it tries Playwright's download, then the system's package.
browser: $(VENV)/.tools
	$(BIN)/python tests/support/install_browser.py

# The test tools are installed under a freeze of the first step, so that they upgrade nothing.
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST_BOUNDS) --torch-backend cpu \
		|| { echo "PyTorch's CPU build is out of reach, so its usual build is installed."; $(LOWEST_BOUNDS); }
	$(LOWEST)/bin/uv pip freeze --python $(LOWEST) --exclude setuptools > $(LOWEST)/versions.txt
	$(LOWEST_PIP) --constraints $(LOWEST)/versions.txt --reinstall-package mazemage ".[test]"
	$(LOWEST)/bin/python tests/support/install_browser.py
	$(LOWEST)/bin/python -m pytest $(PYTEST_FLAGS) -m "not slow"

lint: $(VENV)/.tools $(VENV)/.linked
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --package mazemage
	$(BIN)/lint-imports

# The usual torch for Linux brings gigabytes of CUDA. If pip's sources lack the CPU build, uv finds it.
$(VENV)/.installed: pyproject.toml constraints.txt
	@test -x $(BIN)/python || $(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' \
		|| { echo "The pinned versions need Python 3.11 to 3.14. Name one: make PYTHON=python3.13"; exit 1; }
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP) --upgrade pip
	[ "$$(uname)" != Linux ] \
		|| $(PIP) --no-deps "$(TORCH)+cpu" 2>/dev/null \
		|| { $(PIP) uv && $(BIN)/uv pip install --python $(BIN)/python --no-deps --torch-backend cpu $(TORCH); } \
		|| echo "PyTorch's CPU build is out of reach, so its usual build is installed."
	$(PIP) $(EDITABLE) .
	touch $@

$(VENV)/.tools: $(VENV)/.installed
	$(PIP) $(EDITABLE) ".[dev]"
	touch $@

# A new source file needs a new link.
$(VENV)/.linked: $(VENV)/.installed $(SOURCE_FOLDERS)
	$(PIP) --no-deps $(EDITABLE) .
	touch $@
