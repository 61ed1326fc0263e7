//! Acceleration structures, and pipelines that trace rays through them.

use ash::khr::{acceleration_structure, ray_tracing_pipeline};
use ash::vk;
use ash::vk::{AccelerationStructureGeometryDataKHR as Data, GeometryTypeKHR as Kind};
use bytemuck::Pod;

use crate::{Buffer, Gpu, Result};

/// A bottom-level acceleration structure. It is not opaque.
#[derive(Clone, Copy)]
pub struct Shape(vk::AccelerationStructureKHR);

/// One shape in a scene.
#[derive(Clone, Copy)]
pub struct Instance {
    /// The shape.
    pub shape: Shape,
    /// The rows of its transform.
    pub transform: [[f32; 4]; 3],
    /// Its `InstanceID()`.
    pub id: u32,
    /// The index of its record among the hit groups.
    pub hit_record: u32,
}

// SAFETY, for all below: each handle is this device's, and each address is that of a buffer that lives as long as it.
impl Gpu {
    /// A buffer of `contents` for any use in ray tracing.
    pub fn ray_buffer<T: Pod>(&self, contents: &[T]) -> Result<Buffer> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::ACCELERATION_STRUCTURE_STORAGE_KHR | Usage::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
        self.buffer_for(usage | Usage::SHADER_BINDING_TABLE_KHR, contents)
    }

    fn input<T: Pod>(&self, contents: &[T]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: self.address(self.ray_buffer(contents)?) })
    }

    /// A shape of triangles, with three corners for each.
    pub fn triangles(&self, corners: &[[f32; 3]]) -> Result<Shape> {
        let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
            .vertex_data(self.input(corners)?)
            .vertex_format(vk::Format::R32G32B32_SFLOAT)
            .vertex_stride(size_of::<[f32; 3]>() as u64)
            .max_vertex(corners.len() as u32 - 1)
            .index_type(vk::IndexType::NONE_KHR);
        self.build(Kind::TRIANGLES, Data { triangles }, corners.len() / 3).map(Shape)
    }

    /// A shape that an intersection shader defines inside the box between two corners.
    pub fn procedural(&self, corners: [[f32; 3]; 2]) -> Result<Shape> {
        let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(self.input(&corners)?);
        self.build(Kind::AABBS, Data { aabbs: aabbs.stride(size_of_val(&corners) as u64) }, 1).map(Shape)
    }

    /// A top-level acceleration structure.
    pub fn scene(&self, instances: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
        let api = acceleration_structure::Device::new(&self.instance, &self.device);
        let mut words: Vec<u32> = Vec::new();
        for it in instances {
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(it.shape.0);
            let shape = unsafe { api.get_acceleration_structure_device_address(&info) };
            words.extend(it.transform.as_flattened().iter().map(|value| value.to_bits()));
            words.extend([0xff << 24 | it.id, it.hit_record, shape as u32, (shape >> 32) as u32]);
        }
        let data = vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.input(&words)?);
        self.build(Kind::INSTANCES, Data { instances: data }, instances.len())
    }

    fn build(&self, kind: Kind, data: Data, count: usize) -> Result<vk::AccelerationStructureKHR> {
        use vk::{AccelerationStructureBuildTypeKHR as Place, AccelerationStructureTypeKHR as Level};
        let api = acceleration_structure::Device::new(&self.instance, &self.device);
        let level = if kind == Kind::INSTANCES { Level::TOP_LEVEL } else { Level::BOTTOM_LEVEL };
        let geometry = vk::AccelerationStructureGeometryKHR::default().geometry_type(kind).geometry(data);
        let geometries = [geometry.flags(vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION)];
        let info = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        unsafe {
            api.get_acceleration_structure_build_sizes(Place::DEVICE, &info, &[count as u32], &mut sizes);
            let storage = self.ray_buffer(&vec![0u8; sizes.acceleration_structure_size as usize])?;
            let device_address = self.address(self.ray_buffer(&vec![0u8; sizes.build_scratch_size as usize])?);
            let create = vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle).ty(level);
            let structure = api.create_acceleration_structure(&create.size(sizes.acceleration_structure_size), None)?;
            let info =
                info.dst_acceleration_structure(structure).scratch_data(vk::DeviceOrHostAddressKHR { device_address });
            let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count as u32);
            self.submit(|commands| api.cmd_build_acceleration_structures(commands, &[info], &[&[range]]))?;
            self.on_drop(move |_| api.destroy_acceleration_structure(structure, None));
            Ok(structure)
        }
    }

    /// A ray pipeline whose hit and miss shaders may trace rays themselves, once.
    pub fn ray_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        groups: &[vk::RayTracingShaderGroupCreateInfoKHR],
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline> {
        let api = ray_tracing_pipeline::Device::new(&self.instance, &self.device);
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(stages).groups(groups).layout(layout);
        let infos = [info.max_pipeline_ray_recursion_depth(2)];
        let created = unsafe { api.create_ray_tracing_pipelines(Default::default(), Default::default(), &infos, None) };
        Ok(self.own(created.map_err(|(_, error)| error)?[0]))
    }

    /// The sizes and alignments of the adapter's shader binding tables.
    pub fn ray_properties(&self) -> vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static> {
        let mut rays = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
        let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut rays);
        unsafe { self.instance.get_physical_device_properties2(self.physical, &mut all) };
        rays
    }
}
