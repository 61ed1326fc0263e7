//! Numbers and the one evaluator over them, which serves the checker and the optimiser alike.

mod math;
mod operators;
mod value;

pub(crate) use math::math;
pub(crate) use operators::{BinaryOp, UnaryOp, binary, unary};
pub(crate) use value::{Number, NumberKind};
