//! One pipeline under many sets of options, on several threads. The result is that of compiling them in order.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard};
use std::{mem, thread};

use rustc_hash::FxHashSet;

use super::pipeline::Linked;
use super::session::Session;
use super::{Output, Pipeline, Shader, Source, guard};
use crate::base::diagnostic::Reports;
use crate::base::limits;
use crate::base::source::{Files, Span};
use crate::options::{Define, Options};
use crate::passes::target::wgpu::Usages;
use crate::reflect;

/// What all threads work from.
struct Plan<'a> {
    sources: &'a [Source],
    variants: &'a [Options],
    files: &'a dyn Files,
    /// The names of the macros that are not the same in every variant.
    varying_macros: Vec<&'a str>,
    /// How wgpu's textures are known to be used.
    usages: Usages,
}

struct Progress<'r> {
    /// The variants that no thread has taken.
    waiting: BTreeSet<usize>,
    /// For each variant, the one whose modules it has: itself, or an earlier one.
    originals: Vec<usize>,
    /// Gives the reflection once every variant that has been taken is in it.
    reflection: Receiver<&'r mut reflect::Builder>,
    finished: BTreeMap<usize, Output<Compiled>>,
}

/// A variant's place in the line for the reflection, whose order decides names and messages.
struct Turn<'r> {
    from_earlier: Receiver<&'r mut reflect::Builder>,
    to_later: Sender<&'r mut reflect::Builder>,
}

struct Compiled {
    shaders: Vec<Shader>,
    usages: Usages,
}

pub(super) fn compile(sources: &[Source], variants: &[Options], files: &dyn Files) -> Output<Pipeline> {
    let defines: FxHashSet<_> = variants.iter().flat_map(|options| &options.defines).collect();
    let varying_macros = defines.into_iter().filter(|it| varies(it, variants)).map(Define::macro_name).collect();
    Plan { sources, variants, files, varying_macros, usages: Usages::default() }.run()
}

impl Plan<'_> {
    fn run(self) -> Output<Pipeline> {
        let mut reflection = reflect::Builder::new(true);
        let Progress { originals, finished, .. } = self.compile_all(&mut reflection);
        let mut whole = Output { value: None, diagnostics: Vec::new(), files: Vec::new() };
        let (mut compiled, mut usages) = (BTreeMap::new(), Usages::default());
        for (index, Output { value, diagnostics, files }) in finished {
            add_new(&mut whole.diagnostics, diagnostics);
            add_new(&mut whole.files, files);
            let Some(variant) = value else { return whole };
            usages.merge(&variant.usages);
            compiled.insert(index, variant);
        }
        // One variant has used a texture in a way that the others must declare too.
        if compiled.values().any(|variant| variant.usages != usages) {
            return Self { usages, ..self }.run();
        }
        let shaders = originals.iter().flat_map(|original| compiled[original].shaders.clone()).collect();
        let reflection = reflection
            .finish(self.variants.iter().any(|options| !options.target_features().native_spirv).then_some(&usages));
        Output { value: Some(Pipeline { shaders, reflection }), ..whole }
    }

    fn compile_all<'r>(&self, reflection: &'r mut reflect::Builder) -> Progress<'r> {
        let (count, (to_first, from_start)) = (self.variants.len(), mpsc::channel());
        to_first.send(reflection).expect("its receiver is here");
        let progress = Mutex::new(Progress {
            waiting: (0..count).collect(),
            originals: (0..count).collect(),
            reflection: from_start,
            finished: BTreeMap::new(),
        });
        let cores = if count > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        guard::share(cores.min(count).clamp(1, limits::THREADS) - 1, &|| self.work(&progress));
        progress.into_inner().expect("nothing panics while it holds the lock")
    }

    fn work(&self, progress: &Mutex<Progress>) {
        loop {
            let Some((index, turn)) = lock(progress).take_next() else { return };
            let output = guard::catch(|| self.compile_one(index, turn, progress));
            let mut progress = lock(progress);
            if output.value.is_none() {
                progress.waiting.clear();
            }
            progress.finished.insert(index, output);
        }
    }

    fn compile_one(&self, index: usize, turn: Turn, progress: &Mutex<Progress>) -> Output<Compiled> {
        let options = &self.variants[index];
        let mut session = Session::new(options, self.files);
        (session.usages, session.ignored_macros) = (self.usages.clone(), self.varying_macros.clone());
        let linked = Linked::load(&mut session, self.sources);
        if !session.ignored_macros.is_empty() {
            let ignored = &session.ignored_macros;
            lock(progress).skip_copies(index, |other| options.equals_but_for(&self.variants[other], ignored));
        }
        let reflection = turn.from_earlier.recv().expect("an earlier variant has panicked");
        if let Some(linked) = &linked {
            linked.reflect(&mut session, self.sources, reflection);
            reflection.end_variant(&mut session.reports);
        }
        // A later variant that has panicked takes nothing.
        drop(turn.to_later.send(reflection));
        let shaders = session.proceed(linked).flatten().and_then(|linked| linked.emit(&mut session));
        if shaders.is_none() && self.variants.len() > 1 {
            name_variant(&mut session.reports, options, self.variants);
        }
        let usages = mem::take(&mut session.usages);
        session.finish(shaders.map(|shaders| Compiled { shaders, usages }))
    }
}

impl<'r> Progress<'r> {
    fn take_next(&mut self) -> Option<(usize, Turn<'r>)> {
        let (index, (to_later, later)) = (self.waiting.pop_first()?, mpsc::channel());
        Some((index, Turn { from_earlier: mem::replace(&mut self.reflection, later), to_later }))
    }

    fn skip_copies(&mut self, original: usize, is_copy: impl Fn(usize) -> bool) {
        for copy in self.waiting.iter().copied().filter(|&other| is_copy(other)).collect::<Vec<_>>() {
            self.waiting.remove(&copy);
            self.originals[copy] = original;
        }
    }
}

fn lock<'m, 'r>(progress: &'m Mutex<Progress<'r>>) -> MutexGuard<'m, Progress<'r>> {
    progress.lock().expect("nothing panics while it holds the lock")
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, mut items: Vec<T>) {
    items.retain(|item| !list.contains(item));
    list.append(&mut items);
}

fn varies(define: &Define, variants: &[Options]) -> bool {
    variants.iter().any(|options| !options.defines.contains(define))
}

fn name_variant(reports: &mut Reports, options: &Options, variants: &[Options]) {
    let own = options.defines.iter().filter(|define| varies(define, variants));
    let own: Vec<_> = own.map(|define| format!("`{} = {}`", define.name, define.value)).collect();
    let which = if own.is_empty() { "none of its defines".into() } else { own.join(", ") };
    for report in reports.list.iter_mut().filter(|report| report.lint.is_none()) {
        report.note(Span::NONE, format!("in the variant with {which}"));
    }
}
