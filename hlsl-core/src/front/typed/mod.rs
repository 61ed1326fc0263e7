//! The checked program: every name resolved, every template instantiated, and nothing implicit.

mod entry;
mod expr;
mod print;
mod reach;
mod stmt;

pub(crate) use self::{entry::*, expr::*, print::print, stmt::*};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::number::Number;
use crate::gpu::raw::InlineInstruction;
use crate::gpu::raw::RawRequirements;
use crate::language::types::{Spanned, Type, Types, VariableAttributes};

handle!(GlobalId);
handle!(FunctionId);
handle!(LocalId);

#[derive(Default)]
pub(crate) struct Program {
    pub types: Types,
    pub exprs: Arena<ExprId, Expr>,
    pub constants: Arena<ConstantId, Constant>,
    /// In the order of their declarations.
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
}

#[derive(Debug)]
pub(crate) struct Global {
    /// Without its namespace.
    pub name: String,
    pub span: Span,
    pub ty: Type,
    /// For a matrix or an array of them.
    pub order: MatrixOrder,
    pub kind: GlobalKind,
    pub attributes: VariableAttributes,
    /// What its initializer names.
    pub uses: Uses,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GlobalKind {
    /// Also a static member, and a function's `static` whose initializer needs no local. Without one it is zero.
    Static {
        initializer: Option<ExprId>,
        is_const: bool,
    },
    GroupShared,
    /// Given by the host: a resource, loose data for `$Globals`, or an array or struct of either or both.
    /// So is a resource that is declared inside a `cbuffer`.
    Uniform,
    /// A `cbuffer` or `tbuffer`. Its type is a buffer whose element is a struct of its members, named as it is.
    /// Expressions reach a member as a field of its contents.
    Block,
    /// A struct, a `ConstantBuffer`, or a `cbuffer` as for `Block`.
    PushConstant,
    /// As for `PushConstant`.
    ShaderRecord,
    SpecializationConstant {
        id: u32,
        default: Number,
    },
    /// `vk::ext_builtin_input`.
    BuiltinInput(spirv::BuiltIn),
    /// `vk::ext_builtin_output`.
    BuiltinOutput(spirv::BuiltIn),
}

#[derive(Debug)]
pub(crate) struct Function {
    /// Without its namespace or struct.
    pub name: String,
    /// Of its name, at its definition if it has one.
    pub span: Span,
    /// It is no method and no instance of a template, so it can be an entry point.
    pub is_free: bool,
    /// A method's first is `this`, and is `inout`.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub result_attributes: VariableAttributes,
    pub entry: EntryAttributes,
    pub inline_instruction: Option<InlineInstruction>,
    pub requirements: RawRequirements,
    pub body: Option<Body>,
    pub uses: Uses,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub name: String,
    pub span: Span,
    pub ty: Type,
    pub direction: Direction,
    pub role: ParameterRole,
    pub attributes: VariableAttributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

impl Direction {
    /// What stands before the type of such a parameter.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::In => "",
            Self::Out => "out ",
            Self::InOut => "inout ",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParameterRole {
    Plain,
    /// `uniform`: on an entry point it is a member of `$Globals`, or a resource. This global stands for it.
    Uniform(Option<GlobalId>),
    /// A geometry shader's input.
    Primitive(InputPrimitive),
    Vertices,
    Indices,
    Primitives,
    Payload,
    /// `groupshared`, and `vk::ext_reference`: the argument itself, never a copy. It is `inout`.
    Reference,
    /// `vk::ext_literal`.
    Literal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputPrimitive {
    Point,
    Line,
    Triangle,
    LineAdjacency,
    TriangleAdjacency,
}

#[derive(Debug)]
pub(crate) struct Body {
    /// The parameters come first, in order.
    pub locals: Arena<LocalId, Local>,
    pub block: Block,
}

#[derive(Debug)]
pub(crate) struct Local {
    /// `None` for `this`, and a parameter with no name.
    pub name: Option<Symbol>,
    pub span: Span,
    pub ty: Type,
    pub precise: bool,
    /// False if it keeps its first value, so that it needs no memory.
    pub changes: bool,
}

/// What some code names. Each list may repeat itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub calls: Vec<Spanned<FunctionId>>,
    pub globals: Vec<GlobalId>,
    /// The resource types that it takes from a descriptor heap.
    pub heap_types: Vec<Spanned<HeapUse>>,
    /// Buffers whose counter it may use.
    pub counters: Vec<CounterUse>,
}

impl Uses {
    pub fn extend(&mut self, other: Self) {
        self.calls.extend(other.calls);
        self.globals.extend(other.globals);
        self.heap_types.extend(other.heap_types);
        self.counters.extend(other.counters);
    }
}

/// A type of resource that is taken from a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HeapUse {
    pub heap: crate::language::types::Heap,
    pub ty: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CounterUse {
    /// A counter method is called on this global, or on an element or field of it.
    Direct(GlobalId),
    /// A counter method is called on a buffer of this type that came through a variable, a call or a heap.
    Indirect(Type),
    /// This global, or an element or field of it, is a `RWStructuredBuffer` that is copied or passed on.
    Escapes(GlobalId),
}

/// What some entry points name, directly or through calls and initializers.
#[derive(Debug)]
pub(crate) struct Reach {
    /// Each after those that it calls.
    pub functions: Vec<FunctionId>,
    /// In the order of their declarations.
    pub globals: Vec<GlobalId>,
    /// These two are in the order of discovery, without repeats.
    pub heap_types: Vec<Spanned<HeapUse>>,
    pub counters: Vec<CounterUse>,
}

impl Program {
    /// A hull shader reaches its patch-constant function, and an entry point its `uniform` parameters.
    pub fn reach(&self, entry_points: &[FunctionId]) -> Reach {
        reach::from(self, entry_points)
    }
}
