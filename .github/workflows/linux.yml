name: Linux

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12  # the oldest system that the bundle serves
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
        run: packaging/build.py
      - uses: actions/upload-artifact@v4
        with:
          name: terzetto-linux
          path: |
            dist/*.tar.xz
            dist/*.deb
          if-no-files-found: ignore
