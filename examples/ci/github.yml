# Save as .github/workflows/paceline.yml. In the repository's settings, set the Actions variable
# PACELINE_URL to the URL that you cloned Paceline from.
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
    # For PostgreSQL or MySQL, copy `services:` and `env:` from the job that runs your tests.
    steps:
      - uses: actions/checkout@v4
      - uses: ruby/setup-ruby@v1
        with:
          bundler-cache: true
      - name: Fill the database from db/seeds.rb
        run: bin/rails db:prepare
      # Inside .git, it is no part of the code that is measured.
      - name: Get Paceline
        env:
          PACELINE_URL: ${{ vars.PACELINE_URL }}
        run: |
          rm -rf .git/paceline
          git clone --depth 1 "${PACELINE_URL:?Set it to the URL of Paceline}" .git/paceline
      - uses: ./.git/paceline
        id: paceline
        with:
          webhook: ${{ secrets.PACELINE_WEBHOOK_URL }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.paceline.outputs.reports }}
        with:
          name: paceline
          path: ${{ steps.paceline.outputs.reports }}
