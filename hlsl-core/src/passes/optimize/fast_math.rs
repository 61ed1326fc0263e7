//! Does all that `simplify` does, and also folds a float's `x * 0` to `0`.
//!
//! That differs from IEEE 754 for NaNs, infinities and the sign of zero, as Direct3D allows outside `precise` code. It
//! can also make code dead, so it waits until legalization has judged the shader, and `-Od` leaves it out.

use crate::passes::fold::Inexact;
use crate::passes::{Context, Outcome, rewrite};

pub(crate) fn run(context: &mut Context) -> Outcome {
    rewrite::run(context, Inexact::All)
}
