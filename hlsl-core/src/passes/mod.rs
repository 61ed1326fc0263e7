//! From the IR that lowering makes to the IR that the emitter takes: one function for each entry point.
//!
//! Whatever decides whether a shader compiles is done at every `-O` level, and before anything that depends on it.

mod fold;
mod rewrite;

mod legalize {
    pub mod alias_wide_atomics;
    pub mod check_stage;
    pub mod dynamic_texel_offsets;
    pub mod early_exits;
    pub mod inline;
    pub mod localize_statics;
    pub mod loop_large_copies;
    pub mod mesh_outputs;
    pub mod narrow_loads;
    pub mod propagate_precise;
    pub mod resolve_descriptors;
    pub mod switch_on_resources;
    pub mod trace_interpolants;
}
mod optimize {
    pub mod dead_code;
    pub mod scalar_replacement;
    pub mod simplify;
}
mod analysis {
    pub mod components;
    pub mod promotion;
}
mod debug {
    pub mod debug_variables;
}
pub(crate) mod target {
    pub mod dynamic_indexing;
    pub mod dynamic_quad_reads;
    pub mod interlock;
    pub mod multilevel_exits;
    pub mod vertex_builtins;
    pub mod wgpu;
}

use self::debug::*;
use self::legalize::*;
use self::optimize::simplify::Goal;
use self::optimize::*;
use self::target::*;
use crate::base::diagnostic::{Lint, Reports};
use crate::base::limits;
use crate::base::source::Span;
use crate::base::stage::Stage;
use crate::gpu::hints::LoopHint;
use crate::gpu::raw::ExecutionMode;
use crate::ir::{self, ConstructKind, Function, FunctionId, Module, Op};
use crate::options::{DebugInfo, Options};

/// Calls that are inlined into one another before the result is simplified. It bounds the inliner's recursion.
const LONGEST_CHAIN: u32 = 256;

/// After an error the module is not fit to emit.
pub(crate) fn run(module: &mut Module, options: &Options, reports: &mut Reports) {
    let source_size: usize = module.functions.iter().map(|(_, function)| function.size()).sum();
    let instructions = (limits::GROWTH + limits::GROWTH_FACTOR * source_size).min(limits::MOST_GROWTH);
    let budget = Budget { instructions, unrolled: limits::UNROLLED_INSTRUCTIONS };
    let mut pipeline = Pipeline {
        module,
        options,
        reports,
        budget,
        tables: dynamic_indexing::Tables::default(),
        views: alias_wide_atomics::Views::default(),
        wgpu: wgpu::Adapter::default(),
    };
    match pipeline.run() {
        Ok(()) => {}
        Err(Refusal::TooLarge(span)) => {
            let message =
                format!("the shader grows past {instructions} instructions once its calls and copies are expanded");
            reports.error(span, message);
        }
        Err(Refusal::TooDeep(span)) => {
            let depth = limits::CONSTRUCT_DEPTH;
            reports
                .error(span, format!("control flow nests deeper than SPIR-V's {depth} levels once calls are inlined"));
        }
    }
}

/// A limit that has been reached, and where.
#[derive(Clone, Copy)]
enum Refusal {
    TooLarge(Span),
    TooDeep(Span),
}

/// What is left of the limits on growth.
struct Budget {
    instructions: usize,
    unrolled: usize,
}

impl Budget {
    fn spend(&mut self, instructions: usize, span: Span) -> Result<(), Refusal> {
        self.instructions = self.instructions.checked_sub(instructions).ok_or(Refusal::TooLarge(span))?;
        Ok(())
    }
}

struct Pipeline<'p> {
    module: &'p mut Module,
    options: &'p Options,
    reports: &'p mut Reports,
    budget: Budget,
    tables: dynamic_indexing::Tables,
    views: alias_wide_atomics::Views,
    wgpu: wgpu::Adapter,
}

impl Pipeline<'_> {
    fn run(&mut self) -> Result<(), Refusal> {
        self.prepare_callees()?;
        let mut finished = Vec::new();
        for index in 0..self.module.entry_points.len() {
            finished.push(match self.watched_entry_point(index)? {
                Some(function) => function,
                None => self.entry_point(index, debug_variables::name_values)?,
            });
            mesh_outputs::check_counts(self.module, &finished[index], &self.module.entry_points[index], self.reports);
        }
        if !self.options.target_features().native_spirv {
            self.wgpu.finish(self.module, self.reports);
        }
        self.module.functions = Default::default();
        for (entry, function) in self.module.entry_points.iter_mut().zip(finished) {
            entry.function = self.module.functions.push(function);
        }
        vertex_builtins::run(self.module);
        Ok(())
    }

    /// A function with one caller is inlined as it is. Any other is first made smaller, once.
    fn prepare_callees(&mut self) -> Result<(), Refusal> {
        let calls: Vec<_> = self.module.functions.iter().map(|(_, function)| callees(function)).collect();
        let mut callers = vec![0_u32; calls.len()];
        calls.iter().flatten().for_each(|callee| callers[callee.0 as usize] += 1);
        let mut chains = vec![0; calls.len()];
        for id in self.module.functions.handles() {
            let mut function = std::mem::take(&mut self.module.functions[id]);
            self.check("lowering", &function);
            early_exits::run(&mut function);
            self.check("early_exits", &function);
            self.module.functions[id] = function;
            let chain = calls[id.0 as usize].iter().map(|callee| chains[callee.0 as usize] + 1).max().unwrap_or(0);
            if callers[id.0 as usize] < 2 && chain < LONGEST_CHAIN {
                chains[id.0 as usize] = chain;
                continue;
            }
            let mut function = self.inlined(id, chain > 0)?;
            simplify::run(self.module, &mut function, Goal::Callee, &mut self.budget)?;
            self.check("simplify", &function);
            self.module.functions[id] = function;
        }
        Ok(())
    }

    fn inlined(&mut self, id: FunctionId, has_calls: bool) -> Result<Function, Refusal> {
        if has_calls {
            inline::run(self.module, id, &mut self.budget)
        } else {
            Ok(std::mem::take(&mut self.module.functions[id]))
        }
    }

    /// With `-Od` and debug information, every variable is kept in memory. That keeps code alive which the shader
    /// does not need, and if any of it is refused, this gives `None`.
    fn watched_entry_point(&mut self, index: usize) -> Result<Option<Function>, Refusal> {
        if !self.options.unoptimized || !matches!(self.options.debug, DebugInfo::NonSemantic { .. }) {
            return Ok(None);
        }
        let before = self.reports.clone();
        let function = self.entry_point(index, debug_variables::mirror)?;
        if self.reports.error_count() > before.error_count() {
            *self.reports = before;
            return Ok(None);
        }
        Ok(Some(function))
    }

    fn entry_point(&mut self, index: usize, watch: fn(&mut Module, &mut Function)) -> Result<Function, Refusal> {
        let errors = self.reports.error_count();
        let mut function = self.inlined(self.module.entry_points[index].function, true)?;
        watch(self.module, &mut function);
        localize_statics::run(self.module, &mut function);
        propagate_precise::run(self.module, &mut function, self.options.ieee_strict);
        self.check("inline", &function);
        let can_be_optimized = simplify::run(self.module, &mut function, Goal::Legal, &mut self.budget)?;
        while switch_on_resources::run(self.module, &mut function) {
            self.budget.spend(function.size(), function.span)?;
            simplify::run(self.module, &mut function, Goal::Legal, &mut self.budget)?;
        }
        self.check("simplify", &function);
        self.warn_of_loops(&function);

        let has_changed = self.legalize(index, &mut function)?;
        let derivatives = check_stage::run(self.module, &function, &self.module.entry_points[index], self.reports);
        if self.reports.error_count() > errors {
            return Ok(function);
        }

        if has_changed {
            dead_code::run(self.module, &mut function);
        }
        if has_changed || (can_be_optimized && !self.options.unoptimized) {
            let goal = if self.options.unoptimized { Goal::Legal } else { Goal::Optimized };
            simplify::run(self.module, &mut function, goal, &mut self.budget)?;
        }
        self.check("legalization", &function);
        self.finish(index, &mut function, derivatives);
        Ok(function)
    }

    /// Returns whether anything is left to simplify.
    fn legalize(&mut self, index: usize, function: &mut Function) -> Result<bool, Refusal> {
        mesh_outputs::run(self.module, function, self.reports);
        let mut has_changed = self.module.entry_points[index].stage == Stage::Mesh;
        has_changed |= narrow_loads::run(self.module, function);
        has_changed |= loop_large_copies::run(self.module, function, &mut self.budget)?;
        has_changed |= resolve_descriptors::run(self.module, function, self.reports);
        alias_wide_atomics::run(self.module, function, &mut self.views);
        let kept = self.module.entry_points[index].kept_variables.clone();
        has_changed |= trace_interpolants::run(self.module, function, &kept, self.reports);
        has_changed |= dynamic_texel_offsets::run(self.module, function, self.reports);
        Ok(has_changed)
    }

    /// The passes whose work folding would undo.
    fn finish(&mut self, index: usize, function: &mut Function, derivatives: Option<spirv::ExecutionMode>) {
        let entry = &self.module.entry_points[index];
        let ordering = if entry.stage == Stage::Fragment { interlock::run(self.module, function, entry) } else { None };
        dynamic_quad_reads::run(self.module, function);
        dynamic_indexing::run(self.module, function, &mut self.tables);
        if !self.options.target_features().native_spirv {
            self.wgpu.run(self.module, function, index, self.reports);
        }
        multilevel_exits::run(self.module, function, !self.options.target_features().native_spirv);
        self.check("exits", function);

        let modes = derivatives.into_iter().chain(ordering).map(|mode| ExecutionMode { mode, literals: Vec::new() });
        self.module.entry_points[index].modes.extend(modes);
    }

    fn warn_of_loops(&mut self, function: &Function) {
        let asks_to_unroll = |label| matches!(function.constructs[label].kind, ConstructKind::Loop(LoopHint::Unroll));
        if !function.constructs.handles().any(asks_to_unroll) {
            return;
        }
        let mut warned = rustc_hash::FxHashSet::default();
        for inst in function.order().into_iter().map(|inst| &function.insts[inst]) {
            if let Op::Loop(label) = inst.op
                && asks_to_unroll(label)
                && warned.insert(inst.origin.span)
            {
                self.reports
                    .warn(Lint::Unroll, inst.origin.span, "this loop is marked `[unroll]`, but stays a loop")
                    .note(Span::NONE, "how often it runs is not a constant, or is too large");
            }
        }
    }

    /// A broken rule is a bug of the compiler.
    fn check(&mut self, after: &str, function: &Function) {
        if (self.options.validate_ir || cfg!(test))
            && let Err(rule) = ir::validate(self.module, function)
        {
            panic!("invalid IR after {after}: {rule}\n{}", ir::print_function(self.module, function));
        }
    }
}

/// With one entry for each call.
fn callees(function: &Function) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    for index in 0..function.insts.len() as u32 {
        if let Op::Call(callee) = function.insts[ir::InstId(index)].op {
            callees.push(callee);
        }
    }
    callees
}
