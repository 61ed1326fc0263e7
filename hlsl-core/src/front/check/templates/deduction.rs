//! Template argument deduction [temp.deduct.type]: finds the values of its parameters that make one pattern another.
//!
//! The second pattern is usually a concrete type. In partial ordering it has parameters of its own, which count as
//! types and values that equal only themselves. Non-deduced contexts are passed over, so the caller still has to
//! substitute what was deduced.

use super::patterns::{Pattern, PatternId, Patterns};
use super::{Argument, TemplateName};
use crate::language::types::BuiltinType;

/// Why a pattern does not fit.
#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    Shape,
    /// The parameter at this position would have to be two things.
    Conflict {
        parameter: usize,
        first: PatternId,
        second: PatternId,
    },
}

/// Fits `pattern` to `actual`, and adds what that says of each parameter to `values`.
pub(super) fn deduce(
    patterns: &mut Patterns,
    pattern: PatternId,
    actual: PatternId,
    values: &mut [Option<PatternId>],
) -> Result<(), Mismatch> {
    if patterns.contents(pattern).is_concrete() {
        return if pattern == actual { Ok(()) } else { Err(Mismatch::Shape) };
    }
    let bare = patterns.without_const(actual);
    match (patterns.get(pattern), patterns.get(bare)) {
        (Pattern::NonDeduced(..), _) => Ok(()),
        (&Pattern::Parameter(parameter), _) => match *values[parameter].get_or_insert(actual) {
            first if first == actual => Ok(()),
            first => Err(Mismatch::Conflict { parameter, first, second: actual }),
        },
        (&Pattern::Const(inner), _) if bare != actual => deduce(patterns, inner, bare, values),
        (&Pattern::Array { element, length }, &Pattern::Array { element: own_element, length: own_length }) => {
            // The elements of a `const` array are `const`.
            let own_element = if bare == actual { own_element } else { patterns.constant(own_element) };
            deduce(patterns, element, own_element, values)?;
            match (length, own_length) {
                (Some(length), Some(own_length)) => deduce(patterns, length, own_length, values),
                (None, None) => Ok(()),
                _ => Err(Mismatch::Shape),
            }
        }
        (
            Pattern::Specialization { template, arguments },
            Pattern::Specialization { template: own_template, arguments: own_arguments },
        ) if bare == actual => {
            let (arguments, own_arguments) = (arguments.clone(), own_arguments.clone());
            // A buffer's second argument is the order of its matrices, which is left to substitution.
            let is_buffer = matches!(
                patterns.known(*own_template),
                Some(Argument::Template(TemplateName::Builtin(BuiltinType::Buffer(_))))
            );
            let count = if is_buffer { own_arguments.len().min(1) } else { own_arguments.len() };
            deduce(patterns, *template, *own_template, values)?;
            deduce_each(patterns, &arguments, &own_arguments[..count], values)
        }
        _ => Err(Mismatch::Shape),
    }
}

/// Fits each of `list` to the one of `actuals` in the same place.
pub(super) fn deduce_each(
    patterns: &mut Patterns,
    list: &[PatternId],
    actuals: &[PatternId],
    values: &mut [Option<PatternId>],
) -> Result<(), Mismatch> {
    if list.len() != actuals.len() {
        return Err(Mismatch::Shape);
    }
    for index in 0..list.len() {
        deduce(patterns, list[index], actuals[index], values)?;
    }
    Ok(())
}
