//! Macro expansion. A macro's result goes back on a stack of pending tokens and is read again, so only
//! arguments recurse.

use std::ops::Range;
use std::rc::Rc;

use super::lexer::Lexer;
use super::literal::{quote, unquote};
use super::macros::{Macro, MacroKind, Piece, Role};
use super::predefined::FEATURES;
use super::token::{Token, TokenKind, spell};
use super::{Preprocessor, Reader};
use crate::base::limits;
use crate::base::source::{Expansion, ExpansionId, Span};
use crate::options::Options;

#[derive(Default)]
pub(super) struct Expander {
    /// Tokens to read before the file's, last first.
    pub pending: Vec<Token>,
    /// Expansions and arguments under way.
    depth: usize,
    /// What counts towards `limits::MACRO_TOKENS`.
    work: usize,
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
    /// In `Call::tokens`.
    written: Range<usize>,
    /// In `Call::tokens`, once it is asked for.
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
                token.flags |= Token::PAINTED;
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

    /// Makes `tokens`, and then an `End` at `end`, the next to be read.
    pub(super) fn read_next(&mut self, mut tokens: &[Token], end: Span) {
        self.expander.pending.push(Token::new(TokenKind::End, end));
        while let [rest @ .., last] = tokens {
            self.expander.pending.push(*last);
            tokens = rest;
        }
    }

    /// `tokens` with their macros expanded, apart from whatever follows them.
    pub(super) fn expand_all(&mut self, tokens: &[Token], end: Span, reader: &mut Reader) -> Vec<Token> {
        self.read_next(tokens, end);
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            let token = self.next_expanded(reader);
            if token.is(TokenKind::End) {
                return expanded;
            }
            expanded.push(token);
        }
    }

    /// Replaces the use of a macro that starts with `name` by pending tokens. False if it is no use of one.
    pub(super) fn expand(&mut self, name: Token, reader: &mut Reader) -> bool {
        let Some(definition) = self.macros.get(name.symbol) else { return false };
        if name.has(Token::PAINTED) || self.has_stopped {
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
                let most = if is_variadic { parameters } else { usize::MAX };
                if !self.read_arguments(&name, most, &mut call, reader) || !self.fit(&name, &definition, &mut call) {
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
        self.descend(call.span);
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

    fn descend(&mut self, span: Span) {
        self.expander.depth += 1;
        if self.expander.depth > limits::MACRO_DEPTH {
            self.stop(span, format!("macros are nested more than {} deep", limits::MACRO_DEPTH));
        }
    }

    fn charge(&mut self, work: usize, span: Span) {
        self.expander.work += work;
        if self.expander.work > limits::MACRO_TOKENS {
            self.stop(span, format!("macros expand to more than {} tokens", limits::MACRO_TOKENS));
        }
    }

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

    /// Reads up to the closing parenthesis. The last of `most` arguments takes any commas that are left.
    fn read_arguments(&mut self, name: &Token, most: usize, call: &mut Call, reader: &mut Reader) -> bool {
        let was_in_arguments = std::mem::replace(&mut self.expander.in_arguments, true);
        let (mut depth, mut start) = (0, 0);
        let last = loop {
            let token = self.next_unexpanded(reader);
            match token.kind {
                TokenKind::End => break token,
                TokenKind::CloseParen if depth == 0 => break token,
                TokenKind::Comma if depth == 0 && call.arguments.len() + 1 < most => {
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
        self.charge(call.tokens.len(), name.span);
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

    /// Gives `call` an argument for each parameter, or reports that it cannot.
    fn fit(&mut self, name: &Token, definition: &Macro, call: &mut Call) -> bool {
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

    fn substitute(&mut self, definition: &Macro, call: &mut Call, reader: &mut Reader) -> Vec<Token> {
        let mut result: Vec<Token> = Vec::with_capacity(definition.body.len());
        let mut pieces = definition.body.as_slice();
        // Where the tokens start that a `##` may paste onto: an empty argument leaves none.
        let mut operand_start = 0;
        let mut inherits_paste = false;
        self.charge(pieces.len() + 1, call.span);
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

    fn append(&mut self, piece: &Piece, call: &mut Call, result: &mut Vec<Token>, reader: &mut Reader) {
        let span = match piece.token.span {
            Span { start: 0, .. } => call.span,
            span => Span { expansion: call.expansion, ..span },
        };
        let range = match piece.role {
            Role::Text | Role::Optional(_) => return result.push(Token { span, ..piece.token }),
            Role::Quoted(index) => {
                let text = quote(&spell(&call.tokens[call.arguments[index].written.clone()], self.symbols));
                self.charge(text.len(), span);
                let symbol = self.symbols.intern(&text);
                return result.push(Token { kind: TokenKind::String, symbol, span, ..piece.token });
            }
            Role::Verbatim(index) if !self.expander.expands_before_pasting => call.arguments[index].written.clone(),
            Role::Verbatim(index) | Role::Expanded(index) => self.expanded_argument(index, call, reader),
        };
        if let [first, rest @ ..] = &call.tokens[range] {
            self.charge(rest.len() + 1, span);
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
    fn paste(&mut self, definition: &Macro, piece: &Piece, start: usize, result: &mut Vec<Token>) {
        let left = result[start - 1];
        let is_variadic = matches!((definition.kind, piece.role),
            (MacroKind::Function { parameters, is_variadic: true }, Role::Verbatim(index)) if index + 1 == parameters);
        if is_variadic && left.is(TokenKind::Comma) {
            // GNU's `, ## __VA_ARGS__` drops the comma when there are no arguments.
            return result.truncate(if result.len() == start { start - 1 } else { result.len() });
        }
        let Some(right) = result.get(start) else { return };
        let text = [left.text(self.symbols), right.text(self.symbols)].concat();
        self.charge(text.len(), left.span);
        // Two tokens that make no single one stay apart, as shaders written for FXC expect of `a##.x`.
        if let [pasted] = Lexer::all(&text, left.span, self.symbols)[..]
            && pasted.text(self.symbols).len() == text.len()
        {
            result[start - 1] = pasted.spaced_like(&left);
            result.remove(start);
        }
    }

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
        self.charge(text.len(), name.span);
        Token { kind, symbol: self.symbols.intern(&text), ..name }
    }

    fn pragma_operator(&mut self, call: &Call, reader: &mut Reader) {
        self.descend(call.span);
        let argument = self.expand_all(&call.tokens, call.span, reader);
        self.expander.depth -= 1;
        match argument[..] {
            [text] if text.is(TokenKind::String) => {
                let tokens = Lexer::all(&unquote(text.text(self.symbols)), call.span, self.symbols);
                self.charge(tokens.len(), call.span);
                self.pragma(&tokens, reader);
            }
            _ => self.error(call.span, "`_Pragma` takes one string"),
        }
    }
}
