//! Creates a pipeline layout from a generated `LAYOUT`, and binds sets and pushes constants with it.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::{Device, vk};

use super::{Ash, Set, SetLayout};
use crate::glue::given_layouts;
use crate::layout::{Binding, Layout, PushConstants};
use crate::resources::{DescriptorSet, Element};

/// A pipeline layout with the layouts of its sets.
#[derive(Debug)]
#[non_exhaustive]
pub struct PipelineLayout {
    /// Vulkan's handle.
    pub handle: vk::PipelineLayout,
    /// The layout of each set, by its number.
    pub sets: Vec<SetLayout>,
    pub(super) push_range: Option<vk::PushConstantRange>,
}

impl PipelineLayout {
    /// Creates all of a generated `LAYOUT`.
    ///
    /// # Safety
    /// As for `Device::create_descriptor_set_layout` and `Device::create_pipeline_layout`.
    #[track_caller]
    pub unsafe fn new(device: &Device, layout: &Layout, overrides: &[Binding]) -> VkResult<Self> {
        unsafe { Self::create(device, layout, overrides, &[]) }
    }

    /// Creates a generated `LAYOUT` around set layouts that exist already, and so have their overrides and flags. Any
    /// other set gets a plain layout. The given ones stay the caller's to destroy.
    ///
    /// # Panics
    /// If one of `sets` is not a set of `layout`.
    ///
    /// # Safety
    /// As for [`Self::new`].
    #[track_caller]
    pub unsafe fn with_sets(device: &Device, layout: &Layout, sets: &[&SetLayout]) -> VkResult<Self> {
        unsafe { Self::create(device, layout, &[], sets) }
    }

    #[track_caller]
    unsafe fn create(device: &Device, layout: &Layout, overrides: &[Binding], given: &[&SetLayout]) -> VkResult<Self> {
        let given = given_layouts(layout, given, |set| &set.bindings);
        let push_range = layout.push_constants.map(|range| vk::PushConstantRange {
            stage_flags: range.stages.into(),
            offset: range.offset,
            size: range.size,
        });
        let mut created = Self { handle: vk::PipelineLayout::null(), sets: Vec::new(), push_range };
        let flags = given.iter().flatten().map(|set| set.flags()).fold(Default::default(), core::ops::BitOr::bitor);
        // If one set of a pipeline lies in a descriptor buffer, all must.
        let flags = vk::DescriptorSetLayoutCreateFlags::DESCRIPTOR_BUFFER_EXT & flags;
        for (bindings, given) in layout.sets.iter().zip(given) {
            let set = match given {
                Some(set) => Ok(set.borrowed()),
                None => unsafe { SetLayout::with_flags(device, bindings, overrides, flags) },
            };
            created.sets.push(set.inspect_err(|_| unsafe { created.destroy(device) })?);
        }
        let sets = created.set_handles();
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(push_range.as_slice());
        let handle = unsafe { device.create_pipeline_layout(&info, None) };
        created.handle = handle.inspect_err(|_| unsafe { created.destroy(device) })?;
        Ok(created)
    }

    pub(super) fn set_handles(&self) -> Vec<vk::DescriptorSetLayout> {
        self.sets.iter().map(|set| set.handle).collect()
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

    /// Writes single slots of the arrays of `set`.
    ///
    /// # Safety
    /// As for [`SetLayout::write_elements`].
    #[track_caller]
    pub unsafe fn write_elements(&self, device: &Device, set: Set, elements: &[Element<Ash>]) {
        unsafe { self.sets[set.index as usize].write_elements(device, set, elements) };
    }

    /// Binds `set` at its number, with an offset for each dynamic buffer in it.
    ///
    /// # Panics
    /// If `set` was allocated with other overrides than this layout has for it. It also panics if an offset is not 0
    /// though its buffer holds an array and was given with no size.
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
        let Some(layout) = self.sets.get(set.index as usize).filter(|layout| layout.overrides == set.overrides) else {
            panic!(
                "set {} was allocated with other bindings or overrides than this layout has; make its `SetLayout` once, \
                 and give that to `PipelineLayout::with_sets`",
                set.index
            );
        };
        if let Some(index) = (0..offsets.len().min(64)).find(|&it| offsets[it] != 0 && set.immovable >> it & 1 == 1) {
            let dynamic = layout.bindings.iter().filter(|binding| binding.dynamic);
            let mut names = dynamic.flat_map(|it| core::iter::repeat_n(it.name, it.count.get() as usize));
            panic!(
                "`{}` reaches to the end of its buffer, so it can take no offset; give it a size with `BufferRange::new`",
                names.nth(index).unwrap_or_default()
            );
        }
        unsafe { device.cmd_bind_descriptor_sets(commands, point, self.handle, set.index, &[set.handle], offsets) };
    }

    /// Pushes `resources` as the set of their number, whose layout must have the flag `PUSH_DESCRIPTOR_KHR`.
    ///
    /// # Safety
    /// As for `cmd_push_descriptor_set`.
    #[track_caller]
    pub unsafe fn push_set<S: DescriptorSet<Backend = Ash>>(
        &self,
        api: &ash::khr::push_descriptor::Device,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        resources: &S,
    ) {
        self.sets[S::INDEX as usize].with_writes(resources, |writes| unsafe {
            api.cmd_push_descriptor_set(commands, point, self.handle, S::INDEX, writes);
        });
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

    /// Destroys it, and the layouts of its sets that it created.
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
