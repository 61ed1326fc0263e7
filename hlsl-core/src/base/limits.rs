//! The largest input that the compiler accepts.
//!
//! The compiler runs inside the user's rustc, so it must never hang or overflow its stack. Past one of these limits it
//! reports an error at once, unless the limit says otherwise. `docs/diagnostics.md` lists them for users.

/// The stack size of a compiler thread. It is enough for every nesting limit below at `opt-level = 0`.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// How many threads may compile variants at once. Cargo runs other work beside them.
pub(crate) const THREADS: usize = 8;

/// How deep expressions, blocks, declarations and types may nest. SPIR-V itself nests only 1,023 deep.
pub(crate) const NESTING: usize = 512;

/// How many template instantiations may be under way at once.
pub(crate) const TEMPLATE_DEPTH: usize = 256;

/// How many parts a type in a template's head may have, once its aliases are expanded.
pub(crate) const PATTERN_PARTS: usize = 1 << 14;

/// How many overloads and partial specializations may be tried in one program.
pub(crate) const CANDIDATES: usize = 1 << 23;

/// How much trying one template counts towards [`CANDIDATES`], since deduction is slower than a plain match.
pub(crate) const TEMPLATE_CANDIDATE: usize = 16;

/// How many namespaces may have their names visible through one scope, counting that scope.
pub(crate) const IMPORTS: usize = 64;

/// How many templates one program may instantiate. Naming an instance and defining it count as one each.
pub(crate) const TEMPLATE_INSTANCES: usize = 100_000;

/// How many expressions and declared names all instances together may have. A function counts as 8.
pub(crate) const TEMPLATE_CODE: usize = 1 << 21;

/// How many scalars one array or struct may hold.
pub(crate) const TYPE_SCALARS: u64 = 1 << 24;

/// How deep arrays and structs may nest. SPIR-V allows no more.
pub(crate) const TYPE_DEPTH: usize = 250;

/// How many scalars one cast, initializer or byte-address access may handle one by one.
pub(crate) const EXPANDED_SCALARS: u64 = 1 << 18;

/// How deep calls and expressions may nest, counted through every function that is called.
pub(crate) const CALL_DEPTH: usize = 8_000;

/// How many errors one run reports. Later ones are dropped.
pub(crate) const ERRORS: usize = 50;

/// How many bindings one program may declare, once structs of resources are split into their members.
pub(crate) const DESCRIPTORS: u64 = 1 << 18;

/// The largest size of a buffer's contents, or of one of its elements.
pub(crate) const BUFFER_BYTES: u32 = 1 << 30;

/// How many warnings one run reports. Later ones are dropped.
pub(crate) const WARNINGS: usize = 200;

/// How many bytes of source one program may have. A header counts each time that it is read.
pub(crate) const SOURCE_BYTES: usize = 32 << 20;

/// How many tokens one program may have after preprocessing.
pub(crate) const TOKENS: usize = 1 << 22;

/// How deep includes may nest.
pub(crate) const INCLUDE_DEPTH: usize = 200;

/// How many times one program may search for a header.
pub(crate) const INCLUDES: usize = 50_000;

/// How many macro expansions may be under way at once.
pub(crate) const MACRO_DEPTH: usize = 1024;

/// How much work macros may do in one program: the tokens that they copy, plus the bytes that `#` and `##` make.
pub(crate) const MACRO_TOKENS: usize = 1 << 27;

/// How much of that work one use of a macro in a file may do. This bounds the memory that macros take.
pub(crate) const MACRO_USE_TOKENS: usize = 1 << 24;

/// How much one expansion counts towards [`MACRO_TOKENS`], besides its tokens.
pub(crate) const MACRO_CALL: usize = 32;

/// How many fields and array elements the inputs and outputs of one entry point may have. It also bounds the locations
/// that one variable takes.
pub(crate) const STAGE_VARIABLES: u32 = 4096;

/// How many instructions inlining and unrolling may add to any module.
pub(crate) const GROWTH: usize = 1 << 20;

/// How many instructions they may add beyond [`GROWTH`], for each instruction that the source spells out.
pub(crate) const GROWTH_FACTOR: usize = 16;

/// How many instructions they may add however large the source is. SPIR-V has ids for only half as many.
pub(crate) const MOST_GROWTH: usize = 1 << 23;

/// A loop with more iterations than this is not unrolled.
pub(crate) const UNROLLED_ITERATIONS: usize = 4096;

/// How many instructions unrolling may add to a module. Past this, loops stay loops.
pub(crate) const UNROLLED_INSTRUCTIONS: usize = 1 << 18;

/// How deep branches and loops may nest after inlining. This is SPIR-V's own limit.
pub(crate) const CONSTRUCT_DEPTH: usize = 1023;

/// How often one function is lowered, which is once for each mix of places that its `out` and `inout` arguments lie in.
pub(crate) const INSTANCES_OF_A_FUNCTION: usize = 256;

/// How many checked functions are remembered between compilations. Past it all are forgotten, since an editor may keep
/// the macro loaded for days.
pub(crate) const CHECKED_FUNCTIONS: usize = 1 << 20;
