//! The capabilities and extensions that SPIR-V's opcodes, built-ins, decorations, modes and formats need.

use spirv::Capability::{self, *};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, GroupOperation, ImageFormat, Op};

use super::requirements::Version;
use crate::base::stage::Stage;

#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub name: &'static str,
    pub core_since: Option<Version>,
}

const fn optional(name: &'static str) -> Extension {
    Extension { name, core_since: None }
}

const fn until(name: &'static str, version: Version) -> Extension {
    Extension { name, core_since: Some(version) }
}

pub(super) const NON_SEMANTIC: Extension = until("SPV_KHR_non_semantic_info", Version::V1_6);
pub(super) const HLSL_FUNCTIONALITY: Extension = until("SPV_GOOGLE_hlsl_functionality1", Version::V1_4);

pub(super) fn extension_of_capability(capability: Capability) -> Option<Extension> {
    Some(match capability {
        DrawParameters => until("SPV_KHR_shader_draw_parameters", Version::V1_3),
        MultiView => until("SPV_KHR_multiview", Version::V1_3),
        DeviceGroup => until("SPV_KHR_device_group", Version::V1_3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => until("SPV_KHR_16bit_storage", Version::V1_3),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            until("SPV_KHR_8bit_storage", Version::V1_5)
        }
        SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero | RoundingModeRTE | RoundingModeRTZ => {
            until("SPV_KHR_float_controls", Version::V1_4)
        }
        _ if (ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32)
            .contains(&(capability as u32)) =>
        {
            until("SPV_EXT_descriptor_indexing", Version::V1_5)
        }
        VulkanMemoryModel => until("SPV_KHR_vulkan_memory_model", Version::V1_5),
        PhysicalStorageBufferAddresses => until("SPV_KHR_physical_storage_buffer", Version::V1_5),
        DemoteToHelperInvocation => until("SPV_EXT_demote_to_helper_invocation", Version::V1_6),
        DotProduct | DotProductInput4x8BitPacked | DotProductInputAll => {
            until("SPV_KHR_integer_dot_product", Version::V1_6)
        }
        ShaderViewportIndexLayerEXT => optional("SPV_EXT_shader_viewport_index_layer"),
        StencilExportEXT => optional("SPV_EXT_shader_stencil_export"),
        FragmentFullyCoveredEXT => optional("SPV_EXT_fragment_fully_covered"),
        FragmentDensityEXT => optional("SPV_EXT_fragment_invocation_density"),
        FragmentShadingRateKHR => optional("SPV_KHR_fragment_shading_rate"),
        FragmentBarycentricKHR => optional("SPV_KHR_fragment_shader_barycentric"),
        SampleMaskPostDepthCoverage => optional("SPV_KHR_post_depth_coverage"),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT | FragmentShaderShadingRateInterlockEXT => {
            optional("SPV_EXT_fragment_shader_interlock")
        }
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            optional("SPV_KHR_compute_shader_derivatives")
        }
        GroupNonUniformPartitionedEXT => optional("SPV_NV_shader_subgroup_partitioned"),
        CooperativeMatrixKHR => optional("SPV_KHR_cooperative_matrix"),
        QuadControlKHR => optional("SPV_KHR_quad_control"),
        MeshShadingEXT => optional("SPV_EXT_mesh_shader"),
        RayTracingKHR => optional("SPV_KHR_ray_tracing"),
        RayQueryKHR => optional("SPV_KHR_ray_query"),
        RayTracingOpacityMicromapEXT => optional("SPV_EXT_opacity_micromap"),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => optional("SPV_KHR_ray_tracing_position_fetch"),
        ShaderClockKHR => optional("SPV_KHR_shader_clock"),
        Int64ImageEXT => optional("SPV_EXT_shader_image_int64"),
        AtomicFloat16AddEXT => optional("SPV_EXT_shader_atomic_float16_add"),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => optional("SPV_EXT_shader_atomic_float_add"),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            optional("SPV_EXT_shader_atomic_float_min_max")
        }
        _ => return None,
    })
}

pub(super) fn oldest_version(capability: Capability) -> Version {
    match capability {
        _ if (GroupNonUniform as u32..=GroupNonUniformQuad as u32).contains(&(capability as u32)) => Version::V1_3,
        GroupNonUniformPartitionedEXT | QuadControlKHR | VulkanMemoryModel | CooperativeMatrixKHR => Version::V1_3,
        MeshShadingEXT | RayTracingKHR | RayTracingOpacityMicromapEXT => Version::V1_4,
        ShaderLayer | ShaderViewportIndex => Version::V1_5,
        _ => Version::V1_0,
    }
}

pub(super) fn execution_model(stage: Stage) -> (ExecutionModel, Capability) {
    match stage {
        Stage::Vertex => (ExecutionModel::Vertex, Shader),
        Stage::Hull => (ExecutionModel::TessellationControl, Tessellation),
        Stage::Domain => (ExecutionModel::TessellationEvaluation, Tessellation),
        Stage::Geometry => (ExecutionModel::Geometry, Geometry),
        Stage::Amplification => (ExecutionModel::TaskEXT, MeshShadingEXT),
        Stage::Mesh => (ExecutionModel::MeshEXT, MeshShadingEXT),
        Stage::Fragment => (ExecutionModel::Fragment, Shader),
        Stage::Compute => (ExecutionModel::GLCompute, Shader),
        Stage::RayGeneration => (ExecutionModel::RayGenerationKHR, RayTracingKHR),
        Stage::Intersection => (ExecutionModel::IntersectionKHR, RayTracingKHR),
        Stage::AnyHit => (ExecutionModel::AnyHitKHR, RayTracingKHR),
        Stage::ClosestHit => (ExecutionModel::ClosestHitKHR, RayTracingKHR),
        Stage::Miss => (ExecutionModel::MissKHR, RayTracingKHR),
        Stage::Callable => (ExecutionModel::CallableKHR, RayTracingKHR),
    }
}

/// `group_operation` is the instruction's first literal, if it has one.
pub(super) fn capabilities_of_opcode(op: Op, group_operation: Option<u32>) -> &'static [Capability] {
    use Op::*;
    let is_between = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    match op {
        ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples | ImageQueryLod => &[ImageQuery],
        ImageSparseTexelsResident => &[SparseResidency],
        _ if is_between(DPdxFine, FwidthCoarse) => &[DerivativeControl],
        EmitStreamVertex | EndStreamPrimitive => &[GeometryStreams],
        GroupNonUniformElect => &[GroupNonUniform],
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformAllEqual => &[GroupNonUniformVote],
        _ if is_between(GroupNonUniformBroadcast, GroupNonUniformBallotFindMSB) => {
            &[spirv::Capability::GroupNonUniformBallot]
        }
        Op::GroupNonUniformShuffle | GroupNonUniformShuffleXor => &[spirv::Capability::GroupNonUniformShuffle],
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => &[GroupNonUniformShuffleRelative],
        _ if is_between(GroupNonUniformIAdd, GroupNonUniformLogicalXor) => {
            match group_operation.and_then(GroupOperation::from_u32) {
                Some(GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) | None => {
                    &[GroupNonUniformArithmetic]
                }
                Some(GroupOperation::ClusteredReduce) => &[GroupNonUniformClustered],
                Some(_) => &[GroupNonUniformPartitionedEXT],
            }
        }
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => &[GroupNonUniformQuad],
        GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => &[QuadControlKHR],
        GroupNonUniformPartitionEXT => &[GroupNonUniformPartitionedEXT],
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => &[DotProduct, DotProductInput4x8BitPacked],
        IsHelperInvocationEXT | Op::DemoteToHelperInvocation => &[spirv::Capability::DemoteToHelperInvocation],
        ReadClockKHR => &[ShaderClockKHR],
        RayQueryGetIntersectionTriangleVertexPositionsKHR => &[RayQueryPositionFetchKHR],
        _ => &[],
    }
}

pub(super) fn capabilities_of_builtin(builtin: BuiltIn, stage: Stage) -> &'static [Capability] {
    use BuiltIn::*;
    match (builtin, stage) {
        (BuiltIn::ClipDistance, _) => &[Capability::ClipDistance],
        (BuiltIn::CullDistance, _) => &[Capability::CullDistance],
        (PointSize, Stage::Geometry) => &[GeometryPointSize],
        (PointSize, Stage::Hull | Stage::Domain) => &[TessellationPointSize],
        (PrimitiveId | Layer, Stage::Fragment) => &[Geometry],
        (Layer, Stage::Vertex | Stage::Domain) => &[ShaderViewportIndexLayerEXT],
        (ViewportIndex, Stage::Vertex | Stage::Domain) => &[MultiViewport, ShaderViewportIndexLayerEXT],
        (ViewportIndex, Stage::Geometry | Stage::Fragment) => &[MultiViewport],
        (SampleId | SamplePosition, _) => &[SampleRateShading],
        (BaseVertex | BaseInstance | DrawIndex, _) => &[DrawParameters],
        (ViewIndex, _) => &[MultiView],
        (DeviceIndex, _) => &[DeviceGroup],
        (FragStencilRefEXT, _) => &[StencilExportEXT],
        (FullyCoveredEXT, _) => &[FragmentFullyCoveredEXT],
        (FragSizeEXT | FragInvocationCountEXT, _) => &[FragmentDensityEXT],
        (ShadingRateKHR | PrimitiveShadingRateKHR, _) => &[FragmentShadingRateKHR],
        (BaryCoordKHR | BaryCoordNoPerspKHR, _) => &[FragmentBarycentricKHR],
        (SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId, _) => &[GroupNonUniform],
        (SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask, _) => {
            &[GroupNonUniformBallot]
        }
        (HitTriangleVertexPositionsKHR, _) => &[RayTracingPositionFetchKHR],
        _ => &[],
    }
}

pub(super) fn capabilities_of_decoration(decoration: Decoration) -> &'static [Capability] {
    match decoration {
        Decoration::Sample => &[SampleRateShading],
        Decoration::Stream => &[GeometryStreams],
        Decoration::InputAttachmentIndex => &[InputAttachment],
        Decoration::PerVertexKHR => &[FragmentBarycentricKHR],
        Decoration::PerPrimitiveEXT => &[MeshShadingEXT],
        Decoration::XfbBuffer | Decoration::XfbStride => &[TransformFeedback],
        _ => &[],
    }
}

pub(super) fn capabilities_of_mode(mode: ExecutionMode) -> &'static [Capability] {
    use ExecutionMode::*;
    match mode {
        PostDepthCoverage => &[SampleMaskPostDepthCoverage],
        DerivativeGroupQuadsKHR => &[ComputeDerivativeGroupQuadsKHR],
        DerivativeGroupLinearKHR => &[ComputeDerivativeGroupLinearKHR],
        PixelInterlockOrderedEXT | PixelInterlockUnorderedEXT => &[FragmentShaderPixelInterlockEXT],
        SampleInterlockOrderedEXT | SampleInterlockUnorderedEXT => &[FragmentShaderSampleInterlockEXT],
        ShadingRateInterlockOrderedEXT | ShadingRateInterlockUnorderedEXT => &[FragmentShaderShadingRateInterlockEXT],
        RequireFullQuadsKHR | QuadDerivativesKHR => &[QuadControlKHR],
        ExecutionMode::SignedZeroInfNanPreserve => &[Capability::SignedZeroInfNanPreserve],
        ExecutionMode::DenormPreserve => &[Capability::DenormPreserve],
        ExecutionMode::DenormFlushToZero => &[Capability::DenormFlushToZero],
        ExecutionMode::RoundingModeRTE => &[Capability::RoundingModeRTE],
        ExecutionMode::RoundingModeRTZ => &[Capability::RoundingModeRTZ],
        Xfb => &[TransformFeedback],
        _ if is_stencil_mode(mode) || mode == StencilRefReplacingEXT => &[StencilExportEXT],
        _ => &[],
    }
}

fn is_stencil_mode(mode: ExecutionMode) -> bool {
    (ExecutionMode::StencilRefUnchangedFrontAMD as u32..=ExecutionMode::StencilRefLessBackAMD as u32)
        .contains(&(mode as u32))
}

/// The extension that a mode needs beyond those of its capabilities.
pub(super) fn extension_of_mode(mode: ExecutionMode) -> Option<Extension> {
    match mode {
        ExecutionMode::MaximallyReconvergesKHR => Some(optional("SPV_KHR_maximal_reconvergence")),
        ExecutionMode::SubgroupUniformControlFlowKHR => Some(optional("SPV_KHR_subgroup_uniform_control_flow")),
        _ if is_stencil_mode(mode) || mode == ExecutionMode::EarlyAndLateFragmentTestsAMD => {
            Some(optional("SPV_AMD_shader_early_and_late_fragment_tests"))
        }
        _ => None,
    }
}

pub(super) fn capabilities_of_format(format: ImageFormat) -> &'static [Capability] {
    use ImageFormat::*;
    match format {
        Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm => &[],
        Rgba32i | Rgba16i | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => &[],
        R64ui | R64i => &[Int64ImageEXT],
        _ => &[StorageImageExtendedFormats],
    }
}

/// The number of channels. For an unknown format that is the most there can be.
pub(super) fn channels(format: ImageFormat) -> u8 {
    use ImageFormat::*;
    match format {
        R32f | R16f | R16 | R8 | R16Snorm | R8Snorm | R32i | R16i | R8i | R32ui | R16ui | R8ui | R64ui | R64i => 1,
        Rg32f | Rg16f | Rg16 | Rg8 | Rg16Snorm | Rg8Snorm | Rg32i | Rg16i | Rg8i | Rg32ui | Rg16ui | Rg8ui => 2,
        R11fG11fB10f => 3,
        _ => 4,
    }
}
