//! Checks calls of functions, methods and overloaded operators.
//!
//! This file finds the candidates and converts the arguments. `overloads` chooses among the candidates in between.

use super::{BodyChecker, Code};
use crate::base::source::Span;
use crate::front::check::names::{Entity, Moment, Namespace, Wanted};
use crate::front::check::overloads::{self, Call, Choice};
use crate::front::check::resolve::{self, Callable, Found};
use crate::front::check::{declare, require, spelling, templates};
use crate::front::syntax::ast;
use crate::front::typed::{ExprId, ExprKind, FunctionId, ParameterRole};
use crate::gpu::raw::InlineInstruction;
use crate::language::attributes::Spanned;
use crate::language::intrinsics::Formal;
use crate::language::types::{Direction, Type, rules};

impl<'a> BodyChecker<'_, 'a> {
    pub(super) fn call(&mut self, callee: &'a ast::Expr, arguments: &'a [ast::Expr], span: Span) -> ExprId {
        let (found, unqualified) = match &callee.kind {
            ast::ExprKind::Member { base, owner, member } => {
                return self.method_call(base, owner.as_deref(), member, arguments, span);
            }
            ast::ExprKind::Name(name) => (self.callee_named(*name, None), Some(*name)),
            ast::ExprKind::Path(path) => match path.segments.as_slice() {
                [only] if !path.from_root => (self.callee_named(only.name, only.arguments.as_deref()), Some(only.name)),
                _ => (resolve::find_path(self.cx, path, Wanted::Anything), None),
            },
            _ => {
                let object = self.expr(callee);
                return self.call_object(object, arguments, span);
            }
        };
        match found {
            Found::Entity(Entity::Type(declared)) => {
                let arguments = self.exprs(arguments);
                self.construct(declared.ty, arguments, span)
            }
            Found::Callable(mut callable) => {
                let arguments = self.exprs(arguments);
                if let Some(name) = unqualified {
                    self.add_associated(&mut callable, &arguments);
                    if callable.overloads.is_empty() && callable.intrinsics.is_none() {
                        resolve::report_unknown_name(self.cx, name, Wanted::Anything);
                        return self.error_expr(span);
                    }
                }
                self.resolve_call(&callable, Call { receiver: None, arguments, span })
            }
            found => {
                let object = self.value_of(found, callee.span);
                self.call_object(object, arguments, span)
            }
        }
    }

    /// Looks up an unqualified callee. An unknown name is no error yet, since it may be found in an argument's
    /// namespace. A numeric variable cannot be called, so it does not hide an intrinsic.
    fn callee_named(&mut self, name: ast::Name, template_arguments: Option<&'a [ast::TemplateArgument]>) -> Found<'a> {
        let is_intrinsic = self.cx.builtins.is_function(name.symbol, Namespace::Root);
        match resolve::try_find_name(self.cx, name, template_arguments, Wanted::Anything) {
            Some(Found::Entity(Entity::Local(_, declared))) if is_intrinsic && declared.ty.numeric().is_some() => {}
            Some(found) => return found,
            None => {}
        }
        let intrinsics = is_intrinsic.then_some(Namespace::Root);
        Found::Callable(Callable { name, overloads: Vec::new(), intrinsics, template_arguments })
    }

    /// Argument-dependent lookup: adds the functions of the namespaces that the arguments' types are declared in.
    fn add_associated(&mut self, callable: &mut Callable, arguments: &[ExprId]) {
        let found = templates::associated_overloads(self.cx, callable.name, arguments);
        if !found.is_empty() && !self.are_methods(callable) {
            callable.extend(found);
        }
    }

    fn are_methods(&self, callable: &Callable) -> bool {
        let home = self.cx.scopes.find(callable.name.symbol, Wanted::Anything).and_then(|(_, scope)| scope);
        home.is_some_and(|scope| self.cx.scopes.owner(scope).is_some())
    }

    fn call_object(&mut self, object: ExprId, arguments: &'a [ast::Expr], span: Span) -> ExprId {
        let operands = [vec![object], self.exprs(arguments)].concat();
        let (ty, object_span) = (self.type_of(object), self.span_of(object));
        self.call_user_operator("()", &operands, span).unwrap_or_else(|| {
            require::refuse_type(
                self.cx,
                ty,
                object_span,
                format!("this is a `{}`, not a function", self.cx.type_name(ty)),
            );
            self.error_expr(span)
        })
    }

    fn method_call(
        &mut self,
        base: &'a ast::Expr,
        owner: Option<&'a ast::Path>,
        member: &'a ast::Segment,
        arguments: &'a [ast::Expr],
        span: Span,
    ) -> ExprId {
        let receiver = self.receiver(base);
        if let Some(object) = self.types().as_object(self.type_of(receiver)) {
            let arguments = self.exprs(arguments);
            return self.builtin_method(object, member, Call { receiver: Some(receiver), arguments, span });
        }
        match self.struct_member(receiver, owner, member) {
            Found::Callable(callable) => {
                let arguments = self.exprs(arguments);
                self.resolve_call(&callable, Call { receiver: Some(receiver), arguments, span })
            }
            found => {
                let object = self.member_value(receiver, found, member.name, span);
                self.call_object(object, arguments, span)
            }
        }
    }

    /// Calls a user's operator: a method of the first operand, or else a free function. Returns `None` if there is
    /// neither.
    pub(super) fn call_user_operator(&mut self, spelling: &str, operands: &[ExprId], span: Span) -> Option<ExprId> {
        let name = ast::Name { symbol: self.cx.symbols.get(&format!("operator{spelling}"))?, span };
        let mut callable = Callable { name, overloads: Vec::new(), intrinsics: None, template_arguments: None };
        let members = declare::members_of(self.cx, self.type_of(operands[0]), span);
        if let Some(Entity::Functions(id)) = members
            .and_then(|scope| self.cx.scopes.member(scope, name.symbol, Wanted::Anything))
            .map(|binding| binding.entity)
        {
            callable.overloads = vec![self.cx.scopes.overloads_until(id, Moment::END)];
            return Some(self.resolve_call(
                &callable,
                Call { receiver: Some(operands[0]), arguments: operands[1..].to_vec(), span },
            ));
        }
        let scopes = &self.cx.scopes;
        for namespace in scopes.outwards().filter(|&scope| scopes.owner(scope).is_none()) {
            callable.extend(scopes.overloads_in(namespace, name.symbol, scopes.horizon()));
        }
        callable.extend(templates::associated_overloads(self.cx, name, operands));
        (!callable.overloads.is_empty())
            .then(|| self.resolve_call(&callable, Call { receiver: None, arguments: operands.to_vec(), span }))
    }

    fn resolve_call(&mut self, callable: &Callable<'a>, call: Call) -> ExprId {
        match overloads::choose(self.cx, callable, &call) {
            Some(Choice::Function(function)) => self.call_function(function, call),
            Some(Choice::Intrinsic(row, signature)) => self.call_intrinsic(row, signature, call),
            None => self.error_expr(call.span),
        }
    }

    fn call_function(&mut self, function: FunctionId, call: Call) -> ExprId {
        let Call { receiver, arguments: given, span } = call;
        let mut arguments = Vec::with_capacity(given.len() + 1);
        if let Some(owner) = self.cx.declarations.function(function).this {
            let receiver = receiver.or_else(|| self.this(span));
            let Some(receiver) =
                receiver.filter(|&receiver| rules::derives(self.types(), self.type_of(receiver), owner))
            else {
                let name = &self.cx.program.functions[function].name;
                return self.fail(span, format!("the method `{name}` needs an object, as in `object.{name}(...)`"));
            };
            // An object that cannot be written to is passed as a copy.
            let receiver = self.convert_unchecked(receiver, owner);
            let is_by_reference = !self.cx.declarations.function(function).is_const && self.try_mark_written(receiver);
            arguments.push(if is_by_reference {
                receiver
            } else {
                self.add(ExprKind::Convert(receiver), owner, self.span_of(receiver))
            });
        }
        for index in 0..self.cx.program.functions[function].declared_parameters().len() {
            let parameter = &self.cx.program.functions[function].declared_parameters()[index];
            let (formal, role) = (Formal { ty: parameter.ty, direction: parameter.direction }, parameter.role);
            let argument =
                given.get(index).copied().unwrap_or_else(|| self.default_argument(function, index, formal.ty, span));
            arguments.push(match role {
                _ if self.only_counts_types() => self.pass_argument(argument, formal),
                ParameterRole::Literal => self.literal_argument(argument, formal.ty),
                ParameterRole::Reference if self.copy_would_do(function, argument) => {
                    self.pass_argument(argument, formal)
                }
                ParameterRole::Reference => self.reference_argument(argument, formal.ty),
                _ => self.pass_argument(argument, formal),
            });
        }
        if let Some(InlineInstruction { opcode, defines_type: Some(number), .. }) =
            self.cx.program.functions[function].inline_instruction
        {
            return self.define_spirv_type(function, number, opcode, &arguments, span);
        }
        if !self.only_counts_types() {
            templates::request_body(self.cx, function, span);
        }
        self.uses.calls.push(Spanned { value: function, span });
        let called = self.add(
            ExprKind::Call { function, arguments: arguments.into() },
            self.cx.program.functions[function].result,
            span,
        );
        match receiver {
            // A static method still evaluates what it is called on.
            Some(receiver) if self.cx.declarations.function(function).this.is_none() => {
                self.add(ExprKind::Comma([receiver, called].into()), self.type_of(called), span)
            }
            _ => called,
        }
    }

    /// Whether the call never runs. DXC then takes any value for an `out` parameter, and concepts that pass
    /// `declval<T>()` for one rely on that.
    fn only_counts_types(&self) -> bool {
        matches!(self.code, Code::Unevaluated)
    }

    fn default_argument(&mut self, function: FunctionId, index: usize, ty: Type, span: Span) -> ExprId {
        // The default is taken away while it is checked, so that one which calls its own function does not loop.
        let Some(default) = self.cx.declarations.function_mut(function).defaults[index].take() else {
            return self.fail(span, "this default argument needs itself");
        };
        let (value, uses) = self.cx.in_scope(default.scope, |cx| super::check_initializer(cx, default.value, ty));
        self.cx.declarations.function_mut(function).defaults[index] = Some(default);
        self.uses.extend(uses);
        value
    }

    /// Fits one argument to its parameter.
    pub(super) fn pass_argument(&mut self, argument: ExprId, formal: Formal) -> ExprId {
        let (ty, span) = (self.type_of(argument), self.span_of(argument));
        if formal.direction == Direction::In {
            return self.convert(argument, formal.ty);
        }
        // A cast that loses nothing is undone on the way back, so `f((float4)array)` writes to `array`. A scalar is
        // left out, since an atomic operation must have the place's own type.
        if let ExprKind::Convert(operand) = self.cx.program.exprs[argument].kind
            && ty == formal.ty
            && self.types().summary(ty).leaves > 1
            && self.types().summary(self.type_of(operand)).leaves == self.types().summary(ty).leaves
            && !self.types().summary(ty).has_object
            && self.try_mark_written(operand)
        {
            return operand;
        }
        let is_derived = rules::derives(self.types(), ty, formal.ty);
        let argument = if is_derived { self.convert_unchecked(argument, formal.ty) } else { argument };
        // A resource is only a handle, so a read-only one may be passed as `inout`. Nothing is copied back.
        if self.types().as_object(formal.ty).is_some_and(|object| object.is_resource())
            && formal.direction == Direction::InOut
            && !self.try_mark_written(argument)
        {
            let value = self.convert(argument, formal.ty);
            return self.add(ExprKind::Convert(value), formal.ty, span);
        }
        if !self.only_counts_types() && !self.mark_written(argument, "write back to") {
            return self.error_expr(span);
        }
        let ty = self.type_of(argument);
        match overloads::argument_cost(self.types(), ty, formal) {
            Some(cost) if cost.truncates() => self.warn_of_truncation(argument, formal.ty, ty),
            Some(_) => {}
            None => {
                let [expected, found] = spelling::apart(self.cx, [formal.ty, ty]);
                return self.fail(span, format!("expected a variable of type {expected}, found {found}"));
            }
        }
        argument
    }

    fn literal_argument(&mut self, argument: ExprId, ty: Type) -> ExprId {
        let value = self.convert(argument, ty);
        let (number, span) =
            (require::constant_number(self.cx, value, "a `vk::ext_literal` argument"), self.span_of(value));
        number.map(|number| self.literal(number, ty, span)).unwrap_or_else(|| self.error_expr(span))
    }

    /// Whether a parameter that is a reference may get a copy where `argument` has no address of its type. Nothing but
    /// the callee sees a local variable, but an inline instruction may need the very pointer.
    fn copy_would_do(&self, function: FunctionId, argument: ExprId) -> bool {
        let program = &self.cx.program;
        program.functions[function].inline_instruction.is_none()
            && matches!(program.exprs[program.root(argument)].kind, ExprKind::Local(_))
    }

    fn reference_argument(&mut self, argument: ExprId, ty: Type) -> ExprId {
        let is_variable = matches!(
            self.cx.program.exprs[self.cx.program.root(argument)].kind,
            ExprKind::Global(_) | ExprKind::Contents(_)
        );
        let is_swizzle = match self.cx.program.exprs[argument].kind {
            ExprKind::Swizzle { picks, .. } => picks.as_slice().len() > 1,
            ExprKind::Bits { .. } | ExprKind::Convert(_) => true,
            _ => false,
        };
        if (self.try_mark_written(argument) || is_variable) && !is_swizzle && self.type_of(argument) == ty {
            return argument;
        }
        let span = self.span_of(argument);
        require::refuse_type(
            self.cx,
            self.type_of(argument),
            span,
            format!("this is passed by reference, so it must be a variable of type `{}`", self.cx.type_name(ty)),
        );
        self.error_expr(span)
    }
}
