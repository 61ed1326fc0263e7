//! Checked expressions. Each has its type, and its operands have been converted to the types that it works on.

use std::rc::Rc;

use super::{FunctionId, GlobalId, LocalId, Program};
use crate::base::handle::handle;
use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::gpu::number::{BinaryOp, Number, UnaryOp};
use crate::language::intrinsics::Intrinsic;
use crate::language::types::{BitRange, Shape, Type, TypeKind};

handle!(ExprId);
handle!(ConstantId);

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// The left operands of `Binary` and `Logical`, with the `Convert`s between them, may nest without bound: walk them
/// with a loop. Every other operand is within `limits::NESTING`.
#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Something that has been reported already.
    Error,
    /// A literal type's number has 64 bits until it meets another type.
    Literal(Number),
    Constant(ConstantId),
    String(Rc<str>),
    Local(LocalId),
    Global(GlobalId),

    Field {
        base: ExprId,
        index: u32,
    },
    /// A bit-field of the integer `word`.
    Bits {
        word: ExprId,
        bits: BitRange,
    },
    /// An element of an array or a patch, a row of a matrix, or a component of a vector.
    Index {
        base: ExprId,
        index: ExprId,
    },
    Swizzle {
        base: ExprId,
        picks: Picks,
    },
    /// A texel that is named with `[]`. `level` is the mip level, or the sample of a multisampled texture.
    Texel {
        texture: ExprId,
        coordinate: ExprId,
        level: Option<ExprId>,
    },
    /// What a buffer holds.
    Contents(ExprId),
    /// What a `vk::BufferPointer` points to.
    Dereference(ExprId),

    /// Any conversion that a cast allows, to this expression's type.
    Convert(ExprId),
    /// A value built from the scalars and objects of the parts in order, each converted to fit. What is left over is
    /// zero.
    Compose(Rc<[ExprId]>),
    Unary(UnaryOp, ExprId),
    /// Both operands have one type.
    Binary(BinaryOp, ExprId, ExprId),
    /// `And` or `Or` of scalars, which evaluates its right side only if it must.
    Logical(BinaryOp, ExprId, ExprId),
    /// Evaluates one side only.
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// A compound assignment, `++` or `--`. The operation has `value`'s type, and the target converts there and back.
    Update {
        op: BinaryOp,
        target: ExprId,
        value: ExprId,
        yields_old: bool,
    },
    Comma(Rc<[ExprId]>),
    /// A call. An `in` argument has its parameter's type. Any other is assignable, and converts as it is copied.
    Call {
        function: FunctionId,
        arguments: Rc<[ExprId]>,
    },
    /// A call of an intrinsic. The arguments are as for `Call`, after a method's receiver. `generic` is the row's `T`.
    Intrinsic {
        row: &'static Intrinsic,
        generic: Type,
        arguments: Rc<[ExprId]>,
    },
}

impl Expr {
    /// A value of `ty` with every scalar zero.
    pub fn zero(ty: Type, span: Span) -> Self {
        Self { kind: ExprKind::Compose([].into()), ty, span }
    }
}

impl Program {
    /// What `expr` is a field, element or component of, at any depth. That is often a variable or a buffer's contents.
    pub fn root(&self, mut expr: ExprId) -> ExprId {
        loop {
            expr = match self.exprs[expr].kind {
                ExprKind::Field { base, .. }
                | ExprKind::Index { base, .. }
                | ExprKind::Swizzle { base, .. }
                | ExprKind::Bits { word: base, .. } => base,
                _ => return expr,
            };
        }
    }

    /// The global that `expr` is, or is a part of.
    pub fn root_global(&self, expr: ExprId) -> Option<GlobalId> {
        if let ExprKind::Global(global) = self.exprs[self.root(expr)].kind { Some(global) } else { None }
    }

    /// The value of a scalar literal or a named scalar constant. It evaluates nothing.
    pub fn known_number(&self, expr: ExprId) -> Option<Number> {
        match self.exprs[expr].kind {
            ExprKind::Literal(number) => Some(number),
            ExprKind::Constant(constant) => {
                let constant = &self.constants[constant];
                let is_scalar = match self.types.kind(constant.ty) {
                    TypeKind::Numeric(numeric) => numeric.shape == Shape::Scalar,
                    kind => matches!(kind, TypeKind::Enum(_)),
                };
                is_scalar.then(|| constant.leaves[0])
            }
            _ => None,
        }
    }

    pub fn known_truth(&self, condition: ExprId) -> Option<bool> {
        self.known_number(condition).map(Number::as_bool)
    }
}

impl ExprKind {
    /// Calls `visit` on each operand, from the last to the first.
    pub fn visit_operands_backwards(&self, mut visit: impl FnMut(ExprId)) {
        let operands: &[ExprId] = match self {
            Self::Error | Self::Literal(_) | Self::Constant(_) | Self::String(_) | Self::Local(_) | Self::Global(_) => {
                &[]
            }
            Self::Field { base: only, .. }
            | Self::Bits { word: only, .. }
            | Self::Swizzle { base: only, .. }
            | Self::Contents(only)
            | Self::Dereference(only)
            | Self::Convert(only)
            | Self::Unary(_, only) => &[*only],
            Self::Index { base: first, index: second }
            | Self::Texel { texture: first, coordinate: second, level: None }
            | Self::Binary(_, first, second)
            | Self::Logical(_, first, second)
            | Self::Assign { target: first, value: second }
            | Self::Update { target: first, value: second, .. } => &[*first, *second],
            Self::Texel { texture, coordinate, level: Some(level) } => &[*texture, *level, *coordinate],
            Self::Conditional { condition, then, otherwise } => &[*condition, *then, *otherwise],
            Self::Compose(all)
            | Self::Comma(all)
            | Self::Call { arguments: all, .. }
            | Self::Intrinsic { arguments: all, .. } => all,
        };
        operands.iter().rev().for_each(|&operand| visit(operand));
    }
}

/// The components that a swizzle takes from a scalar, vector or matrix, counted row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Picks {
    components: [u8; 4],
    count: u8,
}

impl Picks {
    /// Adds a component. Returns `None` if there are four already.
    pub fn with(mut self, component: u8) -> Option<Self> {
        *self.components.get_mut(self.count as usize)? = component;
        self.count += 1;
        Some(self)
    }

    pub fn as_slice(&self) -> &[u8] {
        &self.components[..self.count as usize]
    }

    pub fn repeats(&self) -> bool {
        let picks = self.as_slice();
        (1..picks.len()).any(|index| picks[..index].contains(&picks[index]))
    }
}

/// A `const` variable, enumerator or template argument whose value is known.
#[derive(Debug)]
pub(crate) struct Constant {
    pub name: Symbol,
    pub span: Span,
    pub ty: Type,
    /// Whether it is a `const` variable, and not an enumerator or a template's parameter.
    pub is_variable: bool,
    /// Its scalars, in the order of an initializer list.
    pub leaves: Vec<Number>,
}
