# Nothing is pushed to your branch: the weekly state waits in one standing pull request,
# which is rebuilt on each run until you merge it.
name: Signal verdict
on:
  schedule:
    - cron: "17 8 * * 1"
  workflow_dispatch:
  push: # rebuilds open pull requests
    branches: [main, master]
    paths: [aeon.yml]
permissions: {}
concurrency:
  group: signal-verdict
jobs:
  verdict:
    name: Verdict for review
    runs-on: ubuntu-latest
    permissions:
      contents: write # pushes the branches of the pull requests
      pull-requests: write # opens and updates them
      issues: write # creates the `needs-review` label
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: ${{ github.event_name == 'push' && 'sync' || 'verdict' }}
          deliver: pr
