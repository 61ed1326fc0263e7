//! Compiles and runs the examples of the manual's page. The other tests are in `tests/cpu`.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/testing-shaders.md")]
mod manual {}
