//! How well arguments fit parameters. Types come in and a cost goes out: nothing here knows scopes or syntax.

use crate::language::intrinsics::Formal;
use crate::language::types::rules::{self, Cost};
use crate::language::types::{Direction, Type, Types};

/// The lesser rank wins, and the fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub cost: Cost,
    /// A function beats a template. Templates of one rank are left to partial ordering.
    pub is_template: bool,
    /// A method that may write beats a `const` one.
    pub is_const: bool,
}

/// The cost of passing a `ty` for `formal`, if it can be passed.
pub(in crate::front::check) fn argument_cost(types: &Types, ty: Type, formal: Formal) -> Option<Cost> {
    let (inward, outward) = (|| rules::implicit(types, ty, formal.ty), || rules::implicit(types, formal.ty, ty));
    match formal.direction {
        Direction::In => inward(),
        // A derived struct is passed as its base, and a heap's entry as its resource, so nothing converts back.
        _ if ty.numeric().is_none() && formal.ty.numeric().is_none() => inward(),
        Direction::Out => outward(),
        Direction::InOut => Some(inward()? + outward()?),
    }
}

/// The summed cost of a call's arguments, or the index of the first that cannot be passed.
pub(super) fn call_cost(types: &Types, arguments: &[Type], formal: impl Fn(usize) -> Formal) -> Result<Cost, usize> {
    let mut total = Cost::FREE;
    for (index, &ty) in arguments.iter().enumerate() {
        total = total + argument_cost(types, ty, formal(index)).ok_or(index)?;
    }
    Ok(total)
}

/// Finds the one of `count` candidates that is better than every other, in linear time. Otherwise it returns the
/// candidates that tie, which are none if there are no candidates.
pub(in crate::front::check) fn best_of(
    count: usize,
    mut is_better: impl FnMut(usize, usize) -> bool,
) -> Result<usize, Vec<usize>> {
    if count == 1 {
        return Ok(0);
    }
    let best = (1..count).fold(0, |best, next| if is_better(next, best) { next } else { best });
    let tied: Vec<_> = (0..count).filter(|&other| other == best || !is_better(best, other)).collect();
    if tied.len() == 1 { Ok(best) } else { Err(tied) }
}
