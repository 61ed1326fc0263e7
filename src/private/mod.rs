//! The items that only generated code uses. They may change in any release, together with the macro.
//!
//! Generated code names everything through this module, so it re-exports the public types too. rustc expands and
//! resolves that code again after every edit, so whatever can be written once is written here.

mod sets;
mod structs;

// What the prelude has too gets another name, or the lint `unused_qualifications` would find its path too long.
pub use core::clone::Clone as StdClone;
pub use core::cmp::{Eq as StdEq, PartialEq as StdPartialEq};
pub use core::convert::{From, Into, identity};
pub use core::default::Default as StdDefault;
pub use core::ffi::CStr;
pub use core::fmt::{Debug as StdDebug, Formatter};
pub use core::hash::Hash;
pub use core::marker::Copy as StdCopy;
pub use core::option::Option::{self, None as StdNone, Some as StdSome};

pub use bytemuck::{Pod, Zeroable};
pub use hlsl_macro::compile;

pub use self::sets::*;
pub use self::structs::*;
pub use crate::backend::*;
#[cfg(feature = "cpu")]
pub use crate::cpu::{Cpu, calls::*};
pub use crate::data::matrices::*;
pub use crate::data::vectors::*;
pub use crate::data::*;
pub use crate::dimension::{self, Dimension};
pub use crate::format::*;
pub use crate::layout::*;
pub use crate::pipeline::*;
pub use crate::rays::*;
#[cfg(feature = "reload")]
pub use crate::reload;
pub use crate::resources::*;
pub use crate::shader::*;
pub use crate::specialize::*;
pub use crate::targets::*;
pub use crate::vertex::*;

/// Converts little-endian `bytes` to words. One string literal is far cheaper for rustc than a token for each word.
pub const fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    assert!(bytes.len() == 4 * N);
    // SAFETY: the length has been checked, and any bytes are words.
    let mut words = unsafe { bytes.as_ptr().cast::<[u32; N]>().read_unaligned() };
    let mut index = 0;
    while cfg!(target_endian = "big") && index < N {
        words[index] = u32::from_le(words[index]);
        index += 1;
    }
    words
}

/// Converts a large array from little-endian `bytes`, in which each scalar takes `scalar_size`.
pub const fn table<T: Pod, const N: usize>(mut bytes: [u8; N], scalar_size: usize) -> T {
    assert!(N == size_of::<T>());
    let mut index = 0;
    while cfg!(target_endian = "big") && index < N {
        let mirrored = index - index % scalar_size + (scalar_size - 1 - index % scalar_size);
        if index < mirrored {
            (bytes[index], bytes[mirrored]) = (bytes[mirrored], bytes[index]);
        }
        index += 1;
    }
    // SAFETY: the length has been checked, and any bytes are a value of a `Pod` type.
    unsafe { bytes.as_ptr().cast::<T>().read_unaligned() }
}

/// What a shader needs if any device can run it.
pub const ANY_DEVICE: Requirements<'static> = requirements([1, 0], &[], &[]);

pub const fn requirements(
    vulkan: [u32; 2],
    features: &'static [&'static str],
    extensions: &'static [&'static CStr],
) -> Requirements<'static> {
    let (instance_extensions, properties, subgroup_stages) = (&[], &[], Stages::of(&[]));
    Requirements {
        vulkan,
        features,
        extensions,
        instance_extensions,
        properties,
        subgroup_operations: 0,
        subgroup_stages,
        wgpu_features: &[],
        wgpu_limits: &[],
    }
}

/// Adds the needs that few shaders have.
pub const fn further_requirements(
    usual: Requirements<'static>,
    instance_extensions: &'static [&'static CStr],
    properties: &'static [&'static str],
    subgroup_operations: u32,
    subgroup_stages: Stages,
) -> Requirements<'static> {
    Requirements { instance_extensions, properties, subgroup_operations, subgroup_stages, ..usual }
}

pub const fn wgpu_requirements(
    usual: Requirements<'static>,
    wgpu_features: &'static [&'static str],
    wgpu_limits: &'static [WgpuLimit],
) -> Requirements<'static> {
    Requirements { wgpu_features, wgpu_limits, ..usual }
}

pub const fn wgsl_shader(
    wgsl: &'static str,
    entry_point: &'static CStr,
    stage: Stage,
    workgroup_size: Option<[u32; 3]>,
    requires: Requirements<'static>,
) -> Shader<'static> {
    Shader { wgsl: Some(wgsl), ..shader(&[], entry_point, stage, workgroup_size, requires) }
}

pub const fn shader(
    spirv: &'static [u32],
    entry_point: &'static CStr,
    stage: Stage,
    workgroup_size: Option<[u32; 3]>,
    requires: Requirements<'static>,
) -> Shader<'static> {
    Shader {
        spirv,
        wgsl: None,
        entry_point,
        stage,
        workgroup_size,
        requires,
        #[cfg(feature = "cpu")]
        lines: crate::lines::Lines::NONE,
    }
}

/// The macro may have the feature `cpu` where this crate has not, if a build script uses the crate too.
#[cfg_attr(not(feature = "cpu"), expect(unused_variables))]
pub const fn with_source_map(
    shader: Shader<'static>,
    files: &'static [&'static str],
    lines: &'static [u32],
    locals: &'static [(u32, &'static str)],
) -> Shader<'static> {
    Shader {
        #[cfg(feature = "cpu")]
        lines: crate::lines::Lines(hlsl_cpu::SourceMap { files, lines: lines.as_chunks().0, locals }),
        ..shader
    }
}

pub const fn vertex_buffer(stride: u32, per_instance: bool, attributes: &'static [VertexAttribute]) -> VertexBuffer {
    VertexBuffer { stride, per_instance, attributes }
}

pub const fn vertex_attribute(
    name: &'static str,
    location: u32,
    offset: u32,
    component: Component,
    count: u8,
) -> VertexAttribute {
    VertexAttribute { name, location, offset, format: Format { component, count } }
}

pub const fn color_target(
    name: &'static str,
    texel: Texel,
    location: u32,
    blend_index: u32,
    components: u8,
) -> ColorTarget {
    ColorTarget { name, location, blend_index, texel, components }
}

pub const fn ray_groups(
    groups: &'static [RayGroup],
    data_sizes: [u32; 4],
    max_payload_size: u32,
    max_attribute_size: u32,
) -> RayGroups {
    RayGroups { groups, max_payload_size, max_attribute_size, data_sizes }
}

pub const fn general_group(name: &'static str, record: Record, shader: u32) -> RayGroup {
    RayGroup { general: Some(shader), ..hit_group(name, record, None, None, None) }
}

pub const fn hit_group(
    name: &'static str,
    record: Record,
    closest_hit: Option<u32>,
    any_hit: Option<u32>,
    intersection: Option<u32>,
) -> RayGroup {
    RayGroup { name, record, general: None, closest_hit, any_hit, intersection }
}

/// Keeps its input only if the `reload` feature is on. The macro may have the feature where this crate has not, so it
/// wraps its `reload` function in this.
#[cfg(feature = "reload")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reload {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "reload"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_reload {
    ($($items:tt)*) => {};
}

/// The same for the feature `cpu`.
#[cfg(feature = "cpu")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_cpu {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "cpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_cpu {
    ($($items:tt)*) => {};
}

pub use {__if_cpu, __if_reload};
