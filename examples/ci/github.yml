# Save as .github/workflows/driftgate.yml.
name: driftgate

on:
  pull_request:
    # "edited" runs the gate again when the base branch is changed.
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: driftgate-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  # Give this job no "if": GitHub counts a skipped job as one that passed.
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Install here what your agent needs.
      - uses: OWNER/driftgate@v0.1.0
        with:
          target: agent
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
