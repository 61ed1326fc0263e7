//! The names that a shader declares, and where each is in sight.
//!
//! A namespace, a struct, an enum and a template's parameters each have a scope that lives to the end, under a
//! [`ScopeId`]. The blocks of a function are a stack on top of one such scope, and their names go when they end.
//!
//! A template is instantiated long after it is defined, but its names mean what they meant there. So what a namespace
//! holds is marked with the [`Moment`] of its declaration, and a template's scopes see no further than their horizon.

mod listing;
mod lookup;

use rustc_hash::FxHashMap;

pub(in crate::front::check) use self::listing::Hidden;
use super::entities::{Binding, Entity, Overload};
use super::overloads::{OverloadSet, OverloadTable, OverloadsId};
use crate::base::handle::{Arena, Handle, handle, table};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};
use crate::front::syntax::ast::Name;
use crate::language::types::Type;

handle!(ScopeId);

impl ScopeId {
    pub const ROOT: Self = Self(0);
    /// The built-in namespace `vk`.
    pub const VK: Self = Self(1);
}

/// A point in the order of a program's declarations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::front::check) struct Moment(u32);

impl Moment {
    const START: Self = Self(0);
    pub const END: Self = Self(u32::MAX);
}

/// A variable may share its name with a struct, as in `Light Light;`, so the two kinds are kept apart.
#[derive(Clone, Copy, Default)]
struct Slot {
    value: Option<(Binding, Moment)>,
    scope_like: Option<(Binding, Moment)>,
}

/// Which entities a lookup takes. Before `::` and where a type must stand, variables and functions are skipped.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::front::check) enum Wanted {
    Anything,
    ScopeLike,
}

impl Slot {
    fn get(&self, wanted: Wanted, horizon: Moment) -> Option<Binding> {
        match (wanted, self.value, self.scope_like) {
            (Wanted::Anything, Some((binding, moment)), _) if moment.0 <= horizon.0 => Some(binding),
            (_, _, Some((binding, moment))) if moment.0 <= horizon.0 => Some(binding),
            _ => None,
        }
    }
}

struct Scope {
    parent: Option<ScopeId>,
    /// The struct whose members these are.
    owner: Option<Type>,
    /// The name of the namespace that it is. That of the root is `word::NONE`.
    namespace: Option<Symbol>,
    /// The last moment whose declarations are in sight from here.
    horizon: Moment,
    imports: Vec<Import>,
    names: FxHashMap<Symbol, Slot>,
}

/// A scope whose names another shows as its own: a struct's base, or the target of `using namespace`.
#[derive(Clone, Copy)]
struct Import {
    scope: ScopeId,
    since: Moment,
    /// Whether it is a base that depends on a template parameter, so that its names must be qualified.
    is_dependent: bool,
}

impl Scope {
    fn new(parent: Option<ScopeId>, owner: Option<Type>, horizon: Moment) -> Self {
        Self { parent, owner, namespace: None, horizon, imports: Vec::new(), names: FxHashMap::default() }
    }
}

struct BlockBinding {
    name: Symbol,
    binding: Binding,
    /// The binding of the same name that this one hides.
    hidden: Option<u32>,
    /// Whether it is a `for` loop's variable that has outlived its loop.
    has_leaked: bool,
}

/// A place in the program, as far as lookup is concerned.
#[derive(Clone, Copy)]
pub(in crate::front::check) struct Position {
    scope: ScopeId,
    /// The bindings on the stack below this index belong to another function, and are out of sight.
    visible_from: usize,
    horizon: Moment,
    /// Where the innermost open block starts on the stack.
    block: Option<usize>,
}

pub(in crate::front::check) struct Scopes {
    scopes: Arena<ScopeId, Scope>,
    overloads: OverloadTable,
    now: Moment,
    /// How many names have been bound outside blocks.
    bindings: usize,
    /// The global names, indexed by symbol, because most lookups end here.
    root: Vec<Slot>,
    /// The bindings of all open blocks, innermost last.
    stack: Vec<BlockBinding>,
    /// For each symbol, the index of its innermost binding on the stack.
    innermost: Vec<Option<u32>>,
    position: Position,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        let mut scopes = Arena::default();
        scopes.push(Scope { namespace: Some(word::NONE), ..Scope::new(None, None, Moment::END) });
        let position = Position { scope: ScopeId::ROOT, visible_from: 0, horizon: Moment::END, block: None };
        let (root, innermost) = (table(Slot::default(), symbols), table(None, symbols));
        let (overloads, now) = (OverloadTable::default(), Moment::START);
        let mut this = Self { scopes, overloads, now, bindings: 0, root, stack: Vec::new(), innermost, position };
        let vk = this.add_namespace(word::VK);
        this.bind(word::VK, Binding { entity: Entity::Namespace(vk), span: Span::NONE });
        this
    }

    pub fn current(&self) -> ScopeId {
        self.position.scope
    }

    /// The struct whose members `scope` holds.
    pub fn owner(&self, scope: ScopeId) -> Option<Type> {
        self.scopes[scope].owner
    }

    /// `scope` if it is a namespace, and otherwise the nearest one around it.
    pub fn enclosing_namespace(&self, mut scope: ScopeId) -> ScopeId {
        while let Scope { namespace: None, parent: Some(parent), .. } = self.scopes[scope] {
            scope = parent;
        }
        scope
    }

    pub fn is_namespace(&self, scope: ScopeId) -> bool {
        self.scopes[scope].namespace.is_some()
    }

    /// The name of the namespace `scope`, unless it is the root or no namespace.
    pub fn namespace_name(&self, scope: ScopeId) -> Option<Symbol> {
        self.scopes[scope].namespace.filter(|&name| name != word::NONE)
    }

    /// The scopes around `scope`, innermost first.
    pub fn around(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(self.scopes[scope].parent, |&scope| self.scopes[scope].parent)
    }

    /// The moment that the current position is at. In an instance, that is the moment of its template.
    pub fn now(&self) -> Moment {
        Moment(self.now.0.min(self.position.horizon.0))
    }

    /// Returns [`Self::now`], and makes whatever is declared from here on later than that.
    pub fn next_moment(&mut self) -> Moment {
        let before = self.now();
        self.now.0 += 1;
        before
    }

    /// The last moment whose declarations are in sight.
    pub fn horizon(&self) -> Moment {
        self.position.horizon
    }

    /// The moment that a declaration in `scope` is marked with. A struct's members are in sight all through it.
    fn moment_in(&self, scope: ScopeId) -> Moment {
        if self.scopes[scope].namespace.is_some() { self.now } else { Moment::START }
    }

    /// The structs that the current position lies in, innermost first.
    pub fn enclosing_structs(&self) -> impl Iterator<Item = Type> {
        self.outwards().filter_map(|scope| self.scopes[scope].owner)
    }

    /// Makes `scope` show the names of `other` as its own, as a struct does those of its base.
    pub fn inherit(&mut self, scope: ScopeId, other: ScopeId, is_dependent: bool) {
        let since = self.moment_in(scope);
        self.scopes[scope].imports.push(Import { scope: other, since, is_dependent });
    }

    /// Every function of a set, whether or not it is in sight.
    pub fn overloads(&self, id: OverloadsId) -> &[Overload] {
        self.overloads.all(id)
    }

    pub fn overloads_until(&self, id: OverloadsId, horizon: Moment) -> OverloadSet {
        self.overloads.until(id, horizon)
    }

    /// Adds `overload` to the functions that the innermost scope has of this name. Returns the new set if it had none.
    pub fn add_overload(&mut self, name: Symbol, overload: Overload) -> Option<OverloadsId> {
        let (id, is_new) = match self.own_here(name, Wanted::Anything) {
            Some(Binding { entity: Entity::Functions(id), .. }) => (id, false),
            _ => (self.overloads.new_set(), true),
        };
        self.overloads.add(id, overload, self.moment_in(self.current()));
        is_new.then_some(id)
    }

    pub fn binding_count(&self) -> usize {
        self.bindings
    }

    pub fn in_block(&self) -> bool {
        self.position.block.is_some()
    }

    /// Adds a scope that sees as far as `parent` does, and no further than the current position.
    pub fn add(&mut self, parent: ScopeId, owner: Option<Type>) -> ScopeId {
        let horizon = self.scopes[parent].horizon.min(self.position.horizon);
        self.scopes.push(Scope::new(Some(parent), owner, horizon))
    }

    /// Adds a scope from where nothing that a namespace declares after `horizon` is in sight.
    pub fn add_seeing(&mut self, parent: ScopeId, horizon: Moment) -> ScopeId {
        self.scopes.push(Scope::new(Some(parent), None, horizon))
    }

    /// Adds a namespace inside the current one.
    pub fn add_namespace(&mut self, name: Symbol) -> ScopeId {
        self.scopes.push(Scope { namespace: Some(name), ..Scope::new(Some(self.current()), None, Moment::END) })
    }

    /// Returns a scope that keeps in sight what is in sight now, apart from local variables. A struct or enum that is
    /// declared in a block needs one, because it outlives the block.
    pub fn capture(&mut self) -> ScopeId {
        if !self.in_block() {
            return self.current();
        }
        let scope = self.add(self.current(), None);
        for index in self.position.visible_from..self.stack.len() {
            let BlockBinding { name, binding, .. } = self.stack[index];
            if !matches!(binding.entity, Entity::Local(..)) {
                self.bind_in(scope, name, binding);
            }
        }
        scope
    }

    /// Goes to `scope`, from where the open blocks are out of sight. Returns the position to give to `leave`.
    pub fn enter(&mut self, scope: ScopeId) -> Position {
        let (visible_from, horizon) = (self.stack.len(), self.scopes[scope].horizon);
        std::mem::replace(&mut self.position, Position { scope, visible_from, horizon, block: None })
    }

    pub fn open_block(&mut self) -> Position {
        let outer = self.position;
        self.position.block = Some(self.stack.len());
        outer
    }

    /// Ends an `enter` or an `open_block`.
    pub fn leave(&mut self, outer: Position) {
        let start = self.position.block.unwrap_or(self.stack.len());
        while self.stack.len() > start {
            if let Some(BlockBinding { name, hidden, .. }) = self.stack.pop() {
                self.innermost[name.index()] = hidden;
            }
        }
        self.position = outer;
    }

    /// Ends an `open_block`, but leaves its names in the block around it until a declaration there takes them. Returns
    /// each name that now hides one of that block's own, with the place of the hidden one.
    pub fn leak_block(&mut self, outer: Position) -> Vec<(Name, Span)> {
        let (start, mut hiding) = (self.position.block.unwrap_or(self.stack.len()), Vec::new());
        for index in start..self.stack.len() {
            let BlockBinding { name, binding, hidden, .. } = self.stack[index];
            let hidden = hidden
                .filter(|&hidden| Some(hidden as usize) >= outer.block)
                .map(|hidden| &self.stack[hidden as usize]);
            hiding.extend(
                hidden
                    .filter(|hidden| !hidden.has_leaked)
                    .map(|hidden| (Name { symbol: name, span: binding.span }, hidden.binding.span)),
            );
            self.stack[index].has_leaked = true;
        }
        self.position = outer;
        hiding
    }

    /// Carries out a `using namespace`, which in a block lasts until the block ends. Returns false if that would bring
    /// too many namespaces into sight.
    pub fn import(&mut self, namespace: ScopeId) -> bool {
        if self.scopes[self.current()].imports.iter().any(|import| import.scope == namespace) {
            return true;
        }
        if self.in_block() {
            self.position.scope = self.add(self.current(), None);
        }
        let scope = self.current();
        self.inherit(scope, namespace, false);
        let imported: usize = self.outwards().map(|scope| self.with_imports(scope).len() - 1).sum();
        let fits = imported < limits::IMPORTS;
        if !fits {
            self.scopes[scope].imports.pop();
        }
        fits
    }

    /// Binds `name` in the innermost scope or block. Returns the binding of the same kind that it already had there.
    pub fn bind(&mut self, name: Symbol, binding: Binding) -> Option<Binding> {
        let Some(start) = self.position.block else { return self.bind_in(self.current(), name, binding) };
        let hidden = self.innermost.as_mut_slice()[name.index()].replace(self.stack.len() as u32);
        self.stack.push(BlockBinding { name, binding, hidden, has_leaked: false });
        let earlier = &self.stack[hidden.filter(|&index| index as usize >= start)? as usize];
        let clashes = !earlier.has_leaked && earlier.binding.entity.is_scope_like() == binding.entity.is_scope_like();
        clashes.then_some(earlier.binding)
    }

    pub fn bind_in(&mut self, scope: ScopeId, name: Symbol, binding: Binding) -> Option<Binding> {
        let now = self.moment_in(scope);
        self.bindings += 1;
        let slot = match scope {
            ScopeId::ROOT => &mut self.root[name.index()],
            _ => self.scopes[scope].names.entry(name).or_default(),
        };
        if binding.entity == Entity::Error {
            slot.value = None;
        }
        let place = if binding.entity.is_scope_like() { &mut slot.scope_like } else { &mut slot.value };
        let earlier = *place;
        *place = Some((binding, earlier.map_or(now, |(_, moment)| moment)));
        earlier.map(|(binding, _)| binding)
    }

    /// The current scope, and then each scope around it.
    pub fn outwards(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.current()), |&scope| self.scopes[scope].parent)
    }
}
