PYTHON ?= python3
BIN := .venv/bin
PORT ?= 8000

.PHONY: demo test lint lock

demo: .venv/product
	$(BIN)/analogon up examples --collection examples --port $(PORT)

test: .venv/tools
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: .venv/tools
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

.venv/product: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --requirement requirements.lock
	touch $@
