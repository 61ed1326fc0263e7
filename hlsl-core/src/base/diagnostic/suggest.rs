//! Picks, from a list of names, the one that a misspelled name most likely meant. It supplies "did you mean".
//!
//! About one edit is allowed for every three letters.

/// A longer name is taken to be generated and is never suggested, because comparing names takes quadratic time.
const MAX_NAME_BYTES: usize = 100;

/// The candidate nearest to `typed`, if it is near enough to be what was meant. Ties go to the first in the alphabet.
pub(crate) fn closest<'a>(typed: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (typed.len() + 1) / 3;
    candidates
        .filter(|name| *name != typed && name.len() <= MAX_NAME_BYTES && name.len().abs_diff(typed.len()) <= allowed)
        .map(|name| (distance(typed.as_bytes(), name.as_bytes()), name))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, name)| name)
}

/// The edit distance between two names, ignoring letter case. Swapping two neighbouring letters is one edit.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let same = |i: usize, j: usize| a[i - 1].eq_ignore_ascii_case(&b[j - 1]);
    let mut rows = vec![(0..=b.len()).collect::<Vec<_>>()];
    for i in 1..=a.len() {
        let mut row = vec![i; b.len() + 1];
        for j in 1..=b.len() {
            row[j] = (rows[i - 1][j - 1] + usize::from(!same(i, j))).min(rows[i - 1][j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                row[j] = row[j].min(rows[i - 2][j - 2] + 1);
            }
        }
        rows.push(row);
    }
    rows[a.len()][b.len()]
}

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_near_names_only() {
        let meant = |typed| closest(typed, &mut ["normalize", "length", "Sample", "x"].into_iter());
        assert_eq!(meant("normalise"), Some("normalize"));
        assert_eq!(meant("lenght"), Some("length"));
        assert_eq!(meant("sample"), Some("Sample"));
        assert_eq!(meant("y"), None);
        assert_eq!(meant("albedo"), None);
    }
}
