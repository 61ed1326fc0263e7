//! Emits handles. A handle names one descriptor of a global, and is loaded only where an instruction takes it.

use rspirv::dr::Operand;
use spirv::{Capability, Decoration, ImageFormat, Op as Core, StorageClass, Word};

use super::control::Scoped;
use super::pointers::{Memory, Path, Pointee};
use super::{Emitter, Slot};
use crate::back::spirv::writer::ids;
use crate::gpu::layout::LayoutKind;
use crate::gpu::resource::{Access, BufferKind, Dimension};
use crate::ir::{self, Function, GlobalId, Op, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub global: GlobalId,
    index: Option<Value>,
    pub is_non_uniform: bool,
    pointer: Option<usize>,
    loaded: Option<Scoped>,
    joined: Option<Joined>,
}

/// The last `OpSampledImage` of an image. SPIR-V lets only its own block use it.
#[derive(Clone, Copy)]
struct Joined {
    sampler: usize,
    block: Word,
    id: Word,
}

/// After this many passes, whatever a loop or a local carries counts as non-uniform, which is safe and ends the search.
const PRECISE_PASSES: u32 = 8;

/// For each instruction, whether it depends on an [`Op::NonUniform`]. Empty if there is none.
pub(super) fn find_non_uniform(function: &Function) -> Vec<bool> {
    if !function.may_hold(&|inst| matches!(inst.op, Op::NonUniform)) {
        return Vec::new();
    }
    let (order, first_local) = (function.order(), function.insts.len());
    let mut is_non_uniform = vec![false; first_local + function.locals.len()];
    for pass in 0.. {
        // Whether something has been marked that earlier code may depend on.
        let mut goes_back = false;
        for &inst in &order {
            let data = &function.insts[inst];
            is_non_uniform.as_mut_slice()[inst.0 as usize] |= matches!(data.op, Op::NonUniform);
            let mut index = 0;
            while index < data.operands.count as usize {
                let is_source = match function.operand(inst, index) {
                    Value::Inst(used) => is_non_uniform.as_slice()[used.0 as usize],
                    Value::Local(local) => is_non_uniform[first_local + local.0 as usize],
                    _ => false,
                };
                if is_source || (pass == PRECISE_PASSES && matches!(data.op, Op::Continue(_) | Op::Store)) {
                    let user = match (data.op, function.root(function.operand(inst, 0))) {
                        (Op::Store, Value::Local(local)) => first_local + local.0 as usize,
                        _ => function.receivers(inst).get(index).unwrap_or(&inst).0 as usize,
                    };
                    let is_new = !std::mem::replace(&mut is_non_uniform[user], true);
                    goes_back |= is_new && (user >= first_local || matches!(data.op, Op::Continue(_)));
                }
                index += 1;
            }
        }
        if !goes_back {
            break;
        }
    }
    is_non_uniform
}

/// The capabilities for indexing an array of these at run time: first for a uniform index, then for any other.
fn indexing_capabilities(handle: ir::Handle) -> Option<(Capability, Capability)> {
    use Capability::*;
    Some(match handle {
        ir::Handle::Image { kind, .. } => match (kind.dimension, kind.access) {
            (Dimension::Subpass, _) => (InputAttachmentArrayDynamicIndexing, InputAttachmentArrayNonUniformIndexing),
            (Dimension::Buffer, Access::Read) => {
                (UniformTexelBufferArrayDynamicIndexing, UniformTexelBufferArrayNonUniformIndexing)
            }
            (Dimension::Buffer, _) => {
                (StorageTexelBufferArrayDynamicIndexing, StorageTexelBufferArrayNonUniformIndexing)
            }
            (_, Access::Read) => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
            _ => (StorageImageArrayDynamicIndexing, StorageImageArrayNonUniformIndexing),
        },
        ir::Handle::Sampler => (SampledImageArrayDynamicIndexing, SampledImageArrayNonUniformIndexing),
        ir::Handle::Buffer { kind: BufferKind::Constant, .. } => {
            (UniformBufferArrayDynamicIndexing, UniformBufferArrayNonUniformIndexing)
        }
        ir::Handle::Buffer { .. } => (StorageBufferArrayDynamicIndexing, StorageBufferArrayNonUniformIndexing),
        ir::Handle::AccelerationStructure | ir::Handle::RayQuery => return None,
    })
}

impl Emitter<'_, '_> {
    pub(super) fn descriptor(&mut self, global: GlobalId, index: Option<Value>) -> usize {
        let mut is_non_uniform = false;
        if let Some(Value::Inst(index)) = index {
            is_non_uniform = self.is_non_uniform.get(index.0 as usize) == Some(&true);
            if is_non_uniform {
                self.out.requirements.capability(Capability::ShaderNonUniform);
            }
            if let Some((dynamic, non_uniform)) = indexing_capabilities(self.kind_of(global)) {
                self.out.requirements.capability(if is_non_uniform { non_uniform } else { dynamic });
            }
        }
        self.handles.push(Handle { global, index, is_non_uniform, pointer: None, loaded: None, joined: None });
        self.handles.len() - 1
    }

    pub(super) fn kind_of(&self, global: GlobalId) -> ir::Handle {
        let types = &self.out.ir.types;
        types.as_handle(types.innermost(self.out.ir.globals[global].ty)).expect("a handle")
    }

    pub(super) fn handle(&self, value: Value) -> usize {
        if let Value::Inst(inst) = value
            && let Slot::Handle(handle) = self.slots[inst.0 as usize]
        {
            return handle;
        }
        unreachable!("{value:?} has not been traced to a global")
    }

    /// The pointer to the descriptor.
    fn descriptor_pointer(&mut self, handle: usize) -> usize {
        let Handle { global, index, is_non_uniform, pointer, .. } = self.handles[handle];
        if let Some(known) = pointer {
            return known;
        }
        let variable = self.variables.used(self.out, global);
        let is_coherent = self.out.ir.descriptor(global).is_some_and(|descriptor| descriptor.globally_coherent);
        let coherence = (is_coherent && variable.class != StorageClass::UniformConstant).then(|| self.device_scope());
        let memory = Memory { is_non_uniform, coherence, ..Memory::of(variable.class) };
        let mut pointer = self.add_pointer(Path::Root(variable.id), Pointee::Other(variable.element), memory);
        if let Some(index) = index {
            let index = self.id(index);
            pointer = self.add_pointer(Path::Part { of: pointer, index }, Pointee::Other(variable.element), memory);
        }
        *self.handles[handle].pointer.insert(pointer)
    }

    /// The descriptor as its variable holds it, which may be an image with its sampler.
    pub(super) fn load_descriptor(&mut self, handle: usize) -> Word {
        if let Some(known) = self.flow.in_scope(self.handles[handle].loaded) {
            return known;
        }
        let pointer = self.descriptor_pointer(handle);
        let (ty, pointer) = (self.pointee_type(self.pointers[pointer].pointee), self.pointer_id(pointer));
        let id = self.compute_for(handle, Core::Load, ty, &[pointer]);
        self.handles[handle].loaded = self.flow.scoped(id);
        id
    }

    /// Emits an instruction, and marks it `NonUniform` if `handle` is.
    fn compute_for(&mut self, handle: usize, op: Core, ty: Word, operands: &[Word]) -> Word {
        let id = self.compute(op, ty, ids(operands));
        if self.handles[handle].is_non_uniform {
            self.code.decorate(id, Decoration::NonUniform);
        }
        id
    }

    /// What an instruction takes for the handle: an image without its sampler, or the pointer to a buffer or query.
    pub(super) fn handle_id(&mut self, handle: usize) -> Word {
        let global = self.handles[handle].global;
        if let ir::Handle::RayQuery | ir::Handle::Buffer { .. } = self.kind_of(global) {
            let pointer = self.descriptor_pointer(handle);
            return self.pointer_id(pointer);
        }
        let (loaded, variable) = (self.load_descriptor(handle), self.variables.get(self.out, global));
        match variable.image {
            Some(image) if image != variable.element => self.compute_for(handle, Core::Image, image, &[loaded]),
            _ => loaded,
        }
    }

    /// Joins an image and a sampler.
    pub(super) fn sampled_image(&mut self, image: usize, sampler: Option<usize>) -> Word {
        let Handle { global, index, joined, .. } = self.handles[image];
        let is_own = |sampler: &usize| {
            let sampler = self.handles[*sampler];
            self.out.ir.descriptor(sampler.global).is_some_and(|descriptor| descriptor.combined_with == Some(global))
                && (sampler.index == index || sampler.index.is_none())
        };
        let Some(sampler) = sampler.filter(|sampler| !is_own(sampler)) else { return self.load_descriptor(image) };
        let block = self.flow.reusing_block();
        if let Some(known) = joined.filter(|it| it.sampler == sampler && Some(it.block) == block) {
            return known.id;
        }
        let operands = [self.handle_id(image), self.handle_id(sampler)];
        let image_type = self.variables.get(self.out, global).image.expect("an image");
        let ty = self.out.writer.intern(Core::TypeSampledImage, None, &[image_type]);
        let decisive = if self.handles[sampler].is_non_uniform { sampler } else { image };
        let id = self.compute_for(decisive, Core::SampledImage, ty, &operands);
        self.handles[image].joined = block.map(|block| Joined { sampler, block, id });
        id
    }

    pub(super) fn buffer_contents(&mut self, handle: usize) -> usize {
        let descriptor = self.out.ir.descriptor(self.handles[handle].global);
        let layout = descriptor.and_then(|descriptor| descriptor.layout.as_deref()).expect("a buffer has a layout");
        let block = self.descriptor_pointer(handle);
        if !matches!(layout.kind, LayoutKind::Struct { .. }) {
            return self.only_member(block, layout);
        }
        let ty = self.pointee_type(self.pointers[block].pointee);
        self.add_pointer(self.pointers[block].path, Pointee::Block(layout, ty), self.pointers[block].memory)
    }

    pub(super) fn counter(&mut self, handle: usize) -> usize {
        let buffer = self.handles[handle];
        let Some(global) = self.out.ir.descriptor(buffer.global).and_then(|descriptor| descriptor.counter) else {
            let name = &self.out.ir.globals[buffer.global].name;
            self.reports.error(self.out.requirements.span, format!("`{name}` has no counter"));
            return self.descriptor_pointer(handle);
        };
        self.handles.push(Handle { global, pointer: None, loaded: None, ..buffer });
        let block = self.descriptor_pointer(self.handles.len() - 1);
        let index = self.out.u32(0);
        self.add_pointer(Path::Part { of: block, index }, Pointee::Plain(Type::I32), self.pointers[block].memory)
    }

    pub(super) fn buffer_length(&mut self, buffer: Value) -> Word {
        let (block, ty) = (self.id(buffer), self.out.ty(Type::U32));
        self.compute(Core::ArrayLength, ty, vec![Operand::IdRef(block), Operand::LiteralBit32(0)])
    }

    pub(super) fn texel_pointer(&mut self, texel: Type, operands: &[Value]) -> usize {
        let handle = self.handle(operands[0]);
        let format = self.out.ir.descriptor(self.handles[handle].global).expect("a resource").format;
        if !matches!(
            format,
            ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R64i | ImageFormat::R64ui
        ) {
            let message = format!(
                "an atomic needs a texture of one 32- or 64-bit channel, and this one's format is `{format:?}`"
            );
            self.reports.error(self.out.requirements.span, message).help("give it the texel type `uint`, `int` or `float`, or state a format such as `[[vk::image_format(\"r32ui\")]]`");
        }
        let (image, pointee) = (self.descriptor_pointer(handle), self.out.ty(texel));
        let operands = [self.pointer_id(image), self.id(operands[1]), self.id(operands[2])];
        let ty = self.out.pointer(StorageClass::Image, pointee);
        let id = self.compute_for(handle, Core::ImageTexelPointer, ty, &operands);
        self.add_pointer(Path::Root(id), Pointee::Plain(texel), Memory::of(StorageClass::Image))
    }
}
