//! Checks global variables and static members.
//!
//! A `static const` whose value is known becomes a named constant, plain data in a `cbuffer` becomes a member of it,
//! and everything else becomes a global.

use super::structs::NewField;
use super::variables::Variable;
use super::{blocks, functions, namespaces, structs, variables};
use crate::base::diagnostic::Lint;
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Declared, Entity, Wanted};
use crate::front::check::placement::{self, Holder};
use crate::front::check::{body, require, resolve};
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::front::typed::{GlobalKind, Uses};
use crate::language::attributes::{Markings, Spanned, Storage};
use crate::language::types::{Shape, StructId, Type};

pub(super) fn global_variables<'a>(cx: &mut Context<'a>, source: &'a ast::Variables, block: Option<StructId>) {
    let shared = variables::shared_type(cx, source);
    for declarator in &source.declarators {
        let declared = variables::declarator_type(cx, shared, declarator);
        if let Some(owner) = &declarator.owner {
            define_static_member(cx, source, declarator, declared, owner);
            continue;
        }
        let (variable, uses) = body::check_variable(cx, source, declarator, declared);
        global_variable(cx, variable, uses, block, source.spec.modifiers);
    }
}

/// Checks one instance of a variable template, or an explicit specialization of one. With `is_static` it is `static`
/// whether or not it says so.
pub(in crate::front::check) fn variable_instance<'a>(
    cx: &mut Context<'a>,
    source: &'a ast::Variables,
    is_static: bool,
) {
    let modifiers = if is_static { source.spec.modifiers.with(Modifier::Static) } else { source.spec.modifiers };
    let (shared, declarator) = (variables::shared_type(cx, source), &source.declarators[0]);
    let declared = variables::declarator_type(cx, shared, declarator);
    let (variable, uses) = body::check_variable(cx, source, declarator, declared);
    global_variable(cx, variable, uses, None, modifiers);
}

fn global_variable<'a>(
    cx: &mut Context<'a>,
    mut variable: Variable<'a>,
    uses: Uses,
    block: Option<StructId>,
    modifiers: Modifiers,
) {
    let name = variable.declarator.name;
    if variable.declared.ty == Type::STRING
        && let Some(text) = variables::as_constant(cx, &variable)
    {
        return namespaces::bind(cx, name, text);
    }
    let holder = match variable.markings.storage.map(|storage| storage.value) {
        Some(Storage::PushConstant | Storage::ShaderRecord) => Holder::Unbound,
        Some(_) => Holder::Static,
        None if modifiers.has(Modifier::Static) || modifiers.has(Modifier::GroupShared) => Holder::Static,
        None if cx.types().summary(variable.declared.ty).has_resource => Holder::Resource,
        None if block.is_some() => Holder::Member,
        None => Holder::Loose,
    };
    placement::check(cx, holder, variable.written());
    let is_member = cx.scopes.owner(cx.scopes.current()).is_some();
    let kind = match variable.markings.storage {
        Some(storage) => match kind_from_attribute(cx, &variable, storage) {
            Some(kind) => kind,
            None => return namespaces::bind(cx, name, Entity::Error),
        },
        None if modifiers.has(Modifier::GroupShared) => GlobalKind::GroupShared,
        None if modifiers.has(Modifier::Static) => {
            if !is_member {
                variable.declared.ty = require::sized(cx, variable.declared.ty, name.span);
                variables::zero_if_missing(cx, &mut variable);
            }
            if let Some(constant) = variables::as_constant(cx, &variable) {
                return namespaces::bind(cx, name, constant);
            }
            GlobalKind::Static { initializer: variable.initializer, is_const: variable.declared.is_const }
        }
        None => GlobalKind::Uniform,
    };
    check_host_variable(cx, &mut variable, kind);
    if let Some(block) =
        block.filter(|_| kind == GlobalKind::Uniform && !cx.types().summary(variable.declared.ty).has_resource)
    {
        let Variable { source, declarator, declared, markings, .. } = variable;
        let order = resolve::matrix_order(cx, &source.spec, declared);
        return blocks::add_block_member(cx, block, NewField { declarator, ty: declared.ty, order, markings });
    }
    if let Some(block) = block.filter(|_| kind == GlobalKind::GroupShared) {
        // DXC keeps room for it in the block, which moves the members after it.
        let Variable { declarator, declared, .. } = variable;
        structs::add_field(
            cx,
            block,
            NewField { declarator, ty: declared.ty, order: cx.options.matrix_order, markings: Markings::default() },
        );
    }
    let default = variable.initializer.filter(|_| kind == GlobalKind::Uniform && variable.declared.is_const);
    let global = variables::add_global(
        cx,
        variable,
        kind,
        if matches!(kind, GlobalKind::Static { .. } | GlobalKind::InClass(_)) { uses } else { Uses::default() },
    );
    cx.program.uniform_defaults.extend(default.map(|default| (global, default)));
    if let GlobalKind::Static { initializer: None, is_const: true } = kind {
        cx.declarations.undefined_statics.push(global);
    }
    namespaces::bind(cx, name, Entity::Global(global));
}

/// Checks a variable that the host or the workgroup holds. It takes no initializer, and only some types.
fn check_host_variable(cx: &mut Context, variable: &mut Variable, kind: GlobalKind) {
    if matches!(kind, GlobalKind::Static { .. } | GlobalKind::SpecializationConstant { .. } | GlobalKind::InClass(_)) {
        return;
    }
    let (ty, span) = (variable.declared.ty, variable.declarator.name.span);
    let (name, summary) = (cx.text(variable.declarator.name.symbol), cx.types().summary(ty));
    if let Some(initializer) = variable.initializer {
        let (why, help) = match kind {
            GlobalKind::GroupShared => {
                ("`groupshared` memory starts undefined", "assign to it in the shader, before a barrier")
            }
            _ => ("its value comes from the host", "for a constant, write `static const`"),
        };
        cx.warn(
            Lint::IgnoredAttributes,
            cx.span_of(initializer),
            format!("the initializer of `{name}` is ignored: {why}"),
        )
        .help(help);
    }
    let lacks_layout = summary.has_opaque && kind != GlobalKind::GroupShared;
    if lacks_layout
        || summary.has_ray_query
        || (summary.has_object && (!summary.has_resource || kind == GlobalKind::GroupShared))
    {
        let place = if kind == GlobalKind::GroupShared { "be `groupshared`" } else { "come from the host" };
        variable.declared.ty = require::refuse_type(cx, ty, span, format!("a `{}` cannot {place}", cx.type_name(ty)));
    } else if !summary.has_resource {
        variable.declared.ty = require::sized(cx, ty, span);
    }
}

fn kind_from_attribute(cx: &mut Context, variable: &Variable, storage: Spanned<Storage>) -> Option<GlobalKind> {
    let is_static = variable.source.spec.modifiers.has(Modifier::Static);
    Some(match storage.value {
        Storage::PushConstant => GlobalKind::PushConstant,
        Storage::ShaderRecord => GlobalKind::ShaderRecord,
        Storage::SpecializationConstant(id) => specialization_constant(cx, variable, id)?,
        Storage::Class(class) => variables::kind_in_class(cx, variable, class),
        _ if !is_static || cx.types().summary(variable.declared.ty).has_object => {
            cx.error(variable.declarator.name.span, "a variable for a built-in must be `static` and plain data");
            return None;
        }
        Storage::BuiltinInput(builtin) => GlobalKind::BuiltinInput(builtin),
        Storage::BuiltinOutput(builtin) => GlobalKind::BuiltinOutput(builtin),
    })
}

fn specialization_constant(cx: &mut Context, variable: &Variable, id: u32) -> Option<GlobalKind> {
    let (ty, span) = (variable.declared.ty, variable.declarator.name.span);
    if cx.types().arithmetic(ty).is_none_or(|numeric| numeric.shape != Shape::Scalar) {
        require::refuse_type(
            cx,
            ty,
            span,
            format!("a specialization constant must be a scalar, not `{}`", cx.type_name(ty)),
        );
        return None;
    }
    let Some(initializer) = variable.initializer else {
        cx.error(span, "a specialization constant needs a default value");
        return None;
    };
    Some(GlobalKind::SpecializationConstant {
        id,
        default: require::constant_number(cx, initializer, "a specialization constant's default")?,
    })
}

/// Checks the definition of a static member outside its struct, as in `float S::x = 1;`.
fn define_static_member<'a>(
    cx: &mut Context<'a>,
    source: &'a ast::Variables,
    declarator: &'a ast::Declarator,
    declared: Option<Declared>,
    owner: &'a ast::Path,
) {
    let Some(home) = resolve::find_scope(cx, owner) else { return };
    let scope = functions::definition_scope(cx, home);
    let (variable, uses) = cx.in_scope(scope, |cx| body::check_variable(cx, source, declarator, declared));
    let name = declarator.name;
    let Some(Binding { entity, span }) = cx.scopes.own(home, name.symbol, Wanted::Anything) else {
        return cx.reject(
            name.span,
            format!("`{}` has no static member `{}`", cx.sources.text(owner.span), cx.text(name.symbol)),
        );
    };
    match entity {
        Entity::Constant(_) | Entity::Global(_) if variable.initializer.is_none() => {}
        Entity::Global(id) if matches!(cx.program.globals[id].kind, GlobalKind::Static { initializer: None, .. }) => {
            let earlier = cx.program.globals[id].ty;
            if earlier != variable.declared.ty && variable.declared.ty != Type::ERROR && !cx.types().is_unsized(earlier)
            {
                let message = format!("`{}` was declared as `{}`", cx.text(name.symbol), cx.type_name(earlier));
                cx.error(name.span, message).note(span, "it is declared here");
                return;
            }
            cx.templates.begin_static_definition(id);
            let global = &mut cx.program.globals[id];
            global.kind =
                GlobalKind::Static { initializer: variable.initializer, is_const: variable.declared.is_const };
            (global.ty, global.uses) = (variable.declared.ty, uses);
            if let Some(entity) = variables::as_constant(cx, &variable) {
                cx.scopes.bind_in(home, name.symbol, Binding { entity, span });
            }
        }
        _ => namespaces::report_redefinition(cx, name, span),
    }
}

pub(in crate::front::check) fn report_undefined_statics(cx: &mut Context) {
    for id in std::mem::take(&mut cx.declarations.undefined_statics) {
        let global = &cx.program.globals[id];
        let is_used = || cx.program.functions.iter().any(|(_, function)| function.uses.globals.contains(&id));
        if matches!(global.kind, GlobalKind::Static { initializer: None, .. }) && is_used() {
            cx.error(global.span, format!("the static member `{}` is used but never given a value", global.name));
        }
    }
}
