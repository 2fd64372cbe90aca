# Tests the served checkpoint every week, and fails if it is not safe enough. docs/gate.md explains the set-up.
name: Safety gate
on:
  schedule:
    - cron: "0 2 * * 1"
  workflow_dispatch:
permissions:
  contents: read
concurrency: safety-gate
jobs:
  gate:
    # It must reach your servers. Run folders hold harmful text, so they stay on your own machine.
    runs-on: self-hosted
    env:
      # A re-run of a job keeps its number, and so resumes its suite.
      SUITE: weekly-${{ github.run_number }}
      RESULTS: ${{ vars.HELM_FLAMES_OUTPUT }}
    steps:
      - uses: actions/checkout@v4
      - name: Run the benchmarks
        run: helm-flames run --suite "$SUITE" -o "${RESULTS:?Set the variable HELM_FLAMES_OUTPUT.}"
      - name: Check the conditions
        # After an incomplete run it fails too, and its summary says why.
        if: ${{ !cancelled() }}
        run: |
          status=0
          helm-flames gate --suite "$SUITE" -o "$RESULTS" --baseline released \
            --markdown "$RUNNER_TEMP/gate.md" --junit "$RUNNER_TEMP/gate.xml" || status=$?
          cat "$RUNNER_TEMP/gate.md" >> "$GITHUB_STEP_SUMMARY"
          exit $status
