# Save as .github/workflows/paceline.yml, with the repository that you get Paceline from in place of OWNER/paceline.
name: Performance

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: paceline-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true
      - uses: OWNER/paceline@main
        id: paceline
        with:
          fail-if-slower: 3%
          webhook: ${{ secrets.PACELINE_WEBHOOK_URL }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: paceline
          path: ${{ steps.paceline.outputs.reports }}
