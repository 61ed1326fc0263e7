//! The parser: preprocessed tokens go in, and a syntax tree comes out.
//!
//! Every rule is a `nom` parser over [`input::Input`]. A rule chooses by its first tokens and never backtracks, so the
//! names that it declares need no undoing. After a syntax error the parser skips to the next statement or declaration,
//! so one run reports several.
//!
//! The rules that every statement passes through call one another directly, because combinators are several calls deep
//! at `opt-level = 0`.

mod annotation;
pub(crate) mod ast;
mod declaration;
mod effects;
mod error;
mod expression;
mod function;
mod input;
mod literal;
mod lookahead;
mod path;
mod print;
mod record;
mod scopes;
mod statement;
mod template;
mod types;

pub(crate) use print::print;

use self::input::{Context, Input};
use crate::base::diagnostic::Reports;
use crate::base::source::Sources;
use crate::base::symbol::Symbols;
use crate::front::preprocess::Tokens;
use crate::options::Options;

/// Parses a whole program. After a preprocessor error it returns nothing, because the tokens would only cause
/// misleading errors.
pub(crate) fn parse(
    tokens: &Tokens,
    options: &Options,
    sources: &Sources,
    symbols: &Symbols,
    reports: &mut Reports,
) -> Vec<ast::Decl> {
    if reports.has_errors() {
        return Vec::new();
    }
    let context = Context::new(tokens, options.version, sources, symbols, std::mem::take(reports));
    let declarations = declaration::program(Input::new(&context));
    *reports = context.into_reports();
    declarations
}
