//! The interface of compiled shaders as plain data: descriptors, byte layouts, constants and stage variables.
//!
//! It is computed from the checked source, so no `-O` level changes it. The exceptions are [`Descriptor::usage`], and
//! how a module for wgpu uses its textures: [`Resource::access`], [`Image::is_depth`] and [`Image::is_sampled`].

mod builder;
mod code;
mod data;
mod declarations;
mod descriptors;
mod exports;
mod functions;
mod merge;
mod outline;
mod rays;
mod requirements;
mod resources;
mod structs;
mod unbound;
mod unit;
mod usage;
mod values;

pub(crate) use self::builder::Builder;
pub use self::data::{BitField, Data, DataKind, Member, Pointee, Scalar, Struct, Unbound};
pub use self::descriptors::{Access, Contents, Count, Descriptor, Dimension, Image, Resource};
pub(crate) use self::functions::find_functions;
pub use self::functions::{Argument, Function};
pub use self::rays::{HitGroup, RayTable};
pub use self::requirements::Requirements;
pub(crate) use self::unit::Input;
pub use self::usage::Usage;
pub use self::values::{Enum, Enumerator, NamedConstant};
use crate::base::stage::Stage;
pub use crate::interface::resources::DescriptorKind;
pub use crate::options::Memory;

/// The interface of some entry points together.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points. With permutations, their stage variables are those of all variants.
    pub entry_points: Vec<Entry>,
    /// The descriptors, ordered by set and then by binding.
    pub descriptors: Vec<Descriptor>,
    /// The blocks of push constants. Each stage uses at most one.
    pub push_constants: Vec<Block>,
    /// The shader records. Each stage uses at most one.
    pub shader_records: Vec<Block>,
    /// The specialization constants, ordered by id.
    pub constants: Vec<SpecializationConstant>,
    /// The structs that [`DataKind::Struct`] indexes. A type that is used under two layouts is here twice.
    pub structs: Vec<Struct>,
    /// The structs that the code loads from or stores to a byte-address buffer or an address, and those that were
    /// exported.
    pub unbound: Vec<Unbound>,
    /// What [`Data::pointee`] indexes.
    pub pointees: Vec<Pointee>,
    /// The named constants that have one value in all files and variants.
    pub named_constants: Vec<NamedConstant>,
    /// What [`Data::enumeration`] indexes.
    pub enums: Vec<Enum>,
    /// The groups of the entry points, if they were declared to be a ray pipeline.
    pub ray_table: Option<RayTable>,
    /// The functions that the host asked to call, in that order.
    #[doc(hidden)]
    pub functions: Vec<Function>,
    /// The exports and storage images that the options name, but that no source has.
    #[doc(hidden)]
    pub unmatched: Vec<String>,
    /// The constants and enumerators that have different values in two files or variants.
    #[doc(hidden)]
    pub ambiguous: Vec<String>,
}

/// An entry point and its stage variables.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The function's name in HLSL.
    pub function: String,
    /// The label of its source, if that has one.
    pub label: Option<String>,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its stage.
    pub stage: Stage,
    /// The inputs that have a location.
    pub inputs: Vec<StageVariable>,
    /// The outputs that have a location.
    pub outputs: Vec<StageVariable>,
}

/// An input or output that has a location.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StageVariable {
    /// The name of the field or parameter.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its semantic, in upper case and with its index: `TEXCOORD0`.
    pub semantic: Option<String>,
    /// Its first location. Each row of a matrix and each element of an array takes the next.
    pub location: u32,
    /// For a pixel shader's output, the value of `vk::index`: 1 for the second source of dual-source blending, else 0.
    pub blend_index: u32,
    /// Its type, tightly packed.
    pub data: Data,
}

/// A block of push constants, or a shader record.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// The stages that use it.
    pub stages: Vec<Stage>,
    /// Its contents, which are always a struct. Push constants are padded to a multiple of 4 bytes.
    pub data: Data,
}

/// A `vk::constant_id` constant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpecializationConstant {
    /// Its name in HLSL.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its id.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bits of its default value.
    pub default: u64,
}
