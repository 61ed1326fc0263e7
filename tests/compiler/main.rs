//! The compiler's integration tests, a file for each topic.
mod bindings;
mod debug_info;
mod diagnostics;
mod emitter;
mod generated;
mod growth;
mod language;
mod layouts;
mod legalization;
mod oversized;
mod passes;
mod pipelines;
mod preprocessor;
mod saved_files;
mod stage_io;
mod stages;
mod syntax;
