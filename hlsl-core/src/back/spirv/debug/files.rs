//! Declares the source files to a debugger, and turns spans into lines and columns in them.

use std::path::Path;

use rspirv::dr::Operand;
use rustc_hash::FxHashMap;
use spirv::{NonsemanticShaderDebuginfo100Op as Info, Op, SourceLanguage, Word};

use super::declare;
use crate::back::spirv::types::Declarations;
use crate::back::spirv::writer::LONGEST_STRING;
use crate::base::source::{Sources, Span};
use crate::options::DebugInfo;

pub(super) struct Files<'m> {
    sources: &'m Sources,
    level: DebugInfo,
    /// For each file that was read, its `DebugSource` or, for plain lines, the string of its path.
    read: Vec<Word>,
    /// The same for the files that only a `#line` names.
    named: FxHashMap<&'m Path, Word>,
    pub main: Word,
}

/// Lines and columns count from 1, and the ends are included.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub source: Word,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

impl<'m> Files<'m> {
    pub fn new(out: &mut Declarations, sources: &'m Sources, level: DebugInfo) -> Self {
        let with_text = level == DebugInfo::NonSemantic { with_source: true };
        let mut by_path: FxHashMap<&Path, Word> = FxHashMap::default();
        let read: Vec<_> = sources
            .files
            .iter()
            .map(|(_, file)| {
                *by_path
                    .entry(&file.path)
                    .or_insert_with(|| source(out, level, &file.path, with_text.then_some(&file.text)))
            })
            .collect();
        let entry = out.ir.entry_points.first().map_or(Span::NONE, |entry| out.ir.functions[entry.function].span);
        let mut file = sources
            .locate(sources.outermost(entry))
            .map(|(file, _)| file)
            .or(sources.files.handles().next())
            .expect("a source");
        while let Some((outer, _)) = sources.locate(sources.files[file].included_at) {
            file = outer;
        }
        let path = out.writer.string(&spelling(&sources.files[file].path));
        let operands =
            vec![Operand::SourceLanguage(SourceLanguage::HLSL), Operand::LiteralBit32(600), Operand::IdRef(path)];
        let instruction = out.writer.statement(Op::Source, operands);
        out.writer.module.debug_string_source.push(instruction);
        Self { sources, level, main: read[file.0 as usize], read, named: FxHashMap::default() }
    }

    /// Code that a macro produced is placed where the macro is used.
    pub fn place(&mut self, out: &mut Declarations, span: Span) -> Option<Place> {
        let (sources, span) = (self.sources, self.sources.outermost(span));
        let start = sources.position(span)?;
        let after = sources
            .position(Span { start: span.end, ..span })
            .filter(|end| end.file == start.file && end.line >= start.line)
            .unwrap_or(start);
        let (file, path) = (&sources.files[start.file], sources.path(start));
        // Lines must agree with the text that goes with them, so only a `#line` that names another file counts.
        let (source, line) = if path.as_os_str() == file.path.as_os_str() {
            (self.read[start.file.0 as usize], file.line_of((span.start - file.start) as usize))
        } else {
            (*self.named.entry(path).or_insert_with(|| source(out, self.level, path, None)), start.line)
        };
        let lines = file.line_of((span.end.max(span.start) - file.start) as usize)
            - file.line_of((span.start - file.start) as usize);
        let end_column = (after.column - 1).max(if lines == 0 { start.column } else { 1 });
        Some(Place { source, line, column: start.column, end_line: line.saturating_add(lines), end_column })
    }

    /// The source, line and column, as operands.
    pub fn operands(&mut self, out: &mut Declarations, span: Span) -> [Word; 3] {
        let (source, line, column) =
            self.place(out, span).map_or((self.main, 0, 0), |place| (place.source, place.line, place.column));
        [source, out.u32(line), out.u32(column)]
    }
}

/// The path is spelled with `/`, so that the module is the same on every system.
fn spelling(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn source(out: &mut Declarations, level: DebugInfo, path: &Path, text: Option<&str>) -> Word {
    let path = out.writer.string(&spelling(path));
    if level == DebugInfo::Lines {
        return path;
    }
    let mut operands = vec![path];
    let mut rest = text.unwrap_or("");
    while !rest.is_empty() {
        let length = (0..=rest.len().min(LONGEST_STRING)).rfind(|length| rest.is_char_boundary(*length)).unwrap_or(0);
        operands.push(out.writer.string(&rest[..length]));
        rest = &rest[length..];
    }
    let (first, continued) = operands.split_at(operands.len().min(2));
    let source = declare(out, Info::DebugSource, first);
    for text in continued {
        declare(out, Info::DebugSourceContinued, &[*text]);
    }
    source
}
