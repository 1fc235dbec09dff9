name: Beat tracker
on:
  schedule:
    - cron: "7 9 * * 3" # Wednesdays
  workflow_dispatch:
permissions: {}
concurrency:
  group: signal-verdict-beats
jobs:
  beats:
    name: Beats
    runs-on: ubuntu-latest
    permissions:
      contents: write # commits the beat file
      pull-requests: write # only used if the branch is protected
      issues: write # creates the `needs-review` label
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - uses: signal-verdict/signal-verdict@v1
        with:
          command: beats
        env: # chat is optional: a secret that is not set is ignored
          TELEGRAM_BOT_TOKEN: ${{ secrets.TELEGRAM_BOT_TOKEN }}
          TELEGRAM_CHAT_ID: ${{ secrets.TELEGRAM_CHAT_ID }}
          DISCORD_WEBHOOK_URL: ${{ secrets.DISCORD_WEBHOOK_URL }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
