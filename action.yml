name: Signal verdict
description: Tells which scheduled workflows and agents are worth their schedule, and proposes a cheaper one for the rest
branding:
  icon: radio
  color: green

inputs:
  command:
    description: >-
      What to run: verdict, report, overview, explain, slow, gate, model, pause, resume, sync, check, backtest,
      init, beats, testimonials or judge.
    default: verdict
  args:
    description: >-
      The command's arguments, quoted as in a shell but never expanded, or as a JSON array of strings.
  deliver:
    description: >-
      What to do with changes: commit, pr, write or dry-run. Advice is always a pull request.
    default: commit
  token:
    description: The token that reads runs and issues, pushes, and opens pull requests.
    default: ${{ github.token }}
  today:
    description: Run as of this day, as YYYY-MM-DD. The default is today in UTC.
  path:
    description: The repository's folder, relative to the workspace.
    default: "."

outputs:
  job-count:
    description: How many jobs the result lists.
  todo:
    description: What to do, dearest first, as a JSON array of objects with action, jobs, saves_usd and why.
  todo-count:
    description: How many things there are to do.
  usd-a-month:
    description: What the jobs cost a month, in dollars. Empty if that is not known.
  saves-usd:
    description: What all the advice would save a month, in dollars. Empty if that is not known.
  dashboard:
    description: The address of the dashboard issue, if one is kept.
  outcome:
    description: How the run ended. For verdict, ok, seeded or no-articles.
  articles-scanned:
    description: How many outward articles were read.
  tracker-count:
    description: How many trackers the result lists.
  cited-count:
    description: How many trackers were cited this week.
  uncited-count:
    description: How many trackers were not cited this week.
  demoted-count:
    description: How many trackers stand demoted.
  cited:
    description: The trackers cited this week, as a JSON array.
  uncited:
    description: The trackers not cited this week, as a JSON array.
  demoted:
    description: The trackers that stand demoted, as a JSON array.
  newly-demoted:
    description: The trackers that this run demoted, as a JSON array.
  skipped:
    description: The trackers that could not be scored, as a JSON array.
  changed:
    description: The files that the run changed, as a JSON array.
  commit:
    description: The hash of the commit that the run made, if it made one.
  pull-requests:
    description: The pull requests that the run handled, as a JSON array of objects with number, url and outcome.
  notification:
    description: The text of the notification, if there was one.
  error-count:
    description: How many errors were found.
  warning-count:
    description: How many warnings were given.
  result:
    description: The whole result, as the command prints it with --format json.

runs:
  using: docker
  image: Dockerfile
  args: [action]
