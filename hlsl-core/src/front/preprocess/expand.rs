//! Expands macros: the name of a macro and its arguments go in, and the tokens that replace them come out.
//!
//! The replacement is pushed on a stack of pending tokens and read again, so only arguments need recursion. A
//! `MacroEnd` token lies under it. Until that is reached the macro is active, and its own name does not expand.

use std::ops::Range;
use std::rc::Rc;

use super::lexer::Lexer;
use super::literal::{quote, unquote};
use super::macros::{BodyToken, Macro, MacroKind, Role};
use super::predefined::FEATURES;
use super::token::{Token, TokenKind, spell};
use super::{Preprocessor, Reader};
use crate::base::limits;
use crate::base::source::{Expansion, ExpansionId, Span};
use crate::options::Options;

#[derive(Default)]
pub(super) struct Expander {
    /// The tokens to read before the file's next. The last is read first.
    pub pending: Vec<Token>,
    /// How many expansions are under way.
    depth: usize,
    /// The work done so far, which `limits::MACRO_TOKENS` bounds.
    work: usize,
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

/// One use of a macro.
struct Call {
    span: Span,
    expansion: ExpansionId,
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
}

struct Argument {
    /// The argument as it was written, as a range of `Call::tokens`.
    written: Range<usize>,
    /// The argument with its macros expanded, as a range of `Call::tokens`. It is computed on first use.
    expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    /// The next token, with no macro expanded.
    pub(super) fn next_unexpanded(&mut self, reader: &mut Reader) -> Token {
        while let Some(mut token) = self.expander.pending.pop() {
            if token.is(TokenKind::MacroEnd) {
                self.macros.set_active(token.symbol, false);
                self.expander.depth -= 1;
                continue;
            }
            if self.macros.is_active(token.symbol) {
                token.flags |= Token::NO_EXPAND;
            }
            return token;
        }
        self.next_in_file(reader)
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
    pub(super) fn push_pending(&mut self, mut tokens: &[Token], end: Span) {
        self.expander.pending.push(Token::new(TokenKind::End, end));
        while let [rest @ .., last] = tokens {
            self.expander.pending.push(*last);
            tokens = rest;
        }
    }

    /// Expands the macros in `tokens` alone, so that a macro at their end cannot take arguments from what follows.
    pub(super) fn expand_all(&mut self, tokens: &[Token], end: Span, reader: &mut Reader) -> Vec<Token> {
        self.push_pending(tokens, end);
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            let token = self.next_expanded(reader);
            if token.is(TokenKind::End) {
                return expanded;
            }
            expanded.push(token);
        }
    }

    /// Replaces the macro call that starts with `name` by pending tokens. Returns false if `name` starts no call.
    pub(super) fn expand(&mut self, name: Token, reader: &mut Reader) -> bool {
        let Some(definition) = self.macros.get(name.symbol) else { return false };
        if name.has(Token::NO_EXPAND) || self.has_stopped {
            return false;
        }
        let definition = Rc::clone(definition);
        let mut call =
            Call { span: name.span, expansion: ExpansionId::NONE, tokens: Vec::new(), arguments: Vec::new() };
        match definition.kind {
            MacroKind::Object => {}
            MacroKind::HasInclude => return false,
            MacroKind::Function { .. } | MacroKind::Pragma | MacroKind::Feature if !self.eat_open_paren(reader) => {
                return false;
            }
            MacroKind::Function { parameters, is_variadic } => {
                let max_arguments = if is_variadic { parameters } else { usize::MAX };
                if !self.read_arguments(&name, max_arguments, &mut call, reader)
                    || !self.match_parameters(&name, &definition, &mut call)
                {
                    return true;
                }
            }
            MacroKind::Pragma => {
                if self.read_arguments(&name, 1, &mut call, reader) {
                    self.pragma_operator(&call, reader);
                }
                return true;
            }
            MacroKind::Feature => {
                if self.read_arguments(&name, 1, &mut call, reader) {
                    let is_known = FEATURES.contains(&spell(&call.tokens, self.symbols).as_str());
                    let symbol = self.symbols.intern(if is_known { "1" } else { "0" });
                    self.expander.pending.push(Token { kind: TokenKind::Number, symbol, span: call.span, ..name });
                }
                return true;
            }
            MacroKind::Line | MacroKind::File | MacroKind::Counter => {
                let token = self.dynamic_value(definition.kind, name);
                self.expander.pending.push(token);
                return true;
            }
        }
        self.replace(&name, &definition, &mut call, reader);
        true
    }

    fn replace(&mut self, name: &Token, definition: &Macro, call: &mut Call, reader: &mut Reader) {
        self.enter_expansion(call.span);
        if definition.span.start != 0 {
            call.expansion = self.sources.expansions.push(Expansion { name: name.symbol, call: call.span });
        }
        let mut result = self.substitute(definition, call, reader);
        if let [first, ..] = result.as_mut_slice() {
            *first = first.spaced_like(name);
        }
        self.macros.set_active(name.symbol, true);
        self.expander.pending.push(Token { kind: TokenKind::MacroEnd, ..*name });
        while let Some(token) = result.pop() {
            self.expander.pending.push(token);
        }
    }

    fn enter_expansion(&mut self, span: Span) {
        self.expander.depth += 1;
        if self.expander.depth > limits::MACRO_DEPTH {
            self.stop(span, format!("macros are nested more than {} deep", limits::MACRO_DEPTH));
        }
    }

    /// Counts `work` towards `limits::MACRO_TOKENS`, and stops past it.
    fn count_work(&mut self, work: usize, span: Span) {
        self.expander.work += work;
        if self.expander.work > limits::MACRO_TOKENS {
            self.stop(span, format!("macros expand to more than {} tokens", limits::MACRO_TOKENS));
        }
    }

    /// Consumes the next token if it is a `(`, which makes the name of a function-like macro a call.
    fn eat_open_paren(&mut self, reader: &mut Reader) -> bool {
        let mut pending = self.expander.pending.as_slice();
        while let [rest @ .., Token { kind: TokenKind::MacroEnd, .. }] = pending {
            pending = rest;
        }
        let next = match pending {
            [.., next] => *next,
            [] => reader.lexer.clone().next(self.symbols),
        };
        next.is(TokenKind::OpenParen) && self.next_unexpanded(reader).is(TokenKind::OpenParen)
    }

    /// Reads arguments up to the closing parenthesis. The last of `max_arguments` arguments takes any commas that are left.
    /// Returns false after an error.
    fn read_arguments(&mut self, name: &Token, max_arguments: usize, call: &mut Call, reader: &mut Reader) -> bool {
        let was_in_arguments = std::mem::replace(&mut self.expander.in_arguments, true);
        let (mut depth, mut start) = (0, 0);
        let last = loop {
            let token = self.next_unexpanded(reader);
            match token.kind {
                TokenKind::End => break token,
                TokenKind::CloseParen if depth == 0 => break token,
                TokenKind::Comma if depth == 0 && call.arguments.len() + 1 < max_arguments => {
                    call.arguments.push(Argument { written: start..call.tokens.len(), expanded: None });
                    start = call.tokens.len();
                    continue;
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen => depth -= 1,
                _ => {}
            }
            call.tokens.push(token);
        };
        self.expander.in_arguments = was_in_arguments;
        self.count_work(call.tokens.len(), name.span);
        if last.is(TokenKind::End) {
            self.expander.pending.push(last);
            let message = format!("the arguments of the macro `{}` have no closing `)`", name.text(self.symbols));
            self.error(name.span, message);
            return false;
        }
        call.arguments.push(Argument { written: start..call.tokens.len(), expanded: None });
        call.span = self.sources.join(name.span, last.span);
        true
    }

    /// Checks that `call` has an argument for each parameter, and adds an empty variadic one. Returns false after an
    /// error.
    fn match_parameters(&mut self, name: &Token, definition: &Macro, call: &mut Call) -> bool {
        let MacroKind::Function { parameters, is_variadic } = definition.kind else { return true };
        if is_variadic && call.arguments.len() + 1 == parameters {
            call.arguments.push(Argument { written: 0..0, expanded: None });
        }
        let given = call.arguments.len();
        if given == parameters || (parameters == 0 && given == 1 && call.tokens.is_empty()) {
            return true;
        }
        let (least, needed) = if is_variadic { ("at least ", parameters - 1) } else { ("", parameters) };
        let (name, plural) = (name.text(self.symbols), if needed == 1 { "" } else { "s" });
        let message = format!("the macro `{name}` takes {least}{needed} argument{plural}, but is given {given}");
        let report = self.reports.error(call.span, message);
        if definition.span != Span::NONE {
            report.note(definition.span, "it is defined here");
        }
        self.has_stopped |= self.reports.error_count() >= limits::ERRORS;
        false
    }

    /// The macro's body with its parameters replaced, and `#` and `##` applied.
    fn substitute(&mut self, definition: &Macro, call: &mut Call, reader: &mut Reader) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::with_capacity(definition.body.len());
        let mut pieces = definition.body.as_slice();
        // The left operand of the next `##` starts here. After an empty argument it has no tokens.
        let mut operand_start = 0;
        let mut inherits_paste = false;
        self.count_work(pieces.len() + 1, call.span);
        while let [piece, rest @ ..] = pieces
            && !self.has_stopped
        {
            pieces = rest;
            let (start, is_pasted) = (result.len(), piece.is_pasted || inherits_paste);
            inherits_paste = false;
            if let Role::Optional(length) = piece.role {
                if self.expanded_argument(call.arguments.len() - 1, call, reader).is_empty() {
                    pieces = &pieces[length..];
                } else {
                    inherits_paste = is_pasted && length > 0;
                }
            } else {
                self.append(piece, call, &mut result, reader);
            }
            if !is_pasted {
                operand_start = start;
            } else if operand_start < start {
                self.paste(definition, piece, start, &mut result);
            }
        }
        result
    }

    fn append(&mut self, piece: &BodyToken, call: &mut Call, result: &mut Vec<Token>, reader: &mut Reader) {
        let span = match piece.token.span {
            Span { start: 0, .. } => call.span,
            span => Span { expansion: call.expansion, ..span },
        };
        let range = match piece.role {
            Role::Text | Role::Optional(_) => return result.push(Token { span, ..piece.token }),
            Role::Quoted(index) => {
                let text = quote(&spell(&call.tokens[call.arguments[index].written.clone()], self.symbols));
                self.count_work(text.len(), span);
                let symbol = self.symbols.intern(&text);
                return result.push(Token { kind: TokenKind::String, symbol, span, ..piece.token });
            }
            Role::Verbatim(index) if !self.expander.expands_before_pasting => call.arguments[index].written.clone(),
            Role::Verbatim(index) | Role::Expanded(index) => self.expanded_argument(index, call, reader),
        };
        if let [first, rest @ ..] = &call.tokens[range] {
            self.count_work(rest.len() + 1, span);
            result.push(first.spaced_like(&piece.token));
            result.extend_from_slice(rest);
        }
    }

    fn expanded_argument(&mut self, index: usize, call: &mut Call, reader: &mut Reader) -> Range<usize> {
        let argument = &mut call.arguments[index];
        if let Some(expanded) = &argument.expanded {
            return expanded.clone();
        }
        let mut range = argument.written.clone();
        let written = &call.tokens[range.clone()];
        let mut unseen = written;
        while let [token, rest @ ..] = unseen
            && !self.macros.is_defined(token.symbol)
        {
            unseen = rest;
        }
        if !unseen.is_empty() {
            let expanded = self.expand_all(written, call.span, reader);
            range = call.tokens.len()..call.tokens.len() + expanded.len();
            call.tokens.extend_from_slice(&expanded);
        }
        argument.expanded = Some(range.clone());
        range
    }

    /// Joins the first token of `piece`, at `result[start]`, to the one before it.
    fn paste(&mut self, definition: &Macro, piece: &BodyToken, start: usize, result: &mut Vec<Token>) {
        let left = result[start - 1];
        let is_variadic = matches!((definition.kind, piece.role),
            (MacroKind::Function { parameters, is_variadic: true }, Role::Verbatim(index)) if index + 1 == parameters);
        if is_variadic && left.is(TokenKind::Comma) {
            // GNU's `, ## __VA_ARGS__` drops the comma when there are no arguments.
            return result.truncate(if result.len() == start { start - 1 } else { result.len() });
        }
        let Some(right) = result.get(start) else { return };
        let text = [left.text(self.symbols), right.text(self.symbols)].concat();
        self.count_work(text.len(), left.span);
        // If the two do not join into one token they stay apart. Shaders written for FXC expect that of `a##.x`.
        if let [pasted] = Lexer::all(&text, left.span, self.symbols)[..]
            && pasted.text(self.symbols).len() == text.len()
        {
            result[start - 1] = pasted.spaced_like(&left);
            result.remove(start);
        }
    }

    /// The value of `__FILE__`, `__LINE__` or `__COUNTER__`.
    fn dynamic_value(&mut self, kind: MacroKind, name: Token) -> Token {
        let position = || self.sources.position(self.sources.outermost(name.span));
        let (kind, text) = match kind {
            MacroKind::File => {
                let path = position().map(|position| self.sources.path(position).to_string_lossy());
                (TokenKind::String, quote(&path.unwrap_or_default()))
            }
            MacroKind::Line => (TokenKind::Number, position().map_or(0, |position| position.line).to_string()),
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
