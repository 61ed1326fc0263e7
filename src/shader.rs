//! A compiled entry point, its stage, and what it needs of a device.
//!
//! The macro generates a [`Shader`] constant for each entry point, and the modules for `ash` and `wgpu` make shader
//! modules from it.

use core::ffi::CStr;
use core::fmt;

/// One compiled entry point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Shader<'a> {
    /// The SPIR-V module. It is empty where the target is WGSL.
    pub spirv: &'a [u32],
    /// The WGSL module, where that is the target.
    pub wgsl: Option<&'a str>,
    /// The entry point's name in it.
    pub entry_point: &'a CStr,
    /// Its stage.
    pub stage: Stage,
    /// The workgroup size of a compute, mesh or amplification shader, with specialization constants at their defaults.
    pub workgroup_size: Option<[u32; 3]>,
    /// What it needs of a device.
    pub requires: Requirements<'a>,
    #[cfg(feature = "cpu")]
    pub(crate) lines: crate::lines::Lines<'a>,
}

#[cfg(feature = "ash-0-38")]
impl<'a> Shader<'a> {
    /// The SPIR-V, for a library that takes nothing else.
    #[track_caller]
    pub(crate) fn for_vulkan(&self) -> &'a [u32] {
        assert!(self.wgsl.is_none(), "Vulkan cannot take WGSL; compile {:?} for another `target`", self.entry_point);
        self.spirv
    }
}

impl fmt::Debug for Shader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader")
            .field("entry_point", &self.entry_point)
            .field("stage", &self.stage)
            .finish_non_exhaustive()
    }
}

/// What a shader needs of a device. Each library's `DeviceNeeds` makes one that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Requirements<'a> {
    /// The major and minor version of Vulkan.
    pub vulkan: [u32; 2],
    /// Device features, as Vulkan's specification names them: `shaderInt64`.
    pub features: &'a [&'a str],
    /// Device extensions that are not part of that version, with those that they depend on.
    pub extensions: &'a [&'a CStr],
    /// The instance extensions that those depend on. Only Vulkan 1.0 needs any.
    pub instance_extensions: &'a [&'a CStr],
    /// The properties of the physical device that must be true, such as `quadOperationsInAllStages`.
    pub properties: &'a [&'a str],
    /// The bits of `VkSubgroupFeatureFlags` that the device must support.
    pub subgroup_operations: u32,
    /// The stages that must support them.
    pub subgroup_stages: Stages,
    /// The names of constants of `wgpu::Features`.
    pub(crate) wgpu_features: &'a [&'a str],
    pub(crate) wgpu_limits: &'a [WgpuLimit],
}

/// A field of `wgpu::Limits`, and the least value that will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct WgpuLimit {
    pub name: &'static str,
    pub value: u32,
}

macro_rules! stages {
    ($($name:ident = $bit:literal: $doc:literal,)*) => {
        /// The pipeline stage that an entry point runs in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stage {
            $(#[doc = $doc] $name,)*
        }

        /// Each stage as a set by itself, which spares rustc a call of [`Stages::of`] for each generated binding.
        #[doc(hidden)]
        #[expect(non_upper_case_globals)]
        pub mod only {
            $(pub const $name: super::Stages = super::Stages($bit);)*
        }

        impl Stage {
            const ALL: &[Stage] = &[$(Stage::$name),*];

            /// Its bit in Vulkan's `VkShaderStageFlags`.
            pub(crate) const fn bit(self) -> u32 {
                match self {
                    $(Stage::$name => $bit,)*
                }
            }
        }
    };
}

stages! {
    Vertex = 0x1: "A vertex shader.",
    Hull = 0x2: "A hull shader, which Vulkan calls tessellation control.",
    Domain = 0x4: "A domain shader, which Vulkan calls tessellation evaluation.",
    Geometry = 0x8: "A geometry shader.",
    Amplification = 0x40: "An amplification shader, which Vulkan calls task.",
    Mesh = 0x80: "A mesh shader.",
    Fragment = 0x10: "A pixel shader.",
    Compute = 0x20: "A compute shader.",
    RayGeneration = 0x100: "A ray generation shader.",
    Intersection = 0x1000: "An intersection shader.",
    AnyHit = 0x200: "An any-hit shader.",
    ClosestHit = 0x400: "A closest-hit shader.",
    Miss = 0x800: "A miss shader.",
    Callable = 0x2000: "A callable shader.",
}

/// A set of stages.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(u32);

impl Stages {
    /// Every stage. The resources of a header have this.
    pub const ALL: Self = Self(0x7fff_ffff);

    /// The set that holds `stages`.
    pub const fn of(mut stages: &[Stage]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = stages {
            (bits, stages) = (bits | first.bit(), rest);
        }
        Self(bits)
    }

    /// The stages that are in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `stage` is one of them.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & stage.bit() != 0
    }

    /// The stages, in the order in which they run.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }

    /// The set as Vulkan's `VkShaderStageFlags`.
    pub const fn bits(self) -> u32 {
        self.0
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
