//! Says where a module's instructions came from, in a table beside the module.
//!
//! The span of each instruction comes in. Unlike debug information, the table changes no word of the module.

use rustc_hash::FxHashMap;
use spirv::Word;

use crate::base::source::{Sources, Span};

/// The lines and local names of a module, for the runner behind the feature `cpu`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct SourceMap {
    pub files: Vec<String>,
    /// An instruction, counted from the first `OpFunction`, and its file, line and column. Each holds until the next.
    pub lines: Vec<[u32; 4]>,
    /// The id and name of each local variable.
    pub locals: Vec<(u32, String)>,
}

/// What the emitter notes for a [`SourceMap`].
#[derive(Default)]
pub(super) struct Provenance {
    /// One for each instruction from the first `OpFunction` on.
    pub spans: Vec<Span>,
    pub locals: Vec<(Word, String)>,
}

impl Provenance {
    /// Code that a macro produced is placed where the macro is used.
    pub fn finish(self, sources: &Sources) -> SourceMap {
        let (mut map, mut files) = (SourceMap { locals: self.locals, ..SourceMap::default() }, FxHashMap::default());
        let mut previous = Span::NONE;
        for (instruction, span) in (0..).zip(self.spans) {
            if std::mem::replace(&mut previous, span) != span
                && let Some(position) = sources.position(sources.outermost(span))
            {
                let path = sources.path(position);
                let file = *files.entry(path).or_insert_with(|| {
                    map.files.push(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
                    map.files.len() as u32 - 1
                });
                map.lines.push([instruction, file, position.line, position.column]);
            }
        }
        map
    }
}
