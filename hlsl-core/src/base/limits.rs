//! Bounds on what an input may ask for. We run inside the user's rustc, so past one of these we refuse quickly.

/// The stack of the thread that compiles. It holds every nesting limit below at `opt-level = 0`.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Threads that compile variants at once. Cargo runs other work beside us.
pub(crate) const THREADS: usize = 8;

/// Expressions, blocks, declarations and types inside one another. SPIR-V itself nests only 1,023 deep.
pub(crate) const NESTING: usize = 512;

/// Templates whose instantiation is under way at once.
pub(crate) const TEMPLATE_DEPTH: usize = 256;

/// Overloads and partial specializations that are tried in one program.
pub(crate) const CANDIDATES: usize = 1 << 23;

/// What a template counts for among those.
pub(crate) const TEMPLATE_CANDIDATE: usize = 16;

/// Namespaces whose names one scope shows, itself included.
pub(crate) const IMPORTS: usize = 64;

/// Template instantiations in one program. A function's signature and its body are one each.
pub(crate) const TEMPLATE_INSTANCES: usize = 20_000;

/// Scalars in one array or struct.
pub(crate) const TYPE_SCALARS: u64 = 1 << 24;

/// Arrays and structs inside one another. SPIR-V allows no more.
pub(crate) const TYPE_DEPTH: usize = 250;

/// Scalars that one cast, initializer or byte-address access takes apart one by one.
pub(crate) const EXPANDED_SCALARS: u64 = 1 << 18;

/// Calls and expressions inside one another, counted through every function that is called.
pub(crate) const CALL_DEPTH: usize = 8_000;

/// Errors reported by one run.
pub(crate) const ERRORS: usize = 50;

/// Bindings that one program declares, once structs of resources are taken apart.
pub(crate) const DESCRIPTORS: u64 = 1 << 18;

/// Bytes in one buffer's contents, or in one of its elements.
pub(crate) const BUFFER_BYTES: u32 = 1 << 30;

/// Warnings reported by one run.
pub(crate) const WARNINGS: usize = 200;

/// Bytes of source in one program. A header counts each time that it is read.
pub(crate) const SOURCE_BYTES: usize = 32 << 20;

/// Tokens in one program after preprocessing.
pub(crate) const TOKENS: usize = 1 << 22;

/// Includes inside one another.
pub(crate) const INCLUDE_DEPTH: usize = 200;

/// Searches for a header in one program.
pub(crate) const INCLUDES: usize = 50_000;

/// Macros whose expansion is under way at once.
pub(crate) const MACRO_DEPTH: usize = 1024;

/// Tokens that macros copy, and bytes that `#` and `##` make, in one program.
pub(crate) const MACRO_TOKENS: usize = 1 << 23;

/// Fields and array elements among the inputs and outputs of one entry point, and locations that one of them takes.
pub(crate) const STAGE_VARIABLES: u32 = 4096;

/// Instructions that inlining and unrolling may add to any module.
pub(crate) const GROWTH: usize = 1 << 20;

/// What they may add beyond that, for each instruction that the source spells out.
pub(crate) const GROWTH_FACTOR: usize = 16;

/// What they may add at the most. SPIR-V has ids for only half as many.
pub(crate) const MOST_GROWTH: usize = 1 << 23;

/// Iterations of a loop that is unrolled.
pub(crate) const UNROLLED_ITERATIONS: usize = 4096;

/// Instructions that unrolling may add to a module. Past this, loops stay loops.
pub(crate) const UNROLLED_INSTRUCTIONS: usize = 1 << 18;

/// Constructs inside one another, after inlining. This is SPIR-V's own limit.
pub(crate) const CONSTRUCT_DEPTH: usize = 1023;
