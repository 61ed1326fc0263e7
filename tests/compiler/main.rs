//! The compiler's integration tests, a file for each topic.
mod diagnostics;
mod language;
mod oversized;
mod preprocessor;
mod saved_files;
mod stage_io;
mod stages;
mod syntax;
