//! Emits an entry point's function, or a `[noinline]` function that it calls.

mod arithmetic;
mod code;
mod composites;
mod control;
mod conversion;
mod descriptors;
mod extended;
mod images;
mod memory;
mod operations;
mod pointers;

use rspirv::dr::{self, Operand};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, NonsemanticShaderDebuginfo100Op as Info, Op as Core, StorageClass, Word};

use self::code::Code;
use self::control::Flow;
use self::descriptors::Handle;
use self::pointers::Pointer;
use super::debug::Debug;
use super::requirements::Version;
use super::types::Declarations;
use super::variables::Variables;
use super::writer::ids;
use super::{opcodes, tables};
use crate::base::diagnostic::Reports;
use crate::base::handle::table;
use crate::base::stage::Stage;
use crate::gpu::operation::Math;
use crate::ir::{EntryPoint, Function, FunctionId, InstId, LocalId, Op, Precision, Type, Value, VariableId};
use crate::options::Options;

/// A function to emit.
pub(super) struct Subject<'s> {
    pub entry: &'s EntryPoint,
    /// The function of `entry`, or one that it calls.
    pub which: FunctionId,
    /// The ids of the functions before it, among which are its callees.
    pub emitted: &'s [Word],
}

/// Gives the function's id.
pub(super) fn emit<'m>(
    out: &mut Declarations<'m>,
    variables: &mut Variables<'m>,
    debug: Option<&mut Debug<'m>>,
    options: &'m Options,
    Subject { entry, which, emitted }: Subject,
    reports: &mut Reports,
) -> Word {
    let (function, is_entry) = (&out.ir.functions[which], which == entry.function);
    let types: Vec<_> = [&function.result].into_iter().chain(&function.parameters).map(|&ty| out.ty(ty)).collect();
    let (id, signature) = (out.writer.id(), out.writer.intern(Core::TypeFunction, None, &types));
    out.writer.name(id, if is_entry { &entry.name } else { &function.name });
    let parameter_ids: Vec<_> = function.parameters.iter().map(|_| out.writer.id()).collect();
    let mut debug = debug.filter(|_| is_entry);
    let definition = debug.as_mut().and_then(|debug| debug.definition(out, entry, id));
    let demotes = entry.stage == Stage::Fragment
        && (out.requirements.version >= Version::V1_6 || options.demotes() || function.holds(Op::IsHelper));
    let mut emitter = Emitter {
        demotes,
        is_non_uniform: descriptors::find_non_uniform(function),
        out,
        variables,
        options,
        reports,
        stage: entry.stage,
        function,
        code: Code::new(id, debug.is_some() || options.source_map),
        debug,
        flow: Flow::new(function, options.target_features().native_spirv),
        slots: table(Slot::Id(0), function.insts.len()),
        locals: vec![0; function.locals.len()],
        pointers: Vec::new(),
        handles: Vec::new(),
        glsl: None,
        parameters: &parameter_ids,
        functions: emitted,
        watched: FxHashMap::default(),
    };
    emitter.body(definition);
    let Emitter { code, debug, out, .. } = emitter;
    let mut spans = options.source_map.then(|| vec![function.span; 1 + parameter_ids.len()]);
    let blocks = code.finish(out, debug, spans.as_mut());
    out.provenance.spans.extend(spans.into_iter().flat_map(|spans| spans.into_iter().chain([function.span])));
    let control = if is_entry { FunctionControl::NONE } else { FunctionControl::DONT_INLINE };
    let operands = vec![Operand::FunctionControl(control), Operand::IdRef(signature)];
    let def = Some(out.writer.instruction(Core::Function, Some(types[0]), Some(id), operands));
    let parameter = |(&ty, &id)| out.writer.instruction(Core::FunctionParameter, Some(ty), Some(id), Vec::new());
    let parameters = types[1..].iter().zip(&parameter_ids).map(parameter).collect();
    let end = Some(out.writer.statement(Core::FunctionEnd, Vec::new()));
    out.writer.module.functions.push(dr::Function { def, end, parameters, blocks });
    id
}

struct Emitter<'e, 'm> {
    out: &'e mut Declarations<'m>,
    variables: &'e mut Variables<'m>,
    options: &'m Options,
    reports: &'e mut Reports,
    stage: Stage,
    /// Whether `discard` leaves the invocation running as a helper.
    demotes: bool,
    function: &'m Function,
    code: Code,
    debug: Option<&'e mut Debug<'m>>,
    flow: Flow,
    /// What each instruction has become.
    slots: Vec<Slot>,
    /// The id of each local, which is 0 until it is declared.
    locals: Vec<Word>,
    pointers: Vec<Pointer<'m>>,
    handles: Vec<Handle>,
    /// For each instruction, whether it depends on `NonUniformResourceIndex`. The list is empty if none does.
    is_non_uniform: Vec<bool>,
    glsl: Option<Word>,
    parameters: &'e [Word],
    functions: &'e [Word],
    /// The variables that a debugger has been told of.
    watched: FxHashMap<VariableId, Type>,
}

/// Pointers and handles get ids only where they are used, so that each takes as few instructions as it can.
#[derive(Clone, Copy)]
enum Slot {
    Id(Word),
    Pointer(usize),
    Handle(usize),
}

impl Emitter<'_, '_> {
    /// Emits any instruction but control flow.
    fn instruction(&mut self, inst: InstId) {
        let function = self.function;
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        let ty = data.ty;
        let id = match data.op {
            Op::Access | Op::Contents | Op::Counter | Op::TexelPointer | Op::Dereference { .. } => {
                let pointer = self.derive_pointer(data.op, ty, operands);
                self.slots.as_mut_slice()[inst.0 as usize] = Slot::Pointer(pointer);
                return;
            }
            Op::Descriptor(global) => {
                self.slots[inst.0 as usize] = Slot::Handle(self.descriptor(global, operands.first().copied()));
                return;
            }
            Op::Store => return self.store(operands[0], operands[1]),
            Op::Load => self.load(operands[0], ty),
            Op::Atomic(op) => self.atomic(op, ty, operands),
            Op::Length => self.buffer_length(operands[0]),
            Op::Interpolate(kind) => self.interpolate(kind, ty, operands),
            Op::Image(image) => self.image_operation(image, ty, operands),
            Op::Unary(op) => self.unary(op, ty, operands[0]),
            Op::Binary(op) => self.binary(op, ty, operands[0], operands[1]),
            Op::Convert => {
                let x = self.id(if ty.lane_kind().is_float() { self.of_either_sign(operands[0]) } else { operands[0] });
                self.convert(x, self.type_of(operands[0]), ty)
            }
            Op::Bitcast => self.plain(Core::Bitcast, ty, operands),
            Op::Select => self.select(ty, operands),
            Op::Math(op) => self.math(op, ty, operands),
            Op::Copy => self.plain(Core::CopyObject, ty, operands),
            Op::Construct => self.construct(ty, operands),
            Op::Extract(index) => {
                let (whole, ty) = (self.id(operands[0]), self.out.ty(ty));
                self.extract(ty, whole, index)
            }
            Op::Insert(index) => {
                self.plain(Core::CompositeInsert, ty, &[operands[1], operands[0], Value::Literal(index)])
            }
            Op::Index => self.plain(Core::VectorExtractDynamic, ty, operands),
            Op::InsertAt => self.plain(Core::VectorInsertDynamic, ty, operands),
            Op::Shuffle(picks) => self.shuffle(ty, operands, picks),
            Op::NonUniform => self.id(operands[0]),
            Op::ImageQuery(query) => self.core(opcodes::image_query(query), ty, operands),
            Op::IsResident => self.core(Core::ImageSparseTexelsResident, ty, operands),
            Op::Derivative(op) => self.core(opcodes::derivative(op), ty, operands),
            Op::IsHelper => self.core(Core::IsHelperInvocationEXT, ty, operands),
            Op::Wave(op) => self.wave(op, ty, operands),
            Op::Barrier(barrier) => return self.barrier(barrier),
            Op::RayQuery(op) => self.ray_query(op, ty, operands),
            Op::Command(command) => self.command(command, ty, operands),
            Op::Inline(inline) => self.inline(&self.out.ir.inline_instructions[inline], ty, operands),
            Op::Call(callee) => {
                let operands = [ids(&[self.functions[callee.0 as usize]]), self.operands(operands)].concat();
                let ty = self.out.ty(ty);
                self.compute(Core::FunctionCall, ty, operands)
            }
            Op::Printf(format) => {
                let format = Operand::IdRef(self.out.writer.string(&self.out.ir.strings[format]));
                let operands = [vec![format], self.operands(operands)].concat();
                self.extended("NonSemantic.DebugPrintf", 1, ty, operands)
            }
            Op::DebugAddress(variable) => return self.locate(Info::DebugDeclare, variable, operands),
            Op::DebugValue(variable) => return self.locate(Info::DebugValue, variable, operands),
            other => unreachable!("{other:?} is left after the passes"),
        };
        self.slots.as_mut_slice()[inst.0 as usize] = Slot::Id(id);
        if !matches!(data.precision, Precision::Default) {
            self.note_precision(id, data.op, ty, data.precision);
        }
    }

    /// Tells the debugger where a variable is. With no operand, it says that the variable's value is no longer known.
    fn locate(&mut self, op: Info, variable: VariableId, operands: &[Value]) {
        let id = match (operands.first(), self.watched.get(&variable)) {
            (Some(&value), _) => {
                self.watched.insert(variable, self.type_of(value));
                self.id(value)
            }
            (None, Some(&ty)) => {
                let ty = self.out.ty(ty);
                self.out.writer.intern(Core::Undef, Some(ty), &[])
            }
            (None, None) => return,
        };
        if let Some(instruction) = self.debug.as_mut().and_then(|debug| debug.locate(self.out, op, variable, id)) {
            self.code.push(instruction);
        }
    }

    fn note_precision(&mut self, id: Word, op: Op, ty: Type, precision: Precision) {
        let is_arithmetic = match op {
            Op::Math(Math::Transpose | Math::CountBits | Math::ReverseBits | Math::ExtractBits | Math::InsertBits) => {
                false
            }
            Op::Unary(_) | Op::Binary(_) | Op::Math(_) => true,
            _ => false,
        };
        let Some(kind) = self.out.ir.types.first_lanes(ty).map(Type::lane_kind).filter(|_| is_arithmetic) else {
            return;
        };
        match precision {
            Precision::Precise if kind.is_float() || kind.is_integer() => {
                self.code.decorate(id, Decoration::NoContraction)
            }
            Precision::Relaxed if kind.bits() == 32 && (kind.is_float() || kind.is_integer()) => {
                self.code.decorate(id, Decoration::RelaxedPrecision);
            }
            _ => {}
        }
    }

    /// Emits an instruction with the IR's own operands, and requires the capabilities that its opcode needs.
    fn core(&mut self, op: Core, ty: Type, operands: &[Value]) -> Word {
        let literal = operands
            .iter()
            .find_map(|operand| if let Value::Literal(literal) = operand { Some(*literal) } else { None });
        self.out.requirements.capabilities(tables::capabilities_of_opcode(op, literal));
        self.plain(op, ty, operands)
    }

    /// An instruction with the IR's own operands. Gives 0 if it has no result.
    fn plain(&mut self, op: Core, ty: Type, operands: &[Value]) -> Word {
        let operands = self.operands(operands);
        self.with_operands(op, ty, operands)
    }

    fn with_operands(&mut self, op: Core, ty: Type, operands: Vec<Operand>) -> Word {
        if ty.0 == Type::VOID.0 {
            self.statement(op, operands);
            return 0;
        }
        let ty = if ty.has_lanes() { self.out.ty(ty) } else { self.out.raw_operand_type(ty) };
        self.compute(op, ty, operands)
    }

    fn compute(&mut self, op: Core, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.out.writer.id();
        self.code.push(self.out.writer.instruction(op, Some(ty), Some(id), operands));
        id
    }

    fn compute_from(&mut self, op: Core, ty: Type, operands: &[Word]) -> Word {
        let ty = self.out.ty(ty);
        self.compute(op, ty, ids(operands))
    }

    fn statement(&mut self, op: Core, operands: Vec<Operand>) {
        self.code.push(self.out.writer.statement(op, operands));
    }

    fn operands(&mut self, values: &[Value]) -> Vec<Operand> {
        // At `opt-level = 0`, `vec!` costs a third of what a vector that is pushed to does.
        match *values {
            [only] => vec![self.operand(only)],
            [first, second] => vec![self.operand(first), self.operand(second)],
            _ => self.operands_after(Vec::with_capacity(values.len()), values),
        }
    }

    fn operands_after(&mut self, mut operands: Vec<Operand>, mut values: &[Value]) -> Vec<Operand> {
        while let [value, rest @ ..] = values {
            values = rest;
            operands.push(self.operand(*value));
        }
        operands
    }

    fn operand(&mut self, value: Value) -> Operand {
        match value {
            Value::Literal(literal) => Operand::LiteralBit32(literal),
            value => Operand::IdRef(self.id(value)),
        }
    }

    fn id(&mut self, value: Value) -> Word {
        match value {
            Value::Inst(inst) => match self.slots.as_slice()[inst.0 as usize] {
                Slot::Id(id) => id,
                Slot::Pointer(pointer) => self.pointer_id(pointer),
                Slot::Handle(handle) => self.handle_id(handle),
            },
            Value::Constant(constant) => self.out.constant(constant),
            Value::Local(local) => self.local(local),
            Value::Global(global) => self.variables.used(self.out, global).id,
            Value::Literal(literal) => self.out.u32(literal),
            Value::Parameter(index) => self.parameters[index as usize],
        }
    }

    fn local(&mut self, local: LocalId) -> Word {
        if self.locals[local.0 as usize] == 0 {
            let ty = self.out.ty(self.function.locals[local].ty);
            let (pointer, id) = (self.out.pointer(StorageClass::Function, ty), self.out.writer.id());
            let operands = vec![Operand::StorageClass(StorageClass::Function)];
            self.code.variables.push(self.out.writer.instruction(Core::Variable, Some(pointer), Some(id), operands));
            self.locals[local.0 as usize] = id;
            if let Some(name) = self.function.locals[local].name.filter(|_| self.options.source_map) {
                self.out.provenance.locals.push((id, self.out.ir.strings[name].clone()));
            }
        }
        self.locals[local.0 as usize]
    }

    /// The type of `value`, which must not be the pointer to a variable.
    fn type_of(&self, value: Value) -> Type {
        self.out.ir.value_type(self.function, value)
    }
}
