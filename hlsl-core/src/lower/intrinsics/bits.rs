//! Intrinsics on the bits of numbers. Vulkan has them for 32 bits only, so other widths go by way of that.

use super::scalars;
use crate::gpu::number::BinaryOp::{self, Add, And, Equal, Less, Or, ShiftRight, Subtract, Xor};
use crate::gpu::number::NumberKind::{self, F32, I32, U32};
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, Value};
use crate::lower::convert::{lanes_of, with_integer};

const TWO_WORDS: ir::Type = ir::Type::vector(U32, 2);

/// The low and the high words of 64-bit lanes.
pub(super) fn halves(builder: &mut Builder, value: Value) -> [Value; 2] {
    let pairs: Vec<_> = scalars(builder, value).into_iter().map(|lane| builder.bitcast(lane, TWO_WORDS)).collect();
    [0, 1].map(|half| {
        let words: Vec<_> = pairs.iter().map(|&pair| builder.extract(pair, half)).collect();
        builder.vector(&words)
    })
}

pub(super) fn join(builder: &mut Builder, low: Value, high: Value, kind: NumberKind) -> Value {
    let words = scalars(builder, low).into_iter().zip(scalars(builder, high));
    let joined = |(low, high)| {
        let pair = builder.vector(&[low, high]);
        builder.bitcast(pair, ir::Type::scalar(kind))
    };
    let lanes: Vec<_> = words.map(joined).collect();
    builder.vector(&lanes)
}

/// The bits of lanes of at most 32, with zeroes above.
pub(super) fn word(builder: &mut Builder, value: Value) -> Value {
    let bits = as_unsigned(builder, value);
    builder.convert(bits, U32)
}

fn as_unsigned(builder: &mut Builder, value: Value) -> Value {
    let lanes = lanes_of(builder, value);
    builder.bitcast(value, ir::Type::vector(lanes.kind.unsigned(), lanes.count))
}

fn is_wide(builder: &mut Builder, value: Value) -> bool {
    lanes_of(builder, value).kind.bits() == 64
}

fn on_word(builder: &mut Builder, op: Math, value: Value) -> Value {
    let word = word(builder, value);
    builder.math(op, &[word])
}

pub(super) fn count(builder: &mut Builder, value: Value) -> Value {
    if !is_wide(builder, value) {
        return on_word(builder, Math::CountBits, value);
    }
    let [low, high] = halves(builder, value).map(|half| count(builder, half));
    builder.binary(Add, low, high)
}

pub(super) fn reverse(builder: &mut Builder, value: Value) -> Value {
    let kind = lanes_of(builder, value).kind;
    if is_wide(builder, value) {
        let [low, high] = halves(builder, value).map(|half| reverse(builder, half));
        return join(builder, high, low, kind);
    }
    let mut reversed = on_word(builder, Math::ReverseBits, value);
    if kind.bits() == 16 {
        reversed = with_integer(builder, ShiftRight, reversed, 16);
    }
    builder.convert(reversed, kind)
}

/// Finds the highest set bit. In a negative number it finds the highest zero.
pub(super) fn highest(builder: &mut Builder, value: Value) -> Value {
    let is_signed = lanes_of(builder, value).kind.is_signed();
    if !is_wide(builder, value) {
        let word = builder.convert(value, if is_signed { I32 } else { U32 });
        let found = builder.math(Math::FirstBitHigh, &[word]);
        return builder.convert(found, U32);
    }
    let sign = is_signed.then(|| with_integer(builder, ShiftRight, value, 63));
    let magnitude = sign.map_or(value, |sign| builder.binary(Xor, value, sign));
    let [low, high] = halves(builder, magnitude);
    let (in_low, in_high) = (highest(builder, low), highest(builder, high));
    let (is_low, in_high) = (with_integer(builder, Equal, high, 0), with_integer(builder, Add, in_high, 32));
    builder.select(is_low, in_low, in_high)
}

pub(super) fn lowest(builder: &mut Builder, value: Value) -> Value {
    if !is_wide(builder, value) {
        let word = word(builder, value);
        return builder.math(Math::FirstBitLow, &[word]);
    }
    // Where no bit is set the answer is all ones, which `| 32` keeps and `min` passes over.
    let [low, high] = halves(builder, value).map(|half| lowest(builder, half));
    let high = with_integer(builder, Or, high, 32);
    builder.math(Math::Min, &[low, high])
}

/// Whether the exponent is neither all zeroes nor all ones.
pub(super) fn is_normal(builder: &mut Builder, value: Value) -> Value {
    let (top, below, all_ones) = match lanes_of(builder, value).kind.bits() {
        16 => (word(builder, value), 10, 0x1F),
        32 => (word(builder, value), 23, 0xFF),
        _ => (halves(builder, value)[1], 20, 0x7FF),
    };
    let steps: [(BinaryOp, u64); 4] = [(ShiftRight, below), (And, all_ones), (Subtract, 1), (Less, all_ones - 1)];
    steps.into_iter().fold(top, |value, (op, constant)| with_integer(builder, op, value, constant))
}

pub(super) fn half_to_float(builder: &mut Builder, word: Value) -> Value {
    let pair = builder.emit(Op::Math(Math::UnpackHalves), ir::Type::vector(F32, 2), &[word]);
    builder.extract(pair, 0)
}

pub(super) fn float_to_half(builder: &mut Builder, float: Value) -> Value {
    let zero = builder.zero(ir::Type::F32);
    let pair = builder.vector(&[float, zero]);
    builder.emit(Op::Math(Math::PackHalves), ir::Type::U32, &[pair])
}
