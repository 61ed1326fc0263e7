//! Follows pointers through the layouts of buffers, and makes each one a single access chain where it is used.

use rspirv::dr::Operand;
use spirv::{Capability, Decoration, Op as Core, Scope, StorageClass, Word};

use super::control::Scoped;
use super::{Emitter, Slot};
use crate::back::spirv::layouts::{Role, matrix_format};
use crate::gpu::layout::{Layout, LayoutKind};
use crate::ir::{Op, Space, Type, Value};

#[derive(Clone, Copy)]
pub(super) struct Pointer<'m> {
    pub path: Path,
    pub pointee: Pointee<'m>,
    pub memory: Memory,
    pub id: Option<Scoped>,
}

#[derive(Clone, Copy)]
pub(super) enum Path {
    Root(Word),
    Part { of: usize, index: Word },
}

#[derive(Clone, Copy)]
pub(super) enum Pointee<'m> {
    /// A value with no layout of its own. In a buffer that is a scalar or vector.
    Plain(Type),
    Laid(&'m Layout),
    /// The struct that is a constant buffer's contents, with its own type.
    Block(&'m Layout, Word),
    /// A type that only SPIR-V has: a descriptor, or the struct around a buffer's contents.
    Other(Word),
}

/// How the memory behind a pointer is accessed. Only the alignment differs between the parts of one variable.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    pub class: StorageClass,
    pub is_non_uniform: bool,
    /// The scope in which its writes are made visible, if it is coherent.
    pub coherence: Option<Scope>,
    /// This is 0 outside physical storage.
    pub alignment: u32,
}

impl Memory {
    pub fn of(class: StorageClass) -> Self {
        let coherence = matches!(class, StorageClass::Workgroup).then_some(Scope::Workgroup);
        Self { class, is_non_uniform: false, coherence, alignment: 0 }
    }

    /// The same memory, for a part that lies some multiple of `step` bytes further on.
    fn after(self, step: u32) -> Self {
        Self {
            alignment: if step == 0 { self.alignment } else { self.alignment.min(1 << step.trailing_zeros()) },
            ..self
        }
    }
}

impl<'m> Emitter<'_, 'm> {
    pub(super) fn add_pointer(&mut self, path: Path, pointee: Pointee<'m>, memory: Memory) -> usize {
        self.pointers.push(Pointer { path, pointee, memory, id: None });
        self.pointers.len() - 1
    }

    pub(super) fn pointer(&mut self, value: Value) -> usize {
        let (id, class) = match value {
            Value::Inst(inst) => match self.slots.as_slice()[inst.0 as usize] {
                Slot::Pointer(pointer) => return pointer,
                _ => unreachable!("{inst:?} gives no pointer"),
            },
            Value::Global(global) => {
                let variable = self.variables.used(self.out, global);
                (variable.id, variable.class)
            }
            _ => (self.id(value), StorageClass::Function),
        };
        self.add_pointer(Path::Root(id), Pointee::Plain(self.type_of(value)), Memory::of(class))
    }

    /// Follows an instruction that gives a pointer of type `ty`.
    pub(super) fn derive_pointer(&mut self, op: Op, ty: Type, operands: &[Value]) -> usize {
        let pointee = self.out.ir.types.pointee(ty);
        match op {
            Op::Access => {
                let whole = self.pointer(operands[0]);
                self.part(whole, self.of_either_sign(operands[1]), pointee)
            }
            Op::Contents => self.buffer_contents(self.handle(operands[0])),
            Op::Counter => self.counter(self.handle(operands[0])),
            Op::TexelPointer => self.texel_pointer(pointee, operands),
            Op::Dereference { layout, alignment } => {
                self.dereference(operands[0], &self.out.ir.layouts[layout], alignment)
            }
            _ => unreachable!("{op:?} gives no pointer"),
        }
    }

    /// `part` is the IR's type for what the new pointer points to.
    fn part(&mut self, of: usize, index: Value, part: Type) -> usize {
        let Pointer { pointee, memory, .. } = self.pointers.as_slice()[of];
        let (pointee, step) = match pointee {
            Pointee::Plain(whole) if whole.has_lanes() => (Pointee::Plain(part), whole.lane_kind().bytes()),
            Pointee::Plain(_) => (Pointee::Plain(part), 0),
            Pointee::Laid(layout) | Pointee::Block(layout, _) => match &layout.kind {
                LayoutKind::Struct { members, .. } => {
                    let member =
                        &members[self.out.ir.constants.as_number(index).expect("a member's number").bits as usize];
                    (Pointee::Laid(&member.layout), member.offset)
                }
                LayoutKind::Array { element, stride, .. } => (Pointee::Laid(element), *stride),
                _ => (Pointee::Plain(part), part.lane_kind().bytes()),
            },
            Pointee::Other(_) => return of,
        };
        let index = self.id(index);
        self.add_pointer(Path::Part { of, index }, pointee, memory.after(step))
    }

    fn dereference(&mut self, address: Value, layout: &'m Layout, alignment: u32) -> usize {
        self.out.requirements.capability(Capability::PhysicalStorageBufferAddresses);
        self.out.require_narrow_storage(layout, StorageClass::PhysicalStorageBuffer, Role::Nested);
        let alignment = if alignment == 0 { layout.alignment } else { alignment };
        if !alignment.is_power_of_two() {
            self.reports.error(
                self.out.requirements.span,
                format!("an alignment must be a power of two, and {alignment} is none"),
            );
        }
        let memory = Memory { alignment, ..Memory::of(StorageClass::PhysicalStorageBuffer) };
        // Only a member can say how its matrices lie.
        let wrapper = matrix_format(layout).map(|_| self.out.outermost(layout, Role::Nested, ""));
        let pointee = wrapper.map_or(Pointee::Laid(layout), Pointee::Other);
        let pointee_type = self.pointee_type(pointee);
        let (ty, address) = (self.out.pointer(memory.class, pointee_type), self.id(address));
        let id = self.compute(Core::ConvertUToPtr, ty, vec![Operand::IdRef(address)]);
        let root = self.add_pointer(Path::Root(id), pointee, memory);
        if wrapper.is_some() { self.only_member(root, layout) } else { root }
    }

    /// Steps from the struct that is wrapped around `layout` to its only member.
    pub(super) fn only_member(&mut self, wrapper: usize, layout: &'m Layout) -> usize {
        let index = self.out.u32(0);
        self.add_pointer(Path::Part { of: wrapper, index }, Pointee::Laid(layout), self.pointers[wrapper].memory)
    }

    pub(super) fn pointee_type(&mut self, pointee: Pointee) -> Word {
        match pointee {
            Pointee::Plain(ty) => self.out.ty(ty),
            Pointee::Laid(layout) => self.out.laid_out(layout),
            Pointee::Other(ty) | Pointee::Block(_, ty) => ty,
        }
    }

    pub(super) fn pointer_id(&mut self, pointer: usize) -> Word {
        let Pointer { mut path, pointee, memory, id } = self.pointers.as_slice()[pointer];
        if let Some(known) = self.flow.in_scope(id) {
            return known;
        }
        let mut operands = Vec::new();
        let root = loop {
            match path {
                Path::Root(root) => break root,
                Path::Part { of, index } => {
                    operands.push(Operand::IdRef(index));
                    path = self.pointers.as_slice()[of].path;
                }
            }
        };
        if operands.is_empty() {
            return root;
        }
        if operands.len() > 255 {
            self.out.writer.too_long = Some(Core::AccessChain);
        }
        operands.push(Operand::IdRef(root));
        operands.reverse();
        let pointee = self.pointee_type(pointee);
        let ty = self.out.pointer(memory.class, pointee);
        let id = self.compute(Core::AccessChain, ty, operands);
        if memory.is_non_uniform {
            self.code.decorate(id, Decoration::NonUniform);
        }
        self.pointers[pointer].id = self.flow.scoped(id);
        id
    }

    /// Whether loading `pointer` gives a specialization constant, which is then its id.
    pub(super) fn is_specialization(&self, pointer: Value) -> bool {
        matches!(pointer, Value::Global(global) if matches!(self.out.ir.globals[global].space, Space::Specialization { .. }))
    }
}
