//! Binds a template's parameters, and makes its instances.

use std::rc::Rc;

use super::{Generic, Instance, Origin, OriginId, Template, TemplateId, TemplateValue, declare, deduce};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::declare::Definition;
use crate::front::check::names::{Declared, Entity, ScopeId, Wanted};
use crate::front::check::resolve::TemplateArguments;
use crate::front::check::{body, require, resolve};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{Constant, FunctionId};
use crate::gpu::number::Number;
use crate::language::types::Type;

/// Runs `work` one step deeper in the chain of instantiations. `None` past a limit.
pub(super) fn instantiating<'a, T>(
    cx: &mut Context<'a>,
    instance: &Instance,
    span: Span,
    work: impl FnOnce(&mut Context<'a>) -> T,
) -> Option<T> {
    let origin = add_origin(cx, instance_name(cx, instance), span)?;
    let outer = cx.templates.current.replace(origin);
    let result = work(cx);
    cx.templates.current = outer;
    Some(result)
}

fn add_origin(cx: &mut Context, name: String, span: Span) -> Option<OriginId> {
    let parent = cx.templates.current;
    let depth = parent.map_or(0, |parent| cx.templates.origins[parent].depth + 1);
    if depth < limits::TEMPLATE_DEPTH
        && cx.templates.origins.len() < limits::TEMPLATE_INSTANCES
        && !cx.templates.has_hit_limit
    {
        return Some(cx.templates.origins.push(Origin { name, span, parent, depth }));
    }
    if !std::mem::replace(&mut cx.templates.has_hit_limit, true) {
        let message = match depth < limits::TEMPLATE_DEPTH {
            true => format!("too many template instances: the limit is {}", limits::TEMPLATE_INSTANCES),
            false => format!("templates nest too deeply: the limit is {} levels", limits::TEMPLATE_DEPTH),
        };
        cx.outside_trial(|cx| {
            cx.error(span, message).help("a recursive template needs a specialization that ends it");
        });
    }
    None
}

/// Long enough for any name that a person reads. A recursive template doubles it at each level.
fn instance_name(cx: &Context, instance: &Instance) -> String {
    const LONGEST: usize = 200;
    let spell = |value: &TemplateValue| match *value {
        TemplateValue::Type(ty) => cx.type_name(ty),
        TemplateValue::Integer(value) => value.to_string(),
    };
    let arguments = instance.values.iter().map(spell).collect::<Vec<_>>().join(", ");
    let name = cx.text(cx.templates.list[instance.template].name.symbol);
    format!("{name}<{}>", if arguments.len() > LONGEST { "..." } else { &arguments })
}

/// The value of one template argument for `parameter`.
pub(super) fn template_value<'a>(
    cx: &mut Context<'a>,
    parameter: &ast::TemplateParameter,
    argument: &'a ast::TemplateArgument,
) -> Option<TemplateValue> {
    match parameter.value_type {
        None => {
            Some(resolve::argument_as_type(cx, argument).ty).filter(|&ty| ty != Type::ERROR).map(TemplateValue::Type)
        }
        Some(_) => resolve::argument_as_integer(cx, argument).map(TemplateValue::Integer),
    }
}

/// A scope with `generic`'s parameters bound. Those without a value take their default from `defaults`.
pub(super) fn bind_parameters<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    defaults: &'a [ast::TemplateParameter],
    given: &[Option<TemplateValue>],
) -> Option<(ScopeId, Rc<[TemplateValue]>)> {
    let scope = cx.scopes.add(generic.scope, None);
    let values = cx.in_scope(scope, |cx| {
        let mut values = Vec::new();
        for (index, parameter) in generic.parameters.iter().enumerate() {
            let default = parameter.default.as_ref().or_else(|| defaults.get(index)?.default.as_ref());
            let value = given.get(index).copied().flatten().or_else(|| template_value(cx, parameter, default?))?;
            values.push(bind_parameter(cx, parameter, value)?);
        }
        Some(values.into())
    });
    Some((scope, values?))
}

/// Gives the value as the parameter's type holds it.
fn bind_parameter<'a>(
    cx: &mut Context<'a>,
    parameter: &'a ast::TemplateParameter,
    value: TemplateValue,
) -> Option<TemplateValue> {
    let (entity, value) = match (value, &parameter.value_type) {
        (TemplateValue::Type(ty), None) => (Some(Entity::Type(Declared::plain(ty))), value),
        (TemplateValue::Integer(value), Some(spec)) => {
            let ty = resolve::type_spec(cx, spec).ty;
            let Some(numeric) = cx
                .types()
                .arithmetic(ty)
                .filter(|numeric| numeric.shape.components() == 1 && !numeric.scalar.is_float())
            else {
                require::refuse_type(
                    cx,
                    ty,
                    spec.span,
                    "a template's value parameter must be an integer, a `bool` or an enum",
                );
                return None;
            };
            let number = Number::int(numeric.scalar.kind(), value);
            let constant = |name: ast::Name| Constant { name: name.symbol, span: name.span, ty, leaves: vec![number] };
            let entity = parameter.name.map(|name| Entity::Constant(cx.program.constants.push(constant(name))));
            (entity, TemplateValue::Integer(number.as_i64()))
        }
        _ => return None,
    };
    if let (Some(name), Some(entity)) = (parameter.name, entity) {
        crate::front::check::declare::bind(cx, name, entity);
    }
    Some(value)
}

/// `Name<arguments>` for a struct, an alias or a variable.
pub(in crate::front::check) fn instantiate_named<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
) -> Entity {
    if arguments.is_none() {
        // Inside a struct template, its bare name is the instance.
        let mut owners = cx.scopes.enclosing_structs();
        if let Some(ty) = owners.find(|ty| cx.templates.structs.get(ty).is_some_and(|instance| instance.template == id))
        {
            return Entity::Type(Declared::plain(ty));
        }
    }
    let Some((instance, scope)) = named_instance(cx, id, name, arguments) else { return Entity::Error };
    let primary = cx.templates.list[id].primary;
    if let Some(&known) = cx.templates.entities.get(&instance) {
        return known;
    }
    let entity = instantiating(cx, &instance, name.span, |cx| match primary.declaration {
        Decl::Alias { attributes, ty, .. } => Entity::Type(cx.in_scope(scope, |cx| resolve::alias(cx, attributes, ty))),
        _ => cx.outside_trial(|cx| instantiate_definition(cx, &instance, primary, scope)),
    });
    entity.unwrap_or(Entity::Error)
}

/// The instance that `arguments` choose, and a scope that binds its parameters. `None` once it has been reported.
pub(super) fn named_instance<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    name: ast::Name,
    arguments: TemplateArguments<'a>,
) -> Option<(Instance, ScopeId)> {
    let (Template { primary, first, .. }, arguments) = (&cx.templates.list[id], arguments.unwrap_or_default());
    let (primary, first) = (*primary, *first);
    let has_default =
        |index: usize| primary.parameters[index].default.is_some() || first.parameters[index].default.is_some();
    if arguments.len() > primary.parameters.len() || !(arguments.len()..primary.parameters.len()).all(has_default) {
        let (text, count) = (cx.text(name.symbol), primary.parameters.len());
        cx.error(
            name.span,
            format!(
                "`{text}` takes {count} template argument{}, not {}",
                if count == 1 { "" } else { "s" },
                arguments.len()
            ),
        );
        return None;
    }
    let given: Vec<_> = primary
        .parameters
        .iter()
        .zip(arguments)
        .map(|(parameter, argument)| template_value(cx, parameter, argument))
        .collect();
    if given.contains(&None) {
        return None;
    }
    let (scope, values) = bind_parameters(cx, primary, first.parameters, &given)?;
    Some((Instance { template: id, values }, scope))
}

fn instantiate_definition<'a>(
    cx: &mut Context<'a>,
    instance: &Instance,
    primary: Generic<'a>,
    scope: ScopeId,
) -> Entity {
    let name = cx.templates.list[instance.template].name;
    let (generic, scope) = deduce::best_specialization(cx, instance).unwrap_or((primary, scope));
    let Some(source) = super::generic_struct(generic.declaration) else {
        cx.in_scope(scope, |cx| crate::front::check::declare::check_one(cx, generic.declaration));
        let entity =
            cx.scopes.own(scope, name.symbol, Wanted::Anything).map_or(Entity::Error, |binding| binding.entity);
        cx.templates.entities.insert(instance.clone(), entity);
        return entity;
    };
    let (id, ty) = cx.program.types.declare_struct(instance_name(cx, instance), name.span);
    let entity = Entity::Type(Declared::plain(ty));
    cx.templates.entities.insert(instance.clone(), entity);
    cx.templates.structs.insert(ty, instance.clone());
    cx.in_scope(scope, |cx| crate::front::check::declare::define_struct(cx, id, ty, source));
    let template = &mut cx.templates.list[instance.template];
    template.struct_instances.push(instance.values.clone());
    for definition in template.definitions.clone() {
        declare::define_member(cx, definition, &instance.values);
    }
    entity
}

/// Queues the body of a function that belongs to a template, at its first call.
pub(in crate::front::check) fn request_body(cx: &mut Context, function: FunctionId, span: Span) {
    if !std::mem::take(&mut cx.declarations.function_mut(function).awaits_call) {
        return;
    }
    let (info, plain) = (&cx.declarations.function(function), &cx.program.functions[function].name);
    let name = match (&info.instance, info.this) {
        (Some(instance), _) => instance_name(cx, instance),
        (None, Some(this)) => format!("{}::{plain}", cx.type_name(this)),
        (None, None) => plain.clone(),
    };
    let origin = add_origin(cx, name, span);
    cx.templates.deferred.extend(origin.map(|origin| (function, origin)));
}

/// A function template may have got its body after the call.
fn deferred_definition<'a>(cx: &mut Context<'a>, function: FunctionId) -> Option<Definition<'a>> {
    let info = &cx.declarations.function(function);
    let (None, Some(Instance { template, values })) = (info.definition, &info.instance) else {
        return info.definition;
    };
    let (primary, given) = (cx.templates.list[*template].primary, values.iter().copied().map(Some).collect::<Vec<_>>());
    let Decl::Function(function) = primary.declaration else { return None };
    Some(Definition { function, scope: bind_parameters(cx, primary, &[], &given)?.0 })
}

/// The namespace whose functions an argument of type `ty` brings into a call.
pub(in crate::front::check) fn associated_namespace(cx: &Context, ty: Type) -> Option<ScopeId> {
    let members = cx.declarations.member_scope(cx.types().kind(ty))?;
    match cx.templates.structs.get(&ty) {
        Some(instance) => Some(cx.templates.list[instance.template].primary.scope),
        None => cx.scopes.parent(members),
    }
    .filter(|&scope| cx.scopes.owner(scope).is_none())
}

/// Checks the bodies that `request_body` has queued. A template may use what is declared after it, so they come last.
pub(in crate::front::check) fn check_requested_bodies(cx: &mut Context) {
    while let Some(function) = cx.templates.next_deferred() {
        if let Some(definition) = deferred_definition(cx, function) {
            body::check_function(cx, function, definition);
        }
    }
}
