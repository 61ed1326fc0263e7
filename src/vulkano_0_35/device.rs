//! Converts a [`DeviceNeeds`] into the extensions and features with which `vulkano` checks or creates a device.
//!
//! `vulkano` has no way to set a feature by its name, so the fields are listed here.

use alloc::boxed::Box;
use alloc::format;

use vulkano::ValidationError;
use vulkano::device::{DeviceExtensions, DeviceFeatures};

use crate::ash_0_38::DeviceNeeds;

/// The device extensions that are needed. It fails if one is newer than `vulkano`.
pub fn device_extensions(needs: &DeviceNeeds) -> Result<DeviceExtensions, Box<ValidationError>> {
    let mut names = needs.extensions().iter().map(|name| name.to_string_lossy());
    names.try_fold(DeviceExtensions::empty(), |all, name| match DeviceExtensions::from_iter([&*name]) {
        none if none.is_empty() => Err(unknown(&name)),
        one => Ok(all | one),
    })
}

/// The features that are needed. It fails if one is newer than `vulkano`.
pub fn device_features(needs: &DeviceNeeds) -> Result<DeviceFeatures, Box<ValidationError>> {
    let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let mut features = DeviceFeatures::empty();
    for name in needs.feature_names() {
        let wanted = letters(name);
        let (_, field) = FIELDS.iter().find(|(field, _)| letters(field) == wanted).ok_or_else(|| unknown(name))?;
        *field(&mut features) = true;
    }
    Ok(features)
}

fn unknown(name: &str) -> Box<ValidationError> {
    let problem = format!("the shaders need `{name}`, which vulkano 0.35 does not have").into();
    Box::new(ValidationError { problem, ..Default::default() })
}

type Field = fn(&mut DeviceFeatures) -> &mut bool;

macro_rules! fields {
    ($($field:ident)*) => {
        /// Each field of `DeviceFeatures` that [`DeviceNeeds`] knows too.
        static FIELDS: &[(&str, Field)] = &[$((stringify!($field), |features| &mut features.$field)),*];
    };
}

fields! {
    acceleration_structure acceleration_structure_capture_replay acceleration_structure_host_commands
    acceleration_structure_indirect_build alpha_to_one attachment_fragment_shading_rate bresenham_lines
    buffer_device_address buffer_device_address_capture_replay buffer_device_address_multi_device clusterculling_shader
    compute_derivative_group_linear compute_derivative_group_quads compute_full_subgroups cooperative_matrix
    cooperative_matrix_robust_buffer_access depth_bias_clamp depth_bounds depth_clamp
    descriptor_binding_acceleration_structure_update_after_bind
    descriptor_binding_inline_uniform_block_update_after_bind descriptor_binding_partially_bound
    descriptor_binding_sampled_image_update_after_bind descriptor_binding_storage_buffer_update_after_bind
    descriptor_binding_storage_image_update_after_bind descriptor_binding_storage_texel_buffer_update_after_bind
    descriptor_binding_uniform_buffer_update_after_bind descriptor_binding_uniform_texel_buffer_update_after_bind
    descriptor_binding_update_unused_while_pending descriptor_binding_variable_descriptor_count descriptor_buffer
    descriptor_buffer_capture_replay descriptor_buffer_image_layout_ignored descriptor_buffer_push_descriptors
    descriptor_indexing device_fault device_fault_vendor_binary draw_indirect_count draw_indirect_first_instance
    dual_src_blend dynamic_rendering dynamic_rendering_local_read extended_dynamic_state fill_mode_non_solid
    fragment_density_map fragment_density_map_dynamic fragment_density_map_non_subsampled_images
    fragment_shader_barycentric fragment_shader_pixel_interlock fragment_shader_sample_interlock
    fragment_shader_shading_rate_interlock fragment_stores_and_atomics full_draw_index_uint32 geometry_shader
    geometry_streams global_priority_query host_image_copy host_query_reset image_cube_array image_footprint
    imageless_framebuffer independent_blend index_type_uint8 inherited_queries inline_uniform_block large_points
    logic_op maintenance4 maintenance5 maintenance6 mesh_shader mesh_shader_queries micromap micromap_capture_replay
    micromap_host_commands multi_draw_indirect multi_viewport multiview multiview_cluster_culling_shader
    multiview_geometry_shader multiview_mesh_shader multiview_tessellation_shader mutable_descriptor_type
    occlusion_query_precise pipeline_creation_cache_control pipeline_fragment_shading_rate pipeline_protected_access
    pipeline_robustness pipeline_statistics_query primitive_fragment_shading_rate
    primitive_fragment_shading_rate_mesh_shader private_data protected_memory ray_query ray_tracing_invocation_reorder
    ray_tracing_maintenance1 ray_tracing_motion_blur ray_tracing_motion_blur_pipeline_trace_rays_indirect
    ray_tracing_pipeline ray_tracing_pipeline_shader_group_handle_capture_replay
    ray_tracing_pipeline_shader_group_handle_capture_replay_mixed ray_tracing_pipeline_trace_rays_indirect
    ray_tracing_pipeline_trace_rays_indirect2 ray_tracing_position_fetch ray_traversal_primitive_culling
    rectangular_lines robust_buffer_access robust_image_access runtime_descriptor_array sample_rate_shading
    sampler_anisotropy sampler_filter_minmax sampler_mirror_clamp_to_edge sampler_ycbcr_conversion scalar_block_layout
    separate_depth_stencil_layouts shader_buffer_float16_atomic_add shader_buffer_float16_atomic_min_max
    shader_buffer_float16_atomics shader_buffer_float32_atomic_add shader_buffer_float32_atomic_min_max
    shader_buffer_float32_atomics shader_buffer_float64_atomic_add shader_buffer_float64_atomic_min_max
    shader_buffer_float64_atomics shader_buffer_int64_atomics shader_clip_distance shader_core_builtins
    shader_cull_distance shader_demote_to_helper_invocation shader_device_clock shader_draw_parameters
    shader_early_and_late_fragment_tests shader_enqueue shader_expect_assume shader_float16
    shader_float16_vector_atomics shader_float64 shader_float_controls2 shader_image_float32_atomic_add
    shader_image_float32_atomic_min_max shader_image_float32_atomics shader_image_gather_extended
    shader_image_int64_atomics shader_input_attachment_array_dynamic_indexing
    shader_input_attachment_array_non_uniform_indexing shader_int16 shader_int64 shader_int8 shader_integer_dot_product
    shader_integer_functions2 shader_maximal_reconvergence shader_object shader_output_layer
    shader_output_viewport_index shader_quad_control shader_raw_access_chains shader_resource_min_lod
    shader_resource_residency shader_sampled_image_array_dynamic_indexing
    shader_sampled_image_array_non_uniform_indexing shader_shared_float16_atomic_add
    shader_shared_float16_atomic_min_max shader_shared_float16_atomics shader_shared_float32_atomic_add
    shader_shared_float32_atomic_min_max shader_shared_float32_atomics shader_shared_float64_atomic_add
    shader_shared_float64_atomic_min_max shader_shared_float64_atomics shader_shared_int64_atomics shader_sm_builtins
    shader_storage_buffer_array_dynamic_indexing shader_storage_buffer_array_non_uniform_indexing
    shader_storage_image_array_dynamic_indexing shader_storage_image_array_non_uniform_indexing
    shader_storage_image_extended_formats shader_storage_image_multisample shader_storage_image_read_without_format
    shader_storage_image_write_without_format shader_storage_texel_buffer_array_dynamic_indexing
    shader_storage_texel_buffer_array_non_uniform_indexing shader_subgroup_clock shader_subgroup_extended_types
    shader_subgroup_rotate shader_subgroup_rotate_clustered shader_subgroup_uniform_control_flow
    shader_terminate_invocation shader_tessellation_and_geometry_point_size shader_tile_image_color_read_access
    shader_tile_image_depth_read_access shader_tile_image_stencil_read_access
    shader_uniform_buffer_array_dynamic_indexing shader_uniform_buffer_array_non_uniform_indexing
    shader_uniform_texel_buffer_array_dynamic_indexing shader_uniform_texel_buffer_array_non_uniform_indexing
    shader_zero_initialize_workgroup_memory shading_rate_coarse_sample_order shading_rate_image smooth_lines
    sparse_binding sparse_image_float32_atomic_add sparse_image_float32_atomic_min_max sparse_image_float32_atomics
    sparse_image_int64_atomics sparse_residency16_samples sparse_residency2_samples sparse_residency4_samples
    sparse_residency8_samples sparse_residency_aliased sparse_residency_buffer sparse_residency_image2_d
    sparse_residency_image3_d stippled_bresenham_lines stippled_rectangular_lines stippled_smooth_lines
    storage_buffer16_bit_access storage_buffer8_bit_access storage_input_output16 storage_push_constant16
    storage_push_constant8 subgroup_broadcast_dynamic_id subgroup_size_control subpass_shading synchronization2
    task_shader tessellation_shader texture_block_match texture_block_match2 texture_box_filter
    texture_compression_astc_hdr texture_compression_astc_ldr texture_compression_bc texture_compression_etc2
    texture_sample_weighted tile_properties timeline_semaphore transform_feedback
    uniform_and_storage_buffer16_bit_access uniform_and_storage_buffer8_bit_access uniform_buffer_standard_layout
    variable_multisample_rate variable_pointers variable_pointers_storage_buffer vertex_attribute_instance_rate_divisor
    vertex_attribute_instance_rate_zero_divisor vertex_pipeline_stores_and_atomics vulkan_memory_model
    vulkan_memory_model_availability_visibility_chains vulkan_memory_model_device_scope wide_lines
    workgroup_memory_explicit_layout workgroup_memory_explicit_layout16_bit_access
    workgroup_memory_explicit_layout8_bit_access workgroup_memory_explicit_layout_scalar_block_layout
}
