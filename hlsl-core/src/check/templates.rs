//! Declares templates, and instantiates them by checking their source again with the parameters bound.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Checker;
use super::decl::Definition;
use super::lookup::TemplateArguments;
use super::scopes::{Binding, Declared, Entity, Overload, ScopeId, Wanted};
use crate::constant::Number;
use crate::diagnostic::{Report, Reports};
use crate::handle::{Arena, handle};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::{self, Decl};
use crate::typed::{Constant, FunctionId};
use crate::types::{Type, TypeKind};

handle!(TemplateId);
handle!(OriginId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateValue {
    Type(Type),
    Integer(i64),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    pub template: TemplateId,
    pub values: Rc<[TemplateValue]>,
}

/// A declaration under `template <...>`.
#[derive(Clone, Copy)]
pub(super) struct Generic<'a> {
    pub parameters: &'a [ast::TemplateParameter],
    pub declaration: &'a Decl,
    pub scope: ScopeId,
}

pub(super) struct Template<'a> {
    pub name: ast::Name,
    pub primary: Generic<'a>,
    /// The first declaration, whose default arguments hold for the others.
    pub first: Generic<'a>,
    pub specializations: Vec<Generic<'a>>,
    /// Of members, outside the struct.
    definitions: Vec<Generic<'a>>,
    struct_instances: Vec<Rc<[TemplateValue]>>,
}

/// One step on the way to the code that is being checked.
struct Origin {
    name: String,
    span: Span,
    parent: Option<OriginId>,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    pub list: Arena<TemplateId, Template<'a>>,
    pub structs: FxHashMap<Type, Instance>,
    pub functions: FxHashMap<Instance, Option<FunctionId>>,
    entities: FxHashMap<Instance, Entity>,
    origins: Arena<OriginId, Origin>,
    current: Option<OriginId>,
    deferred: VecDeque<(FunctionId, OriginId)>,
    /// The real reports, while a substitution is tried whose failure is no error.
    set_aside: Option<Reports>,
    pub has_hit_limit: bool,
}

/// How many steps of an instantiation a message shows.
const STEPS_SHOWN: usize = 4;

impl Templates<'_> {
    pub fn is_instantiating(&self) -> bool {
        self.current.is_some()
    }

    pub fn explain(&self, report: &mut Report) {
        for id in std::iter::successors(self.current, |&id| self.origins[id].parent).take(STEPS_SHOWN) {
            report.note(self.origins[id].span, format!("in `{}`, which is instantiated here", self.origins[id].name));
        }
    }

    pub fn next_deferred(&mut self) -> Option<FunctionId> {
        let next = self.deferred.pop_front();
        self.current = next.map(|(_, origin)| origin);
        next.map(|(function, _)| function)
    }
}

pub(super) fn generic_struct(declaration: &Decl) -> Option<&ast::Struct> {
    match declaration {
        Decl::Variables(ast::Variables {
            spec: ast::TypeSpec { kind: ast::TypeSpecKind::Struct(source), .. },
            declarators,
            ..
        }) if declarators.is_empty() => Some(source),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn template(&mut self, parameters: &'a [ast::TemplateParameter], declaration: &'a Decl, span: Span) {
        let generic = Generic { parameters, declaration, scope: self.scopes.current() };
        match (declaration, generic_struct(declaration)) {
            (_, Some(source @ ast::Struct { name: Some(segment), .. })) => {
                self.struct_template(generic, source, segment)
            }
            (Decl::Alias { name, .. }, _) => self.declare_template(*name, generic),
            _ if owner_of(declaration)
                .is_some_and(|owner| owner.segments.iter().any(|segment| segment.arguments.is_some())) =>
            {
                self.member_definition(generic)
            }
            (Decl::Function(function), _) if parameters.is_empty() => self.specialize_function(function),
            (Decl::Function(function), _) => self.function_template(generic, function),
            _ if owner_of(declaration).is_some() => {
                self.reject(span, "a member variable that is a template must be defined inside its struct")
            }
            (Decl::Variables(variables), _) if variables.declarators.len() == 1 => {
                self.declare_template(variables.declarators[0].name, generic)
            }
            _ => self.reject(span, "only a function, a struct, an alias or a variable can be a template"),
        }
    }

    fn new_template(&mut self, name: ast::Name, primary: Generic<'a>) -> TemplateId {
        let (specializations, definitions, struct_instances) = Default::default();
        self.templates.list.push(Template {
            name,
            primary,
            first: primary,
            specializations,
            definitions,
            struct_instances,
        })
    }

    fn declare_template(&mut self, name: ast::Name, generic: Generic<'a>) {
        let id = self.new_template(name, generic);
        self.declare(name, Entity::Template(id));
    }

    fn struct_template(&mut self, generic: Generic<'a>, source: &ast::Struct, segment: &ast::Segment) {
        let name = segment.name;
        if segment.arguments.is_some() {
            return match self.scopes.find(name.symbol, Wanted::ScopeLike) {
                Some((Entity::Template(id), _)) => self.templates.list[id].specializations.push(generic),
                _ => self.reject(
                    name.span,
                    format!("`{}` is not a template, so it cannot be specialized", self.text(name.symbol)),
                ),
            };
        }
        let Some(Binding { entity: Entity::Template(id), span }) = self.scopes.own_here(name.symbol, Wanted::ScopeLike)
        else {
            return self.declare_template(name, generic);
        };
        let primary = &mut self.templates.list[id].primary;
        match generic_struct(primary.declaration) {
            _ if source.members.is_none() => {}
            Some(ast::Struct { members: None, .. }) if primary.parameters.len() == generic.parameters.len() => {
                *primary = generic
            }
            _ => self.redefinition(name, span),
        }
    }

    /// A body goes to the earlier declaration that has none and is spelled with the same types.
    fn function_template(&mut self, mut generic: Generic<'a>, source: &'a ast::Function) {
        let name = source.name.name;
        if let Some(owner) = &source.owner {
            let Some(home) = self.resolve_scope(owner) else { return };
            generic.scope = home;
        }
        let mut waiting = Vec::new();
        for overload in self.overloads_in(generic.scope, name.symbol) {
            if let Overload::Template(id) = overload
                && let Generic { parameters, declaration: Decl::Function(earlier), .. } =
                    self.templates.list[id].primary
                && earlier.body.is_none()
                && (parameters.len(), earlier.parameters.len()) == (generic.parameters.len(), source.parameters.len())
                && (source.owner.is_some() || self.same_patterns(self.templates.list[id].primary, generic))
            {
                waiting.push(id);
            }
        }
        let same = waiting.iter().find(|&&id| self.same_patterns(self.templates.list[id].primary, generic));
        match same.or(waiting.first()) {
            Some(&id) => self.templates.list[id].primary = generic,
            None if source.owner.is_some() => self.reject(name.span, "no such template is declared there"),
            None => {
                let id = self.new_template(name, generic);
                self.add_overload(name, Overload::Template(id));
            }
        }
    }

    /// `template <typename T> T Box<T>::get() { ... }`, which every instance of `Box` gets.
    fn member_definition(&mut self, generic: Generic<'a>) {
        let Some(owner) = owner_of(generic.declaration) else { return };
        let Some(index) = owner.segments.iter().position(|segment| segment.arguments.is_some()) else { return };
        if generic.parameters.is_empty() {
            return self.declaration(generic.declaration);
        }
        let name = owner.segments[index].name;
        let found = match self.resolve_segments(&owner.segments[..index], owner.from_root) {
            Some(scope) => self.scopes.member(scope, name.symbol, Wanted::ScopeLike).map(|binding| binding.entity),
            None => self.scopes.find(name.symbol, Wanted::ScopeLike).map(|(entity, _)| entity),
        };
        let Some(Entity::Template(id)) = found else {
            return self.reject(name.span, format!("`{}` is not a template", self.text(name.symbol)));
        };
        self.templates.list[id].definitions.push(generic);
        for values in self.templates.list[id].struct_instances.clone() {
            self.instantiating(&Instance { template: id, values: values.clone() }, name.span, |this| {
                this.define_member(generic, &values)
            });
        }
    }

    fn define_member(&mut self, definition: Generic<'a>, values: &[TemplateValue]) {
        let arguments = owner_of(definition.declaration)
            .and_then(|owner| owner.segments.iter().find_map(|segment| segment.arguments.as_deref()));
        if let Some(scope) = self.match_arguments(definition, arguments.unwrap_or_default(), values) {
            self.apart(scope, |this| this.declaration(definition.declaration));
        }
    }

    /// Runs `work` one step deeper in the chain of instantiations. `None` past a limit.
    pub(super) fn instantiating<T>(
        &mut self,
        instance: &Instance,
        span: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let origin = self.origin(self.instance_name(instance), span)?;
        let outer = self.templates.current.replace(origin);
        let result = work(self);
        self.templates.current = outer;
        Some(result)
    }

    fn origin(&mut self, name: String, span: Span) -> Option<OriginId> {
        let parent = self.templates.current;
        let depth = parent.map_or(0, |parent| self.templates.origins[parent].depth + 1);
        if depth < limits::TEMPLATE_DEPTH
            && self.templates.origins.len() < limits::TEMPLATE_INSTANCES
            && !self.templates.has_hit_limit
        {
            return Some(self.templates.origins.push(Origin { name, span, parent, depth }));
        }
        if !std::mem::replace(&mut self.templates.has_hit_limit, true) {
            let message = match depth < limits::TEMPLATE_DEPTH {
                true => format!("too many template instances: the limit is {}", limits::TEMPLATE_INSTANCES),
                false => format!("templates nest too deeply: the limit is {} levels", limits::TEMPLATE_DEPTH),
            };
            self.for_real(|this| {
                this.error(span, message).help("a recursive template needs a specialization that ends it");
            });
        }
        None
    }

    /// Long enough for any name that a person reads. A recursive template doubles it at each level.
    pub(super) fn instance_name(&self, instance: &Instance) -> String {
        const LONGEST: usize = 200;
        let spell = |value: &TemplateValue| match *value {
            TemplateValue::Type(ty) => self.type_name(ty),
            TemplateValue::Integer(value) => value.to_string(),
        };
        let arguments = instance.values.iter().map(spell).collect::<Vec<_>>().join(", ");
        let name = self.text(self.templates.list[instance.template].name.symbol);
        format!("{name}<{}>", if arguments.len() > LONGEST { "..." } else { &arguments })
    }

    /// Runs `work` and forgets what it reports. `None` if that was an error.
    pub(super) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outer = std::mem::take(self.reports);
        let outer = match self.templates.set_aside {
            None => self.templates.set_aside.replace(outer),
            Some(_) => Some(outer),
        };
        let result = work(self);
        let outer = outer.or_else(|| self.templates.set_aside.take()).unwrap_or_default();
        (!std::mem::replace(self.reports, outer).has_errors()).then_some(result)
    }

    /// What `work` reports counts even inside an [`Self::attempt`], because what it makes is remembered.
    fn for_real<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(real) = self.templates.set_aside.take() else { return work(self) };
        let trial = std::mem::replace(self.reports, real);
        let result = work(self);
        self.templates.set_aside = Some(std::mem::replace(self.reports, trial));
        result
    }

    /// The value of one template argument for `parameter`.
    pub(super) fn template_value(
        &mut self,
        parameter: &ast::TemplateParameter,
        argument: &'a ast::TemplateArgument,
    ) -> Option<TemplateValue> {
        match parameter.value_type {
            None => Some(self.argument_as_type(argument).ty).filter(|&ty| ty != Type::ERROR).map(TemplateValue::Type),
            Some(_) => self.argument_as_integer(argument).map(TemplateValue::Integer),
        }
    }

    /// A scope with `generic`'s parameters bound. Those without a value take their default from `defaults`.
    pub(super) fn bind_parameters(
        &mut self,
        generic: Generic<'a>,
        defaults: &'a [ast::TemplateParameter],
        given: &[Option<TemplateValue>],
    ) -> Option<(ScopeId, Rc<[TemplateValue]>)> {
        let scope = self.scopes.add(generic.scope, None);
        let (values, _) = self.apart(scope, |this| {
            let mut values = Vec::new();
            for (index, parameter) in generic.parameters.iter().enumerate() {
                let default = parameter.default.as_ref().or_else(|| defaults.get(index)?.default.as_ref());
                let value = given.get(index).copied().flatten().or_else(|| this.template_value(parameter, default?))?;
                values.push(this.bind_parameter(parameter, value)?);
            }
            Some(values.into())
        });
        Some((scope, values?))
    }

    /// Gives the value as the parameter's type holds it.
    fn bind_parameter(&mut self, parameter: &'a ast::TemplateParameter, value: TemplateValue) -> Option<TemplateValue> {
        let (entity, value) = match (value, &parameter.value_type) {
            (TemplateValue::Type(ty), None) => (Some(Entity::Type(Declared::plain(ty))), value),
            (TemplateValue::Integer(value), Some(spec)) => {
                let ty = self.resolve_spec(spec).ty;
                let Some(numeric) = self
                    .types()
                    .arithmetic(ty)
                    .filter(|numeric| numeric.shape.components() == 1 && !numeric.scalar.is_float())
                else {
                    self.bad_type(
                        ty,
                        spec.span,
                        "a template's value parameter must be an integer, a `bool` or an enum",
                    );
                    return None;
                };
                let number = Number::int(numeric.scalar.kind(), value);
                let constant =
                    |name: ast::Name| Constant { name: name.symbol, span: name.span, ty, leaves: vec![number] };
                let entity = parameter.name.map(|name| Entity::Constant(self.program.constants.push(constant(name))));
                (entity, TemplateValue::Integer(number.as_i64()))
            }
            _ => return None,
        };
        if let (Some(name), Some(entity)) = (parameter.name, entity) {
            self.declare(name, entity);
        }
        Some(value)
    }

    /// `Name<arguments>` for a struct, an alias or a variable.
    pub(super) fn instantiate_named(
        &mut self,
        id: TemplateId,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
    ) -> Entity {
        if arguments.is_none() {
            // Inside a struct template, its bare name is the instance.
            let mut owners = self.scopes.outwards().filter_map(|scope| self.scopes.scopes[scope].owner);
            if let Some(ty) =
                owners.find(|ty| self.templates.structs.get(ty).is_some_and(|instance| instance.template == id))
            {
                return Entity::Type(Declared::plain(ty));
            }
        }
        let (Template { primary, first, .. }, arguments) = (&self.templates.list[id], arguments.unwrap_or_default());
        let (primary, first) = (*primary, *first);
        let has_default =
            |index: usize| primary.parameters[index].default.is_some() || first.parameters[index].default.is_some();
        if arguments.len() > primary.parameters.len() || !(arguments.len()..primary.parameters.len()).all(has_default) {
            let (text, count) = (self.text(name.symbol), primary.parameters.len());
            self.error(
                name.span,
                format!(
                    "`{text}` takes {count} template argument{}, not {}",
                    if count == 1 { "" } else { "s" },
                    arguments.len()
                ),
            );
            return Entity::Error;
        }
        let given: Vec<_> = primary
            .parameters
            .iter()
            .zip(arguments)
            .map(|(parameter, argument)| self.template_value(parameter, argument))
            .collect();
        if given.contains(&None) {
            return Entity::Error;
        }
        let Some((scope, values)) = self.bind_parameters(primary, first.parameters, &given) else {
            return Entity::Error;
        };
        let instance = Instance { template: id, values };
        if let Some(&known) = self.templates.entities.get(&instance) {
            return known;
        }
        let entity = self.instantiating(&instance, name.span, |this| match primary.declaration {
            Decl::Alias { ty, .. } => Entity::Type(this.apart(scope, |this| this.resolve_type_name(ty)).0),
            _ => this.for_real(|this| this.instantiate_lasting(&instance, primary, scope)),
        });
        entity.unwrap_or(Entity::Error)
    }

    fn instantiate_lasting(&mut self, instance: &Instance, primary: Generic<'a>, scope: ScopeId) -> Entity {
        let name = self.templates.list[instance.template].name;
        let (generic, scope) = self.best_specialization(instance).unwrap_or((primary, scope));
        let Some(source) = generic_struct(generic.declaration) else {
            self.apart(scope, |this| this.declaration(generic.declaration));
            let entity =
                self.scopes.own(scope, name.symbol, Wanted::Anything).map_or(Entity::Error, |binding| binding.entity);
            self.templates.entities.insert(instance.clone(), entity);
            return entity;
        };
        let (id, ty) = self.program.types.declare_struct(self.instance_name(instance), name.span);
        let entity = Entity::Type(Declared::plain(ty));
        self.templates.entities.insert(instance.clone(), entity);
        self.templates.structs.insert(ty, instance.clone());
        self.apart(scope, |this| this.define_struct(id, ty, source));
        let template = &mut self.templates.list[instance.template];
        template.struct_instances.push(instance.values.clone());
        for definition in template.definitions.clone() {
            self.define_member(definition, &instance.values);
        }
        entity
    }

    /// Queues the body of a function that belongs to a template, at its first call.
    pub(super) fn request_body(&mut self, function: FunctionId, span: Span) {
        if !std::mem::take(&mut self.functions[function].awaits_call) {
            return;
        }
        let (info, plain) = (&self.functions[function], &self.program.functions[function].name);
        let name = match (&info.instance, info.this) {
            (Some(instance), _) => self.instance_name(instance),
            (None, Some(this)) => format!("{}::{plain}", self.type_name(this)),
            (None, None) => plain.clone(),
        };
        let origin = self.origin(name, span);
        self.templates.deferred.extend(origin.map(|origin| (function, origin)));
    }

    /// A function template may have got its body after the call.
    pub(super) fn deferred_definition(&mut self, function: FunctionId) -> Option<Definition<'a>> {
        let info = &self.functions[function];
        let (None, Some(Instance { template, values })) = (info.definition, &info.instance) else {
            return info.definition;
        };
        let (primary, given) =
            (self.templates.list[*template].primary, values.iter().copied().map(Some).collect::<Vec<_>>());
        let Decl::Function(function) = primary.declaration else { return None };
        Some(Definition { function, scope: self.bind_parameters(primary, &[], &given)?.0 })
    }

    /// The namespace whose functions an argument of type `ty` brings into a call.
    pub(super) fn associated_namespace(&self, ty: Type) -> Option<ScopeId> {
        let members = match self.types().kind(ty) {
            TypeKind::Struct(id) => self.structs.get(&id)?.scope,
            TypeKind::Enum(id) => *self.enum_scopes.get(&id)?,
            _ => return None,
        };
        match self.templates.structs.get(&ty) {
            Some(instance) => Some(self.templates.list[instance.template].primary.scope),
            None => self.scopes.scopes[members].parent,
        }
        .filter(|&scope| self.scopes.scopes[scope].owner.is_none())
    }
}

fn owner_of(declaration: &Decl) -> Option<&ast::Path> {
    match declaration {
        Decl::Function(function) => function.owner.as_ref(),
        Decl::Variables(variables) => variables.declarators.first()?.owner.as_deref(),
        Decl::Template { declaration, .. } => owner_of(declaration),
        _ => None,
    }
}
