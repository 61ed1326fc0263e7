//! Holds a physical device against [`DeviceNeeds`], and names all that it lacks.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, ptr};

use ash::{Instance, vk};

use super::DeviceNeeds;
use super::features::{AnyStruct, FeatureStruct};

/// What a physical device lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    missing: Vec<String>,
}

impl Unsupported {
    /// The name of each version, extension, feature and property that is missing.
    pub fn missing(&self) -> &[String] {
        &self.missing
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the device lacks {}", self.missing.join(", "))
    }
}

impl core::error::Error for Unsupported {}

/// The members of `VkPhysicalDeviceFloatControlsProperties` come in this order, each for 16, 32 and 64 bits.
const FLOAT_CONTROLS: [&str; 5] = [
    "shaderSignedZeroInfNanPreserve",
    "shaderDenormPreserve",
    "shaderDenormFlushToZero",
    "shaderRoundingModeRTE",
    "shaderRoundingModeRTZ",
];

/// The type of `VkPhysicalDeviceComputeShaderDerivativesPropertiesKHR`, which is newer than `ash`.
const DERIVATIVES_PROPERTIES: vk::StructureType = vk::StructureType::from_raw(1_000_511_000);

impl DeviceNeeds<'_> {
    /// Checks that `physical` has the version, and every extension, feature and property.
    ///
    /// # Safety
    /// `physical` must be one of `instance`'s, whose `api_version` must be at least 1.1 and [`Self::api_version`].
    pub unsafe fn check(&self, instance: &Instance, physical: vk::PhysicalDevice) -> Result<(), Unsupported> {
        let minor = vk::api_version_minor(unsafe { instance.get_physical_device_properties(physical) }.api_version);
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }.unwrap_or_default();
        let is_offered = |name| offered.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
        let mut missing: Vec<_> =
            (minor < self.minor).then(|| format!("Vulkan 1.{}", self.minor)).into_iter().collect();
        missing.extend(self.extensions.iter().filter(|it| !is_offered(it)).map(|it| it.to_string_lossy().into_owned()));
        let query = Query { instance, physical };
        for &feature in &self.features {
            let can_ask =
                |it: &&FeatureStruct| it.is_core && it.minor <= minor || it.extensions.iter().any(|it| is_offered(it));
            if !self.struct_for(feature).filter(can_ask).is_some_and(|holder| unsafe { query.feature(holder, feature) })
            {
                missing.push(feature.into());
            }
        }
        // A property can be asked about only where its version or extension is there.
        if missing.is_empty() {
            missing.extend(self.properties.iter().filter(|it| !unsafe { query.property(it) }).map(|&it| it.into()));
            missing.extend(unsafe { self.missing_of_subgroups(&query) });
        }
        if missing.is_empty() { Ok(()) } else { Err(Unsupported { missing }) }
    }

    unsafe fn missing_of_subgroups(&self, query: &Query) -> Vec<String> {
        if self.subgroup_operations == 0 {
            return Vec::new();
        }
        let [_, stages, operations, ..] =
            unsafe { query.properties(vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES) };
        let operations = vk::SubgroupFeatureFlags::from_raw(self.subgroup_operations & !operations);
        let stages = self.subgroup_stages.iter().filter(|stage| stages & stage.bit() == 0);
        let operations = (!operations.is_empty()).then(|| format!("the subgroup operations {operations:?}"));
        operations
            .into_iter()
            .chain(stages.map(|stage| format!("subgroup operations in the {stage:?} stage")))
            .collect()
    }
}

struct Query<'a> {
    instance: &'a Instance,
    physical: vk::PhysicalDevice,
}

impl Query<'_> {
    unsafe fn feature(&self, holder: &FeatureStruct, name: &str) -> bool {
        let (mut head, mut asked) = (vk::PhysicalDeviceFeatures2::default(), AnyStruct::new(holder.s_type));
        if holder.s_type == head.s_type {
            let features = unsafe { self.instance.get_physical_device_features(self.physical) };
            unsafe { asked.flags.as_mut_ptr().cast::<vk::PhysicalDeviceFeatures>().write(features) };
        } else {
            head.p_next = ptr::from_mut(&mut asked).cast();
            unsafe { self.instance.get_physical_device_features2(self.physical, &mut head) };
        }
        holder.index_of(name).is_some_and(|index| asked.flags[index] != vk::FALSE)
    }

    /// The members of a struct of properties, all of which have 32 bits.
    unsafe fn properties(&self, s_type: vk::StructureType) -> [u32; 64] {
        let mut asked = AnyStruct::new(s_type);
        let mut head = vk::PhysicalDeviceProperties2 { p_next: ptr::from_mut(&mut asked).cast(), ..Default::default() };
        unsafe { self.instance.get_physical_device_properties2(self.physical, &mut head) };
        asked.flags
    }

    unsafe fn property(&self, name: &str) -> bool {
        let float_control = || {
            let (control, bits) = name.split_once("Float")?;
            let width = ["16", "32", "64"].iter().position(|&it| it == bits)?;
            Some(2 + 3 * FLOAT_CONTROLS.iter().position(|&it| it == control)? + width)
        };
        let (s_type, index) = match name {
            "quadOperationsInAllStages" => (vk::StructureType::PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, Some(3)),
            "meshAndTaskShaderDerivatives" => (DERIVATIVES_PROPERTIES, Some(0)),
            _ => (vk::StructureType::PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES, float_control()),
        };
        index.is_some_and(|index| unsafe { self.properties(s_type) }[index] != vk::FALSE)
    }
}
