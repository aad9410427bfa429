name: wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  compiled:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pipx run cibuildwheel --output-dir dist
        env:
          CIBW_ENVIRONMENT: GRAPHY_COMPILE=1
          CIBW_ARCHS: auto64
          CIBW_SKIP: "*-musllinux_* cp3??t-*"
          CIBW_TEST_COMMAND: python -c "import graphy.cli.commands as c; assert c.is_compiled()"
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist

  pure:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run build --wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-pure
          path: dist
