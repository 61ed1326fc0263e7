//! Works out `__decltype(expression)`, with the `const` and the reference that C++ gives it.

use super::BodyChecker;
use crate::front::check::names::Declared;
use crate::front::syntax::ast;
use crate::front::typed::{ExprId, ExprKind, GlobalKind};
use crate::language::types::{Object, Type, rules};

impl<'a> BodyChecker<'_, 'a> {
    /// A name has the type that it is declared with. An element or an assignment is a reference.
    pub(super) fn declared_type(&mut self, source: &'a ast::Expr) -> Declared {
        let value = self.expr(source);
        let ty = rules::concrete(self.type_of(value));
        if let Some(Object::HeapEntry(_)) = self.types().as_object(ty) {
            self.cx.error(source.span, "a resource from a heap needs its type written out");
            return Declared::ERROR;
        }
        let plain = Declared::plain(ty);
        match (&source.kind, &self.cx.program.exprs[value].kind) {
            _ if ty == Type::ERROR => plain,
            (ast::ExprKind::Name(_) | ast::ExprKind::Path(_) | ast::ExprKind::Member { .. }, _) => {
                Declared { is_const: self.constness(value) == Some(true), ..plain }
            }
            (_, ExprKind::Index { .. } | ExprKind::Assign { .. } | ExprKind::Update { yields_old: false, .. }) => {
                match self.constness(self.variable_of(value)) {
                    Some(is_const) => Declared { is_const, is_reference: true, ..plain },
                    None => plain,
                }
            }
            _ => plain,
        }
    }

    /// The expression that `place` is a part of, or that it assigns to.
    fn variable_of(&self, place: ExprId) -> ExprId {
        match self.cx.program.exprs[place].kind {
            ExprKind::Assign { target, .. } | ExprKind::Update { target, .. } => self.cx.program.root(target),
            _ => self.cx.program.root(place),
        }
    }

    /// Whether the variable that `value` names is `const`. Returns `None` if it names no variable.
    fn constness(&self, value: ExprId) -> Option<bool> {
        let program = &self.cx.program;
        match program.exprs[value].kind {
            ExprKind::Local(local) => Some(self.locals[local].is_const),
            ExprKind::Constant(constant) => program.constants[constant].is_variable.then_some(true),
            ExprKind::Global(global) => Some(matches!(
                program.globals[global].kind,
                GlobalKind::Static { is_const: true, .. }
                    | GlobalKind::SpecializationConstant { .. }
                    | GlobalKind::BuiltinInput(_)
            )),
            _ => None,
        }
    }
}
