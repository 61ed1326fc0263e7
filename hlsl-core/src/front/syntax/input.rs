//! The parser's input: a position in the tokens, with a reference to the state that all rules share.
//!
//! Reading never moves past the final `End` token, so a rule may look ahead without checking bounds. Every rule that
//! recurses goes through [`Input::nested`], which enforces `limits::NESTING`.

use std::cell::{Cell, RefCell, RefMut};
use std::iter::{Copied, Enumerate};
use std::slice;

use nom::{IResult, Needed};

use super::ast::Name;
use super::error::{Error, Expected};
use super::scopes::Scopes;
use crate::base::diagnostic::Reports;
use crate::base::limits;
use crate::base::source::{Sources, Span};
use crate::base::symbol::{Symbol, Symbols, word};
use crate::front::preprocess::{OrderPragma, Token, TokenKind, Tokens};
use crate::gpu::layout::MatrixOrder;
use crate::options::LanguageVersion;

/// The result of a rule: the input that is left, and what was parsed.
pub(super) type Parsed<'a, T> = IResult<Input<'a>, T, Error>;

/// The state that all rules share.
pub(super) struct Context<'a> {
    tokens: &'a [Token],
    matrix_orders: &'a [OrderPragma],
    pub version: LanguageVersion,
    pub sources: &'a Sources,
    pub symbols: &'a Symbols,
    pub scopes: Scopes<'a>,
    reports: RefCell<Reports>,
    /// The greatest depth of the tree since `Input::start_measuring`.
    deepest: Cell<u32>,
    /// Parsing has given up, so no more errors are reported.
    pub has_stopped: Cell<bool>,
}

impl<'a> Context<'a> {
    pub fn new(
        tokens: &'a Tokens,
        version: LanguageVersion,
        sources: &'a Sources,
        symbols: &'a Symbols,
        reports: Reports,
    ) -> Self {
        Self {
            tokens: &tokens.list,
            matrix_orders: &tokens.matrix_orders,
            version,
            sources,
            symbols,
            scopes: Scopes::new(symbols),
            reports: RefCell::new(reports),
            deepest: Cell::new(0),
            has_stopped: Cell::new(false),
        }
    }

    pub fn into_reports(self) -> Reports {
        self.reports.into_inner()
    }
}

/// A position in the tokens. It is small and `Copy`, because every rule takes one and returns one.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub context: &'a Context<'a>,
    /// The index of the current token, which never passes `end`. The token at `end` can still be looked at.
    at: u32,
    end: u32,
    /// How many nested constructs are open.
    depth: u32,
}

impl<'a> Input<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self { context, at: 0, end: context.tokens.len() as u32 - 1, depth: 0 }
    }

    pub fn token(self) -> &'a Token {
        &self.context.tokens[self.at as usize]
    }

    pub fn next(self) -> Self {
        Self { at: self.at + (self.at < self.end) as u32, ..self }
    }

    pub fn previous(self) -> &'a Token {
        &self.context.tokens[(self.at - (self.at > 0) as u32) as usize]
    }

    pub fn kind(self) -> TokenKind {
        self.context.tokens[self.at as usize].kind
    }

    pub fn symbol(self) -> Symbol {
        self.context.tokens[self.at as usize].symbol
    }

    pub fn span(self) -> Span {
        self.context.tokens[self.at as usize].span
    }

    pub fn is(self, kind: TokenKind) -> bool {
        self.context.tokens[self.at as usize].kind as u8 == kind as u8
    }

    pub fn is_word(self, word: Symbol) -> bool {
        self.context.tokens[self.at as usize].symbol.0 == word.0
    }

    /// Whether the current token is a word that a shader may use as a name.
    pub fn is_name(self) -> bool {
        let token = &self.context.tokens[self.at as usize];
        token.is(TokenKind::Word) && !word::is_reserved(token.symbol)
    }

    pub fn text(self) -> &'a str {
        self.token().text(self.context.symbols)
    }

    /// The index of the current token, counted from the start of the program.
    pub fn index(self) -> u32 {
        self.at
    }

    pub fn at_index(self, at: u32) -> Self {
        Self { at, ..self }
    }

    /// The span from `start` to the last token that was read.
    pub fn span_from(self, start: Span) -> Span {
        self.context.sources.join(start, self.previous().span)
    }

    /// The order that `#pragma pack_matrix` sets at this position, if any.
    pub fn matrix_order(self) -> Option<MatrixOrder> {
        let pragmas = self.context.matrix_orders;
        if pragmas.is_empty() {
            return None;
        }
        let passed = pragmas.partition_point(|pragma| pragma.from_token <= self.at as usize);
        pragmas[..passed].last().map(|pragma| pragma.order)
    }

    pub fn reports(self) -> RefMut<'a, Reports> {
        self.context.reports.borrow_mut()
    }

    /// Fails without reporting, so that an `opt` around the rule may still go on.
    pub fn expected<T>(self, expected: Expected) -> Result<T, nom::Err<Error>> {
        Err(nom::Err::Error(Error { at: self.at, expected }))
    }

    /// Reports `message` at once, and fails in a way that no `opt` recovers from.
    pub fn refuse<T>(self, span: Span, message: impl Into<String>) -> Result<T, nom::Err<Error>> {
        self.reports().error(span, message);
        Err(nom::Err::Failure(Error { at: self.at, expected: Expected::Reported }))
    }

    /// Consumes the current token, which must be of this kind.
    pub fn consume(self, kind: TokenKind) -> Result<Self, nom::Err<Error>> {
        if self.is(kind) { Ok(self.next()) } else { self.expected(Expected::Token(kind)) }
    }

    /// Runs `rule` one level deeper in the tree.
    pub fn nested<T>(self, rule: fn(Input<'a>) -> Parsed<'a, T>) -> Parsed<'a, T> {
        let depth = self.depth + 1;
        if depth > self.context.deepest.get() {
            self.record_depth(depth)?;
        }
        let mut result = rule(Self { depth, ..self });
        if let Ok((rest, _)) = &mut result {
            rest.depth = self.depth;
        }
        result
    }

    /// Starts to measure the depth of an operand. Each suffix, such as `.x` or `[i]`, deepens the tree without
    /// recursion, so `nested` alone would miss it. Returns the value to pass to `stop_measuring`.
    pub fn start_measuring(self) -> u32 {
        self.context.deepest.replace(self.depth)
    }

    /// Records that a suffix puts everything since `start_measuring` one level deeper.
    pub fn deepen(self) -> Result<(), nom::Err<Error>> {
        self.record_depth(self.context.deepest.get() + 1)
    }

    pub fn stop_measuring(self, outer: u32) {
        if outer > self.context.deepest.get() {
            self.context.deepest.set(outer);
        }
    }

    fn record_depth(self, depth: u32) -> Result<(), nom::Err<Error>> {
        if depth as usize > limits::NESTING {
            self.context.has_stopped.set(true);
            return self.refuse(self.span(), format!("the code is nested more than {} deep", limits::NESTING));
        }
        self.context.deepest.set(depth);
        Ok(())
    }

    fn tokens(self) -> &'a [Token] {
        &self.context.tokens[self.at as usize..self.end as usize]
    }
}

/// A parser for one token of this kind.
pub(super) fn token<'a>(kind: TokenKind) -> impl Fn(Input<'a>) -> Parsed<'a, Span> {
    move |input| Ok((input.consume(kind)?, input.span()))
}

/// A parser for one word.
pub(super) fn keyword<'a>(word: Symbol) -> impl Fn(Input<'a>) -> Parsed<'a, Span> {
    move |input| {
        if input.is_word(word) { Ok((input.next(), input.span())) } else { input.expected(Expected::Word(word)) }
    }
}

pub(super) fn name(input: Input<'_>) -> Parsed<'_, Name> {
    if input.is_name() { any_word(input) } else { input.expected(Expected::Name) }
}

/// Parses any word as a name, even a keyword. Attributes and semantics may be named like keywords.
pub(super) fn any_word(input: Input<'_>) -> Parsed<'_, Name> {
    match *input.token() {
        Token { kind: TokenKind::Word, symbol, span, .. } => Ok((input.next(), Name { symbol, span })),
        _ => input.expected(Expected::Name),
    }
}

impl<'a> nom::Input for Input<'a> {
    type Item = Token;
    type Iter = Copied<slice::Iter<'a, Token>>;
    type IterIndices = Enumerate<Self::Iter>;

    fn input_len(&self) -> usize {
        (self.end - self.at) as usize
    }

    fn take(&self, index: usize) -> Self {
        Self { end: self.at + index as u32, ..*self }
    }

    fn take_from(&self, index: usize) -> Self {
        self.at_index(self.at + index as u32)
    }

    fn take_split(&self, index: usize) -> (Self, Self) {
        (self.take_from(index), self.take(index))
    }

    fn position<P: Fn(Token) -> bool>(&self, predicate: P) -> Option<usize> {
        self.iter_elements().position(predicate)
    }

    fn iter_elements(&self) -> Self::Iter {
        self.tokens().iter().copied()
    }

    fn iter_indices(&self) -> Self::IterIndices {
        self.iter_elements().enumerate()
    }

    fn slice_index(&self, count: usize) -> Result<usize, Needed> {
        if count <= self.input_len() { Ok(count) } else { Err(Needed::new(count - self.input_len())) }
    }
}
