//! Binds a template's parameters, and makes its instances.

use std::rc::Rc;

use super::{Generic, Instance, Origin, OriginId, Template, TemplateId, TemplateValue, generic_struct};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::decl::Definition;
use crate::front::check::lookup::TemplateArguments;
use crate::front::check::scopes::{Declared, Entity, ScopeId, Wanted};
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{Constant, FunctionId};
use crate::gpu::number::Number;
use crate::language::types::{Type, TypeKind};

impl<'a> Checker<'a> {
    /// Runs `work` one step deeper in the chain of instantiations. `None` past a limit.
    pub(in crate::front::check) fn instantiating<T>(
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
    pub(in crate::front::check) fn instance_name(&self, instance: &Instance) -> String {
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
    pub(in crate::front::check) fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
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
    pub(in crate::front::check) fn for_real<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(real) = self.templates.set_aside.take() else { return work(self) };
        let trial = std::mem::replace(self.reports, real);
        let result = work(self);
        self.templates.set_aside = Some(std::mem::replace(self.reports, trial));
        result
    }

    /// The value of one template argument for `parameter`.
    pub(in crate::front::check) fn template_value(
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
    pub(in crate::front::check) fn bind_parameters(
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
    pub(in crate::front::check) fn instantiate_named(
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
        let Some((instance, scope)) = self.named_instance(id, name, arguments) else { return Entity::Error };
        let primary = self.templates.list[id].primary;
        if let Some(&known) = self.templates.entities.get(&instance) {
            return known;
        }
        let entity = self.instantiating(&instance, name.span, |this| match primary.declaration {
            Decl::Alias { ty, .. } => Entity::Type(this.apart(scope, |this| this.resolve_type_name(ty)).0),
            _ => this.for_real(|this| this.instantiate_lasting(&instance, primary, scope)),
        });
        entity.unwrap_or(Entity::Error)
    }

    /// The instance that `arguments` choose, and a scope that binds its parameters. `None` once it has been reported.
    pub(super) fn named_instance(
        &mut self,
        id: TemplateId,
        name: ast::Name,
        arguments: TemplateArguments<'a>,
    ) -> Option<(Instance, ScopeId)> {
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
            return None;
        }
        let given: Vec<_> = primary
            .parameters
            .iter()
            .zip(arguments)
            .map(|(parameter, argument)| self.template_value(parameter, argument))
            .collect();
        if given.contains(&None) {
            return None;
        }
        let (scope, values) = self.bind_parameters(primary, first.parameters, &given)?;
        Some((Instance { template: id, values }, scope))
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
    pub(in crate::front::check) fn request_body(&mut self, function: FunctionId, span: Span) {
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
    pub(in crate::front::check) fn deferred_definition(&mut self, function: FunctionId) -> Option<Definition<'a>> {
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
    pub(in crate::front::check) fn associated_namespace(&self, ty: Type) -> Option<ScopeId> {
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
