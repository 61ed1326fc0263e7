//! Creates the layout of one descriptor set from a generated `SetN::LAYOUT`, and allocates and writes its sets.
//!
//! A layout remembers its bindings, so writing another module's set to it panics before Vulkan is called.

use alloc::vec::Vec;

use ash::prelude::VkResult;
use ash::vk::Handle as _;
use ash::{Device, vk};

use super::Ash;
use super::writes::Writes;
use crate::glue::{assert_same_set, overridden};
use crate::layout::Binding;
use crate::resources::{DescriptorSet, Element};

/// The layout of one descriptor set.
#[derive(Debug)]
pub struct SetLayout {
    /// Vulkan's handle.
    pub handle: vk::DescriptorSetLayout,
    pub(super) bindings: Vec<Binding>,
    flags: vk::DescriptorSetLayoutCreateFlags,
    /// A hash of what the overrides have made of the bindings.
    pub(super) overrides: u64,
    /// Whether it stands for another `SetLayout`, which owns the handle.
    is_borrowed: bool,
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
    pub(super) immovable: u64,
    /// As [`SetLayout::overrides`], of the layout that it was allocated with.
    pub(super) overrides: u64,
    /// The length of its array with a variable count, if it has one.
    variable_count: Option<u32>,
}

impl SetLayout {
    /// Creates the layout of a generated `SetN::LAYOUT`. Unbounded arrays are partially bound.
    ///
    /// # Safety
    /// As for `Device::create_descriptor_set_layout`.
    #[track_caller]
    pub unsafe fn new(device: &Device, bindings: &[Binding], overrides: &[Binding]) -> VkResult<Self> {
        unsafe { Self::with_flags(device, bindings, overrides, vk::DescriptorSetLayoutCreateFlags::empty()) }
    }

    /// Like [`Self::new`], with flags such as `PUSH_DESCRIPTOR_KHR` or `DESCRIPTOR_BUFFER_EXT`.
    ///
    /// # Panics
    /// If an array with a variable count is not the set's last binding.
    ///
    /// # Safety
    /// As for `Device::create_descriptor_set_layout`.
    #[track_caller]
    pub unsafe fn with_flags(
        device: &Device,
        bindings: &[Binding],
        overrides: &[Binding],
        mut layout_flags: vk::DescriptorSetLayoutCreateFlags,
    ) -> VkResult<Self> {
        let bindings = overridden(bindings, overrides);
        let samplers = |it: &Binding| {
            it.immutable_sampler.map(|raw| alloc::vec![vk::Sampler::from_raw(raw); it.count.get() as usize])
        };
        let samplers: Vec<_> = bindings.iter().map(samplers).collect();
        let mut entries: Vec<vk::DescriptorSetLayoutBinding> = bindings.iter().map(Into::into).collect();
        for (entry, samplers) in entries.iter_mut().zip(&samplers) {
            *entry = samplers.iter().fold(*entry, |entry, samplers| entry.immutable_samplers(samplers));
        }
        let flags: Vec<_> = bindings.iter().map(vk::DescriptorBindingFlags::from).collect();
        let kinds = |binding: &Binding| binding.mutable_kinds.iter().map(|&kind| kind.into()).collect();
        let kinds: Vec<Vec<vk::DescriptorType>> = bindings.iter().map(kinds).collect();
        let lists: Vec<_> =
            kinds.iter().map(|it| vk::MutableDescriptorTypeListEXT::default().descriptor_types(it)).collect();
        let mut flags_info = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let mut kinds_info = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
        if bindings.iter().any(|binding| binding.update_after_bind) {
            layout_flags |= vk::DescriptorSetLayoutCreateFlags::UPDATE_AFTER_BIND_POOL;
        }
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries).flags(layout_flags);
        // Each of these structs needs an extension, so it is chained only where it has something to say.
        if flags.iter().any(|flags| !flags.is_empty()) {
            info = info.push_next(&mut flags_info);
        }
        if kinds.iter().any(|kinds| !kinds.is_empty()) {
            info = info.push_next(&mut kinds_info);
        }
        let handle = unsafe { device.create_descriptor_set_layout(&info, None) }?;
        Ok(Self { handle, overrides: hash_of_overrides(&bindings), bindings, flags: layout_flags, is_borrowed: false })
    }

    /// A layout with the same handle, which it does not destroy.
    pub(super) fn borrowed(&self) -> Self {
        Self { bindings: self.bindings.clone(), is_borrowed: true, ..*self }
    }

    /// Its bindings, with the overrides applied.
    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    /// The flags that it was created with.
    pub fn flags(&self) -> vk::DescriptorSetLayoutCreateFlags {
        self.flags
    }

    /// What a pool needs to hold `sets` sets of this layout.
    pub fn pool_sizes(&self, sets: u32) -> Vec<vk::DescriptorPoolSize> {
        let size = |entry: vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: entry.descriptor_type,
            descriptor_count: entry.descriptor_count * sets,
        };
        self.bindings.iter().map(Into::into).map(size).collect()
    }

    /// Allocates a set and writes `resources` to it. An array with a variable count gets its greatest length.
    ///
    /// # Safety
    /// As for `Device::allocate_descriptor_sets` and [`Self::write`].
    #[track_caller]
    pub unsafe fn allocate<S>(&self, device: &Device, pool: vk::DescriptorPool, resources: &S) -> VkResult<Set>
    where
        S: DescriptorSet<Backend = Ash>,
    {
        let variable = self.bindings.last().filter(|last| last.variable_count);
        unsafe { self.allocate_set(device, pool, resources, variable.map(|array| array.count.get())) }
    }

    /// Like [`Self::allocate`], but the array with a variable count gets only `count` slots.
    ///
    /// # Panics
    /// If the layout has no such array, or `count` is more than its greatest length.
    ///
    /// # Safety
    /// As for [`Self::allocate`].
    #[track_caller]
    pub unsafe fn allocate_with_count<S: DescriptorSet<Backend = Ash>>(
        &self,
        device: &Device,
        pool: vk::DescriptorPool,
        resources: &S,
        count: u32,
    ) -> VkResult<Set> {
        let fits = self.bindings.last().is_some_and(|last| last.variable_count && count <= last.count.get());
        assert!(fits, "this layout has no `variable_count` of at least {count}");
        unsafe { self.allocate_set(device, pool, resources, Some(count)) }
    }

    #[track_caller]
    unsafe fn allocate_set<S: DescriptorSet<Backend = Ash>>(
        &self,
        device: &Device,
        pool: vk::DescriptorPool,
        resources: &S,
        variable_count: Option<u32>,
    ) -> VkResult<Set> {
        let (layouts, writes) = ([self.handle], self.writes_of_set(resources, variable_count));
        let mut counts = vk::DescriptorSetVariableDescriptorCountAllocateInfo::default()
            .descriptor_counts(variable_count.as_slice());
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let info = if variable_count.is_some() { info.push_next(&mut counts) } else { info };
        let handle = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        writes.build(handle, |writes| unsafe { device.update_descriptor_sets(writes, &[]) });
        Ok(Set { handle, index: S::INDEX, immovable: writes.immovable(), overrides: self.overrides, variable_count })
    }

    /// Writes every descriptor of `set`, which has this layout.
    ///
    /// # Panics
    /// If the layout is another module's, an unbounded array is given more than its capacity, or a storage image is
    /// known to have the wrong format.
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
        self.writes_of_set(resources, None).build(set, |writes| unsafe { device.update_descriptor_sets(writes, &[]) });
    }

    /// Writes single slots of the arrays of `set`, which has this layout, and leaves the rest as they are.
    ///
    /// # Panics
    /// If an element is another set's, or its slot is past the end of its array.
    ///
    /// # Safety
    /// As for `Device::update_descriptor_sets`.
    #[track_caller]
    pub unsafe fn write_elements(&self, device: &Device, set: Set, elements: &[Element<Ash>]) {
        let writes = self.writes_of_elements(elements, set.variable_count);
        writes.build(set.handle, |writes| unsafe { device.update_descriptor_sets(writes, &[]) });
    }

    /// Calls `apply` with Vulkan's writes for `resources`, to push them or to join them with others. Their `dst_set` is
    /// null.
    ///
    /// # Panics
    /// As [`Self::write`].
    #[track_caller]
    pub fn with_writes<S: DescriptorSet<Backend = Ash>, R>(
        &self,
        resources: &S,
        apply: impl FnOnce(&mut [vk::WriteDescriptorSet<'_>]) -> R,
    ) -> R {
        self.writes_of_set(resources, None).build(vk::DescriptorSet::null(), apply)
    }

    #[track_caller]
    pub(super) fn writes_of_set<S: DescriptorSet<Backend = Ash>>(
        &self,
        resources: &S,
        count: Option<u32>,
    ) -> Writes<'_> {
        assert_same_set(&self.bindings, S::BINDINGS);
        let mut writes = Writes::new(&self.bindings, count);
        resources.visit(|binding, descriptor| writes.add(binding, descriptor));
        writes
    }

    #[track_caller]
    pub(super) fn writes_of_elements(&self, elements: &[Element<Ash>], count: Option<u32>) -> Writes<'_> {
        let mut writes = Writes::new(&self.bindings, count);
        elements.iter().for_each(|element| writes.add(element.binding(), element.descriptor()));
        writes
    }

    /// Destroys it.
    ///
    /// # Safety
    /// As for `Device::destroy_descriptor_set_layout`.
    pub unsafe fn destroy(&self, device: &Device) {
        if !self.is_borrowed {
            unsafe { device.destroy_descriptor_set_layout(self.handle, None) };
        }
    }
}

/// A hash of the things that overrides change, and that Vulkan wants a bound set to agree on with the pipeline layout.
fn hash_of_overrides(bindings: &[Binding]) -> u64 {
    const FNV_PRIME: u64 = 0x0100_0000_01b3;
    let words = bindings.iter().flat_map(|it| {
        let [count, flags] = [it.count.get(), vk::DescriptorBindingFlags::from(it).as_raw()].map(u64::from);
        [it.binding.into(), count, flags, it.dynamic.into(), it.immutable_sampler.is_some().into()]
    });
    words.fold(1, |hash, word| (hash ^ word).wrapping_mul(FNV_PRIME))
}
