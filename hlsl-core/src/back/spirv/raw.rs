//! Writes what inline SPIR-V declares: its types, decorations and capabilities.
//!
//! The numbers are the source's own. Those that SPIR-V's grammar knows bring their requirements, and an opcode or a
//! capability that is newer than the grammar is written unchecked.

use rspirv::dr::Operand;
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind};
use rustc_hash::FxHashMap;
use spirv::{Capability, Decoration, ImageFormat, Op, StorageClass, Word};

use super::layouts::Role;
use super::requirements::Version;
use super::tables;
use super::types::{Declarations, literal_words};
use super::writer::{ids, with_literals};
use crate::base::limits;
use crate::base::source::Span;
use crate::gpu::raw::{RawDecoration, RawOperand, RawRequirements, RawTypeId};
use crate::ir::{Handle, RawDeclaration, Type, TypeKind};

#[derive(Default)]
pub(super) struct RawTypes {
    states: FxHashMap<RawTypeId, State>,
    /// How many declarations are under way, one inside another.
    depth: usize,
    /// The first thing that cannot be written, and where.
    pub refusal: Option<(Span, String)>,
}

#[derive(Clone, Copy)]
enum State {
    Begun,
    /// It is a pointer that its own pointee has needed, so its id is taken before its declaration.
    Forwarded(Word),
    Declared(Word),
}

/// Whether the operands of a decoration or a mode are ids.
pub(super) fn takes_ids(operands: &[LogicalOperand]) -> bool {
    operands.iter().any(|operand| matches!(operand.kind, OperandKind::IdRef | OperandKind::IdScope))
}

impl Declarations<'_> {
    pub fn refuse(&mut self, message: String) {
        self.raw.refusal.get_or_insert((self.requirements.span, message));
    }

    pub fn raw_requirements(&mut self, requirements: &RawRequirements) {
        for &number in &requirements.capabilities {
            match Capability::from_u32(number) {
                Some(capability) => self.requirements.capability(capability),
                None if self.requirements.unknown_capabilities.contains(&number) => {}
                None => self.requirements.unknown_capabilities.push(number),
            }
        }
        for name in &requirements.extensions {
            self.requirements.named_extension(name);
            if !self.requirements.stated_extensions.contains(name) {
                self.requirements.stated_extensions.push(name.clone());
            }
        }
    }

    /// Declares the constants that a decoration takes, which must come before its target.
    pub fn declare_operands(&mut self, RawDecoration { decoration, literals }: &RawDecoration) {
        if !literals.is_empty() && takes_ids(&Operand::Decoration(*decoration).additional_operands()) {
            literals.iter().for_each(|&value| _ = self.u32(value));
        }
    }

    pub fn raw_decoration(&mut self, target: Word, raw: &RawDecoration) {
        self.decorate_part(target, None, raw);
    }

    /// Decorates `target`, or one of its members.
    pub fn decorate_part(&mut self, target: Word, member: Option<u32>, raw: &RawDecoration) {
        let RawDecoration { decoration, literals } = raw;
        let operand = Operand::Decoration(*decoration);
        self.requirements.capabilities(tables::capabilities_of_decoration(*decoration));
        self.requirements.one_of(operand.required_capabilities(), decoration);
        let expected = operand.additional_operands();
        let first =
            [Operand::IdRef(target)].into_iter().chain(member.map(Operand::LiteralBit32)).chain([operand]).collect();
        if takes_ids(&expected) && member.is_some() {
            self.refuse(format!("`{decoration:?}` takes ids, so SPIR-V cannot put it on a member"));
        } else if takes_ids(&expected) {
            self.requirements.at_least(Version::V1_3, "a decoration that takes ids");
            let constants: Vec<_> = literals.iter().map(|&value| self.u32(value)).collect();
            self.writer.annotate(Op::DecorateId, [first, ids(&constants)].concat());
        } else if !expected.is_empty() && expected.iter().all(|it| it.kind == OperandKind::LiteralString) {
            match decoration {
                Decoration::UserTypeGOOGLE => self.requirements.named_extension("SPV_GOOGLE_user_type"),
                _ => self.requirements.extension(tables::HLSL_FUNCTIONALITY),
            }
            if self.requirements.version < Version::V1_4 {
                self.requirements.extension(tables::HLSL_FUNCTIONALITY);
            }
            let op = member.map_or(Op::DecorateString, |_| Op::MemberDecorateString);
            self.writer.annotate(op, with_literals(first, literals));
        } else {
            self.writer.annotate(member.map_or(Op::Decorate, |_| Op::MemberDecorate), with_literals(first, literals));
        }
    }

    /// The type of a value that inline SPIR-V takes or gives. Unlike any other value, it may be a resource.
    pub fn raw_operand_type(&mut self, ty: Type) -> Word {
        match self.ir.types.kind(ty) {
            TypeKind::Handle(Handle::Image { kind, texel }) => {
                let image = self.image(kind, texel, ImageFormat::Unknown, 2);
                if kind.combined { self.writer.intern(Op::TypeSampledImage, None, &[image]) } else { image }
            }
            TypeKind::Handle(Handle::Sampler) => self.writer.intern(Op::TypeSampler, None, &[]),
            TypeKind::Handle(Handle::AccelerationStructure) => {
                self.require_acceleration_structures();
                self.writer.intern(Op::TypeAccelerationStructureKHR, None, &[])
            }
            TypeKind::Handle(Handle::RayQuery) => {
                self.requirements.capability(Capability::RayQueryKHR);
                self.writer.intern(Op::TypeRayQueryKHR, None, &[])
            }
            _ => self.ty(ty),
        }
    }

    fn require_acceleration_structures(&mut self) {
        if !self.requirements.capabilities.contains(&Capability::RayTracingKHR) {
            self.requirements.capability(Capability::RayQueryKHR);
        }
    }

    pub fn raw_type(&mut self, id: RawTypeId) -> Word {
        let declaration = &self.ir.raw_types[&id];
        match self.raw.states.get(&id) {
            Some(&(State::Declared(known) | State::Forwarded(known))) => return known,
            Some(State::Begun) if declaration.pointee.is_some() => return self.forward_pointer(id),
            None if self.raw.depth < limits::TYPE_DEPTH => {}
            _ => {
                self.refuse("a SPIR-V type holds itself, or nests too deeply".into());
                return self.ty(Type::U32);
            }
        }
        self.raw.states.insert(id, State::Begun);
        self.raw.depth += 1;
        let operands = self.raw_operands(declaration);
        self.raw.depth -= 1;
        let declared = match self.raw.states[&id] {
            State::Forwarded(pointer) => {
                let operands = with_literals(Vec::new(), &operands);
                let instruction = self.writer.instruction(Op::TypePointer, None, Some(pointer), operands);
                self.writer.module.types_global_values.push(instruction);
                pointer
            }
            _ => self.declare_raw_type(declaration.instruction.opcode, operands),
        };
        self.raw.states.insert(id, State::Declared(declared));
        declared
    }

    fn forward_pointer(&mut self, id: RawTypeId) -> Word {
        let pointer = self.writer.id();
        let operands = vec![Operand::IdRef(pointer), Operand::StorageClass(StorageClass::PhysicalStorageBuffer)];
        let instruction = self.writer.statement(Op::TypeForwardPointer, operands);
        self.writer.module.types_global_values.push(instruction);
        self.raw.states.insert(id, State::Forwarded(pointer));
        pointer
    }

    fn raw_operands(&mut self, declaration: &RawDeclaration) -> Vec<Word> {
        let mut words = Vec::new();
        for &operand in &declaration.instruction.operands {
            match (operand, &declaration.pointee) {
                (RawOperand::Type(_), Some(layout)) => {
                    self.requirements.capability(Capability::PhysicalStorageBufferAddresses);
                    self.require_narrow_storage(layout, StorageClass::PhysicalStorageBuffer, Role::Nested);
                    words.push(self.laid_out(layout));
                }
                (RawOperand::Type(ty), None) => words.push(self.raw_operand_type(ty)),
                (RawOperand::Constant(number), _) => words.push(self.number(number)),
                (RawOperand::Literal(number), _) => words.extend(literal_words(number)),
            }
        }
        words
    }

    fn declare_raw_type(&mut self, opcode: u32, mut operands: Vec<Word>) -> Word {
        let Some(op) = Op::from_u32(opcode) else {
            operands.push(self.unknown_opcode(opcode));
            return self.writer.intern(Op::Nop, None, &operands);
        };
        let class = INSTRUCTION_TABLE.get(op);
        if !class.opname.starts_with("Type") {
            self.refuse(format!("`Op{}` does not declare a type", class.opname));
        }
        match op {
            Op::TypeAccelerationStructureKHR => self.require_acceleration_structures(),
            _ => self.requirements.one_of(class.capabilities.into(), op),
        }
        match (op, &operands[..]) {
            (Op::TypeInt, [8, _]) => self.requirements.capability(Capability::Int8),
            (Op::TypeInt, [16, _]) => self.requirements.capability(Capability::Int16),
            (Op::TypeInt, [64, _]) => self.requirements.capability(Capability::Int64),
            (Op::TypeFloat, [16]) => self.requirements.capability(Capability::Float16),
            (Op::TypeFloat, [64]) => self.requirements.capability(Capability::Float64),
            _ => {}
        }
        self.writer.intern(op, None, &operands)
    }

    /// Returns the last operand for an `OpNop` that stands for `opcode`. See [`restore_unknown_opcodes`].
    pub fn unknown_opcode(&mut self, opcode: u32) -> Word {
        if opcode > 0xffff {
            self.refuse(format!("SPIR-V has no opcode {opcode}"));
        }
        self.writer.has_unknown_opcodes = true;
        opcode
    }
}

/// rspirv cannot hold an opcode that it does not know, so such an instruction is written as an `OpNop` whose last
/// operand is the opcode. This gives each its real form.
pub(super) fn restore_unknown_opcodes(words: &[Word]) -> Vec<Word> {
    const HEADER: usize = 5;
    let (mut restored, mut rest) = (words[..HEADER].to_vec(), &words[HEADER..]);
    while let Some(&first) = rest.first() {
        let instruction;
        (instruction, rest) = rest.split_at(first as usize >> 16);
        match *instruction {
            [_, ref operands @ .., opcode] if first & 0xffff == Op::Nop as Word => {
                restored.push((operands.len() as Word + 1) << 16 | opcode);
                restored.extend(operands);
            }
            _ => restored.extend(instruction),
        }
    }
    restored
}
