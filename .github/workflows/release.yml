name: Release
on: workflow_dispatch
permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Build, and install the wheel
        run: |
          python -m pip install build
          python -m build
          python -m pip install dist/*.whl
      - name: Publish with this version's part of the changelog
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=$(chromesearch --version | cut -d ' ' -f 2)
          awk -v version="$version" '/^## / { wanted = ($2 == version); next } wanted' CHANGELOG.md > notes.md
          test -s notes.md
          gh release create "v$version" dist/* --target "$GITHUB_SHA" --notes-file notes.md
