//! Checks enums. Each enumerator becomes a named constant of the enum's type.

use super::namespaces;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Declared, Entity, Wanted};
use crate::front::check::{body, require, resolve};
use crate::front::syntax::ast;
use crate::front::typed::Constant;
use crate::gpu::number::Number;
use crate::language::types::{Enum, Numeric, Scalar, Shape, Type, TypeKind};

pub(in crate::front::check) fn enum_spec<'a>(cx: &mut Context<'a>, source: &'a ast::Enum) -> Type {
    let earlier = source.name.and_then(|name| match source.enumerators {
        Some(_) => cx.scopes.own_here(name.symbol, Wanted::ScopeLike).map(|binding| binding.entity),
        None => cx.scopes.find(name.symbol, Wanted::ScopeLike).map(|(entity, _)| entity),
    });
    let ty = match earlier {
        Some(Entity::Type(declared)) if source.enumerators.is_none() || lacks_enumerators(cx, declared.ty) => {
            declared.ty
        }
        _ => {
            let name = source.name.map_or("enum { ... }", |name| cx.text(name.symbol)).into();
            let underlying = underlying_type(cx, source.underlying.as_ref());
            let ty = cx.program.types.declare_enum(Enum { name, underlying, is_scoped: source.is_scoped });
            source.name.into_iter().for_each(|name| namespaces::bind(cx, name, Entity::Type(Declared::plain(ty))));
            ty
        }
    };
    if let Some(enumerators) = &source.enumerators {
        check_enumerators(cx, ty, enumerators, source.is_scoped);
    }
    ty
}

/// Whether `ty` is an enum that was declared without its enumerators.
fn lacks_enumerators(cx: &Context, ty: Type) -> bool {
    matches!(cx.types().kind(ty), TypeKind::Enum(id) if !cx.declarations.enum_scopes.contains_key(&id))
}

fn underlying_type<'a>(cx: &mut Context<'a>, spec: Option<&'a ast::TypeSpec>) -> Scalar {
    let Some(spec) = spec else { return Scalar::Int };
    let ty = resolve::type_spec(cx, spec).ty;
    match ty.numeric() {
        Some(Numeric { scalar, shape: Shape::Scalar }) if !scalar.is_float() => scalar,
        _ => {
            require::refuse_type(
                cx,
                ty,
                spec.span,
                format!("an enum is stored as an integer, not as `{}`", cx.type_name(ty)),
            );
            Scalar::Int
        }
    }
}

fn check_enumerators<'a>(cx: &mut Context<'a>, ty: Type, source: &'a [ast::Enumerator], is_scoped: bool) {
    let TypeKind::Enum(id) = cx.types().kind(ty) else { return };
    let underlying = cx.types().enums[id].underlying;
    let parent = cx.scopes.capture();
    let scope = cx.scopes.add(parent, None);
    cx.declarations.enum_scopes.insert(id, scope);
    // Inside the braces an enumerator is still an integer.
    let (outer, mut next, mut declared) = (cx.scopes.enter(scope), 0, Vec::new());
    for enumerator in source {
        let given =
            enumerator.value.as_ref().and_then(|value| body::constant_integer(cx, value, "an enumerator's value"));
        let value = given.unwrap_or(next);
        next = value.wrapping_add(1);
        let (name, leaves) = (enumerator.name, vec![Number::int(underlying.kind(), value)]);
        let constant =
            Constant { name: name.symbol, span: name.span, ty: Type::scalar(underlying), is_variable: false, leaves };
        let constant = cx.program.constants.push(constant);
        namespaces::bind(cx, name, Entity::Constant(constant));
        declared.push((name, constant));
    }
    cx.scopes.leave(outer);
    for (name, constant) in declared {
        cx.program.constants[constant].ty = ty;
        let is_first = matches!(cx.scopes.own(scope, name.symbol, Wanted::Anything), Some(Binding { span, .. }) if span == name.span);
        if !is_scoped && is_first {
            namespaces::bind(cx, name, Entity::Constant(constant));
        }
    }
}
