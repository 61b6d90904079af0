PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint lock browser

run: .venv/.runtime
	$(BIN)/python -m core app

test: .venv/.dev browser
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder  # the long browser journeys start first

# Nothing that needs a browser, a page, training, workers or a ledger.
SLOW := evaluation/test_audit.py generators/test_smartnoise.py generators/test_gans.py comparisons runs studies cli
quick: .venv/.dev
	$(BIN)/python -m pytest -n 2 --dist loadfile tests/core $(SLOW:%=--ignore=tests/core/%)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" \
		requirements.txt -o requirements.lock
	sed '/^# For the GANs/,$$d' requirements.txt | uv pip compile --quiet --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --constraint requirements.lock - -o requirements-light.lock

.venv/.runtime: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/.dev: .venv/.runtime pyproject.toml
	$(BIN)/python -m pip install -r requirements.txt --group dev
	touch $@

browser: .venv/.dev
	$(BIN)/python -m tests.support.chromium
