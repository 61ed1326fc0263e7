//! The intrinsics that take a vector or matrix as a whole.

use super::lanes::with_constant;
use super::{bits, filled_like, matrices, scalars, waves};
use crate::gpu::number::BinaryOp::{self, Add, And, Less, Multiply, NotEqual, Subtract};
use crate::gpu::number::NumberKind::{self, F32, I32, U32};
use crate::gpu::operation::Math;
use crate::ir::{self, Builder, Op, Value};
use crate::language::intrinsics::{VectorFormula, Whole};
use crate::language::types::{BitRange, Shape};
use crate::lower::convert::{extract_bits, insert_bits, lanes_of, with_integer};

const U32X4: ir::Type = ir::Type::vector(U32, 4);

/// `shapes` are the inputs' own in HLSL, which tell a row from a column.
pub(super) fn whole(
    builder: &mut Builder,
    action: Whole,
    inputs: &[Value],
    shapes: &[Shape],
    result: ir::Type,
) -> Value {
    match action {
        Whole::Math(op) => builder.emit(Op::Math(op), result, inputs),
        Whole::Formula(formula) => apply(builder, formula, inputs, shapes, result),
        Whole::IsResident => builder.emit(Op::IsResident, result, inputs),
        Whole::WaveCountBits(scan) => waves::count_bits(builder, scan, inputs),
        Whole::WaveMatch => waves::matching(builder, inputs[0]),
    }
}

fn apply(builder: &mut Builder, formula: VectorFormula, inputs: &[Value], shapes: &[Shape], result: ir::Type) -> Value {
    match formula {
        VectorFormula::Reduce(op) => reduce(builder, op, inputs[0]),
        VectorFormula::Dot => dot(builder, inputs[0], inputs[1]),
        VectorFormula::Mul => matrices::product(builder, [inputs[0], inputs[1]], [shapes[0], shapes[1]], result),
        VectorFormula::Transpose => matrices::transpose(builder, inputs[0], result),
        VectorFormula::Determinant if shapes[0].components() == 1 => inputs[0],
        VectorFormula::Determinant => builder.emit(Op::Math(Math::Determinant), result, inputs),
        VectorFormula::Lit => lit(builder, inputs[0], inputs[1], inputs[2]),
        VectorFormula::Dst => {
            let (first, second) = (scalars(builder, inputs[0]), scalars(builder, inputs[1]));
            let lanes = [
                filled_like(builder, first[0], 1.0),
                builder.binary(Multiply, first[1], second[1]),
                first[2],
                second[3],
            ];
            builder.vector(&lanes)
        }
        VectorFormula::ColorToBytes => {
            // A little over 255, so that a channel of exactly n / 255 is not cut down to n - 1.
            let swapped = builder.swizzle(inputs[0], &[2, 1, 0, 3]);
            let scaled = with_constant(builder, Multiply, swapped, 255.0 + 1.0 / 512.0);
            builder.convert(scaled, I32)
        }
        VectorFormula::MaskedDifferences => masked_differences(builder, inputs[0], inputs[1], inputs[2]),
        VectorFormula::AddUint64 => add_with_carry(builder, inputs[0], inputs[1]),
        VectorFormula::Dot2Add => {
            let products = builder.binary(Multiply, inputs[0], inputs[1]);
            let products = builder.convert(products, F32);
            let terms = [scalars(builder, products), vec![inputs[2]]].concat();
            fold(builder, Add, terms)
        }
        VectorFormula::Dot4Add { signed } => {
            let kind = if signed { I32 } else { U32 };
            let (left, right) = (unpack(builder, inputs[0], kind), unpack(builder, inputs[1], kind));
            let sum = dot(builder, left, right);
            builder.binary(Add, sum, inputs[2])
        }
        VectorFormula::Pack => pack(builder, inputs[0]),
        VectorFormula::PackClamped { signed } => {
            let value = builder.convert(inputs[0], I32);
            let [least, most] =
                if signed { [-128.0, 127.0] } else { [0.0, 255.0] }.map(|bound| filled_like(builder, value, bound));
            let clamped = builder.math(Math::Clamp, &[value, least, most]);
            pack(builder, clamped)
        }
        VectorFormula::Unpack => unpack(builder, inputs[0], result.lanes().map_or(U32, |lanes| lanes.kind)),
    }
}

/// `values`, of which there is at least one, joined by `op`.
pub(super) fn fold(builder: &mut Builder, op: BinaryOp, values: Vec<Value>) -> Value {
    values.into_iter().reduce(|left, right| builder.binary(op, left, right)).expect("a value to start from")
}

/// `all` or `any` of a scalar, vector or matrix of `bool`.
pub(super) fn reduce(builder: &mut Builder, op: BinaryOp, value: Value) -> Value {
    let rows = matrices::rows(builder, value);
    let lanes = fold(builder, op, rows);
    match lanes_of(builder, lanes).count {
        1 => lanes,
        _ => builder.emit(Op::Math(if op == And { Math::All } else { Math::Any }), ir::Type::BOOL, &[lanes]),
    }
}

pub(super) fn dot(builder: &mut Builder, left: Value, right: Value) -> Value {
    let lanes = lanes_of(builder, left);
    if lanes.kind.is_float() && lanes.count > 1 {
        return builder.emit(Op::Math(Math::Dot), ir::Type::scalar(lanes.kind), &[left, right]);
    }
    let products = builder.binary(Multiply, left, right);
    let products = scalars(builder, products);
    fold(builder, Add, products)
}

fn lit(builder: &mut Builder, to_light: Value, to_half: Value, exponent: Value) -> Value {
    let (zero, one) = (filled_like(builder, to_light, 0.0), filled_like(builder, to_light, 1.0));
    let diffuse = builder.math(Math::Max, &[zero, to_light]);
    let least = builder.math(Math::Min, &[to_light, to_half]);
    let (is_unlit, shine) = (builder.binary(Less, least, zero), builder.math(Math::Pow, &[to_half, exponent]));
    let specular = builder.select(is_unlit, zero, shine);
    builder.vector(&[one, diffuse, specular, one])
}

fn byte(index: u8) -> BitRange {
    BitRange { offset: index * 8, width: 8 }
}

fn pack(builder: &mut Builder, value: Value) -> Value {
    let words = bits::word(builder, value);
    let lanes = scalars(builder, words);
    (1..4).fold(lanes[0], |word, index| insert_bits(builder, word, lanes[index as usize], byte(index)))
}

/// The four bytes of `word`, which have a sign if `kind` has.
fn unpack(builder: &mut Builder, word: Value, kind: NumberKind) -> Value {
    let word = builder.convert(word, if kind.is_signed() { I32 } else { U32 });
    let lanes = [0, 1, 2, 3].map(|index| extract_bits(builder, word, byte(index)));
    let lanes = builder.vector(&lanes);
    builder.convert(lanes, kind)
}

/// `msad4`: lane `i` compares the reference with the source's bytes from `i` on, passing over its zero bytes.
fn masked_differences(builder: &mut Builder, reference: Value, source: Value, sums: Value) -> Value {
    let (reference, words) = (unpack(builder, reference, U32), scalars(builder, source));
    let [low, high] = [0, 1].map(|word| unpack(builder, words[word], U32));
    let mut terms = vec![sums];
    for position in 0..4 {
        let wanted = builder.swizzle(reference, &[position; 4]);
        let found = builder.emit(Op::Shuffle([0, 1, 2, 3].map(|lane| lane + position)), U32X4, &[low, high]);
        let (most, least) = (builder.math(Math::Max, &[wanted, found]), builder.math(Math::Min, &[wanted, found]));
        let (difference, counts) = (builder.binary(Subtract, most, least), with_integer(builder, NotEqual, wanted, 0));
        let zero = builder.zero(U32X4);
        terms.push(builder.select(counts, difference, zero));
    }
    fold(builder, Add, terms)
}

/// Each pair of lanes is the low and the high word of one number.
fn add_with_carry(builder: &mut Builder, left: Value, right: Value) -> Value {
    let sum = builder.binary(Add, left, right);
    let wrapped = builder.binary(Less, sum, left);
    let carries = builder.convert(wrapped, U32);
    let (count, zero) = (lanes_of(builder, sum).count, filled_like(builder, sum, 0.0));
    let mut order = [count, 0, count, 2];
    order[count.into()..].fill(0);
    let moved = builder.emit(Op::Shuffle(order), ir::Type::vector(U32, count), &[carries, zero]);
    builder.binary(Add, sum, moved)
}
