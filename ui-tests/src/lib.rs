//! Tests of what users see: rustc's output for mistakes, in `tests/`, and the code in the manual.

#[cfg(doctest)]
#[doc = include_str!("../../docs/migrating.md")]
struct Migrating;

#[cfg(doctest)]
#[doc = include_str!("../../hlsl-core/README.md")]
struct CoreReadme;
