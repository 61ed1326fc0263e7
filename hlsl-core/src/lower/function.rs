//! Lowers one function: it binds the parameters and locals, and tracks the scopes that a debugger sees.

use super::Context;
use super::convert::Converter;
use super::place::Place;
use crate::base::diagnostic::Lint;
use crate::base::handle::Handle;
use crate::base::limits;
use crate::base::source::Span;
use crate::front::typed::{Expr, ExprId, Function, FunctionId, LocalId, Parameter};
use crate::ir::{self, Builder, Label, Op, Scope, ScopeKind, Value};
use crate::language::types::{Direction, Type};
use crate::options::DebugInfo;

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    pub exit: Option<Label>,
    pub repeat: Option<Label>,
}

/// Who can see the memory that an `out` or `inout` parameter points to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Residence {
    /// Only the function itself can.
    #[default]
    Local,
    /// Every function of this invocation can.
    Static,
    /// Other invocations or stages can: it is a buffer, `groupshared` memory or a payload.
    Shared,
    /// Other invocations write to it too, and none can read it.
    MeshOutput,
}

/// A function, with where each of its `out` and `inout` arguments lies.
pub(super) struct Instance {
    pub function: FunctionId,
    pub residences: Vec<Residence>,
}

/// An [`Instance`] that has been lowered.
pub(super) struct Lowered {
    residences: Vec<Residence>,
    function: ir::FunctionId,
}

pub(super) struct Lowerer<'a, 'p, 'm> {
    pub context: &'a mut Context<'p>,
    pub builder: &'a mut Builder<'m>,
    pub jumps: Jumps,
    /// The operators whose left operands are being lowered.
    pub spine: Vec<ExprId>,
    source: Option<&'p Function>,
    locals: Vec<Option<Place>>,
    /// Where each parameter lies.
    residences: Vec<Residence>,
}

impl Context<'_> {
    pub(super) fn function(&mut self, module: &mut ir::Module, instance: Instance) -> ir::FunctionId {
        let (id, source) = (instance.function, &self.program.functions[instance.function]);
        let instances = self.instances.get(&id).map_or(&[][..], Vec::as_slice);
        if let Some(known) = instances.iter().find(|known| known.residences == instance.residences) {
            return known.function;
        }
        if instances.len() == limits::INSTANCES_OF_A_FUNCTION {
            let (name, most) = (&source.name, limits::INSTANCES_OF_A_FUNCTION);
            let message = format!("`{name}` is given more than {most} different mixes of local and shared memory");
            if !self.reports.has_errors() {
                self.reports.error(source.span, message);
            }
            return instances[0].function;
        }
        let mut parameters = Vec::with_capacity(source.parameters.len());
        for parameter in &source.parameters {
            let ty = self.ty(module, parameter.ty);
            parameters.push(if parameter.direction == Direction::In { ty } else { module.types.pointer(ty) });
            module.requirements.extend(&parameter.attributes.requirements);
        }
        module.requirements.extend(&source.requirements);
        let result = self.ty(module, source.result);
        let mut builder = Builder::new(module, ir::Function::new(source.name.clone(), source.span, parameters, result));
        if let Some(debug) = &mut self.debug {
            let kind = ScopeKind::Function(debug.function(builder.module, id));
            builder.scope = Some(builder.module.scopes.push(Scope { span: source.span, kind }));
        }
        let mut given = instance.residences.iter().copied();
        let residence = |it: &Parameter| if it.direction == Direction::In { None } else { given.next() };
        let residences = source.parameters.iter().map(residence).map(Option::unwrap_or_default).collect();
        Lowerer { source: Some(source), residences, ..Lowerer::outside_functions(self, &mut builder) }.body(source);
        let mut lowered = builder.finish();
        let keeps_calls =
            self.options.target_features().native_spirv && !matches!(self.options.debug, DebugInfo::NonSemantic { .. });
        if let Some(attribute) = source.noinline.filter(|_| keeps_calls) {
            if instance.residences.iter().all(|&residence| residence == Residence::Local) {
                lowered = super::noinline::wrap(module, lowered, attribute);
            } else {
                let message = format!("`{}` is inlined, because an `out` or `inout` argument is no local", source.name);
                self.reports.warn(Lint::Noinline, attribute, message);
            }
        }
        self.instances.entry(id).or_default().push(Lowered { residences: instance.residences, function: lowered });
        lowered
    }
}

impl<'a, 'p, 'm> Lowerer<'a, 'p, 'm> {
    /// A lowerer for the initializer of a global.
    pub fn outside_functions(context: &'a mut Context<'p>, builder: &'a mut Builder<'m>) -> Self {
        let (jumps, spine, source, locals, residences) = Default::default();
        Self { context, builder, jumps, spine, source, locals, residences }
    }

    pub fn residence(&self, local: LocalId) -> Residence {
        self.residences.get(local.index()).copied().unwrap_or_default()
    }

    pub fn expr(&self, id: ExprId) -> &'p Expr {
        &self.context.program.exprs[id]
    }

    pub fn ty(&mut self, ty: Type) -> ir::Type {
        self.context.ty(self.builder.module, ty)
    }

    pub fn converter(&mut self) -> Converter<'_, 'p, 'm> {
        Converter::new(self.builder, &mut self.context.types)
    }

    fn body(&mut self, source: &'p Function) {
        let Some(body) = &source.body else { return };
        self.locals = vec![None; body.locals.len()];
        for (index, parameter) in source.parameters.iter().enumerate() {
            let (local, value) = (LocalId::from_index(index), Value::Parameter(index as u32));
            self.builder.span = parameter.span;
            match parameter.direction {
                Direction::In => self.declare(local, Some(value)),
                _ => {
                    self.variable(local)
                        .into_iter()
                        .for_each(|variable| self.builder.effect(Op::DebugAddress(variable), &[value]));
                    self.locals[index] = Some(Place::Memory { pointer: value, is_private: false });
                }
            }
        }
        self.statements(&body.block.statements);
        self.finish_parameters(source);
    }

    /// What a debugger is told of a named local, if there is to be one.
    fn variable(&mut self, id: LocalId) -> Option<ir::VariableId> {
        let (scope, source) = (self.builder.scope?, self.source?);
        let local = &source.body.as_ref()?.locals[id];
        let name = local.name.map_or(source.parameters.get(id.index()).map(|parameter| &*parameter.name), |name| {
            Some(self.context.symbols.text(name))
        });
        let (name, argument) =
            (name.filter(|name| !name.is_empty())?.into(), (id.index() < source.parameters.len()).then_some(id.0 + 1));
        let ty = self.context.debug.as_mut()?.ty(self.builder.module, local.ty);
        let variable = ir::Variable { name, span: local.span, ty, scope, argument };
        matches!(self.context.options.debug, DebugInfo::NonSemantic { .. })
            .then(|| self.builder.module.variables.push(variable))
    }

    /// Where names are kept, notes that `value` is given to the local `id`, and returns the local's name.
    pub fn name_value(&mut self, id: LocalId, value: Option<Value>) -> Option<ir::StringId> {
        if !self.context.keeps_names {
            return None;
        }
        let source = self.source?;
        let name = match source.body.as_ref()?.locals[id].name {
            Some(name) => self.context.symbols.text(name),
            None => &source.parameters.get(id.index())?.name,
        };
        let name = self.builder.module.strings.push(name.into());
        if let Some(Value::Inst(inst)) = value {
            self.builder.module.value_names.entry(self.builder.function.insts[inst].origin.span).or_insert(name);
        }
        Some(name)
    }

    /// Binds a local. One that never changes is its first value, and needs no memory.
    pub fn declare(&mut self, id: LocalId, initial: Option<Value>) {
        let Some(local) = self.source.and_then(|source| Some(&source.body.as_ref()?.locals[id])) else { return };
        let variable = self.variable(id);
        let name = self.name_value(id, initial);
        let has_query = self.context.program.types.summary(local.ty).has_ray_query;
        let initial = initial.or_else(|| has_query.then(|| self.converter().fresh(local.ty)));
        self.locals[id.index()] = Some(match initial {
            Some(value) if !local.changes && !local.precise && variable.is_none() => Place::Value(value),
            _ => {
                let ty = self.ty(local.ty);
                let pointer = self.builder.local(ir::Local { ty, precise: local.precise, variable, name });
                initial.into_iter().for_each(|value| self.builder.store(pointer, value));
                Place::Memory { pointer, is_private: true }
            }
        });
    }

    /// A local is unbound only in its own initializer, where it has no value yet.
    pub fn local(&mut self, id: LocalId, ty: Type) -> Place {
        self.locals[id.index()].clone().unwrap_or_else(|| {
            let ty = self.ty(ty);
            Place::Memory { pointer: self.builder.temporary(ty), is_private: true }
        })
    }

    pub fn return_from(&mut self, value: Option<Value>) {
        let Some(source) = self.source else { return };
        let value = value.filter(|_| source.result != Type::VOID);
        let value = value.map(|value| if source.result_attributes.precise { self.made_precise(value) } else { value });
        self.finish_parameters(source);
        self.builder.effect(Op::Return, value.as_slice());
    }

    /// What a `precise out` parameter holds at the end is computed precisely.
    fn finish_parameters(&mut self, source: &Function) {
        for (index, parameter) in (0..).zip(&source.parameters) {
            if parameter.attributes.precise && parameter.direction != Direction::In {
                let value = self.builder.load(Value::Parameter(index));
                let value = self.made_precise(value);
                self.builder.store(Value::Parameter(index), value);
            }
        }
    }

    fn made_precise(&mut self, value: Value) -> Value {
        let ty = self.builder.type_of(value);
        let pointer = self.builder.local(ir::Local { precise: true, ..ir::Local::temporary(ty) });
        self.builder.store(pointer, value);
        self.builder.load(pointer)
    }

    /// Runs `work` in a scope of its own, as a debugger sees it.
    pub fn in_scope(&mut self, span: Span, work: impl FnOnce(&mut Self)) {
        let outer = self.builder.scope;
        self.builder.scope =
            outer.map(|parent| self.builder.module.scopes.push(Scope { span, kind: ScopeKind::Block { parent } }));
        work(self);
        self.builder.scope = outer;
    }
}
