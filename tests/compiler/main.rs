//! The compiler's integration tests, a file for each topic.
mod debug_info;
mod diagnostics;
mod emitter;
mod generated;
mod growth;
mod language;
mod legalization;
mod oversized;
mod passes;
mod preprocessor;
mod saved_files;
mod stage_io;
mod stages;
mod syntax;
