//! Emits operators, math functions, conversions and selections.

use spirv::{Capability, Op as Core, PackedVectorFormat, Word};

use super::Emitter;
use crate::back::spirv::opcodes::{self, MathOpcode};
use crate::back::spirv::requirements::Version;
use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::gpu::operation::Math;
use crate::ir::{Op, Type, Value};

impl Emitter<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, ty: Type, x: Value) -> Word {
        let opcode = match (op, ty.lane_kind()) {
            (UnaryOp::Negate, kind) if kind.is_float() => Core::FNegate,
            (UnaryOp::Negate, _) => Core::SNegate,
            (UnaryOp::Not, NumberKind::Bool) => Core::LogicalNot,
            (UnaryOp::Not, _) => Core::Not,
        };
        self.plain(opcode, ty, &[x])
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: Value, right: Value) -> Word {
        let kind = self.type_of(left).lane_kind();
        if matches!(op, BinaryOp::Multiply) && kind.is_float() && ty.is_vector() {
            for (vector, factor) in [(left, right), (right, left)] {
                if let Some(scalar) = self.splatted(factor) {
                    return self.plain(Core::VectorTimesScalar, ty, &[vector, scalar]);
                }
            }
        }
        let opcode = opcodes::binary(op, kind);
        if kind.is_integer() && !matches!(opcode, Core::UDiv | Core::UMod) {
            return self.plain(opcode, ty, &[self.of_either_sign(left), self.of_either_sign(right)]);
        }
        self.plain(opcode, ty, &[left, right])
    }

    pub(super) fn math(&mut self, op: Math, ty: Type, operands: &[Value]) -> Word {
        match opcodes::math(op, ty.lanes().map_or(NumberKind::F32, |lanes| lanes.kind)) {
            MathOpcode::Core(opcode @ (Core::SDot | Core::UDot)) => {
                self.out.requirements.capabilities(&[Capability::DotProduct, Capability::DotProductInput4x8BitPacked]);
                let format = Value::Literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
                self.plain(opcode, ty, &[operands[0], operands[1], format])
            }
            MathOpcode::Core(opcode) => self.plain(opcode, ty, operands),
            MathOpcode::Swapped(opcode) => self.plain(opcode, ty, &[operands[1], operands[0]]),
            MathOpcode::Glsl(opcode) => self.glsl(opcode, ty, operands),
        }
    }

    /// Looks through a cast that only changes the sign of `integer`. An opcode says for itself how to read its
    /// operands, so the cast can go. naga goes by the operand's type instead, so it keeps the cast.
    pub(super) fn of_either_sign(&self, integer: Value) -> Value {
        if let Some((Op::Bitcast, cast)) = self.function.definition(integer)
            && let original = self.function.operand(cast, 0)
            && let (from, to) = (self.type_of(original).lane_kind(), self.function.insts[cast].ty.lane_kind())
            && from.is_integer()
            && to.is_integer()
            && from.bits() == to.bits()
            && self.options.target_features().native_spirv
        {
            return original;
        }
        integer
    }

    /// The scalar that a vector has in every lane, if it is built that way.
    fn splatted(&self, vector: Value) -> Option<Value> {
        let (Op::Construct, inst) = self.function.definition(vector)? else { return None };
        let lanes = self.function.operands(inst);
        lanes.iter().all(|lane| *lane == lanes[0]).then_some(lanes[0])
    }

    pub(super) fn select(&mut self, ty: Type, operands: &[Value]) -> Word {
        let scalar = self.splatted(operands[0]).filter(|_| self.out.requirements.version >= Version::V1_4);
        self.plain(Core::Select, ty, &[scalar.unwrap_or(operands[0]), operands[1], operands[2]])
    }

    pub(super) fn convert(&mut self, x: Word, from: Type, to: Type) -> Word {
        let (source, target) = (from.lane_kind(), to.lane_kind());
        let opcode = match (source, target) {
            _ if source == target => return x,
            (NumberKind::Bool, _) => {
                let [zero, one] = [0, 1].map(|value| self.out.filled(to, Number::int(target, value)));
                return self.compute_from(Core::Select, to, &[x, one, zero]);
            }
            (_, NumberKind::Bool) => {
                let zero = self.out.filled(from, Number::zero(source));
                return self.compute_from(opcodes::binary(BinaryOp::NotEqual, source), to, &[x, zero]);
            }
            _ if source.is_float() && target.is_float() => Core::FConvert,
            _ if source.is_float() && target.is_signed() => Core::ConvertFToS,
            _ if source.is_float() => Core::ConvertFToU,
            _ if target.is_float() && source.is_signed() => Core::ConvertSToF,
            _ if target.is_float() => Core::ConvertUToF,
            _ if source.bits() == target.bits() => Core::Bitcast,
            _ if source.is_unsigned() && target.is_unsigned() => Core::UConvert,
            _ if source.is_signed() || source.bits() > target.bits() => Core::SConvert,
            // `OpUConvert` gives only unsigned types.
            _ => {
                let widened = self.compute_from(Core::UConvert, to.with_kind(target.unsigned()), &[x]);
                return self.compute_from(Core::Bitcast, to, &[widened]);
            }
        };
        self.compute_from(opcode, to, &[x])
    }
}
