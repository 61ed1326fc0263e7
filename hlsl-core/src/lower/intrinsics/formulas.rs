//! Spells out the lane-wise intrinsics that no single operation computes.

use super::lanes::with_constant;
use super::{Results, bits, filled_like, map_lanes};
use crate::gpu::number::{BinaryOp, NumberKind, UnaryOp};
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, Precision, Value};
use crate::language::intrinsics::Formula;

pub(super) fn apply(builder: &mut Builder, formula: Formula, inputs: &[Value]) -> Results {
    let x = inputs[0];
    let ty = builder.type_of(x);
    let kind = ty.lane_kind();
    let value = match formula {
        Formula::Sign => {
            let sign = if kind.is_unsigned() {
                builder.convert(x, NumberKind::Bool)
            } else {
                builder.math(Math::Sign, inputs)
            };
            builder.convert(sign, NumberKind::I32)
        }
        Formula::Saturate => {
            let operands = [x, filled_like(builder, x, 0.0), filled_like(builder, x, 1.0)];
            builder.math(Math::Clamp, &operands)
        }
        Formula::Reciprocal => {
            let one = filled_like(builder, x, 1.0);
            builder.binary(BinaryOp::Divide, one, x)
        }
        Formula::Log10 => {
            let log2 = builder.math(Math::Log2, inputs);
            with_constant(builder, BinaryOp::Multiply, log2, std::f64::consts::LOG10_2)
        }
        Formula::Ldexp => {
            let scale = builder.math(Math::Exp2, &inputs[1..]);
            builder.binary(BinaryOp::Multiply, x, scale)
        }
        Formula::MultiplyAdd => multiply_add(builder, inputs),
        Formula::Modf => return both_results(builder, Math::Modf, x, ty).into(),
        Formula::Frexp => {
            let [mantissa, exponent] = both_results(builder, Math::Frexp, x, ty.with_kind(NumberKind::I32));
            return vec![mantissa, builder.convert(exponent, kind)];
        }
        Formula::SinCos => return vec![builder.math(Math::Sin, inputs), builder.math(Math::Cos, inputs)],
        Formula::IsFinite => {
            let bools = ty.with_kind(NumberKind::Bool);
            let [is_nan, is_infinite] = [Math::IsNan, Math::IsInf].map(|op| builder.emit(Op::Math(op), bools, inputs));
            let either = builder.binary(BinaryOp::Or, is_nan, is_infinite);
            builder.emit(Op::Unary(UnaryOp::Not), bools, &[either])
        }
        Formula::IsNormal => bits::is_normal(builder, x),
        Formula::CountBits => bits::count(builder, x),
        Formula::ReverseBits => bits::reverse(builder, x),
        Formula::FirstBitHigh => bits::highest(builder, x),
        Formula::FirstBitLow => bits::lowest(builder, x),
        Formula::HalfToFloat => map_lanes(builder, x, bits::half_to_float),
        Formula::FloatToHalf => map_lanes(builder, x, bits::float_to_half),
        Formula::JoinDouble => bits::join(builder, x, inputs[1], NumberKind::F64),
        Formula::SplitDouble => return bits::halves(builder, x).into(),
    };
    vec![value]
}

/// `mad` is the same wherever it is written, so a driver may not merge it with the operations around it.
fn multiply_add(builder: &mut Builder, inputs: &[Value]) -> Value {
    let outer = std::mem::replace(&mut builder.precision, Precision::Precise);
    let value = if builder.type_of(inputs[0]).lane_kind().is_float() {
        builder.math(Math::Fma, inputs)
    } else {
        let product = builder.binary(BinaryOp::Multiply, inputs[0], inputs[1]);
        builder.binary(BinaryOp::Add, product, inputs[2])
    };
    builder.precision = outer;
    value
}

/// Calls a function that returns a pair of `x`'s type and `second`, and takes the pair apart.
fn both_results(builder: &mut Builder, op: Math, x: Value, second: ir::Type) -> [Value; 2] {
    let first = builder.type_of(x);
    let ty = builder.module.types.pair(first, second);
    let pair = builder.emit(Op::Math(op), ty, &[x]);
    [builder.extract(pair, 0), builder.extract(pair, 1)]
}
