# `make demo` and `make test` each make the virtual environment if there is none.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := PYTHONWARNINGS=ignore $(BIN)/python -m pip install --quiet --constraint constraints.txt
# A strict editable install is a tree of links, which mypy can see.
EDITABLE := --config-settings editable_mode=strict --editable
SOURCE_FOLDERS := $(shell find app agents common configs envs eval play train -type d -not -name __pycache__)
TORCH := $(shell grep '^torch==' constraints.txt)

PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

.PHONY: demo test quick lint

demo: $(VENV)/.linked
	$(BIN)/mazemage train labyrinth-quick --out runs/labyrinth-quick --resume
	$(BIN)/mazemage eval runs/labyrinth-quick --game labyrinth --games 4000
	$(BIN)/mazemage train magia-quick --out runs/magia-quick --resume
	$(BIN)/mazemage eval runs/magia-quick --game magia --games 4000
	@echo
	@echo "Now play against them, in the terminal or, with --web, in the browser:"
	@echo "  $(BIN)/mazemage play labyrinth --against runs/labyrinth-quick"
	@echo "  $(BIN)/mazemage play magia --against runs/magia-quick"

test: $(VENV)/.tools $(VENV)/.linked
	$(PYTEST)

quick: $(VENV)/.tools $(VENV)/.linked
	$(PYTEST) -m "not slow"

lint: $(VENV)/.tools $(VENV)/.linked
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --package mazemage
	$(BIN)/lint-imports

# The usual torch for Linux brings gigabytes of CUDA. If pip's sources lack the CPU build, uv finds it.
$(VENV)/.installed: pyproject.toml constraints.txt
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
