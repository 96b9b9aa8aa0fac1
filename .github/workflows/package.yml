name: Package

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 26 }
      - run: npm ci
      - run: npm run package
      - uses: actions/upload-artifact@v7
        with:
          name: Assay-${{ runner.os }}-${{ runner.arch }}
          path: |
            dist/Assay-*.tar.gz
            dist/Assay-*.exe
            dist/Assay-*.zip
            dist/Assay-*.dmg
          if-no-files-found: error
          compression-level: 0
