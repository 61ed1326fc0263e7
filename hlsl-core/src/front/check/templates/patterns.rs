//! Patterns: template arguments with parameters in them, such as `const vector<T, N>`.
//!
//! Patterns are interned, and each has one form: aliases are expanded, default arguments are filled in, and `const`
//! stands outside an array. So two are equivalent exactly when their handles are equal. A type that has no parameter
//! in it is a pattern too, taken apart in the same way, so deduction only ever compares patterns.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Argument, TemplateName};
use crate::base::handle::{Arena, handle};
use crate::base::symbol::Symbol;
use crate::front::check::names::Declared;
use crate::front::syntax::ast::{InfixOp, PrefixOp, Step};
use crate::gpu::number::BinaryOp;
use crate::language::types::Type;

handle!(PatternId);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// An argument that has no parts: a scalar type, a plain struct, a value or a template.
    Atom(Argument),
    /// The template parameter at this position.
    Parameter(usize),
    Const(PatternId),
    Array {
        element: PatternId,
        length: Option<PatternId>,
    },
    /// `template<arguments>`, where the template is a struct's, a built-in one or a parameter.
    Specialization {
        template: PatternId,
        arguments: Rc<[PatternId]>,
    },
    /// What only substitution can work out, such as `typename T::type` or `N + 1`. Nothing is deduced from it.
    NonDeduced(Operation, Rc<[PatternId]>),
}

/// What a non-deduced context does with its operands. This serves only to tell two of them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// A name that is neither a type nor a constant, with its template arguments.
    Name(Symbol),
    /// `owner::name<arguments>`, with the owner as the first operand.
    Qualified(Symbol),
    /// `object.name<arguments>`, with the object as the first operand.
    Member(Symbol),
    /// An instance of a variable template, with the template as the first operand.
    Variable,
    /// The bits of a literal that is not an integer.
    Literal(u64),
    Prefix(PrefixOp),
    Postfix(Step),
    Infix(InfixOp),
    Assign(Option<BinaryOp>),
    Conditional,
    List,
    Call,
    Index,
    Cast,
    SizeOf,
    AlignOf,
    TypeOf,
    Unsigned,
    Volatile,
    This,
}

struct Entry {
    pattern: Pattern,
    /// The argument that it spells, once that has been seen.
    known: Option<Argument>,
    contents: Contents,
}

/// What a pattern holds at any depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    pub has_parameter: bool,
    /// Whether a parameter stands outside every non-deduced context.
    pub is_deducible: bool,
    pub has_non_deduced: bool,
    /// How many parts a walk visits. It does not enter a part that is concrete.
    pub size: usize,
}

impl Contents {
    pub fn is_concrete(self) -> bool {
        !self.has_parameter && !self.has_non_deduced
    }
}

#[derive(Default)]
pub(super) struct Patterns {
    entries: Arena<PatternId, Entry>,
    interned: FxHashMap<Pattern, PatternId>,
    of_arguments: FxHashMap<Argument, PatternId>,
}

impl Patterns {
    pub fn get(&self, id: PatternId) -> &Pattern {
        &self.entries[id].pattern
    }

    pub fn contents(&self, id: PatternId) -> Contents {
        self.entries[id].contents
    }

    pub fn known(&self, id: PatternId) -> Option<Argument> {
        self.entries[id].known
    }

    pub fn known_type(&self, id: PatternId) -> Option<Type> {
        if let Some(Argument::Type(declared)) = self.known(id) { Some(declared.ty) } else { None }
    }

    /// The pattern of `argument`, if `remember` has been told of it.
    pub fn recall(&self, argument: Argument) -> Option<PatternId> {
        self.of_arguments.get(&argument).copied()
    }

    pub fn remember(&mut self, argument: Argument, id: PatternId) {
        self.entries[id].known = Some(argument);
        self.of_arguments.insert(argument, id);
    }

    pub fn atom(&mut self, argument: Argument) -> PatternId {
        let id = self.intern(Pattern::Atom(argument));
        self.entries[id].known = Some(argument);
        id
    }

    pub fn template(&mut self, name: TemplateName) -> PatternId {
        self.atom(Argument::Template(name))
    }

    pub fn parameter(&mut self, index: usize) -> PatternId {
        self.intern(Pattern::Parameter(index))
    }

    /// `const inner`. It changes nothing if `inner` is `const` already, or a reference.
    pub fn constant(&mut self, inner: PatternId) -> PatternId {
        let known = self.known(inner);
        if matches!(
            self.get(inner),
            Pattern::Const(_) | Pattern::Atom(Argument::Type(Declared { is_reference: true, .. }))
        ) {
            return inner;
        }
        let id = self.intern(Pattern::Const(inner));
        if let Some(Argument::Type(declared)) = known {
            self.entries[id].known = Some(Argument::Type(Declared { is_const: true, ..declared }));
        }
        id
    }

    pub fn without_const(&self, id: PatternId) -> PatternId {
        if let Pattern::Const(inner) = *self.get(id) { inner } else { id }
    }

    pub fn array(&mut self, element: PatternId, length: Option<PatternId>) -> PatternId {
        let bare = self.without_const(element);
        let array = self.intern(Pattern::Array { element: bare, length });
        if bare == element { array } else { self.constant(array) }
    }

    pub fn specialization(&mut self, template: PatternId, arguments: Vec<PatternId>) -> PatternId {
        self.intern(Pattern::Specialization { template, arguments: arguments.into() })
    }

    pub fn non_deduced(&mut self, operation: Operation, operands: Vec<PatternId>) -> PatternId {
        self.intern(Pattern::NonDeduced(operation, operands.into()))
    }

    /// Replaces each parameter in `id` that `values` has a pattern for.
    pub fn replace_parameters(&mut self, id: PatternId, values: &[Option<PatternId>]) -> PatternId {
        if !self.contents(id).has_parameter {
            return id;
        }
        let each = |this: &mut Self, parts: &[PatternId]| {
            parts.iter().map(|&part| this.replace_parameters(part, values)).collect()
        };
        match self.get(id).clone() {
            Pattern::Atom(_) => id,
            Pattern::Parameter(index) => values.get(index).copied().flatten().unwrap_or(id),
            Pattern::Const(inner) => {
                let inner = self.replace_parameters(inner, values);
                self.constant(inner)
            }
            Pattern::Array { element, length } => {
                let element = self.replace_parameters(element, values);
                let length = length.map(|length| self.replace_parameters(length, values));
                self.array(element, length)
            }
            Pattern::Specialization { template, arguments } => {
                let (template, arguments) = (self.replace_parameters(template, values), each(self, &arguments));
                self.specialization(template, arguments)
            }
            Pattern::NonDeduced(operation, operands) => {
                let operands = each(self, &operands);
                self.non_deduced(operation, operands)
            }
        }
    }

    /// Whether `id` holds a parameter that has no value in `values`.
    pub fn lacks_values(&self, id: PatternId, values: &[Option<PatternId>]) -> bool {
        match self.get(id) {
            _ if !self.contents(id).has_parameter => false,
            Pattern::Parameter(index) => values[*index].is_none(),
            pattern => parts(pattern).into_iter().any(|part| self.lacks_values(part, values)),
        }
    }

    fn intern(&mut self, pattern: Pattern) -> PatternId {
        if let Some(&id) = self.interned.get(&pattern) {
            return id;
        }
        let is_parameter = matches!(pattern, Pattern::Parameter(_));
        let mut contents =
            Contents { has_parameter: is_parameter, is_deducible: is_parameter, has_non_deduced: false, size: 1 };
        for part in parts(&pattern) {
            let inner = self.contents(part);
            contents.has_parameter |= inner.has_parameter;
            contents.is_deducible |= inner.is_deducible;
            contents.has_non_deduced |= inner.has_non_deduced;
            contents.size = contents.size.saturating_add(if inner.is_concrete() { 1 } else { inner.size });
        }
        if let Pattern::NonDeduced(..) = pattern {
            (contents.has_non_deduced, contents.is_deducible) = (true, false);
        }
        let id = self.entries.push(Entry { pattern: pattern.clone(), known: None, contents });
        self.interned.insert(pattern, id);
        id
    }
}

fn parts(pattern: &Pattern) -> Vec<PatternId> {
    match pattern {
        Pattern::Atom(_) | Pattern::Parameter(_) => Vec::new(),
        Pattern::Const(inner) => vec![*inner],
        Pattern::Array { element, length } => [*element].into_iter().chain(*length).collect(),
        Pattern::Specialization { template, arguments } => [&[*template], &**arguments].concat(),
        Pattern::NonDeduced(_, operands) => operands.to_vec(),
    }
}
