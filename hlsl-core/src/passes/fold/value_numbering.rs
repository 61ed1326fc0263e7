//! Value numbering: finds an instruction in scope that already computes what is asked for.
//!
//! It is a hash table whose buckets are stacks, so leaving a region only pops what the region pushed.

use crate::base::handle::table;
use crate::ir::{InstId, Op, Type, Value};

const END: u32 = u32::MAX;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) struct Numbering {
    /// The newest entry of each bucket. Their number is a power of two.
    heads: Box<[u32]>,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    inst: InstId,
    hash: u32,
    older: u32,
}

/// The instructions with one hash, newest first.
pub(super) struct Candidates<'n> {
    entries: &'n [Entry],
    hash: u32,
    next: u32,
}

impl Iterator for Candidates<'_> {
    type Item = InstId;

    fn next(&mut self) -> Option<InstId> {
        while self.next != END {
            let entry = self.entries[self.next as usize];
            self.next = entry.older;
            if entry.hash == self.hash {
                return Some(entry.inst);
            }
        }
        None
    }
}

impl Numbering {
    pub fn with_room_for(count: usize) -> Self {
        Self { heads: table(END, count.next_power_of_two()).into(), entries: Vec::new() }
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    pub fn candidates(&self, hash: u32) -> Candidates<'_> {
        Candidates { entries: self.entries.as_slice(), hash, next: self.heads[self.bucket(hash)] }
    }

    pub fn insert(&mut self, hash: u32, inst: InstId) {
        if self.entries.len() > self.heads.len() {
            self.heads = table(END, self.heads.len() * 4).into();
            for entry in std::mem::take(&mut self.entries) {
                self.insert(entry.hash, entry.inst);
            }
        }
        let bucket = self.bucket(hash);
        let head = &mut self.heads[bucket];
        let older = *head;
        *head = self.entries.len() as u32;
        self.entries.push(Entry { inst, hash, older });
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, length: usize) {
        let mut index = self.entries.len();
        while index > length {
            index -= 1;
            let entry = self.entries.as_slice()[index];
            let bucket = self.bucket(entry.hash);
            self.heads[bucket] = entry.older;
        }
        self.entries.truncate(length);
    }
}

/// Operations that often share their operands hash apart. The rest are told apart by comparing.
///
/// The first operand's number is only added, and later ones count from it. So code that repeats itself walks through
/// the buckets in order, and a long function stays in the cache.
pub(super) fn hash(op: Op, ty: Type, mut operands: &[Value]) -> u32 {
    let code = match op {
        Op::Binary(op) => 1 + op as u32,
        Op::Math(op) => 32 + op as u32,
        Op::Extract(index) => index.wrapping_add(128),
        Op::Shuffle(picks) => u32::from_le_bytes(picks),
        Op::Descriptor(global) => global.0,
        _ => 0,
    };
    let (mut hash, mut anchor) = ((code as u64) << 32 | ty.0 as u64, 0);
    if let [Value::Inst(first), rest @ ..] = operands {
        (anchor, operands) = (first.0, rest);
    }
    while let [operand, rest @ ..] = operands {
        operands = rest;
        let key = if let Value::Inst(inst) = *operand { inst.0 as i64 - anchor as i64 } else { operand.key() as i64 };
        hash = (hash ^ (hash >> 29) ^ key as u64).wrapping_mul(MIXER);
    }
    ((hash.wrapping_mul(MIXER) >> 32) + anchor as u64) as u32
}
