PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt

.PHONY: install run test lint requirements

install: .venv/.everything

run: .venv/.product
	$(BIN)/faqbot serve --port $(PORT)

test: .venv/.everything
	$(BIN)/pytest

lint: .venv/.everything
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest releases that pyproject.toml allows.
requirements:
	fresh=$$(mktemp -d) && $(PYTHON) -m venv $$fresh && $$fresh/bin/pip install --quiet . && \
	$$fresh/bin/pip freeze --exclude faqbot > requirements.txt && rm -rf $$fresh

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml requirements.txt | $(BIN)/python
	$(PIP_INSTALL) --editable .
	touch $@

.venv/.everything: pyproject.toml requirements.txt | $(BIN)/python
	$(PIP_INSTALL) --editable ".[dnn,finetune,nltk,dev]"
	touch $@ .venv/.product
