//! Checks a syntax tree, and gives the typed program: every name resolved and every conversion explicit.
//!
//! Declarations are checked in source order. Whatever has been reported gets `Type::ERROR`, which raises no further
//! error. Each part keeps its state private, and its `mod.rs` lists what the others may call.
//!
//! | part | job | its state |
//! | --- | --- | --- |
//! | `names` | Looks a name up. It reports nothing and checks nothing. | `Scopes`, `Builtins` |
//! | `resolve` | Turns written paths and types into entities and types. | |
//! | `declare` | Checks structs, enums, functions' signatures, globals and blocks. | `Declarations` |
//! | `attributes` | Evaluates the arguments that a row of the attribute table asks for. | `AttributeRows` |
//! | `body` | Checks the statements and expressions of one function or initializer. | `BodyChecker` |
//! | `overloads` | Chooses the function that a call means. | `CandidateBudget`, `CandidateIndex` |
//! | `templates` | Deduces arguments and makes instances. | `Templates` |
//! | `require` | Reports a type or a value that is unfit for its place. | |
//! | `spelling` | Names two types in one message so that they can be told apart. | |
//! | `evaluate`, `flow`, `recursion` | Constant values, and faults of whole bodies. They read only the typed program. | |
//!
//! The language makes four calls run in a circle, and these are their only entry points:
//!
//! - A type can hold an expression, as an array's length does: `body::constant_integer`, `body::declared_type`
//!   and `body::unevaluated`.
//! - A declaration can hold code: `body::check_function`, `body::check_initializer` and `body::check_variable`.
//! - A type can be defined where it is named: `declare::struct_spec` and `declare::enum_spec`.
//! - A name or a call can instantiate a template, which checks a declaration: `templates::name_instance`,
//!   `templates::complete`, `templates::define_static_member` and `templates::deduce_call`.
//!
//! That is why the parts pass one [`Context`] along. It holds their states side by side, and checks nothing itself.

mod attributes;
mod body;
mod context;
mod declare;
mod evaluate;
mod flow;
mod names;
mod overloads;
mod placement;
mod recursion;
mod reporter;
mod require;
mod resolve;
mod spelling;
mod templates;

use self::context::Context;
pub(crate) use self::recursion::check_reach;
use crate::base::diagnostic::Reports;
use crate::base::source::Sources;
use crate::base::symbol::Symbols;
use crate::front::preprocess::Token;
use crate::front::syntax::ast;
use crate::front::typed::Program;
use crate::options::Options;

pub(crate) fn check(
    declarations: &[ast::Decl],
    tokens: &[Token],
    options: &Options,
    sources: &Sources,
    symbols: &Symbols,
    reports: &mut Reports,
) -> Program {
    let mut cx = Context::new(tokens, options, sources, symbols, reports);
    declare::check_all(&mut cx, declarations);
    cx.program.first_late_global = cx.program.globals.len();
    templates::check_requested_bodies(&mut cx);
    templates::complete_remaining(&mut cx);
    templates::report_unknown_names(&mut cx);
    declare::resolve_patch_constant_functions(&mut cx);
    declare::report_undefined_statics(&mut cx);
    cx.reporter.finish();
    cx.program
}
