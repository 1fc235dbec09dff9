name: Flat
on:
  schedule:
    - cron: "0 2 * * *"
  push:
permissions: {}
concurrency: { group: flat, cancel-in-progress: true }
defaults:
  run:
    working-directory: /tmp
jobs:
  build:
    name: Build
    runs-on: ubuntu-latest
    steps:
      - run: echo "did build"
  lint:
    name: Lint
    if: >-
      github.event_name == 'schedule' ||
      github.event_name == 'push'
    runs-on: ubuntu-latest
    steps:
      - run: echo "did lint"
