//! Reads the arguments of a macro call, and expands each the first time that the macro's body asks for it.

use std::ops::Range;

use crate::base::limits;
use crate::base::source::{ExpansionId, Span};
use crate::front::preprocess::macros::{Macro, MacroKind, state};
use crate::front::preprocess::token::{Token, TokenKind};
use crate::front::preprocess::{Preprocessor, Reader};

/// One use of a macro.
pub(super) struct Call {
    pub span: Span,
    pub expansion: ExpansionId,
    pub tokens: Vec<Token>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy)]
pub(super) struct Argument {
    /// The argument as it was written.
    pub written: Run,
    /// The argument with its macros expanded, once that is known.
    expanded: Option<Run>,
}

/// A range of `Call::tokens`.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub start: usize,
    pub end: usize,
}

impl Run {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// How far the reading of a call's arguments has come.
struct Progress {
    /// How many parentheses are open inside the call's own.
    depth: usize,
    /// Where the current argument starts in `Call::tokens`.
    start: usize,
    /// Whether the current argument may call a macro.
    may_expand: bool,
    /// The last of this many arguments takes any commas that are left.
    max_arguments: usize,
}

impl Progress {
    /// Ends the current argument at `end`. The next starts after the comma there.
    fn end_argument(&mut self, end: usize, arguments: &mut Vec<Argument>) {
        let written = Run { start: self.start, end };
        arguments.push(Argument { written, expanded: if self.may_expand { None } else { Some(written) } });
        (self.start, self.may_expand) = (end + 1, false);
    }
}

impl Preprocessor<'_> {
    /// Reads arguments up to the closing parenthesis. Returns false after an error.
    pub(super) fn read_arguments(
        &mut self,
        name: &Token,
        max_arguments: usize,
        call: &mut Call,
        reader: &mut Reader,
    ) -> bool {
        let was_in_arguments = std::mem::replace(&mut self.expander.in_arguments, true);
        let mut progress = Progress { depth: 0, start: 0, may_expand: false, max_arguments };
        let last = loop {
            self.read_from_frame(&mut progress, call);
            let token = self.next_unexpanded(reader);
            match token.kind {
                TokenKind::End => break token,
                TokenKind::CloseParen if progress.depth == 0 => break token,
                TokenKind::Comma if progress.depth == 0 && call.arguments.len() + 1 < max_arguments => {
                    progress.end_argument(call.tokens.len(), &mut call.arguments);
                }
                TokenKind::OpenParen => progress.depth += 1,
                TokenKind::CloseParen => progress.depth -= 1,
                TokenKind::Word => progress.may_expand = true,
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
        progress.end_argument(call.tokens.len(), &mut call.arguments);
        call.span = self.sources.join(name.span, last.span);
        true
    }

    /// The fast path of [`Self::read_arguments`], which takes what the innermost frame has before the call's end.
    fn read_from_frame(&mut self, progress: &mut Progress, call: &mut Call) {
        let [.., frame] = self.expander.pending.frames.as_mut_slice() else { return };
        let (tokens, states) = (frame.tokens.as_mut_slice(), self.macros.states(self.symbols.len()));
        let (mut at, mut depth, taken) = (frame.at, progress.depth, call.tokens.len());
        while at < tokens.len() {
            match tokens[at].kind {
                TokenKind::Word => {
                    let known = &mut states[tokens[at].symbol.0 as usize];
                    *known |= state::CONSULTED;
                    if *known & state::ACTIVE != 0 {
                        tokens[at].flags |= Token::NO_EXPAND;
                    } else if *known & state::TAKES_ARGUMENTS != 0 {
                        progress.may_expand |= at + 1 == tokens.len() || tokens[at + 1].is(TokenKind::OpenParen);
                    } else if *known & state::DEFINED != 0 {
                        progress.may_expand = true;
                    }
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth > 0 => depth -= 1,
                TokenKind::CloseParen | TokenKind::End => break,
                TokenKind::Comma if depth == 0 && call.arguments.len() + 1 < progress.max_arguments => {
                    progress.end_argument(taken + at - frame.at, &mut call.arguments);
                }
                _ => {}
            }
            at += 1;
        }
        call.tokens.extend_from_slice(&tokens[frame.at..at]);
        (frame.at, progress.depth) = (at, depth);
    }

    /// Checks that `call` has an argument for each parameter, and adds an empty variadic one. Returns false after an
    /// error.
    pub(super) fn match_parameters(&mut self, name: &Token, definition: &Macro, call: &mut Call) -> bool {
        let MacroKind::Function { parameters, is_variadic } = definition.kind else { return true };
        if is_variadic && call.arguments.len() + 1 == parameters {
            let written = Run { start: 0, end: 0 };
            call.arguments.push(Argument { written, expanded: Some(written) });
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

    pub(super) fn expanded_argument(&mut self, index: usize, call: &mut Call, reader: &mut Reader) -> Run {
        let Argument { written, expanded } = call.arguments.as_slice()[index];
        if let Some(expanded) = expanded {
            return expanded;
        }
        let start = call.tokens.len();
        self.push_pending(&call.tokens[written.range()], call.span);
        self.expand_pending(&mut call.tokens, reader);
        let expanded = Run { start, end: call.tokens.len() };
        call.arguments[index].expanded = Some(expanded);
        expanded
    }
}
