//! Creates bind group layouts and pipeline layouts from a generated `LAYOUT`, and bind groups from generated sets.
//!
//! A layout remembers its bindings, so giving it another module's set panics before wgpu is called.

use alloc::vec::Vec;
use core::num::NonZeroU64;

use super::wgpu::{self, BindingResource, BufferBinding, Device};

use super::Wgpu;
use super::formats::texture_format;
use crate::backend::Handle;
use crate::glue::{assert_same_set, given_layouts, overridden};
use crate::layout::{Binding, Count, DescriptorKind, Layout, PushConstants};
use crate::resources::DescriptorSet;

/// The layout of one bind group.
#[derive(Clone, Debug)]
pub struct SetLayout {
    /// wgpu's handle.
    pub handle: wgpu::BindGroupLayout,
    bindings: Vec<Binding>,
}

/// A bind group that knows its number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindGroup {
    /// wgpu's handle.
    pub handle: wgpu::BindGroup,
    /// The number to set it at.
    pub index: u32,
}

impl SetLayout {
    /// Creates the layout of a generated `SetN::LAYOUT`.
    #[track_caller]
    pub fn new(device: &Device, bindings: &[Binding], overrides: &[Binding]) -> Self {
        let bindings = overridden(bindings, overrides);
        let entries: Vec<_> = bindings.iter().map(Into::into).collect();
        let handle =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        Self { handle, bindings }
    }

    /// Creates a bind group of `resources`.
    ///
    /// # Panics
    /// If the layout is another module's, or a storage texture has the wrong format.
    #[track_caller]
    pub fn bind_group<S: DescriptorSet<Backend = Wgpu>>(&self, device: &Device, resources: &S) -> BindGroup {
        assert_same_set(&self.bindings, S::BINDINGS);
        let mut elements: Vec<_> = self.bindings.iter().map(|_| Elements::default()).collect();
        resources.visit(|visited, descriptor| {
            let index = self.bindings.partition_point(|binding| binding.binding < visited.binding);
            elements[index].add(&self.bindings[index], descriptor.handle);
        });
        let entries = self.bindings.iter().zip(&elements);
        let entries =
            entries.map(|(it, elements)| wgpu::BindGroupEntry { binding: it.binding, resource: elements.resource(it) });
        let label = Some(core::any::type_name::<S>());
        let description =
            wgpu::BindGroupDescriptor { label, layout: &self.handle, entries: &entries.collect::<Vec<_>>() };
        BindGroup { handle: device.create_bind_group(&description), index: S::INDEX }
    }
}

/// The descriptors of one binding. Only the list for its kind is used.
#[derive(Default)]
struct Elements<'a> {
    buffers: Vec<BufferBinding<'a>>,
    views: Vec<&'a wgpu::TextureView>,
    samplers: Vec<&'a wgpu::Sampler>,
    scenes: Vec<&'a wgpu::Tlas>,
}

impl<'a> Elements<'a> {
    fn add(&mut self, binding: &Binding, raw: Handle<'a, Wgpu>) {
        match raw {
            Handle::Buffer(range) => {
                let size = range.size.or(binding.default_range()).and_then(NonZeroU64::new);
                self.buffers.push(BufferBinding { buffer: &range.buffer, offset: range.offset, size });
            }
            Handle::Image(view) | Handle::Combined(view, _) => {
                // A view can differ from its texture only in being sRGB, which a storage view never is.
                let actual = view.texture().format().remove_srgb_suffix();
                binding.assert_format(actual, |format| texture_format(format).unwrap_or(actual));
                self.views.push(view);
            }
            Handle::Sampler(sampler) => self.samplers.push(sampler),
            Handle::AccelerationStructure(scene) => self.scenes.push(scene),
            Handle::TexelBuffer(never) => match *never {},
        }
    }

    fn resource(&self, binding: &Binding) -> BindingResource<'_> {
        match (binding.kind, binding.count) {
            (DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer, Count::One) => {
                BindingResource::Buffer(self.buffers[0].clone())
            }
            (DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer, _) => {
                BindingResource::BufferArray(&self.buffers)
            }
            (DescriptorKind::Sampler, Count::One) => BindingResource::Sampler(self.samplers[0]),
            (DescriptorKind::Sampler, _) => BindingResource::SamplerArray(&self.samplers),
            (DescriptorKind::AccelerationStructure, Count::One) => {
                BindingResource::AccelerationStructure(self.scenes[0])
            }
            (DescriptorKind::AccelerationStructure, _) => BindingResource::AccelerationStructureArray(&self.scenes),
            (_, Count::One) => BindingResource::TextureView(self.views[0]),
            (_, _) => BindingResource::TextureViewArray(&self.views),
        }
    }
}

/// A pipeline layout with the layouts of its bind groups.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// wgpu's handle.
    pub handle: wgpu::PipelineLayout,
    /// The layout of each set, by its number.
    pub sets: Vec<SetLayout>,
}

impl PipelineLayout {
    /// Creates all of a generated `LAYOUT`. Push constants are wgpu's immediates, and need its `IMMEDIATES` feature.
    #[track_caller]
    pub fn new(device: &Device, layout: &Layout, overrides: &[Binding]) -> Self {
        Self::of_sets(
            device,
            layout,
            layout.sets.iter().map(|bindings| SetLayout::new(device, bindings, overrides)).collect(),
        )
    }

    /// Creates a generated `LAYOUT` around set layouts that exist already, and so have their overrides. Any other set
    /// gets a plain layout.
    ///
    /// # Panics
    /// If one of `sets` is not a set of `layout`.
    #[track_caller]
    pub fn with_sets(device: &Device, layout: &Layout, sets: &[&SetLayout]) -> Self {
        let given = given_layouts(layout, sets, |set| &set.bindings).into_iter().zip(layout.sets);
        let sets =
            given.map(|(given, bindings)| given.cloned().unwrap_or_else(|| SetLayout::new(device, bindings, &[])));
        Self::of_sets(device, layout, sets.collect())
    }

    fn of_sets(device: &Device, layout: &Layout, sets: Vec<SetLayout>) -> Self {
        let used: Vec<_> = sets.iter().map(|set| (!set.bindings.is_empty()).then_some(&set.handle)).collect();
        let immediate_size = layout.push_constants.map_or(0, |range| range.offset + range.size);
        let description = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: &used, immediate_size };
        Self { handle: device.create_pipeline_layout(&description), sets }
    }

    /// Creates a bind group of `resources`.
    #[track_caller]
    pub fn bind_group<S: DescriptorSet<Backend = Wgpu>>(&self, device: &Device, resources: &S) -> BindGroup {
        self.sets[S::INDEX as usize].bind_group(device, resources)
    }
}

/// Keeps other crates from implementing [`Pass`].
pub trait Sealed {}

/// Sets typed bind groups and push constants in a pass or a bundle.
pub trait Pass: Sealed {
    /// Sets `group` at its number, with an offset for each dynamic buffer in it.
    fn bind(&mut self, group: &BindGroup, offsets: &[u32]);

    /// Sets a generated `PUSH_CONSTANTS` to `value`.
    fn push<T: bytemuck::Pod>(&mut self, block: PushConstants<T>, value: &T);
}

macro_rules! passes {
    ($($pass:ident),*) => {$(
        impl Sealed for wgpu::$pass<'_> {}

        impl Pass for wgpu::$pass<'_> {
            fn bind(&mut self, group: &BindGroup, offsets: &[u32]) {
                self.set_bind_group(group.index, &group.handle, offsets);
            }

            fn push<T: bytemuck::Pod>(&mut self, block: PushConstants<T>, value: &T) {
                let end = (block.range.offset + block.range.size) as usize;
                self.set_immediates(block.gap_start, &bytemuck::bytes_of(value)[block.gap_start as usize..end]);
            }
        }
    )*};
}
passes!(ComputePass, RenderPass, RenderBundleEncoder);
