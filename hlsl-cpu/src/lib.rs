//! Runs a compute shader's SPIR-V on the CPU, and finds what would go wrong on some GPU.
//!
//! Use it through the feature `cpu` of `hlsl-rs`. The items here are an internal interface that may change in any
//! release, except those that `hlsl::cpu` re-exports.
//!
//! In come the words that `hlsl-core` wrote, their [`SourceMap`], and [`Resources`]. Out comes changed memory, or an
//! [`Error`]. Each module imports only those above it:
//!
//! | module | holds |
//! | --- | --- |
//! | `input` | What the caller gives: resources, settings and the source map. |
//! | `program` | The dense form of a shader, in which every value is a scalar in a register. |
//! | `decode` | From SPIR-V to that form. It refuses whatever cannot be run. |
//! | `checks` | Faults, the tracking of undefined values, and the race detector. |
//! | `execute` | Runs the groups in order, and the lanes of each wave together. |
//! | `report` | From a fault to a message with HLSL's lines and names. |
//!
//! Users run this unoptimised, so the loops over lanes are plain `while` loops over slices.

#![forbid(unsafe_code)]

mod checks;
mod decode;
mod execute;
mod input;
mod program;
mod report;

pub use input::{
    Address, Check, Compare, Constant, Descriptor, Encoding, Filter, Format, Image, Line, Memory, Resources, Sampler,
    Settings, SourceMap, Span,
};
pub use report::{Error, Place};

/// A compute shader, decoded and ready to run any number of times.
pub struct Kernel<'a> {
    program: program::Program,
    map: SourceMap<'a>,
}

impl<'a> Kernel<'a> {
    /// Decodes the entry point `name` of a module, with these specialization constants.
    pub fn new(words: &[u32], name: &str, constants: &[Constant], map: SourceMap<'a>) -> Result<Self, Error> {
        Self::decode(words, decode::Request { name, constants, is_alone: false }, map)
    }

    /// Decodes the entry point that wraps a function. It runs as one invocation, whose derivatives are zero.
    pub fn function(words: &[u32], name: &str, map: SourceMap<'a>) -> Result<Self, Error> {
        Self::decode(words, decode::Request { name, constants: &[], is_alone: true }, map)
    }

    fn decode(words: &[u32], request: decode::Request, map: SourceMap<'a>) -> Result<Self, Error> {
        match decode::decode(words, request, map) {
            Ok(program) => Ok(Self { program, map }),
            Err(refusal) => Err(report::refusal(refusal, map)),
        }
    }

    /// Runs `groups` workgroups. `print` takes the text of each `printf`.
    pub fn run(
        &self,
        groups: [u32; 3],
        resources: &mut Resources,
        settings: &Settings,
        print: &mut dyn FnMut(&str),
    ) -> Result<(), Error> {
        execute::dispatch(&self.program, groups, resources, settings, print)
            .map_err(|stop| report::stop(stop, &self.program, groups, self.map))
    }
}
