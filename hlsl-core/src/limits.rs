//! Bounds on what an input may ask for. We run inside the user's rustc, so past one of these we refuse quickly.

/// The stack of the thread that compiles. It holds every nesting limit below at `opt-level = 0`.
pub(crate) const STACK_BYTES: usize = 256 << 20;

/// Expressions, blocks, declarations and types inside one another. SPIR-V itself nests only 1,023 deep.
pub(crate) const NESTING: usize = 512;

/// Templates whose instantiation is under way at once.
pub(crate) const TEMPLATE_DEPTH: usize = 128;

/// Template instantiations in one program.
pub(crate) const TEMPLATE_INSTANCES: usize = 20_000;

/// Scalars in one array or struct.
pub(crate) const TYPE_SCALARS: u64 = 1 << 24;

/// Errors reported by one run.
pub(crate) const ERRORS: usize = 50;

/// Bindings that one program declares, once structs of resources are taken apart.
pub(crate) const DESCRIPTORS: u64 = 1 << 18;

/// Bytes in one buffer's contents, or in one of its elements.
pub(crate) const BUFFER_BYTES: u32 = 1 << 30;
