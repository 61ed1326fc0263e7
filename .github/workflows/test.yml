# What needs no Vulkan driver and no spirv-val, on each system. `.ci/run` is the whole check.
name: Test

on: [push, pull_request]

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      # What `ui-tests` records is the wording of this version.
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: rustup default 1.95
      - run: cargo check --locked --workspace --all-targets --all-features
      - run: cargo run --locked --example first
      - run: cargo test --locked -p hlsl-core -p hlsl-macro -p hlsl-cli -p hlsl-rs
      - run: cargo test --locked -p hlsl-ui-tests -p hlsl-cpu -p hlsl-cpu-tests
      - run: cargo test --locked -p hlsl-examples --all-features --doc
