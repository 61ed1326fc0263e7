//! An HLSL to SPIR-V compiler: sources and options in; words, reflection and diagnostics out.

#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports, unused_variables)]

mod constant;
mod diagnostic;
mod emit;
mod handle;
mod interface;
mod ir;
mod limits;
mod lower;
mod options;
mod passes;
mod preprocess;
mod source;
mod stage;
mod symbol;
mod syntax;
mod typed;
mod types;
