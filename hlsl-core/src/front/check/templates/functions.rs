//! The instances of function templates: their arguments are deduced from a call or from a declaration.
//!
//! A signature is substituted when the function becomes a candidate. A body is instantiated only if the function is
//! called, and at the end of the program, where every specialization and every definition is known.

use std::rc::Rc;

use super::deduction::{self, Mismatch};
use super::origins::{self, Subject};
use super::patterns::{Pattern, PatternId};
use super::substitution::{self, Part};
use super::{Argument, Instance, TemplateId, shapes};
use crate::base::source::Span;
use crate::front::check::body;
use crate::front::check::context::Context;
use crate::front::check::declare::{self, CheckedSignature, Definition};
use crate::front::check::resolve::TemplateArguments;
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{FunctionId, Parameter};
use crate::language::types::{Direction, Type, rules};

/// Why a function template does not fit a call.
pub(in crate::front::check) enum Unfit {
    /// It takes from `least` to `most` arguments.
    Count {
        least: usize,
        most: usize,
    },
    /// The argument at this index does not have the form of its parameter.
    Shape(usize),
    Conflict {
        parameter: Option<ast::Name>,
        first: Argument,
        second: Argument,
    },
    Undeduced(Option<ast::Name>),
    /// Substitution failed with this message.
    Substitution(Rc<str>),
}

/// The instance of a function template that a call with arguments of these types means: [temp.deduct.call].
pub(in crate::front::check) fn deduce_call<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    explicit: TemplateArguments<'a>,
    arguments: &[Type],
    span: Span,
) -> Result<FunctionId, Unfit> {
    let (first, types) = (cx.templates.list[id].first, cx.templates.list[id].types.clone());
    let Decl::Function(source) = first.declaration else { return Err(Unfit::Undeduced(None)) };
    if source.parameters.get(arguments.len()).map_or(arguments.len() > types.len(), |next| next.default.is_none()) {
        let least = source.parameters.iter().take_while(|parameter| parameter.default.is_none()).count();
        return Err(Unfit::Count { least, most: types.len() });
    }
    let given = explicit_values(cx, id, explicit.unwrap_or_default())?;
    let mut values = given.clone();
    let mut exact = Vec::new();
    // A literal has no type of its own, so it adapts to what the other arguments say.
    for literals in [false, true] {
        for (index, &ty) in arguments.iter().enumerate() {
            if (rules::concrete(ty) != ty) != literals {
                continue;
            }
            let pattern =
                cx.templates.patterns.replace_parameters(types[index], if literals { &values } else { &given });
            if !cx.templates.patterns.contents(pattern).is_deducible {
                continue;
            }
            let pattern = cx.templates.patterns.without_const(pattern);
            match deduce_argument(cx, pattern, rules::concrete(ty), &mut values) {
                Ok(fitted) if cx.templates.patterns.contents(pattern).has_non_deduced => exact.push((index, fitted)),
                Ok(_) => {}
                Err(mismatch) => return Err(explain(cx, id, index, mismatch)),
            }
        }
    }
    let function = substitute(cx, id, &values, span)?;
    let parameters = cx.program.functions[function].declared_parameters();
    match exact.into_iter().find(|&(index, ty)| parameters[index].ty != ty) {
        Some((index, _)) => Err(Unfit::Shape(index)),
        None => Ok(function),
    }
}

/// Fits `pattern` to `ty`, or else to the nearest base of `ty` that it fits. Returns the type that it was fitted to.
fn deduce_argument(
    cx: &mut Context,
    pattern: PatternId,
    ty: Type,
    values: &mut Vec<Option<PatternId>>,
) -> Result<Type, Mismatch> {
    let (actual, before) = (shapes::pattern_of_value(cx, ty), values.clone());
    let Err(mismatch) = deduction::deduce(&mut cx.templates.patterns, pattern, actual, values) else { return Ok(ty) };
    *values = before;
    match (cx.templates.patterns.get(pattern), rules::base_of(cx.types(), ty)) {
        (Pattern::Specialization { .. }, Some(base)) => deduce_argument(cx, pattern, base, values),
        _ => Err(mismatch),
    }
}

fn explain(cx: &Context, id: TemplateId, index: usize, mismatch: Mismatch) -> Unfit {
    let Mismatch::Conflict { parameter, first, second } = mismatch else { return Unfit::Shape(index) };
    match [first, second].map(|pattern| cx.templates.patterns.known(pattern)) {
        [Some(first), Some(second)] => {
            Unfit::Conflict { parameter: cx.templates.list[id].first.parameters[parameter].name, first, second }
        }
        _ => Unfit::Shape(index),
    }
}

/// The instance of a function template that has exactly this signature: [temp.deduct.decl].
pub(super) fn deduce_declaration<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    source: &'a ast::Function,
    signature: &CheckedSignature<'a>,
) -> Option<FunctionId> {
    let (types, result) = (cx.templates.list[id].types.clone(), cx.templates.list[id].result?);
    let declared = signature.function.declared_parameters();
    let given = explicit_values(cx, id, source.name.arguments.as_deref().unwrap_or_default()).ok()?;
    let mut values = given.clone();
    let actuals = declared.iter().map(|parameter| parameter.ty).chain([signature.function.result]);
    for (&pattern, ty) in types.iter().chain([&result]).zip(actuals) {
        let pattern = cx.templates.patterns.replace_parameters(pattern, &given);
        if cx.templates.patterns.contents(pattern).is_deducible {
            let actual = shapes::pattern_of_value(cx, ty);
            deduction::deduce(&mut cx.templates.patterns, pattern, actual, &mut values).ok()?;
        }
    }
    let function = substitute(cx, id, &values, source.name.name.span).ok()?;
    let form = |parameter: &Parameter| (parameter.ty, parameter.direction == Direction::In);
    let own = &cx.program.functions[function];
    let is_same = own.declared_parameters().iter().map(form).eq(declared.iter().map(form))
        && own.result == signature.function.result
        && cx.declarations.function(function).is_const == signature.info.is_const;
    is_same.then_some(function)
}

/// A value for each parameter of the template `id` that has an argument in `written`.
fn explicit_values<'a>(
    cx: &mut Context<'a>,
    id: TemplateId,
    written: &'a [ast::TemplateArgument],
) -> Result<Vec<Option<PatternId>>, Unfit> {
    let count = cx.templates.list[id].parameters.len();
    if written.len() > count {
        return Err(Unfit::Substitution(format!("it takes no more than {count} template arguments").into()));
    }
    let mut values = vec![None; count];
    if !written.is_empty() {
        let given = attempt(cx, |cx| substitution::evaluate_all(cx, id, written)).map_err(Unfit::Substitution)?;
        for (value, argument) in values.iter_mut().zip(given) {
            *value = Some(shapes::pattern_of(cx, argument));
        }
    }
    Ok(values)
}

/// Runs a step of substitution as a trial, and gives its first error if it fails.
fn attempt<'a, T>(cx: &mut Context<'a>, work: impl FnOnce(&mut Context<'a>) -> Option<T>) -> Result<T, Rc<str>> {
    match cx.try_explained(work) {
        Ok(Some(result)) => Ok(result),
        Ok(None) => Err("a template argument has an error".into()),
        Err(message) => Err(message.into()),
    }
}

/// The signature of the instance that has these values, and its defaults for the others.
fn substitute(cx: &mut Context, id: TemplateId, values: &[Option<PatternId>], span: Span) -> Result<FunctionId, Unfit> {
    let template = &cx.templates.list[id];
    let first = template.first;
    if let Some(index) = (0..values.len()).find(|&index| values[index].is_none() && template.defaults[index].is_none())
    {
        return Err(Unfit::Undeduced(first.parameters[index].name));
    }
    let given: Vec<_> = values.iter().map(|value| cx.templates.patterns.known((*value)?)).collect();
    // Only where the defaults are the last arguments do the others name the instance.
    let leading: Rc<[Argument]> = given.iter().map_while(|argument| *argument).collect();
    let is_key = given[leading.len()..].iter().all(Option::is_none);
    let written = Instance { template: id, arguments: leading };
    if let Some(known) = cx.templates.functions.get(&written).filter(|_| is_key) {
        return known.clone().map_err(Unfit::Substitution);
    }
    let function = attempt(cx, |cx| {
        origins::instantiating(cx, Subject::Instance(written.clone()), span, |cx| {
            let (instance, scope) = substitution::with_defaults(cx, id, |index| given[index])?;
            if let Some(&Ok(known)) = cx.templates.functions.get(&instance) {
                return Some(known);
            }
            let Decl::Function(function) = first.declaration else { return None };
            let mut signature = declare::check_signature(cx, Definition { function, scope }, first.home);
            (signature.info.instance, signature.info.definition) = (Some(instance.clone()), None);
            let function = (cx.reporter.error_count() == 0).then(|| declare::add_function(cx, signature))?;
            cx.templates.functions.insert(instance, Ok(function));
            Some(function)
        })?
    });
    if is_key {
        cx.templates.functions.insert(written, function.clone());
    }
    function.map_err(Unfit::Substitution)
}

/// Queues the body of a function that belongs to a template, at its first call.
pub(in crate::front::check) fn request_body(cx: &mut Context, function: FunctionId, span: Span) {
    let info = cx.declarations.function_mut(function);
    if info.is_templated && info.first_call.is_none() {
        info.first_call = Some(span);
        let origin = origins::add(cx, Subject::Function(function), span);
        cx.templates.requested_bodies.extend(origin.map(|origin| (function, origin)));
    }
}

/// Checks the bodies that [`request_body`] has queued, and those that they call in turn.
pub(in crate::front::check) fn check_requested_bodies(cx: &mut Context) {
    while let Some((function, origin)) = cx.templates.requested_bodies.pop_front() {
        origins::within(cx, origin, |cx| {
            if origins::check_size(cx).is_some()
                && let Some(definition) = definition_of(cx, function)
            {
                body::check_function(cx, function, definition);
            }
        });
    }
}

fn definition_of<'a>(cx: &mut Context<'a>, function: FunctionId) -> Option<Definition<'a>> {
    let info = cx.declarations.function(function);
    let (Some(instance), false) = (info.instance.clone(), info.is_specialized) else { return info.definition };
    let primary = cx.templates.list[instance.template].primary;
    let Decl::Function(function) = primary.declaration else { return None };
    Some(Definition { function, scope: substitution::bind(cx, primary, Part::Body, &instance.arguments) })
}
