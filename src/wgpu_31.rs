//! The glue for `wgpu` 31.
#![doc = include_str!("wgpu/overview.md")]

#[allow(clippy::duplicate_mod)]
#[path = "wgpu/mod.rs"]
mod glue;

use ::wgpu_31 as wgpu;

pub use self::glue::*;

const HAS_F64_DIRECTIVE: bool = true;

#[cfg(feature = "wgpu-31")]
const SPIRV_SOURCE: Option<SpirvSource> = Some(|words| wgpu::ShaderSource::SpirV(words.into()));
#[cfg(not(feature = "wgpu-31"))]
const SPIRV_SOURCE: Option<SpirvSource> = None;

/// Gives vertex and pixel shaders as many storage resources as any stage has.
fn raise_stage_limits(limits: &mut wgpu::Limits) {
    limits.max_storage_buffers_in_vertex_stage = limits.max_storage_buffers_per_shader_stage;
    limits.max_storage_buffers_in_fragment_stage = limits.max_storage_buffers_per_shader_stage;
    limits.max_storage_textures_in_vertex_stage = limits.max_storage_textures_per_shader_stage;
    limits.max_storage_textures_in_fragment_stage = limits.max_storage_textures_per_shader_stage;
}
