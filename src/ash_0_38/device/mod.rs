//! Gathers what several shaders need, and makes a device that has it.
//!
//! Features are kept by name. They are put into Vulkan's structs only when a device is checked or created, because
//! which structs may be chained depends on the version and on what the caller has chained already.

mod check;
mod features;
mod registry;

use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::ptr;

use ash::prelude::VkResult;
use ash::{Device, Instance, vk};

pub use self::check::Unsupported;
use self::features::{AnyStruct, FeatureStruct};
use crate::layout::{Binding, Count, DescriptorKind};
use crate::shader::{Requirements, Stages};

/// Where a chain has the struct of a whole version, Vulkan wants each of these extensions with its feature.
const FEATURES_OF_EXTENSIONS: &[(&CStr, &str)] = &[
    (c"VK_KHR_shader_draw_parameters", "shaderDrawParameters"),
    (c"VK_EXT_descriptor_indexing", "descriptorIndexing"),
    (c"VK_EXT_shader_viewport_index_layer", "shaderOutputViewportIndex"),
    (c"VK_EXT_shader_viewport_index_layer", "shaderOutputLayer"),
];

/// The union of several `REQUIRES`, with whatever else the program needs. It checks a physical device, and creates a
/// device with just that enabled.
///
/// ```no_run
/// # use ash::vk;
/// # hlsl::hlsl!(mod sum, { RWStructuredBuffer<uint64_t> o; [numthreads(1, 1, 1)] void main() { o[0] += 1; } });
/// # fn open(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<ash::Device, Box<dyn std::error::Error>> {
/// let needs = hlsl::ash_0_38::DeviceNeeds::of(&[sum::REQUIRES]).feature("dynamicRendering");
/// let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
/// unsafe {
///     needs.check(instance, physical)?;
///     Ok(needs.create_device(instance, physical, vk::DeviceCreateInfo::default().queue_create_infos(&queues))?)
/// }
/// # }
/// ```
#[derive(Clone, Debug, Default)]
pub struct DeviceNeeds<'a> {
    minor: u32,
    features: Vec<&'a str>,
    extensions: Vec<&'a CStr>,
    instance_extensions: Vec<&'a CStr>,
    properties: Vec<&'a str>,
    subgroup_operations: u32,
    subgroup_stages: Stages,
}

fn add_new<T: Copy + PartialEq>(list: &mut Vec<T>, items: &[T]) {
    for item in items {
        if !list.contains(item) {
            list.push(*item);
        }
    }
}

impl<'a> DeviceNeeds<'a> {
    /// All that these need.
    pub fn of(requirements: &[Requirements<'a>]) -> Self {
        let mut needs = Self::default();
        for it in requirements {
            needs.minor = needs.minor.max(it.vulkan[1]);
            add_new(&mut needs.features, it.features);
            add_new(&mut needs.extensions, it.extensions);
            add_new(&mut needs.instance_extensions, it.instance_extensions);
            add_new(&mut needs.properties, it.properties);
            needs.subgroup_operations |= it.subgroup_operations;
            needs.subgroup_stages = needs.subgroup_stages.union(it.subgroup_stages);
        }
        // Once Vulkan's memory model is enabled, the shaders that do not use it need a feature for their device scope.
        let uses_model = |it: &Requirements| it.features.contains(&"vulkanMemoryModel");
        if requirements.iter().any(uses_model) && !requirements.iter().all(uses_model) {
            add_new(&mut needs.features, &["vulkanMemoryModelDeviceScope"]);
        }
        needs
    }

    /// Asks for at least this major and minor version of Vulkan.
    #[must_use]
    pub fn vulkan(self, [_, minor]: [u32; 2]) -> Self {
        Self { minor: self.minor.max(minor), ..self }
    }

    /// Adds a device extension. Those that it depends on are not added.
    #[must_use]
    pub fn extension(mut self, name: &'a CStr) -> Self {
        add_new(&mut self.extensions, &[name]);
        self
    }

    /// Adds a feature by its name in Vulkan's specification, with the version or the extension that has it.
    ///
    /// # Panics
    /// Unless it is a feature of core Vulkan, or of an extension that concerns shaders or descriptors. For any other,
    /// chain its struct to the `info` of [`Self::create_device`].
    #[must_use]
    #[track_caller]
    pub fn feature(mut self, name: &'a str) -> Self {
        if self.struct_for(name).is_none() {
            let holders = FeatureStruct::holding(name).into_iter();
            let is_standard = |it: &FeatureStruct| it.extensions.iter().any(|it| it.to_bytes().starts_with(b"VK_KHR"));
            let is_multi_vendor =
                |it: &FeatureStruct| it.extensions.iter().any(|it| it.to_bytes().starts_with(b"VK_EXT"));
            let best = holders.min_by_key(|it| (!it.is_core, !is_standard(it), !is_multi_vendor(it), it.minor));
            let Some(holder) = best else { panic!("`{name}` is not a feature that `DeviceNeeds` knows") };
            self.minor = self.minor.max(holder.minor);
            if !holder.is_core {
                add_new(&mut self.extensions, &holder.extensions[..1]);
                add_new(&mut self.extensions, holder.depends);
            }
        }
        add_new(&mut self.features, &[name]);
        self
    }

    /// Adds what set layouts with these bindings need. Pass the overrides, and the `LAYOUT` of each shared set, which
    /// may have bindings that no shader uses.
    #[must_use]
    pub fn bindings(self, bindings: &[Binding]) -> Self {
        let features = |binding: &Binding| {
            [
                (binding.partially_bound || matches!(binding.count, Count::Unbounded { .. }))
                    .then_some("descriptorBindingPartiallyBound"),
                binding.variable_count.then_some("descriptorBindingVariableDescriptorCount"),
                binding.update_unused_while_pending.then_some("descriptorBindingUpdateUnusedWhilePending"),
                (binding.kind == DescriptorKind::Mutable).then_some("mutableDescriptorType"),
            ]
            .into_iter()
            .flatten()
            .chain(update_after_bind_features(*binding))
        };
        bindings.iter().flat_map(features).fold(self, |needs, feature| needs.feature(feature))
    }

    /// The least `api_version` for the instance.
    pub fn api_version(&self) -> u32 {
        vk::make_api_version(0, 1, self.minor, 0)
    }

    /// The extensions that the instance must have. From Vulkan 1.1 on there are none.
    pub fn instance_extensions(&self) -> &[&'a CStr] {
        if self.minor == 0 { &self.instance_extensions } else { &[] }
    }

    /// The device extensions.
    pub fn extensions(&self) -> &[&'a CStr] {
        &self.extensions
    }

    /// The features, as Vulkan's specification names them.
    pub fn feature_names(&self) -> &[&'a str] {
        &self.features
    }

    /// One of `ash`'s feature structs, such as `vk::PhysicalDeviceVulkan12Features` or `vk::PhysicalDeviceFeatures2`,
    /// with each of its features that is needed set. This is for a program that builds its own chain.
    pub fn features<T: vk::TaggedStructure + vk::ExtendsDeviceCreateInfo + Default>(&self) -> T {
        let mut features = T::default();
        if let Some(holder) = FeatureStruct::of_type(T::STRUCTURE_TYPE) {
            // SAFETY: the traits promise that `T` is Vulkan's struct of this type.
            unsafe { self.enable_in(holder, ptr::from_mut(&mut features).cast(), &self.features) };
        }
        features
    }

    /// Creates a device from `info`, with the needed extensions and features added to its own.
    ///
    /// Where `info` has chained a struct that holds a needed feature, the feature is set in that struct.
    ///
    /// # Safety
    /// As for `Instance::create_device`. The chain of `info` must be writable, as it is if `push_next` made it.
    pub unsafe fn create_device(
        &self,
        instance: &Instance,
        physical: vk::PhysicalDevice,
        mut info: vk::DeviceCreateInfo<'_>,
    ) -> VkResult<Device> {
        let given = (0..info.enabled_extension_count as usize)
            .map(|index| unsafe { CStr::from_ptr(*info.pp_enabled_extension_names.add(index)) });
        let mut names: Vec<_> = given.collect();
        add_new(&mut names, &self.extensions);
        let names: Vec<*const c_char> = names.iter().map(|name| name.as_ptr()).collect();
        (info.enabled_extension_count, info.pp_enabled_extension_names) = (names.len() as u32, names.as_ptr());

        let mut rest = self.features.clone();
        let mut next = info.p_next.cast::<vk::BaseOutStructure>().cast_mut();
        while !next.is_null() {
            if let Some(holder) = FeatureStruct::of_type(unsafe { (*next).s_type }) {
                unsafe { self.enable_in(holder, next.cast(), &rest) };
                rest.retain(|feature| holder.index_of(feature).is_none());
            }
            next = unsafe { (*next).p_next };
        }
        let mut added = self.structs_for(rest).ok_or(vk::Result::ERROR_FEATURE_NOT_PRESENT)?;
        for it in &mut added {
            if it.s_type != vk::StructureType::PHYSICAL_DEVICE_FEATURES_2 {
                it.p_next = info.p_next.cast_mut().cast();
                info.p_next = ptr::from_mut(it).cast();
                continue;
            }
            // Vulkan 1.0 takes its own features through this pointer, not in the chain.
            let count = size_of::<vk::PhysicalDeviceFeatures>() / size_of::<vk::Bool32>();
            for index in (0..count).filter(|_| !info.p_enabled_features.is_null()) {
                it.flags[index] |= unsafe { *info.p_enabled_features.cast::<vk::Bool32>().add(index) };
            }
            info.p_enabled_features = it.flags.as_ptr().cast();
        }
        unsafe { instance.create_device(physical, &info, None) }
    }

    /// The struct that holds `feature` in this version and with these extensions.
    fn struct_for(&self, feature: &str) -> Option<&'static FeatureStruct> {
        let is_there = |it: &&FeatureStruct| {
            it.is_core && it.minor <= self.minor || it.extensions.iter().any(|name| self.extensions.contains(name))
        };
        FeatureStruct::holding(feature).into_iter().find(is_there)
    }

    /// Structs that enable `features`, and may stand in one chain.
    fn structs_for(&self, mut features: Vec<&str>) -> Option<Vec<AnyStruct>> {
        let mut holders = features.iter().map(|feature| self.struct_for(feature)).collect::<Option<Vec<_>>>()?;
        // The struct of a whole version is needed for the few features that have no other. It then takes all that it has.
        holders.sort_by_key(|holder| !holder.is_for_a_version());
        let mut structs = Vec::new();
        for holder in holders {
            if features.iter().any(|feature| holder.index_of(feature).is_some()) {
                let mut filled = AnyStruct::new(holder.s_type);
                // SAFETY: it has room for any struct.
                unsafe { self.enable_in(holder, &raw mut filled, &features) };
                features.retain(|feature| holder.index_of(feature).is_none());
                structs.push(filled);
            }
        }
        Some(structs)
    }

    /// Sets those of `features` that `holder` has.
    ///
    /// # Safety
    /// `target` must point to a writable struct of that type.
    unsafe fn enable_in(&self, holder: &FeatureStruct, target: *mut AnyStruct, features: &[&str]) {
        let implied =
            FEATURES_OF_EXTENSIONS.iter().filter(|row| holder.is_for_a_version() && self.extensions.contains(&row.0));
        for feature in features.iter().copied().chain(implied.map(|row| row.1)) {
            if let Some(index) = holder.index_of(feature) {
                unsafe { AnyStruct::enable(target, index) };
            }
        }
    }
}

fn update_after_bind_features(binding: Binding) -> impl Iterator<Item = &'static str> {
    let kinds = binding.mutable_kinds.iter().copied().chain([binding.kind]);
    kinds.filter(move |_| binding.update_after_bind).filter_map(|kind| match kind {
        DescriptorKind::Sampler | DescriptorKind::CombinedImageSampler | DescriptorKind::SampledImage => {
            Some("descriptorBindingSampledImageUpdateAfterBind")
        }
        DescriptorKind::StorageImage => Some("descriptorBindingStorageImageUpdateAfterBind"),
        DescriptorKind::UniformTexelBuffer => Some("descriptorBindingUniformTexelBufferUpdateAfterBind"),
        DescriptorKind::StorageTexelBuffer => Some("descriptorBindingStorageTexelBufferUpdateAfterBind"),
        DescriptorKind::UniformBuffer => Some("descriptorBindingUniformBufferUpdateAfterBind"),
        DescriptorKind::StorageBuffer => Some("descriptorBindingStorageBufferUpdateAfterBind"),
        DescriptorKind::AccelerationStructure => Some("descriptorBindingAccelerationStructureUpdateAfterBind"),
        DescriptorKind::InputAttachment | DescriptorKind::Mutable => None,
    })
}
