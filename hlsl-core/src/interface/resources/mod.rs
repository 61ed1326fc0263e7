//! Finds the descriptors, push constants and shader records of a program, and gives each its place.
//!
//! The checked program goes in, and an [`Interface`] comes out. `collect` finds the resources and lays out their
//! contents, `numbers` chooses sets and bindings, and `clashes` checks what one entry point uses.
//!
//! A global that holds plain data and stands in no `cbuffer` is called loose. As in DXC, the loose globals are the
//! members of one implicit constant buffer, `$Globals`.

mod clashes;
mod collect;
mod images;
mod numbers;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::base::diagnostic::Reports;
use crate::base::handle::{Arena, handle};
use crate::base::order::Order;
use crate::base::source::Span;
use crate::front::typed::{CounterUse, GlobalId, HeapUse, Program, Reach};
use crate::gpu::layout::Layout;
use crate::gpu::resource::{Access, BufferKind, DescriptorPlace, Dimension};
use crate::language::types::{Object, Type};
use crate::options::{Options, Slot};

handle!(ResourceId);

/// Every resource that a program declares. Unused ones are included, because they take binding numbers too.
#[derive(Default)]
pub(crate) struct Interface {
    pub resources: Arena<ResourceId, Resource>,
    /// Where the host supplies each global.
    pub storage: FxHashMap<GlobalId, Storage>,
    /// The members of `$Globals`.
    pub loose: Vec<GlobalId>,
    /// `$Globals` itself, if it has any members.
    pub loose_buffer: Option<ResourceId>,
    /// For each type that is taken from a descriptor heap, the unbounded array that stands for the heap.
    pub heaps: FxHashMap<HeapUse, ResourceId>,
}

/// One descriptor or array of them, or one block of push constants or shader record.
pub(crate) struct Resource {
    /// Its name. For a part of a struct or of a flattened array, that is the whole path: `material.maps[1]`.
    pub name: String,
    pub span: Span,
    pub role: Role,
    /// Its array dimensions, outermost first.
    pub dimensions: Vec<Option<u32>>,
    pub place: DescriptorPlace,
    /// The layout of its contents, if it is a buffer.
    pub layout: Option<Rc<Layout>>,
    /// The format of a storage image. It is `Unknown` for anything else.
    pub format: spirv::ImageFormat,
    /// The hidden buffer that holds this buffer's counter.
    pub counter: Option<ResourceId>,
    /// For a sampler marked `vk::combinedImageSampler`, the texture on its binding.
    pub combined_with: Option<ResourceId>,
    /// What the host binds, where WGSL lacks the declared type: a structured buffer for a texel buffer, a texture for a
    /// subpass input, and a texture and a sampler for a combined one.
    pub bound_as: Option<Object>,
    /// The sampler that has been split off a combined texture.
    pub own_sampler: Option<ResourceId>,
    /// The global that it is, or is a part of.
    pub global: Option<GlobalId>,
}

/// Why a resource exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The source declares it with this type, apart from any array dimensions. Only a push constant or shader record
    /// can be a struct.
    Declared(Type),
    /// It is a descriptor heap, seen as an array of this type.
    Heap(Type),
    /// It is `$Globals`.
    Loose,
    /// It holds the counter of a structured buffer.
    Counter,
}

/// Where the host supplies one global. A struct may have both data, in `$Globals`, and resources.
#[derive(Default)]
pub(crate) struct Storage {
    /// Its index in `$Globals`, if it holds data.
    pub member: Option<u32>,
    pub parts: Vec<Part>,
}

/// A resource inside a global.
pub(crate) struct Part {
    /// The field and element indices that lead to it. The path is empty where the resource is the whole global.
    pub path: Vec<u32>,
    pub resource: ResourceId,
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
    /// The resource heap, each of whose elements may be of another kind.
    Mutable,
}

impl DescriptorKind {
    fn of(object: Object) -> Self {
        match object {
            Object::Texture(texture) => match (texture.kind.dimension, texture.kind.access) {
                _ if texture.kind.combined => Self::CombinedImageSampler,
                (Dimension::Subpass, _) => Self::InputAttachment,
                (Dimension::Buffer, Access::Read) => Self::UniformTexelBuffer,
                (Dimension::Buffer, _) => Self::StorageTexelBuffer,
                (_, Access::Read) => Self::SampledImage,
                _ => Self::StorageImage,
            },
            Object::Sampler { .. } => Self::Sampler,
            Object::Buffer(buffer) if buffer.kind == BufferKind::Constant => Self::UniformBuffer,
            Object::AccelerationStructure => Self::AccelerationStructure,
            _ => Self::StorageBuffer,
        }
    }

    /// The kind of descriptor that can serve as both on one binding, if there is one.
    pub(crate) fn shared_with(self, other: Self) -> Option<Self> {
        let is_half = |kind| matches!(kind, Self::Sampler | Self::SampledImage | Self::CombinedImageSampler);
        match self == other {
            true => Some(self),
            false => (is_half(self) && is_half(other)).then_some(Self::CombinedImageSampler),
        }
    }
}

impl Resource {
    pub fn slot(&self) -> Option<Slot> {
        if let DescriptorPlace::Slot { set, binding } = self.place { Some(Slot { set, binding }) } else { None }
    }

    pub fn object(&self, program: &Program) -> Option<Object> {
        match self.role {
            Role::Declared(ty) | Role::Heap(ty) => self.bound_as.or(program.types.as_object(ty)),
            Role::Loose | Role::Counter => None,
        }
    }

    pub fn kind(&self, program: &Program) -> DescriptorKind {
        match self.object(program) {
            Some(object) => DescriptorKind::of(object),
            None if self.role == Role::Counter => DescriptorKind::StorageBuffer,
            None => DescriptorKind::UniformBuffer,
        }
    }
}

impl Interface {
    /// Finds and numbers the resources. `reach` is what all the entry points use together.
    pub fn new(program: &Program, reach: &Reach, options: &Options, reports: &mut Reports) -> Self {
        let (mut interface, requests) = collect::collect(program, reach, options, reports);
        numbers::assign(&mut interface, &requests, program, options, reports);
        interface
    }

    /// The declared resources that can have a format.
    pub fn storage_images<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Resource> {
        let has_format = |kind| matches!(kind, DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer);
        self.resources.iter().map(|(_, it)| it).filter(move |it| it.global.is_some() && has_format(it.kind(program)))
    }

    /// Reports resources that one entry point cannot use together. `reach` is what that entry point uses.
    pub fn check_use(&self, program: &Program, reach: &Reach, options: &Options, reports: &mut Reports) {
        let used = self.used(program, reach);
        clashes::check_blocks(self, &used, reports);
        clashes::check_bindings(self, &used, program, options, reports);
    }

    /// Reports resources of `reach` that cannot be on one binding.
    pub fn check_bindings(&self, program: &Program, reach: &Reach, options: &Options, reports: &mut Reports) {
        clashes::check_bindings(self, &self.used(program, reach), program, options, reports);
    }

    /// The resources that `reach` uses, with their counters and combined textures, in the order of their ids.
    pub fn used(&self, program: &Program, reach: &Reach) -> Vec<ResourceId> {
        let mut used = Vec::new();
        let mut mark = |id: ResourceId, global: Option<GlobalId>| {
            let resource = &self.resources[id];
            let counter = resource.counter.filter(|_| counter_is_used(resource, global, program, reach));
            used.extend([Some(id), counter, resource.combined_with, resource.own_sampler].into_iter().flatten());
        };
        for &global in &reach.globals {
            let Some(storage) = self.storage.get(&global) else { continue };
            for id in storage.parts.iter().map(|part| part.resource).chain(storage.member.and(self.loose_buffer)) {
                mark(id, Some(global));
            }
        }
        for taken in &reach.heap_types {
            mark(self.heaps[&taken.value], None);
        }
        used.order();
        used.dedup();
        used
    }
}

/// Whether code in `reach` may count `buffer`, either directly or through a copy of it.
fn counter_is_used(buffer: &Resource, global: Option<GlobalId>, program: &Program, reach: &Reach) -> bool {
    let (Role::Declared(ty) | Role::Heap(ty)) = buffer.role else { return false };
    let has = |counter_use| reach.counters.contains(&counter_use);
    let is_indirect = |it: &CounterUse| matches!(*it, CounterUse::Indirect(used) if program.types.are_alike(used, ty));
    let is_counted = |object| matches!(object, Object::Buffer(buffer) if always_has_counter(buffer.kind));
    buffer.object(program).is_some_and(is_counted)
        || global.is_some_and(|global| has(CounterUse::Direct(global)))
        || reach.counters.iter().any(is_indirect) && global.is_none_or(|global| has(CounterUse::Escapes(global)))
}

fn always_has_counter(kind: BufferKind) -> bool {
    matches!(kind, BufferKind::Append | BufferKind::Consume)
}
