//! Holds the text of every file that a compilation reads, and maps spans back to files.
//!
//! Each file takes its own range of one 32-bit address space, so a [`Span`] is two addresses and needs no file handle.
//! A span also names the macro expansion that its text came through, which lets a message show both the macro's use and
//! its definition.

mod comments;
mod files;
mod lines;

use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use files::decode;
pub use files::{Disk, Files};

use crate::base::handle::{Arena, handle};
use crate::base::lint::PragmaLevels;
use crate::base::symbol::Symbol;

handle!(FileId);
handle!(ExpansionId);

impl ExpansionId {
    /// Marks text that no macro produced.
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
    /// The span of something that has no place in the source, such as a bad option. Address 0 belongs to no file.
    pub const NONE: Self = Self { start: 0, end: 0, expansion: ExpansionId::NONE };
}

/// One reading of a file. A header that is included twice has two of these.
pub(crate) struct File {
    pub path: PathBuf,
    pub text: Rc<str>,
    /// The address of the first byte.
    pub start: u32,
    /// The `#include` that led here, or [`Span::NONE`] for the main file.
    pub included_at: Span,
    lines: lines::Lines,
}

/// One use of a macro.
pub(crate) struct Expansion {
    pub name: Symbol,
    /// Where the macro is used. That lies in an earlier expansion, or in none.
    pub call: Span,
}

/// Every file and macro expansion of one compilation.
#[derive(Default)]
pub(crate) struct Sources {
    pub files: Arena<FileId, File>,
    pub expansions: Arena<ExpansionId, Expansion>,
    pub pragma_levels: PragmaLevels,
    /// The file names that `#line` gave.
    presumed_paths: Vec<PathBuf>,
    /// The last address in use. The end of each file has an address of its own.
    last_address: u32,
}

impl Sources {
    /// Gives `text` the next range of addresses. The caller keeps the total under `limits::SOURCE_BYTES`.
    pub fn add_file(&mut self, path: PathBuf, text: Rc<str>, included_at: Span) -> FileId {
        let start = self.last_address + 1;
        self.last_address = start + text.len() as u32;
        self.files.push(File { path, text, start, included_at, lines: lines::Lines::default() })
    }

    pub fn total_bytes(&self) -> usize {
        self.last_address as usize
    }

    /// The span from the start of `first` to the end of `last`, in the innermost expansion that holds both.
    pub fn join(&self, first: Span, last: Span) -> Span {
        if first.expansion.0 == last.expansion.0 && first.end <= last.end && first.start != 0 {
            Span { end: last.end, ..first }
        } else {
            self.join_across_expansions(first, last)
        }
    }

    /// The slow path of [`Self::join`], which walks both spans out of their macros until they meet.
    fn join_across_expansions(&self, mut first: Span, mut last: Span) -> Span {
        if first.start == 0 || last.start == 0 {
            return if first.start == 0 { last } else { first };
        }
        while first.expansion.0 != last.expansion.0 {
            let first_is_later = first.expansion.0.wrapping_add(1) > last.expansion.0.wrapping_add(1);
            let inner = if first_is_later { &mut first } else { &mut last };
            *inner = self.expansions[inner.expansion].call;
        }
        // A macro may use its arguments in another order than they were written in.
        if first.end <= last.end { Span { end: last.end, ..first } } else { first }
    }

    /// The use of the outermost macro that produced `span`, or `span` itself.
    pub fn outermost(&self, mut span: Span) -> Span {
        while span.expansion.0 != ExpansionId::NONE.0 {
            span = self.expansions[span.expansion].call;
        }
        span
    }

    /// The file that `span` is spelled in, and its bytes there. A span that runs into another file is cut short.
    pub fn locate(&self, span: Span) -> Option<(FileId, Range<usize>)> {
        let (mut low, mut high) = (0, self.files.len() as u32);
        while low < high {
            let middle = (low + high) / 2;
            if self.files[FileId(middle)].start <= span.start { low = middle + 1 } else { high = middle }
        }
        let id = FileId(low.checked_sub(1)?);
        let file = &self.files[id];
        let offset = |address: u32| ((address - file.start) as usize).min(file.text.len());
        Some((id, offset(span.start)..offset(span.end.max(span.start))))
    }

    /// The text at `span`. For a token that came from a macro, that is the text in the macro's definition.
    pub fn text(&self, span: Span) -> &str {
        self.locate(span).and_then(|(file, bytes)| self.files[file].text.get(bytes)).unwrap_or("")
    }
}
