# Marks the faulty line when a pull request breaks a state file or the settings.
name: Signal verdict check
on:
  pull_request:
    paths:
      - .github/signal-verdict.yml
      - aeon.yml
      - memory/topics/**
permissions: {}
concurrency:
  group: signal-verdict-check-${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    name: Check
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: check
