//! Lowers the checked program to IR.
//!
//! The typed program and its interface come in. Out goes a module in which variables are still memory, calls are still
//! calls, and resources are ordinary values. The passes remove all three.
//!
//! A function is lowered at its first call, so callees come first. An `out` or `inout` parameter is a pointer,
//! and any other a value. Each entry point gets a wrapper that moves stage variables in and out.

mod calls;
mod convert;
mod debug;
mod entry;
mod expr;
mod function;
mod globals;
mod host_call;
mod inline_spirv;
mod intrinsics;
mod noinline;
mod place;
mod resources;
mod stmt;
mod types;

use rustc_hash::FxHashMap;

use self::debug::Describer;
use self::function::Lowered;
use self::globals::Globals;
use self::types::TypeMap;
use crate::base::diagnostic::Reports;
use crate::base::stage::{Stage, StageSet};
use crate::base::symbol::Symbols;
use crate::front::typed::{FunctionId, Program};
use crate::gpu::raw::ExecutionMode;
use crate::interface::calls::HostCall;
use crate::interface::layout::Layouts;
use crate::interface::resources::Interface;
use crate::interface::stage_io::EntryPoint;
use crate::ir;
use crate::language::types::Type;
use crate::options::{DebugInfo, Options};

pub(crate) fn lower(
    program: &Program,
    interface: &Interface,
    entry_points: &[EntryPoint],
    options: &Options,
    symbols: &Symbols,
    reports: &mut Reports,
) -> ir::Module {
    let stages: Vec<_> = entry_points.iter().map(|entry_point| entry_point.stage).collect();
    let (mut context, mut module) = begin(program, interface, &stages, options, symbols, reports);
    for (declared, entry_point) in entry::declare(&mut context, &mut module, entry_points).into_iter().zip(entry_points)
    {
        for call in [&entry_point.call].into_iter().chain(&entry_point.patch_call) {
            context.function(&mut module, entry::instance(program, call));
        }
        entry::wrap(&mut context, &mut module, declared);
    }
    finish(context, module)
}

/// Lowers one function, with a compute entry point through which the host calls it.
pub(crate) fn lower_call(
    program: &Program,
    interface: &Interface,
    call: &HostCall,
    options: &Options,
    symbols: &Symbols,
    reports: &mut Reports,
) -> ir::Module {
    let (mut context, mut module) = begin(program, interface, &[Stage::Compute], options, symbols, reports);
    host_call::wrap(&mut context, &mut module, call);
    finish(context, module)
}

/// `stages` has the stage of each entry point.
fn begin<'p>(
    program: &'p Program,
    interface: &'p Interface,
    stages: &[Stage],
    options: &'p Options,
    symbols: &'p Symbols,
    reports: &'p mut Reports,
) -> (Context<'p>, ir::Module) {
    let (mut module, mut types) = (ir::Module::default(), TypeMap::new(&program.types));
    let mut debug = (options.debug != DebugInfo::None).then(|| Describer::new(program));
    let context = Context {
        globals: Globals::new(program, interface, options, &mut types, debug.as_mut(), &mut module),
        debug,
        program,
        options,
        symbols,
        reports,
        types,
        layouts: Layouts::new(&program.types, options),
        stages: StageSet::of(stages),
        has_one_entry_point: stages.len() == 1,
        keeps_names: options.target_features().is_wgsl() || options.source_map,
        instances: FxHashMap::default(),
        streams: FxHashMap::default(),
        asked_modes: Vec::new(),
        depth: 0,
    };
    (context, module)
}

fn finish(mut context: Context<'_>, mut module: ir::Module) -> ir::Module {
    for entry_point in &mut module.entry_points {
        let asked: Vec<_> =
            context.asked_modes.iter().filter(|mode| !entry_point.modes.contains(mode)).cloned().collect();
        entry_point.modes.extend(asked);
    }
    context.declare_used_types(&mut module);
    context.layouts.report_faults(context.reports);
    module
}

/// What the functions of one module share.
struct Context<'p> {
    program: &'p Program,
    options: &'p Options,
    symbols: &'p Symbols,
    reports: &'p mut Reports,
    types: TypeMap<'p>,
    layouts: Layouts<'p>,
    globals: Globals<'p>,
    /// Present where debug information is asked for.
    debug: Option<Describer<'p>>,
    /// The stages of the module's entry points.
    stages: StageSet,
    has_one_entry_point: bool,
    /// Whether the names of locals are kept, for a target that is text or for a source map.
    keeps_names: bool,
    instances: FxHashMap<FunctionId, Vec<Lowered>>,
    /// The functions of each type of stream. They are made before any of the shader's own is lowered.
    streams: FxHashMap<Type, StreamFunctions>,
    /// The modes that `vk::ext_execution_mode` has asked for.
    asked_modes: Vec<ExecutionMode>,
    /// How deep the expression that is being lowered lies, counted through the calls that led to it.
    depth: usize,
}

/// Each takes the stream's index, and `append` a vertex too.
#[derive(Clone, Copy)]
struct StreamFunctions {
    append: ir::FunctionId,
    restart: ir::FunctionId,
}

impl Context<'_> {
    fn ty(&mut self, module: &mut ir::Module, ty: Type) -> ir::Type {
        self.types.get(&mut module.types, ty)
    }
}
