//! Source text, and the spans that point into it.
//!
//! Every file that is read takes its own range of one 32-bit address space, so a span needs no file handle.

mod files;

use std::path::PathBuf;

pub use files::{Disk, Files};

use crate::handle::{Arena, handle};
use crate::symbol::Symbol;

handle!(FileId);
handle!(ExpansionId);

impl ExpansionId {
    /// For text that no macro produced.
    pub const NONE: Self = Self(u32::MAX);
}

/// Where text is spelled, and the macro expansion that brought it to where it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
    pub expansion: ExpansionId,
}

impl Span {
    /// For what has no place in the source, such as a bad option. Address 0 belongs to no file.
    pub const NONE: Self = Self { start: 0, end: 0, expansion: ExpansionId::NONE };
}

pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
    /// The address of the first byte.
    pub start: u32,
    pub included_at: Span,
}

pub(crate) struct Expansion {
    pub name: Symbol,
    pub call: Span,
}

/// A place as an editor shows it. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub(crate) struct Sources {
    pub files: Arena<FileId, File>,
    pub expansions: Arena<ExpansionId, Expansion>,
}
