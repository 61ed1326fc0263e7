//! Finds the rows of the intrinsic tables by name, through a hash table that is built at compile time.

use super::{Intrinsic, math, methods, system};

const TABLES: [&[Intrinsic]; 3] = [math::ROWS, system::ROWS, methods::ROWS];
const COUNT: usize = math::ROWS.len() + system::ROWS.len() + methods::ROWS.len();
const BUCKETS: usize = 1024;

/// Each bucket is a linked list of positions in `rows`, in order, which ends with `COUNT`.
struct Index {
    rows: [&'static Intrinsic; COUNT],
    first: [u16; BUCKETS],
    next: [u16; COUNT],
}

static INDEX: Index = {
    let mut index = Index { rows: [&math::SELECT; COUNT], first: [COUNT as u16; BUCKETS], next: [0; COUNT] };
    let (mut tables, mut position) = (TABLES.as_slice(), COUNT);
    while let [earlier @ .., table] = tables {
        let mut rows = *table;
        while let [earlier @ .., row] = rows {
            let bucket = bucket(row.name);
            position -= 1;
            index.rows[position] = row;
            index.next[position] = index.first[bucket];
            index.first[bucket] = position as u16;
            rows = earlier;
        }
        tables = earlier;
    }
    index
};

/// A name falls into the same bucket with and without `vk::`.
const fn bucket(name: &str) -> usize {
    let ([b'v', b'k', b':', b':', name @ ..] | name) = name.as_bytes();
    match name {
        [first, .., last] => (*first as usize * 97 + *last as usize * 13 + name.len() * 191) % BUCKETS,
        _ => 0,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static Intrinsic> {
    INDEX.rows.iter().copied()
}

/// The functions and methods that are called `name` or `vk::name`, in the order of the tables.
pub(crate) fn named(name: &str) -> Vec<&'static Intrinsic> {
    let (mut found, mut position) = (Vec::new(), INDEX.first[bucket(name)] as usize);
    while position < COUNT {
        let row = INDEX.rows[position];
        if row.name == name || row.name.strip_prefix("vk::") == Some(name) {
            found.push(row);
        }
        position = INDEX.next[position] as usize;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_found_by_its_name_in_the_order_of_the_tables() {
        let rows = || TABLES.into_iter().flatten();
        for row in rows() {
            let name = row.name.trim_start_matches("vk::");
            let expected = rows().filter(|other| other.name.trim_start_matches("vk::") == name);
            assert_eq!(format!("{:?}", named(name)), format!("{:?}", expected.collect::<Vec<_>>()));
        }
        assert!(named("sine").is_empty());
    }
}
