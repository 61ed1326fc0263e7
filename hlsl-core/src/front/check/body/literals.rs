//! Chooses the type of an expression that is made of literals but is not constant, such as `c ? 1 : 2`.
//!
//! Left alone it is computed in `int` or `float`, which is wrong where its literals or its context are wider.

use crate::base::handle::Arena;
use crate::front::typed::{Expr, ExprId, ExprKind};
use crate::language::intrinsics::{Action, Class, Lanewise};
use crate::language::types::{Scalar, Type};

type Exprs = Arena<ExprId, Expr>;

/// Gives `root`, whose scalar is the literal type `literal`, a concrete type before it is converted to `wanted`.
pub(super) fn settle(exprs: &mut Exprs, root: ExprId, literal: Scalar, wanted: Scalar) {
    if wanted.is_literal() {
        return;
    }
    let parts = literal_parts(exprs, root, literal);
    let scalar = match literal {
        _ if parts.iter().all(|&part| only_chooses(&exprs[part].kind)) => wanted,
        Scalar::LiteralInt => integer_for(exprs, &parts, wanted),
        // Vulkan has few functions of doubles.
        _ if wanted == Scalar::Double && !parts.iter().any(|&part| is_narrow(&exprs[part].kind)) => wanted,
        _ => Scalar::Float,
    };
    let retyped = |ty: Type| {
        ty.numeric().filter(|numeric| numeric.scalar == literal).map_or(ty, |numeric| Type::new(scalar, numeric.shape))
    };
    for part in parts {
        let expr = &mut exprs[part];
        expr.ty = retyped(expr.ty);
        match &mut expr.kind {
            ExprKind::Literal(number) => *number = number.convert(scalar.kind()),
            ExprKind::Intrinsic { generic, .. } => *generic = retyped(*generic),
            _ => {}
        }
    }
}

/// `root`, and those of its operands at any depth whose type follows its own.
fn literal_parts(exprs: &Exprs, root: ExprId, literal: Scalar) -> Vec<ExprId> {
    let (mut parts, mut next) = (vec![root], 0);
    while let Some(&part) = parts.get(next) {
        exprs[part].kind.visit_operands_backwards(|operand| {
            if exprs[operand].ty.numeric().is_some_and(|numeric| numeric.scalar == literal) {
                parts.push(operand);
            }
        });
        next += 1;
    }
    parts
}

/// Whether the operation only selects among its operands, so that its result is the same in any type.
fn only_chooses(kind: &ExprKind) -> bool {
    match kind {
        ExprKind::Literal(_) | ExprKind::Swizzle { .. } | ExprKind::Conditional { .. } => true,
        ExprKind::Intrinsic { row, .. } => row.action == Action::Lanes(Lanewise::Select),
        _ => false,
    }
}

fn is_narrow(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Intrinsic { row, .. } if row.class == Class::NarrowFloat)
}

/// The type to compute integer literals in: `int`, unless the context has 64 bits or a literal does not fit.
fn integer_for(exprs: &Exprs, parts: &[ExprId], wanted: Scalar) -> Scalar {
    let value =
        |&part: &ExprId| if let ExprKind::Literal(number) = exprs[part].kind { Some(number.as_i64()) } else { None };
    let mut values = parts.iter().filter_map(value);
    match wanted {
        Scalar::Int64 | Scalar::Uint64 => Scalar::Int64,
        _ if values.clone().all(|value| i32::try_from(value).is_ok()) => Scalar::Int,
        _ if values.all(|value| (i32::MIN.into()..=u32::MAX.into()).contains(&value)) => Scalar::Uint,
        _ => Scalar::Int64,
    }
}
