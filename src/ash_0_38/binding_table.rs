//! Converts a generated `RAY_GROUPS` into Vulkan's groups, and fills the shader binding table of their pipeline.

use alloc::vec::Vec;

use ash::khr::ray_tracing_pipeline;
use ash::prelude::VkResult;
use ash::vk;

use crate::rays::{RayGroup, RayGroups, Record, Region, TableLayout};

impl From<&RayGroup> for vk::RayTracingShaderGroupCreateInfoKHR<'_> {
    fn from(group: &RayGroup) -> Self {
        use vk::RayTracingShaderGroupTypeKHR as Kind;
        let shader = |index: Option<u32>| index.unwrap_or(vk::SHADER_UNUSED_KHR);
        let kind = match (group.general, group.intersection) {
            (Some(_), _) => Kind::GENERAL,
            (_, Some(_)) => Kind::PROCEDURAL_HIT_GROUP,
            _ => Kind::TRIANGLES_HIT_GROUP,
        };
        Self::default()
            .ty(kind)
            .general_shader(shader(group.general))
            .closest_hit_shader(shader(group.closest_hit))
            .any_hit_shader(shader(group.any_hit))
            .intersection_shader(shader(group.intersection))
    }
}

/// The groups for a pipeline's description, whose stages must be the module's `SHADERS` in order.
pub fn ray_group_infos(groups: &RayGroups) -> Vec<vk::RayTracingShaderGroupCreateInfoKHR<'static>> {
    groups.groups.iter().map(Into::into).collect()
}

/// The contents of a shader binding table. Copy its [bytes](Self::bytes) to a buffer whose address is a multiple of
/// `shaderGroupBaseAlignment`.
#[derive(Clone, Debug)]
pub struct ShaderBindingTable {
    layout: TableLayout,
    handle_size: usize,
    bytes: Vec<u8>,
}

impl ShaderBindingTable {
    /// A table with one record for each group of `pipeline`, whose data is zero.
    ///
    /// # Safety
    /// As for `get_ray_tracing_shader_group_handles`. The pipeline must have been created with `groups`.
    pub unsafe fn new(
        api: &ray_tracing_pipeline::Device,
        properties: &vk::PhysicalDeviceRayTracingPipelinePropertiesKHR,
        pipeline: vk::Pipeline,
        groups: &RayGroups,
    ) -> VkResult<Self> {
        let (size, count) = (properties.shader_group_handle_size, groups.groups.len());
        let layout = TableLayout::new(
            groups,
            size,
            properties.shader_group_handle_alignment,
            properties.shader_group_base_alignment,
        );
        let mut table = Self { layout, handle_size: size as usize, bytes: alloc::vec![0; layout.size() as usize] };
        let handles =
            unsafe { api.get_ray_tracing_shader_group_handles(pipeline, 0, count as u32, count * table.handle_size) }?;
        for (group, handle) in groups.groups.iter().zip(handles.chunks(table.handle_size)) {
            table.record(group.record)[..handle.len()].copy_from_slice(handle);
        }
        Ok(table)
    }

    #[track_caller]
    fn record(&mut self, record: Record) -> &mut [u8] {
        assert!(record.index < self.layout.count(record.region), "this table has no {record:?}");
        &mut self.bytes[self.layout.offset(record) as usize..][..self.layout.stride(record.region) as usize]
    }

    /// Sets what the shaders of `record` read as their `vk::shader_record_ext` block.
    ///
    /// # Panics
    /// If `data` is larger than any such block of that region.
    #[track_caller]
    pub fn set_data<T: bytemuck::Pod>(&mut self, record: Record, data: &T) {
        let handle_size = self.handle_size;
        let Some(room) = self.record(record)[handle_size..].get_mut(..size_of::<T>()) else {
            panic!("no shader of {record:?} takes as much as a `{}`", core::any::type_name::<T>());
        };
        room.copy_from_slice(bytemuck::bytes_of(data));
    }

    /// Adds a copy of a hit group's record, for a geometry that needs data of its own, and returns the new record.
    #[track_caller]
    pub fn add_hit_record(&mut self, group: Record) -> Record {
        assert_eq!(group.region, Region::Hit, "only a hit group's record can be added");
        let copy = self.record(group).to_vec();
        self.bytes.extend(copy);
        self.layout.add_hit_record()
    }

    /// Where each record lies.
    pub fn layout(&self) -> &TableLayout {
        &self.layout
    }

    /// The whole table.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The ray generation, miss, hit and callable regions, in the order in which `cmd_trace_rays` takes them. The table
    /// lies at `address`, and `generation` is the `RECORD` of the shader to launch.
    #[track_caller]
    pub fn regions(&self, address: u64, generation: Record) -> [vk::StridedDeviceAddressRegionKHR; 4] {
        assert_eq!(generation.region, Region::Generation, "only a ray generation shader can be launched");
        let region = |first: Record, count: u32| {
            let (device_address, stride) = (address + self.layout.offset(first), self.layout.stride(first.region));
            let region = vk::StridedDeviceAddressRegionKHR { device_address, stride, size: stride * u64::from(count) };
            if count == 0 { Default::default() } else { region }
        };
        let whole = |it: Region| region(Record::new(it, 0), self.layout.count(it));
        [region(generation, 1), whole(Region::Miss), whole(Region::Hit), whole(Region::Callable)]
    }
}
