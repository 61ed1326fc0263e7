//! Tracks which names are types or templates at the parser's position. How `(T)-x` and `a<b>(c)` parse depends on that.
//!
//! The parser declares names as it reads them, and asks for the [`Meaning`] of a name. This only steers parsing: the
//! checker resolves every name again.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::handle::{Arena, handle};
use crate::base::limits;
use crate::base::symbol::{Symbol, Symbols, word};
use crate::language::types::BuiltinType;

handle!(ScopeId);

/// How many scopes an unqualified name is sought in. Together with `limits::IMPORTS`, this keeps a search from growing
/// with the program.
const MAX_VISIBLE_SCOPES: usize = 1024;

/// As much of a name's meaning as parsing needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// A variable, a function, or nothing that we know of.
    Value,
    /// A function or variable template.
    ValueTemplate,
    /// A type, with the scope of its members if that is known.
    Type(Option<ScopeId>),
    TypeTemplate(Option<ScopeId>),
    Namespace(ScopeId),
}

impl Meaning {
    pub fn is_type(self) -> bool {
        matches!(self, Self::Type(_) | Self::TypeTemplate(_))
    }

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

/// What is known of a name without searching the scopes. Most names are never declared as anything special, so this
/// answers most lookups.
#[derive(Clone, Copy)]
enum Known {
    /// The name has been neither looked up nor declared.
    Unseen,
    /// Nothing has declared the name, so it has this meaning everywhere.
    Always(Meaning),
    /// Some scope declares the name, so the scopes must be searched.
    Declared,
}

/// A visible scope or declaration. Of two, the inner one has the higher rank and hides the other.
#[derive(Clone, Copy)]
struct Ranked<T> {
    item: T,
    rank: usize,
}

/// A change to the table that `Scopes::leave` reverts.
enum Undo {
    Visible,
    Current(Option<Ranked<ScopeId>>),
    Local(Symbol),
}

/// A position in the undo log, which `Scopes::leave` goes back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

pub(super) struct Scopes<'a> {
    symbols: &'a Symbols,
    known: Box<[Cell<Known>]>,
    table: RefCell<Table>,
}

#[derive(Default)]
struct Table {
    /// For each scope, the scopes whose names it also shows: a struct's bases, or the namespaces that a namespace uses.
    imports: Arena<ScopeId, Vec<ScopeId>>,
    members: FxHashMap<(ScopeId, Symbol), Meaning>,
    /// The members that are a type in one declaration and a value in another. The specializations of a template share
    /// one scope, so only the checker can tell what such a qualified name is.
    mixed: FxHashSet<(ScopeId, Symbol)>,
    /// The names that blocks and template headers declare, innermost last. No qualified name reaches these.
    locals: FxHashMap<Symbol, Vec<Ranked<Meaning>>>,
    /// Every name that is declared anywhere as a function or variable template.
    value_templates: FxHashSet<Symbol>,
    /// The structs and namespaces whose members can be named without qualification.
    visible: Vec<Ranked<ScopeId>>,
    /// The namespace or struct that new declarations go into. It is `None` in a block.
    current: Option<Ranked<ScopeId>>,
    undo: Vec<Undo>,
}

impl<'a> Scopes<'a> {
    pub const ROOT: ScopeId = ScopeId(0);
    const VK: ScopeId = ScopeId(1);

    pub fn new(symbols: &'a Symbols) -> Self {
        let known = vec![Cell::new(Known::Unseen); symbols.len()].into();
        let scopes = Self { symbols, known, table: RefCell::default() };
        let [root, vk] = [None, None].map(|name| scopes.scope_for(name));
        debug_assert_eq!([root, vk], [Self::ROOT, Self::VK]);
        scopes.enter(Some(root));
        scopes.declare(word::VK, Meaning::Namespace(vk));
        scopes
    }

    /// What the unqualified `name` means here.
    pub fn meaning(&self, name: Symbol) -> Meaning {
        match self.known[name.0 as usize].get() {
            Known::Always(meaning) => meaning,
            known => self.search(name, known),
        }
    }

    fn search(&self, name: Symbol, known: Known) -> Meaning {
        let builtin = || Meaning::of_builtin(BuiltinType::named(self.symbols.text(name)));
        if let Known::Unseen = known {
            let meaning = builtin();
            self.known[name.0 as usize].set(Known::Always(meaning));
            return meaning;
        }
        let table = self.table.borrow();
        let mut best = table.locals.get(&name).and_then(|locals| locals.last().copied());
        for scope in &table.visible {
            if best.is_none_or(|best| scope.rank > best.rank)
                && let Some(&item) = table.members.get(&(scope.item, name))
            {
                best = Some(Ranked { item, rank: scope.rank });
            }
        }
        best.map_or_else(builtin, |best| best.item)
    }

    /// What `owner::name` means.
    pub fn member(&self, owner: Option<ScopeId>, name: Symbol) -> Meaning {
        let Some(owner) = owner else { return Meaning::Value };
        let table = self.table.borrow();
        let declared =
            table.with_imports(owner).into_iter().find_map(|scope| match table.members.get(&(scope, name))? {
                Meaning::Type(None) if table.mixed.contains(&(scope, name)) => Some(Meaning::Value),
                meaning => Some(*meaning),
            });
        declared.unwrap_or_else(|| match owner {
            Self::ROOT => Meaning::of_builtin(BuiltinType::named(self.symbols.text(name))),
            Self::VK => Meaning::of_builtin(BuiltinType::named_in_vk(self.symbols.text(name))),
            _ => Meaning::Value,
        })
    }

    /// Whether any struct or namespace has a function template of this name.
    pub fn may_be_method_template(&self, name: Symbol) -> bool {
        matches!(self.known[name.0 as usize].get(), Known::Declared)
            && self.table.borrow().value_templates.contains(&name)
    }

    /// Declares a variable or function. It is recorded only if it hides a type, template or namespace.
    pub fn declare_value(&self, name: Symbol) {
        if !matches!(self.meaning(name), Meaning::Value) {
            self.declare(name, Meaning::Value);
        }
    }

    pub fn declare(&self, name: Symbol, meaning: Meaning) {
        self.known[name.0 as usize].set(Known::Declared);
        let table = &mut *self.table.borrow_mut();
        table.value_templates.extend((meaning == Meaning::ValueTemplate).then_some(name));
        let Some(scope) = table.current else {
            table.undo.push(Undo::Local(name));
            return table.locals.entry(name).or_default().push(Ranked { item: meaning, rank: table.undo.len() });
        };
        let declared = table.members.entry((scope.item, name)).or_insert(meaning);
        if declared.is_type() != meaning.is_type() {
            table.mixed.insert((scope.item, name));
        }
        // An overload does not stop a name from taking template arguments.
        if (*declared, meaning) != (Meaning::ValueTemplate, Meaning::Value) {
            *declared = meaning;
        }
    }

    /// The scope of the struct or namespace `name` that is declared right here, or else a new one.
    pub fn scope_for(&self, name: Option<Symbol>) -> ScopeId {
        let table = &mut *self.table.borrow_mut();
        let earlier = table.current.zip(name).and_then(|(scope, name)| table.members.get(&(scope.item, name))?.scope());
        earlier.unwrap_or_else(|| table.imports.push(Vec::new()))
    }

    pub fn mark(&self) -> Mark {
        Mark(self.table.borrow().undo.len())
    }

    /// Enters a block, or the body of the struct or namespace `scope`. Returns the mark to pass to `leave`.
    pub fn enter(&self, scope: Option<ScopeId>) -> Mark {
        let table = &mut *self.table.borrow_mut();
        let mark = Mark(table.undo.len());
        table.undo.push(Undo::Current(table.current));
        table.current = None;
        if let Some(item) = scope {
            let rank = mark.0 + 1;
            table.current = Some(Ranked { item, rank });
            table.make_visible(item, rank);
        }
        mark
    }

    /// Sends new declarations to the scope that was current at `mark`, while those made since stay visible. A template
    /// is declared outside its header, but sees the header's parameters.
    pub fn redirect_declarations(&self, mark: Mark) {
        let table = &mut *self.table.borrow_mut();
        if let Some(&Undo::Current(outer)) = table.undo.get(mark.0) {
            table.current = outer;
        }
    }

    /// Makes the names of `imported` visible in the current scope, and through it.
    pub fn import(&self, imported: ScopeId) {
        let table = &mut *self.table.borrow_mut();
        let Some(current) = table.current else { return table.make_visible(imported, table.undo.len()) };
        let imports = &mut table.imports[current.item];
        if imports.len() < limits::IMPORTS && !imports.contains(&imported) {
            imports.push(imported);
        }
        table.make_visible(imported, current.rank);
    }

    /// Leaves every scope that was entered since `mark`.
    pub fn leave(&self, mark: Mark) {
        let table = &mut *self.table.borrow_mut();
        while table.undo.len() > mark.0 {
            match table.undo.pop() {
                Some(Undo::Visible) => drop(table.visible.pop()),
                Some(Undo::Current(scope)) => table.current = scope,
                Some(Undo::Local(name)) => drop(table.locals.entry(name).or_default().pop()),
                None => {}
            }
        }
    }
}

impl Table {
    /// Lists `scope` and every scope that it imports, nearest first.
    fn with_imports(&self, scope: ScopeId) -> Vec<ScopeId> {
        let (mut found, mut index) = (vec![scope], 0);
        while index < found.len() && found.len() < limits::IMPORTS {
            for import in &self.imports[found[index]] {
                if !found.contains(import) {
                    found.push(*import);
                }
            }
            index += 1;
        }
        found
    }

    /// Makes the members of `scope` and its imports visible at `rank`.
    fn make_visible(&mut self, scope: ScopeId, rank: usize) {
        for item in self.with_imports(scope) {
            let is_visible = self.visible.iter().any(|known| known.item == item && known.rank >= rank);
            if !is_visible && self.visible.len() < MAX_VISIBLE_SCOPES {
                self.visible.push(Ranked { item, rank });
                self.undo.push(Undo::Visible);
            }
        }
    }
}
