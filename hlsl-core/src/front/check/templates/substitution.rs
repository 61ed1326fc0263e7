//! Substitution: makes the scope in which a template's parameters stand for its arguments.
//!
//! The template's syntax then means the instance when it is checked in that scope. The functions here report what does
//! not fit. A caller that is only trying a candidate runs them as a trial, where a failure is not an error (SFINAE).

use std::rc::Rc;

use super::{Argument, Generic, Instance, Kind, ParameterKind, TemplateId, TemplateName, origins};
use crate::front::check::context::Context;
use crate::front::check::names::{Binding, Entity, ScopeId};
use crate::front::check::{declare, require, resolve};
use crate::front::syntax::ast::{self, TemplateParameterKind};
use crate::front::typed::Constant;
use crate::gpu::number::Number;
use crate::language::types::Type;

/// The two parts of a declaration, which see different names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    /// Its parameters, their defaults, the arguments after its name, and a function's signature or an alias's type.
    Head,
    Body,
}

/// A scope for the parameters of `generic`, with none bound yet.
pub(super) fn new_scope(cx: &mut Context, generic: Generic, part: Part) -> ScopeId {
    let sees = if part == Part::Head { generic.head_sees } else { generic.body_sees };
    let is_function = matches!(generic.declaration, ast::Decl::Function(_));
    if generic.home == generic.scope || (part == Part::Head && !is_function) {
        return cx.scopes.add_seeing(generic.scope, sees);
    }
    let members = cx.in_scope(generic.scope, |cx| declare::definition_scope(cx, generic.home));
    cx.scopes.add_seeing(members, sees)
}

/// A scope in which the first parameters of `generic` are `arguments`, which must have been converted already.
pub(super) fn bind<'a>(cx: &mut Context<'a>, generic: Generic<'a>, part: Part, arguments: &[Argument]) -> ScopeId {
    let scope = new_scope(cx, generic, part);
    for (parameter, &argument) in generic.parameters.iter().zip(arguments) {
        if parameter.name.is_some() {
            bind_parameter(cx, scope, parameter, argument);
        }
    }
    scope
}

/// Binds `parameter` in `scope`. Returns the argument as the parameter holds it, or `None` after an error.
pub(super) fn bind_parameter<'a>(
    cx: &mut Context<'a>,
    scope: ScopeId,
    parameter: &'a ast::TemplateParameter,
    mut argument: Argument,
) -> Option<Argument> {
    let entity = match (&parameter.kind, argument) {
        (TemplateParameterKind::Type, Argument::Type(declared)) => Entity::Type(declared),
        (TemplateParameterKind::Template(own), Argument::Template(name)) if takes(cx, name, own.len()) => match name {
            TemplateName::Declared(id) => Entity::Template(id),
            TemplateName::Builtin(builtin) => Entity::BuiltinTemplate(builtin),
        },
        (TemplateParameterKind::Value(spec), Argument::Value(value)) => {
            let ty = cx.in_scope(scope, |cx| resolve::type_spec(cx, spec)).ty;
            let Some(number) = converted(cx, value, ty) else {
                let message = "a template's value parameter must be an integer, a `bool` or an enum";
                require::refuse_type(cx, ty, spec.span, message);
                return None;
            };
            argument = Argument::Value(number.as_i64());
            let Some(ast::Name { symbol: name, span }) = parameter.name else { return Some(argument) };
            let constant = Constant { name, span, ty, is_variable: false, leaves: vec![number] };
            Entity::Constant(cx.program.constants.push(constant))
        }
        _ => {
            let message = format!("`{}` does not fit this template parameter", origins::spell_argument(cx, argument));
            cx.error(parameter.span, message);
            return None;
        }
    };
    if let Some(name) = parameter.name {
        cx.scopes.bind_in(scope, name.symbol, Binding { entity, span: name.span });
    }
    Some(argument)
}

/// Whether the template `name` makes a type from `count` arguments.
fn takes(cx: &Context, name: TemplateName, count: usize) -> bool {
    match name {
        TemplateName::Builtin(builtin) => resolve::template_arity(builtin).contains(&count),
        TemplateName::Declared(id) => {
            let template = &cx.templates.list[id];
            matches!(template.kind, Kind::Struct | Kind::Alias)
                && template.defaults.get(count..).is_some_and(|rest| rest.iter().all(Option::is_some))
        }
    }
}

/// `value` as a value parameter of type `ty` holds it. Returns `None` if no such parameter can have that type.
pub(super) fn converted(cx: &Context, value: i64, ty: Type) -> Option<Number> {
    let numeric = cx.types().arithmetic(ty)?;
    (numeric.shape.components() == 1 && !numeric.scalar.is_float()).then(|| Number::int(numeric.scalar.kind(), value))
}

/// What `written` means as an argument for a parameter of this kind, before any conversion.
pub(super) fn evaluate<'a>(
    cx: &mut Context<'a>,
    kind: ParameterKind,
    written: &'a ast::TemplateArgument,
) -> Option<Argument> {
    match kind {
        ParameterKind::Type => {
            let declared = resolve::argument_as_type(cx, written);
            (declared.ty != Type::ERROR).then(|| Argument::of_type(&mut cx.program.types, declared))
        }
        ParameterKind::Value(_) => resolve::argument_as_integer(cx, written).map(Argument::Value),
        ParameterKind::Template(_) => resolve::argument_as_template(cx, written).map(Argument::Template),
    }
}

/// Evaluates the written arguments of the template `id`. There must be no more of them than it has parameters.
pub(super) fn evaluate_all<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    written: &'a [ast::TemplateArgument],
) -> Option<Vec<Argument>> {
    let mut arguments = Vec::with_capacity(written.len());
    for (index, argument) in written.iter().enumerate() {
        arguments.push(evaluate(cx, cx.templates.list[id].parameters[index], argument)?);
    }
    Some(arguments)
}

/// Converts the arguments that `given` has for the template `id`, and takes the default for each of the others. Also
/// returns the scope of its head with all of them bound.
pub(super) fn with_defaults(
    cx: &mut Context,
    id: TemplateId,
    given: impl Fn(usize) -> Option<Argument>,
) -> Option<(Instance, ScopeId)> {
    let generic = cx.templates.list[id].first;
    let scope = new_scope(cx, generic, Part::Head);
    let mut arguments = Vec::with_capacity(generic.parameters.len());
    for (index, parameter) in generic.parameters.iter().enumerate() {
        let argument = match given(index) {
            Some(argument) => argument,
            None => {
                let template = &cx.templates.list[id];
                let (kind, source) = (template.parameters[index], template.defaults[index]?.generic);
                // Another declaration may call the parameters by other names.
                let is_first = std::ptr::eq(source.declaration, generic.declaration);
                let scope = if is_first { scope } else { bind(cx, source, Part::Head, &arguments) };
                cx.in_scope(scope, |cx| evaluate(cx, kind, source.parameters[index].default.as_ref()?))?
            }
        };
        arguments.push(bind_parameter(cx, scope, parameter, argument)?);
    }
    Some((Instance { template: id, arguments: Rc::from(arguments) }, scope))
}
