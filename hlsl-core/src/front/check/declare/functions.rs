//! Checks the signatures of functions, and merges the declarations and the definition of one function.

use super::{entry_points, namespaces};
use crate::base::source::Span;
use crate::front::check::context::Context;
use crate::front::check::names::{Entity, Moment, Overload, ScopeId, Wanted};
use crate::front::check::overloads::Search;
use crate::front::check::placement::{self, Holder, Written};
use crate::front::check::templates::Instance;
use crate::front::check::{attributes, body, overloads, require, resolve, spelling};
use crate::front::syntax::ast::{self, Modifier, Modifiers};
use crate::front::typed::{Function, FunctionId, InputPrimitive, Parameter, ParameterRole};
use crate::language::attributes::{Passing, Spanned};
use crate::language::types::{Direction, Type};

/// A function as it is written, with the scope that its names are looked up in.
#[derive(Clone, Copy)]
pub(in crate::front::check) struct Definition<'a> {
    pub function: &'a ast::Function,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
pub(in crate::front::check) struct DefaultArgument<'a> {
    pub value: &'a ast::Expr,
    pub scope: ScopeId,
}

/// What the checker knows of a function beyond what the typed program holds.
pub(in crate::front::check) struct FunctionInfo<'a> {
    /// The struct that it is a member of.
    pub owner: Option<Type>,
    /// The type of `this`, for a method that is not `static`.
    pub this: Option<Type>,
    pub is_const: bool,
    /// The default argument of each parameter but `this`.
    pub defaults: Vec<Option<DefaultArgument<'a>>>,
    pub definition: Option<Definition<'a>>,
    /// The template and its arguments, for an instance of a function template.
    pub instance: Option<Instance>,
    /// Whether its body comes from a template. Such a body is checked only if the function is called.
    pub is_templated: bool,
    /// Whether an explicit specialization has taken the place of the template's body.
    pub is_specialized: bool,
    /// The call that has made a templated body needed.
    pub first_call: Option<Span>,
    pub(super) patch_constant_function: Option<Spanned<String>>,
}

/// A function that has not yet been added to the program.
pub(in crate::front::check) struct CheckedSignature<'a> {
    pub function: Function,
    pub info: FunctionInfo<'a>,
}

const ROLES: &[(Modifier, ParameterRole)] = &[
    (Modifier::Uniform, ParameterRole::Uniform(None)),
    (Modifier::Point, ParameterRole::Primitive(InputPrimitive::Point)),
    (Modifier::Line, ParameterRole::Primitive(InputPrimitive::Line)),
    (Modifier::Triangle, ParameterRole::Primitive(InputPrimitive::Triangle)),
    (Modifier::LineAdj, ParameterRole::Primitive(InputPrimitive::LineAdjacency)),
    (Modifier::TriangleAdj, ParameterRole::Primitive(InputPrimitive::TriangleAdjacency)),
    (Modifier::Vertices, ParameterRole::Vertices),
    (Modifier::Indices, ParameterRole::Indices),
    (Modifier::Primitives, ParameterRole::Primitives),
    (Modifier::Payload, ParameterRole::Payload),
    (Modifier::GroupShared, ParameterRole::Reference),
];

/// Adds the function, or merges it with its earlier declaration. Returns it if this declaration brings a body.
pub(super) fn declare_function<'a>(cx: &mut Context<'a>, source: &'a ast::Function) -> Option<FunctionId> {
    let name = source.name.name;
    if source.is_conversion || cx.builtins.fixed_operators.contains(&Some(name.symbol)) {
        cx.error(name.span, "HLSL cannot overload this operator").help("write a method with a name");
        return None;
    }
    let home = match &source.owner {
        Some(owner) => resolve::find_scope(cx, owner)?,
        None => cx.scopes.current(),
    };
    let scope = if source.owner.is_some() { definition_scope(cx, home) } else { home };
    let signature = check_signature(cx, Definition { function: source, scope }, home);
    check_defaults(cx, &signature);
    let id = match same_function(cx, home, name, &signature) {
        // The template's definition of a member does not apply to an instance that has its own.
        Some(earlier) if cx.declarations.functions[earlier].is_specialized && signature.info.is_templated => {
            return None;
        }
        Some(earlier) => redeclare(cx, earlier, signature)?,
        None if source.owner.is_some() => {
            cx.error(name.span, format!("no `{}` with these parameters is declared there", cx.text(name.symbol)));
            return None;
        }
        None => {
            let id = add_function(cx, signature);
            namespaces::add_overload(cx, name, Overload::Function(id));
            id
        }
    };
    source.body.as_ref().map(|_| id)
}

/// Declares a function from inside another. It belongs to the nearest namespace, and hides the block's outer names.
pub(in crate::front::check) fn declare_prototype<'a>(cx: &mut Context<'a>, source: &'a ast::Function) {
    let name = source.name.name;
    let home = cx.scopes.enclosing_namespace(cx.scopes.current());
    let scope = cx.scopes.capture();
    let signature = check_signature(cx, Definition { function: source, scope }, home);
    if let Some(earlier) = same_function(cx, home, name, &signature) {
        redeclare(cx, earlier, signature);
    } else {
        let id = add_function(cx, signature);
        cx.in_scope(home, |cx| namespaces::add_overload(cx, name, Overload::Function(id)));
    }
    if let Some(binding) = cx.scopes.own(home, name.symbol, Wanted::Anything) {
        namespaces::bind(cx, name, binding.entity);
    }
}

/// The scope in which the names of a member are looked up, when it is defined outside its struct or namespace `home`.
/// It also shows the template parameters of the definition, and what has been declared since a template's struct.
pub(in crate::front::check) fn definition_scope(cx: &mut Context, home: ScopeId) -> ScopeId {
    let namespace = cx.scopes.enclosing_namespace(cx.scopes.current());
    let parameters: Vec<_> = cx.scopes.outwards().take_while(|&scope| scope != namespace).collect();
    let scope = cx.scopes.add_seeing(home, cx.scopes.horizon());
    parameters.into_iter().for_each(|outer| cx.scopes.inherit(scope, outer, false));
    scope
}

/// Checks the body now, unless the function belongs to a template.
pub(in crate::front::check) fn define_function(cx: &mut Context, id: FunctionId) {
    if let Some(definition) = cx.declarations.functions[id].definition.filter(|_| !cx.templates.is_instantiating()) {
        entry_points::bind_uniform_parameters(cx, id);
        body::check_function(cx, id, definition);
    }
}

pub(in crate::front::check) fn add_function<'a>(cx: &mut Context<'a>, signature: CheckedSignature<'a>) -> FunctionId {
    cx.declarations.functions.push(signature.info);
    cx.program.functions.push(signature.function)
}

/// Checks a function's result, parameters and attributes. `home` is the namespace or struct that it belongs to.
pub(in crate::front::check) fn check_signature<'a>(
    cx: &mut Context<'a>,
    definition: Definition<'a>,
    home: ScopeId,
) -> CheckedSignature<'a> {
    cx.in_scope(definition.scope, |cx| signature_here(cx, definition, home))
}

fn signature_here<'a>(cx: &mut Context<'a>, definition: Definition<'a>, home: ScopeId) -> CheckedSignature<'a> {
    let (source, owner) = (definition.function, cx.scopes.owner(home));
    let name = source.name.name;
    let mut result = resolve::type_name(cx, &source.result).ty;
    if cx.types().is_unsized(result) {
        result = require::sized(cx, result, name.span);
    }
    let this = owner.filter(|_| !source.result.spec.modifiers.has(Modifier::Static));
    let mut parameters = Vec::with_capacity(source.parameters.len() + 1);
    if let Some(ty) = this {
        let (direction, role) = (Direction::InOut, ParameterRole::Plain);
        parameters.push(Parameter {
            name: "this".into(),
            span: name.span,
            ty,
            direction,
            role,
            attributes: Default::default(),
        });
    }
    for parameter in &source.parameters {
        parameters.push(check_parameter(cx, parameter));
    }
    let mut attributes = attributes::of_function(cx, source);
    let result = resolve::with_format(cx, result, attributes.result.attributes.image_format);
    placement::check(cx, Holder::Function, Written::new(&mut attributes.result, &source.result.spec, result));
    let default = |parameter: &'a ast::Parameter| {
        parameter.default.as_ref().map(|value| DefaultArgument { value, scope: definition.scope })
    };
    let info = FunctionInfo {
        owner,
        this,
        is_const: source.is_const,
        defaults: source.parameters.iter().map(default).collect(),
        definition: source.body.as_ref().map(|_| definition),
        instance: None,
        is_templated: cx.templates.is_instantiating(),
        is_specialized: false,
        first_call: None,
        patch_constant_function: attributes.patch_constant_function,
    };
    let function = Function {
        name: cx.text(name.symbol).into(),
        span: name.span,
        is_free: owner.is_none() && !info.is_templated,
        is_global: home == ScopeId::ROOT,
        has_this: this.is_some(),
        parameters,
        result,
        result_attributes: attributes.result.attributes,
        entry: attributes.entry,
        inline_instruction: attributes.inline_instruction,
        noinline: attributes.noinline,
        requirements: attributes.requirements,
        body: None,
        uses: Default::default(),
    };
    CheckedSignature { function, info }
}

fn check_parameter<'a>(cx: &mut Context<'a>, source: &'a ast::Parameter) -> Parameter {
    let (modifiers, span) = (source.spec.modifiers, source.name.map_or(source.span, |name| name.span));
    let element = resolve::type_spec(cx, &source.spec).ty;
    let mut ty = resolve::with_dimensions(cx, element, &source.dimensions);
    // A struct need not be complete until the body.
    if cx.types().as_struct(ty).is_none() && !cx.types().is_resource_array(ty) {
        ty = require::sized(cx, ty, span);
    }
    let mut markings = attributes::of_variable(cx, &source.attributes, modifiers, &source.annotations);
    let ty = resolve::with_format(cx, ty, markings.attributes.image_format);
    let holder = Holder::of_parameter(cx, source, &markings, ty);
    placement::check(cx, holder, Written::new(&mut markings, &source.spec, ty));
    let by_modifier = ROLES.iter().find(|(modifier, _)| modifiers.has(*modifier)).map(|&(_, role)| role);
    let role = markings.passing.map(role_of).or(by_modifier).unwrap_or(ParameterRole::Plain);
    let direction = if role == ParameterRole::Reference { Direction::InOut } else { direction(modifiers) };
    let name = source.name.map_or("", |name| cx.text(name.symbol)).into();
    Parameter { name, span, ty, direction, role, attributes: markings.attributes }
}

/// Checks the default arguments for errors. Each call checks them again, so that what they name counts for the caller.
fn check_defaults<'a>(cx: &mut Context<'a>, signature: &CheckedSignature<'a>) {
    let parameters = signature.function.declared_parameters();
    for (parameter, default) in parameters.iter().zip(&signature.info.defaults) {
        if let Some(default) = default.filter(|_| signature.function.is_free) {
            cx.in_scope(default.scope, |cx| body::check_initializer(cx, default.value, parameter.ty));
        }
    }
    let mut after_first = parameters.iter().zip(&signature.info.defaults).skip_while(|(_, default)| default.is_none());
    if let Some((parameter, _)) = after_first.find(|(_, default)| default.is_none()) {
        cx.error(parameter.span, "a parameter after one with a default value needs one too");
    }
}

/// The earlier declaration in `home` that has the same parameters.
pub(in crate::front::check) fn same_function(
    cx: &mut Context,
    home: ScopeId,
    name: ast::Name,
    signature: &CheckedSignature,
) -> Option<FunctionId> {
    let Entity::Functions(set) = cx.scopes.own(home, name.symbol, Wanted::Anything)?.entity else {
        return None;
    };
    let new = signature.function.declared_parameters();
    let types: Vec<_> = new.iter().map(|parameter| parameter.ty).collect();
    let candidates =
        overloads::likely_candidates(cx, cx.scopes.overloads_until(set, Moment::END), &types, Search::Declaration);
    let is_same = |a: &Parameter, b: &Parameter| {
        cx.types().are_alike(a.ty, b.ty)
            && a.ty != Type::ERROR
            && (a.direction == Direction::In) == (b.direction == Direction::In)
    };
    candidates.into_iter().find_map(|overload| {
        let Overload::Function(id) = overload else { return None };
        let old = cx.program.functions[id].declared_parameters();
        let matches = old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same(a, b));
        (matches && cx.declarations.functions[id].is_const == signature.info.is_const).then_some(id)
    })
}

/// Merges a further declaration into the function `id`. Returns `None` after reporting that the two conflict.
pub(in crate::front::check) fn redeclare<'a>(
    cx: &mut Context<'a>,
    id: FunctionId,
    signature: CheckedSignature<'a>,
) -> Option<FunctionId> {
    let CheckedSignature { function: mut new, info } = signature;
    let old = &cx.program.functions[id];
    let earlier = old.span;
    if old.result != new.result && old.result != Type::ERROR && new.result != Type::ERROR {
        let [result, _] = spelling::apart(cx, [old.result, new.result]);
        let message = format!("`{}` was declared to return {result}", new.name);
        cx.error(new.span, message)
            .note(earlier, "it is declared here")
            .help("overloads must differ in their parameters");
        return None;
    }
    if let Some(definition) = info.definition.filter(|_| cx.declarations.functions[id].definition.is_some()) {
        namespaces::report_redefinition(cx, definition.function.name.name, earlier);
        return None;
    }
    let (old, old_info) = (&mut cx.program.functions[id], &mut cx.declarations.functions[id]);
    for (old, new) in old_info.defaults.iter_mut().zip(info.defaults) {
        *old = old.or(new);
    }
    if info.definition.is_some() {
        // Outside its struct, a static method is defined without `static`.
        let declared = new.parameters.split_off(usize::from(info.this.is_some()));
        old.parameters.truncate(usize::from(old_info.this.is_some()));
        old.parameters.extend(declared);
        old.requirements.extend(&new.requirements);
        (old.span, old_info.definition) = (new.span, info.definition);
        old.entry.merge(new.entry);
        old.noinline = new.noinline.or(old.noinline);
        old_info.patch_constant_function = info.patch_constant_function.or(old_info.patch_constant_function.take());
        if new.result_attributes.semantic.is_some() || old.result_attributes.semantic.is_none() {
            old.result_attributes = new.result_attributes;
        }
    }
    Some(id)
}

fn direction(modifiers: Modifiers) -> Direction {
    match (modifiers.has(Modifier::In), modifiers.has(Modifier::Out)) {
        (true, true) => Direction::InOut,
        (false, true) => Direction::Out,
        (_, false) => Direction::In,
    }
}

fn role_of(passing: Passing) -> ParameterRole {
    match passing {
        Passing::Reference => ParameterRole::Reference,
        Passing::Literal => ParameterRole::Literal,
    }
}
