//! The language in which `signature.rs` states an operation's types, and the test of an instruction against it.

use super::{AtomicOp, Function, Handle, ImageOpKind, InstId, Interpolate, Module, Op, Type, TypeKind, Types};
use crate::gpu::number::NumberKind;
use crate::gpu::operation::Math;

#[derive(Clone, Copy)]
pub(super) enum Typing {
    /// A pattern for each operand, and one for the result.
    Patterns(&'static [Pattern], Pattern),
    /// The types depend on one another in a way that patterns cannot state.
    Rule(fn(&Typed) -> bool),
    /// The source decides the types, as it does for inline SPIR-V.
    Unchecked,
}

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// A scalar or vector of this class. Every `T` of one signature is the same type.
    T(Class),
    /// The scalar that `T` is made of.
    Lane,
    /// As many `bool`s as `T` has lanes.
    Bools,
    /// A struct of `T` and a second value with as many lanes.
    Pair,
    Exactly(Type),
    /// An integer scalar of any width and sign.
    Integer,
    Matrix,
    Pointer,
    Handle,
    Image,
    Buffer,
    Query,
}

#[derive(Clone, Copy)]
pub(super) enum Class {
    Any,
    Bool,
    Number,
    Float,
    Integer,
}

/// An instruction with the types of its operands and its result.
pub(super) struct Typed<'t> {
    pub module: &'t Module,
    pub function: &'t Function,
    pub inst: InstId,
    pub op: Op,
    pub operands: &'t [Type],
    pub result: Type,
}

impl Typing {
    pub fn admits(self, typed: &Typed) -> bool {
        match self {
            Self::Patterns(operands, result) => {
                let pairs = || operands.iter().zip(typed.operands).chain([(&result, &typed.result)]);
                let t = pairs().find(|(pattern, _)| matches!(pattern, Pattern::T(_))).map_or(Type::VOID, |(_, ty)| *ty);
                operands.len() == typed.operands.len()
                    && pairs().all(|(pattern, ty)| pattern.admits(*ty, t, &typed.module.types))
            }
            Self::Rule(rule) => rule(typed),
            Self::Unchecked => true,
        }
    }
}

impl Pattern {
    pub fn is_handle(self) -> bool {
        matches!(self, Self::Handle | Self::Image | Self::Buffer | Self::Query)
    }

    /// `t` is the type that stands for `T` in this instruction.
    fn admits(self, ty: Type, t: Type, types: &Types) -> bool {
        match self {
            Self::T(class) => ty == t && ty.has_lanes() && class.admits(ty.lane_kind()),
            Self::Lane => t.has_lanes() && ty == Type::scalar(t.lane_kind()),
            Self::Bools => ty == t.with_kind(NumberKind::Bool),
            Self::Pair => {
                types.part_count(ty) == 2 && types.part(ty, 0) == t && types.part(ty, 1).lane_count() == t.lane_count()
            }
            Self::Exactly(wanted) => ty == wanted,
            Self::Integer => is_integer(ty),
            Self::Matrix => matches!(types.kind(ty), TypeKind::Matrix { .. }),
            Self::Pointer => matches!(types.kind(ty), TypeKind::Pointer(_)),
            Self::Handle => types.as_handle(ty).is_some(),
            Self::Image => matches!(types.as_handle(ty), Some(Handle::Image { .. })),
            Self::Buffer => matches!(types.as_handle(ty), Some(Handle::Buffer { .. })),
            Self::Query => matches!(types.as_handle(ty), Some(Handle::RayQuery)),
        }
    }
}

impl Class {
    fn admits(self, kind: NumberKind) -> bool {
        match self {
            Self::Any => true,
            Self::Bool => kind == NumberKind::Bool,
            Self::Number => kind != NumberKind::Bool,
            Self::Float => kind.is_float(),
            Self::Integer => kind.is_integer(),
        }
    }
}

impl Typed<'_> {
    fn has_part(&self, whole: Type, index: u32, part: Type) -> bool {
        index < self.module.types.part_count(whole) && self.module.types.part(whole, index) == part
    }

    fn points_to(&self, pointer: Type, pointee: Type) -> bool {
        self.module.types.kind(pointer) == TypeKind::Pointer(pointee)
    }
}

fn is_integer(ty: Type) -> bool {
    ty.has_lanes() && !ty.is_vector() && ty.lane_kind().is_integer()
}

pub(super) fn convert(it: &Typed) -> bool {
    matches!(*it.operands, [x] if x.has_lanes() && it.result.has_lanes() && x.lane_count() == it.result.lane_count())
}

pub(super) fn bitcast(it: &Typed) -> bool {
    let bits = |ty: Type| ty.lanes().map(|lanes| lanes.kind.bits() * u32::from(lanes.count));
    matches!(*it.operands, [x] if x.has_lanes() && bits(x) == bits(it.result))
}

pub(super) fn construct(it: &Typed) -> bool {
    it.operands.len() == it.module.types.part_count(it.result) as usize
        && it.operands.iter().zip(0..).all(|(part, index)| it.has_part(it.result, index, *part))
}

pub(super) fn fixed_part(it: &Typed) -> bool {
    match (it.op, it.operands) {
        (Op::Extract(index), &[whole]) => it.has_part(whole, index, it.result),
        (Op::Insert(index), &[whole, part]) => whole == it.result && it.has_part(whole, index, part),
        _ => false,
    }
}

pub(super) fn index(it: &Typed) -> bool {
    matches!(*it.operands, [whole, index] if is_integer(index) && it.module.types.part(whole, 0) == it.result)
}

pub(super) fn shuffle(it: &Typed) -> bool {
    let (Op::Shuffle(picks), &[a, b]) = (it.op, it.operands) else { return false };
    [a, b, it.result].iter().all(|vector| vector.is_vector() && vector.lane_kind() == it.result.lane_kind())
        && picks.iter().all(|pick| *pick < a.lane_count() + b.lane_count())
}

pub(super) fn linear_algebra(it: &Typed) -> bool {
    // The numbers of rows and columns, where a vector counts as one row.
    let size = |ty: Type| match it.module.types.kind(ty) {
        TypeKind::Matrix { row, rows } => (rows, row.lane_count()),
        _ => (1, ty.lane_count()),
    };
    let flipped = |(rows, columns)| (columns, rows);
    let is_product = |left: (u8, u8), right: (u8, u8), result| left.1 == right.0 && result == (left.0, right.1);
    match (it.op, it.operands) {
        (Op::Math(Math::Transpose), &[matrix]) => flipped(size(matrix)) == size(it.result),
        (Op::Math(Math::MatrixTimesScalar), &[matrix, scalar]) => matrix == it.result && size(scalar) == (1, 1),
        (Op::Math(Math::MatrixTimesVector), &[matrix, column]) => {
            is_product(size(matrix), flipped(size(column)), flipped(size(it.result)))
        }
        (_, &[left, right]) => is_product(size(left), size(right), size(it.result)),
        _ => false,
    }
}

pub(super) fn access(it: &Typed) -> bool {
    let &[pointer, index] = it.operands else { return false };
    let TypeKind::Pointer(whole) = it.module.types.kind(pointer) else { return false };
    let member = it.module.constants.as_number(it.function.operand(it.inst, 1)).map_or(0, |index| index.bits);
    is_integer(index) && it.points_to(it.result, it.module.types.part(whole, member as u32))
}

pub(super) fn load(it: &Typed) -> bool {
    matches!(*it.operands, [pointer] if it.points_to(pointer, it.result))
}

pub(super) fn store(it: &Typed) -> bool {
    matches!(*it.operands, [pointer, value] if it.points_to(pointer, value))
}

pub(super) fn atomic(it: &Typed) -> bool {
    let count = if it.op == Op::Atomic(AtomicOp::CompareExchange) { 2 } else { 1 };
    matches!(it.operands, [pointer, values @ ..] if it.points_to(*pointer, it.result) && *values == [it.result; 2][..count])
}

pub(super) fn descriptor(it: &Typed) -> bool {
    it.operands.len() <= 1
        && it.operands.iter().all(|index| is_integer(*index))
        && it.module.types.as_handle(it.result).is_some()
}

pub(super) fn image(it: &Typed) -> bool {
    let (Op::Image(op), &[image, coordinate, ref optional @ ..]) = (it.op, it.operands) else { return false };
    let is_addressed_by_texel = matches!(op.kind, ImageOpKind::Load | ImageOpKind::Store);
    matches!(it.module.types.as_handle(image), Some(Handle::Image { .. }))
        && coordinate.lanes().is_some_and(|lanes| lanes.kind.is_integer() == is_addressed_by_texel)
        && optional.len() == op.operands.len()
        && (op.kind == ImageOpKind::Store) == (it.result == Type::VOID)
}

pub(super) fn interpolate(it: &Typed) -> bool {
    let [input, rest @ ..] = it.operands else { return false };
    (*input == it.result || it.points_to(*input, it.result))
        && match it.op {
            Op::Interpolate(Interpolate::Centroid) => rest.is_empty(),
            Op::Interpolate(Interpolate::Offset) => rest == [Type::vector(NumberKind::F32, 2)],
            _ => rest == [Type::U32],
        }
}

pub(super) fn call(it: &Typed) -> bool {
    matches!(it.op, Op::Call(callee) if it.module.functions[callee].parameters == it.operands)
}

/// A jump passes one operand to each phi that waits for it.
pub(super) fn edge(it: &Typed) -> bool {
    it.function.receivers(it.inst).iter().map(|phi| it.function.insts[*phi].ty).eq(it.operands.iter().copied())
}

pub(super) fn result(it: &Typed) -> bool {
    it.operands.first().copied().unwrap_or(Type::VOID) == it.function.result
}
