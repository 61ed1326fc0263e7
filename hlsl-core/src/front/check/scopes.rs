//! Which name means what, where.
//!
//! Namespaces, structs and template instances are lasting scopes. Blocks are a stack on top of one of those.

use rustc_hash::FxHashMap;

use super::templates::TemplateId;
use crate::base::handle::{Arena, Handle, handle};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::ast::Name;
use crate::front::typed::{ConstantId, ExprId, FunctionId, GlobalId, LocalId};
use crate::gpu::layout::MatrixOrder;
use crate::language::types::{StructId, Type};

handle!(ScopeId);
handle!(OverloadsId);

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Entity {
    Local(LocalId),
    Global(GlobalId),
    /// A member of a `cbuffer`.
    BlockMember {
        block: StructId,
        index: u32,
    },
    /// `part` chooses among the bit-fields of one word.
    Field {
        owner: Type,
        index: u32,
        part: u32,
    },
    Constant(ConstantId),
    /// Effect files declare strings with no value.
    String(Option<ExprId>),
    Functions(OverloadsId),
    Type(Declared),
    /// Of a struct, an alias or a variable.
    Template(TemplateId),
    Namespace(ScopeId),
    /// Its declaration has been reported.
    Error,
}

impl Entity {
    /// Whether it can stand before `::`, or name a type.
    pub fn is_scope_like(self) -> bool {
        matches!(self, Self::Type(_) | Self::Template(_) | Self::Namespace(_) | Self::Error)
    }
}

/// A type, with what a typedef carries beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Declared {
    pub ty: Type,
    pub order: Option<MatrixOrder>,
    pub is_const: bool,
}

impl Declared {
    pub const ERROR: Self = Self::plain(Type::ERROR);

    pub const fn plain(ty: Type) -> Self {
        Self { ty, order: None, is_const: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub entity: Entity,
    pub span: Span,
}

/// A variable may share its name with a struct, as in `Light Light;`, so the two kinds are kept apart.
#[derive(Clone, Copy, Default)]
struct Slot {
    value: Option<Binding>,
    scope_like: Option<Binding>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Anything,
    ScopeLike,
}

impl Slot {
    fn get(&self, wanted: Wanted) -> Option<Binding> {
        match (wanted, self.value) {
            (Wanted::Anything, Some(value)) => Some(value),
            _ => self.scope_like,
        }
    }
}

#[derive(Default)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    /// The struct whose members these are.
    pub owner: Option<Type>,
    /// Base structs and `using namespace`s, whose names it shows as its own.
    pub imports: Vec<ScopeId>,
    names: FxHashMap<Symbol, Slot>,
}

struct BlockBinding {
    name: Symbol,
    binding: Binding,
    /// The binding of the same name that this one hides.
    hidden: Option<u32>,
    has_leaked: bool,
}

/// Where the checker stood before it went elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Position {
    scope: ScopeId,
    visible_from: usize,
    block: Option<usize>,
}

pub(super) struct Scopes {
    pub scopes: Arena<ScopeId, Scope>,
    pub overloads: Arena<OverloadsId, Vec<Overload>>,
    /// The root's names, by symbol: most lookups end here.
    root: Vec<Slot>,
    stack: Vec<BlockBinding>,
    /// By symbol, its innermost binding on the stack.
    innermost: Vec<Option<u32>>,
    position: Position,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        let mut scopes = Arena::default();
        scopes.push(Scope::default());
        let position = Position { scope: ScopeId::ROOT, visible_from: 0, block: None };
        let (root, innermost) = (vec![Slot::default(); symbols], vec![None; symbols]);
        Self { scopes, overloads: Arena::default(), root, stack: Vec::new(), innermost, position }
    }

    pub fn current(&self) -> ScopeId {
        self.position.scope
    }

    pub fn in_block(&self) -> bool {
        self.position.block.is_some()
    }

    pub fn add(&mut self, parent: ScopeId, owner: Option<Type>) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), owner, ..Scope::default() })
    }

    /// A lasting scope that sees what is seen from here, apart from local variables.
    pub fn lasting(&mut self) -> ScopeId {
        if !self.in_block() {
            return self.current();
        }
        let scope = self.add(self.current(), None);
        for index in self.position.visible_from..self.stack.len() {
            let BlockBinding { name, binding, .. } = self.stack[index];
            if !matches!(binding.entity, Entity::Local(_)) {
                self.bind_in(scope, name, binding);
            }
        }
        scope
    }

    /// Goes to `scope`, from where the open blocks are not seen.
    pub fn enter(&mut self, scope: ScopeId) -> Position {
        std::mem::replace(&mut self.position, Position { scope, visible_from: self.stack.len(), block: None })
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

    /// Ends an `open_block` whose names stay in the block around it, until something there takes them.
    /// Gives each name that now hides one of that block's own, with the place of the hidden one.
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

    /// `using namespace`. In a block it lasts until the block ends. False if that would show too many namespaces.
    pub fn import(&mut self, namespace: ScopeId) -> bool {
        if self.scopes[self.current()].imports.contains(&namespace) {
            return true;
        }
        if self.in_block() {
            self.position.scope = self.add(self.current(), None);
        }
        let scope = self.current();
        self.scopes[scope].imports.push(namespace);
        let imported: usize = self.outwards().map(|scope| self.with_imports(scope).len() - 1).sum();
        let fits = imported < limits::IMPORTS;
        if !fits {
            self.scopes[scope].imports.pop();
        }
        fits
    }

    /// Gives back what the innermost scope or block already had of this name and kind.
    pub fn bind(&mut self, name: Symbol, binding: Binding) -> Option<Binding> {
        let Some(start) = self.position.block else { return self.bind_in(self.current(), name, binding) };
        let hidden = self.innermost.as_mut_slice()[name.index()].replace(self.stack.len() as u32);
        self.stack.push(BlockBinding { name, binding, hidden, has_leaked: false });
        let earlier = &self.stack[hidden.filter(|&index| index as usize >= start)? as usize];
        let clashes = !earlier.has_leaked && earlier.binding.entity.is_scope_like() == binding.entity.is_scope_like();
        clashes.then_some(earlier.binding)
    }

    pub fn bind_in(&mut self, scope: ScopeId, name: Symbol, binding: Binding) -> Option<Binding> {
        let slot = match scope {
            ScopeId::ROOT => &mut self.root[name.index()],
            _ => self.scopes[scope].names.entry(name).or_default(),
        };
        if binding.entity == Entity::Error {
            slot.value = None;
        }
        if binding.entity.is_scope_like() { slot.scope_like.replace(binding) } else { slot.value.replace(binding) }
    }

    /// What `scope` itself declares.
    pub fn own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Binding> {
        if scope.0 == ScopeId::ROOT.0 {
            return self.root.as_slice()[name.index()].get(wanted);
        }
        self.scopes[scope].names.get(&name)?.get(wanted)
    }

    /// What the innermost scope or block declares.
    pub fn own_here(&self, name: Symbol, wanted: Wanted) -> Option<Binding> {
        match self.position.block {
            Some(start) => self.on_stack(name, wanted, start),
            None => self.own(self.current(), name, wanted),
        }
    }

    /// `scope::name`.
    pub fn member(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Binding> {
        let own = self.own(scope, name, wanted);
        if own.is_some() || self.scopes[scope].imports.is_empty() {
            return own;
        }
        self.with_imports(scope).into_iter().find_map(|scope| self.own(scope, name, wanted))
    }

    /// `scope`, then all that it imports at any depth. Namespaces may import one another.
    pub fn with_imports(&self, scope: ScopeId) -> Vec<ScopeId> {
        let (mut found, mut next) = (vec![scope], 0);
        while let Some(&scope) = found.get(next) {
            for import in &self.scopes[scope].imports {
                if !found.contains(import) {
                    found.push(*import);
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

    /// An unqualified name, and the lasting scope that shows it.
    pub fn find(&self, name: Symbol, wanted: Wanted) -> Option<(Entity, Option<ScopeId>)> {
        if let Some(binding) = self.on_stack(name, wanted, self.position.visible_from) {
            return Some((binding.entity, None));
        }
        let mut next = Some(self.position.scope);
        while let Some(scope) = next {
            if let Some(binding) = self.member(scope, name, wanted) {
                return Some((binding.entity, Some(scope)));
            }
            next = self.scopes[scope].parent;
        }
        None
    }

    pub fn outwards(&self) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(self.current()), |&scope| self.scopes[scope].parent)
    }

    /// The names in `scope` and what it imports, in no order, for suggestions.
    pub fn names_in(&self, scope: ScopeId, wanted: Wanted) -> Vec<Symbol> {
        let mut names = Vec::new();
        for scope in self.with_imports(scope) {
            if scope == ScopeId::ROOT {
                names.extend(
                    (0..self.root.len())
                        .filter(|&index| self.root[index].get(wanted).is_some())
                        .map(Symbol::from_index),
                );
            }
            names.extend(
                self.scopes[scope].names.iter().filter(|(_, slot)| slot.get(wanted).is_some()).map(|(name, _)| *name),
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
