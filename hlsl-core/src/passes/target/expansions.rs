//! Spells out the operations that WGSL lacks, and that naga therefore cannot take from SPIR-V either.

use crate::gpu::number::{BinaryOp, Number, NumberKind, UnaryOp};
use crate::gpu::operation::Math;
use crate::ir::{Builder, ImageOp, ImageOperand, InstId, Op, Type, Value};

/// What takes the place of `inst`, if it is such an operation.
pub(super) fn expand(builder: &mut Builder, inst: InstId) -> Option<Value> {
    let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
    let &x = builder.function.operands(inst).first()?;
    Some(match op {
        // naga finds out for itself which indices are not uniform.
        Op::NonUniform => x,
        Op::Math(Math::Modf) => modf(builder, x, ty),
        Op::Math(Math::Frexp) => frexp(builder, x, ty),
        Op::Math(op @ (Math::Normalize | Math::Reflect | Math::Refract | Math::FaceForward)) if !ty.is_vector() => {
            in_a_plane(builder, inst, op)
        }
        Op::Math(test @ (Math::IsNan | Math::IsInf)) => classify(builder, x, test == Math::IsNan),
        Op::Bitcast if builder.type_of(x).lane_count() != ty.lane_count() => regroup_bits(builder, x, ty),
        Op::Unary(UnaryOp::Negate) if ty.lane_kind().is_unsigned() => {
            let zero = builder.zero(ty);
            builder.binary(BinaryOp::Subtract, zero, x)
        }
        // wgpu has no sparse textures, so every texel is resident.
        Op::IsResident => builder.number(Number::bool(true)),
        Op::Image(image) if image.sparse => {
            let (operands, texel) = (builder.function.operands(inst).to_vec(), builder.module.types.part(ty, 1));
            let parts = [builder.u32(0), builder.emit(Op::Image(ImageOp { sparse: false, ..image }), texel, &operands)];
            builder.construct(ty, &parts)
        }
        _ => return None,
    })
}

/// Gives the texel that `inst` stores, if it stores one, the four lanes that WGSL wants.
pub(super) fn widen_texel(builder: &mut Builder, inst: InstId, image: ImageOp) {
    if let Some(position) = image.operands.position(ImageOperand::Texel) {
        let texel = builder.function.operand(inst, position);
        let last = builder.type_of(texel).lane_count() - 1;
        builder.function.operands_mut(inst)[position] =
            builder.swizzle(texel, &[0, 1, 2, 3].map(|lane| last.min(lane)));
    }
}

/// WGSL passes no `bool` from one lane to another.
pub(super) fn through_integers(builder: &mut Builder, inst: InstId) -> Value {
    let (op, ty) = (builder.function.insts[inst].op, builder.function.insts[inst].ty);
    let mut operands = builder.function.operands(inst).to_vec();
    operands[0] = builder.convert(operands[0], NumberKind::U32);
    let read = builder.emit(op, ty.with_kind(NumberKind::U32), &operands);
    builder.convert(read, NumberKind::Bool)
}

/// WGSL's geometric functions take only vectors, so scalars get a second lane of zero.
fn in_a_plane(builder: &mut Builder, inst: InstId, op: Math) -> Value {
    let (ty, mut operands) = (builder.function.insts[inst].ty, builder.function.operands(inst).to_vec());
    let (zero, vectors) = (builder.zero(ty), if op == Math::Refract { 2 } else { operands.len() });
    for operand in &mut operands[..vectors] {
        *operand = builder.vector(&[*operand, zero]);
    }
    let result = builder.emit(Op::Math(op), Type::vector(ty.lane_kind(), 2), &operands);
    builder.extract(result, 0)
}

pub(super) fn integer(builder: &mut Builder, ty: Type, bits: u64) -> Value {
    let lane = builder.number(Number::from_bits(ty.lane_kind(), bits));
    builder.splat(lane, ty.lane_count())
}

pub(super) fn with_integer(builder: &mut Builder, op: BinaryOp, x: Value, bits: u64) -> Value {
    let ty = builder.type_of(x);
    let y = integer(builder, ty, bits);
    builder.binary(op, x, y)
}

/// The bits of `x` as a 32-bit float, which keeps an infinity or a NaN what it is.
fn single_bits(builder: &mut Builder, x: Value) -> Value {
    let single = builder.convert(x, NumberKind::F32);
    let ty = builder.type_of(single).with_kind(NumberKind::U32);
    builder.bitcast(single, ty)
}

/// WGSL has neither test, and several back ends would fold a comparison of floats away.
fn classify(builder: &mut Builder, x: Value, wants_nan: bool) -> Value {
    let (ty, comparison) = (builder.type_of(x), if wants_nan { BinaryOp::Greater } else { BinaryOp::Equal });
    if ty.lane_kind() == NumberKind::F64 {
        let bits = builder.bitcast(x, ty.with_kind(NumberKind::U64));
        let magnitude = with_integer(builder, BinaryOp::And, bits, u64::MAX >> 1);
        return with_integer(builder, comparison, magnitude, f64::INFINITY.to_bits());
    }
    let bits = single_bits(builder, x);
    let magnitude = with_integer(builder, BinaryOp::And, bits, 0x7fff_ffff);
    with_integer(builder, comparison, magnitude, 0x7f80_0000)
}

fn modf(builder: &mut Builder, x: Value, pair: Type) -> Value {
    let ty = builder.type_of(x);
    let whole = builder.emit(Op::Math(Math::Trunc), ty, &[x]);
    let fraction = builder.binary(BinaryOp::Subtract, x, whole);
    builder.construct(pair, &[fraction, whole])
}

/// A denormal counts as zero, as it may on any GPU.
fn frexp(builder: &mut Builder, x: Value, pair: Type) -> Value {
    let (ty, bits) = (builder.type_of(x), single_bits(builder, x));
    let shifted = with_integer(builder, BinaryOp::ShiftRight, bits, 23);
    let biased = with_integer(builder, BinaryOp::And, shifted, 0xff);
    let is_zero = with_integer(builder, BinaryOp::Equal, biased, 0);
    let digits = with_integer(builder, BinaryOp::And, bits, 0x807f_ffff);
    let halved = with_integer(builder, BinaryOp::Or, digits, 0x3f00_0000);
    let mantissa = builder.bitcast(halved, ty.with_kind(NumberKind::F32));
    let mantissa = builder.convert(mantissa, ty.lane_kind());
    let biased = builder.bitcast(biased, ty.with_kind(NumberKind::I32));
    let exponent = with_integer(builder, BinaryOp::Subtract, biased, 126);
    let zero = builder.zero(ty.with_kind(NumberKind::I32));
    let parts = [builder.select(is_zero, x, mantissa), builder.select(is_zero, zero, exponent)];
    builder.construct(pair, &parts)
}

/// WGSL's bit casts keep the number of lanes.
fn regroup_bits(builder: &mut Builder, x: Value, to: Type) -> Value {
    let from = builder.type_of(x);
    let (from_kind, to_kind) = (from.lane_kind().unsigned(), to.lane_kind().unsigned());
    let (x, step) = (builder.bitcast(x, from.with_kind(from_kind)), from_kind.bits().min(to_kind.bits()));
    let mut lanes: Vec<Value> = Vec::new();
    for bit in (0..u32::from(to.lane_count()) * to_kind.bits()).step_by(step as usize) {
        let source = builder.extract(x, bit / from_kind.bits());
        let lowered = with_integer(builder, BinaryOp::ShiftRight, source, (bit % from_kind.bits()).into());
        let piece = builder.convert(lowered, to_kind);
        match (bit % to_kind.bits(), lanes.last_mut()) {
            (shift @ 1.., Some(lane)) => {
                let raised = with_integer(builder, BinaryOp::ShiftLeft, piece, shift.into());
                *lane = builder.binary(BinaryOp::Or, *lane, raised);
            }
            _ => lanes.push(piece),
        }
    }
    let bits = builder.vector(&lanes);
    builder.bitcast(bits, to)
}
