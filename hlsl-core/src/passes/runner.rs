//! Runs the lists of passes over a module.
//!
//! After each pass that changes the IR it validates it, if the options ask for that as every test does, and prints it
//! for `--dump=passes`. It knows no pass by name.

use std::fmt::Write;
use std::mem::take;

use super::analysis::call_graph::{self, calls};
use super::context::{Facts, PassState, Pending, Subject};
use super::{Budget, Context, EACH_ENTRY_POINT, EACH_FUNCTION, LimitExceeded, Outcome, WHOLE_MODULE};
use crate::base::diagnostic::Reports;
use crate::base::handle::Arena;
use crate::base::limits;
use crate::ir::{self, Function, FunctionId, Global, Module, Op, Precision, Space};
use crate::options::{DebugInfo, Options};

/// The most rounds of a fixed point. Shaders settle in two or three.
const MOST_ROUNDS: u32 = 12;

/// One row of a list of passes.
pub(super) enum Step {
    Pass { name: &'static str, run: fn(&mut Context) -> Outcome, when: Condition },
    FixedPoint { when: Condition, steps: &'static [Step] },
    Group { when: Condition, steps: &'static [Step] },
    StopAfterErrors,
}

pub(super) type Condition = fn(&Context) -> bool;

pub(super) const ALWAYS: Condition = |_| true;

/// Skips the rest of the list if a pass in it has reported an error. The passes that follow may assume there was none.
pub(super) const STOP_AFTER_ERRORS: Step = Step::StopAfterErrors;

pub(super) const fn pass(name: &'static str, run: fn(&mut Context) -> Outcome, when: Condition) -> Step {
    Step::Pass { name, run, when }
}

/// If `when` holds at the start, repeats `steps` until a whole round changes nothing.
pub(super) const fn fixed_point(when: Condition, steps: &'static [Step]) -> Step {
    Step::FixedPoint { when, steps }
}

/// Runs every pass. If one reports an error, the module is not fit for a back end.
pub(crate) fn run(module: &mut Module, options: &Options, reports: &mut Reports) {
    run_all(module, options, reports, None);
}

/// Like [`run`], and returns the text of the IR after each pass that changed it.
pub(crate) fn dump(module: &mut Module, options: &Options, reports: &mut Reports) -> String {
    let mut dump = Dump::default();
    run_all(module, options, reports, Some(&mut dump));
    dump.text
}

fn run_all(module: &mut Module, options: &Options, reports: &mut Reports, dump: Option<&mut Dump>) {
    let source_size: usize = module.functions.iter().map(|(_, function)| function.size()).sum();
    let instructions = (limits::GROWTH + limits::GROWTH_FACTOR * source_size).min(limits::MOST_GROWTH);
    let context = Context {
        facts: Facts::of(module),
        module,
        function: Function::default(),
        subject: Subject::Module,
        options,
        target: options.target_features(),
        reports,
        budget: Budget { instructions, unrolled: limits::UNROLLED_INSTRUCTIONS },
        pending: Pending::default(),
        promotion: None,
        state: PassState::default(),
    };
    let Err(limit) = (Runner { context, dump, earlier_errors: 0 }).module() else { return };
    let depth = limits::CONSTRUCT_DEPTH;
    match limit {
        LimitExceeded::TooLarge(span) => reports.error(
            span,
            format!("the shader grows past {instructions} instructions once its calls and copies are expanded"),
        ),
        LimitExceeded::TooDeep(span) => reports
            .error(span, format!("control flow nests deeper than SPIR-V's {depth} levels once calls are inlined")),
    };
}

struct Runner<'r> {
    context: Context<'r>,
    dump: Option<&'r mut Dump>,
    /// How many errors had been reported when the current list began.
    earlier_errors: usize,
}

impl Runner<'_> {
    fn module(&mut self) -> Result<(), LimitExceeded> {
        let shared = call_graph::shared_functions(self.context.module);
        for (id, is_shared) in self.context.module.functions.handles().zip(shared) {
            let function = take(&mut self.context.module.functions[id]);
            self.context.module.functions[id] = self.list(EACH_FUNCTION, Subject::Function { is_shared }, function)?;
        }

        let mut finished = Arena::default();
        let mut entries = Vec::new();
        for index in 0..self.context.module.entry_points.len() {
            let function = self.entry_point(index)?;
            entries.push(self.with_callees(index, function, &mut finished)?);
        }
        let Module { functions, entry_points, .. } = self.context.module;
        *functions = finished;
        entry_points.iter_mut().zip(entries).for_each(|(entry, function)| entry.function = function);

        // The last passes take only legal functions.
        if self.context.reports.has_errors() {
            return Ok(());
        }
        self.list(WHOLE_MODULE, Subject::Module, Function::default()).map(drop)
    }

    /// With `-Od` and debug information, every variable is shown to the debugger. That keeps code alive which the
    /// shader does not need, and which may be illegal. The entry point is then compiled again without it.
    fn entry_point(&mut self, index: usize) -> Result<Function, LimitExceeded> {
        let Context { module, options, reports, .. } = &self.context;
        let function = module.functions[module.entry_points[index].function].clone();
        let subject = |shows_all_variables| Subject::EntryPoint { index, shows_all_variables };
        if options.unoptimized && matches!(options.debug, DebugInfo::NonSemantic { .. }) {
            let (reports, modes) = (Reports::clone(reports), module.entry_points[index].modes.len());
            let globals: Vec<_> = module.globals.iter().map(|(id, it)| (id, it.clone())).collect();
            let finished = self.list(EACH_ENTRY_POINT, subject(true), function.clone())?;
            if !self.has_errors() {
                return Ok(finished);
            }
            *self.context.reports = reports;
            self.context.module.entry_points[index].modes.truncate(modes);
            globals.into_iter().for_each(|(id, earlier)| restore(&mut self.context.module.globals[id], earlier));
        }
        self.list(EACH_ENTRY_POINT, subject(false), function)
    }

    /// Finishes the functions that `entry` still calls, and adds them and then it to `finished`.
    fn with_callees(
        &mut self,
        index: usize,
        entry: Function,
        finished: &mut Arena<FunctionId, Function>,
    ) -> Result<FunctionId, LimitExceeded> {
        // Callers come first, because a precise call makes all of its callee precise.
        let (mut waiting, mut done) = (Vec::new(), Vec::new());
        note_calls(&entry, &mut waiting);
        while let Some(Callee { id, is_precise }) = waiting.pop() {
            let callee = self.context.module.functions[id].clone();
            self.context.budget.spend(callee.size(), callee.span)?;
            let callee = self.list(EACH_ENTRY_POINT, Subject::Callee { index, is_precise }, callee)?;
            note_calls(&callee, &mut waiting);
            done.push((id, callee));
        }
        // The old ids of those that have been added, which rise as their new ones do.
        let (first, mut added) = (finished.len(), Vec::new());
        let mut add = |mut function: Function, added: &[FunctionId]| {
            for (inst, callee) in calls(&function) {
                let position = added.partition_point(|&id| id < callee);
                function.insts[inst].op = Op::Call(FunctionId((first + position) as u32));
            }
            finished.push(function)
        };
        while let Some((id, callee)) = done.pop() {
            add(callee, &added);
            added.push(id);
        }
        Ok(add(entry, &added))
    }

    /// Takes `function` through one of the three lists.
    fn list(&mut self, steps: &[Step], subject: Subject, function: Function) -> Result<Function, LimitExceeded> {
        let context = &mut self.context;
        (context.subject, context.function) = (subject, function);
        (context.pending, context.promotion) = (Pending::default(), None);
        self.earlier_errors = context.reports.error_count();
        self.validate("lowering");
        if let Some(dump) = &mut self.dump {
            dump.begin(&self.context);
        }
        self.steps(steps)?;
        Ok(take(&mut self.context.function))
    }

    fn steps(&mut self, steps: &[Step]) -> Outcome {
        let mut has_changed = false;
        for step in steps {
            has_changed |= match *step {
                Step::Pass { name, run, when } if when(&self.context) => self.pass(name, run)?,
                Step::FixedPoint { when, steps } if when(&self.context) => self.fixed_point(steps)?,
                Step::Group { when, steps } if when(&self.context) => self.steps(steps)?,
                Step::StopAfterErrors if self.has_errors() => break,
                _ => false,
            };
        }
        Ok(has_changed)
    }

    fn fixed_point(&mut self, steps: &[Step]) -> Outcome {
        for round in 0..MOST_ROUNDS {
            if !self.steps(steps)? {
                return Ok(round > 0);
            }
        }
        // The function is correct as it is. Giving up keeps the next fixed point from taking as many rounds again.
        self.context.pending.simplify = false;
        Ok(true)
    }

    fn pass(&mut self, name: &str, run: fn(&mut Context) -> Outcome) -> Outcome {
        let has_changed = run(&mut self.context)?;
        if has_changed {
            self.context.promotion = None;
        }
        // A pass that has reported an error may have left its work half done.
        if !self.has_errors() {
            if has_changed {
                self.validate(name);
            }
            if let Some(dump) = &mut self.dump {
                let differs = dump.record(name, &self.context);
                assert!(has_changed || !differs, "`{name}` changed the IR, and said that it had not");
            }
        }
        Ok(has_changed)
    }

    fn has_errors(&self) -> bool {
        self.context.reports.error_count() > self.earlier_errors
    }

    /// Panics if the IR breaks one of its rules, which is a bug in the compiler.
    fn validate(&mut self, after: &str) {
        let Context { module, function, subject, options, reports, .. } = &mut self.context;
        if !options.validate_ir && !cfg!(test) {
            return;
        }
        let check = |module: &mut Module, function: &Function| {
            if let Err(rule) = ir::validate(module, function) {
                panic!("invalid IR after {after}: {rule}\n{}", ir::print_function(module, function));
            }
        };
        match subject {
            Subject::Module if reports.has_errors() => {}
            Subject::Module => {
                for id in module.functions.handles() {
                    let function = module.functions[id].clone();
                    check(module, &function);
                }
            }
            _ => check(module, function),
        }
    }
}

/// Undoes what passes change in a global to fit the code that they see: a stage variable's type, or a resource's promises.
fn restore(global: &mut Global, earlier: Global) {
    match (&mut global.space, &earlier.space) {
        (Space::Input(_) | Space::Output(_), _) => *global = earlier,
        (Space::Resource(now), Space::Resource(then)) => now.promises = then.promises,
        _ => {}
    }
}

/// A `[noinline]` function that is still to be finished.
struct Callee {
    id: FunctionId,
    is_precise: bool,
}

/// Adds the callees of `function` to `waiting`, which is in the order of their ids.
fn note_calls(function: &Function, waiting: &mut Vec<Callee>) {
    for (inst, id) in calls(function) {
        let position = waiting.partition_point(|callee| callee.id < id);
        if waiting.get(position).is_none_or(|callee| callee.id != id) {
            waiting.insert(position, Callee { id, is_precise: false });
        }
        waiting[position].is_precise |= function.insts[inst].precision == Precision::Precise;
    }
}

/// The text of `--dump=passes`. A function that some pass changes has a section for how it began, and one for each
/// change.
#[derive(Default)]
struct Dump {
    text: String,
    /// The IR after the last pass.
    current: String,
    /// Whether `text` ends with `current`.
    is_current_shown: bool,
}

impl Dump {
    fn begin(&mut self, context: &Context) {
        (self.current, self.is_current_shown) = (print(context), false);
    }

    /// Adds a section if the IR differs from before the pass, and returns whether it does.
    fn record(&mut self, pass: &str, context: &Context) -> bool {
        let after = print(context);
        if after == self.current {
            return false;
        }
        let subject = match context.subject {
            Subject::Function { .. } | Subject::Callee { .. } => format!("function {}", context.function.name),
            Subject::EntryPoint { .. } => format!("entry point {}", context.entry_point().name),
            Subject::Module => "module".into(),
        };
        if !self.is_current_shown {
            _ = writeln!(self.text, "// {subject}, at the start\n{}", self.current);
        }
        _ = writeln!(self.text, "// {subject}, after {pass}\n{after}");
        (self.current, self.is_current_shown) = (after, true);
        true
    }
}

/// The globals, the function that is being worked on, and the functions that it calls.
fn print(Context { module, function, subject, .. }: &Context) -> String {
    let modes = match subject {
        Subject::Module => return ir::print(module),
        Subject::EntryPoint { index, .. } => &module.entry_points[*index].modes[..],
        Subject::Function { .. } | Subject::Callee { .. } => &[],
    };
    let modes: String = modes.iter().map(|it| format!("mode {:?}\n", it.mode)).collect();
    let callees = call_graph::reached_from(module, function).into_iter().map(|id| &module.functions[id]);
    let functions = callees.chain([function]).map(|function| format!("\n{}", ir::print_function(module, function)));
    ir::print_globals(module) + &modes + &functions.collect::<String>()
}
