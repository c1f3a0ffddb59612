# The checks of .ci/run, but for those that need MCPWIRE_TESTDATA or the
# extensions' published schemas. `make test-full` skips those, and `make lint-tools` is left out.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        command:
          - .ci/regenerate
          - make lint
          - make test-full
          - make race
          - make interop
          - make drill
          - make examples-test
          - .ci/install-redis && MCPWIRE_REDIS=1 make contrib-test
          - make api-check
          - make install-test
          - make cross
        include:
          - command: make conformance
            node: true
          - command: make conformance-proxy
            node: true
          - command: make everything
            node: true
    env:
      MCP_SPEC_DIR: ${{ github.workspace }}/specification
    steps:
      # Side by side, so that no check takes the specification for our source.
      - uses: actions/checkout@v5
        with:
          path: mcpwire
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: modelcontextprotocol/modelcontextprotocol
          ref: b0f60ba5409db7a6582440a7b473cc0398890f15
          path: specification
          sparse-checkout: schema
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: mcpwire/go.mod
          cache-dependency-path: mcpwire/**/go.sum
      - if: matrix.node
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: ${{ matrix.command }}
        working-directory: mcpwire
