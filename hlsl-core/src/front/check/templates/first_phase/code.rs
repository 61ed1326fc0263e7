//! The first phase's walk over statements and expressions.
//!
//! An expression counts as dependent if any part of it is. That is more than C++ asks, and only leaves more to the
//! second phase.

use super::{Dependent, Meaning, Usage, Walker};
use crate::front::check::names::{Entity, ScopeId, Wanted};
use crate::front::syntax::ast::{self, ExprKind, StmtKind};

impl<'a> Walker<'_, 'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block) {
        self.scoped(|this| block.statements.iter().for_each(|statement| this.statement(statement)));
    }

    fn nested(&mut self, statement: &'a ast::Stmt) {
        self.scoped(|this| this.statement(statement));
    }

    fn statement(&mut self, statement: &'a ast::Stmt) {
        match &statement.kind {
            StmtKind::Empty | StmtKind::Break | StmtKind::Continue | StmtKind::Discard => {}
            StmtKind::Expr(value) => _ = self.expr(value),
            StmtKind::Label(value) | StmtKind::Return(value) => _ = self.exprs(value),
            StmtKind::Decl(declaration) => self.declaration(declaration),
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { arms, otherwise } => self.scoped(|this| {
                for arm in arms {
                    this.condition(&arm.condition);
                    this.nested(&arm.body);
                }
                otherwise.iter().for_each(|otherwise| this.nested(otherwise));
            }),
            StmtKind::Switch { selector, body } => self.scoped(|this| {
                this.condition(selector);
                this.block(body);
            }),
            StmtKind::For(source) => self.scoped(|this| {
                this.statement(&source.start);
                source.condition.iter().for_each(|condition| this.condition(condition));
                this.exprs(&source.step);
                this.nested(&source.body);
            }),
            StmtKind::While { condition, body } => self.scoped(|this| {
                this.condition(condition);
                this.nested(body);
            }),
            StmtKind::DoWhile { body, condition } => {
                self.nested(body);
                self.expr(condition);
            }
        }
    }

    fn condition(&mut self, condition: &'a ast::Condition) {
        match condition {
            ast::Condition::Expr(value) => _ = self.expr(value),
            ast::Condition::Declaration(variables) => self.variables(variables),
        }
    }

    pub(super) fn exprs(&mut self, sources: impl IntoIterator<Item = &'a ast::Expr>) -> Dependent {
        let mut is_dependent = false;
        for source in sources {
            is_dependent |= self.expr(source);
        }
        is_dependent
    }

    pub(super) fn expr(&mut self, source: &'a ast::Expr) -> Dependent {
        match &source.kind {
            ExprKind::Int { .. } | ExprKind::Float { .. } | ExprKind::Bool(_) | ExprKind::String(_) => false,
            ExprKind::This => true,
            ExprKind::Name(name) => self.name(*name, Usage::Value),
            ExprKind::Path(path) => self.path(path, Usage::Value),
            ExprKind::Prefix(_, operand) | ExprKind::Postfix(_, operand) => self.expr(operand),
            ExprKind::Chain { first, rest } => self.expr(first) | self.exprs(rest.iter().map(|link| &link.operand)),
            ExprKind::Assign { target: left, value: right, .. } | ExprKind::Index { base: left, index: right } => {
                self.expr(left) | self.expr(right)
            }
            ExprKind::Conditional { condition, then, otherwise } => self.exprs([&**condition, then, otherwise]),
            ExprKind::Comma(parts) | ExprKind::List(parts) => self.exprs(parts),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments),
            ExprKind::Construct { ty, arguments } => self.type_name(ty) | self.exprs(arguments),
            ExprKind::Member { base, owner, member } => {
                if let (Some(members), None) = (self.members_of_variable(base), owner)
                    && self.cx.scopes.member(members, member.name.symbol, Wanted::Anything).is_none()
                {
                    self.note_unknown(member.name, Some(members), Usage::Value);
                }
                self.expr(base) | self.template_arguments(member.arguments.as_deref())
            }
            ExprKind::Cast { ty, operand } => self.type_name(ty) | self.expr(operand),
            ExprKind::SizeOf(operand) | ExprKind::AlignOf(operand) => {
                self.template_arguments(Some(std::slice::from_ref(operand)))
            }
        }
    }

    /// The members of `source`, if it names a variable of a known struct.
    fn members_of_variable(&mut self, source: &ast::Expr) -> Option<ScopeId> {
        let ExprKind::Name(name) = source.kind else { return None };
        let ty = match self.meaning(name, Wanted::Anything) {
            Meaning::Own(_) => return self.own.get(&name.symbol)?.last()?.members,
            Meaning::Outer(Entity::Global(global)) => self.cx.program.globals[global].ty,
            Meaning::Outer(Entity::BlockMember { block, index }) => {
                self.cx.types().structs[block].fields[index as usize].ty
            }
            _ => return None,
        };
        self.members_of(ty)
    }

    /// An unqualified function with a dependent argument is looked up again for each instance.
    fn call(&mut self, callee: &'a ast::Expr, arguments: &'a [ast::Expr]) -> Dependent {
        let has_dependent_argument = self.exprs(arguments);
        let (name, explicit) = match &callee.kind {
            ExprKind::Name(name) => (*name, None),
            ExprKind::Path(path) if path.segments.len() == 1 && !path.from_root => {
                (path.segments[0].name, path.segments[0].arguments.as_deref())
            }
            _ => return has_dependent_argument | self.expr(callee),
        };
        let is_dependent = has_dependent_argument | self.template_arguments(explicit);
        *self.cx.templates.first_phase.calls.entry(name.span).or_default() |= is_dependent;
        is_dependent || self.name(name, Usage::Callee)
    }
}
