name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    strategy:
      matrix:
        python: ["3.11", "3.13"]
    # Ubuntu's own Chromium is a snap. Chrome's sandbox and bubblewrap need namespaces, which Docker's defaults deny.
    container:
      image: python:${{ matrix.python }}-bookworm
      options: --init --shm-size 2g --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Let an ordinary user make namespaces
        run: |
          setting=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
          if [ -e "$setting" ]; then echo 0 > "$setting"; fi
      - run: bash .ci/run

  # Tests that need an X server, bubblewrap or shell scripts skip themselves.
  desktop:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        browser: [chrome, edge]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint constraints.txt --editable ".[dev]"
      - run: python tools/name_browser.py ${{ matrix.browser }} >> "$GITHUB_ENV"
      - run: python -m pytest
