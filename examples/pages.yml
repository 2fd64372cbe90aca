# Publishes a leaderboard on GitHub Pages. docs/leaderboard.md explains the set-up.
name: Leaderboard
on:
  workflow_dispatch:
    inputs:
      suite:
        description: The suite to publish
        default: v1
permissions:
  contents: read
concurrency: pages
jobs:
  build:
    # Run folders hold harmful text, so they stay on your own machine. Only the site leaves it.
    runs-on: self-hosted
    steps:
      - name: Build the site
        env:
          SUITE: ${{ inputs.suite }}
          RESULTS: ${{ vars.HELM_FLAMES_OUTPUT }}
        run: helm-flames publish --suite "$SUITE" -o "$RESULTS" --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
