//! Argument-dependent lookup [basic.lookup.argdep]: the functions that a call finds through its arguments' types.
//!
//! It is the second phase of lookup in a template. Where the arguments depend on the template's parameters, it also
//! finds what is declared after the template.

use super::{Argument, TemplateName, shapes};
use crate::base::limits;
use crate::front::check::context::Context;
use crate::front::check::names::{Moment, OverloadSet, ScopeId};
use crate::front::syntax::ast;
use crate::front::typed::ExprId;
use crate::language::types::{Type, TypeKind, rules};

/// The functions called `name` in the namespaces that the types of `arguments` are associated with.
pub(in crate::front::check) fn associated_overloads(
    cx: &Context,
    name: ast::Name,
    arguments: &[ExprId],
) -> Vec<OverloadSet> {
    let mut search = Search { cx, seen: Vec::new(), namespaces: Vec::new() };
    for &argument in arguments {
        search.add_type(cx.type_of(argument));
    }
    if search.namespaces.is_empty() {
        return Vec::new();
    }
    let is_settled = cx.templates.first_phase.is_settled_call(name);
    let sees = if is_settled { cx.scopes.horizon() } else { Moment::END };
    search.namespaces.iter().flat_map(|&namespace| cx.scopes.overloads_in(namespace, name.symbol, sees)).collect()
}

struct Search<'c, 'a> {
    cx: &'c Context<'a>,
    seen: Vec<Type>,
    namespaces: Vec<ScopeId>,
}

impl Search<'_, '_> {
    fn add_type(&mut self, ty: Type) {
        let cx = self.cx;
        match cx.types().kind(ty) {
            TypeKind::Array { element, .. } => self.add_type(element),
            // Vectors, matrices and resources are instances of global templates. Other code sees those anyway.
            TypeKind::Numeric(_) | TypeKind::Object(_) if !cx.templates.is_instantiating() => {}
            _ if self.seen.contains(&ty) || self.seen.len() >= limits::NESTING => {}
            kind => {
                self.seen.push(ty);
                let written = shapes::written_as(cx, ty);
                match (&written, cx.declarations.member_scope(kind)) {
                    (Some((name, _)), _) => self.add_template(*name),
                    (None, Some(members)) => self.add_namespace_of(members),
                    (None, None) => {}
                }
                for argument in written.into_iter().flat_map(|(_, arguments)| arguments) {
                    match argument {
                        Argument::Type(declared) => self.add_type(declared.ty),
                        Argument::Template(name) => self.add_template(name),
                        Argument::Value(_) => {}
                    }
                }
                rules::base_of(cx.types(), ty).into_iter().for_each(|base| self.add_type(base));
            }
        }
    }

    fn add_template(&mut self, name: TemplateName) {
        self.add_namespace_of(match name {
            TemplateName::Declared(id) => self.cx.templates.list[id].first.home,
            TemplateName::Builtin(_) => ScopeId::ROOT,
        });
    }

    fn add_namespace_of(&mut self, scope: ScopeId) {
        let namespace = self.cx.scopes.enclosing_namespace(scope);
        if !self.namespaces.contains(&namespace) {
            self.namespaces.push(namespace);
        }
    }
}
