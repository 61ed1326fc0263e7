//! Numbers and the one evaluator over them, which serves the checker and the optimiser alike.

mod math;
mod number;
mod operators;

pub(crate) use math::math;
pub(crate) use number::{Number, NumberKind};
pub(crate) use operators::{BinaryOp, UnaryOp, binary, unary};
