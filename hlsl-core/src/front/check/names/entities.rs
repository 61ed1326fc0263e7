//! What a name can stand for.

use super::overloads::OverloadsId;
use super::scopes::ScopeId;
use crate::base::source::Span;
use crate::front::check::templates::TemplateId;
use crate::front::typed::{ConstantId, ExprId, FunctionId, GlobalId, LocalId};
use crate::gpu::layout::MatrixOrder;
use crate::language::types::{BuiltinType, StructId, Type};

/// What a declared name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::front::check) enum Entity {
    Local(LocalId, Declared),
    Global(GlobalId),
    /// A member of a `cbuffer`.
    BlockMember {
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
    /// A template template parameter that stands for a built-in template.
    BuiltinTemplate(BuiltinType),
    Namespace(ScopeId),
    /// Something whose declaration has been reported.
    Error,
}

impl Entity {
    /// Whether it can stand before `::`, or name a type.
    pub fn is_scope_like(self) -> bool {
        matches!(self, Self::Type(_) | Self::Template(_) | Self::BuiltinTemplate(_) | Self::Namespace(_) | Self::Error)
    }
}

/// A type, with the modifiers that a typedef carries along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::front::check) struct Declared {
    pub ty: Type,
    pub order: Option<MatrixOrder>,
    pub is_const: bool,
    /// HLSL cannot spell a reference, but `__decltype(array[0])` is one, and templates can tell it from a value.
    pub is_reference: bool,
}

impl Declared {
    pub const ERROR: Self = Self::plain(Type::ERROR);

    pub const fn plain(ty: Type) -> Self {
        Self { ty, order: None, is_const: false, is_reference: false }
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
