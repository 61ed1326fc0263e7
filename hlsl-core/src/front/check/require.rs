//! Checks that a type or a value is fit for the place where it stands.
//!
//! Each function reports what is unfit and returns `Type::ERROR` or `None` for it. What has been reported already is
//! not reported again.

use super::context::Context;
use super::{evaluate, templates};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::typed::{ExprId, GlobalKind};
use crate::gpu::number::Number;
use crate::language::types::{Type, TypeKind};

/// Reports `message` unless `ty` has been reported already, and returns the error type.
pub(super) fn refuse_type(cx: &mut Context, ty: Type, span: Span, message: impl Into<String>) -> Type {
    if ty != Type::ERROR {
        cx.error(span, message);
    }
    Type::ERROR
}

/// Requires a type that is neither too large nor nested too deeply.
pub(super) fn within_limits(cx: &mut Context, ty: Type, span: Span) -> Type {
    let summary = cx.types().summary(ty);
    if summary.leaves.max(summary.parts) > limits::TYPE_SCALARS {
        return refuse_type(
            cx,
            ty,
            span,
            format!("this type is too large: the limit is {} scalars", limits::TYPE_SCALARS),
        );
    }
    if summary.depth as usize > limits::TYPE_DEPTH {
        return refuse_type(cx, ty, span, format!("types nest too deeply: the limit is {} levels", limits::TYPE_DEPTH));
    }
    ty
}

/// Requires a type that a variable can have.
pub(super) fn storable(cx: &mut Context, ty: Type, span: Span) -> Type {
    match cx.types().kind(ty) {
        TypeKind::Struct(id) if cx.types().structs[id].is_interface => refuse_type(
            cx,
            ty,
            span,
            format!("`{}` is an interface, and Vulkan has no dynamic dispatch; use a template", cx.type_name(ty)),
        ),
        _ => complete(cx, ty, span),
    }
}

/// Requires a type that has values: not `void`, and not a struct that is still being defined. An instance of a
/// template is instantiated for this.
pub(super) fn complete(cx: &mut Context, ty: Type, span: Span) -> Type {
    templates::complete(cx, ty, span);
    match cx.types().kind(ty) {
        TypeKind::Void => refuse_type(cx, ty, span, "`void` has no values, so nothing can have this type"),
        TypeKind::Struct(id) if !cx.types().structs[id].is_complete => {
            refuse_type(cx, ty, span, format!("`{}` is not defined yet", cx.type_name(ty)))
        }
        _ => ty,
    }
}

pub(super) fn valid_alignment(cx: &mut Context, bytes: i64, span: Span) -> Option<u32> {
    let alignment = u32::try_from(bytes).ok().filter(|bytes| bytes.is_power_of_two());
    if alignment.is_none() {
        cx.error(span, format!("an alignment must be a power of two, and this is {bytes}"));
    }
    alignment
}

/// Requires a storable type that is not an array without a length.
pub(super) fn sized(cx: &mut Context, ty: Type, span: Span) -> Type {
    if cx.types().is_unsized(ty) {
        return refuse_type(cx, ty, span, "this array needs a length, or an initializer to count");
    }
    storable(cx, ty, span)
}

/// Requires a whole number that is known at compile time. `what` names it in a message.
pub(super) fn constant_integer(cx: &mut Context, expr: ExprId, what: &str) -> Option<i64> {
    let number = constant_number(cx, expr, what)?;
    if number.kind.is_float() && number.as_f64().fract() != 0.0 {
        cx.error(cx.span_of(expr), format!("{what} must be a whole number, and this is {number}"));
        return None;
    }
    Some(number.as_i64())
}

/// Requires a scalar that is known at compile time. `what` names it in a message.
pub(super) fn constant_number(cx: &mut Context, expr: ExprId, what: &str) -> Option<Number> {
    let (ty, span) = (cx.type_of(expr), cx.span_of(expr));
    if cx.types().arithmetic(ty).is_none_or(|numeric| numeric.shape.components() != 1) {
        refuse_type(cx, ty, span, format!("{what} must be a number, not `{}`", cx.type_name(ty)));
        return None;
    }
    let value = evaluate::value_with_defaults(&cx.program, expr);
    if value.is_none() {
        let help = match cx.program.root_global(expr).map(|global| cx.program.globals[global].kind) {
            Some(GlobalKind::SpecializationConstant { .. }) => {
                "a specialization constant is not known until the pipeline is made"
            }
            _ => "use a literal, a `static const` or a `#define`",
        };
        cx.error(span, format!("{what} must be known at compile time")).help(help);
    }
    value?.first().copied()
}
