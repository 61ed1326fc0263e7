//! Runs the compiler for the shaders that the cache does not have, on all cores.
//!
//! Spans and tokens belong to rustc's thread, so a [`Task`] holds none. `job` makes it, and reports what comes of it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::thread;

use hlsl_core::{CheckedFunctions, Compiler, Dump, Files, FunctionRequest, Options, Output, Pipeline, Shader, Source};

use crate::cache::RecordingFiles;
use crate::folder::has_entry_point;

/// Each compilation holds its own memory, so a large machine does not run one on every core.
const MAX_THREADS: usize = 32;

/// rustc loads the macro once for a crate, so all its calls share this.
static CHECKED: LazyLock<CheckedFunctions> = LazyLock::new(CheckedFunctions::default);

pub(crate) struct Task {
    pub sources: Vec<Source>,
    pub variants: Vec<Options>,
    pub goal: Goal,
    pub files: RecordingFiles,
    pub outcome: OnceLock<Outcome>,
}

pub(crate) enum Goal {
    /// The SPIR-V or WGSL alone.
    Code,
    Module(Vec<FunctionRequest>),
    /// A module, unless the source turns out to be a header. It has the name of the entry point to look for.
    ModuleOrHeader(String),
}

pub(crate) enum Outcome {
    Code(Box<Output<Shader>>),
    Module(Box<Output<Pipeline>>),
    /// It has the files that were read to tell.
    Header(Vec<PathBuf>),
}

/// Gives each task its outcome.
pub(crate) fn run_all(tasks: &[&Task]) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
            task.outcome.get_or_init(|| task.run());
        }
    };
    let cores = if tasks.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..cores.min(tasks.len()).min(MAX_THREADS) {
            // If no thread can be had, this one does its share.
            drop(thread::Builder::new().spawn_scoped(scope, work));
        }
        work();
    });
}

impl Task {
    fn run(&self) -> Outcome {
        let compiler = Compiler::new(&self.variants[0]).files(&self.files).sharing(&CHECKED);
        let module =
            |compiler: Compiler| Outcome::Module(Box::new(compiler.permutations(&self.sources, &self.variants)));
        match &self.goal {
            Goal::Code => Outcome::Code(Box::new(compiler.compile(&self.sources[0]))),
            Goal::Module(functions) => module(compiler.functions(functions)),
            Goal::ModuleOrHeader(entry) => self.as_header(compiler, entry).unwrap_or_else(|| module(compiler)),
        }
    }

    /// The outcome if the source names no stage and has no entry point, not even through an include.
    fn as_header(&self, compiler: Compiler, entry: &str) -> Option<Outcome> {
        let path = self.sources[0].path();
        if hlsl_core::stage_of_path(path).is_some()
            || has_entry_point(&String::from_utf8_lossy(&self.files.read(path).ok()?), entry)
        {
            return None;
        }
        let output = compiler.dump(&self.sources[0], Dump::Preprocessed);
        (!output.value.is_some_and(|text| has_entry_point(&text, entry))).then_some(Outcome::Header(output.files))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_gets_its_own_outcome_whatever_the_others_do() {
        let task = |width: u32| Task {
            sources: vec![Source::text(
                "a.comp",
                format!("[numthreads({width}, 1, 1)] void main() {{ {} }}", ["", "oops;"][width as usize % 2]),
            )],
            variants: vec![Options::new()],
            goal: Goal::ModuleOrHeader("main".into()),
            files: RecordingFiles::new(".".as_ref()),
            outcome: OnceLock::new(),
        };
        let tasks: Vec<_> = (1..=40).map(task).collect();
        run_all(&tasks.iter().collect::<Vec<_>>());
        for (task, width) in tasks.into_iter().zip(1..) {
            let Some(Outcome::Module(output)) = task.outcome.into_inner() else { panic!("{width} is no module") };
            let size = output.value.and_then(|pipeline| pipeline.shaders[0].entry_points[0].workgroup_size);
            assert_eq!(size, (width % 2 == 0).then_some([width, 1, 1]));
        }
    }
}
