name: Signal verdict
on:
  schedule:
    - cron: "17 8 * * 1" # Mondays, off the hour, when GitHub drops fewer runs
  workflow_dispatch:
permissions: {}
concurrency:
  group: signal-verdict
jobs:
  verdict:
    name: Verdict
    runs-on: ubuntu-latest
    permissions:
      actions: read # sees each job's runs and minutes
      discussions: read # sees who replied to what a job posted
      issues: write # keeps the dashboard issue
      contents: write # pushes the branch of a proposed change
      pull-requests: write # proposes it
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
