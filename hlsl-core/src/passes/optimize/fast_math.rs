//! Does all that `simplify` does, and also the folds that can change a float's value: `x * 0`, `x * 1`, `x / 1`, `x +
//! 0` and `x - 0`.
//!
//! They differ from IEEE 754 for NaNs, infinities, denormals and the sign of zero, as Direct3D allows outside `precise`
//! code. They can also make code dead, so they wait until legalization has judged the shader, and `-Od` leaves them
//! out.

use crate::passes::fold::Inexact;
use crate::passes::{Context, Outcome, rewrite};

pub(crate) fn run(context: &mut Context) -> Outcome {
    rewrite::run(context, Inexact::Allowed)
}
