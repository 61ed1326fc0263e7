//! Tests of what an engine does with generated modules, a file for each topic.

mod cargo;
#[allow(dead_code, unused_imports, unused_macros, unexpected_cfgs)]
#[path = "../../../bindings/src/devices.rs"]
mod devices;
mod dynamic;
mod graphs;
mod requirements;
