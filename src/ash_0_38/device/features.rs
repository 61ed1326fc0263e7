//! Finds the struct that holds a feature, and reads or sets the feature in it.
//!
//! Each of Vulkan's feature structs is a type, a `p_next` pointer and then one `VkBool32` for each feature. So one
//! type serves for all of them here, also for those that are newer than `ash`.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::ptr;

use ash::vk;

use super::registry::FEATURE_STRUCTS;

/// The description of one of Vulkan's feature structs.
pub(super) struct FeatureStruct {
    pub s_type: vk::StructureType,
    /// The extensions that have it. Any one of them will do.
    pub extensions: &'static [&'static CStr],
    pub is_core: bool,
    /// The minor version of Vulkan that made it core, or else the one in which `depends` is all that its extension
    /// depends on.
    pub minor: u32,
    pub depends: &'static [&'static CStr],
    /// The names of its features, in order, with a space between them.
    names: &'static str,
}

pub(super) const fn core(
    s_type: i32,
    extensions: &'static [&'static CStr],
    minor: u32,
    names: &'static str,
) -> FeatureStruct {
    FeatureStruct { is_core: true, ..optional(s_type, extensions, minor, &[], names) }
}

pub(super) const fn optional(
    s_type: i32,
    extensions: &'static [&'static CStr],
    minor: u32,
    depends: &'static [&'static CStr],
    names: &'static str,
) -> FeatureStruct {
    FeatureStruct { s_type: vk::StructureType::from_raw(s_type), extensions, is_core: false, minor, depends, names }
}

impl FeatureStruct {
    pub fn of_type(s_type: vk::StructureType) -> Option<&'static Self> {
        FEATURE_STRUCTS.iter().find(|it| it.s_type == s_type)
    }

    /// The structs that have `feature`. Those that gather all of a version's features come last.
    pub fn holding(feature: &str) -> Vec<&'static Self> {
        let mut found: Vec<_> = FEATURE_STRUCTS.iter().filter(|it| it.index_of(feature).is_some()).collect();
        found.sort_by_key(|it| it.is_for_a_version());
        found
    }

    /// Whether it is `VkPhysicalDeviceVulkan12Features` or one like it. A chain that has one of these must not have the
    /// smaller structs with the same features.
    pub fn is_for_a_version(&self) -> bool {
        self.s_type.as_raw() < 1_000_000_000
    }

    pub fn index_of(&self, feature: &str) -> Option<usize> {
        self.names.split(' ').position(|name| name == feature)
    }
}

/// Room for any feature struct.
#[repr(C)]
pub(super) struct AnyStruct {
    pub s_type: vk::StructureType,
    pub p_next: *mut AnyStruct,
    pub flags: [vk::Bool32; 64],
}

impl AnyStruct {
    pub fn new(s_type: vk::StructureType) -> Self {
        Self { s_type, p_next: ptr::null_mut(), flags: [vk::FALSE; 64] }
    }

    /// Enables a feature in a struct that may be shorter than this type.
    ///
    /// # Safety
    /// `this` must point to a writable feature struct that has more than `index` features.
    pub unsafe fn enable(this: *mut Self, index: usize) {
        unsafe { this.byte_add(core::mem::offset_of!(Self, flags)).cast::<vk::Bool32>().add(index).write(vk::TRUE) };
    }
}
