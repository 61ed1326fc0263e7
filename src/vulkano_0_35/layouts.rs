//! Creates set layouts and pipeline layouts from a generated `LAYOUT`, and descriptor sets from generated sets.
//!
//! A layout remembers its bindings, so giving it another module's set panics before `vulkano` is called.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use ash::vk;
use bytemuck::Pod;
use vulkano::command_buffer::AutoCommandBufferBuilder;
use vulkano::descriptor_set::allocator::DescriptorSetAllocator;
use vulkano::descriptor_set::layout::{
    DescriptorSetLayout, DescriptorSetLayoutBinding, DescriptorSetLayoutCreateFlags, DescriptorSetLayoutCreateInfo,
};
use vulkano::descriptor_set::{DescriptorBufferInfo, DescriptorSetWithOffsets, WriteDescriptorSet};
use vulkano::device::Device;
use vulkano::image::sampler::Sampler;
use vulkano::pipeline::PipelineBindPoint;
use vulkano::pipeline::layout::{PipelineLayoutCreateInfo, PushConstantRange};
use vulkano::shader::ShaderStages;
use vulkano::{Validated, ValidationError, VulkanError};

use super::Vulkano;
use crate::backend::{Descriptor, Handle};
use crate::glue::{assert_same_set, find_binding, given_layouts, overridden};
use crate::layout::{Binding, Layout, PushConstants};
use crate::resources::{DescriptorSet, Element};

type Created<T> = Result<T, Validated<VulkanError>>;
type Checked = Result<(), Box<ValidationError>>;

/// The layout of one descriptor set.
#[derive(Clone, Debug)]
pub struct SetLayout {
    /// vulkano's object.
    pub handle: Arc<DescriptorSetLayout>,
    bindings: Vec<Binding>,
}

/// A descriptor set that knows its number.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Set {
    /// vulkano's object.
    pub handle: Arc<vulkano::descriptor_set::DescriptorSet>,
    /// The number to bind it at.
    pub index: u32,
}

impl SetLayout {
    /// Creates the layout of a generated `SetN::LAYOUT`. Unbounded arrays are partially bound.
    #[track_caller]
    pub fn new(device: &Arc<Device>, bindings: &[Binding], overrides: &[Binding]) -> Created<Self> {
        Self::with_options(device, bindings, overrides, DescriptorSetLayoutCreateFlags::empty(), &[])
    }

    /// Like [`Self::new`], with flags such as `PUSH_DESCRIPTOR`, and with an immutable sampler for some bindings.
    ///
    /// # Panics
    /// If a binding holds several kinds of descriptor, which vulkano does not support. It also panics if an override
    /// was made with [`Binding::immutable`], because vulkano must own each sampler.
    #[track_caller]
    pub fn with_options(
        device: &Arc<Device>,
        bindings: &[Binding],
        overrides: &[Binding],
        mut flags: DescriptorSetLayoutCreateFlags,
        immutable_samplers: &[(Binding, Arc<Sampler>)],
    ) -> Created<Self> {
        let bindings = overridden(bindings, overrides);
        if bindings.iter().any(|binding| binding.update_after_bind) {
            flags |= DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
        }
        let mut info = DescriptorSetLayoutCreateInfo { flags, ..Default::default() };
        info.bindings.extend(bindings.iter().map(|binding| (binding.binding, entry(binding))));
        for (binding, sampler) in immutable_samplers {
            info.bindings.entry(find_binding(&bindings, binding).binding).and_modify(|entry| {
                entry.immutable_samplers = alloc::vec![sampler.clone(); entry.descriptor_count as usize];
            });
        }
        Ok(Self { handle: DescriptorSetLayout::new(device.clone(), info)?, bindings })
    }

    /// Allocates a set and writes `resources` to it. An array with a variable count gets its greatest length.
    ///
    /// # Panics
    /// As [`Self::writes`].
    #[track_caller]
    pub fn allocate<S>(&self, allocator: Arc<dyn DescriptorSetAllocator>, resources: &S) -> Created<Set>
    where
        S: DescriptorSet<Backend = Vulkano>,
    {
        self.allocate_with_count(allocator, resources, self.handle.variable_descriptor_count())
    }

    /// Like [`Self::allocate`], but the array with a variable count gets only `count` slots.
    #[track_caller]
    pub fn allocate_with_count<S: DescriptorSet<Backend = Vulkano>>(
        &self,
        allocator: Arc<dyn DescriptorSetAllocator>,
        resources: &S,
        count: u32,
    ) -> Created<Set> {
        let (layout, writes) = (self.handle.clone(), self.writes(resources));
        let handle = vulkano::descriptor_set::DescriptorSet::new_variable(allocator, layout, count, writes, [])?;
        Ok(Set { handle, index: S::INDEX })
    }

    /// vulkano's writes for `resources`.
    ///
    /// # Panics
    /// If the layout is another module's, or a storage image has the wrong format.
    #[track_caller]
    pub fn writes<S: DescriptorSet<Backend = Vulkano>>(&self, resources: &S) -> Vec<WriteDescriptorSet> {
        assert_same_set(&self.bindings, S::BINDINGS);
        let mut writes = Vec::new();
        resources.visit(|binding, descriptor| writes.extend(self.write(binding, descriptor)));
        writes
    }

    /// Writes single slots of the arrays of `set`, which has this layout, and leaves the rest as they are.
    ///
    /// # Panics
    /// If an element is another set's.
    ///
    /// # Safety
    /// As for `DescriptorSet::update_by_ref`.
    #[track_caller]
    pub unsafe fn write_elements(&self, set: &Set, elements: &[Element<Vulkano>]) -> Checked {
        let writes = elements.iter().filter_map(|element| self.write(element.binding(), element.descriptor()));
        unsafe { set.handle.update_by_ref(writes, []) }
    }

    /// `generated` is the binding without the overrides. An immutable sampler may need no write.
    fn write(&self, generated: &Binding, descriptor: Descriptor<Vulkano>) -> Option<WriteDescriptorSet> {
        use WriteDescriptorSet as Write;
        let binding = find_binding(&self.bindings, generated);
        let (number, slot) = (binding.binding, descriptor.element);
        let is_immutable = !self.handle.bindings()[&number].immutable_samplers.is_empty();
        Some(match descriptor.handle {
            Handle::Buffer(range) => {
                let size = range.size.or(binding.default_range()).unwrap_or(range.buffer.size());
                let info = DescriptorBufferInfo { buffer: range.buffer.clone(), range: 0..size };
                Write::buffer_with_range_array(number, slot, [info])
            }
            Handle::Combined(view, sampler) if !is_immutable => {
                Write::image_view_sampler_array(number, slot, [(view.clone(), sampler.clone())])
            }
            Handle::Image(view) | Handle::Combined(view, _) => {
                binding.assert_format(vk::Format::from(view.format()), Into::into);
                Write::image_view_array(number, slot, [view.clone()])
            }
            Handle::Sampler(_) if is_immutable => {
                let is_pushed = self.handle.flags().intersects(DescriptorSetLayoutCreateFlags::PUSH_DESCRIPTOR);
                is_pushed.then(|| Write::none_array(number, slot, 1))?
            }
            Handle::Sampler(sampler) => Write::sampler_array(number, slot, [sampler.clone()]),
            Handle::TexelBuffer(view) => Write::buffer_view_array(number, slot, [view.clone()]),
            Handle::AccelerationStructure(scene) => Write::acceleration_structure_array(number, slot, [scene.clone()]),
        })
    }
}

fn entry(binding: &Binding) -> DescriptorSetLayoutBinding {
    let (name, raw) = (binding.name, vk::DescriptorSetLayoutBinding::from(binding));
    assert!(binding.immutable_sampler.is_none(), "give the sampler of `{name}` to `SetLayout::with_options`");
    let Ok(kind) = raw.descriptor_type.try_into() else {
        panic!("`{name}` holds several kinds of descriptor, which vulkano does not support");
    };
    DescriptorSetLayoutBinding {
        binding_flags: vk::DescriptorBindingFlags::from(binding).into(),
        descriptor_count: raw.descriptor_count,
        stages: ShaderStages::from(raw.stage_flags),
        ..DescriptorSetLayoutBinding::descriptor_type(kind)
    }
}

/// A pipeline layout with the layouts of its sets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// vulkano's object.
    pub handle: Arc<vulkano::pipeline::PipelineLayout>,
    /// The layout of each set, by its number.
    pub sets: Vec<SetLayout>,
}

impl PipelineLayout {
    /// Creates all of a generated `LAYOUT`.
    #[track_caller]
    pub fn new(device: &Arc<Device>, layout: &Layout, overrides: &[Binding]) -> Created<Self> {
        let sets = layout.sets.iter().map(|bindings| SetLayout::new(device, bindings, overrides));
        Self::of_sets(device, layout, sets.collect::<Created<_>>()?)
    }

    /// Creates a generated `LAYOUT` around set layouts that exist already, and so have their overrides and flags. Any
    /// other set gets a plain layout.
    ///
    /// # Panics
    /// If one of `sets` is not a set of `layout`.
    #[track_caller]
    pub fn with_sets(device: &Arc<Device>, layout: &Layout, sets: &[&SetLayout]) -> Created<Self> {
        let given = given_layouts(layout, sets, |set| &set.bindings).into_iter().zip(layout.sets);
        let sets =
            given.map(|(given, bindings)| given.cloned().map_or_else(|| SetLayout::new(device, bindings, &[]), Ok));
        Self::of_sets(device, layout, sets.collect::<Created<_>>()?)
    }

    fn of_sets(device: &Arc<Device>, layout: &Layout, sets: Vec<SetLayout>) -> Created<Self> {
        let range = layout.push_constants.map(|range| PushConstantRange {
            stages: vk::ShaderStageFlags::from(range.stages).into(),
            offset: range.offset,
            size: range.size,
        });
        let info = PipelineLayoutCreateInfo {
            set_layouts: sets.iter().map(|set| set.handle.clone()).collect(),
            push_constant_ranges: range.into_iter().collect(),
            ..Default::default()
        };
        Ok(Self { handle: vulkano::pipeline::PipelineLayout::new(device.clone(), info)?, sets })
    }

    /// Allocates a set and writes `resources` to it.
    #[track_caller]
    pub fn allocate<S>(&self, allocator: Arc<dyn DescriptorSetAllocator>, resources: &S) -> Created<Set>
    where
        S: DescriptorSet<Backend = Vulkano>,
    {
        self.sets[S::INDEX as usize].allocate(allocator, resources)
    }

    /// Binds `set` at its number, with an offset for each dynamic buffer in it.
    pub fn bind<L>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        point: PipelineBindPoint,
        set: &Set,
        offsets: &[u32],
    ) -> Checked {
        let with_offsets = DescriptorSetWithOffsets::new(set.handle.clone(), offsets.iter().copied());
        commands.bind_descriptor_sets(point, self.handle.clone(), set.index, with_offsets).map(drop)
    }

    /// Pushes `resources` as the set of their number, whose layout must have the flag `PUSH_DESCRIPTOR`.
    #[track_caller]
    pub fn push_set<L, S: DescriptorSet<Backend = Vulkano>>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        point: PipelineBindPoint,
        resources: &S,
    ) -> Checked {
        let writes = self.sets[S::INDEX as usize].writes(resources);
        commands.push_descriptor_set(point, self.handle.clone(), S::INDEX, writes.into()).map(drop)
    }

    /// Pushes `value` to a generated `PUSH_CONSTANTS`.
    pub fn push<L, T: Pod + Send + Sync>(
        &self,
        commands: &mut AutoCommandBufferBuilder<L>,
        block: PushConstants<T>,
        value: &T,
    ) -> Checked {
        let (offset, bytes) = (block.range().offset, block.bytes(value));
        if bytes.len() == size_of::<T>() {
            return commands.push_constants(self.handle.clone(), offset, *value).map(drop);
        }
        // vulkano pushes only whole values, so a part of one goes a word at a time.
        for (offset, word) in (offset..).step_by(4).zip(bytes.as_chunks::<4>().0) {
            commands.push_constants(self.handle.clone(), offset, *word)?;
        }
        Ok(())
    }
}
