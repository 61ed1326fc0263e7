//! Declares the module's global variables, each when it is first used.

use rspirv::dr::Operand;
use spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::layouts::Role;
use super::requirements::Version;
use super::tables;
use super::types::Declarations;
use crate::base::handle::table;
use crate::gpu::resource::{BufferKind, DescriptorPlace};
use crate::ir::{self, Descriptor, Global, GlobalId, Handle, Space, StageVariable, Type, TypeKind};
use crate::options::Options;

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub id: Word,
    pub class: StorageClass,
    /// The type that it holds, or for an array of descriptors that of one element.
    pub element: Word,
    /// For a texture, its type without any sampler that it is combined with.
    pub image: Option<Word>,
}

pub(super) struct Variables<'m> {
    options: &'m Options,
    declared: Vec<Option<Variable>>,
    has_own_sampler: Vec<bool>,
    /// Those that the entry point that is being emitted uses, in order.
    used: Vec<GlobalId>,
    is_used: Vec<bool>,
}

impl<'m> Variables<'m> {
    pub fn new(module: &ir::Module, options: &'m Options) -> Self {
        let count = module.globals.len();
        let mut has_own_sampler = vec![false; count];
        for texture in module.globals.handles().filter_map(|sampler| module.descriptor(sampler)?.combined_with) {
            has_own_sampler[texture.0 as usize] = true;
        }
        let used = Vec::new();
        Self { options, declared: table(None, count), has_own_sampler, used, is_used: vec![false; count] }
    }

    /// The variables that have been used since the last call.
    pub fn take_used(&mut self) -> Vec<GlobalId> {
        self.used.iter().for_each(|global| self.is_used[global.0 as usize] = false);
        std::mem::take(&mut self.used)
    }

    pub fn declared(&self, global: GlobalId) -> Option<Variable> {
        self.declared[global.0 as usize]
    }

    pub fn used(&mut self, out: &mut Declarations, global: GlobalId) -> Variable {
        if !std::mem::replace(&mut self.is_used[global.0 as usize], true) {
            self.used.push(global);
        }
        self.get(out, global)
    }

    pub fn get(&mut self, out: &mut Declarations, id: GlobalId) -> Variable {
        if let Some(known) = self.declared(id) {
            return known;
        }
        let global = &out.ir.globals[id];
        let user = std::mem::replace(&mut out.requirements.span, global.span);
        global.decorations.iter().for_each(|raw| out.declare_operands(raw));
        let variable = self.declare(out, id, global);
        out.writer.name(variable.id, &global.name);
        global.decorations.iter().for_each(|raw| out.raw_decoration(variable.id, raw));
        out.requirements.span = user;
        self.declared[id.0 as usize] = Some(variable);
        variable
    }

    fn declare(&mut self, out: &mut Declarations, id: GlobalId, global: &Global) -> Variable {
        let class = match &global.space {
            Space::Resource(descriptor) => return self.resource(out, id, descriptor),
            Space::Specialization { id, default } => {
                let constant = out.specialization(*default);
                out.writer.decorate(constant, Decoration::SpecId, &[*id]);
                return Variable {
                    id: constant,
                    class: StorageClass::Private,
                    element: out.ty(global.ty),
                    image: None,
                };
            }
            &Space::Raw(class) => return raw_variable(out, class, global.ty),
            Space::Private | Space::DebugCopy | Space::Table(_) => StorageClass::Private,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Input(_) => StorageClass::Input,
            Space::Output(_) => StorageClass::Output,
            Space::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Space::RayPayload => StorageClass::RayPayloadKHR,
            Space::IncomingRayPayload => StorageClass::IncomingRayPayloadKHR,
            Space::HitAttribute => StorageClass::HitAttributeKHR,
            Space::CallableData => StorageClass::CallableDataKHR,
            Space::IncomingCallableData => StorageClass::IncomingCallableDataKHR,
        };
        let element = if let Some(Handle::RayQuery) = out.ir.types.as_handle(global.ty) {
            out.requirements.capability(Capability::RayQueryKHR);
            self.prefer_ray_tracing_version(out);
            out.writer.intern(Op::TypeRayQueryKHR, None, &[])
        } else {
            out.ty(global.ty)
        };
        let initializer = if let Space::Table(constant) = global.space { Some(out.constant(constant)) } else { None };
        let id = declare_variable(out, class, element, initializer);
        if let Space::Input(stage_variable) | Space::Output(stage_variable) = &global.space {
            self.describe_stage_variable(out, id, global.ty, stage_variable);
        }
        Variable { id, class, element, image: None }
    }

    /// SPIR-V has ray queries in every version, but no device has them without SPIR-V 1.4.
    fn prefer_ray_tracing_version(&self, out: &mut Declarations) {
        if self.options.target.is_none() {
            out.requirements.at_least(Version::V1_4, "ray tracing");
        }
    }

    fn describe_stage_variable(&self, out: &mut Declarations, id: Word, ty: Type, variable: &StageVariable) {
        if let Some(builtin) = variable.builtin {
            out.writer.decorate(id, Decoration::BuiltIn, &[builtin as u32]);
        }
        if out.ir.types.first_lanes(ty).is_some_and(|lanes| lanes.lane_kind().bits() == 16) {
            out.requirements.capability(Capability::StorageInputOutput16);
        }
        if let Some(semantic) = variable.semantic.as_ref().filter(|_| self.options.stage_io.reflect) {
            out.requirements.extension(tables::HLSL_FUNCTIONALITY);
            let semantic = out.writer.text(Op::DecorateString, semantic);
            out.writer.annotate(
                Op::DecorateString,
                vec![Operand::IdRef(id), Operand::Decoration(Decoration::UserSemantic), semantic],
            );
        }
    }

    fn resource(&mut self, out: &mut Declarations, id: GlobalId, descriptor: &Descriptor) -> Variable {
        let (global, types) = (&out.ir.globals[id], &out.ir.types);
        let (mut class, mut image) = (StorageClass::UniformConstant, None);
        let element = match types.as_handle(types.innermost(global.ty)).expect("a resource is a handle") {
            Handle::Image { kind, texel } => {
                let plain =
                    *image.insert(out.image(kind, texel, descriptor.format, descriptor.is_depth.map_or(2, u32::from)));
                let is_combined = kind.combined || self.has_own_sampler[id.0 as usize];
                if is_combined { out.writer.intern(Op::TypeSampledImage, None, &[plain]) } else { plain }
            }
            Handle::Sampler => out.writer.intern(Op::TypeSampler, None, &[]),
            Handle::AccelerationStructure | Handle::RayQuery => {
                if !out.requirements.capabilities.contains(&Capability::RayTracingKHR) {
                    out.requirements.capability(Capability::RayQueryKHR);
                    self.prefer_ray_tracing_version(out);
                }
                out.writer.intern(Op::TypeAccelerationStructureKHR, None, &[])
            }
            Handle::Buffer { kind, .. } => {
                let block;
                (class, block) = self.buffer(out, kind, descriptor);
                block
            }
        };
        let whole = descriptor_array(out, global.ty, element);
        let id = declare_variable(out, class, whole, None);
        if let DescriptorPlace::Slot { set, binding } = descriptor.place {
            out.writer.decorate(id, Decoration::DescriptorSet, &[set]);
            out.writer.decorate(id, Decoration::Binding, &[binding]);
        }
        if descriptor.globally_coherent && !self.options.vulkan_memory_model {
            out.writer.decorate(id, Decoration::Coherent, &[]);
        }
        // For wgpu these follow from how all the stages use the binding.
        if self.options.target_features().native_spirv {
            if descriptor.promises.never_written.is_some() {
                out.writer.decorate(id, Decoration::NonWritable, &[]);
            }
            if descriptor.promises.never_read.is_some() {
                out.writer.decorate(id, Decoration::NonReadable, &[]);
            }
        }
        Variable { id, class, element, image }
    }

    fn buffer(&mut self, out: &mut Declarations, kind: BufferKind, descriptor: &Descriptor) -> (StorageClass, Word) {
        let layout = descriptor.layout.as_deref().expect("a buffer has a layout");
        let (class, role) = match (descriptor.place, kind) {
            (DescriptorPlace::PushConstant, _) => (StorageClass::PushConstant, Role::Uniform),
            (DescriptorPlace::ShaderRecord, _) => (StorageClass::ShaderRecordBufferKHR, Role::Uniform),
            (_, BufferKind::Constant) => (StorageClass::Uniform, Role::Uniform),
            _ => (out.storage_buffer_class(), Role::Storage { is_writable: kind.is_writable() }),
        };
        if class == StorageClass::ShaderRecordBufferKHR {
            out.requirements.capability(Capability::RayTracingKHR);
        }
        out.require_narrow_storage(layout, class, role);
        (class, out.outermost(layout, role, &kind.name()))
    }

    /// Declares the counters that will be tied to their buffers, since the operand of a decoration must come before its
    /// target.
    pub fn start(&mut self, out: &mut Declarations) {
        if !self.options.stage_io.reflect {
            return;
        }
        let module = out.ir;
        let counter_of = |buffer| module.descriptor(buffer)?.counter;
        for counter in module.globals.handles().filter_map(counter_of).filter(|&counter| module.globals[counter].keep) {
            self.get(out, counter);
        }
        for function in module.functions.as_slice() {
            for inst in function.select(&|inst| matches!(inst.op, ir::Op::Counter)) {
                if let Some(counter) = function.global_behind(function.operand(inst, 0)).and_then(counter_of) {
                    self.get(out, counter);
                }
            }
        }
    }

    /// Declares what stays even if it is unused, and ties buffers to their counters for reflection.
    pub fn finish(&mut self, out: &mut Declarations) {
        let module = out.ir;
        for (id, _) in module.globals.iter().filter(|(_, global)| global.keep) {
            self.get(out, id);
        }
        for id in module.globals.handles().filter(|_| self.options.stage_io.reflect) {
            let counter = module.descriptor(id).and_then(|descriptor| self.declared(descriptor.counter?));
            if let (Some(buffer), Some(counter)) = (self.declared(id), counter) {
                // `OpDecorateId` came with SPIR-V 1.2, and with this extension.
                out.requirements.extension(tables::HLSL_FUNCTIONALITY);
                let operands = vec![
                    Operand::IdRef(buffer.id),
                    Operand::Decoration(Decoration::CounterBuffer),
                    Operand::IdRef(counter.id),
                ];
                out.writer.annotate(Op::DecorateId, operands);
            }
        }
    }
}

/// A variable in a storage class that inline SPIR-V names.
fn raw_variable(out: &mut Declarations, number: u32, ty: Type) -> Variable {
    let class = StorageClass::from_u32(number).unwrap_or_else(|| {
        out.refuse(format!("{number} is not a SPIR-V storage class"));
        StorageClass::Private
    });
    out.requirements.one_of(Operand::StorageClass(class).required_capabilities(), class);
    let element = out.ty(ty);
    Variable { id: declare_variable(out, class, element, None), class, element, image: None }
}

fn declare_variable(out: &mut Declarations, class: StorageClass, holds: Word, initializer: Option<Word>) -> Word {
    let pointer = out.pointer(class, holds);
    let mut operands = vec![Operand::StorageClass(class)];
    operands.extend(initializer.map(Operand::IdRef));
    out.writer.declare(Op::Variable, Some(pointer), operands)
}

/// Flattens the dimensions of `ty` into one array of `element`, since Vulkan's arrays of descriptors have only one.
fn descriptor_array(out: &mut Declarations, mut ty: Type, element: Word) -> Word {
    if !out.ir.types.is_aggregate(ty) {
        return element;
    }
    let mut count = Some(1_u32);
    while let TypeKind::Array { element, length } = out.ir.types.kind(ty) {
        count = count.zip(length).map(|(count, length)| count.saturating_mul(length));
        ty = element;
    }
    if count.is_none() {
        out.requirements.capability(Capability::RuntimeDescriptorArray);
    }
    out.array(element, count, None)
}
