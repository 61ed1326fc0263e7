//! Makes the replacement of one macro call: the body with its parameters replaced, and `#` and `##` applied.

use super::arguments::Call;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::preprocess::lexer::Lexer;
use crate::front::preprocess::literal::quote;
use crate::front::preprocess::macros::{BodyToken, Macro, MacroKind, Role};
use crate::front::preprocess::token::{Token, TokenKind, spell};
use crate::front::preprocess::{Preprocessor, Reader};

impl Preprocessor<'_> {
    pub(super) fn substitute(&mut self, definition: &Macro, call: &mut Call, reader: &mut Reader) -> Vec<Token> {
        let mut result = self.expander.pending.new_list();
        let mut pieces = definition.body.as_slice();
        // The left operand of the next `##` starts here. After an empty argument it has no tokens.
        let mut operand_start = 0;
        let mut inherits_paste = false;
        self.count_work(pieces.len() + limits::MACRO_CALL, call.span);
        while let [piece, rest @ ..] = pieces
            && !self.has_stopped
        {
            pieces = rest;
            let (start, is_pasted) = (result.len(), piece.is_pasted || inherits_paste);
            inherits_paste = false;
            if let Role::Optional(length) = piece.role {
                if self.expanded_argument(call.arguments.len() - 1, call, reader).range().is_empty() {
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
        let run = match piece.role {
            Role::Text | Role::Optional(_) => return result.push(Token { span, ..piece.token }),
            Role::Quoted(index) => {
                let text = quote(&spell(&call.tokens[call.arguments[index].written.range()], self.symbols));
                self.count_work(text.len(), span);
                let symbol = self.symbols.intern(&text);
                return result.push(Token { kind: TokenKind::String, symbol, span, ..piece.token });
            }
            Role::Verbatim(index) if !self.expander.expands_before_pasting => call.arguments.as_slice()[index].written,
            Role::Verbatim(index) | Role::Expanded(index) => self.expanded_argument(index, call, reader),
        };
        if run.start < run.end {
            self.count_work(run.end - run.start, span);
            let (start, tokens) = (result.len(), call.tokens.as_slice());
            result.extend_from_slice(&tokens[run.start..run.end]);
            result.as_mut_slice()[start] = tokens[run.start].spaced_like(&piece.token);
        }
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
        // Most pastes make a name, which needs no lexer.
        if left.is(TokenKind::Word) && (right.is(TokenKind::Word) || right.text(self.symbols).parse::<u32>().is_ok()) {
            let (flags, symbol) = (left.flags & Token::SPACING, self.symbols.intern(&text));
            result[start - 1] = Token { flags, symbol, ..left };
            result.remove(start);
            return;
        }
        // If the two do not join into one token they stay apart. Shaders written for FXC expect that of `a##.x`.
        if let [pasted] = Lexer::all(&text, left.span, self.symbols)[..]
            && pasted.text(self.symbols).len() == text.len()
        {
            result[start - 1] = pasted.spaced_like(&left);
            result.remove(start);
        }
    }
}
