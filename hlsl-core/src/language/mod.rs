//! What HLSL is, as data: its types and their rules, and the tables of its built-in functions and methods.
//! Nothing here looks at a program.

pub(crate) mod attributes;
pub(crate) mod ids;
pub(crate) mod intrinsics;
pub(crate) mod types;
