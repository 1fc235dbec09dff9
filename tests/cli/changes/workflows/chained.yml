name: Chained
on:
    schedule:
        - cron: "0 2 * * *"
    push:
permissions: {}
concurrency: { group: chained, cancel-in-progress: true }
jobs:
    build:
        name: Build
        if: "${{ !contains(github.workflow, 'skip: #1') }}"
        runs-on: ubuntu-latest
        steps:
            - run: echo "did build"
    test:
        name: Test
        needs: build
        runs-on: ubuntu-latest
        steps:
            - run: echo "did test"
    tell:
        name: Tell
        needs:
            - test
        if: always()
        runs-on: ubuntu-latest
        steps:
            - run: echo "did tell"
