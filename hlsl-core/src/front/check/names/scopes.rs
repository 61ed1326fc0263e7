//! The names that a shader declares, and where each is in sight.
//!
//! A namespace, a struct, an enum and a template's parameters each have a scope that lives to the end, under a
//! [`ScopeId`]. The blocks of a function are a stack on top of one such scope, and their names go when they end.

use rustc_hash::FxHashMap;

use crate::base::handle::{Arena, Handle, handle};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};
use crate::front::check::templates::TemplateId;
use crate::front::syntax::ast::Name;
use crate::front::typed::{ConstantId, ExprId, FunctionId, GlobalId, LocalId};
use crate::gpu::layout::MatrixOrder;
use crate::language::types::{StructId, Type};

handle!(ScopeId);
handle!(OverloadsId);

impl ScopeId {
    pub const ROOT: Self = Self(0);
    /// The built-in namespace `vk`.
    pub const VK: Self = Self(1);
}

/// What a declared name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::front::check) enum Entity {
    Local(LocalId, Type),
    Global(GlobalId),
    /// A member of a `cbuffer`.
    BlockMember {
        /// Where the innermost open block starts on the stack.
        block: StructId,
        index: u32,
    },
    /// A field of the struct `owner`. Where bit-fields share the field at `index`, `part` says which of them it is.
    Field {
        owner: Type,
        index: u32,
        part: u32,
    },
    Constant(ConstantId),
    /// A named string. Effect files declare some with no value.
    String(Option<ExprId>),
    Functions(OverloadsId),
    Type(Declared),
    /// A template of a struct, an alias or a variable. Function templates are among the `Functions`.
    Template(TemplateId),
    Namespace(ScopeId),
    /// Something whose declaration has been reported.
    Error,
}

impl Entity {
    /// Whether it can stand before `::`, or name a type.
    pub fn is_scope_like(self) -> bool {
        matches!(self, Self::Type(_) | Self::Template(_) | Self::Namespace(_) | Self::Error)
    }
}

/// A type, with the modifiers that a typedef carries along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::front::check) struct Declared {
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
pub(in crate::front::check) enum Overload {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::front::check) struct Binding {
    pub entity: Entity,
    pub span: Span,
}

/// A variable may share its name with a struct, as in `Light Light;`, so the two kinds are kept apart.
#[derive(Clone, Copy, Default)]
struct Slot {
    value: Option<Binding>,
    scope_like: Option<Binding>,
}

/// Which entities a lookup takes. Before `::` and where a type must stand, variables and functions are skipped.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::front::check) enum Wanted {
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
struct Scope {
    parent: Option<ScopeId>,
    /// The struct whose members these are.
    owner: Option<Type>,
    /// The scopes whose names it shows as its own: a struct's bases, and the targets of `using namespace`.
    imports: Vec<ScopeId>,
    names: FxHashMap<Symbol, Slot>,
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
    block: Option<usize>,
}

pub(in crate::front::check) struct Scopes {
    scopes: Arena<ScopeId, Scope>,
    overloads: Arena<OverloadsId, Vec<Overload>>,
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
        scopes.push(Scope::default());
        let position = Position { scope: ScopeId::ROOT, visible_from: 0, block: None };
        let (root, innermost) = (vec![Slot::default(); symbols], vec![None; symbols]);
        let mut this = Self { scopes, overloads: Arena::default(), root, stack: Vec::new(), innermost, position };
        let vk = this.add(ScopeId::ROOT, None);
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

    pub fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.scopes[scope].parent
    }

    /// The structs that the current position lies in, innermost first.
    pub fn enclosing_structs(&self) -> impl Iterator<Item = Type> {
        self.outwards().filter_map(|scope| self.scopes[scope].owner)
    }

    /// Makes `scope` show the names of `other` as its own, as a struct does those of its base.
    pub fn inherit(&mut self, scope: ScopeId, other: ScopeId) {
        self.scopes[scope].imports.push(other);
    }

    /// Whether a `using namespace` brings the names of `namespace` into sight.
    pub fn sees(&self, namespace: ScopeId) -> bool {
        self.outwards().any(|scope| self.with_imports(scope).contains(&namespace))
    }

    pub fn overloads(&self, set: OverloadsId) -> &[Overload] {
        &self.overloads[set]
    }

    /// Adds `overload` to the functions that the innermost scope has of this name. Returns the new set if it had none.
    pub fn add_overload(&mut self, name: Symbol, overload: Overload) -> Option<OverloadsId> {
        let Some(Binding { entity: Entity::Functions(set), .. }) = self.own_here(name, Wanted::Anything) else {
            return Some(self.overloads.push(vec![overload]));
        };
        self.overloads[set].push(overload);
        None
    }

    /// The functions called `name` in `namespace` and in all that it imports.
    pub fn overloads_in(&self, namespace: ScopeId, name: Symbol) -> Vec<Overload> {
        let mut overloads = Vec::new();
        for scope in self.with_imports(namespace) {
            if let Some(Binding { entity: Entity::Functions(set), .. }) = self.own(scope, name, Wanted::Anything) {
                overloads.extend_from_slice(&self.overloads[set]);
            }
        }
        overloads
    }

    /// Whether `scope` is a namespace that shows the names of others.
    pub fn is_merged_namespace(&self, scope: ScopeId) -> bool {
        self.scopes[scope].owner.is_none() && !self.scopes[scope].imports.is_empty()
    }

    fn in_block(&self) -> bool {
        self.position.block.is_some()
    }

    pub fn add(&mut self, parent: ScopeId, owner: Option<Type>) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), owner, ..Scope::default() })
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
        let slot = match scope {
            ScopeId::ROOT => &mut self.root[name.index()],
            _ => self.scopes[scope].names.entry(name).or_default(),
        };
        if binding.entity == Entity::Error {
            slot.value = None;
        }
        if binding.entity.is_scope_like() { slot.scope_like.replace(binding) } else { slot.value.replace(binding) }
    }

    /// Looks `name` up in `scope` alone.
    pub fn own(&self, scope: ScopeId, name: Symbol, wanted: Wanted) -> Option<Binding> {
        if scope.0 == ScopeId::ROOT.0 {
            return self.root.as_slice()[name.index()].get(wanted);
        }
        self.scopes[scope].names.get(&name)?.get(wanted)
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

    /// Looks up an unqualified name. Also returns the scope that shows it, unless a block declares it.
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

    /// The current scope, and then each scope around it.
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
