//! Reads a finished module, and lists what it does that its capabilities do not tell: which memory an atomic operation
//! works on, which types pass between lanes, which clock is read, and so on.
//!
//! It reads the instructions and not the IR, so inline SPIR-V counts like any other.

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module};
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, Scope, StorageClass, Word};

use crate::base::handle::table;

/// One thing that a module does, and that a device may not allow.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// An execution mode, with its first argument.
    Mode(ExecutionMode, Option<u32>),
    BuiltIn(BuiltIn),
    SecondBlendSource,
    Atomic(Atomic),
    /// A wave operation on values of this type, or on vectors of it.
    BetweenLanes(Scalar),
    QuadOperation,
    DeviceClock,
    SubgroupClock,
    TerminateInvocation,
}

#[derive(Clone, Copy)]
pub(crate) struct Atomic {
    pub kind: AtomicKind,
    pub memory: StorageClass,
    pub value: Scalar,
}

#[derive(Clone, Copy)]
pub(crate) enum AtomicKind {
    FloatAdd,
    FloatMinMax,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) struct Scalar {
    pub is_float: bool,
    pub bits: u32,
}

pub(super) fn uses(module: &Module) -> Vec<Use> {
    let mut uses: Vec<_> = module.execution_modes.iter().filter_map(mode).collect();
    uses.extend(module.annotations.iter().filter_map(decoration));
    let definitions = &mut Definitions { module, by_id: Vec::new() };
    for block in module.functions.iter().flat_map(|function| &function.blocks) {
        let mut rest = &block.instructions[..];
        while let [instruction, later @ ..] = rest {
            rest = later;
            // Most instructions are older than any that needs a feature.
            if instruction.class.opcode as u32 >= Op::AtomicLoad as u32 {
                let is_quad = is_between(instruction, Op::GroupNonUniformQuadBroadcast, Op::GroupNonUniformQuadSwap);
                uses.extend(is_quad.then_some(Use::QuadOperation));
                uses.extend(operation(instruction, definitions));
            }
        }
    }
    uses
}

fn mode(instruction: &Instruction) -> Option<Use> {
    Some(Use::Mode(ExecutionMode::from_u32(word(instruction, 1)?)?, word(instruction, 2)))
}

fn decoration(instruction: &Instruction) -> Option<Use> {
    if instruction.class.opcode != Op::Decorate || instruction.operands.len() != 3 {
        return None;
    }
    match (Decoration::from_u32(word(instruction, 1)?)?, word(instruction, 2)?) {
        (Decoration::Index, 1) => Some(Use::SecondBlendSource),
        (Decoration::BuiltIn, builtin) => BuiltIn::from_u32(builtin).map(Use::BuiltIn),
        _ => None,
    }
}

fn operation(it: &Instruction, definitions: &mut Definitions) -> Option<Use> {
    use Op::*;
    match it.class.opcode {
        AtomicFAddEXT => atomic(AtomicKind::FloatAdd, it, definitions),
        AtomicFMinEXT | AtomicFMaxEXT => atomic(AtomicKind::FloatMinMax, it, definitions),
        _ if is_between(it, AtomicLoad, AtomicXor) => atomic(AtomicKind::Other, it, definitions),
        GroupNonUniformRotateKHR | GroupNonUniformPartitionEXT => between_lanes(it, definitions),
        _ if is_between(it, GroupNonUniformElect, GroupNonUniformQuadSwap) => between_lanes(it, definitions),
        ReadClockKHR => {
            let is_device = word(definitions.get(word(it, 0)?)?, 0)? == Scope::Device as u32;
            Some(if is_device { Use::DeviceClock } else { Use::SubgroupClock })
        }
        TerminateInvocation => Some(Use::TerminateInvocation),
        _ => None,
    }
}

fn atomic(kind: AtomicKind, instruction: &Instruction, definitions: &mut Definitions) -> Option<Use> {
    let pointer = definitions.type_of(word(instruction, 0)?)?;
    let pointee = definitions.get(word(pointer, 1)?)?;
    let memory = StorageClass::from_u32(word(pointer, 0)?)?;
    Some(Use::Atomic(Atomic { kind, memory, value: definitions.scalar(pointee)? }))
}

fn between_lanes(instruction: &Instruction, definitions: &mut Definitions) -> Option<Use> {
    let ty = match instruction.class.opcode {
        Op::GroupNonUniformAllEqual => definitions.type_of(word(instruction, 1)?)?,
        Op::GroupNonUniformPartitionEXT => definitions.type_of(word(instruction, 0)?)?,
        _ => definitions.get(instruction.result_type?)?,
    };
    definitions.scalar(ty).map(Use::BetweenLanes)
}

fn is_between(instruction: &Instruction, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(instruction.class.opcode as u32))
}

/// The first word of an operand. The emitter does not always give operands their grammar's kind, so only words count.
fn word(instruction: &Instruction, operand: usize) -> Option<Word> {
    instruction.operands.get(operand)?.assemble().first().copied()
}

/// A module, with the instruction that defines each id. That index is built when it is first needed.
struct Definitions<'m> {
    module: &'m Module,
    by_id: Vec<Option<&'m Instruction>>,
}

impl<'m> Definitions<'m> {
    fn get(&mut self, id: Word) -> Option<&'m Instruction> {
        if self.by_id.is_empty() {
            self.by_id = table(None, self.module.header.as_ref()?.bound as usize);
            for instruction in self.module.all_inst_iter() {
                if let Some(id) = instruction.result_id {
                    self.by_id[id as usize] = Some(instruction);
                }
            }
        }
        *self.by_id.get(id as usize)?
    }

    fn type_of(&mut self, value: Word) -> Option<&'m Instruction> {
        let ty = self.get(value)?.result_type?;
        self.get(ty)
    }

    /// The scalar type of `ty`, which is a scalar or a vector.
    fn scalar(&mut self, ty: &'m Instruction) -> Option<Scalar> {
        match ty.class.opcode {
            Op::TypeVector => self.get(word(ty, 0)?).and_then(|lane| self.scalar(lane)),
            Op::TypeInt | Op::TypeFloat => {
                Some(Scalar { is_float: ty.class.opcode == Op::TypeFloat, bits: word(ty, 0)? })
            }
            _ => None,
        }
    }
}
