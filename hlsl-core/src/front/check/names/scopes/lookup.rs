//! Finds what a name means, qualified or not, as seen from the current position.

use super::{Moment, Position, ScopeId, Scopes, Wanted};
use crate::base::handle::Handle;
use crate::base::symbol::Symbol;
use crate::front::check::names::{Binding, Entity, OverloadSet};

impl Scopes {
    /// Looks up an unqualified name. Also returns the scope that shows it, unless a block declares it.
    pub fn find(&self, name: Symbol, wanted: Wanted) -> Option<(Entity, Option<ScopeId>)> {
        if let Some(binding) = self.on_stack(name, wanted, self.position.visible_from) {
            return Some((binding.entity, None));
        }
        let Position { scope, horizon, .. } = self.position;
        // Most code stands in no struct, and uses no namespace.
        if scope.0 == ScopeId::ROOT.0 && self.scopes[scope].imports.is_empty() {
            return Some((self.own_until(scope, name, wanted, horizon)?.entity, Some(scope)));
        }
        let (mut next, mut imported) = (Some(scope), Vec::new());
        while let Some(scope) = next {
            if let Some(binding) = self.own_until(scope, name, wanted, horizon) {
                return Some((binding.entity, Some(scope)));
            }
            if !self.scopes[scope].imports.is_empty() {
                imported.extend(self.reached(scope, false).into_iter().skip(1));
            }
            for &import in imported.as_slice() {
                if let Some(binding) = self.own_until(import, name, wanted, horizon)
                    && self.shows(scope, import)
                {
                    return Some((binding.entity, Some(scope)));
                }
            }
            next = self.scopes[scope].parent;
        }
        None
    }

    /// Whether the names of `import` count as those of `scope`, which is or lies around the scope that imports it. Those
    /// of a namespace count only from the nearest namespace around both, so nearer names hide them: [namespace.udir].
    fn shows(&self, scope: ScopeId, import: ScopeId) -> bool {
        self.scopes[import].namespace.is_none() || self.around(import).any(|outer| outer == scope)
    }

    /// The functions that the unqualified `name` means, where [`Self::find`] has found one of them in `scope`.
    pub fn unqualified_overloads(&self, scope: ScopeId, name: Symbol) -> Vec<OverloadSet> {
        let (mut sets, horizon) = (Vec::new(), self.position.horizon);
        let mut add = |home| {
            if let Some(Binding { entity: Entity::Functions(id), .. }) =
                self.own_until(home, name, Wanted::Anything, horizon)
            {
                sets.push(self.overloads.until(id, horizon));
            }
        };
        add(scope);
        let mut next = Some(self.position.scope);
        while let Some(inner) = next {
            if !self.scopes[inner].imports.is_empty() {
                let imported = self.with_imports(inner).into_iter().skip(1);
                imported.filter(|&it| self.scopes[it].namespace.is_some() && self.shows(scope, it)).for_each(&mut add);
            }
            next = self.scopes[inner].parent.filter(|_| inner != scope);
        }
        sets
    }

    /// Whether a `using namespace` brings the names of `namespace` into sight.
    pub fn sees(&self, namespace: ScopeId) -> bool {
        let mut next = Some(self.position.scope);
        while let Some(scope) = next {
            let has_imports = !self.scopes[scope].imports.is_empty();
            if scope.0 == namespace.0 || (has_imports && self.with_imports(scope).contains(&namespace)) {
                return true;
            }
            next = self.scopes[scope].parent;
        }
        false
    }

    /// The functions called `name` that `namespace` and all that it imports declare up to `horizon`.
    pub fn overloads_in(&self, namespace: ScopeId, name: Symbol, horizon: Moment) -> Vec<OverloadSet> {
        let mut sets = Vec::new();
        for scope in self.with_imports(namespace) {
            if let Some(Binding { entity: Entity::Functions(id), .. }) =
                self.own_until(scope, name, Wanted::Anything, horizon)
            {
                sets.push(self.overloads.until(id, horizon));
            }
        }
        sets
    }

    /// Looks `name` up in `scope` alone, whenever it was declared.
    pub fn own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Binding> {
        self.own_until(scope, name, wanted, Moment::END)
    }

    pub(super) fn own_until(&self, scope: ScopeId, name: Symbol, wanted: Wanted, horizon: Moment) -> Option<Binding> {
        if scope.0 == ScopeId::ROOT.0 {
            return self.root.as_slice()[name.index()].get(wanted, horizon);
        }
        self.scopes[scope].names.get(&name)?.get(wanted, horizon)
    }

    /// Looks `name` up in the innermost scope or block alone.
    pub fn own_here(&self, name: Symbol, wanted: Wanted) -> Option<Binding> {
        match self.position.block {
            Some(start) => self.on_stack(name, wanted, start),
            None => self.own(self.current(), name, wanted),
        }
    }

    /// Looks up `scope::name`, which may be inherited or imported.
    pub fn member(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Binding> {
        let horizon = self.position.horizon;
        let own = self.own_until(scope, name, wanted, horizon);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }
        self.with_imports(scope).into_iter().find_map(|scope| self.own_until(scope, name, wanted, horizon))
    }

    /// `scope`, then all that it imports at any depth. Namespaces may import one another.
    pub fn with_imports(&self, scope: ScopeId) -> Vec<ScopeId> {
        self.reached(scope, true)
    }

    /// Like [`Self::with_imports`], but an unqualified name does not reach the dependent bases of `scope` itself.
    fn reached(&self, scope: ScopeId, is_qualified: bool) -> Vec<ScopeId> {
        let (mut found, mut next) = (vec![scope], 0);
        while let Some(&scope) = found.get(next) {
            for import in &self.scopes[scope].imports {
                let is_hidden =
                    import.since > self.position.horizon || (import.is_dependent && next == 0 && !is_qualified);
                if !is_hidden && !found.contains(&import.scope) {
                    found.push(import.scope);
                }
            }
            next += 1;
        }
        found
    }

    fn on_stack(&self, name: Symbol, wanted: Wanted, start: usize) -> Option<Binding> {
        let mut next = self.innermost.as_slice()[name.index()];
        while let Some(index) = next
            && index as usize >= start
        {
            let found = &self.stack.as_slice()[index as usize];
            if matches!(wanted, Wanted::Anything) || found.binding.entity.is_scope_like() {
                return Some(found.binding);
            }
            next = found.hidden;
        }
        None
    }
}
