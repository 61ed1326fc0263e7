//! Emits an entry point's function.

mod arithmetic;
mod code;
mod composites;
mod control;
mod conversion;
mod descriptors;
mod images;
mod memory;
mod pointers;

use rspirv::dr::{self, Operand};
use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, NonsemanticShaderDebuginfo100Op as Info, Op as Core, StorageClass, Word};

use self::code::Code;
use self::control::Flow;
use self::descriptors::Handle;
use self::pointers::Pointer;
use super::debug::Debug;
use super::tables;
use super::types::Declarations;
use super::variables::Variables;
use super::writer::ids;
use crate::base::diagnostic::Reports;
use crate::base::handle::table;
use crate::base::stage::Stage;
use crate::ir::{EntryPoint, Function, InstId, LocalId, Op, Precision, Type, Value, VariableId};
use crate::options::Options;

/// Gives the function's id.
pub(super) fn emit<'m>(
    out: &mut Declarations<'m>,
    variables: &mut Variables<'m>,
    mut debug: Option<&mut Debug<'m>>,
    options: &'m Options,
    entry: &EntryPoint,
    reports: &mut Reports,
) -> Word {
    let function = &out.ir.functions[entry.function];
    let void = out.ty(Type::VOID);
    let (id, signature) = (out.writer.id(), out.writer.intern(Core::TypeFunction, None, &[void]));
    out.writer.name(id, &entry.name);
    let definition = debug.as_mut().and_then(|debug| debug.definition(out, entry, id));
    let mut emitter = Emitter {
        is_non_uniform: descriptors::find_non_uniform(function),
        out,
        variables,
        options,
        reports,
        stage: entry.stage,
        function,
        code: Code::new(debug.is_some()),
        debug,
        flow: Flow::new(function, options.target_features().native_spirv),
        slots: table(Slot::Id(0), function.insts.len()),
        locals: vec![0; function.locals.len()],
        pointers: Vec::new(),
        handles: Vec::new(),
        glsl: None,
        watched: FxHashMap::default(),
    };
    emitter.body(definition);
    let Emitter { code, debug, out, .. } = emitter;
    let blocks = code.finish(out, debug);
    let operands = vec![Operand::FunctionControl(FunctionControl::NONE), Operand::IdRef(signature)];
    let def = Some(out.writer.instruction(Core::Function, Some(void), Some(id), operands));
    let end = Some(out.writer.statement(Core::FunctionEnd, Vec::new()));
    out.writer.module.functions.push(dr::Function { def, end, parameters: Vec::new(), blocks });
    id
}

struct Emitter<'e, 'm> {
    out: &'e mut Declarations<'m>,
    variables: &'e mut Variables<'m>,
    options: &'m Options,
    reports: &'e mut Reports,
    stage: Stage,
    function: &'m Function,
    code: Code,
    debug: Option<&'e mut Debug<'m>>,
    flow: Flow,
    /// What each instruction has become.
    slots: Vec<Slot>,
    /// 0 until it is declared.
    locals: Vec<Word>,
    pointers: Vec<Pointer<'m>>,
    handles: Vec<Handle>,
    /// Empty where no instruction is.
    is_non_uniform: Vec<bool>,
    glsl: Option<Word>,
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
    /// Anything but control flow.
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
            Op::Glsl(op) => {
                let operands = self.operands(operands);
                self.glsl(op, ty, operands)
            }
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
            Op::Spirv(op) => self.core(op, ty, operands),
            Op::Inline(inline) => self.inline(&self.out.ir.inline_instructions[inline], ty, operands),
            Op::Printf(format) => {
                let format = Operand::IdRef(self.out.writer.string(&self.out.ir.strings[format]));
                let operands = [vec![format], self.operands(operands)].concat();
                self.extended("NonSemantic.DebugPrintf", 1, ty, operands)
            }
            Op::Declare(variable) => return self.locate(Info::DebugDeclare, variable, operands),
            Op::Watch(variable) => return self.locate(Info::DebugValue, variable, operands),
            other => unreachable!("{other:?} is left after the passes"),
        };
        self.slots.as_mut_slice()[inst.0 as usize] = Slot::Id(id);
        if !matches!(data.precision, Precision::Default) {
            self.note_precision(id, data.op, ty, data.precision);
        }
    }

    /// With no operand, it takes back what may have been said of the variable before.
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
            Op::Unary(_) | Op::Binary(_) | Op::Glsl(_) => true,
            Op::Spirv(op) => (Core::VectorTimesScalar as u32..=Core::Dot as u32).contains(&(op as u32)),
            _ => false,
        };
        let Some(kind) = self.out.ir.types.first_lanes(ty).map(Type::lane_kind).filter(|_| is_arithmetic) else {
            return;
        };
        match precision {
            Precision::Precise if kind.is_float() => self.code.decorate(id, Decoration::NoContraction),
            Precision::Relaxed if kind.bits() == 32 && (kind.is_float() || kind.is_integer()) => {
                self.code.decorate(id, Decoration::RelaxedPrecision);
            }
            _ => {}
        }
    }

    fn core(&mut self, op: Core, ty: Type, operands: &[Value]) -> Word {
        let literal = operands
            .iter()
            .find_map(|operand| if let Value::Literal(literal) = operand { Some(*literal) } else { None });
        self.out.requirements.capabilities(tables::capabilities_of_opcode(op, literal));
        if self.forces_opacity_micromap(op, operands) {
            self.out.requirements.capability(spirv::Capability::RayTracingOpacityMicromapEXT);
        }
        match op {
            Core::ControlBarrier | Core::MemoryBarrier if self.options.vulkan_memory_model => {
                self.barrier_with_model(op, operands)
            }
            _ => self.plain(op, ty, operands),
        }
    }

    fn forces_opacity_micromap(&self, op: Core, operands: &[Value]) -> bool {
        let flags = match op {
            Core::TraceRayKHR => operands.get(1),
            Core::RayQueryInitializeKHR => operands.get(2),
            _ => None,
        };
        let force = u64::from(spirv::RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT.bits());
        flags.and_then(|&flags| self.out.ir.constants.splat(flags)).is_some_and(|number| number.bits & force != 0)
    }

    fn inline(&mut self, inline: &crate::gpu::raw::InlineInstruction, ty: Type, operands: &[Value]) -> Word {
        match (&inline.set, Core::from_u32(inline.opcode)) {
            (Some(set), _) => {
                let operands = self.operands(operands);
                self.extended(set, inline.opcode, ty, operands)
            }
            (None, Some(op)) => {
                self.out.requirements.one_of(rspirv::grammar::INSTRUCTION_TABLE.get(op).capabilities.into(), op);
                self.core(op, ty, operands)
            }
            (None, None) => {
                self.reports.error(self.out.requirements.span, format!("SPIR-V has no opcode {}", inline.opcode));
                0
            }
        }
    }

    fn extended(&mut self, set: &str, opcode: u32, ty: Type, operands: Vec<Operand>) -> Word {
        if set.starts_with("NonSemantic.") {
            self.out.requirements.extension(tables::NON_SEMANTIC);
        }
        let set = self.out.writer.import(set);
        self.of_set(set, opcode, ty, operands)
    }

    fn glsl(&mut self, op: spirv::GlslStd450Op, ty: Type, operands: Vec<Operand>) -> Word {
        let set = *self.glsl.get_or_insert_with(|| self.out.writer.import("GLSL.std.450"));
        self.of_set(set, op as u32, ty, operands)
    }

    fn of_set(&mut self, set: Word, opcode: u32, ty: Type, mut operands: Vec<Operand>) -> Word {
        let mut all = Vec::with_capacity(operands.len() + 2);
        all.push(Operand::IdRef(set));
        all.push(Operand::LiteralExtInstInteger(opcode));
        all.append(&mut operands);
        let ty = self.out.ty(ty);
        self.compute(Core::ExtInst, ty, all)
    }

    /// An instruction with the IR's own operands. Gives 0 if it has no result.
    fn plain(&mut self, op: Core, ty: Type, operands: &[Value]) -> Word {
        let operands = self.operands(operands);
        if ty.0 == Type::VOID.0 {
            self.statement(op, operands);
            return 0;
        }
        let ty = self.out.ty(ty);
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

    fn operands(&mut self, mut values: &[Value]) -> Vec<Operand> {
        let mut operands = Vec::with_capacity(values.len());
        while let [value, rest @ ..] = values {
            values = rest;
            operands.push(match *value {
                Value::Literal(literal) => Operand::LiteralBit32(literal),
                value => Operand::IdRef(self.id(value)),
            });
        }
        operands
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
            Value::Parameter(_) => unreachable!("an entry function has no parameters"),
        }
    }

    fn local(&mut self, local: LocalId) -> Word {
        if self.locals[local.0 as usize] == 0 {
            let ty = self.out.ty(self.function.locals[local].ty);
            let (pointer, id) = (self.out.pointer(StorageClass::Function, ty), self.out.writer.id());
            let operands = vec![Operand::StorageClass(StorageClass::Function)];
            self.code.variables.push(self.out.writer.instruction(Core::Variable, Some(pointer), Some(id), operands));
            self.locals[local.0 as usize] = id;
        }
        self.locals[local.0 as usize]
    }

    /// `value` must be no variable.
    fn type_of(&self, value: Value) -> Type {
        self.out.ir.value_type(self.function, value)
    }
}
