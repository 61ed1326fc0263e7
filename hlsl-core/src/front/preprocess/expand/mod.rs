//! Expands macros: the name of a macro and its arguments go in, and the tokens that replace them come out.
//!
//! The replacement is pushed as a frame of pending tokens and read again, so only arguments need recursion. Until a
//! read goes past that frame the macro is active, and its own name does not expand.

mod arguments;
mod pending;
mod substitute;

use std::rc::Rc;

use self::arguments::{Argument, Call};
use self::pending::{Frame, Pending};
use super::lexer::Lexer;
use super::literal::{quote, unquote};
use super::macros::{Macro, MacroKind, state};
use super::predefined::FEATURES;
use super::token::{Token, TokenKind, spell};
use super::{Preprocessor, Reader};
use crate::base::limits;
use crate::base::source::{Expansion, ExpansionId, Span};
use crate::base::symbol::word;
use crate::options::Options;

#[derive(Default)]
pub(super) struct Expander {
    pub pending: Pending,
    /// The lists of arguments of finished calls, for new ones to use.
    spare_arguments: Vec<Vec<Argument>>,
    /// How many expansions are under way.
    depth: usize,
    /// The work done so far, which `limits::MACRO_TOKENS` bounds.
    work: usize,
    /// What `work` was when the outermost expansion began.
    work_before_use: usize,
    /// The next value of `__COUNTER__`.
    counter: u32,
    expands_before_pasting: bool,
    /// A macro's arguments are being read from the file.
    pub in_arguments: bool,
}

impl Expander {
    pub fn new(options: &Options) -> Self {
        Self { expands_before_pasting: options.legacy_macro_expansion, ..Self::default() }
    }
}

impl Preprocessor<'_> {
    /// The next token, with no macro expanded.
    pub(super) fn next_unexpanded(&mut self, reader: &mut Reader) -> Token {
        while let [.., frame] = self.expander.pending.frames.as_mut_slice() {
            let tokens = frame.tokens.as_slice();
            if frame.at == tokens.len() {
                self.pop_frame();
                continue;
            }
            let mut token = tokens[frame.at];
            frame.at += 1;
            if self.macros.is_active(token.symbol) {
                token.flags |= Token::NO_EXPAND;
            }
            return token;
        }
        self.next_in_file(reader)
    }

    fn pop_frame(&mut self) {
        let Some(Frame { tokens, name, .. }) = self.expander.pending.frames.pop() else { return };
        self.expander.pending.recycle(tokens);
        if name.0 != word::NONE.0 {
            self.macros.set_active(name, false);
            self.expander.depth -= 1;
        }
    }

    pub(super) fn next_expanded(&mut self, reader: &mut Reader) -> Token {
        loop {
            let token = self.next_unexpanded(reader);
            if !self.macros.is_defined(token.symbol) || !self.expand(token, reader) {
                return token;
            }
        }
    }

    /// Pushes `tokens` to be read next, followed by an `End` token at `end`.
    pub(super) fn push_pending(&mut self, tokens: &[Token], end: Span) {
        let mut list = self.expander.pending.new_list();
        list.extend_from_slice(tokens);
        list.push(Token::new(TokenKind::End, end));
        self.expander.pending.frames.push(Frame { tokens: list, at: 0, name: word::NONE });
    }

    /// Expands the macros in `tokens` alone, so that a macro at their end cannot take arguments from what follows.
    pub(super) fn expand_all(&mut self, tokens: &[Token], end: Span, reader: &mut Reader) -> Vec<Token> {
        let mut expanded = Vec::with_capacity(tokens.len());
        self.push_pending(tokens, end);
        self.expand_pending(&mut expanded, reader);
        expanded
    }

    /// Expands pending tokens onto `output`, up to an `End` token.
    fn expand_pending(&mut self, output: &mut Vec<Token>, reader: &mut Reader) {
        loop {
            self.copy_plain_tokens(output);
            let token = self.next_unexpanded(reader);
            if token.is(TokenKind::End) {
                return;
            }
            if !self.macros.is_defined(token.symbol) || !self.expand(token, reader) {
                output.push(token);
            }
        }
    }

    /// Moves the innermost frame's next tokens to `output`, as far as none of them names a macro.
    fn copy_plain_tokens(&mut self, output: &mut Vec<Token>) {
        let [.., frame] = self.expander.pending.frames.as_mut_slice() else { return };
        let (tokens, states) = (frame.tokens.as_slice(), self.macros.states(self.symbols.len()));
        let mut at = frame.at;
        while at < tokens.len() {
            match tokens[at] {
                Token { kind: TokenKind::Word, symbol, .. } => {
                    states[symbol.0 as usize] |= state::CONSULTED;
                    if states[symbol.0 as usize] != state::CONSULTED {
                        break;
                    }
                }
                Token { kind: TokenKind::End, .. } => break,
                _ => {}
            }
            at += 1;
        }
        if at > frame.at {
            output.extend_from_slice(&tokens[frame.at..at]);
            frame.at = at;
        }
    }

    /// Replaces the macro call that starts with `name` by pending tokens. Returns false if `name` starts no call.
    pub(super) fn expand(&mut self, name: Token, reader: &mut Reader) -> bool {
        let Some(definition) = self.macros.get(name.symbol) else { return false };
        if name.has(Token::NO_EXPAND) || self.has_stopped {
            return false;
        }
        let definition = Rc::clone(definition);
        if self.expander.depth == 0 {
            self.expander.work_before_use = self.expander.work;
        }
        let mut call =
            Call { span: name.span, expansion: ExpansionId::NONE, tokens: Vec::new(), arguments: Vec::new() };
        match definition.kind {
            MacroKind::Object => self.replace(&name, &definition, &mut call, reader),
            MacroKind::HasInclude => return false,
            MacroKind::Function { .. } | MacroKind::Pragma | MacroKind::Feature if !self.eat_open_paren(reader) => {
                return false;
            }
            MacroKind::Function { parameters, is_variadic } => {
                call.tokens = self.expander.pending.new_list();
                call.arguments = self.expander.spare_arguments.pop().unwrap_or_default();
                let max_arguments = if is_variadic { parameters } else { usize::MAX };
                if self.read_arguments(&name, max_arguments, &mut call, reader)
                    && self.match_parameters(&name, &definition, &mut call)
                {
                    self.replace(&name, &definition, &mut call, reader);
                }
                call.arguments.clear();
                self.expander.spare_arguments.push(call.arguments);
                self.expander.pending.recycle(call.tokens);
            }
            MacroKind::Pragma => {
                if self.read_arguments(&name, 1, &mut call, reader) {
                    self.pragma_operator(&call, reader);
                }
            }
            MacroKind::Feature => {
                if self.read_arguments(&name, 1, &mut call, reader) {
                    let is_known = FEATURES.contains(&spell(&call.tokens, self.symbols).as_str());
                    let symbol = self.symbols.intern(if is_known { "1" } else { "0" });
                    self.expander.pending.push(Token { kind: TokenKind::Number, symbol, span: call.span, ..name });
                }
            }
            MacroKind::Line | MacroKind::File | MacroKind::Counter | MacroKind::IncludeLevel => {
                let token = self.dynamic_value(definition.kind, name);
                self.expander.pending.push(token);
            }
        }
        true
    }

    fn replace(&mut self, name: &Token, definition: &Macro, call: &mut Call, reader: &mut Reader) {
        self.enter_expansion(call.span);
        if definition.span.start != 0 && definition.has_own_tokens {
            call.expansion = self.sources.expansions.push(Expansion { name: name.symbol, call: call.span });
        }
        let mut tokens = self.substitute(definition, call, reader);
        if let [first, ..] = tokens.as_mut_slice() {
            *first = first.spaced_like(name);
        }
        self.macros.set_active(name.symbol, true);
        self.expander.pending.frames.push(Frame { tokens, at: 0, name: name.symbol });
    }

    fn enter_expansion(&mut self, span: Span) {
        self.expander.depth += 1;
        if self.expander.depth > limits::MACRO_DEPTH {
            self.stop(span, format!("macros are nested more than {} deep", limits::MACRO_DEPTH));
        }
    }

    /// Counts `work` towards the limits for one use of a macro and for the program, and stops past either.
    fn count_work(&mut self, work: usize, span: Span) {
        self.expander.work += work;
        if self.expander.work - self.expander.work_before_use > limits::MACRO_USE_TOKENS {
            self.stop(span, format!("macros expand to more than {} tokens in this one use", limits::MACRO_USE_TOKENS));
        } else if self.expander.work > limits::MACRO_TOKENS {
            self.stop(span, format!("macros expand to more than {} tokens", limits::MACRO_TOKENS));
        }
    }

    /// Consumes the next token if it is a `(`, which makes the name of a function-like macro a call.
    fn eat_open_paren(&mut self, reader: &mut Reader) -> bool {
        let next = match self.expander.pending.peek() {
            Some(next) => next,
            None => reader.lexer.clone().next(self.symbols),
        };
        next.is(TokenKind::OpenParen) && self.next_unexpanded(reader).is(TokenKind::OpenParen)
    }

    /// The value of `__FILE__`, `__LINE__`, `__INCLUDE_LEVEL__` or `__COUNTER__`.
    fn dynamic_value(&mut self, kind: MacroKind, name: Token) -> Token {
        let position = || self.sources.position(self.sources.outermost(name.span));
        let (kind, text) = match kind {
            MacroKind::File => {
                let path = position().map(|position| self.sources.path(position).to_string_lossy());
                (TokenKind::String, quote(&path.unwrap_or_default()))
            }
            MacroKind::Line => (TokenKind::Number, position().map_or(0, |position| position.line).to_string()),
            MacroKind::IncludeLevel => (TokenKind::Number, self.headers.open.len().saturating_sub(1).to_string()),
            _ => {
                self.expander.counter += 1;
                (TokenKind::Number, (self.expander.counter - 1).to_string())
            }
        };
        self.count_work(text.len(), name.span);
        Token { kind, symbol: self.symbols.intern(&text), ..name }
    }

    /// Carries out `_Pragma("...")`.
    fn pragma_operator(&mut self, call: &Call, reader: &mut Reader) {
        self.enter_expansion(call.span);
        let argument = self.expand_all(&call.tokens, call.span, reader);
        self.expander.depth -= 1;
        match argument[..] {
            [text] if text.is(TokenKind::String) => {
                let tokens = Lexer::all(&unquote(text.text(self.symbols)), call.span, self.symbols);
                self.count_work(tokens.len(), call.span);
                self.pragma(&tokens, reader);
            }
            _ => self.error(call.span, "`_Pragma` takes one string"),
        }
    }
}
