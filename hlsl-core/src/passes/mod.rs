//! The passes, in the order in which they run.
//!
//! In comes the IR that lowering makes, with calls, local variables and resources as ordinary values. Out goes one
//! function for each entry point, and for each `[noinline]` function that it calls, which a back end can write
//! instruction by instruction.
//!
//! - The `legalize` passes remove what no target can express, and report what cannot be removed. They run at every `-O`
//!   level, so whether a shader compiles does not depend on it.
//! - The `optimize` passes make the code smaller. Legalization depends on `simplify`, `scalar_replacement` and
//!   `dead_code`.
//! - The `debug` passes keep source variables visible to a debugger.
//! - The `target` passes adapt the code to what the target has. They run last, because `simplify` would undo their
//!   work.
//!
//! To add a pass, write `pub(crate) fn run(context: &mut Context) -> Outcome` in a new file of one of these folders,
//! give it a row in a list and a `mod` line below, and add `tests/passes/NAME.hlsl`.

use self::context::{Budget, Context, LimitExceeded, Outcome};
use self::runner::{ALWAYS, Condition, STOP_AFTER_ERRORS, Step, fixed_point, pass};
pub(crate) use self::runner::{dump, run};
use crate::base::stage::Stage;
use crate::options::Reader;

/// These run first, on every function, callees before their callers.
const EACH_FUNCTION: &[Step] = &[
    pass("early_exits", legalize::early_exits::run, ALWAYS),
    pass("inline", legalize::inline::run, |it| it.is_shared_function()),
    pass("simplify", optimize::simplify::run, |it| it.is_shared_function()),
    DEAD_CODE,
    fixed_point(|it| it.function.noinline.is_some(), &[SIMPLIFY, DEAD_CODE]),
    pass("keep_calls", legalize::keep_calls::run, ALWAYS),
];

/// These run next, on each entry point in turn, and on a copy of each `[noinline]` function that it still calls.
const EACH_ENTRY_POINT: &[Step] = &[
    Step::Group { when: ALWAYS, steps: LEGALIZE },
    STOP_AFTER_ERRORS,
    Step::Group { when: ALWAYS, steps: OPTIMIZE },
    Step::Group { when: ALWAYS, steps: ADAPT_TO_TARGET },
];

const LEGALIZE: &[Step] = &[
    pass("inline", legalize::inline::run, ALWAYS),
    pass("shadow_variables", debug::shadow_variables::run, |it| it.shows_all_variables()),
    pass("name_values", debug::name_values::run, |it| !it.shows_all_variables()),
    pass("localize_statics", legalize::localize_statics::run, |it| it.facts.has_static),
    pass("propagate_precise", legalize::propagate_precise::run, ALWAYS),
    CLEAN_UP,
    fixed_point(ALWAYS, &[pass("switch_on_resources", legalize::switch_on_resources::run, ALWAYS), CLEAN_UP]),
    pass("check_unrolling", legalize::check_unrolling::run, ALWAYS),
    fixed_point(ALWAYS, &[pass("unroll_for_offsets", legalize::unroll_for_offsets::run, ALWAYS), CLEAN_UP]),
    pass("mesh_outputs", legalize::mesh_outputs::run, |it| it.is_entry_of(Stage::Mesh)),
    pass("narrow_loads", legalize::narrow_loads::run, ALWAYS),
    DEAD_CODE,
    pass("loop_large_copies", legalize::loop_large_copies::run, ALWAYS),
    pass("resolve_descriptors", legalize::resolve_descriptors::run, ALWAYS),
    pass("check_access", legalize::check_access::run, |it| it.facts.has_access_promise),
    pass("alias_wide_atomics", legalize::alias_wide_atomics::run, ALWAYS),
    pass("trace_interpolants", legalize::trace_interpolants::run, ALWAYS),
    pass("dynamic_texel_offsets", legalize::dynamic_texel_offsets::run, ALWAYS),
    pass("check_stage", legalize::check_stage::run, ALWAYS),
    pass("group_quads", legalize::group_quads::run, ALWAYS),
];

const OPTIMIZE: &[Step] = &[
    pass("index_inputs", optimize::index_inputs::run, |it| {
        !it.options.unoptimized
            && [Stage::Hull, Stage::Domain, Stage::Geometry].iter().any(|&stage| it.is_entry_of(stage))
    }),
    pass("dead_code", optimize::dead_code::run, |it| it.pending.simplify),
    fixed_point(|it| it.wants_fast_math(), &[SCALAR_REPLACEMENT, FAST_MATH, DEAD_CODE]),
    CLEAN_UP,
    pass("combine", optimize::combine::run, |it| !it.options.unoptimized && !FOR_WGPU(it)),
];

const ADAPT_TO_TARGET: &[Step] = &[
    pass("check_mesh_counts", legalize::check_mesh_counts::run, |it| it.is_entry_of(Stage::Mesh)),
    pass("helper_builtin", target::helper_builtin::run, |it| it.options.target.is_none()),
    pass("drop_for_wgpu", target::drop_for_wgpu::run, FOR_WGPU),
    #[cfg(feature = "wgsl")]
    REWRITE_FOR_WGSL,
    pass("count_lanes", target::count_lanes::run, FOR_WGPU),
    pass("check_support", target::check_support::run, FOR_WGPU),
    STOP_AFTER_ERRORS,
    pass("interlock", target::interlock::run, |it| it.entry_point().stage == Stage::Fragment),
    pass("dynamic_quad_reads", target::dynamic_quad_reads::run, ALWAYS),
    pass("dynamic_indexing", target::dynamic_indexing::run, ALWAYS),
    pass("convert_layouts", target::convert_layouts::run, ALWAYS),
    pass("split_stage_variables", target::split_stage_variables::run, |it| {
        FOR_WGPU(it) && !it.is_entry_of(Stage::Mesh)
    }),
    pass("naga_operations", target::naga_operations::run, |it| it.target.reader == Reader::NagaSpirv),
    CLEAN_UP_FOR_WGSL,
    pass("dead_code", optimize::dead_code::run, |it| it.pending.dead_code || FOR_WGPU(it)),
    #[cfg(feature = "wgsl")]
    pass("hoist_barriers", target::wgsl::hoist_barriers::run, FOR_WGSL),
    pass("multilevel_exits", target::multilevel_exits::run, ALWAYS),
    #[cfg(feature = "wgsl")]
    pass("uniform_barriers", target::wgsl::uniform_barriers::run, FOR_WGSL),
];

#[cfg(feature = "wgsl")]
const REWRITE_FOR_WGSL: Step = Step::Group {
    when: FOR_WGSL,
    steps: &[
        pass("wgsl_operations", target::wgsl::wgsl_operations::run, ALWAYS),
        pass("wgsl_textures", target::wgsl::wgsl_textures::run, ALWAYS),
        CLEAN_UP_FOR_WGSL,
        pass("widen_shorts", target::wgsl::widen_shorts::run, ALWAYS),
        pass("split_long_tables", target::wgsl::split_long_tables::run, ALWAYS),
    ],
};

/// These run last, once, when the module holds only the finished entry points.
const WHOLE_MODULE: &[Step] = &[
    pass("convert_unused_layouts", target::convert_unused_layouts::run, |it| !FOR_WGSL(it)),
    #[cfg(feature = "wgsl")]
    pass("atomic_types", target::wgsl::atomic_types::run, FOR_WGSL),
    pass("vertex_builtins", target::vertex_builtins::run, |it| it.module.entry_points.len() > 1),
];

/// wgpu reads the module, as SPIR-V or as WGSL.
const FOR_WGPU: Condition = |it| !it.target.native_spirv;
const FOR_WGSL: Condition = |it| it.target.is_wgsl();

/// Each round can expose more: a counter becomes an SSA value, its loop unrolls, the array that it indexed is split.
const CLEAN_UP: Step = fixed_point(|it| it.pending.simplify, &[SCALAR_REPLACEMENT, SIMPLIFY, DEAD_CODE]);
/// People read WGSL, and no optimiser runs on it before they do.
const CLEAN_UP_FOR_WGSL: Step = fixed_point(FOR_WGSL, &[SCALAR_REPLACEMENT, SIMPLIFY, DEAD_CODE]);
const SCALAR_REPLACEMENT: Step = pass("scalar_replacement", optimize::scalar_replacement::run, ALWAYS);
const SIMPLIFY: Step = pass("simplify", optimize::simplify::run, |it| it.pending.simplify);
const FAST_MATH: Step = pass("fast_math", optimize::fast_math::run, |it| it.wants_fast_math());
const DEAD_CODE: Step = pass("dead_code", optimize::dead_code::run, |it| it.pending.dead_code);

mod legalize {
    pub mod alias_wide_atomics;
    pub mod check_access;
    pub mod check_mesh_counts;
    pub mod check_stage;
    pub mod check_unrolling;
    pub mod dynamic_texel_offsets;
    pub mod early_exits;
    pub mod group_quads;
    pub mod inline;
    pub mod keep_calls;
    pub mod localize_statics;
    pub mod loop_large_copies;
    pub mod mesh_outputs;
    pub mod narrow_loads;
    pub mod propagate_precise;
    pub mod resolve_descriptors;
    pub mod switch_on_resources;
    pub mod trace_interpolants;
    pub mod unroll_for_offsets;
}

mod optimize {
    pub mod combine;
    pub mod dead_code;
    pub mod fast_math;
    pub mod index_inputs;
    pub mod scalar_replacement;
    pub mod simplify;
}

mod debug {
    pub mod name_values;
    pub mod shadow_variables;
}

pub(crate) mod target {
    pub mod check_support;
    pub mod convert_layouts;
    pub mod convert_unused_layouts;
    pub mod count_lanes;
    pub mod drop_for_wgpu;
    pub mod dynamic_indexing;
    pub mod dynamic_quad_reads;
    mod expansions;
    pub mod helper_builtin;
    pub mod interlock;
    pub mod multilevel_exits;
    pub mod naga_operations;
    mod needs;
    pub mod split_stage_variables;
    pub mod texture_usage;
    pub mod vertex_builtins;

    #[cfg(feature = "wgsl")]
    pub mod wgsl {
        pub mod atomic_types;
        pub mod hoist_barriers;
        pub mod split_long_tables;
        pub mod uniform_barriers;
        pub mod wgsl_operations;
        pub mod wgsl_textures;
        pub mod widen_shorts;
    }
}

/// Questions about the IR that passes ask. None of them changes it.
mod analysis {
    pub mod call_graph;
    pub mod components;
    pub mod promotion;
    #[cfg(feature = "wgsl")]
    pub mod uniformity;
    pub mod wide_structs;
}

mod context;
mod fold;
mod rewrite;
mod runner;
mod stored;
