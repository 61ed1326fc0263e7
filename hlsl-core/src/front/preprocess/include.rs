//! Carries out `#include`: finds the header, and preprocesses it unless `#pragma once` or its guard would leave it
//! empty.
//!
//! Each file is read from disk once. Shaders are often written on Windows, so backslashes are separators, and a name
//! that differs only in letter case is found with a warning.

use std::io::{self, ErrorKind};
use std::ops::{Index, IndexMut};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::macros::DirectiveError;
use super::token::{Token, TokenKind, spell};
use super::{Preprocessor, Reader};
use crate::base::diagnostic::{Lint, closest};
use crate::base::handle::{Arena, handle};
use crate::base::limits;
use crate::base::order::Order;
use crate::base::source::{Files, Span, decode};
use crate::base::symbol::Symbol;

handle!(HeaderId);

/// The folder that messages show for the built-in headers. Nothing is read from it.
const BUILT_IN_FOLDER: &str = "<built-in>";

const BUILT_IN: [(&str, &str); 3] = [
    ("vk/spirv.h", include_str!("../../../include/vk/spirv.h")),
    ("vk/opcode_selector.h", include_str!("../../../include/vk/opcode_selector.h")),
    ("vk/khr/cooperative_matrix.h", include_str!("../../../include/vk/khr/cooperative_matrix.h")),
];

/// A file that has been read from disk, however often it is included.
pub(super) struct Header {
    pub path: PathBuf,
    pub text: Rc<str>,
    /// The macro of its include guard, if it has one.
    pub guard: Option<Symbol>,
    /// It has a `#pragma once`.
    is_once: bool,
}

/// Finds headers, and remembers each that it has read.
pub(super) struct Headers<'a> {
    files: &'a dyn Files,
    include_dirs: &'a [PathBuf],
    headers: Arena<HeaderId, Header>,
    /// The result of each attempt to read, by normalized path. It is `None` where there is no file.
    known: FxHashMap<PathBuf, Option<HeaderId>>,
    /// The headers that have a `#pragma once`, by the length of their text.
    once: FxHashMap<usize, Vec<HeaderId>>,
    /// The files being read, outermost first.
    pub open: Vec<HeaderId>,
    /// How many searches there have been.
    includes: usize,
}

/// The name in an `#include`.
pub(super) struct HeaderName {
    /// The name, with any backslashes turned into forward slashes.
    path: PathBuf,
    is_angled: bool,
    /// It stands in an `#include_next`.
    is_next: bool,
    span: Span,
}

pub(super) struct Found {
    header: HeaderId,
    differs_in_case: bool,
}

/// Why the search for a header failed.
pub(super) enum SearchError {
    Absent,
    Unreadable(PathBuf, io::Error),
    /// Two files differ from the name in letter case alone.
    Ambiguous(PathBuf, PathBuf),
}

impl HeaderName {
    fn new(delimited: &str, span: Span) -> Self {
        let path = delimited[1..delimited.len() - 1].replace('\\', "/").into();
        Self { path, is_angled: delimited.starts_with('<'), is_next: false, span }
    }
}

impl Index<HeaderId> for Headers<'_> {
    type Output = Header;

    fn index(&self, header: HeaderId) -> &Header {
        &self.headers[header]
    }
}

impl IndexMut<HeaderId> for Headers<'_> {
    fn index_mut(&mut self, header: HeaderId) -> &mut Header {
        &mut self.headers[header]
    }
}

impl<'a> Headers<'a> {
    pub fn new(files: &'a dyn Files, include_dirs: &'a [PathBuf]) -> Self {
        let (headers, known, once) = Default::default();
        Self { files, include_dirs, headers, known, once, open: Vec::new(), includes: 0 }
    }

    pub fn add(&mut self, path: PathBuf, text: Rc<str>) -> HeaderId {
        let key = normalized(&path);
        let header = self.headers.push(Header { path, text, guard: None, is_once: false });
        self.known.insert(key, Some(header));
        header
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.headers.iter().map(|(_, header)| header.path.clone()).collect()
    }

    /// Whether `header` has been read with a `#pragma once`, under this path or another that leads to the same file.
    fn is_once(&self, header: HeaderId) -> bool {
        let this = &self[header];
        let is_same_file = |other: &Header| {
            other.text == this.text && self.files.canonical(&other.path) == self.files.canonical(&this.path)
        };
        this.is_once
            || self.once.get(&this.text.len()).is_some_and(|known| known.iter().any(|&it| is_same_file(&self[it])))
    }

    /// Carries out a `#pragma once` in `header`.
    pub fn mark_once(&mut self, header: HeaderId) {
        if !std::mem::replace(&mut self[header].is_once, true) {
            self.once.entry(self.headers[header].text.len()).or_default().push(header);
        }
    }

    /// Searches every folder for the exact name, and only then for one that differs in letter case.
    pub fn find(&mut self, name: &HeaderName) -> Result<Found, SearchError> {
        let folders = self.folders(name);
        for folder in &folders {
            if let Some(header) = self.load(folder.join(&name.path))? {
                return Ok(Found { header, differs_in_case: false });
            }
        }
        for folder in &folders {
            let mut found: Option<HeaderId> = None;
            for path in self.case_variants(folder, &name.path) {
                match (found, self.load(path)?) {
                    (Some(a), Some(b)) if a != b => {
                        return Err(SearchError::Ambiguous(self[a].path.clone(), self[b].path.clone()));
                    }
                    (_, header) => found = found.or(header),
                }
            }
            if let Some(header) = found {
                return Ok(Found { header, differs_in_case: true });
            }
        }
        let header = self.built_in(&name.path).ok_or(SearchError::Absent)?;
        Ok(Found { header, differs_in_case: false })
    }

    /// One of the headers that come with the compiler. A file of the same name wins over it.
    fn built_in(&mut self, name: &Path) -> Option<HeaderId> {
        let &(name, text) = BUILT_IN.iter().find(|(known, _)| normalized(name) == Path::new(known))?;
        let path = Path::new(BUILT_IN_FOLDER).join(name);
        let known = self.known.get(&path).copied().flatten();
        known.or_else(|| Some(self.add(path, text.into())))
    }

    /// The folders to search, in order: the including file's, those of the files that included it, then the include
    /// folders. For `<name>` the include folders come first.
    fn folders(&self, name: &HeaderName) -> Vec<PathBuf> {
        if let (true, [_, .., current]) = (name.is_next, &self.open[..]) {
            return self.folders_after(*current).to_vec();
        }
        let mut folders: Vec<PathBuf> = Vec::new();
        for &header in self.open.iter().rev() {
            let folder = self[header].path.parent().unwrap_or(Path::new(""));
            if folders.last().is_none_or(|last| last.as_os_str() != folder.as_os_str()) {
                folders.push(folder.to_owned());
            }
        }
        let at = if name.is_angled { 0 } else { folders.len() };
        folders.splice(at..at, self.include_dirs.iter().cloned());
        folders
    }

    /// The include folders that follow the innermost one that holds `header`, or all of them if none does.
    fn folders_after(&self, header: HeaderId) -> &[PathBuf] {
        let (path, folders) = (normalized(&self[header].path), self.include_dirs.iter().map(|it| normalized(it)));
        let holders = folders.enumerate().filter(|(_, folder)| path.starts_with(folder));
        let innermost = holders.max_by_key(|(_, folder)| folder.components().count());
        &self.include_dirs[innermost.map_or(0, |(index, _)| index + 1)..]
    }

    fn load(&mut self, path: PathBuf) -> Result<Option<HeaderId>, SearchError> {
        let key = normalized(&path);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        if is_built_in(&key) {
            return Ok(None);
        }
        // Windows removes `..` from the name itself, while other systems follow links first. Both readings are tried.
        let as_written = (path != key).then_some(path);
        for path in [key.clone()].into_iter().chain(as_written) {
            match self.files.read(&path) {
                Ok(bytes) => return Ok(Some(self.add(path, decode(&bytes).into()))),
                Err(error) if is_absence(&error) => {}
                Err(error) => return Err(SearchError::Unreadable(path, error)),
            }
        }
        self.known.insert(key, None);
        Ok(None)
    }

    /// The paths under `folder` that differ from `name` at most in letter case, sorted.
    fn case_variants(&self, folder: &Path, name: &Path) -> Vec<PathBuf> {
        let mut paths = vec![folder.to_owned()];
        for component in normalized(name).components() {
            let Component::Normal(wanted) = component else {
                paths.iter_mut().for_each(|path| *path = normalized(&path.join(component)));
                continue;
            };
            let wanted = wanted.to_string_lossy().to_lowercase();
            let matches = |folder: &PathBuf| {
                let names = self.files.list(folder).into_iter().filter(|name| name.to_lowercase() == wanted);
                names.map(|name| folder.join(name)).collect::<Vec<_>>()
            };
            paths = paths.iter().flat_map(matches).collect();
        }
        paths.order();
        paths
    }

    /// The name of an existing file that is close enough to `name` to suggest.
    fn similar_name(&self, name: &HeaderName) -> Option<PathBuf> {
        let (inner, typed) = (name.path.parent()?, name.path.file_name()?.to_str()?);
        let names: Vec<_> = self.folders(name).iter().flat_map(|folder| self.files.list(&folder.join(inner))).collect();
        closest(typed, &mut names.iter().map(String::as_str)).map(|meant| inner.join(meant))
    }
}

/// Whether `path` is that of a built-in header or of the epilogue, and so names no file.
pub(crate) fn is_built_in(path: &Path) -> bool {
    path.starts_with(BUILT_IN_FOLDER) || path.as_os_str() == super::EPILOGUE_PATH
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory)
}

/// `path` without `.`, and without each `..` that follows a folder's name.
fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if result.file_name().is_some() => drop(result.pop()),
            _ => result.push(component),
        }
    }
    result
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, span: Span, is_next: bool, reader: &mut Reader) -> Result<(), DirectiveError> {
        let mut name = match reader.lexer.header_name() {
            Some((text, span)) => HeaderName::new(text, span),
            None => {
                let tokens = reader.lexer.rest_of_line(self.symbols);
                self.computed_header_name(&tokens, span, reader)?
            }
        };
        name.is_next = is_next;
        if self.expander.in_arguments {
            return DirectiveError::at(span, "`#include` cannot stand among the arguments of a macro");
        }
        if self.headers.open.len() > limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            let report = self.reports.error(name.span, format!("includes are nested more than {limit} deep"));
            report.help("a header that includes itself needs `#pragma once` or an include guard");
            self.has_stopped = true;
        } else if self.count_search(&name) {
            match self.headers.find(&name) {
                Ok(found) => self.enter(found, &name, reader),
                Err(reason) => self.report_search_error(reason, &name),
            }
        }
        Ok(())
    }

    /// Counts one search towards `limits::INCLUDES`, and returns whether it may go ahead.
    pub(super) fn count_search(&mut self, name: &HeaderName) -> bool {
        self.headers.includes += 1;
        if self.headers.includes > limits::INCLUDES {
            self.stop(name.span, format!("there are more than {} includes", limits::INCLUDES));
        }
        !self.has_stopped
    }

    /// The name that `tokens` give once their macros are expanded, as in `#include NAME`.
    pub(super) fn computed_header_name(
        &mut self,
        tokens: &[Token],
        span: Span,
        reader: &mut Reader,
    ) -> Result<HeaderName, DirectiveError> {
        let is_spelled_out = tokens.first().is_some_and(|first| first.is(TokenKind::Less));
        let tokens = if is_spelled_out { tokens.to_vec() } else { self.expand_all(tokens, span, reader) };
        match tokens[..] {
            [name] if name.is(TokenKind::String) => Ok(HeaderName::new(name.text(self.symbols), name.span)),
            [open, .., close] if open.is(TokenKind::Less) && close.is(TokenKind::Greater) => {
                Ok(HeaderName::new(&spell(&tokens, self.symbols), self.sources.join(open.span, close.span)))
            }
            [first, ..] if first.is(TokenKind::Invalid) => Err(self.report_stray(&first)),
            _ => DirectiveError::at(span, "expected the name of a file, as `\"name\"` or `<name>`"),
        }
    }

    fn enter(&mut self, found: Found, name: &HeaderName, reader: &Reader) {
        let header = &self.headers[found.header];
        if found.differs_in_case {
            let message = format!("the letter case of `{}` differs from the file's", name.path.display());
            let report = self.reports.warn(Lint::NonportableIncludePath, name.span, message);
            report.note(Span::NONE, format!("the file is `{}`", header.path.display()));
        }
        if !self.headers.is_once(found.header) && !header.guard.is_some_and(|guard| self.macros.is_defined(guard)) {
            self.read_file(found.header, self.sources.outermost(name.span));
            self.note_warning_levels(reader);
        }
    }

    fn report_search_error(&mut self, reason: SearchError, name: &HeaderName) {
        self.has_stopped = true;
        let shown = name.path.display();
        let message = match &reason {
            SearchError::Absent => format!("cannot find the file `{shown}`"),
            SearchError::Unreadable(path, error) => format!("cannot read `{}`: {error}", path.display()),
            SearchError::Ambiguous(a, b) => {
                format!("`{shown}` could be `{}` or `{}`, which differ only in letter case", a.display(), b.display())
            }
        };
        let report = self.reports.error(name.span, message);
        if matches!(reason, SearchError::Absent) {
            let quoted = |folder: &PathBuf| {
                format!("`{}`", if folder.as_os_str().is_empty() { Path::new(".") } else { folder }.display())
            };
            let folders: Vec<_> = self.headers.folders(name).iter().map(quoted).collect();
            report.note(Span::NONE, format!("it was sought in {}", folders.join(", ")));
            match self.headers.similar_name(name) {
                Some(meant) => report.help(format!("did you mean `{}`?", meant.display())),
                None => report.help("name its folder with `include_dirs(\"...\")` or `-I`"),
            };
        }
    }
}
