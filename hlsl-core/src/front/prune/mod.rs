//! Shares the work on headers between compilations: a program's tokens go in, and come out without the functions that
//! nothing names and that an earlier compilation has found faultless.
//!
//! Engines include the same large headers in every shader, and each shader calls a small part of them. The rest is
//! parsed and checked only to report its mistakes, and once is enough for that. A function that is left out has no
//! effect on the module or its reflection, so neither depends on what was compiled before.

mod fingerprint;
mod outline;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use self::fingerprint::Fingerprint;
use self::outline::Function;
use crate::base::diagnostic::Reports;
use crate::base::handle::table;
use crate::base::limits;
use crate::base::order::Order;
use crate::base::source::Sources;
use crate::base::symbol::{Symbol, Symbols};
use crate::front::preprocess::{OrderPragma, Tokens};
use crate::options::Options;

/// The functions that drew no error and no warning in earlier compilations, which later ones need not check again.
#[doc(hidden)]
#[derive(Default)]
pub struct CheckedFunctions(Mutex<FxHashSet<Fingerprint>>);

impl CheckedFunctions {
    /// The set is whole between any two calls of its methods, so a poisoned lock is safe to take.
    fn lock(&self) -> MutexGuard<'_, FxHashSet<Fingerprint>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One program, with the functions that could be left out of it.
pub(crate) struct Pruner<'a> {
    program: &'a Tokens,
    checked: &'a CheckedFunctions,
    symbol_count: usize,
    /// Those that have been checked, in the order of the source.
    known: Vec<Function>,
    /// Those that have not.
    new: Vec<Function>,
}

impl<'a> Pruner<'a> {
    pub fn new(program: &'a Tokens, checked: &'a CheckedFunctions, symbols: &Symbols, options: &Options) -> Self {
        let functions = outline::functions(&program.list, symbols, options);
        let fingerprints = checked.lock();
        let (known, new) = functions.into_iter().partition(|function| fingerprints.contains(&function.fingerprint));
        Self { program, checked, symbol_count: symbols.len(), known, new }
    }

    /// The program without the checked functions that neither its other tokens nor `entry_points` name. It is `None`
    /// if there is no such function.
    pub fn prune(&self, entry_points: &[Symbol]) -> Option<Tokens> {
        let unnamed = self.unnamed(entry_points);
        if unnamed.is_empty() {
            return None;
        }
        let mut pruned = Tokens { list: Vec::new(), matrix_orders: Vec::new() };
        let mut pragmas = self.program.matrix_orders.as_slice();
        for kept in between(&unnamed, self.program.list.len()) {
            while let [pragma, later @ ..] = pragmas
                && pragma.from_token < kept.end
            {
                let from_token = pruned.list.len() + pragma.from_token.saturating_sub(kept.start);
                pruned.matrix_orders.push(OrderPragma { from_token, order: pragma.order });
                pragmas = later;
            }
            pruned.list.extend_from_slice(&self.program.list[kept]);
        }
        Some(pruned)
    }

    /// The tokens of each checked function that is not named, in order. All functions of one name stay or go together,
    /// so no call can come to mean another overload.
    fn unnamed(&self, entry_points: &[Symbol]) -> Vec<Range<usize>> {
        // The functions of each name that is not named so far, as linked lists of positions in `known`.
        let (mut first, mut next) = (table(None, self.symbol_count), Vec::with_capacity(self.known.len()));
        let (first, mut all) = (first.as_mut_slice(), Vec::with_capacity(self.known.len()));
        for (position, function) in self.known.iter().enumerate() {
            next.push(first[function.name.0 as usize].replace(position));
            all.push(function.tokens.clone());
        }
        let mut unread = between(&all, self.program.list.len());
        let keep = |mut link: Option<usize>, unread: &mut Vec<Range<usize>>| {
            while let Some(position) = link {
                unread.push(all[position].clone());
                link = next[position];
            }
        };
        for name in entry_points {
            keep(first[name.0 as usize].take(), &mut unread);
        }
        while let Some(range) = unread.pop() {
            let mut tokens = &self.program.list[range];
            while let [token, rest @ ..] = tokens {
                if let link @ Some(_) = &mut first[token.symbol.0 as usize] {
                    keep(link.take(), &mut unread);
                }
                tokens = rest;
            }
        }
        self.known.iter().filter(|it| first[it.name.0 as usize].is_some()).map(|it| it.tokens.clone()).collect()
    }

    /// Remembers the new functions that none of `reports` points into. Call it when the program has been checked.
    pub fn remember(self, sources: &Sources, reports: &Reports) {
        // A report in a file that a function includes lies outside the function's own text, so the `#include` counts.
        let includes = sources.files.iter().map(|(_, file)| file.included_at);
        let spans = reports.list.iter().map(|report| report.span).chain(includes);
        let mut places: Vec<_> = spans.map(|span| sources.outermost(span).start).collect();
        places.order();
        let is_faultless = |function: &Function| {
            let start = sources.outermost(self.program.list[function.tokens.start].span).start;
            let end = self.program.list[function.tokens.end - 1].span.end;
            start < end && places.get(places.partition_point(|&place| place < start)).is_none_or(|&place| place >= end)
        };
        // A report in a template may be due to any function that calls it.
        if self.known.iter().chain(&self.new).any(|function| function.is_template && !is_faultless(function)) {
            return;
        }
        let mut fingerprints = self.checked.lock();
        if fingerprints.len() > limits::CHECKED_FUNCTIONS {
            fingerprints.clear();
        }
        for function in self.new.iter().filter(|function| is_faultless(function)) {
            fingerprints.insert(function.fingerprint);
        }
    }
}

/// What is left of `0..length` without `ranges`, which are in order and do not overlap.
fn between(ranges: &[Range<usize>], length: usize) -> Vec<Range<usize>> {
    let (mut rest, mut start) = (Vec::new(), 0);
    for range in ranges {
        if start < range.start {
            rest.push(start..range.start);
        }
        start = range.end;
    }
    rest.push(start..length);
    rest
}
