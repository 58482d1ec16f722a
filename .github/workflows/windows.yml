name: Windows

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python packaging/build.py
      - run: ./dist/terzetto/terzetto-cli.exe run --demo --frames 120 --frame-out dist/demo.png
      - uses: actions/upload-artifact@v4
        with:
          name: terzetto-windows
          path: |
            dist/*.zip
            dist/demo.png
