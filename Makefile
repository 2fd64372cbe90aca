PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install test test-lowest lint browser office demo constraints

install: $(VENV)/.installed

# HELM brings 6 GB with it, so the venv is kept and only brought up to date.
$(VENV)/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Page tests need Chromium. Root on Debian gets it installed; elsewhere they skip without it.
browser:
	@if ! command -v chromium >/dev/null && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium fonts-noto-cjk; fi

# Likewise LibreOffice, which saves a review sheet and opens a report as a user's would.
office:
	@if [ ! -e /usr/lib/libreoffice/program/libswlo.so ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends libreoffice-calc-nogui libreoffice-writer-nogui; fi

# The tests start many processes, which must not each compile the source or take both cores.
test test-lowest: export PYTHONDONTWRITEBYTECODE =
test test-lowest: export OMP_NUM_THREADS = 1

test: lint browser office
	$(BIN)/python -m pytest -n 2 --dist worksteal
	$(MAKE) test-lowest

# The lowest release of each dependency that has a bound, in a folder that comes before the venv's own packages.
# The last pins are what those releases need in turn.
LOWEST := $(abspath $(VENV))/lowest
LOWEST_PINS := $(shell sed -n 's/^  \(".*\)>=\(.*"\),$$/\1==\2/p' pyproject.toml) tokenizers==0.22.0 click==8.1.8
LOWEST_TESTS := tests/providers/test_outcomes.py tests/providers/test_servers.py tests/providers/test_prefix_cache.py \
	tests/scheduling/test_batches.py tests/data tests/stats/test_paired.py tests/results/test_show.py

test-lowest: install
	rm -rf $(LOWEST)
	$(BIN)/python -m pip install --quiet --no-deps --no-compile --target $(LOWEST) $(LOWEST_PINS)
	PYTHONPATH=$(LOWEST) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/python -m pytest -p xdist.plugin -n 2 --tb=short $(LOWEST_TESTS)

demo: install
	$(BIN)/helm-flames demo

constraints: install
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+[a-z0-9.]*$$//' > constraints.txt
