PYTHON ?= python3
BIN := .venv/bin
SETUP := .venv/.installed
DEV_SETUP := .venv/.installed-dev

# Q and FILE reach the shell through the environment, unexpanded, so they stay text whatever they hold.
override Q := $(value Q)
override FILE := $(value FILE)
override OUT := $(value OUT)
export Q FILE OUT

BROWSER_TESTS := tests/browser tests/read tests/human
WINDOWS_TESTS := tests/test_windows.py tests/test_platforms.py tests/cli tests/keeper/test_keeper.py tests/store \
	tests/batch tests/pdf tests/host tests/released

.PHONY: help setup search batch test test-sandboxed lint docs bench soak test-dsh test-grid test-windows test-older lock system-packages

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-14s %s\n", $$1, $$2 }' Makefile

setup: $(SETUP) ## Make the environment in .venv, and download a browser if there is none
	@said=$$($(BIN)/chromesearch install-browser --if-missing --text) || { echo "$$said" >&2; exit 1; }

search: setup ## Search: make search Q="nodejs streams"
	@$(BIN)/chromesearch search -- "$$Q"

batch: setup ## Run a list: make batch FILE=list.txt OUT=results.jsonl
	@$(BIN)/chromesearch batch $${OUT:+--out "$$OUT"} -- "$$FILE"

test: $(DEV_SETUP) system-packages ## Run the tests, in real Chromium against loopback stand-ins
	$(BIN)/pytest

test-sandboxed: $(DEV_SETUP) system-packages ## Run the guard and hand-off tests as an ordinary user, with Chrome's sandbox on
	$(BIN)/python tools/as_ordinary_user.py $(BIN)/pytest -p no:cacheprovider tests/browser/test_guard.py tests/browser/test_confinement.py tests/human/test_handoff.py

lint: $(DEV_SETUP) ## Run ruff, and mypy for Linux, macOS and Windows
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	for system in linux darwin win32; do $(BIN)/mypy --platform $$system || exit 1; done

docs: $(SETUP) ## Write docs/commands.md from --help
	$(BIN)/python tools/command_docs.py

bench: $(DEV_SETUP) system-packages ## Time every feature through each interface (needs npm; CORPUS=folder adds saved pages)
	$(BIN)/python -m tests.benchmarks.interfaces $(CORPUS)

soak: $(DEV_SETUP) system-packages ## Make 2,000 calls while killing our own Chrome, driver and keeper
	$(BIN)/python -m tests.benchmarks.soak

test-dsh: $(DEV_SETUP) system-packages ## Test inside real DSH and its sandbox (Linux; needs npm)
	$(BIN)/pytest tests/external/dsh

test-grid: $(DEV_SETUP) system-packages ## Test against a real Selenium Grid (needs npm and Java 17)
	tools/system-packages java:default-jre-headless
	$(BIN)/pytest tests/external/grid

test-windows: $(DEV_SETUP) system-packages ## Test on Windows Python under Wine (x86-64 Linux; needs micromamba; TESTS= narrows it)
	tools/system-packages wine:wine wine:wine64 x86_64-w64-mingw32-ld:binutils-mingw-w64-x86-64
	$(BIN)/python tools/under_wine.py $(or $(TESTS),$(WINDOWS_TESTS))

test-older: $(DEV_SETUP) system-packages ## Run the browser tests on the oldest Chromium that Debian offers (TESTS= narrows it)
	tools/with-older-chromium $(BIN)/pytest $(or $(TESTS),$(BROWSER_TESTS))

lock: ## Pin the newest versions in constraints.txt (needs uv)
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --upgrade --no-annotate --no-header -q -o constraints.txt

system-packages:
	@tools/system-packages chromium:chromium chromedriver:chromium-driver Xvfb:xvfb xdotool:xdotool git:git bwrap:bubblewrap npm:npm

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || tools/system-packages :python3-venv
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

$(SETUP): pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv ..." >&2
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --use-pep517 --constraint constraints.txt --editable . >&2
	@$(BIN)/python -m compileall -q chromesearch
	@touch $@

$(DEV_SETUP): $(SETUP)
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check --use-pep517 --constraint constraints.txt --editable '.[dev]' >&2
	@touch $@
