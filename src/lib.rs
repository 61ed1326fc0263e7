//! Compiles HLSL to SPIR-V while rustc runs, in pure Rust. Start at [`hlsl!`].
//!
//! The other items here are what the code that it generates is made of.
//!
//! | feature | adds |
//! | --- | --- |
//! | `ash-0-38` | The module `ash_0_38`: layouts, stages and descriptor writes for `ash` 0.38. |
//! | `wgpu-30`, `wgpu-31` | The modules `wgpu_30` and `wgpu_31`: the same for those versions of `wgpu`. |
//! | `wgpu-30-wgsl`, `wgpu-31-wgsl` | The same modules for WGSL alone, without wgpu's `spirv` feature. |
//! | `wgsl` | `target = wgsl` and `target = web`. Each feature for `wgpu` turns it on. |
//! | `vulkano-0-35` | The module `vulkano_0_35`: the same for `vulkano` 0.35. |
//! | `glam-0-34` | Conversions to and from `glam` 0.34's matrices and affine transforms. |
//! | `serde` | What `derive(serde::Serialize, serde::Deserialize)` needs of the fields of generated structs. |
//! | `mint` | Conversions from `mint`'s matrices. |
//! | `cpu` | The module `cpu`, which runs shaders in tests, and the functions of `functions(...)`. |
//! | `reload` | The module `reload`, and a `reload` function in each generated module. |

#![no_std]

#[cfg(any(feature = "ash-0-38", feature = "_wgpu", feature = "reload"))]
extern crate alloc;
#[cfg(feature = "cpu")]
extern crate std;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[cfg(feature = "ash-0-38")]
pub mod ash_0_38;
mod backend;
#[cfg(feature = "cpu")]
pub mod cpu;
mod data;
pub mod dimension;
mod format;
#[cfg(any(feature = "ash-0-38", feature = "_wgpu"))]
mod glue;
mod layout;
#[cfg(feature = "cpu")]
mod lines;
mod pipeline;
mod rays;
#[cfg(feature = "reload")]
pub mod reload;
mod resources;
mod shader;
mod specialize;
mod targets;
mod usage;
mod vertex;
#[cfg(feature = "vulkano-0-35")]
pub mod vulkano_0_35;
#[cfg(feature = "wgpu-30-wgsl")]
pub mod wgpu_30;
#[cfg(feature = "wgpu-31-wgsl")]
pub mod wgpu_31;

pub use backend::{Backend, Descriptor, Handle, NoBackend};
pub use bytemuck;
pub use data::{Array, Bool, DeviceAddress, F16, Matrix, Padded, Padding, matrices, vectors, zeroed};
pub use format::{Component, Format};
pub use layout::{
    Access, Binding, Count, DescriptorKind, Image, Layout, PushConstants, PushRange, Texel, VulkanSampler,
};
pub use pipeline::Pipeline;
pub use rays::{RayGroup, RayGroups, Record, Region, TableLayout};
pub use resources::*;
pub use shader::{Requirements, Shader, Stage, Stages};
pub use specialize::Specialize;
pub use targets::ColorTarget;
pub use usage::Usage;
pub use vertex::{VertexAttribute, VertexBuffer};

/// Compiles HLSL to SPIR-V.
///
/// As an expression it gives the words:
///
/// ```
/// use hlsl::hlsl;
///
/// const TINT: &[u32] = hlsl!(stage = fragment, {
///     float4 main(float4 color : COLOR) : SV_Target { return color * 0.5f; }
/// });
/// assert_eq!(TINT[0], 0x0723_0203);
/// ```
///
/// With `mod NAME` it gives a module that also has a type for each buffer and descriptor set:
///
/// ```
/// hlsl::hlsl!(mod scale, bindings = auto, {
///     cbuffer Params : register(b0) { float factor; };
///     RWStructuredBuffer<float> values : register(u0);
///
///     [numthreads(64, 1, 1)]
///     void main(uint id : SV_DispatchThreadID) { values[id] *= factor; }
/// });
///
/// let params = scale::Params::new(2.0);
/// assert_eq!(size_of_val(&params), 16);
/// assert_eq!(scale::WORKGROUP_SIZE, [64, 1, 1]);
/// assert_eq!(scale::Set0::LAYOUT[1].name, "values");
/// ```
///
/// Arguments come in any order.
///
/// | argument | meaning |
/// | --- | --- |
/// | `file = "..."` | The shader, relative to the crate's `Cargo.toml`. `${OUT_DIR}` and other variables expand. |
/// | `{ ... }`, `source = "..."` | Inline HLSL, as tokens or as a string. |
/// | `entry = "..."` | Default: the one function that has a stage attribute, else `main`. |
/// | `stage = ...` | `vertex`, `fragment`, `compute` and so on. Default: from the file's name or the function. |
/// | `defines(A, B = 4, C = "float3")` | As `-D`. |
/// | `include_dirs("...")` | As `-I`. |
/// | `target = ...` | `vulkan1_0` to `vulkan1_4`, `wgpu`, or `wgsl` or `web` for text. Default: the oldest Vulkan that will do. |
/// | `bindings = auto` | Adds 0 to `b`, 32 to `s`, 64 to `u` and 128 to `t` registers. |
/// | `bindings = as_written` | DXC's numbers, without the default check for clashes. |
/// | `discard = demote` | A discarded pixel goes on as a helper, so later derivatives stay defined. |
/// | `image_formats(target = rgba8unorm)` | The format of a storage image. |
/// | `optimize = false`, `debug = true` | As `-Od` and `-fspv-debug=vulkan-with-source`. |
/// | `args = "..."` | Any other flags of `hlslc`, which are DXC's. |
///
/// These go with `mod NAME` only.
///
/// | argument | meaning |
/// | --- | --- |
/// | `entries(vertex = "VS", fragment = "PS")` | Several entry points of one file, linked by semantic. |
/// | `files("a.vert", "a.frag")` | One entry point from each file, linked likewise. |
/// | `files(sky = "a.rmiss", ...)`, `hit_groups(mesh(a, b))` | A ray pipeline, with its groups. |
/// | `dir = "..."`, `exclude("...")` | A module for each shader under a folder. |
/// | `header = "..."` | A file with no entry point, whose sets and structs other modules share. |
/// | `shared(frame::Set0, frame::Light)` | Uses these in place of the module's own, and checks that they agree. |
/// | `permutations(SKINNED, LIGHTS = [1, 4])` | Compiles every combination, behind a `Variant` key. |
/// | `vertex_formats(color = unorm8x4)` | How the host stores a vertex attribute. |
/// | `per_instance(offset)` | Attributes that move to `InstanceInput`. |
/// | `export(TILE, Light = storage)` | Also generates a macro's value, or a struct as it lies in that memory. |
/// | `derive(serde::Serialize)` | Derives for every generated struct of data and every enum. |
/// | `rename(_ = Constants)` | Another name for a resource or struct. |
/// | `functions(ggx, mix3 = mix(float3, float3))` | With the feature `cpu`, Rust functions that run these. |
/// | `keep_unused = true` | Sets hold all that is declared, not only what the entry points use. |
#[macro_export]
macro_rules! hlsl {
    // `$crate` lets the generated code find this crate even if the user has renamed it.
    ($($arguments:tt)*) => {
        $crate::__private::compile! { $crate $($arguments)* }
    };
}
