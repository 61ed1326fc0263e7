//! Takes sources through the stages. Each step gives `None` once an error has been reported.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Dump, Output, Shader, Source};
use crate::diagnostic::{self, Reports, Severity};
use crate::options::Options;
use crate::preprocess::{self, Preprocessed};
use crate::source::{self, Files, Sources, Span};
use crate::symbol::Symbols;
use crate::syntax::{self, ast};
use crate::typed::Program;

pub(super) struct Session<'a> {
    pub options: &'a Options,
    files: &'a dyn Files,
    pub sources: Sources,
    symbols: Symbols,
    pub reports: Reports,
    /// The paths of sources that were given as text, and so were not read.
    unread: Vec<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options, files: &'a dyn Files) -> Self {
        let (sources, reports, unread) = Default::default();
        Self { options, files, sources, symbols: Symbols::new(), reports, unread }
    }

    pub fn compile(&mut self, source: &Source) -> Option<Shader> {
        self.check(source)?;
        None
    }

    pub fn dump(&mut self, source: &Source, dump: Dump) -> Option<String> {
        match dump {
            Dump::Preprocessed => Some(preprocess::print(&self.preprocess(source)?, &self.symbols)),
            Dump::Ast => Some(syntax::print(&self.parse(source)?, &self.symbols)),
            Dump::Typed | Dump::Ir => self.check(source).and(None),
        }
    }

    pub fn finish<T>(self, value: Option<T>) -> Output<T> {
        let diagnostics = diagnostic::finish(&self.reports, &self.sources, &self.symbols, self.options);
        let has_failed = diagnostics.iter().any(|diagnostic| diagnostic.severity != Severity::Warning);
        assert!(has_failed || value.is_some(), "a stage failed and gave no reason");
        let mut seen: FxHashSet<_> = self.unread.iter().collect();
        let paths = self.sources.files.iter().map(|(_, file)| &file.path);
        let files = paths.filter(|path| seen.insert(path)).cloned().collect();
        Output { value: value.filter(|_| !has_failed), diagnostics, files }
    }

    /// `value`, unless there has been an error.
    pub fn proceed<T>(&self, value: T) -> Option<T> {
        (!self.reports.has_errors()).then_some(value)
    }

    fn preprocess(&mut self, source: &Source) -> Option<Preprocessed> {
        let text = match &source.text {
            Some(text) => {
                self.unread.push(source.path.clone());
                text.clone()
            }
            None => self.read(&source.path)?,
        };
        let Self { options, files, sources, symbols, reports, .. } = self;
        let preprocessed = preprocess::preprocess(&source.path, text, options, *files, sources, symbols, reports);
        self.proceed(preprocessed)
    }

    fn read(&mut self, path: &Path) -> Option<String> {
        let error = match self.files.read(path) {
            Ok(bytes) => return Some(source::decode(&bytes)),
            Err(error) => error,
        };
        if error.kind() != io::ErrorKind::NotFound {
            self.reports.error(Span::NONE, format!("cannot read `{}`: {error}", path.display()));
            return None;
        }
        let neighbours = self.files.list(path.parent().unwrap_or(Path::new("")));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let report = self.reports.error(Span::NONE, format!("there is no file `{}`", path.display()));
        report.suggest(&name, neighbours.iter().map(String::as_str));
        None
    }

    fn parse(&mut self, source: &Source) -> Option<Vec<ast::Decl>> {
        let preprocessed = self.preprocess(source)?;
        let declarations =
            syntax::parse(&preprocessed, self.options, &self.sources, &mut self.symbols, &mut self.reports);
        self.proceed(declarations)
    }

    fn check(&mut self, source: &Source) -> Option<Program> {
        let declarations = self.parse(source)?;
        self.reports.error(Span::NONE, "the checker is not wired in yet");
        None
    }
}
