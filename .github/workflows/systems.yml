# `.ci/run` covers Linux. This runs the portable tests on the other two systems.
name: systems
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install . hypothesis pytest
      - run: python -m pytest -q tests/test_portable.py tests/hosts/test_powershell.py
