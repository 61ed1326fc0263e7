//! Turns a span into a line and a column, and applies `#line` directives.
//!
//! Lines end at LF, CRLF or a lone CR. Lines and columns count from 1, and columns count characters.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{File, FileId, Sources, Span};
use crate::base::order::Order;

/// A place as an editor shows it. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    /// The file name that `#line` gave, as an index into `Sources::presumed_paths`.
    presumed_path: Option<u32>,
}

#[derive(Default)]
pub(super) struct Lines {
    /// It is built on first use, because most compilations never ask for a line.
    table: OnceCell<Table>,
    renumberings: Vec<Renumbering>,
}

struct Table {
    /// The offset at which each line starts.
    starts: Vec<u32>,
    is_ascii: bool,
}

/// A `#line` directive, which gives the physical line `from_line` the number `number`.
struct Renumbering {
    from_line: u32,
    number: u32,
    presumed_path: Option<u32>,
}

impl Table {
    fn new(text: &str) -> Self {
        // The library's search is optimized even where this crate is not, so two searches beat one loop.
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at as u32 + 1));
        let count = starts.len();
        for (at, _) in text.match_indices('\r') {
            if text.as_bytes().get(at + 1) != Some(&b'\n') {
                starts.push(at as u32 + 1);
            }
        }
        if starts.len() > count {
            starts.order();
        }
        Self { starts, is_ascii: text.chars().count() == text.len() }
    }
}

impl File {
    fn table(&self) -> &Table {
        self.lines.table.get_or_init(|| Table::new(&self.text))
    }

    /// The line that holds the byte at `offset`, whatever `#line` says.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.table().starts.partition_point(|&start| start as usize <= offset) as u32
    }

    /// The bytes of a line, without its ending.
    pub fn line_range(&self, line: u32) -> Range<usize> {
        let starts = &self.table().starts;
        let start = starts[line as usize - 1] as usize;
        let end = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The column, in characters, of the byte at `offset` in `line`.
    pub fn column_of(&self, line: u32, offset: usize) -> u32 {
        let table = self.table();
        let before = table.starts[line as usize - 1] as usize..offset;
        let count = if table.is_ascii { before.len() } else { self.text.get(before).map_or(0, |t| t.chars().count()) };
        count as u32 + 1
    }
}

impl Sources {
    /// Where `span` starts, after applying `#line`.
    pub fn position(&self, span: Span) -> Option<Position> {
        let (id, bytes) = self.locate(span)?;
        let file = &self.files[id];
        let line = file.line_of(bytes.start);
        let mut position = Position { file: id, line, column: file.column_of(line, bytes.start), presumed_path: None };
        let renumberings = &file.lines.renumberings;
        if let Some(last) = renumberings[..renumberings.partition_point(|entry| entry.from_line <= line)].last() {
            position.line = last.number.saturating_add(line - last.from_line);
            position.presumed_path = last.presumed_path;
        }
        Some(position)
    }

    /// The name of the file at `position`, after applying `#line`.
    pub fn path(&self, position: Position) -> &Path {
        match position.presumed_path {
            Some(index) => &self.presumed_paths[index as usize],
            None => &self.files[position.file].path,
        }
    }

    /// Carries out a `#line` that ends at `offset`.
    pub fn renumber(&mut self, file: FileId, offset: usize, number: u32, path: Option<PathBuf>) {
        let file = &mut self.files[file];
        let mut presumed_path = file.lines.renumberings.last().and_then(|last| last.presumed_path);
        if let Some(path) = path {
            presumed_path = Some(self.presumed_paths.len() as u32);
            self.presumed_paths.push(path);
        }
        let from_line = file.line_of(offset) + 1;
        file.lines.renumberings.push(Renumbering { from_line, number, presumed_path });
    }
}
