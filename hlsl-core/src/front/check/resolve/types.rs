//! Resolves types as they are written, with their modifiers and array dimensions.
//!
//! Syntax comes in, and an interned type goes out. A type that is wrong is reported and becomes `Type::ERROR`.

use crate::language::attributes::Spanned;
use spirv::ImageFormat;

use super::paths;
use super::paths::Found;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Builtin, Declared, Entity, Namespace, Wanted};
use crate::front::check::templates::TemplateName;
use crate::front::check::{attributes, body, declare, require};
use crate::front::syntax::ast::{self, Modifier};
use crate::gpu::layout::MatrixOrder;
use crate::language::types::{BuiltinType, Numeric, Qualifiers, Scalar, Type, TypeKind, rules};

pub(in crate::front::check) fn type_spec<'a>(cx: &mut Context<'a>, spec: &'a ast::TypeSpec) -> Declared {
    let mut declared = match &spec.kind {
        ast::TypeSpecKind::Name(name) => {
            let found = paths::find_name(cx, *name, None, Wanted::ScopeLike);
            expect_type(cx, found, spec.span)
        }
        ast::TypeSpecKind::Path(path) => {
            let found = paths::find_path(cx, path, Wanted::ScopeLike);
            expect_type(cx, found, spec.span)
        }
        ast::TypeSpecKind::Struct(definition) => Declared::plain(declare::struct_spec(cx, definition)),
        ast::TypeSpecKind::Enum(definition) => Declared::plain(declare::enum_spec(cx, definition)),
        ast::TypeSpecKind::Of(value) => body::declared_type(cx, value),
    };
    let modifiers = spec.modifiers;
    if modifiers.has(Modifier::Unsigned) {
        declared.ty = make_unsigned(cx, declared.ty, spec.span);
    }
    if modifiers.has(Modifier::RowMajor) {
        declared.order = Some(MatrixOrder::RowMajor);
    } else if modifiers.has(Modifier::ColumnMajor) {
        declared.order = Some(MatrixOrder::ColumnMajor);
    }
    if modifiers.has(Modifier::GloballyCoherent) {
        let qualifiers = Qualifiers { is_coherent: true, ..cx.types().qualifiers(declared.ty) };
        declared.ty = cx.program.types.with_qualifiers(declared.ty, qualifiers);
    }
    declared.is_const |= modifiers.has(Modifier::Const) && !declared.is_reference;
    declared
}

/// `ty` with the image format that the attributes of its declaration state, if they state one.
pub(in crate::front::check) fn with_format(cx: &mut Context, ty: Type, format: Option<Spanned<ImageFormat>>) -> Type {
    let Some(format) = format else { return ty };
    let qualifiers = cx.types().qualifiers(ty).with(Qualifiers { format: Some(format.value), ..Qualifiers::NONE });
    cx.program.types.with_qualifiers(ty, qualifiers)
}

/// How a matrix that is declared with `spec` lies in memory.
pub(in crate::front::check) fn matrix_order(cx: &Context, spec: &ast::TypeSpec, declared: Declared) -> MatrixOrder {
    declared.order.or(spec.pragma_order).unwrap_or(cx.options.matrix_order)
}

pub(in crate::front::check) fn type_name<'a>(cx: &mut Context<'a>, name: &'a ast::TypeName) -> Declared {
    let declared = type_spec(cx, &name.spec);
    if let (true, [first, ..]) = (declared.is_reference, name.dimensions.as_slice()) {
        return Declared::plain(require::refuse_type(cx, declared.ty, first.span, "an array cannot hold references"));
    }
    Declared { ty: with_dimensions(cx, declared.ty, &name.dimensions), ..declared }
}

/// The type that `using Name [[attributes]] = name;` stands for.
pub(in crate::front::check) fn alias<'a>(
    cx: &mut Context<'a>,
    attributes: &'a [ast::Attribute],
    name: &'a ast::TypeName,
) -> Declared {
    let declared = type_name(cx, name);
    let format = attributes::of_alias(cx, attributes, declared.ty);
    Declared { ty: with_format(cx, declared.ty, format), ..declared }
}

pub(in crate::front::check) fn expect_type(cx: &mut Context, found: Found, span: Span) -> Declared {
    match found {
        Found::Entity(Entity::Type(declared)) => return declared,
        Found::Entity(Entity::Error) => {}
        _ => cx.reject(span, format!("`{}` is not a type", cx.sources.text(span))),
    }
    Declared::ERROR
}

fn make_unsigned(cx: &mut Context, ty: Type, span: Span) -> Type {
    match ty.numeric() {
        Some(Numeric { scalar, shape }) if scalar.is_integer() => {
            Type::new(rules::common_scalar(scalar, Scalar::Min16Uint), shape)
        }
        _ => require::refuse_type(cx, ty, span, "only an integer type can be `unsigned`"),
    }
}

pub(in crate::front::check) fn with_dimensions<'a>(
    cx: &mut Context<'a>,
    mut ty: Type,
    dimensions: &'a [ast::Dimension],
) -> Type {
    for dimension in dimensions.iter().rev() {
        ty = require::storable(cx, ty, dimension.span);
        if matches!(cx.types().kind(ty), TypeKind::Array { length: None, .. }) {
            return require::refuse_type(cx, ty, dimension.span, "only an array's first length can be left out");
        }
        let length = match &dimension.length {
            Some(length) => match body::constant_integer(cx, length, "an array's length") {
                Some(value @ 1..) => Some(u32::try_from(value).unwrap_or(u32::MAX)),
                Some(value) => {
                    return require::refuse_type(
                        cx,
                        ty,
                        length.span,
                        format!("an array's length must be positive, and this is {value}"),
                    );
                }
                None => return Type::ERROR,
            },
            None => None,
        };
        let array = cx.program.types.array(ty, length);
        ty = require::within_limits(cx, array, dimension.span);
    }
    ty
}

/// The type that a template argument names. The parser cannot always tell a qualified type from a value.
pub(in crate::front::check) fn argument_as_type<'a>(
    cx: &mut Context<'a>,
    argument: &'a ast::TemplateArgument,
) -> Declared {
    let value = match argument {
        ast::TemplateArgument::Type(name) => return type_name(cx, name),
        ast::TemplateArgument::Value(value) => value,
    };
    let found = match &value.kind {
        ast::ExprKind::Name(name) => paths::find_name(cx, *name, None, Wanted::ScopeLike),
        ast::ExprKind::Path(path) => paths::find_path(cx, path, Wanted::ScopeLike),
        _ => return Declared::plain(require::refuse_type(cx, Type::VOID, value.span, "expected a type")),
    };
    expect_type(cx, found, value.span)
}

pub(in crate::front::check) fn argument_as_integer<'a>(
    cx: &mut Context<'a>,
    argument: &'a ast::TemplateArgument,
) -> Option<i64> {
    match argument {
        ast::TemplateArgument::Value(value) => body::constant_integer(cx, value, "a template argument"),
        ast::TemplateArgument::Type(name) => {
            cx.error(name.spec.span, "expected a constant, found a type");
            None
        }
    }
}

/// The template that is given for a template template parameter.
pub(in crate::front::check) fn argument_as_template<'a>(
    cx: &mut Context<'a>,
    argument: &'a ast::TemplateArgument,
) -> Option<TemplateName> {
    use ast::TemplateArgument::{Type, Value};
    let errors = cx.reporter.error_count();
    let found = match argument {
        Type(ast::TypeName { dimensions, .. }) if !dimensions.is_empty() => None,
        Type(ast::TypeName { spec: ast::TypeSpec { kind: ast::TypeSpecKind::Name(name), .. }, .. })
        | Value(ast::Expr { kind: ast::ExprKind::Name(name), .. }) => paths::find_template(cx, &[], false, *name),
        Type(ast::TypeName { spec: ast::TypeSpec { kind: ast::TypeSpecKind::Path(path), .. }, .. })
        | Value(ast::Expr { kind: ast::ExprKind::Path(path), .. }) => match path.segments.as_slice() {
            [owner @ .., ast::Segment { name, arguments: None }] => {
                paths::find_template(cx, owner, path.from_root, *name)
            }
            _ => None,
        },
        _ => None,
    };
    if found.is_none() && cx.reporter.error_count() == errors {
        let (Type(ast::TypeName { spec: ast::TypeSpec { span, .. }, .. }) | Value(ast::Expr { span, .. })) = argument;
        cx.error(*span, "expected the name of a template, with no arguments");
    }
    found
}

pub(in crate::front::check) fn is_auto(cx: &mut Context, spec: &ast::TypeSpec) -> bool {
    let ast::TypeSpecKind::Name(name) = spec.kind else { return false };
    matches!(cx.builtins.find(Namespace::Root, name.symbol), Some(Builtin::Type(BuiltinType::Auto)))
}
