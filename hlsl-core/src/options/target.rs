//! What a module is made for, and what each target has.

/// What the module is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// Vulkan 1.0, with SPIR-V 1.0.
    Vulkan1_0,
    /// Vulkan 1.1, with SPIR-V 1.3.
    Vulkan1_1,
    /// Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    Vulkan1_1Spirv1_4,
    /// Vulkan 1.2, with SPIR-V 1.5.
    Vulkan1_2,
    /// Vulkan 1.3, with SPIR-V 1.6.
    Vulkan1_3,
    /// Vulkan 1.4, with SPIR-V 1.6.
    Vulkan1_4,
    /// wgpu, which reads SPIR-V through naga.
    Wgpu,
    /// WGSL for wgpu, with its native extensions where the shader needs them. It takes the feature `wgsl`.
    Wgsl,
    /// WGSL that a browser accepts. It takes the feature `wgsl`.
    Web,
}

/// What a target has. A stage asks for the feature that it needs, and never which target it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TargetFeatures {
    /// A vector in a buffer may be aligned like its components, as long as it does not straddle 16 bytes.
    pub relaxed_block_layout: bool,
    /// A texture and a sampler may be one descriptor.
    pub combined_samplers: bool,
    /// Two variables may name one binding, to see its resource as different types.
    pub aliased_bindings: bool,
    /// A storage image may leave its format to the view that is bound.
    pub formatless_storage_images: bool,
    /// A vote within a quad is one instruction.
    pub quad_votes: bool,
    /// The dot product of packed bytes is one instruction, with no extension.
    pub byte_dot: bool,
    /// `discard` leaves the invocation running as a helper, with no extension.
    pub demotion: bool,
    /// A buffer's type states its offsets and strides. Otherwise they follow from WGSL's rules.
    pub explicit_layouts: bool,
    /// A driver reads the SPIR-V. Otherwise naga or a browser translates the module, and takes only a subset.
    pub native_spirv: bool,
    pub reader: Reader,
}

/// What reads the module. `passes/target/needs/` lists what each one lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reader {
    Driver,
    NagaSpirv,
    NagaWgsl,
    Browser,
}

impl TargetFeatures {
    const VULKAN: Self = Self {
        relaxed_block_layout: true,
        combined_samplers: true,
        aliased_bindings: true,
        formatless_storage_images: true,
        quad_votes: true,
        byte_dot: false,
        demotion: false,
        explicit_layouts: true,
        native_spirv: true,
        reader: Reader::Driver,
    };

    /// With no target named, the module should run on as many devices as it can.
    const ANY_VULKAN: Self = Self { quad_votes: false, ..Self::VULKAN };

    const VULKAN_1_3: Self = Self { byte_dot: true, demotion: true, ..Self::VULKAN };

    const WGPU: Self = Self {
        relaxed_block_layout: false,
        combined_samplers: false,
        aliased_bindings: false,
        formatless_storage_images: false,
        quad_votes: false,
        byte_dot: false,
        demotion: false,
        explicit_layouts: false,
        native_spirv: false,
        reader: Reader::NagaSpirv,
    };

    const WGSL: Self = Self { byte_dot: true, reader: Reader::NagaWgsl, ..Self::WGPU };

    const WEB: Self = Self { reader: Reader::Browser, ..Self::WGSL };

    pub fn is_wgsl(self) -> bool {
        matches!(self.reader, Reader::NagaWgsl | Reader::Browser)
    }

    pub(super) fn of(target: Option<Target>) -> Self {
        match target {
            None => Self::ANY_VULKAN,
            Some(Target::Wgpu) => Self::WGPU,
            Some(Target::Wgsl) => Self::WGSL,
            Some(Target::Web) => Self::WEB,
            Some(Target::Vulkan1_3 | Target::Vulkan1_4) => Self::VULKAN_1_3,
            Some(_) => Self::VULKAN,
        }
    }
}
