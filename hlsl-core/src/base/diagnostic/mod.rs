//! Errors and warnings.
//!
//! Each stage adds [`Report`]s to one [`Reports`] list, with spans and no source text. At the end, [`finish()`] turns
//! them into the [`Diagnostic`]s that the caller sees.

mod finish;
mod public;
mod render;
mod suggest;

pub(crate) use finish::finish;
pub use public::{Diagnostic, Location, Severity};
pub(crate) use suggest::closest;

pub(crate) use crate::base::lint::Lint;
use crate::base::source::Span;

/// One error or warning, as a stage states it. Its message opens in lower case, has no full stop, and quotes code in
/// backticks.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    /// The kind of warning, or `None` for an error.
    pub lint: Option<Lint>,
    pub message: String,
    pub span: Span,
    pub notes: Vec<Note>,
    /// Suggestions of what to write instead.
    pub help: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Note {
    /// Where the note points, or [`Span::NONE`] if it has no place of its own.
    pub span: Span,
    pub message: String,
}

impl Report {
    pub fn note(&mut self, span: Span, message: impl Into<String>) -> &mut Self {
        self.notes.push(Note { span, message: message.into() });
        self
    }

    pub fn help(&mut self, message: impl Into<String>) -> &mut Self {
        self.help.push(message.into());
        self
    }

    /// Adds "did you mean" if one of `candidates` is near enough to `typed`.
    pub fn suggest<'a>(&mut self, typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> &mut Self {
        match closest(typed, &mut candidates.into_iter()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }
}

/// The reports of one compilation, in the order in which they were made.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reports {
    pub list: Vec<Report>,
    /// How many are errors. A warning that a flag makes an error does not count, so it stops no stage.
    errors: usize,
}

impl Reports {
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.errors += 1;
        self.push(None, span, message.into())
    }

    pub fn warn(&mut self, lint: Lint, span: Span, message: impl Into<String>) -> &mut Report {
        self.push(Some(lint), span, message.into())
    }

    pub fn append(&mut self, other: &Self) {
        self.list.extend_from_slice(&other.list);
        self.errors += other.errors;
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    fn push(&mut self, lint: Option<Lint>, span: Span, message: String) -> &mut Report {
        let index = self.list.len();
        self.list.push(Report { lint, message, span, notes: Vec::new(), help: Vec::new() });
        &mut self.list[index]
    }
}
