//! Writes an entry point's function.
//!
//! `plan` decides which instructions are nested into their users. Each of the others becomes a `let` or a statement,
//! and each phi a `var`.

mod control;
mod images;
mod interface;
mod memory;
mod operations;
mod plan;
mod ray_queries;
mod values;

use rustc_hash::FxHashMap;

use self::interface::Interface;
use self::plan::Plan;
use super::declarations::Declarations;
use super::expression::Expression;
use super::globals::Globals;
use super::statement::{self, Statement};
use crate::base::diagnostic::Reports;
use crate::ir::{EntryPoint, Function, GlobalId, InstId, Op, Type, Value};

/// Gives `None` after an error.
pub(super) fn write(
    out: &mut Declarations,
    globals: &Globals,
    entry: &EntryPoint,
    name: &str,
    reports: &mut Reports,
) -> Option<String> {
    let function = &out.ir.functions[entry.function];
    let mut writer = Writer {
        interface: Interface::new(out, globals, entry, name),
        plan: Plan::new(out.ir, function),
        names: vec![None; function.insts.len()],
        locals: vec![None; function.locals.len()],
        ray_descriptions: FxHashMap::default(),
        variables: Vec::new(),
        statements: Vec::new(),
        out,
        globals,
        function,
    };
    let body = writer.body();
    let Writer { interface, variables, .. } = writer;
    let mut text = format!("{} {{\n", interface.signature);
    for statements in [&interface.prologue, &variables, &body] {
        if statement::print(statements, 1, &mut text) > statement::DEEPEST {
            reports.error(function.span, "control flow nests deeper than WGSL allows once calls are inlined");
            return None;
        }
    }
    Some(format!("{}{text}}}\n", interface.variables))
}

struct Writer<'w, 'm> {
    out: &'w mut Declarations<'m>,
    globals: &'w Globals,
    function: &'m Function,
    interface: Interface,
    plan: Plan,
    /// The name of each instruction that has become a `let` or a `var`.
    names: Vec<Option<String>>,
    locals: Vec<Option<String>>,
    /// For each ray query, the variable that holds the ray which it was started with.
    ray_descriptions: FxHashMap<GlobalId, String>,
    /// The declarations that open the function.
    variables: Vec<Statement>,
    /// The statements of the region that is being written.
    statements: Vec<Statement>,
}

impl Writer<'_, '_> {
    fn line(&mut self, text: String) {
        self.statements.push(Statement::Line(text));
    }

    fn type_of(&self, value: Value) -> Type {
        self.out.ir.value_type(self.function, value)
    }

    /// For a pointer, this is the memory that it points to.
    fn value(&mut self, value: Value) -> Expression {
        match value {
            Value::Inst(inst) => match &self.names[inst.0 as usize] {
                Some(name) => Expression::primary(name),
                None => self.compute(inst),
            },
            Value::Constant(constant) => self.out.constant(constant),
            Value::Global(global) => {
                self.globals.names.get(&global).unwrap_or_else(|| &self.interface.places[&global]).clone()
            }
            Value::Local(id) => {
                let (out, local) = (&mut *self.out, &self.function.locals[id]);
                Expression::primary(&*self.locals[id.0 as usize].get_or_insert_with(|| {
                    let name = out.names.unique(local.name.map_or("temporary", |name| &out.ir.strings[name]));
                    self.variables.push(Statement::Line(format!("var {name}: {}", out.ty(local.ty))));
                    name
                }))
            }
            Value::Parameter(_) | Value::Literal(_) => unreachable!("{value:?} is left after the passes"),
        }
    }

    fn values(&mut self, values: &[Value]) -> Vec<Expression> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Gives `inst` a name of its own: that of the variable it is assigned to, or of the member it is read from.
    fn name(&mut self, inst: InstId) -> String {
        let module = self.out.ir;
        let wanted = self.plan.source_name(inst).map(|name| module.strings[name].as_str());
        let name = self.out.names.unique(wanted.or_else(|| self.member_read_by(inst)).unwrap_or("v"));
        self.names[inst.0 as usize].insert(name).clone()
    }

    /// Writes anything but control flow.
    fn instruction(&mut self, inst: InstId) {
        let (data, operands) = (&self.function.insts[inst], self.function.operands(inst));
        match data.op {
            _ if self.plan.is_nested(inst) => {}
            Op::DebugAddress(_) | Op::DebugValue(_) => {}
            Op::Store => self.store(operands[0], operands[1]),
            Op::Atomic(op) => self.atomic(inst, op),
            Op::Barrier(barrier) => self.barrier(barrier),
            Op::Discard => self.line("discard".into()),
            Op::Command(_) => self.set_mesh_outputs(operands),
            Op::Insert(_) | Op::InsertAt if !self.plan.is_constructor(inst) => self.insert_in_place(inst),
            Op::RayQuery(op) if data.ty == Type::VOID => self.step_query(op, operands),
            _ => {
                let expression = self.compute(inst);
                self.bind(inst, &expression);
            }
        }
    }

    fn bind(&mut self, inst: InstId, expression: &Expression) {
        let text = match self.function.insts[inst].ty {
            Type::VOID => expression.to_string(),
            _ if !self.plan.is_used(inst) => format!("_ = {expression}"),
            _ => format!("let {} = {expression}", self.name(inst)),
        };
        self.line(text);
    }
}
