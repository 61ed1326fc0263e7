//! The small functions that keep HLSL's meaning where WGSL's differs.

use super::declarations::Declarations;
use super::expression::Expression;
use crate::ir::Type;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Helper {
    /// Gives back its argument, which WGSL then no longer evaluates when the module is created.
    AtRunTime(Type),
    /// An unsigned division by zero gives all ones in Direct3D, and the dividend or 0 in WGSL.
    Divide(Type),
    Remainder(Type),
}

impl Declarations<'_> {
    pub fn call_helper(&mut self, helper: Helper, arguments: &[Expression]) -> Expression {
        if !self.helpers.contains_key(&helper) {
            let name = self.add_helper(helper);
            self.helpers.insert(helper, name);
        }
        Expression::call(&self.helpers[&helper], arguments)
    }

    fn add_helper(&mut self, helper: Helper) -> String {
        let (Helper::AtRunTime(ty) | Helper::Divide(ty) | Helper::Remainder(ty)) = helper;
        let ty = self.ty(ty);
        let by_zero = |operator| (format!("a: {ty}, b: {ty}"), format!("select(a {operator} b, ~{ty}(), b == {ty}())"));
        let (verb, (parameters, result)) = match helper {
            Helper::AtRunTime(_) => ("at_run_time", (format!("a: {ty}"), "a".into())),
            Helper::Divide(_) => ("divide", by_zero("/")),
            Helper::Remainder(_) => ("remainder", by_zero("%")),
        };
        let name = self.names.unique(&format!("{verb}_{ty}"));
        self.functions.push(format!("fn {name}({parameters}) -> {ty} {{\n    return {result};\n}}\n"));
        name
    }
}
