//! The text of an expression, and where it needs parentheses.

use std::fmt;

/// How tightly an expression holds together, tightest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    /// A name, a call, or a part of one.
    Primary,
    Unary,
    Product,
    Sum,
    Comparison,
    /// Shifts and bitwise and logical operators, which WGSL lets mix with few others.
    Loose,
}

#[derive(Clone)]
pub(super) struct Expression {
    pub text: String,
    pub binding: Binding,
    /// Whether WGSL evaluates it when the module is created, and so refuses an overflow, an infinity or a NaN in it.
    pub is_constant: bool,
}

impl Expression {
    pub fn primary(text: impl Into<String>) -> Self {
        Self { text: text.into(), binding: Binding::Primary, is_constant: false }
    }

    /// A call of a function that WGSL does not evaluate early.
    pub fn call(function: &str, arguments: &[Self]) -> Self {
        let mut text = format!("{function}(");
        for (index, argument) in arguments.iter().enumerate() {
            // `f(a < b, c > d)` would be read as a template.
            let is_last = index + 1 == arguments.len();
            text += &argument.within(if is_last { Binding::Loose } else { Binding::Sum });
            text += if is_last { "" } else { ", " };
        }
        Self::primary(text + ")")
    }

    /// A call of a constructor or of a built-in function, which is constant if all its arguments are.
    pub fn constant_call(function: &str, arguments: &[Self]) -> Self {
        Self { is_constant: arguments.iter().all(|it| it.is_constant), ..Self::call(function, arguments) }
    }

    /// Its text, in parentheses unless it binds at least as tightly as `loosest`.
    pub fn within(&self, loosest: Binding) -> String {
        if self.binding <= loosest { self.text.clone() } else { format!("({})", self.text) }
    }

    /// Adds `.member` or `[index]`.
    pub fn followed_by(&self, suffix: &str) -> Self {
        Self { is_constant: self.is_constant, ..Self::primary(self.within(Binding::Primary) + suffix) }
    }

    pub fn prefixed(&self, operator: &str) -> Self {
        let text = format!("{operator}{}", self.within(Binding::Primary));
        Self { text, binding: Binding::Unary, is_constant: self.is_constant }
    }

    pub fn infix(left: &Self, operator: &str, right: &Self) -> Self {
        let (binding, loosest_left, loosest_right) = match operator {
            "*" | "/" | "%" => (Binding::Product, Binding::Product, Binding::Unary),
            "+" | "-" => (Binding::Sum, Binding::Sum, Binding::Product),
            "==" | "!=" | "<" | "<=" | ">" | ">=" => (Binding::Comparison, Binding::Sum, Binding::Sum),
            "&&" | "||" => (Binding::Loose, Binding::Comparison, Binding::Comparison),
            _ => (Binding::Loose, Binding::Unary, Binding::Unary),
        };
        let text = format!("{} {operator} {}", left.within(loosest_left), right.within(loosest_right));
        Self { text, binding, is_constant: left.is_constant && right.is_constant }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
