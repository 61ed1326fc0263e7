//! Finds the definitions of functions and methods in a program's tokens, by brackets alone and without parsing.
//!
//! Only plain definitions come out: those with no attribute, semantic or qualified name, which use no template of a
//! type or a variable. What has a form that is not known here is passed over, and so stays in the program.

use std::ops::Range;

use super::fingerprint::{Digest, Fingerprint, Names};
use crate::base::limits;
use crate::base::source::ExpansionId;
use crate::base::symbol::{Symbol, Symbols, word};
use crate::front::preprocess::{Token, TokenKind};
use crate::options::Options;

/// A definition that the program does not need unless it names it.
pub(super) struct Function {
    pub name: Symbol,
    pub tokens: Range<usize>,
    pub fingerprint: Fingerprint,
    pub is_template: bool,
}

pub(super) fn functions(tokens: &[Token], symbols: &Symbols, options: &Options) -> Vec<Function> {
    let everywhere = Digest::of((options.version as u64) << 1 | u64::from(options.native_16bit));
    let (namespaces, declared, definitions, found) = Default::default();
    let names = Names::new(symbols);
    let mut outliner = Outliner { tokens, at: 0, names, everywhere, namespaces, declared, definitions, found };
    outliner.program();
    outliner.found
}

struct Outliner<'a> {
    /// The last is an `End`, which `at` never passes.
    tokens: &'a [Token],
    at: usize,
    names: Names,
    /// What bears on code that does not name it: the options, each `using namespace`, and operators outside structs.
    everywhere: Digest,
    /// The path of each open namespace.
    namespaces: Vec<Digest>,
    /// The names that the current declaration may add to its namespace.
    declared: Vec<Symbol>,
    /// The functions that the current declaration defines.
    definitions: Vec<Definition>,
    found: Vec<Function>,
}

struct Definition {
    start: usize,
    /// Where its result type starts, which is after any `template <...>`.
    result: usize,
    /// Its first pair of parentheses.
    parameters: Range<usize>,
    body: Range<usize>,
}

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Place {
    in_struct: bool,
    depth: usize,
}

impl Outliner<'_> {
    fn program(&mut self) {
        loop {
            let (start, first) = (self.at, &self.tokens[self.at]);
            match first.kind {
                TokenKind::End => return,
                TokenKind::CloseBrace => {
                    self.namespaces.pop();
                    self.at += 1;
                }
                _ if first.is_word(word::NAMESPACE) && self.enter_namespace() => {}
                _ => {
                    self.declaration(Place { in_struct: false, depth: 0 });
                    self.finish_declaration(start);
                }
            }
        }
    }

    /// Returns false, and reads nothing, at an alias of a namespace.
    fn enter_namespace(&mut self) -> bool {
        let is_name = |token: &&Token| matches!(token.kind, TokenKind::Word | TokenKind::ColonColon);
        let open = self.at + self.tokens[self.at..].iter().take_while(is_name).count();
        if !self.tokens[open].is(TokenKind::OpenBrace) {
            return false;
        }
        self.namespaces.push(self.namespace().with(self.names.digest(&self.tokens[self.at..open])));
        self.at = open + 1;
        true
    }

    fn namespace(&self) -> Digest {
        self.namespaces.last().copied().unwrap_or(Digest::of(0))
    }

    /// Reads one declaration, or up to the `}` of what holds it.
    fn declaration(&mut self, place: Place) {
        let start = self.at;
        if self.tokens[start].is_word(word::TEMPLATE) {
            self.skip_template_parameters();
        }
        let (result, mut keyword, mut parameters) = (self.at, word::NONE, None::<Range<usize>>);
        loop {
            let token = &self.tokens[self.at];
            match (token.kind, token.symbol, &parameters) {
                (TokenKind::End | TokenKind::CloseBrace, ..) => return,
                (TokenKind::Semicolon, ..) => return self.at += 1,
                (TokenKind::OpenBrace, ..) if matches!(keyword, word::CBUFFER | word::TBUFFER) => {
                    return self.members(place);
                }
                (TokenKind::OpenBrace, _, Some(parameters)) => {
                    let (open, parameters) = (self.at, parameters.clone());
                    self.skip();
                    // After a struct that lacks its `;`, the struct's methods lie within what seems to be the head.
                    self.definitions.truncate(self.definitions.partition_point(|earlier| earlier.start < start));
                    return self.definitions.push(Definition { start, result, parameters, body: open..self.at });
                }
                (TokenKind::OpenBrace, ..) => {
                    let is_struct = matches!(keyword, word::STRUCT | word::CLASS | word::INTERFACE);
                    self.members(Place { in_struct: place.in_struct || is_struct, ..place });
                }
                (TokenKind::OpenParen, _, None) => {
                    let open = self.at;
                    self.skip();
                    parameters = Some(open..self.at);
                }
                (TokenKind::Assign, ..) => self.skip_value(),
                (_, word::TEMPLATE, _) => self.skip_template_parameters(),
                (_, word::STRUCT | word::CLASS | word::INTERFACE | word::ENUM | word::CBUFFER | word::TBUFFER, _) => {
                    keyword = if keyword == word::ENUM { keyword } else { token.symbol };
                    self.at += 1;
                }
                (TokenKind::Word, ..) if !place.in_struct && self.may_declare() => {
                    self.declared.push(token.symbol);
                    self.at += 1;
                }
                _ => self.skip(),
            }
        }
    }

    /// Reads the declarations between a pair of braces.
    fn members(&mut self, place: Place) {
        if place.depth == limits::NESTING {
            return self.skip();
        }
        self.at += 1;
        while !matches!(self.tokens[self.at].kind, TokenKind::End | TokenKind::CloseBrace) {
            self.declaration(Place { depth: place.depth + 1, ..place });
        }
        self.at += usize::from(self.tokens[self.at].is(TokenKind::CloseBrace));
    }

    /// Whether the current word stands where a declared name does, and not where a type does.
    fn may_declare(&self) -> bool {
        use TokenKind::*;
        let (before, after) = (self.tokens[self.at.saturating_sub(1)].kind, &self.tokens[self.at + 1]);
        match after.kind {
            Word => after.is_word(word::FINAL),
            _ if self.tokens[self.at].is_word(word::OPERATOR) => true,
            ColonColon | Greater | ShiftRight => false,
            Less => matches!(before, Word | Greater),
            _ => !matches!(before, Colon | Less),
        }
    }

    /// Skips one token, or from an opening bracket past the one that closes it.
    fn skip(&mut self) {
        let (mut rest, mut depth) = (&self.tokens[self.at..], 0);
        while let [token, after @ ..] = rest {
            match token.kind {
                TokenKind::OpenParen | TokenKind::OpenBracket | TokenKind::OpenBrace => depth += 1,
                TokenKind::CloseParen | TokenKind::CloseBracket | TokenKind::CloseBrace => depth -= 1,
                TokenKind::End => break,
                _ => {}
            }
            rest = after;
            if depth <= 0 {
                break;
            }
        }
        self.at = self.tokens.len() - rest.len();
    }

    fn skip_value(&mut self) {
        use TokenKind::*;
        while !matches!(self.tokens[self.at].kind, Comma | Semicolon | CloseBrace | End) {
            self.skip();
        }
    }

    /// Skips the keyword `template` and any `<...>` after it.
    fn skip_template_parameters(&mut self) {
        self.at += 1;
        let mut depth = 0;
        while depth > 0 || self.tokens[self.at].is(TokenKind::Less) {
            match self.tokens[self.at].kind {
                TokenKind::Less => depth += 1,
                TokenKind::Greater | TokenKind::ShiftRight => depth -= 1,
                TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::End => return,
                _ => {}
            }
            self.skip();
        }
    }

    /// Gives the declaration that began at `start` its fingerprint, and passes that on to its names and functions. A
    /// method sees all of its struct, so it takes the fingerprint of the whole.
    fn finish_declaration(&mut self, start: usize) {
        let (mut whole, mut from, first_found) = (self.everywhere.with(self.namespace()), start, self.found.len());
        for definition in &self.definitions {
            let name = definition.plain_name(self.tokens);
            let (head, body) = definition.digests(self.tokens, &self.names, name.is_some());
            let before = self.names.digest(&self.tokens[from..definition.start]);
            // A body that is no template's is checked where it stands, so a call of it instantiates nothing.
            let (is_template, end) = (definition.is_template(), definition.body.end);
            whole =
                whole.with(before).with(head).with(Digest { uses_template: body.uses_template && is_template, ..body });
            from = end;
            if let Some(name) = name.filter(|_| !(head.has_keyword || body.has_keyword || body.uses_template)) {
                let fingerprint = Fingerprint((definition.start - start) as u64);
                self.found.push(Function { name, tokens: definition.start..end, fingerprint, is_template });
            }
        }
        whole = whole.with(self.names.digest(&self.tokens[from..self.at]));
        if whole.uses_template {
            self.found.truncate(first_found);
        }
        for function in &mut self.found[first_found..] {
            function.fingerprint = whole.fingerprint.with(function.fingerprint);
        }
        let is_import = self.tokens[start].is_word(word::USING) && self.tokens[start + 1].is_word(word::NAMESPACE);
        if is_import || self.declared.contains(&word::OPERATOR) {
            self.everywhere = self.everywhere.with(whole);
        }
        while let Some(name) = self.declared.pop() {
            self.names.declare(name, whole);
        }
        self.definitions.clear();
    }
}

impl Definition {
    fn is_template(&self) -> bool {
        self.start < self.result
    }

    /// Those of its head and its body. A plain function template does not count as a use of a template, unless it has
    /// statics: the bodies of all instances are checked at the end of the program, whoever calls them first.
    fn digests(&self, tokens: &[Token], names: &Names, is_plain: bool) -> (Digest, Digest) {
        let body = &tokens[self.body.clone()];
        let (mut head_digest, body_digest) = (names.digest(&tokens[self.start..self.body.start]), names.digest(body));
        if self.is_template() && is_plain && !body.iter().any(|token| token.is_word(word::STATIC)) {
            let rest = names.digest(&tokens[self.start + 1..self.body.start]).with(body_digest);
            head_digest.uses_template = rest.uses_template || rest.has_keyword;
        }
        (head_digest, body_digest)
    }

    /// Its name, if it has the form `[template <...>] words name(...) [const] {...}`, and no macro has made it.
    fn plain_name(&self, tokens: &[Token]) -> Option<Symbol> {
        let [result @ .., name] = &tokens[self.result..self.parameters.start] else { return None };
        let (open, close) = (&tokens[self.body.start], &tokens[self.body.end - 1]);
        let is_plain = matches!(result, [.., Token { kind: TokenKind::Word, .. }])
            && result.iter().all(|token| matches!(token.kind, TokenKind::Word | TokenKind::ColonColon))
            && name.is(TokenKind::Word)
            && tokens[self.parameters.end..self.body.start].iter().all(|token| token.is_word(word::CONST))
            && [name, open, close].iter().all(|token| token.span.expansion == ExpansionId::NONE);
        is_plain.then_some(name.symbol)
    }
}
