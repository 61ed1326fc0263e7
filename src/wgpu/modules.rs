//! Creates shader modules from generated `Shader`s, and the stage and vertex descriptions that a pipeline takes.
//!
//! Each module keeps only the specialization constants that its code declares.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::formats::vertex_format;
use super::wgpu::{self, Device};
use super::{HAS_F64_DIRECTIVE, PipelineLayout, SPIRV_SOURCE};
use crate::shader::Shader;
use crate::specialize::Specialize;
use crate::vertex::{VertexAttribute, VertexBuffer};

/// The shader module of one entry point, with values for its specialization constants.
#[derive(Clone, Debug)]
pub struct Module {
    /// wgpu's handle.
    pub handle: wgpu::ShaderModule,
    entry_point: String,
    constants: Vec<(&'static str, f64)>,
}

impl Module {
    /// Creates the module. `constants` is a generated `Specialization`, or `&()` for the defaults.
    ///
    /// # Panics
    /// If the shader is SPIR-V, and only the Cargo feature for WGSL is on.
    #[track_caller]
    pub fn new(device: &Device, shader: &Shader, constants: &dyn Specialize) -> Self {
        let entry_point = shader.entry_point.to_string_lossy().into_owned();
        let source = match (shader.wgsl, SPIRV_SOURCE) {
            (Some(text), _) => wgpu::ShaderSource::Wgsl(with_directives(text, shader)),
            (None, Some(source)) => source(shader.spirv),
            (None, None) => {
                panic!("`{entry_point}` is SPIR-V; use `target = wgsl`, or the Cargo feature without `-wgsl`")
            }
        };
        let handle = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&entry_point), source });
        Self { handle, entry_point, constants: pipeline_constants(shader, constants) }
    }

    /// Creates the pipeline of a compute shader.
    pub fn compute_pipeline(&self, device: &Device, layout: &PipelineLayout) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.entry_point),
            layout: Some(&layout.handle),
            module: &self.handle,
            entry_point: Some(&self.entry_point),
            compilation_options: self.compilation_options(),
            cache: None,
        })
    }

    /// The state of a vertex shader. `buffers` is from [`VertexInput::buffers`].
    pub fn vertex_state<'a>(&'a self, buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>]) -> wgpu::VertexState<'a> {
        let (module, compilation_options) = (&self.handle, self.compilation_options());
        wgpu::VertexState { module, entry_point: Some(&self.entry_point), compilation_options, buffers }
    }

    /// The state of a pixel shader.
    pub fn fragment_state<'a>(&'a self, targets: &'a [Option<wgpu::ColorTargetState>]) -> wgpu::FragmentState<'a> {
        let (module, compilation_options) = (&self.handle, self.compilation_options());
        wgpu::FragmentState { module, entry_point: Some(&self.entry_point), compilation_options, targets }
    }

    /// The specialization constants, for a description that is written out.
    pub fn compilation_options(&self) -> wgpu::PipelineCompilationOptions<'_> {
        wgpu::PipelineCompilationOptions { constants: &self.constants, ..Default::default() }
    }
}

/// The values of a generated `Specialization` as wgpu takes them, for an engine that creates the pipeline itself.
pub fn pipeline_constants(shader: &Shader, constants: &dyn Specialize) -> Vec<(&'static str, f64)> {
    let mut values = Vec::new();
    // One `Specialization` serves all stages, but wgpu refuses a value for a constant that a module lacks.
    constants.for_each(&mut |id, value| {
        let is_in_text = |text: &str| text.contains(&format!("@id({})", id.number));
        if shader.wgsl.map_or_else(|| has_constant(shader.spirv, id.number), is_in_text) {
            values.push((id.text, value.number));
        }
    });
    values
}

/// Gives `text` the directives on which its readers disagree. Each reader demands those that it knows, and refuses others.
fn with_directives<'a>(text: &'a str, shader: &Shader) -> Cow<'a, str> {
    let needs = |feature| shader.requires.wgpu_features.contains(&feature);
    let directives = [
        ("enable subgroups;", cfg!(target_arch = "wasm32") && needs("SUBGROUP")),
        ("enable wgpu_f64;", HAS_F64_DIRECTIVE && needs("SHADER_F64")),
    ];
    directives.into_iter().fold(text.into(), |text, (directive, is_wanted)| {
        match (text.contains(directive), is_wanted) {
            (true, false) => text.replace(directive, "").into(),
            (false, true) => format!("{directive} {text}").into(),
            _ => text,
        }
    })
}

/// Whether the module declares a specialization constant with this id.
fn has_constant(spirv: &[u32], id: u32) -> bool {
    const HEADER_WORDS: usize = 5;
    const DECORATE_WITH_ONE_LITERAL: u32 = 4 << 16 | 71;
    const SPEC_ID: u32 = 1;
    let mut rest = &spirv[HEADER_WORDS..];
    while let [first, ..] = rest {
        let (instruction, later) = rest.split_at((first >> 16) as usize);
        if matches!(*instruction, [DECORATE_WITH_ONE_LITERAL, _, SPEC_ID, found] if found == id) {
            return true;
        }
        rest = later;
    }
    false
}

/// The vertex input of a pipeline.
#[derive(Clone, Debug)]
pub struct VertexInput(Vec<(VertexBuffer, Vec<wgpu::VertexAttribute>)>);

impl VertexInput {
    /// Describes a generated `VERTEX_BUFFERS`. Each buffer's slot is its index.
    pub fn new(buffers: &[VertexBuffer]) -> Self {
        Self(buffers.iter().map(|buffer| (*buffer, buffer.attributes.iter().map(attribute).collect())).collect())
    }

    /// The layouts for [`Module::vertex_state`].
    pub fn buffers(&self) -> Vec<Option<wgpu::VertexBufferLayout<'_>>> {
        let layouts = self.0.iter().map(|(buffer, attributes)| wgpu::VertexBufferLayout {
            array_stride: buffer.stride.into(),
            step_mode: if buffer.per_instance { wgpu::VertexStepMode::Instance } else { wgpu::VertexStepMode::Vertex },
            attributes,
        });
        layouts.map(Some).collect()
    }
}

fn attribute(attribute: &VertexAttribute) -> wgpu::VertexAttribute {
    let Some(format) = vertex_format(attribute.format) else {
        panic!("wgpu has no vertex format for `{}`: {:?}", attribute.name, attribute.format);
    };
    wgpu::VertexAttribute { format, offset: attribute.offset.into(), shader_location: attribute.location }
}
