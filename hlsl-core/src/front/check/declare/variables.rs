//! The steps that local and global variables share: finding a declarator's type, and seeing whether it is a constant.

use crate::base::diagnostic::Lint;
use crate::front::check::context::Context;
use crate::front::check::names::{Declared, Entity};
use crate::front::check::placement::{self, Written};
use crate::front::check::{evaluate, require, resolve};
use crate::front::syntax::ast::{self, Modifier};
use crate::front::typed::{Constant, Expr, ExprId, Global, GlobalId, GlobalKind, InClass, Uses};
use crate::language::attributes::Markings;
use crate::language::types::Type;

/// One declared name, with its type and checked initializer.
pub(in crate::front::check) struct Variable<'a> {
    pub source: &'a ast::Variables,
    pub declarator: &'a ast::Declarator,
    pub declared: Declared,
    pub initializer: Option<ExprId>,
    pub markings: Markings,
}

impl Variable<'_> {
    pub fn written(&mut self) -> Written<'_> {
        Written::new(&mut self.markings, &self.source.spec, self.declared.ty)
    }
}

/// The type that the declarators of one declaration share, or `None` for `auto`.
pub(in crate::front::check) fn shared_type<'a>(cx: &mut Context<'a>, source: &'a ast::Variables) -> Option<Declared> {
    let modifiers = source.spec.modifiers;
    if modifiers.has(Modifier::In) || modifiers.has(Modifier::Out) {
        cx.error(source.spec.span, "`in` and `out` are only for parameters");
    }
    placement::check_type_alone(cx, source);
    (!resolve::is_auto(cx, &source.spec)).then(|| resolve::type_spec(cx, &source.spec))
}

/// The shared type with the declarator's own array dimensions.
pub(in crate::front::check) fn declarator_type<'a>(
    cx: &mut Context<'a>,
    shared: Option<Declared>,
    declarator: &'a ast::Declarator,
) -> Option<Declared> {
    let shared = shared?;
    let ty = resolve::with_dimensions(cx, shared.ty, &declarator.dimensions);
    // A static member may have its own struct's type, which is not complete yet.
    let is_own = cx.scopes.owner(cx.scopes.current()) == Some(ty) && declarator.initializer.is_none();
    Some(Declared { ty: if is_own { ty } else { require::storable(cx, ty, declarator.name.span) }, ..shared })
}

/// What a `const` variable stands for, if its value is known now.
pub(in crate::front::check) fn as_constant(cx: &mut Context, variable: &Variable) -> Option<Entity> {
    let Variable { declared, declarator, .. } = variable;
    if declared.ty == Type::STRING {
        return Some(Entity::String(variable.initializer));
    }
    let initializer = variable.initializer.filter(|_| declared.is_const)?;
    if cx.type_of(initializer) == Type::ERROR {
        return Some(Entity::Error);
    }
    let leaves = evaluate::value(&cx.program, initializer)?;
    let name = declarator.name;
    Some(Entity::Constant(cx.program.constants.push(Constant {
        name: name.symbol,
        span: name.span,
        ty: declared.ty,
        is_variable: true,
        leaves,
    })))
}

/// The kind of global for a variable under `vk::ext_storage_class`.
pub(in crate::front::check) fn kind_in_class(cx: &mut Context, variable: &Variable, class: u32) -> GlobalKind {
    let (ty, span) = (variable.declared.ty, variable.declarator.name.span);
    if cx.types().summary(ty).has_object {
        cx.error(span, format!("a `{}` has a storage class of its own", cx.type_name(ty)));
    }
    require::sized(cx, ty, span);
    GlobalKind::InClass(InClass { class, initializer: variable.initializer })
}

/// Gives a `const` that has no initializer the value zero, as glslang does.
pub(in crate::front::check) fn zero_if_missing(cx: &mut Context, variable: &mut Variable) {
    if variable.declared.is_const && variable.initializer.is_none() && variable.declared.ty != Type::ERROR {
        let name = variable.declarator.name;
        let message = format!("`{}` is `const` and has no value, so it is zero", cx.text(name.symbol));
        if cx.types().summary(variable.declared.ty).leaves > 0 {
            cx.warn(Lint::GlslangDialect, name.span, message).help("give it a value");
        }
        variable.initializer = Some(cx.program.exprs.push(Expr::zero(variable.declared.ty, name.span)));
    }
}

pub(in crate::front::check) fn add_global(
    cx: &mut Context,
    variable: Variable,
    kind: GlobalKind,
    uses: Uses,
) -> GlobalId {
    let Variable { source, declarator, declared, markings, .. } = variable;
    let order = markings.order.unwrap_or(resolve::matrix_order(cx, &source.spec, declared));
    let (name, span) = (cx.text(declarator.name.symbol).into(), declarator.name.span);
    cx.program.globals.push(Global { name, span, ty: declared.ty, order, kind, attributes: markings.attributes, uses })
}
