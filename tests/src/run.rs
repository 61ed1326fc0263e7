//! Runs a compute shader or a draw on Vulkan, which in the tests is lavapipe.
//!
//! A compute shader runs on `hlsl-cpu` too. It must draw no report there, and whatever a test reads must be the same.

use std::ffi::CString;

use ash::vk;
use bytemuck::Pod;
use headless::{Gpu, Image, Raster, Result};
use hlsl_core::{Shader, Stage};

use crate::descriptors::{Bindings, Contents, Descriptor, Set};
use crate::interpret::{Dispatch, Interpreted};
use crate::{Close, assert_close, try_compile};

const TARGET_FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// Shaders and their inputs. Descriptors are in set 0; giving one binding several makes an array.
#[derive(Clone)]
#[must_use]
pub struct Run {
    stages: Vec<StageSource>,
    bindings: Bindings,
    push_constants: Vec<u8>,
    constants: Vec<[u32; 2]>,
    groups: [u32; 3],
    vertices: u32,
    raster: Raster,
    target_size: [u32; 2],
}

#[derive(Clone)]
struct StageSource {
    flags: String,
    source: String,
}

/// What a run left behind.
pub struct Results {
    set: Set,
    target: Option<Image>,
    interpreted: Option<Interpreted>,
    gpu: Gpu,
}

impl Run {
    /// One workgroup of a compute shader.
    pub fn compute(flags: &str, source: &str) -> Self {
        Self::draw(source, &[&format!("-T cs_6_8 {flags}")])
    }

    /// Three vertices, or one group of mesh tasks, drawn to a zeroed `float4` target of 4 by 4 pixels.
    /// Each of `stages` is the flags of one, such as `-T vs_6_0 -E VSMain`.
    pub fn draw(source: &str, stages: &[&str]) -> Self {
        Self {
            stages: stages.iter().map(|&flags| StageSource { flags: flags.into(), source: source.into() }).collect(),
            bindings: Bindings::new(),
            push_constants: Vec::new(),
            constants: Vec::new(),
            groups: [1; 3],
            vertices: 3,
            raster: Raster::triangles(TARGET_FORMAT),
            target_size: [4; 2],
        }
    }

    /// A structured or byte-address buffer, or a counter.
    pub fn buffer<T: Pod>(self, binding: u32, contents: &[T]) -> Self {
        self.bind(binding, vk::DescriptorType::STORAGE_BUFFER, Contents::Buffer(bytes(contents)))
    }

    /// A `cbuffer`.
    pub fn uniform<T: Pod>(self, binding: u32, contents: &[T]) -> Self {
        self.bind(binding, vk::DescriptorType::UNIFORM_BUFFER, Contents::Buffer(bytes(contents)))
    }

    /// A `Buffer` or `RWBuffer`, as `kind` says.
    pub fn texel_buffer<T: Pod>(
        self,
        binding: u32,
        kind: vk::DescriptorType,
        format: vk::Format,
        texels: &[T],
    ) -> Self {
        self.bind(binding, kind, Contents::TexelBuffer { format, bytes: bytes(texels) })
    }

    /// A `Texture2D`. For comparing samples its format is `D32_SFLOAT`.
    pub fn texture<T: Pod>(self, binding: u32, format: vk::Format, size: [u32; 2], texels: &[T]) -> Self {
        self.image(binding, vk::DescriptorType::SAMPLED_IMAGE, format, size, texels)
    }

    /// A two-dimensional image of any `kind`. A combined one has a nearest sampler.
    pub fn image<T: Pod>(
        self,
        binding: u32,
        kind: vk::DescriptorType,
        format: vk::Format,
        size: [u32; 2],
        texels: &[T],
    ) -> Self {
        self.bind(binding, kind, Contents::Image { format, size, bytes: bytes(texels) })
    }

    /// A sampler that repeats.
    pub fn sampler(self, binding: u32, filter: vk::Filter, compare: Option<vk::CompareOp>) -> Self {
        self.bind(binding, vk::DescriptorType::SAMPLER, Contents::Sampler { filter, compare })
    }

    fn bind(mut self, binding: u32, kind: vk::DescriptorType, contents: Contents) -> Self {
        self.bindings.entry(binding).or_default().push(Descriptor { kind, contents });
        self
    }

    /// The push constants.
    pub fn push<T: Pod>(self, contents: &[T]) -> Self {
        Self { push_constants: bytes(contents), ..self }
    }

    /// The bits of a 32-bit specialization constant.
    pub fn specialize(mut self, id: u32, bits: u32) -> Self {
        self.constants.push([id, bits]);
        self
    }

    /// The workgroups of a dispatch, or of mesh tasks.
    pub fn groups(self, groups: [u32; 3]) -> Self {
        Self { groups, ..self }
    }

    /// The vertices of a draw. Patches take all of them as their control points.
    pub fn vertices(self, vertices: u32, topology: vk::PrimitiveTopology) -> Self {
        Self { vertices, raster: Raster { topology, control_points: vertices, ..self.raster }, ..self }
    }

    /// The width and height of a draw's target.
    pub fn target_size(self, target_size: [u32; 2]) -> Self {
        Self { target_size, ..self }
    }

    /// Runs the optimised shaders.
    #[track_caller]
    pub fn run(&self) -> Results {
        self.run_with("")
    }

    /// Asserts what a buffer holds afterwards, optimised and not. Unless it was given, the buffer starts as zeroes.
    #[track_caller]
    pub fn expect<T: Pod + Close>(&self, binding: u32, expected: &[T]) {
        let mut run = self.clone();
        if !run.bindings.contains_key(&binding) {
            run = run.buffer(binding, &vec![T::zeroed(); expected.len()]);
        }
        for level in ["-O3", "-Od"] {
            println!("at {level}");
            assert_close(&run.run_with(level).buffer(binding), expected);
        }
    }

    /// Runs the shaders, compiled with some more flags.
    #[track_caller]
    pub fn run_with(&self, flags: &str) -> Results {
        let mut shaders = Vec::new();
        for stage in &self.stages {
            shaders.push(try_compile(&format!("{} {flags}", stage.flags), &stage.source).into_result().unwrap());
        }
        self.execute(&shaders).unwrap()
    }

    // SAFETY, for all below: each handle is `gpu`'s.
    fn execute(&self, shaders: &[Shader]) -> Result<Results> {
        let gpu = Gpu::new()?;
        let set = Set::new(&gpu, &self.bindings)?;
        let layout = self.pipeline_layout(&gpu, set.layout)?;
        let pipeline = self.pipeline(&gpu, shaders, layout)?;
        let has = |stage| shaders.iter().any(|shader| shader.entry_points[0].stage == stage);
        let bind = |commands, point| unsafe {
            gpu.device.cmd_bind_pipeline(commands, point, pipeline);
            gpu.device.cmd_bind_descriptor_sets(commands, point, layout, 0, &[set.handle], &[]);
            if !self.push_constants.is_empty() {
                gpu.device.cmd_push_constants(commands, layout, vk::ShaderStageFlags::ALL, 0, &self.push_constants);
            }
        };
        let [x, y, z] = self.groups;
        if has(Stage::Compute) {
            gpu.submit(|commands| {
                bind(commands, vk::PipelineBindPoint::COMPUTE);
                unsafe { gpu.device.cmd_dispatch(commands, x, y, z) };
            })?;
            let Self { bindings, push_constants, constants, groups, .. } = self;
            let dispatch = Dispatch { bindings, push_constants, constants, groups: *groups };
            // The words that naga makes of WGSL are not those that the interpreter is for.
            let interpreted = shaders[0].wgsl.is_none().then(|| dispatch.interpret(&shaders[0], &gpu));
            return Ok(Results { set, target: None, interpreted, gpu });
        }
        let target = gpu.image(TARGET_FORMAT, self.target_size)?;
        gpu.render(target, [0.0; 4], |commands| unsafe {
            bind(commands, vk::PipelineBindPoint::GRAPHICS);
            match has(Stage::Mesh) {
                true => ash::ext::mesh_shader::Device::new(&gpu.instance, &gpu.device)
                    .cmd_draw_mesh_tasks(commands, x, y, z),
                false => gpu.device.cmd_draw(commands, self.vertices, 1, 0, 0),
            }
        })?;
        Ok(Results { set, target: Some(target), interpreted: None, gpu })
    }

    fn pipeline_layout(&self, gpu: &Gpu, set: vk::DescriptorSetLayout) -> Result<vk::PipelineLayout> {
        let (sets, ranges) =
            ([set], [vk::PushConstantRange { stage_flags: vk::ShaderStageFlags::ALL, offset: 0, size: 128 }]);
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&ranges);
        let layout = unsafe { gpu.device.create_pipeline_layout(&info, None) }?;
        gpu.on_drop(move |device| unsafe { device.destroy_pipeline_layout(layout, None) });
        Ok(layout)
    }

    fn pipeline(&self, gpu: &Gpu, shaders: &[Shader], layout: vk::PipelineLayout) -> Result<vk::Pipeline> {
        let entry = |(&[constant_id, _], index): (&[u32; 2], u32)| vk::SpecializationMapEntry {
            constant_id,
            offset: index * 8 + 4,
            size: 4,
        };
        let entries: Vec<_> = self.constants.iter().zip(0..).map(entry).collect();
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(bytemuck::cast_slice(&self.constants));
        let names = shaders.iter().map(|shader| CString::new(shader.entry_points[0].name.as_str()));
        let names = names.collect::<std::result::Result<Vec<_>, _>>()?;
        let mut stages = Vec::new();
        for (shader, name) in shaders.iter().zip(&names) {
            let info = vk::ShaderModuleCreateInfo::default().code(&shader.words);
            let module = unsafe { gpu.device.create_shader_module(&info, None) }?;
            gpu.on_drop(move |device| unsafe { device.destroy_shader_module(module, None) });
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage_flag(shader.entry_points[0].stage));
            stages.push(stage.module(module).name(name).specialization_info(&constants));
        }
        match stages[..] {
            [only] if only.stage == vk::ShaderStageFlags::COMPUTE => gpu.compute_pipeline(only, layout),
            _ => gpu.graphics_pipeline(&stages, &Default::default(), layout, self.raster),
        }
    }
}

impl Results {
    /// What the buffer or texel buffer on `binding` holds.
    #[track_caller]
    pub fn buffer<T: Pod + Close>(&self, binding: u32) -> Vec<T> {
        self.agreed(binding, self.gpu.read(self.set.buffers[&binding]).unwrap())
    }

    /// The texels of the image on `binding`, row by row.
    #[track_caller]
    pub fn image<T: Pod + Close>(&self, binding: u32) -> Vec<T> {
        self.agreed(binding, self.gpu.read_image(self.set.images[&binding]).unwrap())
    }

    #[track_caller]
    fn agreed<T: Pod + Close>(&self, binding: u32, on_vulkan: Vec<T>) -> Vec<T> {
        if let Some(interpreted) = &self.interpreted {
            println!("comparing hlsl-cpu's binding {binding} with what Vulkan left there");
            assert_close(&interpreted.read(binding), &on_vulkan);
        }
        on_vulkan
    }

    /// A draw's pixels, row by row from the top, where y is -1.
    pub fn pixels(&self) -> Vec<[f32; 4]> {
        self.gpu.read_image(self.target.expect("a draw")).unwrap()
    }
}

fn bytes<T: Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

fn stage_flag(stage: Stage) -> vk::ShaderStageFlags {
    match stage {
        Stage::Vertex => vk::ShaderStageFlags::VERTEX,
        Stage::Hull => vk::ShaderStageFlags::TESSELLATION_CONTROL,
        Stage::Domain => vk::ShaderStageFlags::TESSELLATION_EVALUATION,
        Stage::Geometry => vk::ShaderStageFlags::GEOMETRY,
        Stage::Amplification => vk::ShaderStageFlags::TASK_EXT,
        Stage::Mesh => vk::ShaderStageFlags::MESH_EXT,
        Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
        Stage::Compute => vk::ShaderStageFlags::COMPUTE,
        other => panic!("a {other} shader needs a ray-tracing pipeline"),
    }
}
