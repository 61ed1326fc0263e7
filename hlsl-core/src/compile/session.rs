//! Takes sources through the stages. Each step gives `None` once an error has been reported.

use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::input::EntryPoints;
use super::unit::{Unit, Unnamed};
use super::{Dump, Output, Source};
use crate::base::diagnostic::{self, Reports, Severity};
use crate::base::source::{self, Files, Sources, Span};
use crate::base::symbol::Symbols;
use crate::front::check;
use crate::front::preprocess::{self, Preprocessed, Tokens};
use crate::front::prune::CheckedFunctions;
use crate::front::syntax::{self, ast};
use crate::front::typed::{self, Program};
use crate::interface::stage_io;
use crate::options::Options;
use crate::passes::target::texture_usage::Usages;
use crate::reflect::Requirements;
use crate::{ir, passes};

pub(super) struct Session<'a> {
    pub options: &'a Options,
    files: &'a dyn Files,
    pub checked: Option<&'a CheckedFunctions>,
    pub sources: Sources,
    pub symbols: Symbols,
    pub reports: Reports,
    /// How the modules so far use their textures, if they are for wgpu.
    pub usages: Usages,
    /// The macros that other variants define otherwise, and that no source has asked about so far.
    pub ignored_macros: Vec<&'a str>,
    /// The paths of sources that were given as text, and so were not read.
    unread: Vec<PathBuf>,
    /// The files that the preprocessor has found, whether or not it went on to include them.
    found: Vec<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn new(options: &'a Options, files: &'a dyn Files, checked: Option<&'a CheckedFunctions>) -> Self {
        let (sources, reports, usages, ignored_macros, unread, found) = Default::default();
        let symbols = Symbols::new();
        Self { options, files, checked, sources, symbols, reports, usages, ignored_macros, unread, found }
    }

    pub fn dump(&mut self, source: &Source, dump: Dump) -> Option<String> {
        match dump {
            Dump::Preprocessed => Some(preprocess::print(&self.preprocess(source)?, &self.symbols)),
            Dump::Includes => self.preprocess(source).map(|_| preprocess::print_includes(&self.sources)),
            Dump::Ast => {
                let preprocessed = self.preprocess(source)?;
                Some(syntax::print(&self.parse(&preprocessed.tokens)?, &self.symbols))
            }
            Dump::Typed => Some(typed::print(&self.check(source)?.1, &self.symbols)),
            Dump::Lowered => {
                let unit = Unit::load(self, source, Unnamed::One)?;
                Some(ir::print(&unit.lower(self, &unit.entry_points)?))
            }
            Dump::Passes => {
                let unit = Unit::load(self, source, Unnamed::One)?;
                let mut module = unit.lower(self, &unit.entry_points)?;
                Some(passes::dump(&mut module, self.options, &mut self.reports))
            }
            Dump::Ir => {
                let unit = Unit::load(self, source, Unnamed::One)?;
                Some(ir::print(&unit.optimize(self, &unit.entry_points)?))
            }
        }
    }

    pub fn finish<T>(self, value: Option<T>) -> Output<T> {
        let diagnostics = diagnostic::finish(&self.reports, &self.sources, &self.symbols, &self.options.warnings);
        let has_failed = diagnostics.iter().any(|diagnostic| diagnostic.severity != Severity::Warning);
        assert!(has_failed || value.is_some(), "a stage failed and gave no reason");
        let mut seen: FxHashSet<_> = self.unread.iter().collect();
        let paths = self.sources.files.iter().map(|(_, file)| &file.path).chain(&self.found);
        let files = paths.filter(|path| !preprocess::is_built_in(path) && seen.insert(path)).cloned().collect();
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
        // The predefined macros tell the stage, where it is known so early.
        let stage = match &source.entry_points {
            EntryPoints::Named(named) => named.first().filter(|_| named.len() == 1).map(|(stage, _)| *stage),
            _ => stage_io::stage_of_path(&source.path).filter(|_| self.options.profile.is_none()),
        };
        let staged = stage.map(|stage| self.options.clone().stage(stage).clone());
        let options = staged.as_ref().unwrap_or(self.options);
        let Self { files, sources, symbols, reports, .. } = self;
        let preprocessed = preprocess::preprocess(&source.path, text, options, *files, sources, symbols, reports);
        self.found.extend_from_slice(&preprocessed.files);
        self.ignored_macros.retain(|name| !preprocessed.depends_on(name, &self.symbols));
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

    fn parse(&mut self, tokens: &Tokens) -> Option<Vec<ast::Decl>> {
        let declarations = syntax::parse(tokens, self.options, &self.sources, &self.symbols, &mut self.reports);
        self.proceed(declarations)
    }

    /// Reports each `-fspv-extension` that names no extension.
    fn check_extensions(&mut self) {
        for name in self.options.allowed_extensions.iter().filter(|name| *name != "KHR") {
            if !Requirements::spirv_extensions().any(|known| known == name) {
                let message = format!("`-fspv-extension` names `{name}`, which is not a SPIR-V extension of Vulkan");
                self.reports.error(Span::NONE, message).suggest(name, Requirements::spirv_extensions());
            }
        }
    }

    pub fn tokens(&mut self, source: &Source) -> Option<Tokens> {
        self.check_extensions();
        Some(self.preprocess(source)?.tokens)
    }

    /// Gives the syntax tree too, which has the namespaces that reflection needs.
    pub fn check(&mut self, source: &Source) -> Option<(Vec<ast::Decl>, Program)> {
        let tokens = self.tokens(source)?;
        self.check_part(&tokens, &tokens)
    }

    /// Checks what pruning has left of a program. Its dialect is told from the `whole`.
    pub fn check_part(&mut self, part: &Tokens, whole: &Tokens) -> Option<(Vec<ast::Decl>, Program)> {
        let declarations = self.parse(part)?;
        let Self { options, sources, symbols, reports, .. } = self;
        let program = check::check(&declarations, &whole.list, options, sources, symbols, reports);
        self.proceed((declarations, program))
    }
}
