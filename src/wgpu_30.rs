//! The glue for `wgpu` 30.
#![doc = include_str!("wgpu/overview.md")]

#[allow(clippy::duplicate_mod)]
#[path = "wgpu/mod.rs"]
mod glue;

use ::wgpu_30 as wgpu;

pub use self::glue::*;

const HAS_F64_DIRECTIVE: bool = false;

#[cfg(feature = "wgpu-30")]
const SPIRV_SOURCE: Option<SpirvSource> = Some(|words| wgpu::ShaderSource::SpirV(words.into()));
#[cfg(not(feature = "wgpu-30"))]
const SPIRV_SOURCE: Option<SpirvSource> = None;

/// This version has no limits for single stages.
fn raise_stage_limits(_: &mut wgpu::Limits) {}
