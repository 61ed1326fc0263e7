//! Evaluates constant expressions.
//!
//! A typed expression comes in, and its scalars go out in the order of an initializer list, or nothing if it is not
//! constant. Only the typed program is read, and nothing is reported.

use crate::base::limits;
use crate::front::typed::{ExprId, ExprKind, Program};
use crate::gpu::number::{self, BinaryOp, Number, NumberKind};
use crate::language::intrinsics::{Action, Lanewise};
use crate::language::types::{FieldKind, Numeric, Scalar, Shape, Type, TypeKind, Types};

/// How a constant of this type is held. An unsuffixed literal keeps 64 bits until it meets another type.
pub(super) fn number_kind(scalar: Scalar) -> NumberKind {
    match scalar {
        Scalar::LiteralInt => NumberKind::I64,
        Scalar::LiteralFloat => NumberKind::F64,
        _ => scalar.kind(),
    }
}

/// The scalars of `expr` in order, if it is a constant expression.
pub(super) fn value(program: &Program, expr: ExprId) -> Option<Vec<Number>> {
    Evaluator { program, takes_defaults: false }.at_depth(expr, 0)
}

/// Like [`value`], but a `const` uniform counts as its initializer. glslang lets such a uniform size an array.
pub(super) fn value_with_defaults(program: &Program, expr: ExprId) -> Option<Vec<Number>> {
    Evaluator { program, takes_defaults: true }.at_depth(expr, 0)
}

struct Evaluator<'p> {
    program: &'p Program,
    takes_defaults: bool,
}

/// A value with more scalars than this is not worth holding one by one, and counts as not constant.
const MOST_LEAVES: u64 = 1 << 20;

impl Evaluator<'_> {
    fn at_depth(&self, id: ExprId, depth: usize) -> Option<Vec<Number>> {
        let (types, expr) = (&self.program.types, &self.program.exprs[id]);
        // Chains of scalars were folded as they were built. A longer one of vectors is left to the optimiser.
        if depth > limits::NESTING {
            return None;
        }
        let value = |operand| self.at_depth(operand, depth + 1);
        let type_of = |operand: ExprId| self.program.exprs[operand].ty;
        match &expr.kind {
            ExprKind::Literal(number) => Some(vec![*number]),
            ExprKind::Constant(constant) => Some(self.program.constants[*constant].leaves.clone()),
            ExprKind::Global(global) if self.takes_defaults => value(*self.program.uniform_defaults.get(global)?),
            ExprKind::Field { base, index } => {
                let before = &types.as_struct(type_of(*base))?.fields[..*index as usize];
                self.part(*base, before.iter().map(|field| types.summary(field.ty).leaves).sum(), expr.ty, depth)
            }
            ExprKind::Index { base, index } => {
                let index = u64::try_from(value(*index)?.first()?.as_i64()).ok()?;
                self.part(*base, index.checked_mul(types.summary(expr.ty).leaves)?, expr.ty, depth)
            }
            ExprKind::Swizzle { base, picks } => {
                let base = value(*base)?;
                picks.as_slice().iter().map(|&pick| base.get(pick as usize).copied()).collect()
            }
            ExprKind::Convert(operand) => convert(types, value(*operand)?, type_of(*operand), expr.ty),
            ExprKind::Compose(parts) => {
                let mut leaves = Vec::new();
                for &part in parts.iter() {
                    leaves.append(&mut value(part)?);
                }
                fill(types, expr.ty, |index| Some(leaves.get(index).copied().unwrap_or(Number::u32(0))))
            }
            ExprKind::Unary(op, operand) => Some(value(*operand)?.into_iter().map(|x| number::unary(*op, x)).collect()),
            ExprKind::Binary(op, left, right) | ExprKind::Logical(op, left, right) => {
                let right = value(*right)?;
                value(*left)?.into_iter().zip(right).map(|(left, right)| number::binary(*op, left, right)).collect()
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                value(if value(*condition)?.first()?.as_bool() { *then } else { *otherwise })
            }
            ExprKind::Intrinsic { row, arguments, .. } => {
                let Action::Lanes(action) = row.action else { return None };
                let arguments = arguments.iter().map(|&argument| value(argument)).collect::<Option<Vec<_>>>()?;
                let kind = number_kind(expr.ty.numeric()?.scalar);
                fill(types, expr.ty, |lane| {
                    let operands =
                        arguments.iter().map(|argument| argument.get(lane).copied()).collect::<Option<Vec<_>>>()?;
                    lanewise(action, &operands, kind)
                })
            }
            _ => None,
        }
    }

    /// The scalars of a `ty` that starts `start` scalars into `base`. A named constant is not copied whole for this.
    fn part(&self, base: ExprId, start: u64, ty: Type, depth: usize) -> Option<Vec<Number>> {
        let range = start as usize..start.checked_add(self.program.types.summary(ty).leaves)? as usize;
        match self.program.exprs[base].kind {
            ExprKind::Constant(constant) => self.program.constants[constant].leaves.get(range).map(<[_]>::to_vec),
            _ => self.at_depth(base, depth + 1)?.get(range).map(<[_]>::to_vec),
        }
    }
}

fn lanewise(action: Lanewise, operands: &[Number], result: NumberKind) -> Option<Number> {
    let first = *operands.first()?;
    match action {
        Lanewise::Math(op) => number::math(op, operands),
        Lanewise::Binary(op @ (BinaryOp::And | BinaryOp::Or)) => number::binary(op, first, *operands.get(1)?),
        Lanewise::Bitcast => Some(Number::from_bits(result, first.bits)),
        Lanewise::Select => operands.get(if first.as_bool() { 1 } else { 2 }).copied(),
        _ => None,
    }
}

fn convert(types: &Types, leaves: Vec<Number>, from: Type, to: Type) -> Option<Vec<Number>> {
    match (types.arithmetic(from), to.numeric()) {
        (Some(from), _) if from.shape.components() == 1 => fill(types, to, |_| leaves.first().copied()),
        (
            Some(Numeric { shape: Shape::Matrix { columns: stride, .. }, .. }),
            Some(Numeric { shape: Shape::Matrix { columns, .. }, .. }),
        ) => {
            let (stride, columns) = (stride as usize, columns as usize);
            fill(types, to, |index| leaves.get(index / columns * stride + index % columns).copied())
        }
        _ => fill(types, to, |index| leaves.get(index).copied()),
    }
}

/// A value of `ty`, with each leaf converted from what `leaf` gives for its index.
fn fill(types: &Types, ty: Type, mut leaf: impl FnMut(usize) -> Option<Number>) -> Option<Vec<Number>> {
    let summary = types.summary(ty);
    if summary.leaves.max(summary.parts) > MOST_LEAVES {
        return None;
    }
    let mut leaves = Vec::new();
    append(types, ty, &mut leaves, &mut leaf)?;
    Some(leaves)
}

fn append(
    types: &Types,
    ty: Type,
    leaves: &mut Vec<Number>,
    leaf: &mut dyn FnMut(usize) -> Option<Number>,
) -> Option<()> {
    match types.kind(ty) {
        TypeKind::Array { element, length } => (0..length?).try_for_each(|_| append(types, element, leaves, leaf)),
        TypeKind::Struct(id) => types.structs[id].fields.iter().try_for_each(|field| match field.kind {
            FieldKind::Bits(_) => None,
            _ => append(types, field.ty, leaves, leaf),
        }),
        _ => {
            let Numeric { scalar, shape } = types.arithmetic(ty)?;
            for _ in 0..shape.components() {
                leaves.push(leaf(leaves.len())?.convert(number_kind(scalar)));
            }
            Some(())
        }
    }
}
