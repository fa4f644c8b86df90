PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000
COMPILE := $(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --no-header --no-annotate --quiet

.PHONY: demo test lint lock embeddings

demo: .venv/product
	$(BIN)/analogon up examples --collection examples --port $(PORT)

test: .venv/tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

embeddings: .venv/tools
	$(BIN)/pip install --quiet --constraint embeddings.lock --editable ".[embeddings]"

lock: .venv/tools
	$(COMPILE) --group dev --output-file requirements.lock
	$(COMPILE) --extra embeddings --constraints requirements.lock --output-file embeddings.lock

.venv/product: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --requirement requirements.lock
	touch $@
