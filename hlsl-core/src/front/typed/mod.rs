//! The checked program: every name resolved, every template instantiated, and every conversion explicit.
//!
//! The checker writes it, and the interface and lowering read it. Expressions, globals and functions live in arenas and
//! refer to one another by handle.

mod expr;
mod print;
mod reach;
mod stmt;

use rustc_hash::FxHashMap;

pub(crate) use self::{expr::*, print::print, stmt::*};
use crate::base::handle::{Arena, handle};
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::number::Number;
use crate::gpu::raw::InlineInstruction;
use crate::gpu::raw::RawRequirements;
pub(crate) use crate::language::attributes::{Domain, EntryAttributes, Extent, OutputTopology, Partitioning};
use crate::language::attributes::{Spanned, VariableAttributes};
pub(crate) use crate::language::ids::{FunctionId, GlobalId};
use crate::language::intrinsics::{Intrinsic, Slot};
use crate::language::types::{Direction, Shape, Type, Types};

handle!(LocalId);

#[derive(Default)]
pub(crate) struct Program {
    pub types: Types,
    pub exprs: Arena<ExprId, Expr>,
    pub constants: Arena<ConstantId, Constant>,
    /// The globals are in the order of their declarations.
    pub globals: Arena<GlobalId, Global>,
    pub functions: Arena<FunctionId, Function>,
    /// The initializers of the `const` globals that are not `static`. The host gives their real values.
    pub uniform_defaults: FxHashMap<GlobalId, ExprId>,
    /// The globals from this index on were added with the bodies of templates, after all of the source.
    pub first_late_global: usize,
    /// Every entry point reaches these, so they are found once.
    statics_with_side_effects: std::sync::OnceLock<Vec<GlobalId>>,
}

#[derive(Debug)]
pub(crate) struct Global {
    /// The name, without its namespace.
    pub name: String,
    pub span: Span,
    pub ty: Type,
    /// How it lies in memory, if it is a matrix or an array of matrices.
    pub order: MatrixOrder,
    pub kind: GlobalKind,
    pub attributes: VariableAttributes,
    /// What its initializer names.
    pub uses: Uses,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum GlobalKind {
    /// A `static` global, member or local. One without an initializer is zero.
    Static {
        initializer: Option<ExprId>,
        is_const: bool,
    },
    GroupShared,
    /// A value that the host gives: a resource, loose data for `$Globals`, or an array or struct of either or both. A
    /// resource that is declared inside a `cbuffer` is one too.
    Uniform,
    /// A `cbuffer` or `tbuffer`. Its type is a buffer whose element is a struct of its members, named as it is.
    /// Expressions reach a member as a field of its contents.
    Block,
    /// A struct, a `ConstantBuffer` or a `cbuffer` under `vk::push_constant`. A `cbuffer` has the form of a `Block`.
    PushConstant,
    /// The same under `vk::shader_record_ext`.
    ShaderRecord,
    SpecializationConstant {
        id: u32,
        default: Number,
    },
    /// A variable under `vk::ext_builtin_input`.
    BuiltinInput(spirv::BuiltIn),
    /// A variable under `vk::ext_builtin_output`.
    BuiltinOutput(spirv::BuiltIn),
    InClass(InClass),
}

/// A variable under `vk::ext_storage_class`. Without an initializer it is left as it is, since it may be an input.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct InClass {
    pub class: u32,
    pub initializer: Option<ExprId>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// The name, without its namespace or struct.
    pub name: String,
    /// The place of its name, at its definition if it has one.
    pub span: Span,
    /// Whether it is neither a method nor an instance of a template, so that it can be an entry point.
    pub is_free: bool,
    /// Whether it stands in no namespace and no struct.
    pub is_global: bool,
    /// Whether it is a method that is not `static`. Its first parameter is then `this`, which is `inout`.
    pub has_this: bool,
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub result_attributes: VariableAttributes,
    pub entry: EntryAttributes,
    pub inline_instruction: Option<InlineInstruction>,
    /// The place of its `[noinline]`.
    pub noinline: Option<Span>,
    pub requirements: RawRequirements,
    pub body: Option<Body>,
    pub uses: Uses,
}

impl Function {
    /// The parameters without `this`.
    pub fn declared_parameters(&self) -> &[Parameter] {
        &self.parameters[usize::from(self.has_this)..]
    }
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
pub(crate) enum ParameterRole {
    Plain,
    /// A `uniform` parameter. On an entry point the host provides it, through this global.
    Uniform(Option<GlobalId>),
    /// A geometry shader's input.
    Primitive(InputPrimitive),
    Vertices,
    Indices,
    Primitives,
    Payload,
    /// A `groupshared` or `vk::ext_reference` parameter, which is the argument itself and never a copy. It is `inout`.
    Reference,
    /// A `vk::ext_literal` parameter, whose constant argument is written into the instruction.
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
    /// `this` and an unnamed parameter have no name.
    pub name: Option<Symbol>,
    pub span: Span,
    pub ty: Type,
    pub precise: bool,
    pub is_const: bool,
    /// Whether it is written after its declaration. If not, it needs no memory.
    pub changes: bool,
}

/// What a function or an initializer refers to. Each list may hold repeats.
#[derive(Clone, Debug, Default)]
pub(crate) struct Uses {
    pub calls: Vec<Spanned<FunctionId>>,
    pub globals: Vec<GlobalId>,
    /// The resource types that it takes from a descriptor heap.
    pub heap_types: Vec<Spanned<HeapUse>>,
    /// Buffers whose counter it may use.
    pub counters: Vec<CounterUse>,
    /// Whether it changes anything but its own locals and parameters. What its callees do is not counted.
    pub has_side_effects: bool,
}

impl Uses {
    pub fn extend(&mut self, other: Self) {
        self.calls.extend(other.calls);
        self.globals.extend(other.globals);
        self.heap_types.extend(other.heap_types);
        self.counters.extend(other.counters);
        self.has_side_effects |= other.has_side_effects;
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
    /// Each function comes after those that it calls.
    pub functions: Vec<FunctionId>,
    /// The globals are in the order of their declarations.
    pub globals: Vec<GlobalId>,
    /// This list and the next are in the order of discovery, without repeats.
    pub heap_types: Vec<Spanned<HeapUse>>,
    pub counters: Vec<CounterUse>,
}

impl Program {
    /// The matrix that `expr` is the upper left corner of, as `m` is for `(float3x3)m`.
    pub fn corner_of(&self, expr: ExprId) -> Option<ExprId> {
        let ExprKind::Convert(base) = self.exprs[expr].kind else { return None };
        let (whole, part) = (self.exprs[base].ty.numeric()?, self.exprs[expr].ty.numeric()?);
        let is_inside = matches!((whole.shape, part.shape),
            (Shape::Matrix { rows, columns }, Shape::Matrix { rows: height, columns: width }) if height <= rows && width <= columns);
        (whole.scalar == part.scalar && is_inside && part.shape.is_true_matrix()).then_some(base)
    }

    /// Puts `globals`, which are in the order of their handles, into the order in which they are initialized.
    pub fn initialization_order(&self, globals: &[GlobalId]) -> Vec<GlobalId> {
        reach::initialization_order(self, globals)
    }

    /// The slot that each argument of a checked call of `row` fills.
    pub fn argument_slots(&self, row: &Intrinsic, arguments: &[ExprId]) -> Vec<Slot> {
        row.argument_slots(&self.types, arguments.first().map(|&first| self.exprs[first].ty), arguments.len())
    }

    /// A hull shader reaches its patch-constant function, and an entry point its `uniform` parameters.
    pub fn reach(&self, entry_points: &[FunctionId]) -> Reach {
        reach::from(self, entry_points)
    }
}
