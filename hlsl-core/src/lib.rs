//! An HLSL to SPIR-V compiler: sources and options in; words, reflection and diagnostics out.
//!
//! The `hlsl!` macro and `hlslc` are both built on it. A build script can call it too:
//!
//! ```
//! use hlsl_core::{Compiler, Options, Source};
//!
//! let mut options = Options::new();
//! options.flags(["-T", "ps_6_0", "-DGAIN=0.5"])?;
//! let source = Source::text("dim.hlsl", "float4 main(float4 c : COLOR) : SV_Target { return c * GAIN; }");
//! let shader = Compiler::new(&options).compile(&source).into_result()?;
//! assert_eq!(shader.words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod back;
mod base;
mod compile;
mod front;
mod gpu;
mod interface;
mod ir;
mod language;
mod lower;
mod options;
mod passes;
pub mod reflect;

pub use back::spirv::SourceMap;
pub use base::diagnostic::{Diagnostic, Location, Severity};
pub use base::source::{Disk, Files};
pub use base::stage::{Stage, WaveSize};
pub use compile::{Compiler, Dump, EntryPoint, Error, Folder, Output, Pipeline, Shader, Source, disassemble};
pub use front::prune::CheckedFunctions;
pub use options::{Bindings, FlagError, FunctionRequest, Options, Target};

/// The stage that a file's name implies. It is for the macro.
#[doc(hidden)]
pub fn stage_of_path(path: &std::path::Path) -> Option<Stage> {
    interface::stage_io::stage_of_path(path)
}

/// For the macro's own "did you mean". Like all that is hidden, it is no part of the stable interface.
#[doc(hidden)]
pub fn closest<'a>(typed: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    base::diagnostic::closest(typed, candidates)
}

/// A module as the little-endian bytes of a `.spv` file. It is for the macro and `hlslc`.
#[doc(hidden)]
pub fn bytes_of(mut words: &[u32]) -> Vec<u8> {
    let mut bytes = vec![0; 4 * words.len()];
    let mut unwritten = bytes.as_chunks_mut().0;
    while let ([word, later_words @ ..], [chunk, later_chunks @ ..]) = (words, unwritten) {
        *chunk = word.to_le_bytes();
        (words, unwritten) = (later_words, later_chunks);
    }
    bytes
}
