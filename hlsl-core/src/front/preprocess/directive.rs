//! Reads one directive line and carries it out, or hands it to the module that does.
//!
//! A directive adds no tokens itself, and always consumes its whole line, even after an error.

use super::literal::unquote;
use super::macros::{DirectiveError, Macro};
use super::token::{Token, TokenKind, spell};
use super::{Preprocessor, Reader};
use crate::base::diagnostic::Lint;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::symbol::word;

/// The names that are suggested for a misspelled directive.
const DIRECTIVES: [&str; 13] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "line", "error", "warning",
    "pragma",
];

impl Preprocessor<'_> {
    /// Carries out the directive whose `#` is at `hash` and has just been read.
    pub(super) fn directive(&mut self, hash: Span, reader: &mut Reader) {
        let name = reader.lexer.next_in_line(self.symbols);
        let span = Span { end: name.span.end, ..hash };
        if !name.is_word(word::IFNDEF) {
            reader.conditionals.note_token(&name);
        }
        let outcome = match name.symbol {
            word::IF | word::IFDEF | word::IFNDEF => self.open_conditional(&name, span, reader),
            word::ELIF | word::ELIFDEF | word::ELIFNDEF | word::ELSE | word::ENDIF => {
                self.end_group(&name, span, reader)
            }
            word::DEFINE => self.define(span, reader),
            word::UNDEF => self.macro_name(span, reader).map(|name| self.macros.set(name.symbol, None)),
            word::INCLUDE | word::INCLUDE_NEXT => self.include(span, name.is_word(word::INCLUDE_NEXT), reader),
            _ => {
                let tokens = reader.lexer.rest_of_line(self.symbols);
                self.other_directive(name, tokens, span, reader)
            }
        };
        reader.lexer.skip_line();
        if let Err(fault) = outcome {
            self.error(fault.span, fault.message);
        }
    }

    /// Handles the directives that take their whole line as a list of tokens, and reports unknown ones.
    fn other_directive(
        &mut self,
        name: Token,
        mut tokens: Vec<Token>,
        span: Span,
        reader: &mut Reader,
    ) -> Result<(), DirectiveError> {
        let line = self.sources.join(span, tokens.last().map_or(span, |last| last.span));
        match name.symbol {
            word::PRAGMA => self.pragma(&tokens, reader),
            word::ERROR => return DirectiveError::at(line, format!("#error {}", spell(&tokens, self.symbols))),
            word::WARNING => {
                self.reports.warn(Lint::WarningDirective, line, format!("#warning {}", spell(&tokens, self.symbols)));
            }
            word::LINE => return self.renumber(&tokens, line, reader),
            // This is a line marker, as other preprocessors write them: `# 12 "file" 1`.
            _ if name.is(TokenKind::Number) => {
                tokens.truncate(1);
                tokens.insert(0, name);
                return self.renumber(&tokens, line, reader);
            }
            _ if name.is(TokenKind::End) => {}
            _ if name.is(TokenKind::Invalid) => return Err(self.report_stray(&name)),
            _ => {
                let text = name.text(self.symbols);
                let report = self.reports.error(span, format!("there is no directive `#{text}`"));
                match text {
                    "version" | "extension" => report.help("this is GLSL: HLSL has no such line"),
                    "elseif" | "elsif" => report.help("did you mean `elif`?"),
                    _ => report.suggest(text, DIRECTIVES),
                };
                self.has_stopped |= self.reports.error_count() >= limits::ERRORS;
            }
        }
        Ok(())
    }

    pub(super) fn macro_name(&mut self, directive: Span, reader: &mut Reader) -> Result<Token, DirectiveError> {
        let name = reader.lexer.next_in_line(self.symbols);
        match name.kind {
            TokenKind::Word if name.is_word(word::DEFINED) => {
                DirectiveError::at(name.span, "`defined` cannot name a macro")
            }
            TokenKind::Word => Ok(name),
            TokenKind::End => DirectiveError::at(directive, "expected the name of a macro after this"),
            TokenKind::Invalid => Err(self.report_stray(&name)),
            _ => DirectiveError::at(name.span, "expected the name of a macro"),
        }
    }

    /// Reports an invalid token in a directive and stops preprocessing, so the error that it returns is never shown.
    pub(super) fn report_stray(&mut self, token: &Token) -> DirectiveError {
        super::stray::report(token.text(self.symbols), token.span, self.reports);
        self.has_stopped = true;
        DirectiveError { span: token.span, message: String::new() }
    }

    fn define(&mut self, span: Span, reader: &mut Reader) -> Result<(), DirectiveError> {
        let name = self.macro_name(span, reader)?;
        let definition = Macro::parse(name.span, &reader.lexer.rest_of_line(self.symbols))?;
        self.macros.define(&name, name.text(self.symbols), definition, self.reports);
        Ok(())
    }

    /// Carries out `#line`.
    fn renumber(&mut self, tokens: &[Token], span: Span, reader: &mut Reader) -> Result<(), DirectiveError> {
        let tokens = self.expand_all(tokens, span, reader);
        let number = tokens.first().and_then(|number| number.text(self.symbols).parse().ok());
        let (number, path) = match (number, tokens.get(1..)) {
            (Some(number), Some([])) => (number, None),
            (Some(number), Some([path])) if path.is(TokenKind::String) => {
                (number, Some(unquote(path.text(self.symbols)).into()))
            }
            _ => return DirectiveError::at(span, "`#line` takes a line number, and may take a file name in quotes"),
        };
        self.sources.renumber(reader.file, reader.lexer.at, number, path);
        Ok(())
    }
}
