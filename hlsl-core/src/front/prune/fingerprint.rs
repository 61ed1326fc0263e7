//! Hashes declarations, so that one is known again in another program, wherever its names mean the same.
//!
//! A name counts as the fingerprints of all its declarations so far. So a function's fingerprint changes with whatever
//! it uses, at any depth, and not with the order of unrelated headers.

use crate::base::symbol::{Symbol, Symbols, word};
use crate::front::preprocess::Token;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(pub u64);

/// An odd number whose bits look random.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

impl Fingerprint {
    /// One of the two must look random, since this cannot tell `2, 0` from `3, 1`.
    pub fn with(self, other: Self) -> Self {
        Self((self.0 ^ self.0 >> 29 ^ other.0).wrapping_mul(MULTIPLIER))
    }
}

/// What is known of some tokens, or of the declarations of a name.
#[derive(Clone, Copy)]
pub(super) struct Digest {
    pub fingerprint: Fingerprint,
    /// They may instantiate a template. An instance is made at its first use, which so matters to the later ones.
    pub uses_template: bool,
    /// They have a keyword with which a function could be needed, or have an effect, though nothing names it.
    pub has_keyword: bool,
}

impl Digest {
    pub const fn of(value: u64) -> Self {
        Self { fingerprint: Fingerprint(value), uses_template: false, has_keyword: false }
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            fingerprint: self.fingerprint.with(other.fingerprint),
            uses_template: self.uses_template | other.uses_template,
            has_keyword: self.has_keyword | other.has_keyword,
        }
    }
}

/// The digest of each symbol at one point of the program.
pub(super) struct Names(Box<[Digest]>);

impl Names {
    pub fn new(symbols: &Symbols) -> Self {
        use word::*;
        let mut digests: Box<[_]> = symbols.table_of_hashes(Digest::of(0), |hash| Digest::of((hash as u64) << 8));
        digests[TEMPLATE.0 as usize].uses_template = true;
        for keyword in [STRUCT, CLASS, INTERFACE, ENUM, CBUFFER, TBUFFER, TYPEDEF, USING, OPERATOR, EXPORT, UNIFORM] {
            digests[keyword.0 as usize].has_keyword = true;
        }
        Self(digests)
    }

    pub fn digest(&self, mut tokens: &[Token]) -> Digest {
        let (mut state, mut uses_template, mut has_keyword) = (0u64, false, false);
        while let [token, rest @ ..] = tokens {
            let name = &self.0[token.symbol.0 as usize];
            state = Fingerprint(state).with(Fingerprint(name.fingerprint.0 ^ token.kind as u64)).0;
            uses_template |= name.uses_template;
            has_keyword |= name.has_keyword;
            tokens = rest;
        }
        Digest { fingerprint: Fingerprint(state), uses_template, has_keyword }
    }

    pub fn declare(&mut self, name: Symbol, declaration: Digest) {
        let known = &mut self.0[name.0 as usize];
        *known = known.with(Digest { has_keyword: false, ..declaration });
    }
}
