//! The public description of bindings, and of the resources that are declared on them.
//!
//! A [`Descriptor`] is what the host puts in a set layout. A [`Resource`] is one declaration in a shader, and several
//! may share a descriptor.

use super::{Data, DescriptorKind, Scalar, Usage};
use crate::base::stage::Stage;

/// One binding of a descriptor set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptor {
    /// The number of its set.
    pub set: u32,
    /// Its number in the set.
    pub binding: u32,
    /// The type of descriptor that serves all of `resources`.
    pub kind: DescriptorKind,
    /// The largest count among `resources`.
    pub count: Count,
    /// The stages that use it. One that is only declared has the stages of all the entry points, and in a header none.
    pub stages: Vec<Stage>,
    /// What the final code of the entry points does with it. In a header it is all that the resources' types allow.
    pub usage: Usage,
    /// The resources on it, of which there is at least one. There are several for a texture with its sampler, for the
    /// types taken from a heap, and for aliases.
    pub resources: Vec<Resource>,
}

/// A resource as a shader declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resource {
    /// Its name in HLSL. A part of a struct has its whole path, and a counter is `NAME.counter`.
    pub name: String,
    /// Its comment.
    pub documentation: Option<String>,
    /// Its type in HLSL, without array dimensions.
    pub type_name: String,
    /// That type without its template arguments, such as `RWStructuredBuffer`.
    pub template_name: String,
    /// The type of descriptor that it needs.
    pub kind: DescriptorKind,
    /// How many it needs.
    pub count: Count,
    /// What its type allows the shader to do. For a storage texture under wgpu, it is what the module really does.
    pub access: Access,
    /// What it holds.
    pub contents: Contents,
    /// Whether it is a type that is taken from a descriptor heap.
    pub is_heap: bool,
}

/// How many descriptors a resource needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this many, over all its dimensions.
    Array(u32),
    /// An array with no length.
    Unbounded,
}

/// What a shader may do with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// It only reads.
    Read,
    /// It only writes.
    Write,
    /// It does both.
    ReadWrite,
}

/// What a resource holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// One value, which is a struct for a `cbuffer` or `tbuffer`, and an `int` for a counter.
    Single(Data),
    /// An array of elements with no fixed length. Those of a byte-address buffer are `uint`s.
    #[non_exhaustive]
    Elements {
        /// Their type.
        element: Data,
        /// The bytes from one to the next.
        stride: u32,
    },
    /// Texels.
    Image(Image),
    /// A sampler.
    #[non_exhaustive]
    Sampler {
        /// Whether it is a `SamplerComparisonState`.
        comparison: bool,
        /// Whether it may filter. For wgpu it may not, if it gathers from a texture of integers.
        filtering: bool,
    },
    /// A top-level acceleration structure.
    AccelerationStructure,
}

/// What a texture, texel buffer or subpass input must be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it has several samples.
    pub multisampled: bool,
    /// The type that the shader reads from it, which is a scalar of 32 or 64 bits.
    pub texel: Scalar,
    /// The format that the module states for a storage image, as SPIR-V names it: `Rgba16f`.
    pub format: Option<String>,
    /// Under wgpu, whether the shader compares against it. For other targets it is false.
    pub is_depth: bool,
    /// Under wgpu, whether the shader reads it through a sampler. For other targets it is true.
    pub is_sampled: bool,
    /// Whether a module for wgpu has atomic operations on it.
    pub is_atomic: bool,
}

/// The shape of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// A line.
    D1,
    /// A rectangle, or a subpass input.
    D2,
    /// A volume.
    D3,
    /// Six faces.
    Cube,
    /// A texel buffer.
    Buffer,
}
