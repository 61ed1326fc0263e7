//! Finds template arguments by matching types against the patterns that a template is written with.

use super::{Generic, Instance, TemplateId, TemplateValue, Templates, instantiate};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::declare::Definition;
use crate::front::check::names::{Entity, Overload, ScopeId, Wanted};
use crate::front::check::resolve::TemplateArguments;
use crate::front::check::{overloads, resolve};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::FunctionId;
use crate::language::types::{Numeric, Object, Shape, Type, TypeKind, Types, rules};

/// Why a function template does not fit a call.
pub(in crate::front::check) enum Unfit {
    Conflict { parameter: ast::Name, first: TemplateValue, second: TemplateValue },
    Undeduced(Option<ast::Name>),
    Substitution,
}

/// Matching only proposes values. Whether the types then agree is checked by substituting them.
struct Deduction<'d> {
    types: &'d Types,
    templates: &'d Templates<'d>,
    parameters: &'d [ast::TemplateParameter],
    values: Vec<Option<TemplateValue>>,
    /// The first values are not open to deduction.
    fixed: usize,
    conflict: Option<Unfit>,
}

impl Deduction<'_> {
    fn propose(&mut self, name: ast::Name, value: TemplateValue) {
        let is_it = |parameter: &ast::TemplateParameter| parameter.name.is_some_and(|own| own.symbol == name.symbol);
        let Some(index) = self.parameters.iter().position(is_it).filter(|&index| index >= self.fixed) else { return };
        let first = *self.values[index].get_or_insert(value);
        if first != value {
            self.conflict = Some(Unfit::Conflict { parameter: name, first, second: value });
        }
    }

    fn ty(&mut self, spec: &ast::TypeSpec, dimensions: &[ast::Dimension], mut ty: Type) {
        for dimension in dimensions {
            let TypeKind::Array { element, length } = self.types.kind(ty) else { return };
            if let (Some(pattern), Some(length)) = (&dimension.length, length) {
                self.value(pattern, TemplateValue::Integer(length.into()));
            }
            ty = element;
        }
        match &spec.kind {
            ast::TypeSpecKind::Name(name) => self.propose(*name, TemplateValue::Type(ty)),
            ast::TypeSpecKind::Path(path) => {
                if let Some(patterns) = path.segments.last().and_then(|segment| segment.arguments.as_deref()) {
                    self.arguments(patterns, &self.arguments_of(ty));
                }
            }
            _ => {}
        }
    }

    fn value(&mut self, pattern: &ast::Expr, value: TemplateValue) {
        if let ast::ExprKind::Name(name) = pattern.kind {
            self.propose(name, value);
        }
    }

    fn arguments(&mut self, patterns: &[ast::TemplateArgument], values: &[TemplateValue]) {
        for (pattern, &value) in patterns.iter().zip(values) {
            match (pattern, value) {
                (ast::TemplateArgument::Type(name), TemplateValue::Type(ty)) => {
                    self.ty(&name.spec, &name.dimensions, ty)
                }
                (ast::TemplateArgument::Value(pattern), _) => self.value(pattern, value),
                _ => {}
            }
        }
    }

    /// The template arguments that `ty` would be written with.
    fn arguments_of(&self, ty: Type) -> Vec<TemplateValue> {
        let (of, count) = (TemplateValue::Type, |count: u32| TemplateValue::Integer(count.into()));
        match self.types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Vector(length) }) => {
                vec![of(Type::scalar(scalar)), count(length.into())]
            }
            TypeKind::Numeric(Numeric { scalar, shape: Shape::Matrix { rows, columns } }) => {
                vec![of(Type::scalar(scalar)), count(rows.into()), count(columns.into())]
            }
            TypeKind::Object(Object::Texture(texture)) => vec![of(texture.texel)],
            TypeKind::Object(Object::Buffer(buffer)) => vec![of(buffer.element)],
            TypeKind::Object(Object::Stream { element, .. }) => vec![of(element)],
            TypeKind::Object(Object::Patch { element, length, .. }) => vec![of(element), count(length)],
            TypeKind::Object(Object::BufferPointer { pointee, alignment }) => vec![of(pointee), count(alignment)],
            TypeKind::Object(Object::RayQuery { flags }) => vec![count(flags)],
            _ => match self.templates.structs.get(&ty) {
                Some(instance) => instance.values.to_vec(),
                None => rules::base_of(self.types, ty).map_or(Vec::new(), |base| self.arguments_of(base)),
            },
        }
    }
}

/// How much a pattern demands. Of two templates that fit, the one that demands more wins.
fn demands(spec: &ast::TypeSpec, dimensions: &[ast::Dimension]) -> isize {
    let arguments = match &spec.kind {
        ast::TypeSpecKind::Path(path) => path.segments.last().and_then(|segment| segment.arguments.as_deref()),
        _ => None,
    };
    1 + dimensions.len() as isize * 2 + arguments.map_or(0, arguments_demand)
}

fn arguments_demand(arguments: &[ast::TemplateArgument]) -> isize {
    let demand = |argument: &ast::TemplateArgument| match argument {
        ast::TemplateArgument::Type(name) => demands(&name.spec, &name.dimensions),
        ast::TemplateArgument::Value(_) => 1,
    };
    arguments.iter().map(demand).sum()
}

fn start_deduction<'c, 'a>(
    cx: &'c Context<'a>,
    generic: Generic<'a>,
    mut values: Vec<Option<TemplateValue>>,
) -> Deduction<'c> {
    let fixed = values.len();
    values.resize(generic.parameters.len(), None);
    Deduction {
        types: cx.types(),
        templates: &cx.templates,
        parameters: generic.parameters,
        values,
        fixed,
        conflict: None,
    }
}

/// The scope in which `patterns`, written with `generic`'s parameters, mean exactly `values`.
pub(super) fn match_arguments<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    patterns: &'a [ast::TemplateArgument],
    values: &[TemplateValue],
) -> Option<ScopeId> {
    let mut deduction = start_deduction(cx, generic, Vec::new());
    deduction.arguments(patterns, values);
    let deduced = deduction.conflict.is_none().then_some(deduction.values)?;
    let substitute = |cx: &mut Context<'a>| {
        let (scope, _) = instantiate::bind_parameters(cx, generic, &[], &deduced)?;
        let agrees = |cx: &mut Context<'a>, pattern, value| match value {
            TemplateValue::Type(ty) => resolve::argument_as_type(cx, pattern).ty == ty,
            TemplateValue::Integer(value) => {
                resolve::argument_as_integer(cx, pattern).is_some_and(|own| own == value || own as u32 as i64 == value)
            }
        };
        let all_agree =
            cx.in_scope(scope, |cx| patterns.iter().zip(values).all(|(pattern, &value)| agrees(cx, pattern, value)));
        all_agree.then_some(scope)
    };
    cx.try_quietly(substitute).flatten()
}

pub(super) fn best_specialization<'a>(cx: &mut Context<'a>, instance: &Instance) -> Option<(Generic<'a>, ScopeId)> {
    if let Some(&generic) = cx.templates.full_specializations.get(instance) {
        return Some((generic, cx.scopes.add(generic.scope, None)));
    }
    let (mut best, template) = (None, &cx.templates.list[instance.template]);
    let (candidates, span) = (template.partial_specializations.clone(), template.name.span);
    overloads::count_candidates(cx, 0, candidates.len(), span)?;
    for generic in candidates {
        let patterns = super::generic_struct(generic.declaration)?.name.as_ref()?.arguments.as_deref()?;
        let rank = arguments_demand(patterns) - generic.parameters.len() as isize;
        if best.is_none_or(|(_, _, known)| rank > known)
            && let Some(scope) = match_arguments(cx, generic, patterns, &instance.values)
        {
            best = Some((generic, scope, rank));
        }
    }
    best.map(|(generic, scope, _)| (generic, scope))
}

pub(in crate::front::check) fn specificity(cx: &Context, template: TemplateId) -> isize {
    let Generic { parameters, declaration: Decl::Function(source), .. } = cx.templates.list[template].primary else {
        return 0;
    };
    source.parameters.iter().map(|parameter| demands(&parameter.spec, &parameter.dimensions)).sum::<isize>()
        - parameters.len() as isize
}

/// Whether two function templates spell their parameters' types alike, whatever they call their own parameters.
pub(super) fn same_patterns(cx: &Context, first: Generic, second: Generic) -> bool {
    let spelling = |generic: Generic| {
        let Decl::Function(source) = generic.declaration else { return Vec::new() };
        let own = |word: &str| {
            generic
                .parameters
                .iter()
                .position(|parameter| parameter.name.is_some_and(|name| cx.text(name.symbol) == word))
        };
        let specs = source.parameters.iter().map(|parameter| &parameter.spec).chain([&source.result.spec]);
        let words = specs.flat_map(|spec| {
            cx.sources.text(spec.span).split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        });
        let words = words.filter(|word| !matches!(*word, "" | "const" | "in" | "static" | "inline"));
        words.map(|word| own(word).ok_or(word)).collect()
    };
    spelling(first) == spelling(second)
}

/// The instance of a function template that a call with these arguments means.
pub(in crate::front::check) fn deduce<'a>(
    cx: &mut Context<'a>,
    template: TemplateId,
    explicit: TemplateArguments<'a>,
    arguments: &[Type],
    span: Span,
) -> Result<FunctionId, Unfit> {
    let (primary, first) = (cx.templates.list[template].primary, cx.templates.list[template].first);
    let values = deduced_values(cx, primary, explicit, arguments)?;
    let has_default = |index: usize| [primary, first].iter().any(|generic| generic.parameters[index].default.is_some());
    if let Some(index) = (0..values.len()).find(|&index| values[index].is_none() && !has_default(index)) {
        return Err(Unfit::Undeduced(primary.parameters[index].name));
    }
    // The first declaration has the default arguments, and says whether a method is `static`.
    let (scope, values) = cx
        .try_quietly(|cx| instantiate::bind_parameters(cx, first, primary.parameters, &values))
        .flatten()
        .ok_or(Unfit::Substitution)?;
    let instance = Instance { template, values };
    if let Some(known) = cx.templates.functions.get(&instance) {
        return known.ok_or(Unfit::Substitution);
    }
    let Decl::Function(function) = first.declaration else { return Err(Unfit::Substitution) };
    let substitute = |cx: &mut Context<'a>| {
        cx.try_quietly(|cx| {
            crate::front::check::declare::check_signature(cx, Definition { function, scope }, first.scope)
        })
    };
    let function = instantiate::instantiating(cx, &instance, span, substitute).flatten().map(|mut signature| {
        signature.info.instance = Some(instance.clone());
        crate::front::check::declare::add_function(cx, signature)
    });
    cx.templates.functions.insert(instance, function);
    function.ok_or(Unfit::Substitution)
}

fn deduced_values<'a>(
    cx: &mut Context<'a>,
    generic: Generic<'a>,
    explicit: TemplateArguments<'a>,
    arguments: &[Type],
) -> Result<Vec<Option<TemplateValue>>, Unfit> {
    let (Decl::Function(source), explicit) = (generic.declaration, explicit.unwrap_or_default()) else {
        return Err(Unfit::Substitution);
    };
    let evaluate = |cx: &mut Context<'a>| {
        generic
            .parameters
            .iter()
            .zip(explicit)
            .map(|(parameter, argument)| instantiate::template_value(cx, parameter, argument))
            .collect()
    };
    let given: Vec<_> =
        cx.try_quietly(evaluate).filter(|_| explicit.len() <= generic.parameters.len()).ok_or(Unfit::Substitution)?;
    let mut deduction = start_deduction(cx, generic, given);
    // A literal adapts to what the other arguments say.
    for literals in [false, true] {
        for (parameter, &ty) in source.parameters.iter().zip(arguments) {
            if (rules::concrete(ty) != ty) == literals {
                deduction.ty(&parameter.spec, &parameter.dimensions, rules::concrete(ty));
            }
        }
        if let Some(conflict) = deduction.conflict.take().filter(|_| !literals) {
            return Err(conflict);
        }
    }
    Ok(deduction.values)
}

/// `template <> int f<int>(int) { ... }`
pub(super) fn specialize_function<'a>(cx: &mut Context<'a>, source: &'a ast::Function) {
    let name = source.name.name;
    let (home, overloads) = match &source.owner {
        Some(owner) => {
            let Some(home) = resolve::find_scope(cx, owner) else { return };
            (home, cx.scopes.overloads_in(home, name.symbol))
        }
        None => match cx.scopes.find(name.symbol, Wanted::Anything) {
            Some((Entity::Functions(id), _)) => (cx.scopes.current(), cx.scopes.overloads(id).to_vec()),
            _ => (cx.scopes.current(), Vec::new()),
        },
    };
    let signature =
        crate::front::check::declare::check_signature(cx, Definition { function: source, scope: home }, home);
    let types: Vec<_> = signature.function.parameters[usize::from(signature.info.this.is_some())..]
        .iter()
        .map(|parameter| parameter.ty)
        .collect();
    for overload in overloads {
        if let Overload::Template(template) = overload
            && let Ok(id) = deduce(cx, template, source.name.arguments.as_deref(), &types, name.span)
            && cx.program.functions[id]
                .declared_parameters()
                .iter()
                .map(|parameter| parameter.ty)
                .eq(types.iter().copied())
        {
            // The primary template's body gives way, but not another specialization's.
            let info = cx.declarations.function_mut(id);
            info.definition = info.definition.filter(|_| info.instance.is_none());
            info.instance = None;
            cx.program.functions[id].inline_instruction = signature.function.inline_instruction.clone();
            crate::front::check::declare::redeclare(cx, id, signature);
            return;
        }
    }
    cx.error(name.span, format!("no template `{}` fits this specialization", cx.text(name.symbol)));
}
