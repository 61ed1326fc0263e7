//! Traces rays through a fixed scene, with queries or with a pipeline.

use std::ffi::CString;

use ash::khr::ray_tracing_pipeline;
use ash::vk;
use bytemuck::Pod;
use headless::{Buffer, Gpu, Instance, Result};

use crate::compile;

/// The bytes of each shader record: the group's handle, then its index as a `uint`.
const RECORD_BYTES: usize = 64;

/// The functions of a ray pipeline, by name.
pub struct RayStages<'a> {
    /// The ray generation shader.
    pub generation: &'a str,
    /// The miss shader.
    pub miss: &'a str,
    /// The callable shader.
    pub callable: &'a str,
    /// The closest-hit and any-hit shaders of the triangle.
    pub triangle: [&'a str; 2],
    /// The closest-hit and intersection shaders of the box.
    pub procedural: [&'a str; 2],
}

/// Two instances, neither of them opaque. The first has the id 7, and is the triangle (0, 0), (1, 0), (0, 1) at z = 2.
/// The second has the id 9, and is the box from (2, 0, 3) to (3, 1, 4).
///
/// Shaders find the scene on binding 0, and write to a buffer on binding 1.
pub struct Scene {
    set: vk::DescriptorSet,
    layout: vk::PipelineLayout,
    output: Buffer,
    gpu: Gpu,
}

// SAFETY, for all below: each handle is `gpu`'s, and each address is that of a buffer that lives as long as it.
impl Scene {
    /// Runs one workgroup of a compute shader, and returns `count` elements of its output.
    pub fn query<T: Pod>(flags: &str, source: &str, count: usize) -> Vec<T> {
        let words = compile(&format!("-T cs_6_5 {flags}"), source).words;
        Self::new(count * size_of::<T>()).and_then(|scene| scene.dispatch(&words)).unwrap()
    }

    /// Launches `count` invocations of a ray generation shader, and returns as many elements of its output.
    pub fn trace<T: Pod>(flags: &str, source: &str, stages: &RayStages, count: usize) -> Vec<T> {
        let words = compile(&format!("-T lib_6_5 {flags}"), source).words;
        Self::new(count * size_of::<T>()).and_then(|scene| scene.launch(&words, stages, count as u32)).unwrap()
    }

    fn new(output_bytes: usize) -> Result<Self> {
        use vk::DescriptorType as Kind;
        let gpu = Gpu::new()?;
        let (scenes, output) = ([top_level(&gpu)?], gpu.buffer(&vec![0u8; output_bytes])?);
        let kinds = [Kind::ACCELERATION_STRUCTURE_KHR, Kind::STORAGE_BUFFER];
        let entries = [0, 1].map(|binding| {
            let entry = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_count(1);
            entry.descriptor_type(kinds[binding as usize]).stage_flags(vk::ShaderStageFlags::ALL)
        });
        let pool = gpu.descriptor_pool(1, &kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 1 }))?;
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
            let sets = [gpu.device.create_descriptor_set_layout(&info, None)?];
            gpu.on_drop(move |device| device.destroy_descriptor_set_layout(sets[0], None));
            let layout =
                gpu.device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            gpu.on_drop(move |device| device.destroy_pipeline_layout(layout, None));
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
            let set = gpu.device.allocate_descriptor_sets(&info)?[0];
            let [first, second] = [0, 1].map(|binding| {
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                write.descriptor_type(kinds[binding as usize]).descriptor_count(1)
            });
            let mut scene = vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&scenes);
            let buffers = [vk::DescriptorBufferInfo { buffer: output.handle, offset: 0, range: vk::WHOLE_SIZE }];
            gpu.device.update_descriptor_sets(&[first.push_next(&mut scene), second.buffer_info(&buffers)], &[]);
            Ok(Self { set, layout, output, gpu })
        }
    }

    fn module(&self, words: &[u32]) -> Result<vk::ShaderModule> {
        let module =
            unsafe { self.gpu.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }?;
        self.gpu.on_drop(move |device| unsafe { device.destroy_shader_module(module, None) });
        Ok(module)
    }

    fn run<T: Pod>(
        &self,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        start: impl FnOnce(vk::CommandBuffer),
    ) -> Result<Vec<T>> {
        self.gpu.submit(|commands| unsafe {
            self.gpu.device.cmd_bind_pipeline(commands, point, pipeline);
            self.gpu.device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[self.set], &[]);
            start(commands);
        })?;
        self.gpu.read(self.output)
    }

    fn dispatch<T: Pod>(&self, words: &[u32]) -> Result<Vec<T>> {
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        let pipeline = self.gpu.compute_pipeline(stage.module(self.module(words)?).name(c"main"), self.layout)?;
        self.run(vk::PipelineBindPoint::COMPUTE, pipeline, |commands| unsafe {
            self.gpu.device.cmd_dispatch(commands, 1, 1, 1)
        })
    }

    fn launch<T: Pod>(&self, words: &[u32], stages: &RayStages, width: u32) -> Result<Vec<T>> {
        let rays = ray_tracing_pipeline::Device::new(&self.gpu.instance, &self.gpu.device);
        let (pipeline, groups) = self.ray_pipeline(self.module(words)?, stages)?;
        let handles = unsafe { rays.get_ray_tracing_shader_group_handles(pipeline, 0, groups as u32, groups * 32) }?;
        let mut records = Vec::new();
        for (index, handle) in (0u32..).zip(handles.chunks(32)) {
            records.extend(handle.iter().copied().chain(index.to_ne_bytes()));
            records.resize(records.len().next_multiple_of(RECORD_BYTES), 0);
        }
        let table = self.gpu.address(self.gpu.ray_buffer(&records)?);
        let stride = RECORD_BYTES as u64;
        let [generation, miss, callable, hits] = [(0, 1), (1, 1), (2, 1), (3, 2)].map(|(first, count)| {
            vk::StridedDeviceAddressRegionKHR { device_address: table + first * stride, stride, size: count * stride }
        });
        self.run(vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline, |commands| unsafe {
            rays.cmd_trace_rays(commands, &generation, &miss, &hits, &callable, width, 1, 1);
        })
    }

    /// The pipeline, and the number of its groups.
    fn ray_pipeline(&self, module: vk::ShaderModule, stages: &RayStages) -> Result<(vk::Pipeline, usize)> {
        use vk::{RayTracingShaderGroupTypeKHR as Group, ShaderStageFlags as Stage};
        let functions = [
            (Stage::RAYGEN_KHR, stages.generation),
            (Stage::MISS_KHR, stages.miss),
            (Stage::CALLABLE_KHR, stages.callable),
            (Stage::CLOSEST_HIT_KHR, stages.triangle[0]),
            (Stage::ANY_HIT_KHR, stages.triangle[1]),
            (Stage::CLOSEST_HIT_KHR, stages.procedural[0]),
            (Stage::INTERSECTION_KHR, stages.procedural[1]),
        ];
        let functions = functions.map(|(stage, name)| (stage, CString::new(name).unwrap()));
        let stages = functions
            .each_ref()
            .map(|(stage, name)| vk::PipelineShaderStageCreateInfo::default().stage(*stage).module(module).name(name));
        let none = vk::SHADER_UNUSED_KHR;
        let group = vk::RayTracingShaderGroupCreateInfoKHR::default().general_shader(none).closest_hit_shader(none);
        let group = group.any_hit_shader(none).intersection_shader(none);
        let groups = [
            group.general_shader(0),
            group.general_shader(1),
            group.general_shader(2),
            group.ty(Group::TRIANGLES_HIT_GROUP).closest_hit_shader(3).any_hit_shader(4),
            group.ty(Group::PROCEDURAL_HIT_GROUP).closest_hit_shader(5).intersection_shader(6),
        ];
        Ok((self.gpu.ray_pipeline(&stages, &groups, self.layout)?, groups.len()))
    }
}

fn top_level(gpu: &Gpu) -> Result<vk::AccelerationStructureKHR> {
    let transform = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
    let triangle = gpu.triangles(&[[0.0, 0.0, 2.0], [1.0, 0.0, 2.0], [0.0, 1.0, 2.0]])?;
    let bounds = gpu.procedural([[2.0, 0.0, 3.0], [3.0, 1.0, 4.0]])?;
    gpu.scene(&[
        Instance { shape: triangle, transform, id: 7, hit_record: 0 },
        Instance { shape: bounds, transform, id: 9, hit_record: 1 },
    ])
}
