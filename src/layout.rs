//! Descriptions of descriptor sets and pipeline layouts, from which any graphics library's own can be made.
//!
//! The macro generates these as constants. A program can adjust a [`Binding`] with its methods, and pass it as an
//! override.

use core::marker::PhantomData;

use crate::dimension::Dimension;
use crate::format::Format;
use crate::shader::Stages;
use crate::usage::Usage;

/// The descriptor sets and push constants of a module's entry points, which is the module's `LAYOUT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Layout {
    /// The bindings of each set, by its number. A set that is not used is empty.
    pub sets: &'static [&'static [Binding]],
    /// One range that holds every block of push constants.
    pub push_constants: Option<PushRange>,
    pub(crate) shared: &'static [SharedUsage],
}

/// How a module uses a set that it takes from another: the set's number, and each used binding with its usage.
pub(crate) type SharedUsage = (u32, &'static [[u32; 2]]);

impl Layout {
    /// What this module's entry points do with `binding`. For its own sets that is [`Binding::usage`], but a shared
    /// set's bindings are the same for every module.
    pub fn usage(&self, binding: &Binding) -> Usage {
        match self.shared.iter().find(|(set, _)| *set == binding.set) {
            Some((_, used)) => Usage::from_bits(used.iter().find(|it| it[0] == binding.binding).map_or(0, |it| it[1])),
            None => binding.usage,
        }
    }
}

/// The bytes of push constants that some stages read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PushRange {
    /// The stages.
    pub stages: Stages,
    /// The first byte.
    pub offset: u32,
    /// How many bytes.
    pub size: u32,
}

/// A block of push constants of type `T`, which is a module's `PUSH_CONSTANTS`.
#[derive(Clone, Copy, Debug)]
pub struct PushConstants<T> {
    pub(crate) range: PushRange,
    /// Where the bytes before `range` that no block has begin. wgpu wants those set too.
    #[cfg_attr(not(feature = "_wgpu"), expect(dead_code))]
    pub(crate) gap_start: u32,
    pub(crate) contents: PhantomData<fn(T)>,
}

impl<T: bytemuck::Pod> PushConstants<T> {
    /// Where the block lies, and the stages to name when it is pushed.
    pub const fn range(self) -> PushRange {
        self.range
    }

    /// The bytes of `value` to push at that range. If the block's first member has an offset, the bytes before it are
    /// left out.
    pub fn bytes(self, value: &T) -> &[u8] {
        &bytemuck::bytes_of(value)[self.range.offset as usize..][..self.range.size as usize]
    }
}

/// One binding of a descriptor set.
///
/// Each is a constant of its set, such as `Set0::ALBEDO`. The methods state what a shader cannot; pass their results
/// as overrides when a layout is created.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    /// Its name in HLSL.
    pub name: &'static str,
    /// The number of its set.
    pub set: u32,
    /// Its number in the set.
    pub binding: u32,
    /// The type of descriptor.
    pub kind: DescriptorKind,
    /// How many descriptors.
    pub count: Count,
    /// The stages that use it.
    pub stages: Stages,
    /// What its type allows the shader to do with it.
    pub access: Access,
    /// What the module's entry points really do with it. A header has no code, so there it is all that the type allows;
    /// see [`Layout::usage`].
    pub usage: Usage,
    /// The size in bytes of a buffer's contents, or of one of its elements. It is 0 for other resources.
    pub size: u32,
    /// Whether a buffer holds one value of that size, and not an array.
    pub(crate) is_one_value: bool,
    /// What a texture or texel buffer must be.
    pub image: Option<Image>,
    /// Whether a sampler is a `SamplerComparisonState`.
    pub comparison: bool,
    /// Whether a texture or sampler may filter. Only wgpu uses this.
    pub filtering: bool,
    /// Whether a storage texture is used atomically. Only wgpu uses this.
    pub atomic: bool,
    /// Whether a buffer takes an offset each time its set is bound.
    pub dynamic: bool,
    /// Whether it may be written while its set is bound. Only Vulkan uses this.
    pub update_after_bind: bool,
    /// Whether those of its descriptors that no pending work uses may be written. Only Vulkan uses this and the next two.
    pub update_unused_while_pending: bool,
    /// Whether descriptors that are not used may be left unwritten. An unbounded array may be in any case.
    pub partially_bound: bool,
    /// Whether each set chooses the length of this array, up to its `count`.
    pub variable_count: bool,
    /// The `VkSampler` that the layout holds.
    pub(crate) immutable_sampler: Option<u64>,
    /// What the elements of a [`DescriptorKind::Mutable`] binding may be.
    pub mutable_kinds: &'static [DescriptorKind],
    /// A hash of the name and type of the first resource that is declared on it.
    pub(crate) signature: u64,
    /// The same for the others.
    pub(crate) aliases: &'static [u64],
}

impl Binding {
    /// Makes a buffer take an offset each time its set is bound. The offset moves a window over the buffer, so an
    /// array must be given as a range with a size.
    #[must_use]
    pub const fn dynamic(self) -> Self {
        let is_buffer = matches!(self.kind, DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer);
        assert!(is_buffer, "only a buffer can take a dynamic offset");
        Self { dynamic: true, ..self }
    }

    /// Gives an unbounded array room for `capacity` descriptors.
    #[must_use]
    pub const fn capacity(self, capacity: u32) -> Self {
        assert!(matches!(self.count, Count::Unbounded { .. }), "only an unbounded array has a capacity");
        Self { count: Count::Unbounded { capacity }, ..self }
    }

    /// Lets the binding be written while its set is bound. Its pool must allow that too.
    #[must_use]
    pub const fn update_after_bind(self) -> Self {
        Self { update_after_bind: true, ..self }
    }

    /// Lets those descriptors be written that no pending work uses.
    #[must_use]
    pub const fn update_unused_while_pending(self) -> Self {
        Self { update_unused_while_pending: true, ..self }
    }

    /// Lets descriptors that the shaders do not reach be left unwritten, or hold a resource that has been destroyed.
    #[must_use]
    pub const fn partially_bound(self) -> Self {
        Self { partially_bound: true, ..self }
    }

    /// Lets each set choose the length of an unbounded array, up to `capacity`. It must be the set's last binding.
    #[must_use]
    pub const fn variable_count(self, capacity: u32) -> Self {
        Self { variable_count: true, ..self.capacity(capacity) }
    }

    /// Makes `sampler` a part of the layout, for every element of the binding. Whatever sampler a set has there is
    /// ignored, so it may be a null handle.
    #[must_use]
    #[track_caller]
    pub fn immutable(self, sampler: impl VulkanSampler) -> Self {
        let has_sampler = matches!(self.kind, DescriptorKind::Sampler | DescriptorKind::CombinedImageSampler);
        assert!(has_sampler, "`{}` has no sampler to make immutable", self.name);
        Self { immutable_sampler: Some(sampler.to_raw()), ..self }
    }

    /// Marks a texture or sampler as not filtering, which wgpu needs for formats such as `R32Float`.
    #[must_use]
    pub const fn unfiltered(self) -> Self {
        Self { filtering: false, ..self }
    }

    /// Marks a texture as one that is compared against, which wgpu must know. Only a header's texture needs this, since
    /// a header has no code that shows its use.
    #[must_use]
    pub const fn depth(self) -> Self {
        let Some(image) = self.image else { panic!("only a texture can hold depth") };
        Self { image: Some(Image { texel: Texel::Depth, ..image }), ..self }
    }

    /// Sets the access of a storage texture. As with [`Self::depth`], only a header's texture needs this.
    #[must_use]
    pub const fn access(self, access: Access) -> Self {
        Self { access, ..self }
    }

    /// Marks a storage texture as used atomically. As with [`Self::depth`], only a header's texture needs this.
    #[must_use]
    pub const fn atomic(self) -> Self {
        Self { atomic: true, ..self }
    }

    /// Sets the stages that can see the binding.
    #[must_use]
    pub const fn stages(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }
}

/// A library's handle of a `VkSampler`, for [`Binding::immutable`].
pub trait VulkanSampler {
    /// The handle as a number.
    fn to_raw(self) -> u64;
}

/// Vulkan's types of descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DescriptorKind {
    /// A `SamplerState` or `SamplerComparisonState`.
    Sampler,
    /// A texture and a sampler on one binding.
    CombinedImageSampler,
    /// A `Texture2D` and its like.
    SampledImage,
    /// A `RWTexture2D` and its like.
    StorageImage,
    /// A `Buffer`.
    UniformTexelBuffer,
    /// A `RWBuffer`.
    StorageTexelBuffer,
    /// A `cbuffer` or `ConstantBuffer`.
    UniformBuffer,
    /// A structured, byte-address or texture buffer, or a counter.
    StorageBuffer,
    /// A `SubpassInput`.
    InputAttachment,
    /// A `RaytracingAccelerationStructure`.
    AccelerationStructure,
    /// A descriptor heap that holds several kinds.
    Mutable,
}

/// How many descriptors a binding has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// It is not an array.
    One,
    /// An array of this many, over all its dimensions.
    Array(u32),
    /// An array with no length in HLSL. Not all of it need be written.
    Unbounded {
        /// How many the layout has room for: 1,024 unless [`Binding::capacity`] says otherwise.
        capacity: u32,
    },
}

impl Count {
    /// The number of descriptors in the layout.
    pub const fn get(self) -> u32 {
        match self {
            Self::One => 1,
            Self::Array(count) | Self::Unbounded { capacity: count } => count,
        }
    }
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

/// What a texture or texel buffer must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image {
    /// Its shape.
    pub dimension: Dimension,
    /// What the shader reads from it.
    pub texel: Texel,
    /// The format that a storage image must have, if the module states one.
    pub format: Option<Format>,
}

/// What a shader reads from a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Texel {
    /// Floats, from a float or normalised format.
    Float,
    /// Depths to compare against. Only modules for wgpu tell this from `Float`.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}
