//! Builds and takes apart composites in as few instructions as SPIR-V allows.

use rspirv::dr::Operand;
use spirv::{Op as Core, Word};

use super::Emitter;
use crate::ir::{Op, Type, Value};

/// The most indices that are put into one instruction. SPIR-V allows 255.
pub(super) const LONGEST_PATH: usize = 64;

impl Emitter<'_, '_> {
    /// Extracts the part at `index`, whose type is `ty`.
    pub(super) fn extract(&mut self, ty: Word, whole: Word, index: u32) -> Word {
        let operands = match self.code.definition(whole) {
            Some((Core::CompositeConstruct, parts)) if self.code.has_one_operand_a_part(whole) => {
                return parts[index as usize].unwrap_id_ref();
            }
            Some((Core::CompositeExtract, path)) if path.len() < LONGEST_PATH => {
                [path, &[Operand::LiteralBit32(index)]].concat()
            }
            _ => vec![Operand::IdRef(whole), Operand::LiteralBit32(index)],
        };
        self.compute(Core::CompositeExtract, ty, operands)
    }

    /// Builds a composite from one operand for each part.
    pub(super) fn assemble(&mut self, ty: Word, parts: Vec<Operand>) -> Word {
        let id = self.compute(Core::CompositeConstruct, ty, parts);
        self.code.note_one_operand_a_part(id);
        id
    }

    pub(super) fn construct(&mut self, ty: Type, parts: &[Value]) -> Word {
        let result = self.out.ty(ty);
        if !ty.is_vector() {
            let parts = self.operands(parts);
            return self.assemble(result, parts);
        }
        let mut operands = Vec::with_capacity(parts.len());
        let mut rest = parts;
        while let [first, ..] = rest {
            let (operand, width) = self.whole_vector(rest).unwrap_or((*first, 1));
            if width == parts.len() {
                return self.id(operand);
            }
            operands.push(Operand::IdRef(self.id(operand)));
            rest = &rest[width..];
        }
        self.compute(Core::CompositeConstruct, result, operands)
    }

    /// The vector and lane that `scalar` is taken from.
    fn lane_of(&self, scalar: Value) -> Option<(Value, usize)> {
        let (Op::Extract(lane), inst) = self.function.definition(scalar)? else { return None };
        let vector = self.function.operand(inst, 0);
        self.type_of(vector).is_vector().then_some((vector, lane as usize))
    }

    /// The vector whose lanes `scalars` start with, and its width.
    fn whole_vector(&self, scalars: &[Value]) -> Option<(Value, usize)> {
        let (vector, 0) = self.lane_of(scalars[0])? else { return None };
        let width = usize::from(self.type_of(vector).lane_count());
        let is_next = |lane| scalars.get(lane).and_then(|scalar| self.lane_of(*scalar)) == Some((vector, lane));
        (1..width).all(is_next).then_some((vector, width))
    }

    pub(super) fn shuffle(&mut self, ty: Type, vectors: &[Value], picks: [u8; 4]) -> Word {
        let count = usize::from(ty.lane_count());
        let (mut operands, mut lane) = (self.operands_after(Vec::with_capacity(2 + count), vectors), 0);
        while lane < count {
            operands.push(Operand::LiteralBit32(picks[lane] as u32));
            lane += 1;
        }
        let ty = self.out.ty(ty);
        self.compute(Core::VectorShuffle, ty, operands)
    }
}
