//! The driver: the public way in, and the order of the stages.

mod folder;
mod guard;
mod input;
mod output;
mod session;

pub use self::folder::Folder;
pub use self::input::{Dump, Source};
pub use self::output::{EntryPoint, Error, Output, Shader};
use self::session::Session;
use crate::options::Options;
use crate::source::{Disk, Files};

/// Compiles HLSL. Each call runs on a thread of its own, so it needs little of the caller's stack and never panics.
#[derive(Clone, Copy)]
pub struct Compiler<'a> {
    options: &'a Options,
    files: &'a dyn Files,
}

impl<'a> Compiler<'a> {
    /// A compiler that reads from the file system.
    pub fn new(options: &'a Options) -> Self {
        Self { options, files: &Disk }
    }

    /// Reads sources and includes from `files` instead.
    #[must_use]
    pub fn files(self, files: &'a dyn Files) -> Self {
        Self { files, ..self }
    }

    /// One module. It has several entry points if `source` names several, or under a `lib` profile.
    pub fn compile(&self, source: &Source) -> Output<Shader> {
        self.run(|session| session.compile(source))
    }

    /// The result of one stage, as text.
    pub fn dump(&self, source: &Source, dump: Dump) -> Output<String> {
        self.run(|session| session.dump(source, dump))
    }

    fn run<T: Send>(&self, work: impl FnOnce(&mut Session) -> Option<T> + Send) -> Output<T> {
        guard::run(|| {
            let mut session = Session::new(self.options, self.files);
            let value = work(&mut session);
            session.finish(value)
        })
    }
}

/// A module as text, in the syntax of `spirv-dis`.
pub fn disassemble(words: &[u32]) -> String {
    crate::emit::disassemble(words)
}
