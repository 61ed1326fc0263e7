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

mod check;
mod compile;
mod constant;
mod diagnostic;
mod emit;
mod handle;
mod interface;
mod intrinsics;
mod ir;
mod limits;
mod lower;
mod options;
mod passes;
mod preprocess;
pub mod reflect;
mod source;
mod stage;
mod symbol;
mod syntax;
mod typed;
mod types;

pub use compile::{Compiler, Dump, EntryPoint, Error, Folder, Output, Pipeline, Shader, Source, disassemble};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use options::{Bindings, FlagError, Options, Target};
pub use source::{Disk, Files};
pub use stage::Stage;

/// For the macro's own "did you mean". Like all that is hidden, it is no part of the stable interface.
#[doc(hidden)]
pub fn closest<'a>(typed: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    diagnostic::closest(typed, candidates)
}
