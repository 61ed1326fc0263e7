//! Parses swizzles: the text of `.xyz`, `.rgb`, `._m00_m11` or `._11_22` comes in, and the components' indices go out.

use crate::front::typed::Picks;
use crate::language::types::Shape;

#[derive(Debug, PartialEq)]
pub(super) enum SwizzleError {
    NotASwizzle,
    MixedSets,
    TooLong,
    /// The type lacks this component, which is given as it was written.
    OutOfRange(String),
}

pub(super) fn parse(text: &str, shape: Shape) -> Result<Picks, SwizzleError> {
    match shape {
        Shape::Matrix { rows, columns } => of_matrix(text, rows, columns),
        _ => of_vector(text.as_bytes(), shape.components() as u8),
    }
}

fn of_vector(letters: &[u8], length: u8) -> Result<Picks, SwizzleError> {
    let (mut picks, mut first_set, mut problem) = (Picks::default(), None, None);
    for &letter in letters {
        let (is_color, component) = match letter {
            b'x' | b'y' | b'z' => (false, letter - b'x'),
            b'w' => (false, 3),
            b'r' => (true, 0),
            b'g' => (true, 1),
            b'b' => (true, 2),
            b'a' => (true, 3),
            _ => return Err(SwizzleError::NotASwizzle),
        };
        match picks.with(component) {
            _ if *first_set.get_or_insert(is_color) != is_color => problem = Some(SwizzleError::MixedSets),
            _ if component >= length => problem = Some(SwizzleError::OutOfRange((letter as char).into())),
            None => problem = Some(SwizzleError::TooLong),
            Some(longer) => picks = longer,
        }
    }
    problem.map_or(Ok(picks), Err)
}

fn of_matrix(text: &str, rows: u8, columns: u8) -> Result<Picks, SwizzleError> {
    let (mut picks, mut first_base) = (Picks::default(), None);
    for part in text.strip_prefix('_').ok_or(SwizzleError::NotASwizzle)?.split('_') {
        let (base, row, column) = match *part.as_bytes() {
            [b'm', row @ b'0'..=b'9', column @ b'0'..=b'9'] => (b'0', row, column),
            [row @ b'0'..=b'9', column @ b'0'..=b'9'] => (b'1', row, column),
            _ => return Err(SwizzleError::NotASwizzle),
        };
        if *first_base.get_or_insert(base) != base {
            return Err(SwizzleError::MixedSets);
        }
        let (row, column) = (row.wrapping_sub(base), column.wrapping_sub(base));
        if row >= rows || column >= columns {
            return Err(SwizzleError::OutOfRange(format!("_{part}")));
        }
        picks = picks.with(row * columns + column).ok_or(SwizzleError::TooLong)?;
    }
    Ok(picks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_both_kinds_and_names_each_mistake() {
        let matrix = Shape::Matrix { rows: 2, columns: 3 };
        assert_eq!(parse("bgr", Shape::Vector(3)).unwrap().as_slice(), [2, 1, 0]);
        assert_eq!(parse("_m12_m00", matrix).unwrap().as_slice(), [5, 0]);
        assert_eq!(parse("_21", matrix).unwrap().as_slice(), [3]);
        assert_eq!(parse("xg", Shape::Vector(2)), Err(SwizzleError::MixedSets));
        assert_eq!(parse("xxxxx", Shape::Scalar), Err(SwizzleError::TooLong));
        assert_eq!(parse("_31", matrix), Err(SwizzleError::OutOfRange("_31".into())));
        assert_eq!(parse("range", Shape::Vector(2)), Err(SwizzleError::NotASwizzle));
    }
}
