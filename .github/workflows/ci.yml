name: ci

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    # The Debian that .ci/run takes Chromium from. Ubuntu has it only as a snap.
    runs-on: ubuntu-latest
    container:
      image: node:22-bookworm
      # Docker's own profiles forbid the network namespace that the framework tests run in.
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
