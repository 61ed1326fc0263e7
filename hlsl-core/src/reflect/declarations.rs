//! Lists what a source declares outside its functions and templates, each with the namespaces and structs around it.
//!
//! The checked program keeps no namespaces, so this reads the syntax tree. A name and its span tie each entry to what
//! the checker made of it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::Span;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::syntax::ast::{self, Decl, Modifier, Name, TemplateArgument, TypeSpec, TypeSpecKind};

/// A name and where it is declared.
pub(super) struct Declared {
    /// The namespaces and structs around it, outermost first.
    pub path: Vec<String>,
    pub name: String,
    pub symbol: Symbol,
    pub span: Span,
    /// How many earlier values have the same [`Self::key`]. A macro can declare its argument in several scopes.
    pub occurrence: usize,
}

impl Declared {
    /// The span alone would not do, because all the names that a macro pastes from one argument have its span.
    pub fn key(&self) -> (Span, Symbol) {
        (self.span, self.symbol)
    }

    /// Whether `written`, such as `lights::COUNT`, is its whole name.
    pub fn is_named(&self, written: &str) -> bool {
        written.split("::").eq(self.path.iter().chain([&self.name]))
    }
}

pub(super) struct DeclaredEnum {
    pub declared: Declared,
    pub enumerators: Vec<Declared>,
}

#[derive(Default)]
pub(super) struct Declarations {
    /// The `static` variables, and the enumerators of enums that have no name.
    pub statics: Vec<Declared>,
    pub enums: Vec<DeclaredEnum>,
    pub structs: Vec<Declared>,
    /// The definitions of functions and methods.
    pub functions: Vec<Declared>,
    /// The names of the variables whose texels are `unorm` or `snorm`.
    pub normalized: Vec<Span>,
    /// How many statics and enumerators have each [`Declared::key`].
    pub occurrences: FxHashMap<(Span, Symbol), usize>,
}

struct Walker<'a> {
    symbols: &'a Symbols,
    path: Vec<String>,
    /// The aliases of types that are `unorm` or `snorm`, or have such texels.
    normalized_aliases: FxHashSet<Symbol>,
    found: Declarations,
}

impl Declarations {
    pub fn new(source: &[Decl], symbols: &Symbols) -> Self {
        let (path, normalized_aliases, found) = Default::default();
        let mut walker = Walker { symbols, path, normalized_aliases, found };
        walker.members(None, source);
        walker.found
    }
}

impl Walker<'_> {
    fn declared(&self, name: Name) -> Declared {
        let Name { symbol, span } = name;
        Declared { path: self.path.clone(), name: self.symbols.text(symbol).into(), symbol, span, occurrence: 0 }
    }

    fn value(&mut self, name: Name) -> Declared {
        let declared = self.declared(name);
        let count = self.found.occurrences.entry(declared.key()).or_default();
        *count += 1;
        Declared { occurrence: *count - 1, ..declared }
    }

    fn names_in(&self, owner: Option<&ast::Path>) -> impl Iterator<Item = String> {
        owner.into_iter().flat_map(|owner| &owner.segments).map(|segment| self.symbols.text(segment.name.symbol).into())
    }

    fn members(&mut self, owner: Option<Name>, members: &[Decl]) {
        let depth = self.path.len();
        self.path.extend(owner.map(|name| self.symbols.text(name.symbol).into()));
        for member in members {
            match member {
                Decl::Variables(variables) => self.variables(variables),
                Decl::Typedef(typedef) => {
                    let names = || typedef.declarators.iter().map(|declarator| declarator.name);
                    self.type_spec(&typedef.spec, names().next());
                    if self.is_normalized(&typedef.spec) {
                        self.normalized_aliases.extend(names().map(|name| name.symbol));
                    }
                }
                Decl::Alias { name, ty, .. } if self.is_normalized(&ty.spec) => {
                    self.normalized_aliases.insert(name.symbol);
                }
                Decl::Function(function) if function.body.is_some() => {
                    let mut declared = self.declared(function.name.name);
                    declared.path.extend(self.names_in(function.owner.as_ref()));
                    self.found.functions.push(declared);
                }
                Decl::Buffer(buffer) => self.members(None, &buffer.members),
                Decl::Namespace { name, members, .. } => self.members(*name, members),
                _ => {}
            }
        }
        self.path.truncate(depth);
    }

    fn variables(&mut self, variables: &ast::Variables) {
        self.type_spec(&variables.spec, None);
        for declarator in &variables.declarators {
            if variables.spec.modifiers.has(Modifier::Static) || declarator.owner.is_some() {
                let mut declared = self.value(declarator.name);
                declared.path.extend(self.names_in(declarator.owner.as_deref()));
                self.found.statics.push(declared);
            } else if self.is_normalized(&variables.spec) {
                self.found.normalized.push(declarator.name.span);
            }
        }
    }

    /// Lists the struct or enum that `spec` defines. One without a name of its own takes `alias`.
    fn type_spec(&mut self, spec: &TypeSpec, alias: Option<Name>) {
        match &spec.kind {
            TypeSpecKind::Struct(definition) => {
                let name = definition.name.as_ref().map(|segment| segment.name).or(alias);
                if let (Some(name), Some(members)) = (name, &definition.members) {
                    self.found.structs.push(self.declared(name));
                    self.members(Some(name), members);
                }
            }
            TypeSpecKind::Enum(definition) => {
                let Some(enumerators) = &definition.enumerators else { return };
                let enumerators = enumerators.iter().map(|enumerator| self.value(enumerator.name)).collect();
                match definition.name.or(alias) {
                    Some(name) => self.found.enums.push(DeclaredEnum { declared: self.declared(name), enumerators }),
                    None => self.found.statics.extend(enumerators),
                }
            }
            _ => {}
        }
    }

    fn is_normalized(&self, spec: &TypeSpec) -> bool {
        let is_in_argument = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(ty) => self.is_normalized(&ty.spec),
            TemplateArgument::Value(_) => false,
        };
        spec.modifiers.has(Modifier::Unorm)
            || spec.modifiers.has(Modifier::Snorm)
            || match &spec.kind {
                TypeSpecKind::Name(name) => self.normalized_aliases.contains(&name.symbol),
                TypeSpecKind::Path(path) => {
                    path.segments.iter().flat_map(|it| &it.arguments).flatten().any(is_in_argument)
                }
                _ => false,
            }
    }
}
