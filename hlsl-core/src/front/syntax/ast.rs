//! The syntax tree, which the parser makes and the checker reads. It holds what was written, with no name resolved.
//!
//! Its depth is bounded by `limits::NESTING`, so later stages may recurse over it. What real code makes long is stored
//! flat: operator chains, `else if` chains, case labels and lists.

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

/// A possibly qualified name, such as `a`, `::a::b` or `A<int>::b`. It has at least one segment.
#[derive(Debug)]
pub(crate) struct Path {
    pub from_root: bool,
    pub segments: Vec<Segment>,
    pub span: Span,
}

/// One name of a path. In `__decltype(value)::name`, the first has the keyword as its name and `value` as its argument.
#[derive(Debug)]
pub(crate) struct Segment {
    pub name: Name,
    pub arguments: Option<Vec<TemplateArgument>>,
}

/// A template argument. A name that the parser does not know to be a type is a `Value`, and the checker decides.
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
    /// Where `unsigned` stands alone, the parser supplies the type name `int`.
    Unsigned,
    /// `inout` sets both `In` and `Out`.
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

    pub const fn with(self, modifier: Modifier) -> Self {
        Self(self.0 | 1 << modifier as u8)
    }

    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The type and modifiers that stand before the declared names, such as `static const float4`.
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
    /// One unqualified name with no template arguments. `void` and `auto` are such names.
    Name(Name),
    /// Any other name. A leading `typename` is dropped.
    Path(Box<Path>),
    Struct(Box<Struct>),
    Enum(Box<Enum>),
    /// The type of an expression, written `__decltype(value)`.
    Of(Box<Expr>),
}

/// A type with no declared name, as in a cast: `float[4]`.
#[derive(Debug)]
pub(crate) struct TypeName {
    pub spec: TypeSpec,
    pub dimensions: Vec<Dimension>,
}

/// One pair of brackets of an array. `length` is `None` in `[]`.
#[derive(Debug)]
pub(crate) struct Dimension {
    pub length: Option<Expr>,
    pub span: Span,
}

/// A `struct`, `class` or `interface`.
#[derive(Debug)]
pub(crate) struct Struct {
    pub is_interface: bool,
    /// The `A` of a struct that is defined outside its struct or namespace, as `struct A::name`.
    pub owner: Option<Path>,
    /// It has template arguments in a specialization.
    pub name: Option<Segment>,
    pub bases: Vec<Path>,
    /// It is `None` where there is no body, as in `struct S;` and `struct S s;`.
    pub members: Option<Vec<Decl>>,
    /// It is `struct S;`, which declares a new struct even if an outer scope has one of that name.
    pub stands_alone: bool,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct Enum {
    pub is_scoped: bool,
    pub name: Option<Name>,
    pub underlying: Option<TypeSpec>,
    /// It is `None` where there is no body, as in `enum E e;`.
    pub enumerators: Option<Vec<Enumerator>>,
}

#[derive(Debug)]
pub(crate) struct Enumerator {
    pub name: Name,
    pub value: Option<Expr>,
}

/// `[name(...)]` or `[[namespace::name(...)]]`. Each item of glslang's `layout(a = 1, b)` is also an attribute, in the
/// namespace `layout`.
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
    /// `register(t3, space1)`. A profile in front is dropped, and `t3[2]` is stored as `t5`.
    Register {
        slot: Option<RegisterSlot>,
        space: Option<u32>,
        span: Span,
    },
    /// `packoffset`, as a byte offset. For example, `c1.y` is 20.
    PackOffset {
        bytes: u32,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RegisterSlot {
    /// The register's letter, in lower case.
    pub letter: char,
    pub number: u32,
}

/// One declared name with what follows it, such as `b[2] = x` in `int a, b[2] = x;`.
#[derive(Debug)]
pub(crate) struct Declarator {
    /// The `S<T>` of a static member that is defined outside its struct, as `S<T>::name`.
    pub owner: Option<Box<Path>>,
    /// It is `word::NONE` for an unnamed bit-field.
    pub name: Name,
    /// The template arguments, in a specialization of a variable template.
    pub arguments: Option<Vec<TemplateArgument>>,
    pub dimensions: Vec<Dimension>,
    pub annotations: Vec<Annotation>,
    pub bit_width: Option<Box<Expr>>,
    pub initializer: Option<Expr>,
}

#[derive(Debug)]
pub(crate) enum Decl {
    /// Variables or fields. With no declarator, this only declares its struct or enum.
    Variables(Variables),
    Typedef(Variables),
    /// `using Name [[attributes]] = type;`
    Alias {
        name: Name,
        attributes: Vec<Attribute>,
        ty: TypeName,
    },
    Function(Box<Function>),
    Buffer(Box<Buffer>),
    /// A namespace. `namespace a::b {}` is stored as one inside the other.
    Namespace {
        name: Option<Name>,
        members: Vec<Decl>,
    },
    UsingNamespace(Path),
    Using(Path),
    /// A template, or with no parameters an explicit specialization.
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
    /// The result type. Its modifiers include the function's own, such as `static`.
    pub result: TypeName,
    /// The `S` of a function that is defined outside its struct or namespace, as `S::name`.
    pub owner: Option<Path>,
    /// It has template arguments in an explicit specialization.
    pub name: Segment,
    /// It is a conversion such as `operator float()`, and `result` is the type that it converts to.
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

/// A `cbuffer` or `tbuffer`.
#[derive(Debug)]
pub(crate) struct Buffer {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub is_texture_buffer: bool,
    pub name: Option<Name>,
    pub annotations: Vec<Annotation>,
    pub members: Vec<Decl>,
    /// It covers the keyword and the name.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) struct TemplateParameter {
    pub name: Option<Name>,
    pub kind: TemplateParameterKind,
    pub default: Option<TemplateArgument>,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum TemplateParameterKind {
    /// `typename T` or `class T`.
    Type,
    /// A value of this type.
    Value(TypeSpec),
    /// `template <parameters> class T`.
    Template(Vec<TemplateParameter>),
}

#[derive(Debug)]
pub(crate) struct Block {
    pub statements: Vec<Stmt>,
    /// It runs from the opening brace to the closing one.
    pub span: Span,
    pub closing_brace: Span,
}

#[derive(Debug)]
pub(crate) struct Stmt {
    /// It is empty for a declaration, which holds its own attributes.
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
    /// An `if`, with each `else if` after it as a further arm.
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
    /// The attributes between `else` and `if`. Those of the first arm are stored on the statement.
    pub attributes: Vec<Attribute>,
    pub condition: Condition,
    pub body: Stmt,
}

#[derive(Debug)]
pub(crate) enum Condition {
    Expr(Expr),
    /// A declaration, as in `if (int x = f())`. It has one declarator, with an initializer.
    Declaration(Box<Variables>),
}

#[derive(Debug)]
pub(crate) struct For {
    /// The statement before the first `;`, which is an `Empty`, an `Expr` or a `Decl`.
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
    /// An integer, or the code of a character literal. `is_decimal` is false for hexadecimal, octal and binary.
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
    /// A string, with its escapes resolved and adjacent strings joined.
    String(String),
    Name(Name),
    Path(Box<Path>),
    This,
    Prefix(PrefixOp, Box<Expr>),
    Postfix(Step, Box<Expr>),
    /// Binary operators that are applied from left to right. `a * b + c` may be one chain, and `a + b * c` is two.
    Chain {
        first: Box<Expr>,
        rest: Vec<Link>,
    },
    /// An assignment. `op` is the operator of a compound one, such as `+=`.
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
    /// A call. The callee may name a type, as in `float4(...)`, or be a `Member`.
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
    /// `sizeof` of a type or of a value.
    SizeOf(Box<TemplateArgument>),
    /// `_Alignof` of the same.
    AlignOf(Box<TemplateArgument>),
    /// `{ a, b }`, as an initializer or inside one.
    List(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IntSuffix {
    pub unsigned: bool,
    /// How many `l`s the suffix has.
    pub longs: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatSuffix {
    None,
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum PrefixOp {
    Plus,
    Minus,
    LogicalNot,
    Complement,
    Step(Step),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Increment,
    Decrement,
}

/// One operator of a chain, with its right operand.
#[derive(Debug)]
pub(crate) struct Link {
    pub op: InfixOp,
    pub op_span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InfixOp {
    Binary(BinaryOp),
    LogicalAnd,
    LogicalOr,
}
