//! The checked program to IR.
//!
//! Every reached function is lowered once, callees first. An `out` or `inout` parameter is a pointer, and any other
//! a value. Then each entry point gets a wrapper that moves stage variables in and out.

mod entry;
mod resources;
mod types;

use rustc_hash::FxHashMap;

use self::types::TypeMap;
use crate::diagnostic::Reports;
use crate::ir::{self, Builder, Value};
use crate::options::Options;
use crate::symbol::Symbols;
use crate::typed::{FunctionId, GlobalId, Program};
use crate::types::Type;

/// What the functions of one module share.
struct Context<'p> {
    program: &'p Program,
    options: &'p Options,
    symbols: &'p Symbols,
    reports: &'p mut Reports,
    types: TypeMap<'p>,
    functions: FxHashMap<FunctionId, ir::FunctionId>,
    /// `Append` on a stream of this type calls this function with the stream's index and the vertex. The entry
    /// points' own code makes these before any function is lowered.
    stream_appenders: FxHashMap<Type, ir::FunctionId>,
}

impl Context<'_> {
    fn ty(&mut self, module: &mut ir::Module, ty: Type) -> ir::Type {
        self.types.get(&mut module.types, ty)
    }

    /// The pointer to a global of any kind.
    fn global(&mut self, builder: &mut Builder, global: GlobalId) -> Value {
        todo!()
    }

    /// Gives the statics that `entry_point` reaches their first values. A wrapper starts with this.
    fn initialize_statics(&mut self, builder: &mut Builder, entry_point: FunctionId) {
        todo!()
    }
}
