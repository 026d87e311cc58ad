PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint dev pins install

demo: .venv/.product
	@$(BIN)/zhongshu demo
	@echo 'To have that command: make install && . .venv/bin/activate'

test: install
	$(BIN)/pytest -q -n auto

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: install
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true $(BIN)/langgraph dev

pins: $(BIN)/uv
	$(BIN)/uv pip compile -q pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt

install: .venv/.all

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q uv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.[files,openai,speed]'
	@$(BIN)/python -m compileall -q zhongshu
	@touch $@

.venv/.all: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install -q --python $(BIN)/python --compile-bytecode -c constraints.txt -e '.[all]' --group dev
	@$(BIN)/python -m compileall -q zhongshu
	@touch $@ .venv/.product
