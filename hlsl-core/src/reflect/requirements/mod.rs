//! Works out what an emitted module needs of Vulkan: a version, extensions, features and properties.
//!
//! The result is enough to make a device on which a pipeline of the module can be created. `registry` holds what the
//! module's capabilities and extensions ask for. `instructions` and `resources` add what those do not tell, and
//! `extensions` adds the dependencies.

mod extensions;
mod instructions;
mod registry;
mod resources;

use std::collections::BTreeMap;

use spirv::Capability;

use self::registry::{Need, SPIRV_EXTENSIONS, need_of};
use crate::back::spirv::Emitted;
use crate::base::order::Order;
use crate::base::stage::Stage;
use crate::ir;
use crate::options::{Options, Target};

/// What a module needs of a Vulkan device. Names are those of Vulkan's specification, in alphabetical order.
///
/// In a [`Pipeline`](crate::Pipeline) it also has the features that the pipeline's layout needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirements {
    /// The major and minor version of Vulkan.
    pub vulkan: [u32; 2],
    /// The features to enable.
    pub features: Vec<&'static str>,
    /// Device extensions that are not part of that version, with those that they depend on.
    pub extensions: Vec<&'static str>,
    /// The instance extensions that those depend on. Only Vulkan 1.0 needs any.
    pub instance_extensions: Vec<&'static str>,
    /// The properties of the physical device that must be true, such as `quadOperationsInAllStages`.
    pub properties: Vec<&'static str>,
    /// The bits of `VkSubgroupFeatureFlags` that the device must support, in the stages of the module's entry points.
    pub subgroup_operations: u32,
    /// Where the target is wgpu or WGSL, the constants of `wgpu::Features` that the code needs.
    pub wgpu_features: Vec<&'static str>,
    /// For the same targets, each field of `wgpu::Limits` of which the code needs more than the default.
    pub wgpu_limits: BTreeMap<&'static str, u32>,
}

/// Extensions with a feature that is needed whenever they are, though no capability says so. Nothing can build an
/// acceleration structure without addresses.
const IMPLIED_FEATURES: &[(&str, &str)] = &[
    ("VK_KHR_acceleration_structure", "accelerationStructure"),
    ("VK_KHR_acceleration_structure", "bufferDeviceAddress"),
    ("VK_KHR_shader_relaxed_extended_instruction", "shaderRelaxedExtendedInstruction"),
    ("VK_EXT_mesh_shader", "meshShader"),
    ("VK_EXT_ray_tracing_invocation_reorder", "rayTracingInvocationReorder"),
    ("VK_NV_ray_tracing_invocation_reorder", "rayTracingInvocationReorder"),
];

/// The capabilities that any one feature of a family allows, each with the feature to ask for if no instruction has
/// needed another. The last part of a row is what all the names in the family end with.
const FAMILIES: &[(Capability, &str, &str, &str)] = &[
    (Capability::Int64Atomics, "shaderBufferInt64Atomics", "VK_KHR_shader_atomic_int64", "Int64Atomics"),
    (Capability::AtomicFloat16AddEXT, "shaderBufferFloat16AtomicAdd", FLOAT_ATOMICS_2, "16AtomicAdd"),
    (Capability::AtomicFloat32AddEXT, "shaderBufferFloat32AtomicAdd", FLOAT_ATOMICS, "32AtomicAdd"),
    (Capability::AtomicFloat64AddEXT, "shaderBufferFloat64AtomicAdd", FLOAT_ATOMICS, "64AtomicAdd"),
    (Capability::AtomicFloat16MinMaxEXT, "shaderBufferFloat16AtomicMinMax", FLOAT_ATOMICS_2, "16AtomicMinMax"),
    (Capability::AtomicFloat32MinMaxEXT, "shaderBufferFloat32AtomicMinMax", FLOAT_ATOMICS_2, "32AtomicMinMax"),
    (Capability::AtomicFloat64MinMaxEXT, "shaderBufferFloat64AtomicMinMax", FLOAT_ATOMICS_2, "64AtomicMinMax"),
    (Capability::FragmentShadingRateKHR, "pipelineFragmentShadingRate", "VK_KHR_fragment_shading_rate", "ShadingRate"),
    (Capability::FMAKHR, "shaderFmaFloat32", "VK_KHR_shader_fma", "FmaFloat32"),
];
const FLOAT_ATOMICS: &str = "VK_EXT_shader_atomic_float";
const FLOAT_ATOMICS_2: &str = "VK_EXT_shader_atomic_float2";

impl Requirements {
    pub(crate) fn of(emitted: &Emitted, module: &ir::Module, options: &Options) -> Self {
        let minor = match emitted.target {
            Target::Vulkan1_0 => 0,
            Target::Vulkan1_2 => 2,
            Target::Vulkan1_3 => 3,
            Target::Vulkan1_4 => 4,
            _ => 1,
        };
        let mut needs = Self { vulkan: [1, minor], ..Self::default() };
        needs.extensions.extend((emitted.target == Target::Vulkan1_1Spirv1_4).then_some("VK_KHR_spirv_1_4"));
        for name in &emitted.extensions {
            let row = SPIRV_EXTENSIONS.binary_search_by_key(&name.as_str(), |row| row.0);
            needs.extensions.extend(row.map(|index| SPIRV_EXTENSIONS[index].1));
        }
        let stages: Vec<_> = module.entry_points.iter().map(|entry| entry.stage).collect();
        needs.features.extend(stages.contains(&Stage::Amplification).then_some("taskShader"));
        for &used in &emitted.uses {
            needs.add_for_use(used, &stages);
        }
        let has_addresses = emitted.capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
        needs.add_for_resources(module, has_addresses, options);
        let kept = needs.add_for_capabilities(&emitted.capabilities);
        needs.complete_extensions(&kept);
        let implied = IMPLIED_FEATURES.iter().filter(|(extension, _)| needs.extensions.contains(extension));
        needs.features.extend(implied.map(|(_, feature)| feature));
        // From Vulkan 1.1 on, this feature takes the place of its extension.
        if needs.vulkan[1] > 0 && emitted.capabilities.contains(&Capability::DrawParameters) {
            needs.features.push("shaderDrawParameters");
        }
        needs.sort();
        needs
    }

    /// What several modules need together.
    pub fn union<'a>(each: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Self { vulkan: [1, 0], ..Self::default() };
        for needs in each {
            all.vulkan = all.vulkan.max(needs.vulkan);
            all.features.extend(&needs.features);
            all.extensions.extend(&needs.extensions);
            all.instance_extensions.extend(&needs.instance_extensions);
            all.properties.extend(&needs.properties);
            all.wgpu_features.extend(&needs.wgpu_features);
            for (name, &value) in &needs.wgpu_limits {
                all.wgpu_limits.entry(name).and_modify(|most| *most = value.max(*most)).or_insert(value);
            }
            all.subgroup_operations |= needs.subgroup_operations;
        }
        all.instance_extensions.retain(|_| all.vulkan == [1, 0]);
        all.sort();
        all
    }

    /// The names of the SPIR-V extensions that Vulkan has.
    pub(crate) fn spirv_extensions() -> impl Iterator<Item = &'static str> {
        SPIRV_EXTENSIONS.iter().map(|(name, _)| *name)
    }

    fn sort(&mut self) {
        for list in [
            &mut self.features,
            &mut self.extensions,
            &mut self.instance_extensions,
            &mut self.properties,
            &mut self.wgpu_features,
        ] {
            list.order();
            list.dedup();
        }
    }

    /// Adds a feature, and the extension that has it where the version does not.
    fn need(&mut self, feature: &'static str, extension: &'static str) {
        self.features.push(feature);
        self.extensions.push(extension);
    }

    /// Returns the extensions that no version can stand in for.
    fn add_for_capabilities(&mut self, capabilities: &[Capability]) -> Vec<&'static str> {
        use Capability::*;
        let (minor, mut kept) = (self.vulkan[1], Vec::new());
        for &capability in capabilities {
            match (capability, need_of(capability)) {
                (StorageImageReadWithoutFormat, _) if minor < 3 => {
                    self.features.push("shaderStorageImageReadWithoutFormat");
                }
                (StorageImageWriteWithoutFormat, _) if minor < 3 => {
                    self.features.push("shaderStorageImageWriteWithoutFormat");
                }
                // The feature `rayQuery` allows this too.
                (RayTraversalPrimitiveCullingKHR, _) if !capabilities.contains(&RayTracingKHR) => {}
                (_, Some(Need::Feature(feature, extensions))) => {
                    self.features.push(feature);
                    if !extensions.iter().any(|extension| self.extensions.contains(extension)) {
                        self.extensions.extend(extensions.first());
                    }
                }
                (_, Some(Need::Extension(extension))) => kept.push(extension),
                // Every other class of operation implies the basic one.
                (_, Some(Need::Subgroup(bit))) => self.subgroup_operations |= bit | 1,
                (_, None) => {
                    if let Some(&(_, feature, extension, ending)) = FAMILIES.iter().find(|row| row.0 == capability)
                        && !self.features.iter().any(|known| known.ends_with(ending))
                    {
                        self.need(feature, extension);
                    }
                }
            }
        }
        // SPIR-V 1.0 keeps storage buffers in the storage class of uniform buffers.
        if minor == 0 && capabilities.contains(&StorageBuffer16BitAccess) {
            self.features.push("uniformAndStorageBuffer16BitAccess");
        }
        kept
    }
}
