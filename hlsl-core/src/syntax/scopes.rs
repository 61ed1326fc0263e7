//! Which names are types or templates where the parser stands: `(T)-x` and `a<b>(c)` depend on it.
//!
//! This only steers parsing. The checker resolves every name again.

use std::cell::{Cell, RefCell};

use crate::handle::{Arena, handle};
use crate::symbol::{Symbol, Symbols};
use crate::types::BuiltinType;

handle!(ScopeId);

/// The scopes that one lookup follows through bases and `using namespace`.
const MOST_IMPORTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A variable, a function, or nothing that we know of.
    Value,
    /// A function or variable template.
    ValueTemplate,
    /// With the scope of its members, if we know it.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    Namespace(ScopeId),
}

impl Meaning {
    #[inline(always)]
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_))
    }

    #[inline(always)]
    pub fn is_template(self) -> bool {
        matches!(self, Self::ValueTemplate | Self::TypeTemplate(_))
    }

    pub fn scope(self) -> Option<ScopeId> {
        match self {
            Self::Type(scope) | Self::TypeTemplate(scope) => scope,
            Self::Namespace(scope) => Some(scope),
            Self::Value | Self::ValueTemplate => None,
        }
    }

    fn of_builtin(builtin: Option<BuiltinType>) -> Self {
        match builtin {
            Some(builtin) if builtin.is_template() => Self::TypeTemplate(None),
            Some(_) => Self::Type(None),
            None => Self::Value,
        }
    }
}

/// What is known of a symbol without a search.
#[derive(Clone, Copy)]
enum Known {
    Unasked,
    /// It means this everywhere.
    Always(Meaning),
    Declared,
}

#[derive(Clone, Copy)]
struct Declaration {
    scope: ScopeId,
    meaning: Meaning,
}

#[derive(Default)]
struct Scope {
    /// 0 while its names are out of sight. Of two visible scopes, the inner has the higher rank.
    rank: usize,
    /// Its bases, or the namespaces that it uses.
    imports: Vec<ScopeId>,
}

enum Undo {
    Rank(ScopeId, usize),
    Current(Option<ScopeId>),
    /// A declaration in a block, which no qualified name reaches.
    Declaration(Symbol, ScopeId),
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

pub(super) struct Scopes<'a> {
    symbols: &'a Symbols,
    known: Box<[Cell<Known>]>,
    /// The length of `Table::undo`, which every block asks for.
    undo_length: Cell<usize>,
    table: RefCell<Table>,
}

struct Table {
    scopes: Arena<ScopeId, Scope>,
    /// By symbol.
    declarations: rustc_hash::FxHashMap<Symbol, Vec<Declaration>>,
    /// The namespace or struct that takes declarations. `None` in a block, which gets a scope only when it needs one.
    current: Option<ScopeId>,
    undo: Vec<Undo>,
}

impl<'a> Scopes<'a> {
    pub const ROOT: ScopeId = ScopeId(0);
    const VK: ScopeId = ScopeId(1);

    pub fn new(symbols: &'a Symbols) -> Self {
        let mut scopes = Arena::default();
        scopes.push(Scope { rank: 1, imports: Vec::new() });
        scopes.push(Scope::default());
        let table = Table { scopes, declarations: Default::default(), current: Some(Self::ROOT), undo: Vec::new() };
        let known = vec![Cell::new(Known::Unasked); symbols.len()].into();
        let scopes = Self { symbols, known, undo_length: Cell::new(0), table: RefCell::new(table) };
        scopes.declare(crate::symbol::word::VK, Meaning::Namespace(Self::VK));
        scopes
    }

    /// What the unqualified `name` means here.
    #[inline(always)]
    pub fn meaning(&self, name: Symbol) -> Meaning {
        match self.known[name.0 as usize].get() {
            Known::Always(meaning) => meaning,
            known => self.search(name, known),
        }
    }

    fn search(&self, name: Symbol, known: Known) -> Meaning {
        let builtin = || Meaning::of_builtin(BuiltinType::named(self.symbols.text(name)));
        if let Known::Unasked = known {
            let meaning = builtin();
            self.known[name.0 as usize].set(Known::Always(meaning));
            return meaning;
        }
        let table = self.table.borrow();
        let (mut best, mut best_rank) = (None, 1);
        for declaration in &table.declarations[&name] {
            let rank = table.scopes[declaration.scope].rank;
            if rank >= best_rank {
                (best, best_rank) = (Some(declaration.meaning), rank);
            }
        }
        best.unwrap_or_else(builtin)
    }

    /// What `owner::name` means.
    pub fn member(&self, owner: Option<ScopeId>, name: Symbol) -> Meaning {
        let Some(owner) = owner else { return Meaning::Value };
        let table = self.table.borrow();
        let declared = table.with_imports(owner).into_iter().find_map(|scope| table.declared_in(scope, name));
        declared.unwrap_or_else(|| match owner {
            Self::ROOT => Meaning::of_builtin(BuiltinType::named(self.symbols.text(name))),
            Self::VK => match BuiltinType::named_in_vk(self.symbols.text(name)) {
                None => Meaning::Value,
                builtin => Meaning::of_builtin(builtin),
            },
            _ => Meaning::Value,
        })
    }

    /// Whether any struct or namespace has a function template of this name.
    pub fn may_be_method_template(&self, name: Symbol) -> bool {
        matches!(self.known[name.0 as usize].get(), Known::Declared)
            && self.table.borrow().declarations[&name].iter().any(|entry| entry.meaning == Meaning::ValueTemplate)
    }

    /// Declares a variable or function, which matters only if it hides something else.
    #[inline(always)]
    pub fn declare_value(&self, name: Symbol) {
        if !matches!(self.meaning(name), Meaning::Value) {
            self.declare(name, Meaning::Value);
        }
    }

    pub fn declare(&self, name: Symbol, meaning: Meaning) {
        let table = &mut *self.table.borrow_mut();
        let scope = table.current.unwrap_or_else(|| {
            let scope = table.scopes.push(Scope { rank: table.undo.len() + 2, imports: Vec::new() });
            table.undo.push(Undo::Declaration(name, scope));
            scope
        });
        let declarations = table.declarations.entry(name).or_default();
        match declarations.iter_mut().rfind(|earlier| earlier.scope == scope) {
            // An overload does not stop a name from taking template arguments.
            Some(Declaration { meaning: Meaning::ValueTemplate, .. }) if meaning == Meaning::Value => {}
            Some(earlier) => earlier.meaning = meaning,
            None => declarations.push(Declaration { scope, meaning }),
        }
        self.known[name.0 as usize].set(Known::Declared);
        self.undo_length.set(table.undo.len());
    }

    /// The scope of the struct or namespace `name` that is declared right here, or else a new one.
    pub fn scope_for(&self, name: Option<Symbol>) -> ScopeId {
        let table = &mut *self.table.borrow_mut();
        let earlier = table.current.zip(name).and_then(|(scope, name)| table.declared_in(scope, name)?.scope());
        earlier.unwrap_or_else(|| table.scopes.push(Scope::default()))
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        Mark(self.undo_length.get())
    }

    /// Starts a block, or with a scope the body of its struct or namespace. Returns what `leave` takes.
    pub fn enter(&self, scope: Option<ScopeId>) -> Mark {
        let mark = self.mark();
        let table = &mut *self.table.borrow_mut();
        table.undo.push(Undo::Current(table.current));
        table.current = scope;
        if let Some(scope) = scope {
            table.reveal(scope, table.undo.len() + 2);
        }
        self.undo_length.set(table.undo.len());
        mark
    }

    /// Lets declarations go where they went at `mark`, while those made since then stay in sight.
    pub fn declare_as_at(&self, mark: Mark) {
        let table = &mut *self.table.borrow_mut();
        if let Some(&Undo::Current(outer)) = table.undo.get(mark.0) {
            table.current = outer;
        }
    }

    /// Makes the names of `imported` visible in the current scope, and through it.
    pub fn import(&self, imported: ScopeId) {
        let table = &mut *self.table.borrow_mut();
        let rank = match table.current {
            Some(current) => {
                let scope = &mut table.scopes[current];
                if scope.imports.len() < MOST_IMPORTS && !scope.imports.contains(&imported) {
                    scope.imports.push(imported);
                }
                scope.rank
            }
            None => table.undo.len() + 2,
        };
        table.reveal(imported, rank);
        self.undo_length.set(table.undo.len());
    }

    pub fn leave(&self, mark: Mark) {
        let table = &mut *self.table.borrow_mut();
        while table.undo.len() > mark.0 {
            match table.undo.pop() {
                Some(Undo::Rank(scope, rank)) => table.scopes[scope].rank = rank,
                Some(Undo::Current(scope)) => table.current = scope,
                Some(Undo::Declaration(name, scope)) => {
                    table.declarations.entry(name).or_default().retain(|entry| entry.scope != scope);
                }
                None => {}
            }
        }
        self.undo_length.set(table.undo.len());
    }
}

impl Table {
    fn declared_in(&self, scope: ScopeId, name: Symbol) -> Option<Meaning> {
        self.declarations.get(&name)?.iter().rfind(|entry| entry.scope == scope).map(|entry| entry.meaning)
    }

    /// `scope`, then all that it imports, nearest first.
    fn with_imports(&self, scope: ScopeId) -> Vec<ScopeId> {
        let (mut found, mut index) = (vec![scope], 0);
        while index < found.len() && found.len() < MOST_IMPORTS {
            for import in &self.scopes[found[index]].imports {
                if !found.contains(import) {
                    found.push(*import);
                }
            }
            index += 1;
        }
        found
    }

    fn reveal(&mut self, scope: ScopeId, rank: usize) {
        for scope in self.with_imports(scope) {
            let earlier = self.scopes[scope].rank;
            self.scopes[scope].rank = earlier.max(rank);
            self.undo.push(Undo::Rank(scope, earlier));
        }
    }
}
