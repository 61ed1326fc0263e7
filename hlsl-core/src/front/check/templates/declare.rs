//! Takes note of templates, their specializations, and their members that are defined outside.

use super::{Generic, Instance, Template, TemplateId, TemplateValue, generic_struct};
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::check::scopes::{Binding, Entity, Overload, Wanted};
use crate::front::syntax::ast::{self, Decl};

impl<'a> Checker<'a> {
    pub(in crate::front::check) fn template(
        &mut self,
        parameters: &'a [ast::TemplateParameter],
        declaration: &'a Decl,
        span: Span,
    ) {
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
        let (partial_specializations, definitions, struct_instances) = Default::default();
        self.templates.list.push(Template {
            name,
            primary,
            first: primary,
            partial_specializations,
            definitions,
            struct_instances,
        })
    }

    fn declare_template(&mut self, name: ast::Name, generic: Generic<'a>) {
        let id = self.new_template(name, generic);
        self.declare(name, Entity::Template(id));
    }

    fn struct_template(&mut self, generic: Generic<'a>, source: &ast::Struct, segment: &'a ast::Segment) {
        let name = segment.name;
        if segment.arguments.is_some() {
            return match self.scopes.find(name.symbol, Wanted::ScopeLike) {
                Some((Entity::Template(_), _)) if source.members.is_none() => {}
                Some((Entity::Template(id), _)) if generic.parameters.is_empty() => {
                    self.specialize_fully(id, generic, segment)
                }
                Some((Entity::Template(id), _)) => self.templates.list[id].partial_specializations.push(generic),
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

    fn specialize_fully(&mut self, id: TemplateId, generic: Generic<'a>, segment: &'a ast::Segment) {
        let Some((instance, _)) = self.named_instance(id, segment.name, segment.arguments.as_deref()) else { return };
        let earlier = self.templates.full_specializations.insert(instance, generic);
        if let Some(earlier) = earlier.and_then(|earlier| generic_struct(earlier.declaration)?.name.as_ref()) {
            self.redefinition(segment.name, earlier.name.span);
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

    pub(super) fn define_member(&mut self, definition: Generic<'a>, values: &[TemplateValue]) {
        let arguments = owner_of(definition.declaration)
            .and_then(|owner| owner.segments.iter().find_map(|segment| segment.arguments.as_deref()));
        if let Some(scope) = self.match_arguments(definition, arguments.unwrap_or_default(), values) {
            self.apart(scope, |this| this.declaration(definition.declaration));
        }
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
