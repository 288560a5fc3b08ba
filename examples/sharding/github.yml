# Save as .github/workflows/driftgate.yml. Four jobs each run a quarter of the cases, and a fifth judges the whole.
# The shards travel as artifacts, which hold inputs and outputs. So the jobs refuse to run in a public repository.
name: driftgate

on:
  pull_request:
    types: [opened, reopened, synchronize, edited]

permissions:
  contents: read

env:
  DRIFTGATE: jsr:@driftgate/driftgate@0.1.0/cli

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Refuse to publish inputs and outputs. Delete this step if yours are public
        if: ${{ !github.event.repository.private }}
        run: exit 1
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Install driftgate
        working-directory: ${{ runner.temp }}
        run: deno install -g -A -n driftgate "$DRIFTGATE"
      - name: Run one shard
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        # Errored samples (exit 2) travel with the shard, for the gate to judge. With no finished run, export fails.
        run: |
          driftgate run --target agent --shard "$SHARD/$SHARDS" --store "$RUNNER_TEMP/store" || [ $? = 2 ]
          driftgate export latest --store "$RUNNER_TEMP/store" -o "$RUNNER_TEMP/shards/$SHARD.jsonl"
      - uses: actions/upload-artifact@v6
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          overwrite: true

  gate:
    needs: shard
    # GitHub counts a skipped job as one that passed, so this one runs even if a shard failed.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 2
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Install driftgate
        working-directory: ${{ runner.temp }}
        run: deno install -g -A -n driftgate "$DRIFTGATE"
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Merge and judge
        # The checkout is a merge commit, so HEAD^ is the base branch: the policy and the baseline are read from it.
        run: |
          driftgate merge "$RUNNER_TEMP"/shards/*.jsonl --store "$RUNNER_TEMP/store" || [ $? = 2 ]
          driftgate diff baseline.jsonl latest --policy-ref HEAD^ --store "$RUNNER_TEMP/store" -o "$RUNNER_TEMP/review.html"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: review
          path: ${{ runner.temp }}/review.html
          overwrite: true
