//! A small language over `uint`s, and its spelling in HLSL.
//!
//! Each function has a `State` of its own, and one that its caller passes `inout`.

use std::fmt::{Display, Formatter, Result};

pub struct Program {
    /// Each calls only those before it.
    pub functions: Vec<Vec<Statement>>,
    pub home: Home,
}

/// Where the state lies that `main` passes to the last function.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Local,
    Static,
    GroupShared,
    Buffer,
}

#[derive(Clone, Copy)]
pub enum Owner {
    Own,
    Shared,
}

/// The four `uint`s of one member of `State`.
#[derive(Clone, Copy)]
pub enum Member {
    Scalars,
    Vector,
    Array,
    Pairs,
}

pub struct Place {
    pub owner: Owner,
    pub member: Member,
    /// Taken modulo 4. For `Member::Scalars` it is a constant.
    pub index: Box<Expr>,
}

pub enum Expr {
    Constant(u32),
    /// That of the loop at this depth.
    Counter(usize),
    Read(Place),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Choice(Box<Test>, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Xor,
    And,
    ShiftRight,
}

pub enum Test {
    /// Whether it is a multiple of 3.
    Divisible(Expr),
    Less(Expr, Expr),
    Not(Box<Test>),
    Both(Box<Test>, Box<Test>),
    Either(Box<Test>, Box<Test>),
}

pub enum Statement {
    Assign(Place, Expr),
    /// Mixes a value into a `static`.
    Note(Expr),
    /// Copies a member to the other state.
    Copy(Owner, Member),
    /// Reverses the vector's first three lanes.
    Swizzle(Owner),
    Call(usize, Owner),
    /// Passes two places `inout` to a function that adds 1 to the first and 2 to the second. They may be one place.
    Bump(Place, Place),
    /// Passes two different members `out` to a function that writes them only if the test holds.
    MaybeSet(Owner, Test),
    If(Test, Vec<Statement>, Vec<Statement>),
    Loop {
        depth: usize,
        count: u32,
        kind: LoopKind,
        body: Vec<Statement>,
    },
    /// On the value modulo 4. The cases fall through, and the last is the default.
    Switch(Expr, Vec<Vec<Statement>>),
    Break,
    Continue,
    Return(Expr),
}

#[derive(Clone, Copy)]
pub enum LoopKind {
    For,
    Unrolled,
    DoWhile,
}

const PRELUDE: &str = "
RWStructuredBuffer<uint> results;
struct Scalars { uint m0, m1, m2, m3; };
struct State { Scalars scalars; uint4 lanes; uint array[4]; uint2 pairs[2]; };
RWStructuredBuffer<State> in_buffer;
groupshared State in_group[8];
static State in_static;
static uint total = 1;
void note(uint x) { total = total * 31 + x; }
void bump(inout uint a, inout uint b) { a += 1; b += 2; }
void maybe_set(out uint a, out uint2 b, bool sets) { if (sets) { a = 5; b = 6; } }
State fresh(uint x) {
    State state = { x, x + 1, x + 2, x + 3, uint4(4, 5, 6, 7) + x, x + 8, x + 9, x + 10, x + 11, uint4(12, 13, 14, 15) + x };
    return state;
}
";

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(PRELUDE)?;
        for (index, body) in self.functions.iter().enumerate() {
            writeln!(
                f,
                "uint f{index}(inout State outer) {{\nState own = fresh(total);\n{}return 0;\n}}",
                Block(body)
            )?;
        }
        let last = self.functions.len() - 1;
        writeln!(f, "[numthreads({}, 1, 1)] void main(uint thread : SV_GroupIndex) {{", super::THREADS)?;
        let home = ["state", "in_static", "in_group[thread]", "in_buffer[thread]"][self.home as usize];
        writeln!(f, "note(thread); State state; {home} = fresh(thread * 7); note(f{last}({home})); state = {home};")?;
        writeln!(f, "note(state.scalars.m0); note(state.scalars.m1); note(state.scalars.m2); note(state.scalars.m3);")?;
        for member in ["lanes[i]", "array[i]", "pairs[i / 2][i % 2]"] {
            writeln!(f, "for (uint i = 0; i < 4; i++) note(state.{member});")?;
        }
        writeln!(f, "results[thread] = total; }}")
    }
}

struct Block<'s>(&'s [Statement]);

impl Display for Block<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.0.iter().try_for_each(|statement| writeln!(f, "{statement}"))
    }
}

impl Display for Statement {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Assign(place, value) => write!(f, "{place} = {value};"),
            Self::Note(value) => write!(f, "note({value});"),
            Self::Copy(from, member) => write!(f, "{}.{member} = {from}.{member};", from.other()),
            Self::Swizzle(owner) => write!(f, "{owner}.lanes.xyz = {owner}.lanes.zyx;"),
            Self::Call(function, owner) => write!(f, "note(f{function}({owner}));"),
            Self::Bump(first, second) => write!(f, "bump({first}, {second});"),
            Self::MaybeSet(owner, test) => write!(f, "maybe_set({owner}.scalars.m1, {owner}.lanes.wy, {test});"),
            Self::If(test, then, otherwise) => {
                write!(f, "if ({test}) {{\n{}}} else {{\n{}}}", Block(then), Block(otherwise))
            }
            Self::Loop { depth, count, kind: LoopKind::DoWhile, body } => {
                write!(f, "{{ uint i{depth} = 0; do {{\n{}}} while (++i{depth} < {count}); }}", Block(body))
            }
            Self::Loop { depth, count, kind, body } => {
                let hint = if let LoopKind::Unrolled = kind { "[unroll] " } else { "" };
                write!(f, "{hint}for (uint i{depth} = 0; i{depth} < {count}; i{depth}++) {{\n{}}}", Block(body))
            }
            Self::Switch(selector, cases) => {
                writeln!(f, "switch ({selector} % 4) {{")?;
                for (index, case) in cases.iter().enumerate() {
                    let label = if index + 1 == cases.len() { "default".into() } else { format!("case {index}") };
                    writeln!(f, "{label}: {{\n{}}}", Block(case))?;
                }
                f.write_str("}")
            }
            Self::Break => f.write_str("break;"),
            Self::Continue => f.write_str("continue;"),
            Self::Return(value) => write!(f, "return {value};"),
        }
    }
}

impl Owner {
    pub fn other(self) -> Self {
        if let Self::Own = self { Self::Shared } else { Self::Own }
    }
}

impl Display for Owner {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(if let Self::Own = self { "own" } else { "outer" })
    }
}

impl Display for Member {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(["scalars", "lanes", "array", "pairs"][*self as usize])
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let Self { owner, member, index } = self;
        match (member, &**index) {
            (Member::Scalars, Expr::Constant(index)) => write!(f, "{owner}.scalars.m{}", index % 4),
            (Member::Pairs, _) => write!(f, "{owner}.pairs[{index} % 4 / 2][{index} % 2]"),
            _ => write!(f, "{owner}.{member}[{index} % 4]"),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Constant(value) => write!(f, "{value}u"),
            Self::Counter(depth) => write!(f, "i{depth}"),
            Self::Read(place) => write!(f, "{place}"),
            Self::Binary(operator, left, right) => {
                write!(f, "({left} {} {right})", ["+", "-", "*", "^", "&", ">>"][*operator as usize])
            }
            Self::Choice(test, if_true, if_false) => write!(f, "({test} ? {if_true} : {if_false})"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Divisible(value) => write!(f, "({value} % 3 == 0)"),
            Self::Less(left, right) => write!(f, "({left} < {right})"),
            Self::Not(test) => write!(f, "!{test}"),
            Self::Both(left, right) => write!(f, "({left} && {right})"),
            Self::Either(left, right) => write!(f, "({left} || {right})"),
        }
    }
}
