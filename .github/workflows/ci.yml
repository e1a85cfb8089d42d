name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # Ubuntu's own Chromium is a snap.
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init --shm-size 2g
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  # The tests that need no X server, bubblewrap or Unix tools, on the runner's own Chrome.
  desktop:
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python -m pytest tests/search tests/read tests/pdf tests/text tests/store tests/test_platforms.py
