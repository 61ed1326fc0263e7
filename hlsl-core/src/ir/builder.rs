//! Appends instructions to a function: a new one for lowering, or one that a pass edits.

use super::{
    CallSiteId, Case, ConstantKind, Construct, ConstructKind, Function, FunctionId, Global, InstId, Label, Local,
    Module, Op, Origin, Precision, Region, ScopeId, Space, StageVariable, Type, TypeKind, Value,
};
use crate::base::source::Span;
use crate::gpu::hints::{BranchHint, LoopHint};
use crate::gpu::number::{BinaryOp, Number, NumberKind};
use crate::gpu::operation::Math;

/// Appends to the region that is open. Whatever is emitted after an exit, in the same region, is dropped.
pub(crate) struct Builder<'m> {
    pub module: &'m mut Module,
    /// This field and the next three are copied onto each new instruction.
    pub span: Span,
    pub scope: Option<ScopeId>,
    pub inlined_at: Option<CallSiteId>,
    pub precision: Precision,
    pub function: Function,
    pub(super) region: OpenRegion,
    enclosing: Vec<OpenConstruct>,
    loop_depth: u32,
}

#[derive(Default)]
pub(super) struct OpenRegion {
    pub insts: Region,
    pub has_ended: bool,
}

struct OpenConstruct {
    label: Label,
    /// The region that holds it.
    outer: OpenRegion,
    /// It is the block around a loop's body, which `continue` exits from.
    is_loop_body: bool,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, function: Function) -> Self {
        let span = function.span;
        let (scope, inlined_at, precision, region, enclosing, loop_depth) = Default::default();
        Self { module, span, scope, inlined_at, precision, function, region, enclosing, loop_depth }
    }

    pub fn finish(mut self) -> FunctionId {
        if !self.region.has_ended {
            let result = (self.function.result != Type::VOID).then(|| self.undefined(self.function.result));
            self.effect(Op::Return, result.as_slice());
        }
        self.function.body = self.region.insts;
        self.module.functions.push(self.function)
    }

    pub fn type_of(&mut self, value: Value) -> Type {
        self.module.type_of(&self.function, value)
    }

    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        Value::Inst(match op {
            // A loop's block is made right after the loop.
            Op::Continue(label) => self.append(Op::Exit(Label(label.0 + 1)), ty, operands),
            Op::BreakIf(label) => {
                self.begin_if(operands[0], BranchHint::None);
                let exit = self.append(Op::Exit(label), ty, &[]);
                self.end();
                exit
            }
            _ => self.append(op, ty, operands),
        })
    }

    fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> InstId {
        let origin = Origin { span: self.span, scope: self.scope, inlined_at: self.inlined_at };
        let inst = self.function.add_with(op, ty, operands, origin, self.precision);
        if !self.region.has_ended {
            self.region.insts.push(inst);
            self.region.has_ended = op.ends_region();
        }
        inst
    }

    /// Emits an operation that has no result.
    pub fn effect(&mut self, op: Op, operands: &[Value]) {
        self.emit(op, Type::VOID, operands);
    }
}

/// Constants and variables.
impl Builder<'_> {
    pub fn number(&mut self, number: Number) -> Value {
        Value::Constant(self.module.constants.number(number))
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.number(Number::u32(value))
    }

    /// `value` in every lane of the scalar or vector `ty`.
    pub fn filled(&mut self, ty: Type, value: f64) -> Value {
        let lanes = ty.lanes().expect("a scalar or vector");
        let lane = self.number(Number::float(lanes.kind, value));
        self.splat(lane, lanes.count)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        Value::Constant(self.module.constants.zero(&self.module.types, ty))
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        Value::Constant(self.module.constants.undefined(ty))
    }

    pub fn as_number(&self, value: Value) -> Option<Number> {
        self.module.constants.as_number(value)
    }

    /// Adds a local. It does not keep its value from one iteration to the next of the loops that are open now.
    pub fn local(&mut self, local: Local) -> Value {
        let variable = local.variable;
        let pointer = Value::Local(self.function.add_local(local, self.loop_depth));
        if let Some(variable) = variable {
            self.effect(Op::DebugAddress(variable), &[pointer]);
        }
        pointer
    }

    pub fn temporary(&mut self, ty: Type) -> Value {
        self.local(Local::temporary(ty))
    }

    /// The pointer to the module's one input for `builtin` with this type.
    pub fn builtin_input(&mut self, builtin: spirv::BuiltIn, ty: Type) -> Value {
        let is_it = |global: &Global| {
            global.ty == ty && matches!(&global.space, Space::Input(input) if input.builtin == Some(builtin))
        };
        let Module { globals, builtin_inputs, .. } = self.module;
        if let Some(&known) = builtin_inputs.iter().find(|&&id| is_it(&globals[id])) {
            return Value::Global(known);
        }
        let declared = globals.handles().find(|&id| is_it(&globals[id]));
        let input = declared.unwrap_or_else(|| {
            let space = Space::Input(StageVariable { builtin: Some(builtin), ..Default::default() });
            globals.push(Global::new(format!("{builtin:?}"), self.span, ty, space))
        });
        builtin_inputs.push(input);
        Value::Global(input)
    }
}

/// Operations whose type follows from their operands.
impl Builder<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let ty = self.type_of(left);
        self.emit(Op::Binary(op), if op.is_comparison() { ty.with_kind(NumberKind::Bool) } else { ty }, &[left, right])
    }

    /// Emits a math function whose result has its first operand's type.
    pub fn math(&mut self, op: Math, operands: &[Value]) -> Value {
        let ty = self.type_of(operands[0]);
        self.emit(Op::Math(op), ty, operands)
    }

    pub fn convert(&mut self, value: Value, kind: NumberKind) -> Value {
        let from = self.type_of(value);
        match self.as_number(value) {
            _ if from.with_kind(kind) == from => value,
            Some(number) => self.number(number.convert(kind)),
            None => self.emit(Op::Convert, from.with_kind(kind), &[value]),
        }
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_true);
        self.emit(Op::Select, ty, &[condition, if_true, if_false])
    }

    /// Builds a composite, which is a constant if every part is one.
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        match self.module.constants.of_parts(ty, parts) {
            Some(constant) => Value::Constant(constant),
            None => self.emit(Op::Construct, ty, parts),
        }
    }

    /// The vector of these scalars, or the only one.
    pub fn vector(&mut self, lanes: &[Value]) -> Value {
        if let [only] = lanes {
            return *only;
        }
        let kind = self.type_of(lanes[0]).lanes().expect("a scalar").kind;
        self.construct(Type::vector(kind, lanes.len() as u8), lanes)
    }

    pub fn splat(&mut self, scalar: Value, lanes: u8) -> Value {
        self.vector(&[scalar; 4][..lanes.into()])
    }

    /// Takes one part of a composite. A scalar counts as its own part 0.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        let ty = self.type_of(composite);
        if matches!(self.module.types.kind(ty), TypeKind::Scalar(_)) {
            return composite;
        }
        if let Value::Constant(constant) = composite
            && let ConstantKind::Composite(parts) = &self.module.constants.list[constant].kind
        {
            return Value::Constant(parts[index as usize]);
        }
        let part = self.module.types.part(ty, index);
        self.emit(Op::Extract(index), part, &[composite])
    }

    /// The chosen lanes of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, picks: &[u8]) -> Value {
        let lanes = self.type_of(value).lanes().expect("a scalar or vector");
        match picks {
            _ if picks == &[0, 1, 2, 3][..lanes.count.into()] => value,
            _ if lanes.count == 1 => self.splat(value, picks.len() as u8),
            [only] => self.extract(value, (*only).into()),
            _ => {
                let mut all = [0; 4];
                all[..picks.len()].copy_from_slice(picks);
                self.emit(Op::Shuffle(all), Type::vector(lanes.kind, picks.len() as u8), &[value, value])
            }
        }
    }

    pub fn pointee(&mut self, pointer: Value) -> Type {
        let ty = self.type_of(pointer);
        self.module.types.pointee(ty)
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let whole = self.pointee(pointer);
        let part = self.module.types.part(whole, self.as_number(index).map_or(0, |number| number.bits as u32));
        let ty = self.module.types.pointer(part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    /// [`Self::access`] with a constant index.
    pub fn member(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.u32(index);
        self.access(pointer, index)
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.pointee(pointer);
        self.emit(Op::Load, ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.effect(Op::Store, &[pointer, value]);
    }

    /// The pointer to the contents of the buffer that `handle` names.
    pub fn contents(&mut self, handle: Value) -> Value {
        let ty = self.type_of(handle);
        let TypeKind::Handle(super::Handle::Buffer { contents, .. }) = self.module.types.kind(ty) else {
            unreachable!("only a buffer has contents");
        };
        let pointer = self.module.types.pointer(contents);
        self.emit(Op::Contents, pointer, &[handle])
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[Value]) -> Value {
        self.emit(Op::Call(function), self.module.functions[function].result, arguments)
    }
}

/// Constructs. Each `begin` opens its first region, [`Self::next_region`] the next, and [`Self::end`] closes it.
impl Builder<'_> {
    /// The second region may be left out.
    pub fn begin_if(&mut self, condition: Value, hint: BranchHint) -> Label {
        self.begin(ConstructKind::If(hint), Op::If, &[condition])
    }

    /// There is at least one case. Without a default, an empty one is added last.
    pub fn begin_switch(&mut self, selector: Value, mut cases: Vec<Case>, hint: BranchHint) -> Label {
        if !cases.iter().any(|case| case.is_default) {
            cases.push(Case { values: Vec::new(), is_default: true });
        }
        self.begin(ConstructKind::Switch { hint, cases }, Op::Switch, &[selector])
    }

    /// Its regions are the body and then, unless it is left out, the continuing region, where `Continue` goes on.
    pub fn begin_loop(&mut self, hint: LoopHint) -> Label {
        let label = self.begin(ConstructKind::Loop(hint), Op::Loop, &[]);
        self.loop_depth += 1;
        self.begin_block();
        self.innermost().is_loop_body = true;
        label
    }

    pub fn begin_block(&mut self) -> Label {
        self.begin(ConstructKind::Block, Op::Block, &[])
    }

    fn begin(&mut self, kind: ConstructKind, op: fn(Label) -> Op, operands: &[Value]) -> Label {
        let label = self.function.constructs.push(Construct::new(kind));
        self.effect(op(label), operands);
        let outer = std::mem::take(&mut self.region);
        self.enclosing.push(OpenConstruct { label, outer, is_loop_body: false });
        label
    }

    fn innermost(&mut self) -> &mut OpenConstruct {
        self.enclosing.last_mut().expect("an open construct")
    }

    pub fn next_region(&mut self) {
        if self.innermost().is_loop_body { self.close_construct() } else { self.close_region() }
    }

    pub fn end(&mut self) {
        if self.innermost().is_loop_body {
            self.close_construct();
        }
        self.close_construct();
    }

    fn close_region(&mut self) {
        let label = self.innermost().label;
        if !self.region.has_ended {
            let is_loop = matches!(self.function.constructs[label].kind, ConstructKind::Loop(_));
            self.append(if is_loop { Op::Continue(label) } else { Op::Exit(label) }, Type::VOID, &[]);
        }
        self.function.constructs[label].regions.push(std::mem::take(&mut self.region).insts);
    }

    fn close_construct(&mut self) {
        self.close_region();
        let label = self.innermost().label;
        match &self.function.constructs[label] {
            Construct { kind: ConstructKind::If(_), regions, .. } if regions.len() == 1 => self.close_region(),
            Construct { kind: ConstructKind::Switch { cases, .. }, regions, .. } if regions.len() < cases.len() => {
                self.close_region();
            }
            Construct { kind: ConstructKind::Loop(_), .. } => self.loop_depth -= 1,
            _ => {}
        }
        self.region = self.enclosing.pop().expect("an open construct").outer;
    }
}
