//! The functions that compute a value from their arguments alone.

use self::{Formula as F, VectorFormula as V};
use super::Action::{Lanes, Whole};
use super::Class::{Bits, Exactly, Float, Integer, NarrowFloat, Number};
use super::Slot::{Element, Factor, Fixed, Out, Shaped, Transposed};
use super::{
    Action, BOOL, Class, FLOAT, INT, Intrinsic, Lanewise as L, Shapes, Slot, T, UINT, VOID, Whole as W, row, vector,
};
use crate::gpu::number::BinaryOp;
use crate::gpu::operation::Math;
use crate::language::types::{Scalar, Type};

/// A lane-wise function that no single operation computes. `lower/intrinsics/formulas.rs` spells each one out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Sign,
    Saturate,
    Reciprocal,
    Log10,
    Ldexp,
    MultiplyAdd,
    Modf,
    Frexp,
    SinCos,
    IsFinite,
    IsNormal,
    CountBits,
    ReverseBits,
    FirstBitHigh,
    FirstBitLow,
    HalfToFloat,
    FloatToHalf,
    JoinDouble,
    SplitDouble,
}

/// The same for a function of whole vectors or matrices, which `lower/intrinsics/vectors.rs` spells out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VectorFormula {
    /// Joins all components: with `And` for `all`, and with `Or` for `any`.
    Reduce(BinaryOp),
    Dot,
    Mul,
    Transpose,
    Determinant,
    Lit,
    Dst,
    ColorToBytes,
    MaskedDifferences,
    AddUint64,
    Dot2Add,
    Dot4Add {
        signed: bool,
    },
    Pack,
    PackClamped {
        signed: bool,
    },
    Unpack,
}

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

const fn math(name: &'static str, class: Class, parameters: &'static [Slot], op: Math) -> Intrinsic {
    lanes(name, class, parameters, L::Math(op))
}

const fn formula(name: &'static str, class: Class, parameters: &'static [Slot], formula: F) -> Intrinsic {
    lanes(name, class, parameters, L::Formula(formula))
}

const fn whole(formula: V) -> Action {
    Whole(W::Formula(formula))
}

/// Takes one argument, and gives a result of the same shape.
const fn mapping(name: &'static str, class: Class, result: Scalar, action: L) -> Intrinsic {
    row(name, ONE, Shaped(result), Lanes(action)).of(class)
}

const fn geometric(name: &'static str, parameters: &'static [Slot], result: Slot, op: Math) -> Intrinsic {
    row(name, parameters, result, Whole(W::Math(op))).of(Float).shaped(Shapes::Vector)
}

const fn pack(name: &'static str, formula: V) -> Intrinsic {
    row(name, ONE, UINT, whole(formula)).of(Integer).shaped(Shapes::Length(4))
}

const fn unpack(name: &'static str, result: Scalar) -> Intrinsic {
    row(name, &[UINT], vector(result, 4), whole(V::Unpack))
}

pub(super) const SELECT: Intrinsic = row("select", &[BOOLS, T, T], T, Lanes(L::Select));

pub(super) static ROWS: &[Intrinsic] = &[
    math("acos", NarrowFloat, ONE, Math::Acos),
    math("asin", NarrowFloat, ONE, Math::Asin),
    math("atan", NarrowFloat, ONE, Math::Atan),
    math("atan2", NarrowFloat, TWO, Math::Atan2),
    math("ceil", Float, ONE, Math::Ceil),
    math("cos", NarrowFloat, ONE, Math::Cos),
    math("cosh", NarrowFloat, ONE, Math::Cosh),
    math("degrees", NarrowFloat, ONE, Math::Degrees),
    math("exp", NarrowFloat, ONE, Math::Exp),
    math("exp2", NarrowFloat, ONE, Math::Exp2),
    math("floor", Float, ONE, Math::Floor),
    math("fma", Float, THREE, Math::Fma),
    math("frac", Float, ONE, Math::Fract),
    math("lerp", Float, THREE, Math::Lerp),
    math("log", NarrowFloat, ONE, Math::Log),
    math("log2", NarrowFloat, ONE, Math::Log2),
    math("pow", NarrowFloat, TWO, Math::Pow),
    math("radians", NarrowFloat, ONE, Math::Radians),
    math("round", Float, ONE, Math::RoundEven),
    math("rsqrt", Float, ONE, Math::InverseSqrt),
    math("sin", NarrowFloat, ONE, Math::Sin),
    math("sinh", NarrowFloat, ONE, Math::Sinh),
    math("smoothstep", Float, THREE, Math::SmoothStep),
    math("sqrt", Float, ONE, Math::Sqrt),
    math("step", Float, TWO, Math::Step),
    math("tan", NarrowFloat, ONE, Math::Tan),
    math("tanh", NarrowFloat, ONE, Math::Tanh),
    math("trunc", Float, ONE, Math::Trunc),
    math("clamp", Number, THREE, Math::ClampIgnoringNan),
    math("max", Number, TWO, Math::MaxIgnoringNan),
    math("min", Number, TWO, Math::MinIgnoringNan),
    math("abs", Number, ONE, Math::Abs),
    lanes("fmod", Float, TWO, L::Binary(BinaryOp::Remainder)),
    formula("frexp", Float, &[T, Out(&T)], F::Frexp),
    formula("ldexp", NarrowFloat, TWO, F::Ldexp),
    formula("log10", NarrowFloat, ONE, F::Log10),
    formula("mad", Number, THREE, F::MultiplyAdd),
    formula("modf", Float, &[T, Out(&T)], F::Modf),
    formula("rcp", Float, ONE, F::Reciprocal),
    formula("saturate", Float, ONE, F::Saturate),
    row("sincos", &[T, Out(&T), Out(&T)], VOID, Lanes(L::Formula(F::SinCos))).of(NarrowFloat),
    mapping("sign", Number, Scalar::Int, L::Formula(F::Sign)),
    // Tests and logic.
    mapping("isfinite", Float, Scalar::Bool, L::Formula(F::IsFinite)),
    mapping("isinf", Float, Scalar::Bool, L::Math(Math::IsInf)),
    mapping("isnan", Float, Scalar::Bool, L::Math(Math::IsNan)),
    mapping("isnormal", Float, Scalar::Bool, L::Formula(F::IsNormal)),
    lanes("and", Exactly(Scalar::Bool), TWO, L::Binary(BinaryOp::And)),
    lanes("or", Exactly(Scalar::Bool), TWO, L::Binary(BinaryOp::Or)),
    SELECT,
    row("all", ONE, BOOL, whole(V::Reduce(BinaryOp::And))).of(Exactly(Scalar::Bool)),
    row("any", ONE, BOOL, whole(V::Reduce(BinaryOp::Or))).of(Exactly(Scalar::Bool)),
    // Bits.
    mapping("asfloat", Bits(32), Scalar::Float, L::Bitcast),
    mapping("asint", Bits(32), Scalar::Int, L::Bitcast),
    mapping("asuint", Bits(32), Scalar::Uint, L::Bitcast),
    mapping("asfloat16", Bits(16), Scalar::Float16, L::Bitcast),
    mapping("asint16", Bits(16), Scalar::Int16, L::Bitcast),
    mapping("asuint16", Bits(16), Scalar::Uint16, L::Bitcast),
    row("asdouble", TWO, Shaped(Scalar::Double), Lanes(L::Formula(F::JoinDouble))).of(Exactly(Scalar::Uint)),
    row("asuint", &[T, Out(&UINTS), Out(&UINTS)], VOID, Lanes(L::Formula(F::SplitDouble))).of(Exactly(Scalar::Double)),
    mapping("countbits", Integer, Scalar::Uint, L::Formula(F::CountBits)),
    mapping("firstbithigh", Integer, Scalar::Uint, L::Formula(F::FirstBitHigh)),
    mapping("firstbitlow", Integer, Scalar::Uint, L::Formula(F::FirstBitLow)),
    formula("reversebits", Integer, ONE, F::ReverseBits),
    mapping("f16tof32", Exactly(Scalar::Uint), Scalar::Float, L::Formula(F::HalfToFloat)),
    mapping("f32tof16", Exactly(Scalar::Float), Scalar::Uint, L::Formula(F::FloatToHalf)),
    pack("pack_s8", V::Pack),
    pack("pack_u8", V::Pack),
    pack("pack_clamp_s8", V::PackClamped { signed: true }),
    pack("pack_clamp_u8", V::PackClamped { signed: false }),
    unpack("unpack_s8s16", Scalar::Int16),
    unpack("unpack_s8s32", Scalar::Int),
    unpack("unpack_u8u16", Scalar::Uint16),
    unpack("unpack_u8u32", Scalar::Uint),
    row("AddUint64", TWO, T, whole(V::AddUint64)).of(Exactly(Scalar::Uint)).shaped(Shapes::Length(2)),
    row("AddUint64", TWO, T, whole(V::AddUint64)).of(Exactly(Scalar::Uint)).shaped(Shapes::Length(4)),
    row("msad4", &[UINT, UINT2, UINT4], UINT4, whole(V::MaskedDifferences)),
    row("D3DCOLORtoUBYTE4", &[FLOAT4], vector(Scalar::Int, 4), whole(V::ColorToBytes)),
    // Vectors and matrices.
    geometric("cross", TWO, T, Math::Cross).shaped(Shapes::Length(3)),
    geometric("distance", TWO, Element, Math::Distance),
    geometric("faceforward", THREE, T, Math::FaceForward),
    geometric("length", ONE, Element, Math::Length),
    geometric("normalize", ONE, T, Math::Normalize),
    geometric("reflect", TWO, T, Math::Reflect),
    geometric("refract", &[T, T, Element], T, Math::Refract),
    row("dot", TWO, Element, whole(V::Dot)).of(Number).shaped(Shapes::Vector),
    row("dot2add", &[T, T, FLOAT], FLOAT, whole(V::Dot2Add)).of(NarrowFloat).shaped(Shapes::Length(2)),
    row("dot4add_i8packed", &[UINT, UINT, INT], INT, whole(V::Dot4Add { signed: true })),
    row("dot4add_u8packed", &[UINT, UINT, UINT], UINT, whole(V::Dot4Add { signed: false })),
    row("dst", TWO, T, whole(V::Dst)).of(Number).shaped(Shapes::Length(4)),
    row("lit", &[FLOAT, FLOAT, FLOAT], Fixed(Type::vector(Scalar::Float, 4)), whole(V::Lit)),
    row("mul", &[Factor, Factor], Factor, whole(V::Mul)).of(Number),
    row("determinant", ONE, Element, whole(V::Determinant)).of(Float).shaped(Shapes::Square),
    row("transpose", ONE, Transposed, whole(V::Transpose)).shaped(Shapes::Matrix),
];
