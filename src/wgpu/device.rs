//! Gathers the features and limits that pipelines need of a device.
//!
//! The compiler says what a shader's code needs. What a layout needs is counted here, because overrides change it.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::raise_stage_limits;
use super::wgpu::{
    self, BindGroupLayoutEntry, BindingType, BufferBindingType, Features, Limits, ShaderStages, StorageTextureAccess,
    TextureFormatFeatureFlags,
};
use crate::glue::overridden;
use crate::layout::{Binding, Count, Layout};
use crate::pipeline::Pipeline;
use crate::shader::Requirements;

/// The features and limits that some pipelines need. Limits start at wgpu's defaults, and only ever rise.
///
/// ```ignore
/// let needs = DeviceNeeds::default().pipeline::<blur::Pipeline>(&[]).pipeline::<draw::Pipeline>(&[]);
/// needs.check(&adapter)?;
/// let (device, queue) = adapter.request_device(&needs.descriptor()).await?;
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceNeeds {
    /// The features. Add those that the rest of the program needs.
    pub features: Features,
    /// The limits.
    pub limits: Limits,
}

impl DeviceNeeds {
    /// Adds a generated module, with the overrides that its layout is given.
    #[must_use]
    #[track_caller]
    pub fn pipeline<P: Pipeline>(self, overrides: &[Binding]) -> Self {
        self.shaders(&P::REQUIRES).layout(&P::LAYOUT, overrides)
    }

    /// Adds what the code of some shaders needs.
    #[must_use]
    pub fn shaders(mut self, requires: &Requirements) -> Self {
        for name in requires.wgpu_features {
            self.features |= Features::from_name(name).unwrap_or_else(|| panic!("this wgpu has no feature `{name}`"));
        }
        for limit in requires.wgpu_limits {
            raise(limit_named(&mut self.limits, limit.name), limit.value);
        }
        // A draw launches a workgroup, and a ray query is of no use without a scene.
        if self.features.contains(Features::EXPERIMENTAL_MESH_SHADER) {
            self.limits =
                self.limits.clone().or_better_values_from(&self.limits.using_recommended_minimum_mesh_shader_values());
        }
        if self.features.contains(Features::EXPERIMENTAL_RAY_QUERY) {
            self.limits = self
                .limits
                .clone()
                .or_better_values_from(&self.limits.using_minimum_supported_acceleration_structure_values());
        }
        self
    }

    /// Adds what a pipeline layout needs.
    #[must_use]
    #[track_caller]
    pub fn layout(mut self, layout: &Layout, overrides: &[Binding]) -> Self {
        let bindings: Vec<_> = layout.sets.iter().flat_map(|set| overridden(set, overrides)).collect();
        let entries: Vec<BindGroupLayoutEntry> = bindings.iter().map(Into::into).collect();
        for (binding, entry) in bindings.iter().zip(&entries) {
            self.features |= features_of(entry);
            if matches!(binding.count, Count::Unbounded { .. }) {
                self.features |= Features::PARTIALLY_BOUND_BINDING_ARRAY;
            }
            raise(&mut self.limits.max_bindings_per_bind_group, binding.binding.saturating_add(1));
            if is_buffer(entry, true) {
                raise(&mut self.limits.max_uniform_buffer_binding_size, binding.size.into());
            }
        }
        if let Some(range) = layout.push_constants {
            self.features |= Features::IMMEDIATES;
            raise(&mut self.limits.max_immediate_size, range.offset + range.size);
        }
        raise(&mut self.limits.max_bind_groups, layout.sets.len() as u32);
        count_bindings(&mut self.limits, &entries);
        self
    }

    /// Fails with all that `adapter` lacks.
    pub fn check(&self, adapter: &wgpu::Adapter) -> Result<(), Unsupported> {
        let lacking = self.features - adapter.features();
        let mut reasons: Vec<_> = lacking.iter_names().map(|(name, _)| format!("the feature `{name}`")).collect();
        self.limits.check_limits_with_fail_fn(&adapter.limits(), false, |name, wanted, allowed| {
            reasons.push(format!("a `{name}` of {wanted} (it has {allowed})"));
        });
        if reasons.is_empty() { Ok(()) } else { Err(Unsupported { reasons }) }
    }

    /// Describes a device with just these. For mesh shaders or ray queries, also set its `experimental_features`.
    pub fn descriptor(&self) -> wgpu::DeviceDescriptor<'static> {
        let (required_features, required_limits) = (self.features, self.limits.clone());
        wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() }
    }
}

/// What an adapter lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    reasons: Vec<String>,
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the adapter lacks {}", self.reasons.join(", "))
    }
}

impl core::error::Error for Unsupported {}

fn raise<T: Ord + Copy>(limit: &mut T, least: T) {
    *limit = least.max(*limit);
}

fn limit_named<'a>(limits: &'a mut Limits, name: &str) -> &'a mut u32 {
    macro_rules! fields {
        ($($field:ident)*) => {
            match name {
                $(stringify!($field) => &mut limits.$field,)*
                _ => unreachable!("the compiler names no limit `{name}`"),
            }
        };
    }
    fields! {
        max_vertex_attributes max_inter_stage_shader_variables
        max_compute_workgroup_storage_size max_compute_invocations_per_workgroup
        max_compute_workgroup_size_x max_compute_workgroup_size_y max_compute_workgroup_size_z
        max_task_invocations_per_workgroup max_task_invocations_per_dimension max_task_payload_size
        max_mesh_invocations_per_workgroup max_mesh_invocations_per_dimension
        max_mesh_output_vertices max_mesh_output_primitives
    }
}

fn is_buffer(entry: &BindGroupLayoutEntry, is_uniform: bool) -> bool {
    matches!(entry.ty, BindingType::Buffer { ty, .. } if (ty == BufferBindingType::Uniform) == is_uniform)
}

fn features_of(entry: &BindGroupLayoutEntry) -> Features {
    let storage_arrays = Features::STORAGE_RESOURCE_BINDING_ARRAY;
    let (mut features, of_array, is_writable) = match entry.ty {
        BindingType::Buffer { ty: BufferBindingType::Storage { read_only }, .. } => {
            (Features::empty(), Features::BUFFER_BINDING_ARRAY | storage_arrays, !read_only)
        }
        BindingType::Buffer { .. } => (Features::empty(), Features::BUFFER_BINDING_ARRAY, false),
        BindingType::StorageTexture { access, format, .. } => (
            storage_format_features(format, access),
            Features::TEXTURE_BINDING_ARRAY | storage_arrays,
            access != StorageTextureAccess::ReadOnly,
        ),
        BindingType::AccelerationStructure { .. } => {
            (Features::EXPERIMENTAL_RAY_QUERY, Features::ACCELERATION_STRUCTURE_BINDING_ARRAY, false)
        }
        _ => (Features::empty(), Features::TEXTURE_BINDING_ARRAY, false),
    };
    if entry.count.is_some() {
        features |= of_array;
    }
    features.set(Features::VERTEX_WRITABLE_STORAGE, is_writable && entry.visibility.contains(ShaderStages::VERTEX));
    features
}

fn storage_format_features(format: wgpu::TextureFormat, access: StorageTextureAccess) -> Features {
    let (flag, mut features) = match access {
        StorageTextureAccess::WriteOnly => (TextureFormatFeatureFlags::STORAGE_WRITE_ONLY, Features::empty()),
        StorageTextureAccess::ReadOnly => (TextureFormatFeatureFlags::STORAGE_READ_ONLY, Features::empty()),
        StorageTextureAccess::ReadWrite => (TextureFormatFeatureFlags::STORAGE_READ_WRITE, Features::empty()),
        StorageTextureAccess::Atomic => (TextureFormatFeatureFlags::STORAGE_ATOMIC, Features::TEXTURE_ATOMIC),
    };
    features |= format.required_features();
    if !format.guaranteed_format_features(features).flags.contains(flag) {
        features |= Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    }
    features
}

/// Raises the limits on how many bindings of a kind there are. Those in arrays have limits of their own.
fn count_bindings(limits: &mut Limits, entries: &[BindGroupLayoutEntry]) {
    type Kind = fn(&BindGroupLayoutEntry) -> bool;
    let is_uniform: Kind = |it| is_buffer(it, true);
    let is_storage: Kind = |it| is_buffer(it, false);
    let is_sampler: Kind = |it| matches!(it.ty, BindingType::Sampler(_));
    let is_scene: Kind = |it| matches!(it.ty, BindingType::AccelerationStructure { .. });
    let is_storage_texture: Kind = |it| matches!(it.ty, BindingType::StorageTexture { .. });
    let dynamic = |kind: Kind| entries.iter().filter(|it| kind(it) && it.ty.has_dynamic_offset()).count() as u32;
    raise(&mut limits.max_dynamic_uniform_buffers_per_pipeline_layout, dynamic(is_uniform));
    raise(&mut limits.max_dynamic_storage_buffers_per_pipeline_layout, dynamic(is_storage));
    for stage in ShaderStages::all().iter() {
        let seen = |kind: Kind| entries.iter().filter(move |it| it.visibility.contains(stage) && kind(it));
        let single = |kind| seen(kind).filter(|it| it.count.is_none()).count() as u32;
        let elements = |kind| seen(kind).filter_map(|it| it.count).fold(0_u32, |sum, it| sum.saturating_add(it.get()));
        let (uniforms, buffers, images) = (single(is_uniform), single(is_storage), single(is_storage_texture));
        let textures = single(|it| matches!(it.ty, BindingType::Texture { .. }));
        raise(&mut limits.max_sampled_textures_per_shader_stage, textures);
        raise(&mut limits.max_samplers_per_shader_stage, single(is_sampler));
        raise(&mut limits.max_uniform_buffers_per_shader_stage, uniforms);
        raise(&mut limits.max_storage_buffers_per_shader_stage, buffers);
        raise(&mut limits.max_storage_textures_per_shader_stage, images);
        raise(&mut limits.max_acceleration_structures_per_shader_stage, single(is_scene));
        raise(
            &mut limits.max_buffers_and_acceleration_structures_per_shader_stage,
            uniforms + buffers + single(is_scene),
        );
        raise(&mut limits.max_binding_array_elements_per_shader_stage, elements(|_| true));
        raise(&mut limits.max_binding_array_sampler_elements_per_shader_stage, elements(is_sampler));
        raise(&mut limits.max_binding_array_acceleration_structure_elements_per_shader_stage, elements(is_scene));
    }
    raise_stage_limits(limits);
}
