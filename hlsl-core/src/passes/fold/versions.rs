//! Finds a member of a struct that has been through a long chain of `Insert`s, without walking the chain.
//!
//! Each `Insert` has a tree from the digits of a member's index to the last `Insert` of that member. It shares all but
//! one path with the tree of the struct that it changes.

use rustc_hash::FxHashMap;

use crate::ir::{InstId, Value};

const DIGIT_BITS: u32 = 3;
/// Enough for [`crate::base::limits::TYPE_SCALARS`] members.
const DIGITS: u32 = 8;
const EMPTY: u32 = u32::MAX;

/// The numbers of further nodes, or at the last digit those of instructions.
type Node = [u32; 1 << DIGIT_BITS];

#[derive(Default)]
pub(super) struct Versions {
    nodes: Vec<Node>,
    versions: FxHashMap<InstId, Version>,
}

#[derive(Clone, Copy)]
struct Version {
    root: u32,
    /// The struct at the start of the chain.
    original: Value,
}

pub(super) enum Member {
    Inserted(InstId),
    /// It is still that of this struct.
    Of(Value),
}

fn digit(index: u32, place: u32) -> usize {
    (index >> (place * DIGIT_BITS)) as usize % (1 << DIGIT_BITS)
}

impl Versions {
    /// Notes that `insert` changes the member of `whole` at `index`.
    pub fn add(&mut self, insert: InstId, whole: Value, index: u32) {
        let known = if let Value::Inst(inst) = whole { self.versions.get(&inst).copied() } else { None };
        let Version { root: mut old, original } = known.unwrap_or(Version { root: EMPTY, original: whole });
        self.versions.insert(insert, Version { root: self.nodes.len() as u32, original });
        for place in (0..DIGITS).rev() {
            let mut node = if old == EMPTY { [EMPTY; 1 << DIGIT_BITS] } else { self.nodes[old as usize] };
            let next = if place == 0 { insert.0 } else { self.nodes.len() as u32 + 1 };
            old = std::mem::replace(&mut node[digit(index, place)], next);
            self.nodes.push(node);
        }
    }

    pub fn find(&self, insert: InstId, index: u32) -> Member {
        let Version { root: mut node, original } = self.versions[&insert];
        for place in (0..DIGITS).rev() {
            node = self.nodes[node as usize][digit(index, place)];
            if node == EMPTY {
                return Member::Of(original);
            }
        }
        Member::Inserted(InstId(node))
    }
}
