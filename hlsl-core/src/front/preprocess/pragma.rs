//! Carries out the pragmas that we know: `once`, `pack_matrix`, `message`, `push_macro`, `pop_macro` and those for
//! warnings.
//!
//! Any other pragma is meant for another compiler, and is ignored as C requires.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::literal::unquote;
use super::macros::Macro;
use super::token::{Token, spell};
use super::{OrderPragma, Preprocessor, Reader};
use crate::base::lint::{Level, Lint, LintLevels};
use crate::base::symbol::Symbol;
use crate::gpu::layout::MatrixOrder;

/// FXC's numbers for the warnings that we give too.
const NUMBERED_WARNINGS: [(&str, Lint); 5] = [
    ("3078", Lint::ForRedefinition),
    ("3206", Lint::Conversion),
    ("3557", Lint::Unroll),
    ("3578", Lint::ParameterUsage),
    ("4000", Lint::Uninitialized),
];

/// What the pragmas so far have set.
#[derive(Default)]
pub(super) struct Pragmas {
    pub matrix_orders: Vec<OrderPragma>,
    levels: LintLevels,
    pushed_levels: Vec<LintLevels>,
    pushed_macros: FxHashMap<Symbol, Vec<Option<Rc<Macro>>>>,
}

impl Preprocessor<'_> {
    /// Carries out the pragma whose text is `tokens`.
    pub(super) fn pragma(&mut self, tokens: &[Token], reader: &Reader) {
        let words: Vec<_> = tokens.iter().map(|token| token.text(self.symbols)).collect();
        match words[..] {
            ["once", ..] => self.headers.mark_once(reader.header),
            ["pack_matrix", ref rest @ ..] => {
                let order = match rest {
                    ["(", order, ")", ..] if order.eq_ignore_ascii_case("row_major") => MatrixOrder::RowMajor,
                    ["(", order, ")", ..] if order.eq_ignore_ascii_case("column_major") => MatrixOrder::ColumnMajor,
                    _ => {
                        let message = "this pragma is ignored: it takes `(row_major)` or `(column_major)`";
                        self.reports.warn(Lint::IgnoredAttributes, tokens[0].span, message);
                        return;
                    }
                };
                self.pragmas.matrix_orders.push(OrderPragma { from_token: self.tokens.len(), order });
            }
            ["message", ..] => {
                self.reports.warn(Lint::PragmaMessage, tokens[0].span, spell(&tokens[1..], self.symbols));
            }
            [action @ ("push_macro" | "pop_macro"), "(", name, ")"] if name.starts_with('"') => {
                let is_push = action == "push_macro";
                let name = self.symbols.intern(&unquote(name));
                let stack = self.pragmas.pushed_macros.entry(name).or_default();
                if is_push {
                    stack.push(self.macros.get(name).cloned());
                } else if let Some(definition) = stack.pop() {
                    self.macros.set(name, definition);
                }
            }
            ["dxc" | "clang" | "GCC", "diagnostic", ref setting @ ..] | ["warning", "(", ref setting @ .., ")"] => {
                self.pragmas.set_levels(setting);
                self.note_warning_levels(reader);
            }
            _ => {}
        }
    }

    /// Records the levels in force from where `reader` stands.
    pub(super) fn note_warning_levels(&mut self, reader: &Reader) {
        let here = reader.lexer.span(reader.lexer.at, reader.lexer.at);
        self.sources.pragma_levels.set_from(here.start, self.pragmas.levels);
    }
}

impl Pragmas {
    /// Applies the words after `#pragma dxc diagnostic`, or those inside `#pragma warning(...)`.
    fn set_levels(&mut self, setting: &[&str]) {
        let levels = &mut self.levels;
        match *setting {
            ["push", ..] => self.pushed_levels.push(*levels),
            ["pop"] => *levels = self.pushed_levels.pop().unwrap_or(*levels),
            [action, flag] if flag.starts_with("\"-W") => {
                let level = match action {
                    "ignored" => Level::Allow,
                    "error" | "fatal" => Level::Deny,
                    _ => Level::Warn,
                };
                levels.set_named(flag["\"-W".len()..].trim_end_matches('"'), level);
            }
            // This is FXC's form, `disable: 1 2; error: 3`. DXC ignores it, so it may silence a warning but never make
            // one an error.
            _ => {
                for clause in setting.split(|&word| word == ";") {
                    let [action, ":", numbers @ ..] = clause else { continue };
                    for (_, lint) in NUMBERED_WARNINGS.into_iter().filter(|(number, _)| numbers.contains(number)) {
                        levels.set(lint, (*action == "disable").then_some(Level::Allow));
                    }
                }
            }
        }
    }
}
