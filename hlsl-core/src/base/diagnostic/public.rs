//! Errors and warnings as callers see them.
//!
//! A [`Diagnostic`] owns all its text, so it outlives the compilation and can cross threads.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The shader still compiles.
    Warning,
    /// The shader or the options are at fault.
    Error,
    /// The compiler is at fault.
    Internal,
}

/// A stretch of source text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file, as it was opened.
    pub path: PathBuf,
    /// The first line, counted from 1.
    pub line: u32,
    /// The first column, in characters, counted from 1.
    pub column: u32,
    /// The byte offsets in the decoded text.
    pub bytes: Range<usize>,
}

/// An error or a warning. It displays as rustc's do, with `path:line:column` and a snippet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is. Inside a macro's expansion, that is the macro's use.
    pub location: Option<Location>,
    /// Notes and help as plain lines, for a caller that shows the source itself.
    pub notes: Vec<String>,
    pub(crate) rendered: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}
