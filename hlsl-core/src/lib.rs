//! An HLSL to SPIR-V compiler: sources and options in; words, reflection and diagnostics out.

#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod constant;
mod diagnostic;
mod handle;
mod limits;
mod options;
mod source;
mod stage;
mod symbol;
mod syntax;
mod types;
