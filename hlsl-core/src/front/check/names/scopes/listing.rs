//! Lists the declared names, for messages about one that was not found.

use super::{ScopeId, Scopes, Wanted};
use crate::base::handle::Handle;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::check::names::{Binding, Entity};

/// Why a declared name is out of a template's sight.
pub(in crate::front::check) enum Hidden {
    /// It is declared here, after the template.
    Later(Span),
    /// It is a member of a base that depends on the template's parameters.
    InDependentBase,
}

impl Scopes {
    /// Explains an unqualified name that [`Self::find`] does not find, if it is declared all the same.
    pub fn hidden(&self, name: Symbol, wanted: Wanted) -> Option<Hidden> {
        self.outwards().find_map(|scope| match self.member(scope, name, wanted) {
            Some(_) => Some(Hidden::InDependentBase),
            None => self.own(scope, name, wanted).map(|binding| Hidden::Later(binding.span)),
        })
    }

    /// The names of the functions in all namespaces, in no order.
    pub fn function_names(&self) -> impl Iterator<Item = Symbol> {
        let global = self.root.iter().enumerate().map(|(index, slot)| (Symbol::from_index(index), slot));
        let namespaces = self.scopes.iter().filter(|(_, scope)| scope.namespace.is_some());
        let slots =
            global.chain(namespaces.flat_map(|(_, scope)| scope.names.iter().map(|(name, slot)| (*name, slot))));
        slots
            .filter(|(_, slot)| matches!(slot.value, Some((Binding { entity: Entity::Functions(_), .. }, _))))
            .map(|(name, _)| name)
    }

    /// The names in `scope` and what it imports, in no order, for suggestions.
    pub fn names_in(&self, scope: ScopeId, wanted: Wanted) -> Vec<Symbol> {
        let (mut names, horizon) = (Vec::new(), self.position.horizon);
        for scope in self.with_imports(scope) {
            if scope == ScopeId::ROOT {
                names.extend(
                    (0..self.root.len())
                        .filter(|&index| self.root[index].get(wanted, horizon).is_some())
                        .map(Symbol::from_index),
                );
            }
            names.extend(
                self.scopes[scope]
                    .names
                    .iter()
                    .filter(|(_, slot)| slot.get(wanted, horizon).is_some())
                    .map(|(name, _)| *name),
            );
        }
        names
    }

    pub fn visible_names(&self, wanted: Wanted) -> Vec<Symbol> {
        let in_blocks = self.stack[self.position.visible_from..].iter();
        let in_blocks = in_blocks.filter(|found| wanted == Wanted::Anything || found.binding.entity.is_scope_like());
        in_blocks
            .map(|found| found.name)
            .chain(self.outwards().flat_map(|scope| self.names_in(scope, wanted)))
            .collect()
    }
}
