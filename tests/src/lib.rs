//! The harness of the integration tests. Every module that it makes goes through `spirv-val`.
//!
//! ```ignore
//! let module = compile("-T ps_6_0", "float4 main() : SV_Target { return 1; }");
//! assert_eq!(module.count("OpReturn"), 1);
//!
//! let error = expect_error("-T ps_6_0", "float4 main() : SV_Target { return x; }", "`x`");
//! assert_eq!(error.marked, "x");
//!
//! Run::compute("", "RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = 7; }").expect(0, &[7u32]);
//! ```

mod compile;
mod descriptors;
mod interpret;
mod rays;
mod run;
mod tree;
mod values;
mod wgsl;

pub use ash::vk;
pub use compile::{
    Message, Module, compile, diagnose, expect_error, expect_warning, options, reflect, try_compile, validate,
    validation, validator_arguments,
};
pub use rays::{RayStages, Scene};
pub use run::{Results, Run};
pub use tree::Tree;
pub use values::{Close, Random, assert_close};
pub use wgsl::{judged_by_naga, through_naga};
