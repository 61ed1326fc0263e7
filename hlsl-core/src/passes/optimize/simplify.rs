//! Turns local variables into SSA values, folds constants and branches, reuses values that are already computed, and
//! unrolls `[unroll]` loops. Outside `precise` code and `-Od` it also drops `* 1`, `/ 1`, `+ 0` and `- 0` of floats.
//!
//! These are one pass because each feeds the others, and [`rewrite`] does them all in one walk. Legalization depends on
//! it: a resource can be traced to its global only once the variables that held it are gone.
//!
//! ```text
//! Store $0, 2
//! %0 = Load $0
//! %1 = Add %0, 3      =>      Store @out, 5
//! Store @out, %1
//! ```

use crate::passes::fold::Inexact;
use crate::passes::{Context, Outcome, rewrite};

pub(crate) fn run(context: &mut Context) -> Outcome {
    // Only once a function is final is it known which of its values are `precise`.
    let is_exact = context.options.unoptimized || !context.is_final();
    rewrite::run(context, if is_exact { Inexact::None } else { Inexact::Identities })
}
