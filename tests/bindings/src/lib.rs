//! Tests of the macro and of what it generates, a file for each topic.

#![cfg(test)]

mod descriptions;
mod devices;
mod draws;
mod inline;
mod matrices;
mod names;
#[cfg(feature = "wgpu")]
mod on_wgpu;
mod reloading;
mod sets;
mod structs;
mod words;

/// Seeded random structs under every layout rule. `HLSL_LAYOUT_SEEDS` sets how many for each.
mod round_trips {
    use crate::devices::*;

    include!(concat!(env!("OUT_DIR"), "/round_trips.rs"));
}
