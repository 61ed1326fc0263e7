//! Tests of what an engine does with generated modules, a file for each topic.

mod cargo;
mod comforts;
mod data;
mod descriptors;
#[allow(dead_code, unused_imports, unused_macros, unexpected_cfgs)]
#[path = "../../../bindings/src/devices.rs"]
mod devices;
mod dynamic;
mod folders;
mod graphs;
mod images;
#[cfg(feature = "vulkano")]
mod on_vulkano;
#[cfg(feature = "wgpu")]
mod on_wgpu;
mod rays;
mod requirements;
mod values;

/// Seeded random structs under every layout rule. `HLSL_LAYOUT_SEEDS` sets how many for each.
mod round_trips {
    use crate::data::{address, dispatch};
    use crate::devices::{Device, OnAsh};

    include!(concat!(env!("OUT_DIR"), "/round_trips.rs"));
}

use hlsl_core::reflect::Reflection;
use hlsl_core::{Compiler, Source};

/// The interface of a pipeline, or all that the compiler says against it.
fn try_reflect(flags: &str, sources: &[Source]) -> Result<Reflection, String> {
    let output = Compiler::new(&hlsl_tests::options(flags)).pipeline(sources);
    output.into_result().map(|pipeline| pipeline.reflection).map_err(|error| error.to_string())
}

/// What `reload` would refuse if `from` were replaced by `to` in `source`.
fn changes(source: &str, from: &str, to: &str) -> String {
    assert!(source.contains(from));
    let [built, now] =
        [source, &source.replace(from, to)].map(|it| try_reflect("", &[Source::text("a.comp", it)]).unwrap());
    now.changes_since(&built.outline()).join("\n")
}
