//! What every pass is given, and what it gives back.

use std::any::Any;

use super::analysis::promotion::Promotion;
use crate::base::diagnostic::Reports;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::ir::{EntryPoint, Function, Module, Space};
use crate::options::{Options, TargetFeatures};

/// Whether a pass changed the IR. `false` is a promise, which `--dump=passes` checks. A pass that rebuilds the function
/// may say `true` without comparing.
///
/// A mistake in the shader is no `Err`: the pass adds it to [`Context::reports`], and goes on to find more.
pub(crate) type Outcome = Result<bool, LimitExceeded>;

/// The one argument of a pass, and of the condition under which it runs.
pub(crate) struct Context<'c> {
    pub module: &'c mut Module,
    /// The function to work on, which is held apart so that both it and the module can be changed. It is empty for a
    /// pass over the whole module.
    pub function: Function,
    pub subject: Subject,
    pub options: &'c Options,
    pub target: TargetFeatures,
    pub reports: &'c mut Reports,
    pub facts: Facts,
    pub budget: Budget,
    pub pending: Pending,
    /// The analysis of `function`'s locals, if a pass has left it for the next. The runner drops it after any change.
    pub promotion: Option<Promotion>,
    pub state: PassState,
}

/// What lowering has settled about a module's globals. It spares each function a search through all of them.
pub(crate) struct Facts {
    pub has_access_promise: bool,
    pub has_coherent: bool,
    pub has_precise: bool,
    pub has_static: bool,
}

impl Facts {
    pub fn of(module: &Module) -> Self {
        let mut facts = Self { has_access_promise: false, has_coherent: false, has_precise: false, has_static: false };
        for global in module.globals.as_slice() {
            if let Space::Resource(descriptor) = &global.space {
                facts.has_access_promise |=
                    descriptor.promises.never_read.or(descriptor.promises.never_written).is_some();
                facts.has_coherent |= descriptor.globally_coherent;
            }
            facts.has_precise |= global.precise;
            facts.has_static |= matches!(global.space, Space::Private);
        }
        facts
    }
}

/// What the passes are working on.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A function before it is inlined. A shared one is worth simplifying once, before it is copied.
    Function {
        is_shared: bool,
    },
    /// One of [`Module::entry_points`]. With `shows_all_variables`, a debugger can read every variable at every line.
    EntryPoint {
        index: usize,
        shows_all_variables: bool,
    },
    /// A `[noinline]` function that the entry point `index` calls. With `is_precise`, a precise value depends on it.
    Callee {
        index: usize,
        is_precise: bool,
    },
    Module,
}

/// The optimizations that are worth running on the function. A pass that leaves work for one sets its flag, and the
/// optimization clears it. Most shaders need few rounds, so this saves much of the compiler's time.
#[derive(Default)]
pub(crate) struct Pending {
    pub simplify: bool,
    pub dead_code: bool,
    pub fast_math: bool,
}

impl Context<'_> {
    pub fn is_shared_function(&self) -> bool {
        matches!(self.subject, Subject::Function { is_shared: true })
    }

    /// Whether the function will be emitted, and not inlined.
    pub fn is_final(&self) -> bool {
        matches!(self.subject, Subject::EntryPoint { .. } | Subject::Callee { .. })
    }

    pub fn is_entry_of(&self, stage: Stage) -> bool {
        matches!(self.subject, Subject::EntryPoint { .. }) && self.entry_point().stage == stage
    }

    pub fn is_all_precise(&self) -> bool {
        self.options.ieee_strict || matches!(self.subject, Subject::Callee { is_precise: true, .. })
    }

    pub fn shows_all_variables(&self) -> bool {
        matches!(self.subject, Subject::EntryPoint { shows_all_variables: true, .. })
    }

    /// Whether `fast_math` is allowed and has work. It does that of `simplify` too.
    pub fn wants_fast_math(&self) -> bool {
        !self.options.unoptimized && (self.pending.fast_math || self.pending.simplify)
    }

    /// The index in [`Module::entry_points`] of the entry point that is being worked on.
    pub fn entry_index(&self) -> usize {
        let (Subject::EntryPoint { index, .. } | Subject::Callee { index, .. }) = self.subject else {
            panic!("this pass runs only on entry points")
        };
        index
    }

    pub fn entry_point(&self) -> &EntryPoint {
        &self.module.entry_points[self.entry_index()]
    }
}

/// What passes remember from one entry point of a module to the next, such as the globals that they have added.
#[derive(Default)]
pub(crate) struct PassState(Vec<Box<dyn Any>>);

impl PassState {
    /// The module's one value of type `T`, which starts as the default. A pass declares a type of its own for it.
    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        if !self.0.iter().any(|state| state.is::<T>()) {
            self.0.push(Box::new(T::default()));
        }
        self.0.iter_mut().find_map(|state| state.downcast_mut()).expect("it has just been added")
    }
}

/// How much the module may still grow. A short shader can double with each call or loop, so every pass that multiplies
/// code pays from here.
pub(crate) struct Budget {
    pub instructions: usize,
    /// The instructions that unrolling may still add. When they run out, loops stay loops.
    pub unrolled: usize,
}

impl Budget {
    pub fn spend(&mut self, instructions: usize, span: Span) -> Result<(), LimitExceeded> {
        self.instructions = self.instructions.checked_sub(instructions).ok_or(LimitExceeded::TooLarge(span))?;
        Ok(())
    }
}

/// A limit that ends the compilation, and where the shader went past it.
#[derive(Clone, Copy)]
pub(crate) enum LimitExceeded {
    /// The [`Budget`] is spent.
    TooLarge(Span),
    /// Control flow nests deeper than SPIR-V allows.
    TooDeep(Span),
}
