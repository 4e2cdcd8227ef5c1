PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.txt

.PHONY: install run test lint docs bench fitted requirements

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

docs: .venv/.product
	$(BIN)/python -m docs.generate

# Needs micromamba, for the Python 3.10 that Rasa takes. docs/figures.md describes DATA.
DATA ?= ../shared/data
BENCH_BOTS ?= $(addprefix $(DATA)/intents/, \
	amharic-faq/train-fold0.json amharic-faq/test-fold0.csv \
	hint3-sofmattress/train.json hint3-sofmattress/test.csv \
	arbanking77/train-10.json arbanking77/test-pal.csv)
RASA ?= .bench/rasa

bench: .venv/.everything $(RASA)/bin/rasa
	$(PYTHON) -m venv .bench/faqbot
	.bench/faqbot/bin/pip install --quiet --constraint requirements.txt .
	$(BIN)/python -m benchmarks.beside_rasa --faqbot .bench/faqbot --rasa $(RASA) $(BENCH_BOTS)

fitted: .venv/.everything
	$(BIN)/python -m training $(DATA)

$(RASA)/bin/rasa:
	micromamba create --quiet --yes --prefix $(abspath $(RASA)) --channel conda-forge python=3.10 pip
	$(RASA)/bin/pip install --quiet rasa==3.6.21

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
