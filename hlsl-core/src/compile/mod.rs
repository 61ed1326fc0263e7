//! The driver: the public way in, and the order of the stages.

mod folder;
mod functions;
mod guard;
mod input;
mod json;
mod output;
mod pipeline;
mod session;
mod unit;
mod variants;

pub use self::folder::Folder;
pub use self::input::{Dump, Source};
pub use self::output::{EntryPoint, Error, Output, Pipeline, Shader};
use self::session::Session;
use self::unit::{Unit, Unnamed};
use crate::base::source::{Disk, Files, Span};
use crate::front::prune::CheckedFunctions;
use crate::options::{FunctionRequest, Options};
use crate::reflect;

/// Compiles HLSL. Each call runs on a thread of its own, so it needs little of the caller's stack and never panics.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    options: &'a Options,
    files: &'a dyn Files,
    functions: &'a [FunctionRequest],
    checked: Option<&'a CheckedFunctions>,
}

impl<'a> Compiler<'a> {
    /// A compiler that reads from the file system.
    pub fn new(options: &'a Options) -> Self {
        Self { options, files: &Disk, functions: &[], checked: None }
    }

    /// Reads sources and includes from `files` instead.
    #[must_use]
    pub fn files(self, files: &'a dyn Files) -> Self {
        Self { files, ..self }
    }

    /// Has a pipeline also compile these functions of its first source and variant. It is for the feature `cpu`.
    #[doc(hidden)]
    #[must_use]
    pub fn functions(self, functions: &'a [FunctionRequest]) -> Self {
        Self { functions, ..self }
    }

    /// Shares the work on headers with the other compilations that are given `checked`. It is for the macro.
    #[doc(hidden)]
    #[must_use]
    pub fn sharing(self, checked: &'a CheckedFunctions) -> Self {
        Self { checked: Some(checked), ..self }
    }

    /// One module. It has several entry points if `source` names several, or under a `lib` profile.
    pub fn compile(&self, source: &Source) -> Output<Shader> {
        self.run(|session| {
            let unit = Unit::load(session, source, Unnamed::One)?;
            let module = unit.optimize(session, &unit.entry_points)?;
            unit.emit(session, &unit.entry_points, module)
        })
    }

    /// The module of [`Self::compile`], with its interface.
    pub fn reflect(&self, source: &Source) -> Output<Pipeline> {
        self.run(|session| {
            let unit = Unit::load(session, source, Unnamed::One)?;
            let mut reflection = reflect::Builder::new(false);
            unit.reflect(session, source, &mut reflection);
            let mut shaders = Vec::new();
            if !unit.entry_points.is_empty() {
                let module = unit.optimize(session, &unit.entry_points)?;
                shaders.push(unit.emit(session, &unit.entry_points, module)?);
            }
            let usages = (!session.options.target_features().native_spirv).then_some(&session.usages);
            let reflection = reflection.finish(usages);
            for name in &reflection.unmatched {
                session.reports.error(Span::NONE, format!("there is nothing called `{name}` to export"));
            }
            Some(Pipeline::new(shaders, reflection))
        })
    }

    /// A module for each entry point of `sources`, where every `[shader("...")]` function is one unless some are named.
    ///
    /// Neighbouring stages are linked by semantic. It is an error if an input is not written, or if two entry
    /// points disagree about a binding.
    pub fn pipeline(&self, sources: &[Source]) -> Output<Pipeline> {
        self.permutations(sources, std::slice::from_ref(self.options))
    }

    /// [`Self::pipeline`] with each of `variants` in place of this compiler's options, and one interface for all.
    /// The modules of each variant follow those of the one before.
    ///
    /// They compile on several threads. Those that differ only in macros that no source asks about compile once.
    pub fn permutations(&self, sources: &[Source], variants: &[Options]) -> Output<Pipeline> {
        guard::run(|| variants::compile(*self, sources, variants))
    }

    /// The result of one stage, as text.
    pub fn dump(&self, source: &Source, dump: Dump) -> Output<String> {
        self.run(|session| session.dump(source, dump))
    }

    fn session<'s>(&'s self, options: &'s Options) -> Session<'s> {
        Session::new(options, self.files, self.checked)
    }

    fn run<T: Send>(&self, work: impl FnOnce(&mut Session) -> Option<T> + Send) -> Output<T> {
        guard::run(|| {
            let mut session = self.session(self.options);
            let value = work(&mut session);
            session.finish(value)
        })
    }
}

/// A module as text, in the syntax of `spirv-dis`.
pub fn disassemble(words: &[u32]) -> String {
    crate::back::spirv::disassemble(words)
}
