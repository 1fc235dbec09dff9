name: Signal verdict
on:
  schedule:
    - cron: "17 8 * * 1" # Mondays, off the hour, when GitHub drops fewer runs
  workflow_dispatch:
    inputs:
      command:
        description: Choose init the first time, to have your trackers found
        type: choice
        default: verdict
        options: [verdict, init, backtest, report]
  push: # rebuilds open demotion pull requests
    branches: [main, master]
    paths: [aeon.yml]
permissions: {}
concurrency:
  group: signal-verdict
jobs:
  verdict:
    name: Verdict
    runs-on: ubuntu-latest
    permissions:
      contents: write # commits the tracker file
      pull-requests: write # proposes demotions
      issues: write # creates the `needs-review` label
      actions: read # shows the runs of scheduled workflows
      discussions: read # shows who acted on the discussions that they open
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: ${{ github.event_name == 'push' && 'sync' || inputs.command || 'verdict' }}
        env: # chat is optional: a secret that is not set is ignored
          TELEGRAM_BOT_TOKEN: ${{ secrets.TELEGRAM_BOT_TOKEN }}
          TELEGRAM_CHAT_ID: ${{ secrets.TELEGRAM_CHAT_ID }}
          DISCORD_WEBHOOK_URL: ${{ secrets.DISCORD_WEBHOOK_URL }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
