name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  # Each binary is built on its own kind of machine, so that it can be tried before it is released.
  build:
    needs: ci
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, extension: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      BUILT: dist/driftgate${{ matrix.extension }}
      RELEASED: dist/driftgate-${{ matrix.target }}${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile
      - name: Try the binary
        run: |
          mv "$BUILT" "$RELEASED"
          test "$("$RELEASED" --version)" = "driftgate ${GITHUB_REF_NAME#v}"
          "$RELEASED" check -c examples/demo/driftgate.yaml -t agent --baseline-target prompt
          "$RELEASED" check -c examples/demo/driftgate.yaml -t eager-agent --baseline-target agent || blocked=$?
          test "${blocked:-0}" = 1
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: ${{ env.RELEASED }}

  # The tests install both packages and use them. These are the same bytes, but for the repository's address.
  packages:
    needs: ci
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task package
      - name: Check that the tag names this version
        run: test -f "dist/driftgate-${GITHUB_REF_NAME#v}.tgz"
      - uses: actions/upload-artifact@v6
        with:
          name: npm
          path: dist/*.tgz
      - uses: actions/upload-artifact@v6
        with:
          name: pypi
          path: dist/*.whl

  # Each registry trusts this workflow's identity, so the repository holds no token.
  npm:
    needs: [build, packages]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: npm
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: npm publish ./driftgate-*.tgz

  pypi:
    needs: [build, packages]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: pypi
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1

  jsr:
    needs: [build, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno publish

  release:
    needs: [jsr, npm, pypi]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum driftgate-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes driftgate-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
