//! The intrinsics that work on each lane of a scalar or vector alone.

use spirv::GlslStd450Op as Glsl;

use super::{Results, bits, core, filled_like, glsl, map_lanes, subgroup};
use crate::gpu::number::{BinaryOp, NumberKind, UnaryOp};
use crate::ir::{self, Builder, Interpolate, Op, Value};
use crate::language::intrinsics::Lanewise;
use crate::lower::convert::lanes_of;
use crate::options::Options;

pub(super) fn apply(
    builder: &mut Builder,
    action: Lanewise,
    inputs: &[Value],
    result: ir::Type,
    options: &Options,
) -> Results {
    let Some(&x) = inputs.first() else { return vec![wave(builder, action, inputs, result)] };
    let (ty, kind) = (builder.type_of(x), lanes_of(builder, x).kind);
    let value = match action {
        Lanewise::Glsl(op) => glsl(builder, op, inputs),
        Lanewise::GlslByClass(ops) => {
            glsl(builder, if options.finite_math_only { without_nans(ops.of(kind)) } else { ops.of(kind) }, inputs)
        }
        Lanewise::Spirv(op) => core(builder, op, result, inputs),
        Lanewise::Derivative(op) => {
            let narrow = builder.convert(x, NumberKind::F32);
            let derivative = core(builder, op, ty.with_kind(NumberKind::F32), &[narrow]);
            builder.convert(derivative, kind)
        }
        Lanewise::Binary(op) => builder.binary(op, x, inputs[1]),
        Lanewise::Bitcast => builder.bitcast(x, result),
        Lanewise::Select => builder.select(x, inputs[1], inputs[2]),
        Lanewise::NonUniform => builder.emit(Op::NonUniform, ty, inputs),
        Lanewise::Modf => return both(builder, Glsl::ModfStruct, x, ty),
        Lanewise::Frexp => {
            let parts = both(builder, Glsl::FrexpStruct, x, ty.with_kind(NumberKind::I32));
            return vec![parts[0], builder.convert(parts[1], kind)];
        }
        Lanewise::SinCos => return vec![glsl(builder, Glsl::Sin, inputs), glsl(builder, Glsl::Cos, inputs)],
        Lanewise::SplitDouble => return bits::halves(builder, x).into(),
        Lanewise::JoinDouble => bits::join(builder, x, inputs[1], NumberKind::F64),
        Lanewise::IsNormal => bits::is_normal(builder, x),
        Lanewise::CountBits => bits::count(builder, x),
        Lanewise::ReverseBits => bits::reverse(builder, x),
        Lanewise::FirstBitHigh => bits::highest(builder, x),
        Lanewise::FirstBitLow => bits::lowest(builder, x),
        Lanewise::HalfToFloat => map_lanes(builder, x, bits::half_to_float),
        Lanewise::FloatToHalf => map_lanes(builder, x, bits::float_to_half),
        Lanewise::InterpolateAtCentroid => builder.emit(Op::Interpolate(Interpolate::Centroid), ty, inputs),
        Lanewise::InterpolateAtSample => builder.emit(Op::Interpolate(Interpolate::Sample), ty, inputs),
        Lanewise::AttributeAtVertex => builder.emit(Op::Interpolate(Interpolate::Vertex), ty, inputs),
        Lanewise::InterpolateSnapped => {
            // The offset counts sixteenths of a pixel.
            let steps = builder.convert(inputs[1], NumberKind::F32);
            let offset = with_constant(builder, BinaryOp::Multiply, steps, 1.0 / 16.0);
            builder.emit(Op::Interpolate(Interpolate::Offset), ty, &[x, offset])
        }
        Lanewise::Wave(_) | Lanewise::WaveArithmetic(..) | Lanewise::WaveAllEqual | Lanewise::QuadSwap(_) => {
            wave(builder, action, inputs, result)
        }
        Lanewise::QuadVote(op) => quad_vote(builder, op, x, options),
        _ => formula(builder, action, inputs, kind),
    };
    vec![value]
}

fn without_nans(op: Glsl) -> Glsl {
    match op {
        Glsl::NMin => Glsl::FMin,
        Glsl::NMax => Glsl::FMax,
        Glsl::NClamp => Glsl::FClamp,
        other => other,
    }
}

/// The two results of a function that returns a pair.
fn both(builder: &mut Builder, op: Glsl, x: Value, second: ir::Type) -> Results {
    let first = builder.type_of(x);
    let ty = builder.module.types.pair(first, second);
    let pair = builder.emit(Op::Glsl(op), ty, &[x]);
    vec![builder.extract(pair, 0), builder.extract(pair, 1)]
}

pub(super) fn with_constant(builder: &mut Builder, op: BinaryOp, left: Value, constant: f64) -> Value {
    let right = filled_like(builder, left, constant);
    builder.binary(op, left, right)
}

/// What GLSL.std.450 has no single function for.
fn formula(builder: &mut Builder, action: Lanewise, inputs: &[Value], kind: NumberKind) -> Value {
    let x = inputs[0];
    match action {
        Lanewise::Abs if kind.is_unsigned() => x,
        Lanewise::Abs => glsl(builder, if kind.is_float() { Glsl::FAbs } else { Glsl::SAbs }, inputs),
        Lanewise::Sign => {
            let sign = match kind {
                _ if kind.is_unsigned() => builder.convert(x, NumberKind::Bool),
                _ => glsl(builder, if kind.is_float() { Glsl::FSign } else { Glsl::SSign }, inputs),
            };
            builder.convert(sign, NumberKind::I32)
        }
        Lanewise::Saturate => {
            let operands = [x, filled_like(builder, x, 0.0), filled_like(builder, x, 1.0)];
            glsl(builder, Glsl::FClamp, &operands)
        }
        Lanewise::Reciprocal => {
            let one = filled_like(builder, x, 1.0);
            builder.binary(BinaryOp::Divide, one, x)
        }
        Lanewise::Log10 => {
            let log2 = glsl(builder, Glsl::Log2, inputs);
            with_constant(builder, BinaryOp::Multiply, log2, std::f64::consts::LOG10_2)
        }
        Lanewise::Ldexp => {
            let scale = glsl(builder, Glsl::Exp2, &inputs[1..]);
            builder.binary(BinaryOp::Multiply, x, scale)
        }
        Lanewise::MultiplyAdd if kind.is_float() => glsl(builder, Glsl::Fma, inputs),
        Lanewise::MultiplyAdd => {
            let product = builder.binary(BinaryOp::Multiply, x, inputs[1]);
            builder.binary(BinaryOp::Add, product, inputs[2])
        }
        Lanewise::IsFinite => {
            let bools = builder.type_of(x).with_kind(NumberKind::Bool);
            let (is_nan, is_infinite) =
                (core(builder, spirv::Op::IsNan, bools, inputs), core(builder, spirv::Op::IsInf, bools, inputs));
            let either = builder.binary(BinaryOp::Or, is_nan, is_infinite);
            builder.emit(Op::Unary(UnaryOp::Not), bools, &[either])
        }
        other => unreachable!("{other:?} is no formula"),
    }
}

fn wave(builder: &mut Builder, action: Lanewise, inputs: &[Value], result: ir::Type) -> Value {
    match action {
        Lanewise::Wave(op) => subgroup(builder, op, result, inputs),
        Lanewise::WaveArithmetic(ops, operation) => {
            let op = ops.of(lanes_of(builder, inputs[0]).kind);
            subgroup(builder, op, result, &[&[Value::Literal(operation as u32)], inputs].concat())
        }
        Lanewise::WaveAllEqual => map_lanes(builder, inputs[0], |builder, lane| {
            subgroup(builder, spirv::Op::GroupNonUniformAllEqual, ir::Type::BOOL, &[lane])
        }),
        Lanewise::QuadSwap(direction) => quad_swap(builder, inputs[0], direction),
        other => unreachable!("{other:?} is no wave operation"),
    }
}

/// With a target we use DXC's instruction. Without one, swaps do the same on every device.
fn quad_vote(builder: &mut Builder, op: BinaryOp, vote: Value, options: &Options) -> Value {
    if options.target_features().quad_votes && options.allows_extension("SPV_KHR_quad_control") {
        let op = if op == BinaryOp::And {
            spirv::Op::GroupNonUniformQuadAllKHR
        } else {
            spirv::Op::GroupNonUniformQuadAnyKHR
        };
        return core(builder, op, ir::Type::BOOL, &[vote]);
    }
    let votes = (0..3).map(|direction| quad_swap(builder, vote, direction)).chain([vote]).collect();
    super::vectors::fold(builder, op, votes)
}

fn quad_swap(builder: &mut Builder, value: Value, direction: u32) -> Value {
    let (ty, direction) = (builder.type_of(value), builder.u32(direction));
    subgroup(builder, spirv::Op::GroupNonUniformQuadSwap, ty, &[value, direction])
}
