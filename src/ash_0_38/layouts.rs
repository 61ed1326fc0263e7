//! Creates descriptor set layouts and pipeline layouts from a generated `LAYOUT`, and allocates and binds their sets.
//!
//! A layout remembers its bindings, so writing another module's set to it panics before Vulkan is called.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::{Device, vk};

use super::{Ash, writes};
use crate::layout::{Binding, Count, Layout, PushConstants, assert_same_set, overridden};
use crate::resources::DescriptorSet;

/// The layout of one descriptor set.
#[derive(Debug)]
pub struct SetLayout {
    /// Vulkan's handle.
    pub handle: vk::DescriptorSetLayout,
    bindings: Vec<Binding>,
}

/// A descriptor set that knows its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Set {
    /// Vulkan's handle.
    pub handle: vk::DescriptorSet,
    /// The number to bind it at.
    pub index: u32,
    /// A bit for each dynamic buffer that was written with no size, and so can take no offset.
    immovable: u64,
}

impl SetLayout {
    /// Creates the layout of a generated `SetN::LAYOUT`. Unbounded arrays are partially bound.
    ///
    /// # Safety
    /// As for `Device::create_descriptor_set_layout`.
    #[track_caller]
    pub unsafe fn new(device: &Device, bindings: &[Binding], overrides: &[Binding]) -> VkResult<Self> {
        let bindings = overridden(bindings, overrides);
        let entries: Vec<_> = bindings.iter().map(Into::into).collect();
        let flags: Vec<_> = bindings.iter().map(binding_flags).collect();
        let kinds = |binding: &Binding| binding.mutable_kinds.iter().map(|&kind| kind.into()).collect();
        let kinds: Vec<Vec<vk::DescriptorType>> = bindings.iter().map(kinds).collect();
        let lists: Vec<_> =
            kinds.iter().map(|it| vk::MutableDescriptorTypeListEXT::default().descriptor_types(it)).collect();
        let mut flags_info = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let mut kinds_info = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        // Each of these structs needs an extension, so it is chained only where it has something to say.
        if flags.iter().any(|flags| !flags.is_empty()) {
            info = info.push_next(&mut flags_info);
        }
        if kinds.iter().any(|kinds| !kinds.is_empty()) {
            info = info.push_next(&mut kinds_info);
        }
        if bindings.iter().any(|binding| binding.update_after_bind) {
            info = info.flags(vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL);
        }
        Ok(Self { handle: unsafe { device.create_descriptor_set_layout(&info, None) }?, bindings })
    }

    /// What a pool needs to hold `sets` sets of this layout.
    pub fn pool_sizes(&self, sets: u32) -> Vec<vk::DescriptorPoolSize> {
        let size = |entry: vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: entry.descriptor_type,
            descriptor_count: entry.descriptor_count * sets,
        };
        self.bindings.iter().map(Into::into).map(size).collect()
    }

    /// Allocates a set and writes `resources` to it.
    ///
    /// # Safety
    /// As for `Device::allocate_descriptor_sets` and [`Self::write`].
    #[track_caller]
    pub unsafe fn allocate<S>(&self, device: &Device, pool: vk::DescriptorPool, resources: &S) -> VkResult<Set>
    where
        S: DescriptorSet<Backend = Ash>,
    {
        let layouts = [self.handle];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let handle = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        let pending = self.gather(resources);
        unsafe { pending.apply(device, handle) };
        Ok(Set { handle, index: S::INDEX, immovable: pending.immovable() })
    }

    /// Writes every descriptor of `set`, which has this layout.
    ///
    /// # Panics
    /// If the layout is another module's, or an unbounded array is given more than its capacity.
    ///
    /// # Safety
    /// As for `Device::update_descriptor_sets`.
    #[track_caller]
    pub unsafe fn write<S: DescriptorSet<Backend = Ash>>(
        &self,
        device: &Device,
        set: vk::DescriptorSet,
        resources: &S,
    ) {
        unsafe { self.gather(resources).apply(device, set) };
    }

    #[track_caller]
    fn gather<S: DescriptorSet<Backend = Ash>>(&self, resources: &S) -> writes::Pending<'_> {
        assert_same_set(&self.bindings, S::BINDINGS);
        let mut pending = writes::Pending::new(&self.bindings);
        resources.for_each(&mut |binding, kind, raw| pending.add(binding, kind, raw));
        pending
    }

    /// Destroys it.
    ///
    /// # Safety
    /// As for `Device::destroy_descriptor_set_layout`.
    pub unsafe fn destroy(&self, device: &Device) {
        unsafe { device.destroy_descriptor_set_layout(self.handle, None) };
    }
}

fn binding_flags(binding: &Binding) -> vk::DescriptorBindingFlags {
    let mut flags = vk::DescriptorBindingFlags::empty();
    if matches!(binding.count, Count::Unbounded { .. }) {
        flags |= vk::DescriptorBindingFlags::PARTIALLY_BOUND;
    }
    if binding.update_after_bind {
        flags |= vk::DescriptorBindingFlags::UPDATE_AFTER_BIND;
    }
    flags
}

/// A pipeline layout with the layouts of its sets.
///
/// A shared set that one of these allocates can be bound with any other that has the same overrides for it.
#[derive(Debug)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// Vulkan's handle.
    pub handle: vk::PipelineLayout,
    /// The layout of each set, by its number.
    pub sets: Vec<SetLayout>,
}

impl PipelineLayout {
    /// Creates all of a generated `LAYOUT`.
    ///
    /// # Safety
    /// As for `Device::create_descriptor_set_layout` and `Device::create_pipeline_layout`.
    #[track_caller]
    pub unsafe fn new(device: &Device, layout: &Layout, overrides: &[Binding]) -> VkResult<Self> {
        let mut created = Self { handle: vk::PipelineLayout::null(), sets: Vec::new() };
        match unsafe { created.fill(device, layout, overrides) } {
            Ok(()) => Ok(created),
            Err(error) => {
                unsafe { created.destroy(device) };
                Err(error)
            }
        }
    }

    #[track_caller]
    unsafe fn fill(&mut self, device: &Device, layout: &Layout, overrides: &[Binding]) -> VkResult<()> {
        for bindings in layout.sets {
            self.sets.push(unsafe { SetLayout::new(device, bindings, overrides) }?);
        }
        let sets: Vec<_> = self.sets.iter().map(|set| set.handle).collect();
        let range = layout.push_constants.map(|range| vk::PushConstantRange {
            stage_flags: range.stages.into(),
            offset: range.offset,
            size: range.size,
        });
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(range.as_slice());
        self.handle = unsafe { device.create_pipeline_layout(&info, None) }?;
        Ok(())
    }

    /// What a pool needs to hold `each` of each set.
    pub fn pool_sizes(&self, each: u32) -> Vec<vk::DescriptorPoolSize> {
        self.sets.iter().flat_map(|set| set.pool_sizes(each)).collect()
    }

    /// Allocates a set and writes `resources` to it.
    ///
    /// # Safety
    /// As for [`SetLayout::allocate`].
    #[track_caller]
    pub unsafe fn allocate<S>(&self, device: &Device, pool: vk::DescriptorPool, resources: &S) -> VkResult<Set>
    where
        S: DescriptorSet<Backend = Ash>,
    {
        unsafe { self.sets[S::INDEX as usize].allocate(device, pool, resources) }
    }

    /// Binds `set` at its number, with an offset for each dynamic buffer in it.
    ///
    /// # Panics
    /// If an offset is not 0 though its buffer holds an array and was given with no size.
    ///
    /// # Safety
    /// As for `Device::cmd_bind_descriptor_sets`.
    #[track_caller]
    pub unsafe fn bind(
        &self,
        device: &Device,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        set: Set,
        offsets: &[u32],
    ) {
        if let Some(index) = (0..offsets.len().min(64)).find(|&it| offsets[it] != 0 && set.immovable >> it & 1 == 1) {
            let dynamic = self.sets[set.index as usize].bindings.iter().filter(|binding| binding.dynamic);
            let mut names = dynamic.flat_map(|it| core::iter::repeat_n(it.name, it.count.get() as usize));
            panic!(
                "`{}` reaches to the end of its buffer, so it can take no offset; give it a size with `BufferRange::new`",
                names.nth(index).unwrap_or_default()
            );
        }
        unsafe { device.cmd_bind_descriptor_sets(commands, point, self.handle, set.index, &[set.handle], offsets) };
    }

    /// Pushes `value` to a generated `PUSH_CONSTANTS`.
    ///
    /// # Safety
    /// As for `Device::cmd_push_constants`.
    pub unsafe fn push<T: bytemuck::Pod>(
        &self,
        device: &Device,
        commands: vk::CommandBuffer,
        block: PushConstants<T>,
        value: &T,
    ) {
        let range = block.range();
        unsafe {
            device.cmd_push_constants(commands, self.handle, range.stages.into(), range.offset, block.bytes(value))
        };
    }

    /// Destroys it, and the layouts of its sets.
    ///
    /// # Safety
    /// As for `Device::destroy_pipeline_layout`.
    pub unsafe fn destroy(&self, device: &Device) {
        unsafe { device.destroy_pipeline_layout(self.handle, None) };
        for set in &self.sets {
            unsafe { set.destroy(device) };
        }
    }
}
