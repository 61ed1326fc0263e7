//! The intermediate representation: structured SSA.
//!
//! - `If`, `Switch`, `Loop` and `Block` own their regions. A value is seen only later in its region and in regions
//!   nested there, so dominance is lexical scope. A value leaves a construct only as an operand of an exit,
//!   which becomes one of the construct's results. Lowering uses locals instead.
//! - Values have no layout, and pointers no storage class. Both follow from the variable that a pointer comes from,
//!   and the pass `convert_layouts` spells out any conversion.
//! - A resource is a value like any other: a handle, loaded from its global. It may sit in locals, structs and
//!   arguments until legalization traces each use back to one global.

mod builder;
mod constants;
mod debug;
mod edit;
mod function;
mod module;
mod op;
mod print;
mod signature;
mod types;
mod typing;
mod validate;
mod wiring;

pub(crate) use self::{
    builder::*, constants::*, debug::*, edit::*, function::*, module::*, op::*, print::*, signature::*, types::*,
    validate::*, wiring::*,
};
