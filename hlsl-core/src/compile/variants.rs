//! Compiles one pipeline under many sets of options, which are called variants, on several threads.
//!
//! Sources and a list of options go in. The modules of every variant come out, with one reflection for all. The result
//! is the same as compiling the variants in order on one thread. Variants that differ only in macros that no source
//! reads are compiled once.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{mem, thread};

use rustc_hash::FxHashSet;

use super::pipeline::Linked;
use super::{Compiler, Output, Pipeline, Shader, Source, functions, guard};
use crate::base::diagnostic::Reports;
use crate::base::limits;
use crate::base::source::Span;
use crate::options::{Define, Options};
use crate::passes::target::texture_usage::Usages;
use crate::reflect;

/// What all threads work from.
struct Plan<'a> {
    sources: &'a [Source],
    variants: &'a [Options],
    compiler: Compiler<'a>,
    /// The names of the macros that are not the same in every variant.
    varying_macros: Vec<&'a str>,
    /// How textures are already known to be used, which a module for wgpu must declare.
    usages: Usages,
}

/// What the threads share.
struct Shared {
    progress: Mutex<Progress>,
    /// Signals that a variant has left `Progress::unreflected`.
    turn_passed: Condvar,
}

struct Progress {
    /// The variants that no thread has taken. They are taken in order.
    waiting: VecDeque<usize>,
    /// The variants that have been taken but are not in `reflection` yet. Only the first may add itself, because
    /// the order of the variants decides names and messages.
    unreflected: Vec<usize>,
    /// For each variant, the one whose modules it has: itself, or an earlier one.
    originals: Vec<usize>,
    reflection: reflect::Builder,
    /// The output of each variant that has been compiled.
    finished: Vec<Option<Output<Compiled>>>,
}

struct Compiled {
    shaders: Vec<Shader>,
    usages: Usages,
}

pub(super) fn compile(compiler: Compiler, sources: &[Source], variants: &[Options]) -> Output<Pipeline> {
    let defines: FxHashSet<_> = variants.iter().flat_map(|options| &options.defines).collect();
    let varying_macros = defines.into_iter().filter(|it| varies(it, variants)).map(Define::macro_name).collect();
    Plan { sources, variants, compiler, varying_macros, usages: Usages::default() }.run()
}

impl Plan<'_> {
    fn run(self) -> Output<Pipeline> {
        let Progress { originals, mut reflection, finished, .. } = self.compile_all();
        let mut whole = Output { value: None, diagnostics: Vec::new(), files: Vec::new() };
        let (mut modules, mut own_usages, mut usages) =
            (vec![Vec::new(); finished.len()], Vec::new(), Usages::default());
        for (index, output) in finished.into_iter().enumerate() {
            let Some(Output { value, diagnostics, files }) = output else { continue };
            add_new(&mut whole.diagnostics, diagnostics);
            add_new(&mut whole.files, files);
            let Some(variant) = value else { return whole };
            usages.merge(&variant.usages);
            own_usages.push(variant.usages);
            modules[index] = variant.shaders;
        }
        // One variant uses a texture in a way that the others must declare too, so all are compiled again.
        if own_usages.iter().any(|own| *own != usages) {
            return Self { usages, ..self }.run();
        }
        let shaders = originals.iter().flat_map(|&original| modules[original].clone()).collect();
        let mut functions = Vec::new();
        if let ([_, ..], [source, ..], [options, ..]) = (self.compiler.functions, self.sources, self.variants) {
            let output =
                functions::compile(self.compiler.functions, source, options, self.compiler.files, &mut reflection);
            add_new(&mut whole.diagnostics, output.diagnostics);
            let Some(compiled) = output.value else { return whole };
            functions = compiled;
        }
        let reflection = reflection
            .finish(self.variants.iter().any(|options| !options.target_features().native_spirv).then_some(&usages));
        Output { value: Some(Pipeline { functions, ..Pipeline::new(shaders, reflection) }), ..whole }
    }

    fn compile_all(&self) -> Progress {
        let count = self.variants.len();
        let progress = Mutex::new(Progress {
            waiting: (0..count).collect(),
            unreflected: Vec::new(),
            originals: (0..count).collect(),
            reflection: reflect::Builder::new(true),
            finished: (0..count).map(|_| None).collect(),
        });
        let shared = Shared { progress, turn_passed: Condvar::new() };
        let cores = if count > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        guard::share(cores.min(count).clamp(1, limits::THREADS) - 1, &|| self.work(&shared));
        shared.progress.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Compiles variants until none is waiting. The first failure cancels those that have not started.
    fn work(&self, shared: &Shared) {
        loop {
            let Some(index) = shared.lock().take_next() else { return };
            let output = guard::catch(|| self.compile_one(index, shared));
            let mut progress = shared.lock();
            if output.value.is_none() {
                progress.waiting.clear();
            }
            progress.finished[index] = Some(output);
            // A variant that panicked may not have passed its turn.
            shared.pass_turn(progress, index);
        }
    }

    fn compile_one(&self, index: usize, shared: &Shared) -> Output<Compiled> {
        let options = &self.variants[index];
        let mut session = self.compiler.session(options);
        (session.usages, session.ignored_macros) = (self.usages.clone(), self.varying_macros.clone());
        let linked = Linked::load(&mut session, self.sources);
        if !session.ignored_macros.is_empty() {
            let ignored = &session.ignored_macros;
            shared.lock().skip_copies(index, |other| options.equals_but_for(&self.variants[other], ignored));
        }
        let mut progress = shared.wait_for_turn(index);
        if let Some(linked) = &linked {
            linked.reflect(&mut session, self.sources, &mut progress.reflection);
            progress.reflection.end_variant(options, &mut session.reports);
        }
        shared.pass_turn(progress, index);
        let shaders = session.proceed(linked).flatten().and_then(|linked| linked.emit(&mut session));
        if shaders.is_none() && self.variants.len() > 1 {
            name_variant(&mut session.reports, options, self.variants);
        }
        let usages = mem::take(&mut session.usages);
        session.finish(shaders.map(|shaders| Compiled { shaders, usages }))
    }
}

impl Shared {
    /// A panic becomes its variant's error, which fails the whole pipeline, so a poisoned lock is safe to take.
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until every earlier variant is in the reflection.
    fn wait_for_turn(&self, index: usize) -> MutexGuard<'_, Progress> {
        let mut progress = self.lock();
        while progress.unreflected.first() != Some(&index) {
            progress = self.turn_passed.wait(progress).unwrap_or_else(PoisonError::into_inner);
        }
        progress
    }

    fn pass_turn(&self, mut progress: MutexGuard<'_, Progress>, index: usize) {
        progress.unreflected.retain(|&other| other != index);
        self.turn_passed.notify_all();
    }
}

impl Progress {
    fn take_next(&mut self) -> Option<usize> {
        let index = self.waiting.pop_front()?;
        self.unreflected.push(index);
        Some(index)
    }

    /// Lets each waiting variant that would give the same modules as `original` take those instead.
    fn skip_copies(&mut self, original: usize, is_copy: impl Fn(usize) -> bool) {
        for other in mem::take(&mut self.waiting) {
            if is_copy(other) { self.originals[other] = original } else { self.waiting.push_back(other) }
        }
    }
}

/// Appends the `items` that `list` does not have yet.
fn add_new<T: PartialEq>(list: &mut Vec<T>, mut items: Vec<T>) {
    items.retain(|item| !list.contains(item));
    list.append(&mut items);
}

fn varies(define: &Define, variants: &[Options]) -> bool {
    variants.iter().any(|options| !options.defines.contains(define))
}

/// Adds to each error a note that says which variant it came from.
fn name_variant(reports: &mut Reports, options: &Options, variants: &[Options]) {
    let own = options.defines.iter().filter(|define| varies(define, variants));
    let own: Vec<_> = own.map(|define| format!("`{} = {}`", define.name, define.value)).collect();
    let which = if own.is_empty() { "none of its defines".into() } else { own.join(", ") };
    for report in reports.list.iter_mut().filter(|report| report.lint.is_none()) {
        report.note(Span::NONE, format!("in the variant with {which}"));
    }
}
