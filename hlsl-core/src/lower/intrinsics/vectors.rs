//! The intrinsics that take a vector or matrix as a whole.

use spirv::GlslStd450Op as Glsl;

use super::lanes::with_constant;
use super::{bits, core, filled_like, glsl, matrices, scalars, subgroup};
use crate::gpu::number::BinaryOp::{self, Add, And, Less, Multiply, NotEqual, Subtract};
use crate::gpu::number::NumberKind::{self, F32, I32, U32};
use crate::ir::{self, Builder, Op, Value};
use crate::language::intrinsics::Whole;
use crate::language::types::{BitRange, Shape};
use crate::lower::convert::{extract_bits, insert_bits, lanes_of, with_integer};

const BALLOT: ir::Type = ir::Type::vector(U32, 4);

/// `shapes` are the inputs' own in HLSL, which tell a row from a column.
pub(super) fn whole(
    builder: &mut Builder,
    action: Whole,
    inputs: &[Value],
    shapes: &[Shape],
    result: ir::Type,
) -> Value {
    match action {
        Whole::Glsl(op) => builder.emit(Op::Glsl(op), result, inputs),
        Whole::Spirv(op) => core(builder, op, result, inputs),
        Whole::Reduce(op) => reduce(builder, op, inputs[0]),
        Whole::Dot => dot(builder, inputs[0], inputs[1]),
        Whole::Mul => matrices::product(builder, [inputs[0], inputs[1]], [shapes[0], shapes[1]], result),
        Whole::Transpose => matrices::transpose(builder, inputs[0], result),
        Whole::Determinant if shapes[0].components() == 1 => inputs[0],
        Whole::Determinant => builder.emit(Op::Glsl(Glsl::Determinant), result, inputs),
        Whole::Lit => lit(builder, inputs[0], inputs[1], inputs[2]),
        Whole::Dst => {
            let (first, second) = (scalars(builder, inputs[0]), scalars(builder, inputs[1]));
            let lanes = [
                filled_like(builder, first[0], 1.0),
                builder.binary(Multiply, first[1], second[1]),
                first[2],
                second[3],
            ];
            builder.vector(&lanes)
        }
        Whole::ColorToBytes => {
            // A little over 255, so that a channel of exactly n / 255 is not cut down to n - 1.
            let swapped = builder.swizzle(inputs[0], &[2, 1, 0, 3]);
            let scaled = with_constant(builder, Multiply, swapped, 255.0 + 1.0 / 512.0);
            builder.convert(scaled, I32)
        }
        Whole::MaskedDifferences => masked_differences(builder, inputs[0], inputs[1], inputs[2]),
        Whole::AddUint64 => add_with_carry(builder, inputs[0], inputs[1]),
        Whole::Dot2Add => {
            let products = builder.binary(Multiply, inputs[0], inputs[1]);
            let products = builder.convert(products, F32);
            let terms = [scalars(builder, products), vec![inputs[2]]].concat();
            fold(builder, Add, terms)
        }
        Whole::Dot4Add { signed } => {
            let kind = if signed { I32 } else { U32 };
            let (left, right) = (unpack(builder, inputs[0], kind), unpack(builder, inputs[1], kind));
            let sum = dot(builder, left, right);
            builder.binary(Add, sum, inputs[2])
        }
        Whole::Pack => pack(builder, inputs[0]),
        Whole::PackClamped { signed } => {
            let value = builder.convert(inputs[0], I32);
            let [least, most] =
                if signed { [-128.0, 127.0] } else { [0.0, 255.0] }.map(|bound| filled_like(builder, value, bound));
            let clamped = glsl(builder, Glsl::SClamp, &[value, least, most]);
            pack(builder, clamped)
        }
        Whole::Unpack => unpack(builder, inputs[0], result.lanes().map_or(U32, |lanes| lanes.kind)),
        Whole::WaveCountBits(operation) => {
            let ballot = subgroup(builder, spirv::Op::GroupNonUniformBallot, BALLOT, &inputs[..1]);
            let counted = fold(builder, And, [&[ballot], &inputs[1..]].concat());
            subgroup(
                builder,
                spirv::Op::GroupNonUniformBallotBitCount,
                result,
                &[Value::Literal(operation as u32), counted],
            )
        }
        Whole::WaveMatch => {
            let rows = matrices::rows(builder, inputs[0]);
            let masks = rows
                .into_iter()
                .map(|row| core(builder, spirv::Op::GroupNonUniformPartitionEXT, BALLOT, &[row]))
                .collect();
            fold(builder, And, masks)
        }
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
        _ => core(builder, if op == And { spirv::Op::All } else { spirv::Op::Any }, ir::Type::BOOL, &[lanes]),
    }
}

pub(super) fn dot(builder: &mut Builder, left: Value, right: Value) -> Value {
    let lanes = lanes_of(builder, left);
    if lanes.kind.is_float() && lanes.count > 1 {
        return core(builder, spirv::Op::Dot, ir::Type::scalar(lanes.kind), &[left, right]);
    }
    let products = builder.binary(Multiply, left, right);
    let products = scalars(builder, products);
    fold(builder, Add, products)
}

fn lit(builder: &mut Builder, to_light: Value, to_half: Value, exponent: Value) -> Value {
    let (zero, one) = (filled_like(builder, to_light, 0.0), filled_like(builder, to_light, 1.0));
    let diffuse = glsl(builder, Glsl::FMax, &[zero, to_light]);
    let least = glsl(builder, Glsl::FMin, &[to_light, to_half]);
    let (is_unlit, shine) = (builder.binary(Less, least, zero), glsl(builder, Glsl::Pow, &[to_half, exponent]));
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
        let found = builder.emit(Op::Shuffle([0, 1, 2, 3].map(|lane| lane + position)), BALLOT, &[low, high]);
        let (most, least) = (glsl(builder, Glsl::UMax, &[wanted, found]), glsl(builder, Glsl::UMin, &[wanted, found]));
        let (difference, counts) = (builder.binary(Subtract, most, least), with_integer(builder, NotEqual, wanted, 0));
        let zero = builder.zero(BALLOT);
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
