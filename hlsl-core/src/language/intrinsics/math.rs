//! The functions that compute a value from their arguments alone.

use spirv::{GlslStd450Op as Glsl, Op};

use super::Action::{Lanes, Whole};
use super::Class::{Bits, Exactly, Float, Integer, NarrowFloat, Number};
use super::Slot::{Element, Factor, Fixed, Out, Shaped, Transposed};
use super::{
    BOOL, ByClass, Class, FLOAT, INT, Intrinsic, Lanewise as L, Shapes, Slot, T, UINT, VOID, Whole as W, row, vector,
};
use crate::gpu::number::BinaryOp;
use crate::language::types::{Scalar, Type};

const ONE: &[Slot] = &[T];
const TWO: &[Slot] = &[T, T];
const THREE: &[Slot] = &[T, T, T];
const BOOLS: Slot = Shaped(Scalar::Bool);
const UINTS: Slot = Shaped(Scalar::Uint);
const FLOAT4: Slot = vector(Scalar::Float, 4);
const UINT2: Slot = vector(Scalar::Uint, 2);
const UINT4: Slot = vector(Scalar::Uint, 4);

/// `T name(T...)`, lane by lane.
const fn lanes(name: &'static str, class: Class, parameters: &'static [Slot], action: L) -> Intrinsic {
    row(name, parameters, T, Lanes(action)).of(class)
}

const fn glsl(name: &'static str, class: Class, parameters: &'static [Slot], op: Glsl) -> Intrinsic {
    lanes(name, class, parameters, L::Glsl(op))
}

const fn by_class(
    name: &'static str,
    parameters: &'static [Slot],
    float: Glsl,
    signed: Glsl,
    unsigned: Glsl,
) -> Intrinsic {
    lanes(name, Number, parameters, L::GlslByClass(ByClass { float, signed, unsigned }))
}

/// One argument, and a result of its shape.
const fn mapping(name: &'static str, class: Class, result: Scalar, action: L) -> Intrinsic {
    row(name, ONE, Shaped(result), Lanes(action)).of(class)
}

const fn geometric(name: &'static str, parameters: &'static [Slot], result: Slot, op: Glsl) -> Intrinsic {
    row(name, parameters, result, Whole(W::Glsl(op))).of(Float).shaped(Shapes::Vector)
}

const fn pack(name: &'static str, action: W) -> Intrinsic {
    row(name, ONE, UINT, Whole(action)).of(Integer).shaped(Shapes::Length(4))
}

const fn unpack(name: &'static str, result: Scalar) -> Intrinsic {
    row(name, &[UINT], vector(result, 4), Whole(W::Unpack))
}

pub(super) const SELECT: Intrinsic = row("select", &[BOOLS, T, T], T, Lanes(L::Select));

pub(super) static ROWS: &[Intrinsic] = &[
    glsl("acos", NarrowFloat, ONE, Glsl::Acos),
    glsl("asin", NarrowFloat, ONE, Glsl::Asin),
    glsl("atan", NarrowFloat, ONE, Glsl::Atan),
    glsl("atan2", NarrowFloat, TWO, Glsl::Atan2),
    glsl("ceil", Float, ONE, Glsl::Ceil),
    glsl("cos", NarrowFloat, ONE, Glsl::Cos),
    glsl("cosh", NarrowFloat, ONE, Glsl::Cosh),
    glsl("degrees", NarrowFloat, ONE, Glsl::Degrees),
    glsl("exp", NarrowFloat, ONE, Glsl::Exp),
    glsl("exp2", NarrowFloat, ONE, Glsl::Exp2),
    glsl("floor", Float, ONE, Glsl::Floor),
    glsl("fma", Float, THREE, Glsl::Fma),
    glsl("frac", Float, ONE, Glsl::Fract),
    glsl("lerp", Float, THREE, Glsl::FMix),
    glsl("log", NarrowFloat, ONE, Glsl::Log),
    glsl("log2", NarrowFloat, ONE, Glsl::Log2),
    glsl("pow", NarrowFloat, TWO, Glsl::Pow),
    glsl("radians", NarrowFloat, ONE, Glsl::Radians),
    glsl("round", Float, ONE, Glsl::RoundEven),
    glsl("rsqrt", Float, ONE, Glsl::InverseSqrt),
    glsl("sin", NarrowFloat, ONE, Glsl::Sin),
    glsl("sinh", NarrowFloat, ONE, Glsl::Sinh),
    glsl("smoothstep", Float, THREE, Glsl::SmoothStep),
    glsl("sqrt", Float, ONE, Glsl::Sqrt),
    glsl("step", Float, TWO, Glsl::Step),
    glsl("tan", NarrowFloat, ONE, Glsl::Tan),
    glsl("tanh", NarrowFloat, ONE, Glsl::Tanh),
    glsl("trunc", Float, ONE, Glsl::Trunc),
    by_class("clamp", THREE, Glsl::NClamp, Glsl::SClamp, Glsl::UClamp),
    by_class("max", TWO, Glsl::NMax, Glsl::SMax, Glsl::UMax),
    by_class("min", TWO, Glsl::NMin, Glsl::SMin, Glsl::UMin),
    lanes("abs", Number, ONE, L::Abs),
    lanes("fmod", Float, TWO, L::Binary(BinaryOp::Remainder)),
    lanes("frexp", Float, &[T, Out(&T)], L::Frexp),
    lanes("ldexp", NarrowFloat, TWO, L::Ldexp),
    lanes("log10", NarrowFloat, ONE, L::Log10),
    lanes("mad", Number, THREE, L::MultiplyAdd),
    lanes("modf", Float, &[T, Out(&T)], L::Modf),
    lanes("rcp", Float, ONE, L::Reciprocal),
    lanes("saturate", Float, ONE, L::Saturate),
    row("sincos", &[T, Out(&T), Out(&T)], VOID, Lanes(L::SinCos)).of(NarrowFloat),
    mapping("sign", Number, Scalar::Int, L::Sign),
    // Tests and logic.
    mapping("isfinite", Float, Scalar::Bool, L::IsFinite),
    mapping("isinf", Float, Scalar::Bool, L::Spirv(Op::IsInf)),
    mapping("isnan", Float, Scalar::Bool, L::Spirv(Op::IsNan)),
    mapping("isnormal", Float, Scalar::Bool, L::IsNormal),
    lanes("and", Exactly(Scalar::Bool), TWO, L::Binary(BinaryOp::And)),
    lanes("or", Exactly(Scalar::Bool), TWO, L::Binary(BinaryOp::Or)),
    SELECT,
    row("all", ONE, BOOL, Whole(W::Reduce(BinaryOp::And))).of(Exactly(Scalar::Bool)),
    row("any", ONE, BOOL, Whole(W::Reduce(BinaryOp::Or))).of(Exactly(Scalar::Bool)),
    // Bits.
    mapping("asfloat", Bits(32), Scalar::Float, L::Bitcast),
    mapping("asint", Bits(32), Scalar::Int, L::Bitcast),
    mapping("asuint", Bits(32), Scalar::Uint, L::Bitcast),
    mapping("asfloat16", Bits(16), Scalar::Float16, L::Bitcast),
    mapping("asint16", Bits(16), Scalar::Int16, L::Bitcast),
    mapping("asuint16", Bits(16), Scalar::Uint16, L::Bitcast),
    row("asdouble", TWO, Shaped(Scalar::Double), Lanes(L::JoinDouble)).of(Exactly(Scalar::Uint)),
    row("asuint", &[T, Out(&UINTS), Out(&UINTS)], VOID, Lanes(L::SplitDouble)).of(Exactly(Scalar::Double)),
    mapping("countbits", Integer, Scalar::Uint, L::CountBits),
    mapping("firstbithigh", Integer, Scalar::Uint, L::FirstBitHigh),
    mapping("firstbitlow", Integer, Scalar::Uint, L::FirstBitLow),
    lanes("reversebits", Integer, ONE, L::ReverseBits),
    mapping("f16tof32", Exactly(Scalar::Uint), Scalar::Float, L::HalfToFloat),
    mapping("f32tof16", Exactly(Scalar::Float), Scalar::Uint, L::FloatToHalf),
    pack("pack_s8", W::Pack),
    pack("pack_u8", W::Pack),
    pack("pack_clamp_s8", W::PackClamped { signed: true }),
    pack("pack_clamp_u8", W::PackClamped { signed: false }),
    unpack("unpack_s8s16", Scalar::Int16),
    unpack("unpack_s8s32", Scalar::Int),
    unpack("unpack_u8u16", Scalar::Uint16),
    unpack("unpack_u8u32", Scalar::Uint),
    row("AddUint64", TWO, T, Whole(W::AddUint64)).of(Exactly(Scalar::Uint)).shaped(Shapes::Length(2)),
    row("AddUint64", TWO, T, Whole(W::AddUint64)).of(Exactly(Scalar::Uint)).shaped(Shapes::Length(4)),
    row("msad4", &[UINT, UINT2, UINT4], UINT4, Whole(W::MaskedDifferences)),
    row("D3DCOLORtoUBYTE4", &[FLOAT4], vector(Scalar::Int, 4), Whole(W::ColorToBytes)),
    // Vectors and matrices.
    geometric("cross", TWO, T, Glsl::Cross).shaped(Shapes::Length(3)),
    geometric("distance", TWO, Element, Glsl::Distance),
    geometric("faceforward", THREE, T, Glsl::FaceForward),
    geometric("length", ONE, Element, Glsl::Length),
    geometric("normalize", ONE, T, Glsl::Normalize),
    geometric("reflect", TWO, T, Glsl::Reflect),
    geometric("refract", &[T, T, Element], T, Glsl::Refract),
    row("dot", TWO, Element, Whole(W::Dot)).of(Number).shaped(Shapes::Vector),
    row("dot2add", &[T, T, FLOAT], FLOAT, Whole(W::Dot2Add)).of(NarrowFloat).shaped(Shapes::Length(2)),
    row("dot4add_i8packed", &[UINT, UINT, INT], INT, Whole(W::Dot4Add { signed: true })),
    row("dot4add_u8packed", &[UINT, UINT, UINT], UINT, Whole(W::Dot4Add { signed: false })),
    row("dst", TWO, T, Whole(W::Dst)).of(Number).shaped(Shapes::Length(4)),
    row("lit", &[FLOAT, FLOAT, FLOAT], Fixed(Type::vector(Scalar::Float, 4)), Whole(W::Lit)),
    row("mul", &[Factor, Factor], Factor, Whole(W::Mul)).of(Number),
    row("determinant", ONE, Element, Whole(W::Determinant)).of(Float).shaped(Shapes::Square),
    row("transpose", ONE, Transposed, Whole(W::Transpose)).shaped(Shapes::Matrix),
];
