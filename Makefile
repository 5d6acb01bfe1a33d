PYTHON ?= $(shell command -v python3.11 || echo python3)
VENV ?= .venv
CORES ?= 8
BIN := $(VENV)/bin

.PHONY: run test lint lock install

run: install  ## Train on the example and tag its test file
	$(BIN)/duanwen run --cores $(CORES) results/test_preds.conll results/test_scores.json

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakemake --lint

lock:  ## Pin the versions that are now in the virtual environment
	$(BIN)/python .ci/lock.py

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --disable-pip-version-check --requirement requirements.lock --editable ".[dev]"
	touch $@
