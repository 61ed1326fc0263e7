//! The error that users see, and its text.

use std::fmt;

use crate::input::Check;

/// Why a shader could not run, or what went wrong when it did. It prints as a compiler's error does.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The check that found the fault. There is none if the shader or its resources cannot be run at all.
    pub check: Option<Check>,
    /// The first line of the report.
    pub message: String,
    /// Where it happened. For a race that is the earlier access and then the later, and for an undefined value its
    /// source and then its use.
    pub places: Vec<Place>,
    pub(super) note: &'static str,
}

/// A place in HLSL, and what happened there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The path of the file.
    pub file: String,
    /// The line, counted from 1. It is 0 if it is not known.
    pub line: u32,
    /// The column, counted from 1.
    pub column: u32,
    /// The `SV_DispatchThreadID` of the invocation, if the shader was running.
    pub invocation: Option<[u32; 3]>,
    pub(super) label: String,
}

impl Error {
    /// A refusal to run, for a reason that follows "cannot run this shader: ".
    #[doc(hidden)]
    pub fn refusal(reason: &str) -> Self {
        Self {
            check: None,
            message: format!("cannot run this shader on the CPU: {reason}"),
            places: Vec::new(),
            note: "",
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "error: {}", self.message)?;
        let name = |it: &Place| {
            if it.line == 0 { "(unknown line)".into() } else { format!("{}:{}:{}", it.file, it.line, it.column) }
        };
        let width = self.places.iter().map(|place| name(place).chars().count()).max().unwrap_or(0);
        for place in &self.places {
            write!(f, "\n{}", format!("  --> {:width$}  {}", name(place), place.label).trim_end())?;
        }
        if !self.note.is_empty() {
            write!(f, "\n  = note: {}", self.note)?;
        }
        self.check.map_or(Ok(()), |check| write!(f, "\n  = help: if this is meant, `allow(Check::{check:?})`"))
    }
}

/// As `Display`, because this is what `unwrap` and a failing test print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

impl std::error::Error for Error {}
