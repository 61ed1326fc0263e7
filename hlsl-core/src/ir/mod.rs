//! The intermediate representation: structured SSA.
//!
//! - `If`, `Switch`, `Loop` and `Block` own their regions. A value is seen only later in its region and in regions
//!   nested there, so dominance is lexical scope. Lowering passes values out of a construct through locals.
//! - Values have no layout, and pointers no storage class. Both follow from the variable that a pointer comes from,
//!   and loads and stores convert.
//! - A resource is a value like any other: a handle, loaded from its global. It may sit in locals, structs and
//!   arguments until legalization traces each use back to one global.

mod builder;
mod constants;
mod function;
mod module;
mod op;
mod types;

pub(crate) use self::{builder::*, constants::*, function::*, module::*, op::*, types::*};
