//! The items that only generated code uses. They may change in any release, together with the macro.
//!
//! Generated code names everything through this module, so it re-exports the public types too. rustc expands and
//! resolves that code again after every edit, so whatever can be written once is written here.

use core::ffi::CStr;
use core::fmt::Debug;
pub use core::fmt::Formatter;
use core::marker::PhantomData;

pub use bytemuck::{Pod, Zeroable};
pub use hlsl_macro::compile;

pub use crate::backend::*;
#[cfg(feature = "cpu")]
pub use crate::cpu::{Cpu, calls::*};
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
use crate::usage::Usage;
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

/// Fails the build unless `T` has the shader's layout. `offsets` holds pairs: a field's offset in Rust, then in the
/// shader.
pub const fn assert_layout<T>(size: usize, mut offsets: &[usize]) {
    assert!(size_of::<T>() == size, "a generated struct does not have the shader's size");
    while let [actual, expected, rest @ ..] = offsets {
        assert!(*actual == *expected, "a generated field is not at the shader's offset");
        offsets = rest;
    }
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

pub fn clone<T: Clone>(value: &T) -> T {
    value.clone()
}

/// Whether every condition holds. A chain of `&&` would nest as deep as the struct is long.
#[inline]
pub fn all(conditions: &[bool]) -> bool {
    !conditions.contains(&false)
}

pub type Formatted = core::fmt::Result;

/// Formats a generated struct for `Debug`.
pub fn debug(f: &mut Formatter<'_>, name: &str, labels: &[&str], values: &[&dyn Debug]) -> Formatted {
    let mut fields = f.debug_struct(name);
    for (label, value) in labels.iter().zip(values) {
        fields.field(label, value);
    }
    fields.finish()
}

/// Formats a generated enum for `Debug`: as the first enumerator that has `value`, or else as `Name(value)`.
pub fn debug_enum<T: Debug + PartialEq>(
    f: &mut Formatter<'_>,
    name: &str,
    value: T,
    labels: &[&str],
    values: &[T],
) -> Formatted {
    match values.iter().position(|known| *known == value) {
        Some(index) => f.write_str(labels[index]),
        None => f.debug_tuple(name).field(&value).finish(),
    }
}

/// A generated struct or enum, with a hash of what two modules must agree on.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a struct or set that `hlsl!` made, so it cannot be shared")]
pub trait Signed {
    const SIGNATURE: u64;
}

/// A [`Binding`] that is being built.
pub struct Described(pub Binding);

/// Starts a binding with the defaults, which describe one read-only resource.
pub const fn described(
    name: &'static str,
    set: u32,
    binding: u32,
    kind: DescriptorKind,
    stages: Stages,
    signatures: &'static [u64],
) -> Described {
    Described(Binding {
        name,
        set,
        binding,
        kind,
        count: Count::One,
        stages,
        access: Access::Read,
        usage: Usage::from_bits(1),
        size: 0,
        is_one_value: false,
        image: None,
        comparison: false,
        filtering: true,
        atomic: false,
        dynamic: false,
        update_after_bind: false,
        update_unused_while_pending: false,
        partially_bound: false,
        variable_count: false,
        immutable_sampler: None,
        mutable_kinds: &[],
        signatures,
    })
}

impl Described {
    pub const fn array(self, count: u32) -> Self {
        Self(Binding { count: Count::Array(count), ..self.0 })
    }

    pub const fn unbounded(self) -> Self {
        Self(Binding { count: Count::Unbounded { capacity: 1024 }, ..self.0 })
    }

    pub const fn access(self, access: Access) -> Self {
        Self(Binding { access, ..self.0 })
    }

    pub const fn usage(self, bits: u32) -> Self {
        Self(Binding { usage: Usage::from_bits(bits), ..self.0 })
    }

    pub const fn stride(self, size: u32) -> Self {
        Self(Binding { size, ..self.0 })
    }

    pub const fn one_value(self, size: u32) -> Self {
        Self(Binding { size, is_one_value: true, ..self.0 })
    }

    pub const fn image(self, dimension: Dimension, texel: Texel, format: Option<Format>, filtering: bool) -> Self {
        Self(Binding { image: Some(Image { dimension, texel, format }), filtering, ..self.0 })
    }

    pub const fn comparison(self) -> Self {
        Self(Binding { comparison: true, ..self.0 })
    }

    pub const fn unfiltered(self) -> Self {
        Self(self.0.unfiltered())
    }

    pub const fn atomic(self) -> Self {
        Self(self.0.atomic())
    }

    pub const fn mutable_kinds(self, mutable_kinds: &'static [DescriptorKind]) -> Self {
        Self(Binding { mutable_kinds, ..self.0 })
    }
}

/// The binding of a shared set that has this number.
pub const fn find(mut set: &[Binding], number: u32) -> Option<&Binding> {
    while let [first, rest @ ..] = set {
        if first.binding == number {
            return Some(first);
        }
        set = rest;
    }
    None
}

/// Whether a binding of a shared set has a resource with this signature.
pub const fn holds(binding: &Binding, signature: u64) -> bool {
    let mut index = 0;
    while index < binding.signatures.len() && binding.signatures[index] != signature {
        index += 1;
    }
    index < binding.signatures.len()
}

pub const fn layout(
    sets: &'static [&'static [Binding]],
    push_constants: Option<PushRange>,
    shared: &'static [SharedUsage],
) -> Layout {
    Layout { sets, push_constants, shared }
}

pub fn element<B: Backend>(binding: &'static Binding, slot: u32, resource: impl Into<AnyResource<B>>) -> Element<B> {
    Element { binding, slot, resource: resource.into() }
}

pub const fn push_range(stages: Stages, offset: u32, size: u32) -> PushRange {
    PushRange { stages, offset, size }
}

pub const fn push_constants<T>(range: PushRange, gap_start: u32) -> PushConstants<T> {
    PushConstants { range, gap_start, contents: PhantomData }
}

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

pub const fn vertex_attribute(name: &'static str, location: u32, offset: u32, format: Format) -> VertexAttribute {
    VertexAttribute { name, location, offset, format }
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

/// Keeps its input only if the `reload` feature is on. The macro cannot see this crate's features, so it wraps its
/// `reload` function in this.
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
