name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    # The test beds need Debian's packages, and root for their namespaces.
    container:
      image: debian:bookworm
      options: --privileged --init --shm-size=8g
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git procps
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - if: github.event_name == 'pull_request'
        run: git config --global --add safe.directory "$PWD" && .ci/check-api "$BASE"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
