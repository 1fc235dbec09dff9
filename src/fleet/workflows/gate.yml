schedule-gate: # `signal-verdict resume` removes this job and the lines marked `gate`.
  name: Look for new code
  if: WHEN
  runs-on: RUNNER
  timeout-minutes: 5
  continue-on-error: true
  permissions:
    actions: read # To find the last scheduled run.
  outputs:
    skip: ${{ steps.last.outputs.skip }}
  steps:
    - name: Skip if the last scheduled run passed on this commit, this week
      id: last
      if: WHEN
      continue-on-error: true
      shell: bash
      working-directory: .
      env:
        TOKEN: ${{ github.token }}
      run: |
        curl -fsS --max-time 60 -H "Authorization: Bearer $TOKEN" \
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/FILE/runs?event=schedule&per_page=2" |
          jq -r 'first(.workflow_runs[] | select((.id | tostring) != env.GITHUB_RUN_ID))
            | select(.conclusion == "success" and .head_sha == env.GITHUB_SHA)
            | select((.created_at | fromdate | strftime("%G-%V")) == (now | strftime("%G-%V")))
            | "skip=true"' >> "$GITHUB_OUTPUT"
