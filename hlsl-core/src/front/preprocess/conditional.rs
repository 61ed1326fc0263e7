//! Carries out `#if`, `#ifdef`, `#elif`, `#else` and `#endif`, and recognises include guards.
//!
//! A group is the text between two of these directives. At most one group of a conditional is read, and the others are
//! skipped without making tokens. A conditional must close in the file that opened it.

use super::macros::DirectiveError;
use super::token::{Token, TokenKind};
use super::{Preprocessor, Reader, arithmetic};
use crate::base::source::Span;
use crate::base::symbol::{Symbol, word};

/// The conditionals that are open in one file.
#[derive(Default)]
pub(super) struct Conditionals {
    open: Vec<Conditional>,
    guard: Guard,
}

struct Conditional {
    span: Span,
    /// One of its groups has been taken, so the rest are skipped.
    has_taken_group: bool,
    has_else: bool,
}

/// How well the file so far fits the pattern of an include guard: `#ifndef NAME ... #endif` with nothing outside.
#[derive(Clone, Copy, Default)]
enum Guard {
    #[default]
    NothingRead,
    Inside(Symbol),
    Closed(Symbol),
    Absent,
}

impl Conditionals {
    /// Records that `token` was read. A token outside the `#ifndef` shows that the file has no guard.
    pub fn note_token(&mut self, token: &Token) {
        if matches!(self.guard, Guard::NothingRead | Guard::Closed(_)) && !token.is(TokenKind::End) {
            self.guard = Guard::Absent;
        }
    }

    /// The macro that, while it is defined, makes the whole file empty.
    pub fn guard(&self) -> Option<Symbol> {
        if let Guard::Closed(name) = self.guard { Some(name) } else { None }
    }

    pub fn unclosed(&self) -> Option<Span> {
        self.open.last().map(|conditional| conditional.span)
    }

    /// Handles an `#elif`, `#else` or `#endif`. Returns whether the text after it may be read.
    fn next_group(&mut self, name: &Token, span: Span) -> Result<bool, DirectiveError> {
        let is_outermost = self.open.len() == 1;
        let Some(conditional) = self.open.last_mut() else {
            return DirectiveError::at(span, "there is no `#if` before this");
        };
        if is_outermost {
            self.guard = match self.guard {
                Guard::Inside(guard) if name.is_word(word::ENDIF) => Guard::Closed(guard),
                _ => Guard::Absent,
            };
        }
        if name.is_word(word::ENDIF) {
            self.open.pop();
            return Ok(true);
        }
        if conditional.has_else {
            return DirectiveError::at(span, "only `#endif` may follow the `#else` of this conditional");
        }
        conditional.has_else = name.is_word(word::ELSE);
        Ok(!conditional.has_taken_group)
    }
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(
        &mut self,
        name: &Token,
        span: Span,
        reader: &mut Reader,
    ) -> Result<(), DirectiveError> {
        if name.is_word(word::IFNDEF) {
            match reader.conditionals.guard {
                Guard::NothingRead => {
                    reader.conditionals.guard = Guard::Inside(reader.lexer.clone().next_in_line(self.symbols).symbol);
                }
                _ => reader.conditionals.note_token(name),
            }
        }
        reader.conditionals.open.push(Conditional { span, has_taken_group: false, has_else: false });
        if self.takes_group(name, span, reader) { Ok(()) } else { self.skip_groups(reader) }
    }

    /// Handles an `#elif`, `#else` or `#endif` that ends a group that was read.
    pub(super) fn end_group(&mut self, name: &Token, span: Span, reader: &mut Reader) -> Result<(), DirectiveError> {
        if reader.conditionals.next_group(name, span)? { Ok(()) } else { self.skip_groups(reader) }
    }

    /// Skips groups until one is taken or the `#endif` is reached.
    fn skip_groups(&mut self, reader: &mut Reader) -> Result<(), DirectiveError> {
        let mut depth = 0;
        while !self.has_stopped && reader.lexer.skip_to_directive() {
            let name = reader.lexer.next_in_line(self.symbols);
            match name.symbol {
                word::IF | word::IFDEF | word::IFNDEF => depth += 1,
                word::ENDIF if depth > 0 => depth -= 1,
                word::ELIF | word::ELIFDEF | word::ELIFNDEF | word::ELSE | word::ENDIF if depth == 0 => {
                    let is_candidate = reader.conditionals.next_group(&name, name.span)?;
                    if is_candidate && (name.is_word(word::ENDIF) || self.takes_group(&name, name.span, reader)) {
                        break;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the group after the directive `name` is taken. After an error in a condition, no group is.
    fn takes_group(&mut self, name: &Token, span: Span, reader: &mut Reader) -> bool {
        let holds = match name.symbol {
            word::ELSE => Ok(true),
            word::IF | word::ELIF => self.condition(span, reader),
            _ => {
                let is_wanted = matches!(name.symbol, word::IFDEF | word::ELIFDEF);
                self.macro_name(span, reader).map(|name| self.macros.is_defined(name.symbol) == is_wanted)
            }
        };
        if let Some(conditional) = reader.conditionals.open.last_mut() {
            conditional.has_taken_group = !matches!(holds, Ok(false));
        }
        holds.unwrap_or_else(|fault| {
            self.error(fault.span, fault.message);
            false
        })
    }

    fn condition(&mut self, span: Span, reader: &mut Reader) -> Result<bool, DirectiveError> {
        let line = reader.lexer.rest_of_line(self.symbols);
        self.push_pending(&line, line.last().map_or(span, |last| last.span));
        let (mut tokens, mut fault) = (Vec::with_capacity(line.len() + 1), None);
        while !matches!(tokens.last(), Some(Token { kind: TokenKind::End, .. })) {
            let token = self.next_expanded(reader);
            match self.resolve_query(token, reader) {
                Ok(token) => tokens.push(token),
                Err(first) => fault = fault.or(Some(first)),
            }
        }
        fault.map_or_else(|| arithmetic::evaluate(&tokens, self.symbols), Err)
    }

    /// Replaces `defined(NAME)` or `__has_include(...)` by `true` or `false`. Any other token is returned as it is.
    fn resolve_query(&mut self, token: Token, reader: &mut Reader) -> Result<Token, DirectiveError> {
        let answer = if token.is_word(word::DEFINED) {
            let is_enclosed = self.take(TokenKind::OpenParen, reader).is_some();
            match self.take(TokenKind::Word, reader) {
                Some(name) if !is_enclosed || self.take(TokenKind::CloseParen, reader).is_some() => {
                    self.macros.is_defined(name.symbol)
                }
                _ => return DirectiveError::at(token.span, "`defined` takes the name of one macro"),
            }
        } else if token.is_word(word::HAS_INCLUDE) {
            self.has_include(&token, reader)?
        } else if token.is(TokenKind::Invalid) && !self.has_stopped {
            return Err(self.report_stray(&token));
        } else {
            return Ok(token);
        };
        Ok(Token { symbol: if answer { word::TRUE } else { word::FALSE }, ..token })
    }

    fn has_include(&mut self, name: &Token, reader: &mut Reader) -> Result<bool, DirectiveError> {
        let mut argument = Vec::new();
        let is_open = self.take(TokenKind::OpenParen, reader).is_some();
        while is_open && let Some(token) = self.take_if(|token| !token.is(TokenKind::CloseParen), reader) {
            argument.push(token);
        }
        if !is_open || self.take(TokenKind::CloseParen, reader).is_none() {
            return DirectiveError::at(name.span, "`__has_include` takes the name of a file in parentheses");
        }
        let header = self.computed_header_name(&argument, name.span, reader)?;
        Ok(self.count_search(&header) && self.headers.find(&header).is_ok())
    }

    fn take(&mut self, kind: TokenKind, reader: &mut Reader) -> Option<Token> {
        self.take_if(|token| token.is(kind), reader)
    }

    /// Takes the condition's next token without expanding it, if `is_wanted` accepts it.
    fn take_if(&mut self, is_wanted: impl Fn(&Token) -> bool, reader: &mut Reader) -> Option<Token> {
        let token = self.next_unexpanded(reader);
        if is_wanted(&token) && !token.is(TokenKind::End) {
            return Some(token);
        }
        self.expander.pending.push(token);
        None
    }
}
