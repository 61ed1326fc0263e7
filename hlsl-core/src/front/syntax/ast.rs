//! The syntax tree: what was written, with no name resolved.
//!
//! Its depth is bounded by `limits::NESTING`, so later stages may recurse. What real code makes long is flat:
//! operator chains, `else if` chains, case labels and lists.

use crate::base::source::Span;
use crate::base::symbol::Symbol;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::number::BinaryOp;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    /// An overloaded operator is named with no space: `operator+`, `operator[]`, `operator()`.
    pub symbol: Symbol,
    pub span: Span,
}

/// `a`, `::a::b` or `A<int>::b`. It has at least one segment.
#[derive(Debug)]
pub(crate) struct Path {
    pub from_root: bool,
    pub segments: Vec<Segment>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Segment {
    pub name: Name,
    pub arguments: Option<Vec<TemplateArgument>>,
}

/// A qualified name that the parser cannot tell for a type is a `Value`, and the checker looks again.
#[derive(Debug)]
pub(crate) enum TemplateArgument {
    Type(TypeName),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    Const,
    Static,
    Extern,
    Uniform,
    GroupShared,
    Shared,
    Volatile,
    Inline,
    Export,
    Precise,
    GloballyCoherent,
    RowMajor,
    ColumnMajor,
    Snorm,
    Unorm,
    /// Alone, `unsigned` has `int` for its type's name.
    Unsigned,
    /// `inout` is `In` and `Out`.
    In,
    Out,
    Linear,
    Centroid,
    NoInterpolation,
    NoPerspective,
    Sample,
    Point,
    Line,
    Triangle,
    LineAdj,
    TriangleAdj,
    Vertices,
    Indices,
    Primitives,
    Payload,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Modifiers(u64);

impl Modifiers {
    pub const NONE: Self = Self(0);

    pub fn has(self, modifier: Modifier) -> bool {
        self.0 & (1 << modifier as u8) != 0
    }

    pub fn with(self, modifier: Modifier) -> Self {
        Self(self.0 | 1 << modifier as u8)
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What stands before the declared names: `static const float4`.
#[derive(Debug)]
pub(crate) struct TypeSpec {
    pub modifiers: Modifiers,
    /// The `#pragma pack_matrix` in force here.
    pub pragma_order: Option<MatrixOrder>,
    pub kind: TypeSpecKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum TypeSpecKind {
    /// One unqualified name with no template arguments, `void` and `auto` among them.
    Name(Name),
    /// Any other name. A leading `typename` is dropped.
    Path(Box<Path>),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
    /// `__decltype(value)`.
    Of(Box<Expr>),
}

/// A type with no declared name, as in a cast: `float[4]`.
#[derive(Debug)]
pub(crate) struct TypeName {
    pub spec: TypeSpec,
    pub dimensions: Vec<Dimension>,
}

#[derive(Debug)]
pub(crate) struct Dimension {
    pub length: Option<Expr>,
    pub span: Span,
}

/// `struct`, `class` or `interface`.
#[derive(Debug)]
pub(crate) struct Struct {
    pub is_interface: bool,
    /// It has template arguments in a specialization.
    pub name: Option<Segment>,
    pub bases: Vec<Path>,
    /// `None` in `struct S;` and `struct S s;`.
    pub members: Option<Vec<Decl>>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub is_scoped: bool,
    pub name: Option<Name>,
    pub underlying: Option<TypeSpec>,
    /// `None` in `enum E e;`.
    pub enumerators: Option<Vec<Enumerator>>,
}

#[derive(Debug)]
pub(crate) struct Enumerator {
    pub name: Name,
    pub value: Option<Expr>,
}

/// `[name(...)]` or `[[namespace::name(...)]]`. Each item of glslang's `layout(a = 1, b)` is one, in namespace `layout`.
#[derive(Debug)]
pub(crate) struct Attribute {
    pub namespace: Option<Name>,
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

/// What follows a colon after a declared name.
#[derive(Debug)]
pub(crate) enum Annotation {
    Semantic(Name),
    /// `register(t3, space1)`. A profile in front is dropped, and `t3[2]` is `t5`.
    Register {
        slot: Option<RegisterSlot>,
        space: Option<u32>,
        span: Span,
    },
    /// `packoffset(c1.y)` is 20.
    PackOffset {
        bytes: u32,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterSlot {
    /// In lower case.
    pub letter: char,
    pub number: u32,
}

#[derive(Debug)]
pub(crate) struct Declarator {
    /// `S<T>` in the definition `S<T>::name` outside its struct.
    pub owner: Option<Box<Path>>,
    pub name: Name,
    pub dimensions: Vec<Dimension>,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<Box<Expr>>,
    pub initializer: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Decl {
    /// Variables or fields. With no declarator, it only declares its struct or enum.
    Variables(Variables),
    Typedef(Variables),
    /// `using Name = type;`
    Alias {
        name: Name,
        ty: TypeName,
    },
    Function(Box<Function>),
    Buffer(Box<Buffer>),
    /// `namespace a::b {}` is one inside the other.
    Namespace {
        name: Option<Name>,
        members: Vec<Decl>,
    },
    UsingNamespace(Path),
    Using(Path),
    /// With no parameter, an explicit specialization.
    Template {
        parameters: Vec<TemplateParameter>,
        declaration: Box<Decl>,
        span: Span,
    },
    StaticAssert {
        condition: Expr,
        message: Option<String>,
        span: Span,
    },
}

#[derive(Debug)]
pub(crate) struct Variables {
    pub attributes: Vec<Attribute>,
    pub spec: TypeSpec,
    pub declarators: Vec<Declarator>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub attributes: Vec<Attribute>,
    /// With the function's own modifiers, such as `static`.
    pub result: TypeName,
    /// `S` in the definition `S::name` outside its struct or namespace.
    pub owner: Option<Path>,
    /// It has template arguments in an explicit specialization.
    pub name: Segment,
    /// `operator float()`: `result` is the type that it converts to.
    pub is_conversion: bool,
    pub parameters: Vec<Parameter>,
    pub is_const: bool,
    pub annotations: Vec<Annotation>,
    pub body: Option<Block>,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub attributes: Vec<Attribute>,
    pub spec: TypeSpec,
    pub name: Option<Name>,
    pub dimensions: Vec<Dimension>,
    pub annotations: Vec<Annotation>,
    pub default: Option<Expr>,
    pub span: Span,
}

/// `cbuffer` or `tbuffer`.
#[derive(Debug)]
pub(crate) struct Buffer {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub is_texture_buffer: bool,
    pub name: Option<Name>,
    pub annotations: Vec<Annotation>,
    pub members: Vec<Decl>,
    /// The keyword and the name.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct TemplateParameter {
    pub name: Option<Name>,
    /// `None` for `typename`.
    pub value_type: Option<TypeSpec>,
    pub default: Option<TemplateArgument>,
}

#[derive(Debug)]
pub(crate) struct Block {
    pub statements: Vec<Stmt>,
    /// From brace to brace.
    pub span: Span,
    pub closing_brace: Span,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    /// A declaration keeps its own.
    pub attributes: Vec<Attribute>,
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StmtKind {
    Empty,
    Expr(Expr),
    Decl(Box<Decl>),
    Block(Block),
    /// `if`, and each `else if` after it.
    If {
        arms: Vec<IfArm>,
        otherwise: Option<Box<Stmt>>,
    },
    Switch {
        selector: Condition,
        body: Block,
    },
    /// `case value:`, or `default:`. A label is a statement of its own, beside the one that it labels.
    Label(Option<Expr>),
    For(Box<For>),
    While {
        condition: Condition,
        body: Box<Stmt>,
    },
    DoWhile {
        body: Box<Stmt>,
        condition: Expr,
    },
    Break,
    Continue,
    Discard,
    Return(Option<Expr>),
}

#[derive(Debug)]
pub(crate) struct IfArm {
    /// Those between `else` and `if`. The first arm's are the statement's.
    pub attributes: Vec<Attribute>,
    pub condition: Condition,
    pub body: Stmt,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Expr(Expr),
    /// `if (int x = f())`: one declarator, with an initializer.
    Declaration(Box<Variables>),
}

#[derive(Debug)]
pub(crate) struct For {
    /// `Empty`, `Expr` or `Decl`.
    pub start: Stmt,
    pub condition: Option<Condition>,
    pub step: Option<Expr>,
    pub body: Stmt,
}

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum ExprKind {
    /// `is_decimal` is false for hexadecimal and octal. A character literal is its code.
    Int {
        value: u64,
        suffix: IntSuffix,
        is_decimal: bool,
    },
    Float {
        value: f64,
        suffix: FloatSuffix,
    },
    Bool(bool),
    /// With its escapes resolved and its neighbours joined.
    String(String),
    Name(Name),
    Path(Box<Path>),
    This,
    Prefix(PrefixOp, Box<Expr>),
    Postfix(Step, Box<Expr>),
    /// Operators applied from left to right: `a * b + c` may be one chain.
    Chain {
        first: Box<Expr>,
        rest: Vec<Link>,
    },
    /// `=`, or with an operator `+=`.
    Assign {
        op: Option<BinaryOp>,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Comma(Vec<Expr>),
    /// The callee may name a type, as in `float4(...)`, or be a `Member`.
    Call {
        callee: Box<Expr>,
        arguments: Vec<Expr>,
    },
    /// A constructor whose type is more than a path: `unsigned int(x)`, or glslang's `float[2](a, b)`.
    Construct {
        ty: Box<TypeName>,
        arguments: Vec<Expr>,
    },
    /// `base.name`, `base.name<T>` or `base.Owner::name`.
    Member {
        base: Box<Expr>,
        owner: Option<Box<Path>>,
        member: Segment,
    },
    Index {
        base: Box<Expr>,
        index: Box<Expr>,
    },
    /// `(T)x` and `static_cast<T>(x)`.
    Cast {
        ty: Box<TypeName>,
        operand: Box<Expr>,
    },
    SizeOf(Box<TemplateArgument>),
    /// `{ a, b }`, as an initializer or inside one.
    List(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IntSuffix {
    pub unsigned: bool,
    /// The number of `l`s.
    pub longs: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PrefixOp {
    Plus,
    Minus,
    LogicalNot,
    Complement,
    Step(Step),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Increment,
    Decrement,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub op: InfixOp,
    pub op_span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InfixOp {
    Binary(BinaryOp),
    LogicalAnd,
    LogicalOr,
}
