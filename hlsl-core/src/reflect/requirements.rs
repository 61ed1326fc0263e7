//! Works out what an emitted module needs of a Vulkan device: a version, features and extensions.
//!
//! The module's capabilities and SPIR-V extensions go in. The tables here follow the Vulkan specification's appendix on
//! the SPIR-V environment.

use spirv::Capability;

use crate::back::spirv::Emitted;
use crate::base::stage::Stage;
use crate::gpu::resource::Access;
use crate::ir::{self, Handle, Space, TypeKind};
use crate::options::{LayoutChoice, Options, Target};

/// What a module needs of a Vulkan device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirements {
    /// The major and minor version of Vulkan.
    pub vulkan: [u32; 2],
    /// Device features, as Vulkan's specification names them, in alphabetical order.
    pub features: Vec<&'static str>,
    /// Device extensions that are not part of that version, in alphabetical order.
    pub extensions: Vec<&'static str>,
}

/// Stands for the version of an extension that never became part of core Vulkan.
const NEVER: u32 = u32::MAX;

/// Each row has a SPIR-V extension, the device extension that allows it, and the minor version of Vulkan that made that
/// core.
const EXTENSIONS: &[(&str, &str, u32)] = &[
    ("SPV_AMD_shader_early_and_late_fragment_tests", "VK_AMD_shader_early_and_late_fragment_tests", NEVER),
    ("SPV_EXT_demote_to_helper_invocation", "VK_EXT_shader_demote_to_helper_invocation", 3),
    ("SPV_EXT_descriptor_indexing", "VK_EXT_descriptor_indexing", 2),
    ("SPV_EXT_fragment_fully_covered", "VK_EXT_conservative_rasterization", NEVER),
    ("SPV_EXT_fragment_invocation_density", "VK_EXT_fragment_density_map", NEVER),
    ("SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock", NEVER),
    ("SPV_EXT_mesh_shader", "VK_EXT_mesh_shader", NEVER),
    ("SPV_EXT_opacity_micromap", "VK_EXT_opacity_micromap", NEVER),
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float", NEVER),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2", NEVER),
    ("SPV_EXT_shader_image_int64", "VK_EXT_shader_image_atomic_int64", NEVER),
    ("SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export", NEVER),
    ("SPV_EXT_shader_viewport_index_layer", "VK_EXT_shader_viewport_index_layer", NEVER),
    ("SPV_GOOGLE_decorate_string", "VK_GOOGLE_decorate_string", NEVER),
    ("SPV_GOOGLE_hlsl_functionality1", "VK_GOOGLE_hlsl_functionality1", NEVER),
    ("SPV_GOOGLE_user_type", "VK_GOOGLE_user_type", NEVER),
    ("SPV_KHR_16bit_storage", "VK_KHR_16bit_storage", 1),
    ("SPV_KHR_compute_shader_derivatives", "VK_KHR_compute_shader_derivatives", NEVER),
    ("SPV_KHR_device_group", "VK_KHR_device_group", 1),
    ("SPV_KHR_float_controls", "VK_KHR_shader_float_controls", 2),
    ("SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric", NEVER),
    ("SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate", NEVER),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product", 3),
    ("SPV_KHR_maximal_reconvergence", "VK_KHR_shader_maximal_reconvergence", NEVER),
    ("SPV_KHR_multiview", "VK_KHR_multiview", 1),
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info", 3),
    ("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address", 2),
    ("SPV_KHR_post_depth_coverage", "VK_EXT_post_depth_coverage", NEVER),
    ("SPV_KHR_quad_control", "VK_KHR_shader_quad_control", NEVER),
    ("SPV_KHR_ray_query", "VK_KHR_ray_query", NEVER),
    ("SPV_KHR_ray_query", "VK_KHR_acceleration_structure", NEVER),
    ("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline", NEVER),
    ("SPV_KHR_ray_tracing", "VK_KHR_acceleration_structure", NEVER),
    ("SPV_KHR_ray_tracing_position_fetch", "VK_KHR_ray_tracing_position_fetch", NEVER),
    ("SPV_KHR_shader_clock", "VK_KHR_shader_clock", NEVER),
    ("SPV_KHR_shader_draw_parameters", "VK_KHR_shader_draw_parameters", 1),
    ("SPV_KHR_storage_buffer_storage_class", "VK_KHR_storage_buffer_storage_class", 1),
    ("SPV_KHR_vulkan_memory_model", "VK_KHR_vulkan_memory_model", 2),
    ("SPV_NV_compute_shader_derivatives", "VK_NV_compute_shader_derivatives", NEVER),
    ("SPV_NV_shader_subgroup_partitioned", "VK_NV_shader_subgroup_partitioned", NEVER),
];

impl Requirements {
    pub(crate) fn of(emitted: &Emitted, module: &ir::Module, options: &Options) -> Self {
        let minor = match emitted.target {
            Target::Vulkan1_0 => 0,
            Target::Vulkan1_1 | Target::Vulkan1_1Spirv1_4 | Target::Wgpu => 1,
            Target::Vulkan1_2 => 2,
            Target::Vulkan1_3 => 3,
            Target::Vulkan1_4 => 4,
        };
        let features = emitted.capabilities.iter().filter_map(|&capability| feature(capability, minor)).collect();
        let mut needs = Self { vulkan: [1, minor], features, extensions: Vec::new() };
        for &(_, name, promoted) in EXTENSIONS.iter().filter(|row| emitted.extensions.iter().any(|it| it == row.0)) {
            needs.add_extension(name, promoted);
        }
        if emitted.target == Target::Vulkan1_1Spirv1_4 {
            needs.add_extension("VK_KHR_spirv_1_4", 2);
        }
        for &capability in &emitted.capabilities {
            match capability {
                Capability::Float16 => needs.add_extension("VK_KHR_shader_float16_int8", 2),
                Capability::Int64Atomics => needs.add_extension("VK_KHR_shader_atomic_int64", 2),
                _ => {}
            }
        }
        needs.add_for_resources(module, options);
        for list in [&mut needs.features, &mut needs.extensions] {
            list.sort_unstable();
            list.dedup();
        }
        needs
    }

    fn add_extension(&mut self, name: &'static str, promoted: u32) {
        self.extensions.extend((self.vulkan[1] < promoted).then_some(name));
    }

    /// Adds the needs that no capability shows: the layout rules of buffers, and writes to resources from graphics
    /// stages.
    fn add_for_resources(&mut self, module: &ir::Module, options: &Options) {
        let mut seen = Default::default();
        for id in emitted_resources(module) {
            let global = &module.globals[id];
            let Space::Resource(descriptor) = &global.space else { continue };
            match (options.layout, &descriptor.layout) {
                (LayoutChoice::DirectX | LayoutChoice::Scalar, Some(_)) => {
                    self.features.push("scalarBlockLayout");
                    self.add_extension("VK_EXT_scalar_block_layout", 2);
                }
                (LayoutChoice::Relaxed, Some(layout)) if self.vulkan[1] == 0 && layout.is_relaxed(&mut seen) => {
                    self.add_extension("VK_KHR_relaxed_block_layout", 1);
                }
                _ => {}
            }
            if is_writable(&module.types, global.ty) {
                self.features.extend(module.entry_points.iter().filter_map(|entry| match entry.stage {
                    Stage::Fragment => Some("fragmentStoresAndAtomics"),
                    Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => {
                        Some("vertexPipelineStoresAndAtomics")
                    }
                    _ => None,
                }));
            }
        }
    }
}

/// The globals that the module declares: the resources that its code uses, and those that are kept anyway.
fn emitted_resources(module: &ir::Module) -> impl Iterator<Item = ir::GlobalId> {
    let mut is_used = vec![false; module.globals.len()];
    for (_, function) in module.functions.iter() {
        for inst in function.order() {
            if let ir::Op::Descriptor(global) = function.insts[inst].op {
                is_used[global.0 as usize] = true;
            }
        }
    }
    module.globals.iter().filter(move |(id, global)| global.keep || is_used[id.0 as usize]).map(|(id, _)| id)
}

fn is_writable(types: &ir::Types, ty: ir::Type) -> bool {
    match types.kind(ty) {
        TypeKind::Array { element, .. } => is_writable(types, element),
        TypeKind::Handle(Handle::Buffer { kind, .. }) => kind.is_writable(),
        TypeKind::Handle(Handle::Image { kind, .. }) => kind.access != Access::Read,
        _ => false,
    }
}

/// The feature that allows `capability`, where it needs one.
fn feature(capability: Capability, minor: u32) -> Option<&'static str> {
    use Capability::*;
    Some(match capability {
        Geometry => "geometryShader",
        Tessellation => "tessellationShader",
        TessellationPointSize | GeometryPointSize => "shaderTessellationAndGeometryPointSize",
        GeometryStreams => "geometryStreams",
        Float16 => "shaderFloat16",
        Float64 => "shaderFloat64",
        Int16 => "shaderInt16",
        Int64 => "shaderInt64",
        Int64Atomics => "shaderBufferInt64Atomics",
        Int64ImageEXT => "shaderImageInt64Atomics",
        AtomicFloat32AddEXT => "shaderBufferFloat32AtomicAdd",
        AtomicFloat32MinMaxEXT => "shaderBufferFloat32AtomicMinMax",
        AtomicFloat64AddEXT => "shaderBufferFloat64AtomicAdd",
        StorageBuffer16BitAccess => "storageBuffer16BitAccess",
        UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess",
        StoragePushConstant16 => "storagePushConstant16",
        StorageInputOutput16 => "storageInputOutput16",
        ClipDistance => "shaderClipDistance",
        CullDistance => "shaderCullDistance",
        SampleRateShading | InterpolationFunction => "sampleRateShading",
        ImageGatherExtended => "shaderImageGatherExtended",
        ImageCubeArray | SampledCubeArray => "imageCubeArray",
        StorageImageMultisample | ImageMSArray => "shaderStorageImageMultisample",
        StorageImageReadWithoutFormat if minor < 3 => "shaderStorageImageReadWithoutFormat",
        StorageImageWriteWithoutFormat if minor < 3 => "shaderStorageImageWriteWithoutFormat",
        SparseResidency => "shaderResourceResidency",
        MinLod => "shaderResourceMinLod",
        MultiViewport => "multiViewport",
        ShaderViewportIndex => "shaderOutputViewportIndex",
        ShaderLayer => "shaderOutputLayer",
        MultiView => "multiview",
        DrawParameters if minor > 0 => "shaderDrawParameters",
        RuntimeDescriptorArray => "runtimeDescriptorArray",
        UniformBufferArrayDynamicIndexing => "shaderUniformBufferArrayDynamicIndexing",
        SampledImageArrayDynamicIndexing => "shaderSampledImageArrayDynamicIndexing",
        StorageBufferArrayDynamicIndexing => "shaderStorageBufferArrayDynamicIndexing",
        StorageImageArrayDynamicIndexing => "shaderStorageImageArrayDynamicIndexing",
        InputAttachmentArrayDynamicIndexing => "shaderInputAttachmentArrayDynamicIndexing",
        UniformTexelBufferArrayDynamicIndexing => "shaderUniformTexelBufferArrayDynamicIndexing",
        StorageTexelBufferArrayDynamicIndexing => "shaderStorageTexelBufferArrayDynamicIndexing",
        UniformBufferArrayNonUniformIndexing => "shaderUniformBufferArrayNonUniformIndexing",
        SampledImageArrayNonUniformIndexing => "shaderSampledImageArrayNonUniformIndexing",
        StorageBufferArrayNonUniformIndexing => "shaderStorageBufferArrayNonUniformIndexing",
        StorageImageArrayNonUniformIndexing => "shaderStorageImageArrayNonUniformIndexing",
        InputAttachmentArrayNonUniformIndexing => "shaderInputAttachmentArrayNonUniformIndexing",
        UniformTexelBufferArrayNonUniformIndexing => "shaderUniformTexelBufferArrayNonUniformIndexing",
        StorageTexelBufferArrayNonUniformIndexing => "shaderStorageTexelBufferArrayNonUniformIndexing",
        PhysicalStorageBufferAddresses => "bufferDeviceAddress",
        VulkanMemoryModel => "vulkanMemoryModel",
        VulkanMemoryModelDeviceScope => "vulkanMemoryModelDeviceScope",
        DemoteToHelperInvocation => "shaderDemoteToHelperInvocation",
        DotProduct | DotProductInput4x8BitPacked => "shaderIntegerDotProduct",
        FragmentBarycentricKHR => "fragmentShaderBarycentric",
        FragmentShadingRateKHR => "pipelineFragmentShadingRate",
        FragmentShaderPixelInterlockEXT => "fragmentShaderPixelInterlock",
        FragmentShaderSampleInterlockEXT => "fragmentShaderSampleInterlock",
        FragmentShaderShadingRateInterlockEXT => "fragmentShaderShadingRateInterlock",
        ComputeDerivativeGroupQuadsKHR => "computeDerivativeGroupQuads",
        ComputeDerivativeGroupLinearKHR => "computeDerivativeGroupLinear",
        QuadControlKHR => "shaderQuadControl",
        ShaderClockKHR => "shaderSubgroupClock",
        MeshShadingEXT => "meshShader",
        RayQueryKHR => "rayQuery",
        RayTracingOpacityMicromapEXT => "micromap",
        RayTracingKHR => "rayTracingPipeline",
        RayTraversalPrimitiveCullingKHR => "rayTraversalPrimitiveCulling",
        _ => return None,
    })
}
