# One workflow for many agent repositories. The built-in token reaches only the repository that holds
# the workflow, so FLEET_TOKEN is a fine-grained token that can write contents, pull requests and issues in each.
name: Signal verdict for the fleet
on:
  schedule:
    - cron: "17 8 * * 1"
  workflow_dispatch:
permissions: {}
concurrency:
  group: signal-verdict
jobs:
  verdict:
    name: ${{ matrix.repository }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      max-parallel: 2 # the jobs share one token's rate limit
      matrix:
        repository:
          - your-org/first-agent
          - your-org/second-agent
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          repository: ${{ matrix.repository }}
          token: ${{ secrets.FLEET_TOKEN }}
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          token: ${{ secrets.FLEET_TOKEN }}
