PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python

.PHONY: install light test test-pinned test-lowest lint browser office demo docs reference constraints

# uv downloads and unpacks many packages at once, and can override HELM's pins.
$(BIN)/uv:
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt uv

install: $(VENV)/.installed

# HELM brings 6 GB with it, so the venv is kept and only brought up to date.
$(VENV)/.installed: pyproject.toml constraints.txt overrides.txt | $(BIN)/uv
	$(INSTALL) -c constraints.txt --overrides overrides.txt -e '.[dev]'
	touch $@

# All but torch, for models behind a server. It installs a copy, so run it again after an update.
light: | $(BIN)/uv
	$(INSTALL) -c constraints.txt --overrides light.txt --reinstall-package helm-flames .
	rm -f $(VENV)/.installed

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The manual as a site, in docs_site/. A broken link or anchor fails the build.
docs: install
	$(BIN)/mkdocs build --strict --quiet

reference: install
	$(BIN)/python -m scripts.reference

# Page tests need Chromium. Root on Debian gets it installed; elsewhere they skip without it.
browser:
	@if ! command -v chromium >/dev/null && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium fonts-noto-cjk; fi

# Likewise LibreOffice, which saves a review sheet and opens a report as a user's would.
office:
	@if [ ! -e /usr/lib/libreoffice/program/libswlo.so ] && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends libreoffice-calc-nogui libreoffice-writer-nogui; fi

# The tests start many processes, which must not each compile the source or take both cores.
test-pinned test-lowest: export PYTHONDONTWRITEBYTECODE =
test-pinned test-lowest: export OMP_NUM_THREADS = 1

# Two steps at a time, since most of them leave a core idle.
test: install browser office
	$(MAKE) -j2 lint docs
	$(MAKE) -j2 test-pinned test-lowest

# The tutorial's tests run in a light install of their own, which is made without a C compiler.
# Three workers keep two cores busy while tests wait for a browser or a server.
test-pinned: export LIGHT_VENV = $(abspath $(VENV))/light
test-pinned: install
	CC=false $(MAKE) light VENV=$(LIGHT_VENV)
	$(BIN)/python -m pytest -n 3 --dist worksteal

# The lowest release of each dependency that has a bound, in a folder that comes before the venv's own packages.
# The last pins are what those releases need in turn.
LOWEST := $(abspath $(VENV))/lowest
LOWEST_PINS := $(shell sed -n 's/^  \(".*\)>=\(.*"\),$$/\1==\2/p' pyproject.toml) tokenizers==0.22.0 click==8.1.8 pydantic-core==2.27.0
LOWEST_TESTS := tests/providers/test_outcomes.py tests/providers/test_servers.py tests/providers/test_prefix_cache.py \
	tests/scheduling/test_batches.py tests/data tests/stats/test_paired.py tests/results/test_show.py \
	tests/project/test_project_file.py tests/benchmarks/test_custom_files.py tests/labels/test_store.py

test-lowest: install
	rm -rf $(LOWEST)
	$(INSTALL) --no-deps --target $(LOWEST) $(LOWEST_PINS)
	PYTHONPATH=$(LOWEST) PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/python -m pytest -q --tb=short $(LOWEST_TESTS)

# The demo takes the real prompts from a copy beside the clone if there is one, and otherwise downloads them.
demo: export HELM_FLAMES_DATA ?= $(wildcard ../shared/data)
demo: install
	$(BIN)/helm-flames demo

constraints: install
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+[a-z0-9.]*$$//' > constraints.txt
