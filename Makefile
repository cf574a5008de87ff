# Each target makes the virtual environment that it needs.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint coverage wheel bench reports models

demo: $(VENV)/.base
	$(BIN)/sentikit evaluate sample --report demo-report

test: $(VENV)/.dev
	$(BIN)/pytest -q -n 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Compiled loops run as plain Python, so that they are measured too. That is too slow for corpora.
coverage: $(VENV)/.dev
	SENTIKIT_SHARED= NUMBA_DISABLE_JIT=1 $(BIN)/pytest -q -n 2 --dist loadfile --cov --cov-fail-under=90

wheel: $(VENV)/.dev
	$(BIN)/python .ci/check_wheel.py

bench: $(VENV)/.bench
	$(BIN)/python benchmarks/speed.py

reports: $(VENV)/.base
	$(BIN)/python reports/rebuild.py

models: $(VENV)/.encoder
	$(BIN)/python -m model_build.english
	$(BIN)/python -m model_build.english_large
	$(BIN)/python -m model_build.multilingual

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev $(VENV)/.bench $(VENV)/.encoder: $(VENV)/.%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/.base
