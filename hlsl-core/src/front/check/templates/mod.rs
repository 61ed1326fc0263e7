//! Templates, as C++ defines them. Declarations under `template` come in, and their instances go out as ordinary
//! structs, functions and variables.
//!
//! A template's head is read into patterns, which are types with parameters in them. Deduction and partial ordering
//! work on patterns alone. Substitution and instantiation check the template's syntax again, in a scope that binds its
//! parameters and sees only what was declared before it.
//!
//! | file | job |
//! | --- | --- |
//! | `patterns`, `reader`, `shapes` | Patterns, and how syntax and types become them. |
//! | `deduction` | Finds the arguments that make a pattern fit: [temp.deduct]. |
//! | `substitution` | Binds parameters and fills in defaults. An error there only rules a candidate out. |
//! | `ordering` | Says which of two candidates is more specialized: [temp.func.order], [temp.class.order]. |
//! | `declare`, `specialize`, `members` | Record templates, their specializations, and members defined outside. |
//! | `instances`, `functions` | Name and instantiate structs, aliases and variables, and functions. |
//! | `first_phase`, `associated` | The two phases of lookup: at the definition, and through a call's arguments. |
//! | `origins` | The chain of instantiations, for messages and limits. |

mod associated;
mod declare;
mod deduction;
mod first_phase;
mod functions;
mod instances;
mod members;
mod ordering;
mod origins;
mod patterns;
mod reader;
mod shapes;
mod specialize;
mod substitution;

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use self::associated::associated_overloads;
pub(super) use self::declare::declare_template;
use self::first_phase::FirstPhase;
pub(super) use self::first_phase::report_unknown_names;
pub(super) use self::functions::{Unfit, check_requested_bodies, deduce_call, request_body};
use self::instances::{Pending, StructInstance};
pub(super) use self::instances::{complete, complete_later, complete_remaining, defer_member_struct, name_instance};
pub(super) use self::members::define_static_member;
use self::members::{MemberDefinition, StaticDefinition};
pub(super) use self::ordering::is_more_specialized_function;
use self::origins::{OriginId, Origins};
pub(super) use self::origins::{instantiation_notes, spell_argument};
use self::patterns::{PatternId, Patterns};
pub(super) use self::shapes::written_as;
use super::names::{Declared, Entity, Moment, ScopeId};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::front::syntax::ast::{self, Decl};
use crate::front::typed::{FunctionId, GlobalId};
use crate::language::types::{BuiltinType, Qualifiers, Type, Types};

handle!(TemplateId);

/// What a template parameter stands for in one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    /// A type, which keeps its `const` and loses its matrix order and a resource's qualifiers.
    Type(Declared),
    /// An integer, a `bool` or an enum, converted to the parameter's type.
    Value(i64),
    Template(TemplateName),
}

impl Argument {
    fn plain(ty: Type) -> Self {
        Self::Type(Declared::plain(ty))
    }

    /// The argument that a written or deduced type gives.
    fn of_type(types: &mut Types, declared: Declared) -> Self {
        Self::Type(Declared { ty: types.with_qualifiers(declared.ty, Qualifiers::NONE), order: None, ..declared })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TemplateName {
    Declared(TemplateId),
    Builtin(BuiltinType),
}

/// A template with an argument for each of its parameters.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Instance {
    template: TemplateId,
    arguments: Rc<[Argument]>,
}

/// One declaration under `template <...>`.
#[derive(Clone, Copy)]
struct Generic<'a> {
    parameters: &'a [ast::TemplateParameter],
    declaration: &'a Decl,
    /// The scope that it is written in.
    scope: ScopeId,
    /// The namespace or struct that it is a member of. This differs from `scope` if its name is qualified.
    home: ScopeId,
    /// The last declarations that its head sees. The template itself is not among them.
    head_sees: Moment,
    /// The last declarations that its body sees.
    body_sees: Moment,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Struct,
    Alias,
    Variable,
    Function,
}

/// What a template parameter takes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ParameterKind {
    Type,
    /// A value of this type, which may depend on earlier parameters.
    Value(PatternId),
    /// A template with this many parameters.
    Template(usize),
}

/// A default template argument, with the declaration that gives it.
#[derive(Clone, Copy)]
struct DefaultArgument<'a> {
    generic: Generic<'a>,
    pattern: PatternId,
}

/// A partial specialization.
#[derive(Clone)]
struct Partial<'a> {
    generic: Generic<'a>,
    /// What it gives for each parameter of the primary template, defaults included.
    arguments: Rc<[PatternId]>,
}

struct Template<'a> {
    name: ast::Name,
    kind: Kind,
    /// The first declaration, which gives a function its attributes and its default arguments.
    first: Generic<'a>,
    /// The definition if there is one yet, and otherwise the first declaration.
    primary: Generic<'a>,
    parameters: Rc<[ParameterKind]>,
    defaults: Vec<Option<DefaultArgument<'a>>>,
    /// The types of a function's parameters.
    types: Rc<[PatternId]>,
    /// The type that a function returns, or that an alias stands for.
    result: Option<PatternId>,
    partials: Vec<Partial<'a>>,
    /// The members that are defined outside the struct.
    members: Vec<MemberDefinition<'a>>,
    /// The structs that have been instantiated from it, which a later definition of a member must reach too.
    instantiated: Vec<Type>,
    /// Whether it is a member template that has a definition of its own in this instance of its struct.
    is_specialized: bool,
}

/// What makes two declarations of a function template, or of a partial specialization, the same: [temp.over.link].
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    home: ScopeId,
    name: Symbol,
    parameters: Rc<[ParameterKind]>,
    patterns: Vec<PatternId>,
    /// For a function, whether each parameter is written to, and then whether the method is `const`.
    qualifiers: Vec<bool>,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    list: Arena<TemplateId, Template<'a>>,
    patterns: Patterns,
    function_templates: FxHashMap<Identity, TemplateId>,
    /// The index of each partial specialization among those of its template.
    partial_indices: FxHashMap<Identity, usize>,
    /// What each instance of a struct, an alias or a variable stands for.
    entities: FxHashMap<Instance, Entity>,
    /// Where each instance of a variable was first used, or `None` if it is an explicit specialization.
    variable_uses: FxHashMap<Instance, Option<Span>>,
    structs: FxHashMap<Type, StructInstance>,
    /// The structs that are instantiated once something needs their members or their size.
    pending: FxHashMap<Type, Pending<'a>>,
    /// The structs that pointers point to. Their layouts are needed even if nothing reads through the pointers.
    pointees: Vec<(Type, Span)>,
    pending_statics: FxHashMap<GlobalId, StaticDefinition<'a>>,
    /// The signature of each instance of a function, or why substitution failed.
    functions: FxHashMap<Instance, Result<FunctionId, Rc<str>>>,
    requested_bodies: VecDeque<(FunctionId, OriginId)>,
    origins: Origins,
    first_phase: FirstPhase,
}

impl Templates<'_> {
    pub fn is_instantiating(&self) -> bool {
        self.origins.is_inside()
    }

    pub fn name(&self, id: TemplateId) -> ast::Name {
        self.list[id].name
    }

    /// Whether `ty` is an instance of a struct template.
    pub fn is_instance(&self, ty: Type) -> bool {
        self.structs.contains_key(&ty)
    }

    /// Whether `base`, in a template's list of bases, depends on a template parameter.
    pub fn is_dependent_base(&self, base: &ast::Path) -> bool {
        self.first_phase.is_dependent_base(base)
    }

    /// Records that `ty` is being defined, so that nothing instantiates it any more.
    pub fn begin_definition(&mut self, ty: Type) {
        self.pending.remove(&ty);
    }

    /// Records that a static member is being defined, so that the template's definition of it no longer applies.
    pub fn begin_static_definition(&mut self, global: GlobalId) {
        self.pending_statics.remove(&global);
    }

    /// The type of each parameter of a function template, where that does not depend on the template's arguments.
    pub fn fixed_parameter_types(&self, id: TemplateId) -> Vec<Option<Type>> {
        self.list[id].types.iter().map(|&pattern| self.patterns.known_type(pattern)).collect()
    }
}

impl<'a> Generic<'a> {
    /// The declaration under `template`, if that is a struct and declares no variable.
    fn as_struct(&self) -> Option<&'a ast::Struct> {
        match self.declaration {
            Decl::Variables(ast::Variables {
                spec: ast::TypeSpec { kind: ast::TypeSpecKind::Struct(source), .. },
                declarators,
                ..
            }) if declarators.is_empty() => Some(source),
            _ => None,
        }
    }

    /// What it declares, and under which name. Returns `None` for what cannot be a template.
    fn head(&self) -> Option<Head<'a>> {
        let head = |kind, owner: Option<&'a ast::Path>, segment: &'a ast::Segment, is_definition| Head {
            kind,
            owner,
            name: segment.name,
            arguments: segment.arguments.as_deref(),
            is_definition,
        };
        if let Some(source) = self.as_struct() {
            return Some(head(Kind::Struct, source.owner.as_ref(), source.name.as_ref()?, source.members.is_some()));
        }
        match self.declaration {
            Decl::Function(source) => {
                Some(head(Kind::Function, source.owner.as_ref(), &source.name, source.body.is_some()))
            }
            Decl::Alias { name, .. } => {
                Some(Head { kind: Kind::Alias, owner: None, name: *name, arguments: None, is_definition: true })
            }
            Decl::Variables(ast::Variables { declarators, .. }) => match declarators.as_slice() {
                [only] => Some(Head {
                    kind: Kind::Variable,
                    owner: only.owner.as_deref(),
                    name: only.name,
                    arguments: only.arguments.as_deref(),
                    is_definition: only.initializer.is_some(),
                }),
                _ => None,
            },
            Decl::Template { declaration, .. } => Self { declaration, ..*self }.head(),
            _ => None,
        }
    }

    fn is_definition(&self) -> bool {
        self.head().is_some_and(|head| head.is_definition)
    }

    /// The arguments that a specialization writes after its name.
    fn written_arguments(&self) -> &'a [ast::TemplateArgument] {
        self.head().and_then(|head| head.arguments).unwrap_or_default()
    }

    fn span(&self) -> Span {
        self.head().map_or(Span::NONE, |head| head.name.span)
    }
}

/// The name that a declaration under `template` declares, as in `owner::name<arguments>`.
#[derive(Clone, Copy)]
struct Head<'a> {
    kind: Kind,
    owner: Option<&'a ast::Path>,
    name: ast::Name,
    arguments: Option<&'a [ast::TemplateArgument]>,
    is_definition: bool,
}
