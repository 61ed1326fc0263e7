//! Specializations: records partial ones, defines explicit ones, and chooses the one that an instance is made from.
//!
//! An explicit specialization is not a template. It is checked where it stands, and must come before the first use of
//! the instance that it replaces.

use std::rc::Rc;

use super::origins::{self, Subject};
use super::substitution::{self, Part};
use super::{
    Argument, Generic, Head, Identity, Instance, Kind, Partial, TemplateId, TemplateName, deduction, functions,
    instances, ordering, reader, shapes,
};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::declare::{self, CheckedSignature, Definition};
use crate::front::check::names::{Entity, Overload, ScopeId, Wanted};
use crate::front::check::{overloads, resolve};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::FunctionId;
use crate::language::types::TypeKind;

/// The declaration that an instance is made from, with the arguments for that declaration's own parameters.
#[derive(Clone)]
pub(super) struct Chosen {
    /// The index of the partial specialization, or `None` for the primary template.
    pub partial: Option<usize>,
    pub arguments: Rc<[Argument]>,
}

/// The template that a specialization of a struct or a variable names.
fn specialized_template<'a>(cx: &mut Context<'a>, head: Head<'a>) -> Option<TemplateId> {
    let (segments, from_root) = head.owner.map_or((&[][..], false), |owner| (&owner.segments[..], owner.from_root));
    match resolve::find_template(cx, segments, from_root, head.name) {
        Some(TemplateName::Declared(id)) if cx.templates.list[id].kind == head.kind => Some(id),
        _ => {
            let what = if head.kind == Kind::Struct { "struct" } else { "variable" };
            let message =
                format!("`{}` is not a {what} template, so it cannot be specialized", cx.text(head.name.symbol));
            cx.error(head.name.span, message);
            None
        }
    }
}

pub(super) fn partially<'a>(cx: &mut Context<'a>, generic: Generic<'a>, head: Head<'a>) {
    let Some(id) = specialized_template(cx, head) else { return };
    let written = generic.written_arguments();
    if !instances::check_argument_count(cx, id, head.name, written.len()) {
        return;
    }
    let (parameters, patterns) =
        reader::read(cx, generic, |reader| (reader.parameter_kinds(), reader.arguments_for(id, written)));
    let Some(patterns) = patterns else { return };
    let own: Vec<_> = (0..parameters.len()).map(|index| cx.templates.patterns.parameter(index)).collect();
    if patterns == own && parameters == cx.templates.list[id].parameters {
        cx.error(head.name.span, "this specialization fits every instance, as the template itself does")
            .help("leave out the `<...>` after its name to define the template");
        return;
    }
    let home = cx.templates.list[id].first.home;
    let partial = Partial { generic: Generic { home, ..generic }, arguments: Rc::from(&*patterns) };
    let identity = Identity { home, name: head.name.symbol, parameters, patterns, qualifiers: Vec::new() };
    let partials = &mut cx.templates.list[id].partials;
    let index = *cx.templates.partial_indices.entry(identity).or_insert(partials.len());
    match partials.get_mut(index) {
        None => partials.push(partial),
        Some(_) if !head.is_definition => {}
        Some(earlier) if !earlier.generic.is_definition() => *earlier = partial,
        Some(earlier) => {
            let earlier = earlier.generic.span();
            declare::report_redefinition(cx, head.name, earlier);
        }
    }
}

/// Chooses the most specialized partial specialization that fits, or else the primary template:
/// [temp.class.spec.match]. Returns `None` after an error.
pub(super) fn choose(cx: &mut Context, instance: &Instance, span: Span) -> Option<Chosen> {
    let id = instance.template;
    let count = cx.templates.list[id].partials.len();
    let mut fitting = Vec::new();
    if count > 0 {
        overloads::count_candidates(cx, count, 0, span)?;
        let actuals = shapes::patterns_of(cx, &instance.arguments);
        for index in 0..count {
            let partial = &cx.templates.list[id].partials[index];
            let mut values = vec![None; partial.generic.parameters.len()];
            if deduction::deduce_each(&mut cx.templates.patterns, &partial.arguments, &actuals, &mut values).is_err() {
                continue;
            }
            let partial = partial.clone();
            overloads::count_candidates(cx, 0, 1, span)?;
            let values =
                values.into_iter().map(|value| cx.templates.patterns.known(value?)).collect::<Option<Vec<_>>>();
            let substitute = |cx: &mut Context| substitute_into(cx, id, index, &values?, &instance.arguments);
            if let Some(Some(arguments)) = cx.try_quietly(substitute) {
                fitting.push((partial, Chosen { partial: Some(index), arguments }));
            }
        }
    }
    if fitting.is_empty() {
        return Some(Chosen { partial: None, arguments: instance.arguments.clone() });
    }
    let is_better = |a: usize, b: usize| ordering::is_more_specialized_partial(cx, id, &fitting[a].0, &fitting[b].0);
    match overloads::best_of(fitting.len(), is_better) {
        Ok(best) => Some(fitting.swap_remove(best).1),
        Err(tied) => {
            let message = format!("the specialization for `{}` is ambiguous", origins::spell_instance(cx, instance));
            let error = cx.error(span, message);
            error.help("add a specialization that is more specialized than each of these");
            for index in tied.into_iter().take(overloads::CANDIDATES_SHOWN) {
                error.note(fitting[index].0.generic.span(), "this one fits");
            }
            None
        }
    }
}

/// Checks that the partial specialization at `index` spells exactly `actuals` once its parameters are `deduced`.
/// Returns them as the parameters hold them.
fn substitute_into(
    cx: &mut Context,
    id: TemplateId,
    index: usize,
    deduced: &[Argument],
    actuals: &[Argument],
) -> Option<Rc<[Argument]>> {
    let Partial { generic, arguments: patterns } = cx.templates.list[id].partials[index].clone();
    let scope = substitution::new_scope(cx, generic, Part::Head);
    for (parameter, &argument) in generic.parameters.iter().zip(deduced) {
        substitution::bind_parameter(cx, scope, parameter, argument).filter(|&held| held == argument)?;
    }
    let given = cx.in_scope(scope, |cx| substitution::evaluate_all(cx, id, generic.written_arguments()))?;
    let defaults_are_matched =
        patterns[given.len()..].iter().all(|&it| !cx.templates.patterns.contents(it).has_non_deduced);
    let is_exact = (defaults_are_matched && given == actuals[..given.len()])
        || *substitution::with_defaults(cx, id, |index| given.get(index).copied())?.0.arguments == *actuals;
    is_exact.then(|| Rc::from(deduced))
}

/// Declares what stands under `template <>`.
pub(super) fn explicitly<'a>(cx: &mut Context<'a>, generic: Generic<'a>, head: Head<'a>) {
    match (generic.declaration, head) {
        (Decl::Function(source), _) => specialize_function(cx, source),
        // It is a static member or a member struct of one instance, and is defined like any other member.
        (_, Head { arguments: None, owner: Some(_), .. }) => declare::check_one(cx, generic.declaration),
        (_, Head { arguments: None, name, .. }) => {
            let text = cx.text(name.symbol);
            cx.error(name.span, "a specialization must say which instance it is").help(format!("write `{text}<...>`"));
        }
        _ => {
            let Some(id) = specialized_template(cx, head) else { return };
            let Some(instance) = instances::resolve_instance(cx, id, head.name, generic.written_arguments()) else {
                return;
            };
            let home = cx.templates.list[id].first.home;
            let scope = if home == generic.scope { home } else { declare::definition_scope(cx, home) };
            cx.in_scope(scope, |cx| match generic.as_struct() {
                Some(source) => specialize_struct(cx, instance, source, head.name),
                None => specialize_variable(cx, instance, Generic { home, ..generic }, head),
            });
        }
    }
}

fn report_late(cx: &mut Context, name: ast::Name, spelled: &str, used_at: Span) {
    cx.error(name.span, format!("`{spelled}` is specialized after it has been used"))
        .note(used_at, "it is first used here")
        .help("move the specialization, or a declaration of it, above that use");
}

fn specialize_struct<'a>(cx: &mut Context<'a>, instance: Instance, source: &'a ast::Struct, name: ast::Name) {
    let ty = instances::struct_of(cx, instance);
    let TypeKind::Struct(id) = cx.types().kind(ty) else { return };
    if let Some(used_at) = cx.templates.structs[&ty].instantiated_at() {
        return report_late(cx, name, &cx.type_name(ty), used_at);
    }
    cx.templates.begin_definition(ty);
    match cx.declarations.member_scope(TypeKind::Struct(id)) {
        _ if source.members.is_none() => {}
        Some(_) => declare::report_redefinition(cx, name, cx.types().structs[id].span),
        None => {
            cx.program.types.structs[id].span = name.span;
            declare::define_struct(cx, id, ty, source);
        }
    }
}

fn specialize_variable<'a>(cx: &mut Context<'a>, instance: Instance, generic: Generic<'a>, head: Head<'a>) {
    match cx.templates.variable_uses.get(&instance) {
        Some(&Some(used_at)) => report_late(cx, head.name, &origins::spell_instance(cx, &instance), used_at),
        Some(None) => declare::report_redefinition(cx, head.name, cx.templates.list[instance.template].name.span),
        None => {
            let scope = cx.scopes.add(cx.scopes.current(), None);
            let entity = instances::define_variable(cx, generic, scope);
            cx.templates.variable_uses.insert(instance.clone(), None);
            cx.templates.entities.insert(instance, entity);
        }
    }
}

/// Specializes a function template, or a method of one instance of a struct template.
fn specialize_function<'a>(cx: &mut Context<'a>, source: &'a ast::Function) {
    let name = source.name.name;
    let home = match &source.owner {
        Some(owner) => resolve::find_scope(cx, owner),
        None => {
            cx.scopes.find(name.symbol, Wanted::Anything).and_then(|(_, scope)| scope).or(Some(cx.scopes.current()))
        }
    };
    let Some(home) = home else { return };
    let scope = if source.owner.is_some() { declare::definition_scope(cx, home) } else { cx.scopes.current() };
    let errors = cx.reporter.error_count();
    let signature = declare::check_signature(cx, Definition { function: source, scope }, home);
    let method = declare::same_function(cx, home, name, &signature)
        .filter(|&method| source.name.arguments.is_none() && cx.declarations.function(method).is_templated);
    let Some(id) = method.or_else(|| specialized_instance(cx, home, source, &signature, errors)) else { return };
    let info = cx.declarations.function_mut(id);
    if info.is_templated {
        if let Some(used_at) = info.first_call {
            return report_late(cx, name, &origins::spell_subject(cx, &Subject::Function(id)), used_at);
        }
        (info.definition, info.is_templated, info.is_specialized) = (None, false, true);
        cx.program.functions[id].inline_instruction = signature.function.inline_instruction.clone();
    }
    if declare::redeclare(cx, id, signature).is_some() && source.body.is_some() {
        cx.declarations.function_mut(id).is_templated = cx.templates.is_instantiating();
        declare::define_function(cx, id);
    }
}

/// The instance that has this signature, of the most specialized function template that has one: [temp.deduct.decl].
fn specialized_instance<'a>(
    cx: &mut Context<'a>,
    home: ScopeId,
    source: &'a ast::Function,
    signature: &CheckedSignature<'a>,
    earlier_errors: usize,
) -> Option<FunctionId> {
    let name = source.name.name;
    let mut fitting = Vec::new();
    if let Some(Entity::Functions(set)) = cx.scopes.member(home, name.symbol, Wanted::Anything).map(|it| it.entity) {
        for overload in cx.scopes.overloads(set).to_vec() {
            let Overload::Template(template) = overload else { continue };
            overloads::count_candidates(cx, 0, 1, name.span)?;
            let function = functions::deduce_declaration(cx, template, source, signature);
            fitting.extend(function.map(|function| (template, function)));
        }
    }
    let count = source.parameters.len();
    let is_better = |a: usize, b: usize| ordering::is_more_specialized_function(cx, fitting[a].0, fitting[b].0, count);
    let problem = match overloads::best_of(fitting.len(), is_better) {
        Ok(best) => return Some(fitting[best].1),
        Err(tied) if tied.is_empty() => "no template",
        Err(_) => "more than one template",
    };
    if cx.reporter.error_count() == earlier_errors {
        cx.error(name.span, format!("{problem} `{}` fits this specialization", cx.text(name.symbol)));
    }
    None
}
