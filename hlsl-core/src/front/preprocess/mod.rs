//! The lexer and the C preprocessor: a file's text goes in, and the tokens of the whole program come out.
//!
//! In the output, includes are read, conditionals decided and macros expanded. Each token's span says where it is
//! spelled and which expansion brought it. The last token is an `End`, and `>>` is two tokens so that each can close a
//! template.
//!
//! Every token passes through here at `opt-level = 0`, so hot loops use indices and slice patterns where iterators
//! would be shorter.

mod arithmetic;
mod conditional;
mod directive;
mod expand;
mod include;
mod lexer;
pub(crate) mod literal;
mod macros;
mod pragma;
mod predefined;
mod print;
mod stray;
mod token;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) use include::is_built_in;
pub(crate) use print::{print, print_includes};
pub(crate) use token::{Token, TokenKind};

use self::conditional::Conditionals;
use self::expand::Expander;
use self::include::{HeaderId, Headers};
use self::lexer::Lexer;
use self::macros::Macros;
use self::pragma::Pragmas;
use crate::base::diagnostic::{Lint, Reports};
use crate::base::limits;
use crate::base::source::{FileId, Files, Sources, Span};
use crate::base::symbol::Symbols;
use crate::gpu::layout::MatrixOrder;
use crate::options::Options;

/// What messages call the text that gives the values of exported macros. It is no file.
const EPILOGUE_PATH: &str = "<export>";

/// The output of the preprocessor.
pub(crate) struct Preprocessed {
    /// Every file that was found, also one that only `__has_include` asked about.
    pub files: Vec<PathBuf>,
    pub tokens: Tokens,
    macros: Macros,
}

impl Preprocessed {
    /// Whether defining the macro `name` differently could change the output.
    pub fn depends_on(&self, name: &str, symbols: &Symbols) -> bool {
        symbols.get(name).is_some_and(|name| self.macros.is_consulted(name))
    }
}

/// A whole program, as the parser reads it.
pub(crate) struct Tokens {
    /// The last is an `End`.
    pub list: Vec<Token>,
    /// Each `#pragma pack_matrix`, in order.
    pub matrix_orders: Vec<OrderPragma>,
}

/// A `#pragma pack_matrix`.
pub(crate) struct OrderPragma {
    /// The index of the first token that it governs.
    pub from_token: usize,
    pub order: MatrixOrder,
}

/// Preprocesses the file at `path`, whose contents are `text`. It becomes the next of `sources.files`.
pub(crate) fn preprocess(
    path: &Path,
    text: String,
    options: &Options,
    files: &dyn Files,
    sources: &mut Sources,
    symbols: &mut Symbols,
    reports: &mut Reports,
) -> Preprocessed {
    let mut preprocessor = Preprocessor {
        macros: predefined::macros(options, symbols, reports),
        headers: Headers::new(files, &options.include_dirs),
        expander: Expander::new(options),
        pragmas: Pragmas::default(),
        tokens: Vec::with_capacity((text.len() / 8).min(limits::TOKENS)),
        has_stopped: false,
        sources,
        symbols,
        reports,
    };
    let main = preprocessor.headers.add(path.to_owned(), text.into());
    preprocessor.read_file(main, Span::NONE);
    if let Some(text) = options.host.epilogue() {
        let epilogue = preprocessor.headers.add(EPILOGUE_PATH.into(), text.into());
        preprocessor.read_file(epilogue, Span::NONE);
    }
    let Preprocessor { mut tokens, pragmas, macros, headers, .. } = preprocessor;
    tokens.push(Token::new(TokenKind::End, tokens.last().map_or(Span::NONE, |last| last.span)));
    let tokens = Tokens { list: tokens, matrix_orders: pragmas.matrix_orders };
    Preprocessed { tokens, files: headers.into_paths(), macros }
}

struct Preprocessor<'a> {
    macros: Macros,
    headers: Headers<'a>,
    expander: Expander,
    pragmas: Pragmas,
    /// The output so far.
    tokens: Vec<Token>,
    /// Set after an error that would make all later ones noise. Every file then ends at once, and no macro expands.
    has_stopped: bool,
    sources: &'a mut Sources,
    symbols: &'a mut Symbols,
    reports: &'a mut Reports,
}

/// The position and the open conditionals of the file that is being read.
struct Reader<'t> {
    lexer: Lexer<'t>,
    file: FileId,
    header: HeaderId,
    conditionals: Conditionals,
}

impl Preprocessor<'_> {
    /// Preprocesses one file onto the output. Each `#include` calls this again.
    fn read_file(&mut self, header: HeaderId, included_at: Span) {
        let (path, text) = (self.headers[header].path.clone(), Rc::clone(&self.headers[header].text));
        if self.sources.total_bytes() + text.len() > limits::SOURCE_BYTES {
            return self.stop(included_at, format!("the source is longer than {} MiB", limits::SOURCE_BYTES >> 20));
        }
        let file = self.sources.add_file(path, Rc::clone(&text), included_at);
        let lexer = Lexer::new(&text, self.sources.files[file].start);
        let mut reader = Reader { lexer, file, header, conditionals: Conditionals::default() };
        self.headers.open.push(header);
        self.note_warning_levels(&reader);
        self.emit_tokens(&mut reader);
        self.headers.open.pop();

        for &backslash in &reader.lexer.continued_comments {
            let message = "this backslash makes the next line a part of the comment";
            self.reports.warn(Lint::Comment, reader.lexer.span(backslash, backslash + 1), message).help(
                "end the comment with another character; in Shift-JIS, the second byte of some letters is a backslash",
            );
        }
        if let Some(start) = reader.lexer.open_comment {
            self.stop(reader.lexer.span(start, start + 2), "this comment has no closing `*/`");
        } else if let Some(span) = reader.conditionals.unclosed() {
            self.error(span, "this conditional has no `#endif`");
        }
        self.headers[header].guard = reader.conditionals.guard();
    }

    /// The main loop, which copies tokens to the output and expands each macro that it meets.
    fn emit_tokens(&mut self, reader: &mut Reader) {
        let mut is_expanding = false;
        while !self.has_stopped {
            let token = if is_expanding { self.next_unexpanded(reader) } else { self.next_in_file(reader) };
            match token.kind {
                TokenKind::End => return,
                TokenKind::Word if self.macros.is_defined(token.symbol) => {
                    if !self.expand(token, reader) {
                        self.tokens.push(token);
                    }
                    is_expanding = true;
                }
                TokenKind::ShiftRight => {
                    self.tokens.push(token);
                    self.tokens.push(Token::new(TokenKind::Greater, token.span));
                }
                TokenKind::Invalid => {
                    stray::report(token.text(self.symbols), token.span, self.reports);
                    let is_misread_file = token.text(self.symbols) == "\0";
                    self.has_stopped |= is_misread_file || self.reports.error_count() >= limits::ERRORS;
                }
                _ => self.tokens.push(token),
            }
            if self.tokens.len() > limits::TOKENS {
                self.stop(token.span, format!("the program is longer than {} tokens", limits::TOKENS));
            }
            is_expanding = is_expanding && !self.expander.pending.is_empty();
        }
    }

    /// The file's next token, after carrying out any directives before it.
    fn next_in_file(&mut self, reader: &mut Reader) -> Token {
        loop {
            let token = reader.lexer.next(self.symbols);
            if !(matches!(token.kind, TokenKind::Hash) && token.has(Token::STARTS_LINE)) {
                reader.conditionals.note_token(&token);
                return token;
            }
            self.directive(token.span, reader);
            if self.has_stopped {
                return Token::new(TokenKind::End, token.span);
            }
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        if !self.has_stopped {
            self.reports.error(span, message);
            self.has_stopped = self.reports.error_count() >= limits::ERRORS;
        }
    }

    /// Reports an error and stops preprocessing.
    fn stop(&mut self, span: Span, message: impl Into<String>) {
        self.error(span, message);
        self.has_stopped = true;
    }
}
