# One page for many repositories: a job makes each report, and a last one joins them. The built-in token reaches only
# this repository, so FLEET_TOKEN is a token that can read contents, actions, issues, discussions and pull requests in each.
name: Overview of scheduled jobs
on:
  schedule:
    - cron: "47 8 * * 1"
  workflow_dispatch:
permissions: {}
concurrency:
  group: signal-verdict-overview
jobs:
  report:
    name: ${{ matrix.repository }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      max-parallel: 2 # the jobs share one token's rate limit
      matrix:
        repository:
          - your-org/first
          - your-org/second
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          repository: ${{ matrix.repository }}
          token: ${{ secrets.FLEET_TOKEN }}
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: report
          args: --out report-${{ strategy.job-index }}.json
          token: ${{ secrets.FLEET_TOKEN }}
      - name: Let the overview name a repository that failed
        if: failure()
        run: |
          jq -n '{schema_version: 1, repository: env.NAME}' > "report-$INDEX.json"
        env:
          NAME: ${{ matrix.repository }}
          INDEX: ${{ strategy.job-index }}
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7
        if: ${{ !cancelled() }}
        with:
          name: report-${{ strategy.job-index }}
          path: report-${{ strategy.job-index }}.json
  overview:
    name: Overview
    needs: report
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: report-*
          merge-multiple: true
          path: reports
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: overview
          args: reports --out overview.html
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7
        if: ${{ !cancelled() }}
        with:
          name: overview
          path: overview.html
