//! Creates, and destroys again, a pipeline for each entry point of a module, whatever its stage.
//!
//! The stages that a pipeline cannot do without are filled by stand-ins, which need nothing more of a device.

use std::cell::RefCell;
use std::ffi::CString;

use ash::prelude::VkResult;
use ash::{Device, vk};
use hlsl_core::reflect::{Count, Descriptor, DescriptorKind, Reflection};
use hlsl_core::{Compiler, Options, Pipeline, Source, Stage};

const STAND_INS: &str = r#"
    struct Vertex { float4 clip : SV_Position; };
    Vertex vertex(out float size : PSIZE) { size = 1; return (Vertex)0; }
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    Factors factors() { return (Factors)1; }
    [outputcontrolpoints(1), patchconstantfunc("factors"), domain("tri"), partitioning("integer"), outputtopology("triangle_cw")]
    void hull() {}
    [domain("tri")] Vertex domain() { return (Vertex)0; }
    [numthreads(1, 1, 1), outputtopology("triangle")]
    void mesh(out vertices Vertex corners[3], out indices uint3 faces[1]) { SetMeshOutputCounts(0, 0); }
    void ray_generation() {}
"#;

type Cleanup<'a> = Box<dyn FnOnce() + 'a>;

struct Maker<'a> {
    instance: &'a ash::Instance,
    device: &'a Device,
    cleanups: RefCell<Vec<Cleanup<'a>>>,
}

impl Drop for Maker<'_> {
    fn drop(&mut self) {
        self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup());
    }
}

pub fn create(instance: &ash::Instance, device: &Device, compiled: &Pipeline) -> VkResult<()> {
    let maker = Maker { instance, device, cleanups: RefCell::default() };
    let shader = &compiled.shaders[0];
    let (module, layout) = (maker.module(&shader.words)?, maker.layout(&compiled.reflection)?);
    for entry in &shader.entry_points {
        let name = CString::new(entry.name.as_str()).expect("a name has no zero byte");
        let own = vk::PipelineShaderStageCreateInfo::default().stage(flag(entry.stage)).module(module).name(&name);
        let created = match entry.stage {
            Stage::Compute => {
                let info = vk::ComputePipelineCreateInfo::default().stage(own).layout(layout);
                // SAFETY: every handle is this device's.
                unsafe { device.create_compute_pipelines(Default::default(), &[info], None) }.map_err(|it| it.1)?
            }
            Stage::Vertex | Stage::Mesh => maker.graphics(own, &[], layout)?,
            Stage::Hull => maker.graphics(own, &[Stage::Vertex, Stage::Domain], layout)?,
            Stage::Domain => maker.graphics(own, &[Stage::Vertex, Stage::Hull], layout)?,
            Stage::Geometry | Stage::Fragment => maker.graphics(own, &[Stage::Vertex], layout)?,
            Stage::Amplification => maker.graphics(own, &[Stage::Mesh], layout)?,
            _ => maker.rays(own, layout)?,
        };
        maker.own(created[0], Device::destroy_pipeline);
    }
    Ok(())
}

// SAFETY, for all below: every handle is the device's.
impl<'a> Maker<'a> {
    fn own<T: Copy + 'a>(&self, handle: T, destroy: unsafe fn(&Device, T, Option<&vk::AllocationCallbacks>)) -> T {
        let device = self.device;
        self.cleanups.borrow_mut().push(Box::new(move || unsafe { destroy(device, handle, None) }));
        handle
    }

    fn module(&self, words: &[u32]) -> VkResult<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        Ok(self.own(unsafe { self.device.create_shader_module(&info, None) }?, Device::destroy_shader_module))
    }

    fn stand_in(&self, stage: Stage) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let mut options = Options::new();
        options.flags(["-fspv-entrypoint-name=main"]).expect("a known flag").stage(stage).entry(stage.name());
        let shader = Compiler::new(&options).compile(&Source::text("stand-ins", STAND_INS)).into_result().unwrap();
        let info = vk::PipelineShaderStageCreateInfo::default().stage(flag(stage)).name(c"main");
        Ok(info.module(self.module(&shader.words)?))
    }

    fn layout(&self, reflection: &Reflection) -> VkResult<vk::PipelineLayout> {
        let mut sets = Vec::new();
        for set in 0..reflection.descriptors.last().map_or(0, |last| last.set + 1) {
            sets.push(self.set_layout(&reflection.descriptors.iter().filter(|it| it.set == set).collect::<Vec<_>>())?);
        }
        let size = reflection.push_constants.iter().map(|block| block.data.size).max().filter(|&size| size > 0);
        let range = size.map(|size| vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size });
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(range.as_slice());
        Ok(self.own(unsafe { self.device.create_pipeline_layout(&info, None) }?, Device::destroy_pipeline_layout))
    }

    /// The layout that the glue would make, with room for two descriptors in an unbounded array.
    fn set_layout(&self, descriptors: &[&Descriptor]) -> VkResult<vk::DescriptorSetLayout> {
        let (mut entries, mut flags, mut kinds) = (Vec::new(), Vec::new(), Vec::new());
        for it in descriptors {
            let (count, flag_of_count) = match it.count {
                Count::Array(count) => (count, Default::default()),
                Count::Unbounded => (2, vk::DescriptorBindingFlags::PARTIALLY_BOUND),
                _ => (1, Default::default()),
            };
            let stages = it.stages.iter().fold(Default::default(), |all: vk::ShaderStageFlags, &it| all | flag(it));
            let entry = vk::DescriptorSetLayoutBinding::default().binding(it.binding).stage_flags(stages);
            entries.push(entry.descriptor_type(descriptor_type(it.kind)).descriptor_count(count));
            flags.push(flag_of_count);
            let mut held: Vec<_> = it.resources.iter().map(|resource| descriptor_type(resource.kind)).collect();
            held.retain(|_| it.kind == DescriptorKind::Mutable);
            held.sort();
            held.dedup();
            kinds.push(held);
        }
        let lists: Vec<_> =
            kinds.iter().map(|it| vk::MutableDescriptorTypeListEXT::default().descriptor_types(it)).collect();
        let mut flags_info = vk::DescriptorSetLayoutBindingFlagsCreateInfo::default().binding_flags(&flags);
        let mut kinds_info = vk::MutableDescriptorTypeCreateInfoEXT::default().mutable_descriptor_type_lists(&lists);
        let mut info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&entries);
        if flags.iter().any(|flags| !flags.is_empty()) {
            info = info.push_next(&mut flags_info);
        }
        if kinds.iter().any(|kinds| !kinds.is_empty()) {
            info = info.push_next(&mut kinds_info);
        }
        let layout = unsafe { self.device.create_descriptor_set_layout(&info, None) }?;
        Ok(self.own(layout, Device::destroy_descriptor_set_layout))
    }

    fn graphics(
        &self,
        own: vk::PipelineShaderStageCreateInfo,
        stand_ins: &[Stage],
        layout: vk::PipelineLayout,
    ) -> VkResult<Vec<vk::Pipeline>> {
        let mut stages = vec![own];
        for &stage in stand_ins {
            stages.push(self.stand_in(stage)?);
        }
        let subpasses = [vk::SubpassDescription::default()];
        let pass = unsafe {
            self.device.create_render_pass(&vk::RenderPassCreateInfo::default().subpasses(&subpasses), None)
        }?;
        let has_patches = stages.iter().any(|stage| stage.stage == vk::ShaderStageFlags::TESSELLATION_CONTROL);
        let topology =
            if has_patches { vk::PrimitiveTopology::PATCH_LIST } else { vk::PrimitiveTopology::TRIANGLE_LIST };
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(1);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let (dynamic, input) =
            (vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic), Default::default());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .dynamic_state(&dynamic)
            .layout(layout)
            .render_pass(self.own(pass, Device::destroy_render_pass));
        unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) }.map_err(|it| it.1)
    }

    fn rays(&self, own: vk::PipelineShaderStageCreateInfo, layout: vk::PipelineLayout) -> VkResult<Vec<vk::Pipeline>> {
        use vk::{RayTracingShaderGroupTypeKHR as Group, ShaderStageFlags as Flags};
        let (stages, none) = ([self.stand_in(Stage::RayGeneration)?, own], vk::SHADER_UNUSED_KHR);
        let group = vk::RayTracingShaderGroupCreateInfoKHR::default().general_shader(none).closest_hit_shader(none);
        let group = group.any_hit_shader(none).intersection_shader(none);
        let groups = [
            group.general_shader(0),
            match own.stage {
                Flags::CLOSEST_HIT_KHR => group.ty(Group::TRIANGLES_HIT_GROUP).closest_hit_shader(1),
                Flags::ANY_HIT_KHR => group.ty(Group::TRIANGLES_HIT_GROUP).any_hit_shader(1),
                Flags::INTERSECTION_KHR => group.ty(Group::PROCEDURAL_HIT_GROUP).intersection_shader(1),
                _ => group.general_shader(1),
            },
        ];
        let info = vk::RayTracingPipelineCreateInfoKHR::default().stages(&stages).groups(&groups).layout(layout);
        let api = ash::khr::ray_tracing_pipeline::Device::new(self.instance, self.device);
        unsafe { api.create_ray_tracing_pipelines(Default::default(), Default::default(), &[info], None) }
            .map_err(|it| it.1)
    }
}

fn flag(stage: Stage) -> vk::ShaderStageFlags {
    facade_stage(stage).into()
}

pub fn facade_stage(stage: Stage) -> shaders::Stage {
    let same = shaders::Stages::ALL.iter().find(|it| format!("{it:?}") == format!("{stage:?}"));
    same.expect("both crates give their stages the same names")
}

fn descriptor_type(kind: DescriptorKind) -> vk::DescriptorType {
    match kind {
        DescriptorKind::Sampler => vk::DescriptorType::SAMPLER,
        DescriptorKind::CombinedImageSampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
        DescriptorKind::SampledImage => vk::DescriptorType::SAMPLED_IMAGE,
        DescriptorKind::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
        DescriptorKind::UniformTexelBuffer => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
        DescriptorKind::StorageTexelBuffer => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        DescriptorKind::UniformBuffer => vk::DescriptorType::UNIFORM_BUFFER,
        DescriptorKind::StorageBuffer => vk::DescriptorType::STORAGE_BUFFER,
        DescriptorKind::InputAttachment => vk::DescriptorType::INPUT_ATTACHMENT,
        DescriptorKind::AccelerationStructure => vk::DescriptorType::ACCELERATION_STRUCTURE_KHR,
        _ => vk::DescriptorType::MUTABLE_EXT,
    }
}
