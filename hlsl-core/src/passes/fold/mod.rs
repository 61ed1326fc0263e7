//! A builder that folds constants, simplifies what it is given, and reuses values that are already computed.
//!
//! `rewrite` copies a function through it. It looks only backwards, at what it has appended, so it needs no use lists.

mod arithmetic;
mod composite;
mod constants;
mod memory;
mod value_numbering;
mod vector;
mod versions;

pub(super) use self::constants::evaluate_lane;
use self::memory::Writes;
use self::value_numbering::{Numbering, hash};
use self::versions::Versions;
use super::analysis::wide_structs::WideStructs;
use crate::gpu::number::Number;
use crate::gpu::resource::Access;
use crate::ir::{
    Convergence, Effect, Function, Handle, InstId, Module, Op, Origin, Precision, Region, Signature, Type, Value,
};

pub(super) struct Folder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// The region that instructions are appended to.
    pub region: Region,
    /// This field and the next are copied onto each new instruction.
    pub origin: Origin,
    pub precision: Precision,
    inexact: Inexact,
    /// Whether a fold has been left out that [`Inexact::All`] allows.
    pub has_missed_fold: bool,
    numbering: Numbering,
    writes: Writes,
    /// No instruction before this one is known to run with the same invocations as the next.
    converged_since: u32,
    wide_structs: WideStructs,
    versions: Versions,
}

/// Which of the folds that can change a float's value are allowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inexact {
    None,
    /// Those such as `x * 1` to `x`, which make no code dead.
    Identities,
    /// `x * 0` to `0` too.
    All,
}

/// What was known before a construct.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint(usize);

impl<'m> Folder<'m> {
    /// Starts a function to take the place of `source`.
    pub fn new(module: &'m mut Module, source: &Function, inexact: Inexact, wide_structs: WideStructs) -> Self {
        let mut function = source.blank();
        function.operand_pool.reserve(source.operand_pool.len());
        Self {
            writes: Writes::default(),
            module,
            function,
            region: Vec::new(),
            origin: Origin::at(source.span),
            precision: Precision::Default,
            inexact,
            has_missed_fold: false,
            numbering: Numbering::with_room_for(source.insts.len()),
            converged_since: 0,
            wide_structs,
            versions: Versions::default(),
        }
    }

    pub fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let folded = match op {
            Op::Load => return self.load(operands[0], ty),
            Op::Store => return self.store(operands[0], operands[1]),
            Op::Access => return self.access(operands[0], operands[1], ty),
            Op::Construct => return self.construct(ty, operands),
            Op::Extract(index) => return self.extract(operands[0], index),
            Op::Insert(index) => return self.insert(operands[0], index, operands[1]),
            Op::Index => return self.index(operands[0], operands[1]),
            Op::InsertAt => return self.insert_at(operands[0], operands[2], operands[1]),
            Op::Shuffle(picks) => return self.shuffle(ty, operands[0], operands[1], picks),
            Op::Binary(op) => return self.binary(op, operands[0], operands[1]),
            Op::Select => return self.select(operands[0], operands[1], operands[2]),
            Op::Unary(op) => return self.unary(op, operands[0]),
            Op::Convert => return self.convert(operands[0], ty),
            Op::Bitcast => return self.bitcast(operands[0], ty),
            Op::Math(_) => self.evaluate(op, ty, operands),
            Op::NonUniform if matches!(operands[0], Value::Constant(_)) => Some(operands[0]),
            _ => None,
        };
        match folded {
            Some(value) => value,
            None => self.unfolded(op, ty, operands),
        }
    }

    fn unfolded(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let Signature { effect, convergence, .. } = op.signature();
        match (convergence, effect) {
            (Convergence::Derivative, _) => return self.numbered_since(self.converged_since, op, ty, operands),
            // Code that is written for one wave shares memory across its operations with no barrier.
            (Convergence::Wave, _) => self.writes.note_all_shared(self.now()),
            (_, Effect::Pure) => return self.numbered(op, ty, operands),
            (_, Effect::Read) if self.reads_fixed_image(op, operands) => return self.numbered(op, ty, operands),
            (_, Effect::Write) => self.note_effect(op, operands),
            (_, Effect::Read | Effect::Control) => {}
        }
        Value::Inst(self.append(op, ty, operands))
    }

    fn reads_fixed_image(&self, op: Op, operands: &[Value]) -> bool {
        matches!(op, Op::Image(_))
            && matches!(self.module.types.as_handle(self.type_of(operands[0])),
                Some(Handle::Image { kind, .. }) if kind.access == Access::Read)
    }

    /// The instruction that computes this, which is appended if none is in scope.
    fn numbered(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.numbered_since(0, op, ty, operands)
    }

    fn numbered_since(&mut self, oldest: u32, op: Op, ty: Type, operands: &[Value]) -> Value {
        let hash = hash(op, ty, operands);
        let precision = self.precision_for(op) as u8;
        for candidate in self.numbering.candidates(hash) {
            let known = &self.function.insts[candidate];
            if candidate.0 < oldest {
                break;
            }
            if known.ty.0 == ty.0
                && known.precision as u8 == precision
                && known.op == op
                && self.function.operands(candidate) == operands
            {
                return Value::Inst(candidate);
            }
        }
        let inst = self.append(op, ty, operands);
        self.numbering.insert(hash, inst);
        Value::Inst(inst)
    }

    /// Only arithmetic has a precision, and a call, which passes it on to its callee.
    fn precision_for(&self, op: Op) -> Precision {
        match op {
            Op::Unary(_) | Op::Binary(_) | Op::Math(_) | Op::Derivative(_) | Op::Call(_) => self.precision,
            _ => Precision::Default,
        }
    }

    /// Appends an instruction as it is.
    pub fn append(&mut self, op: Op, ty: Type, operands: &[Value]) -> InstId {
        let inst = self.function.add_with(op, ty, operands, self.origin, self.precision_for(op));
        self.region.push(inst);
        inst
    }

    /// Appends an instruction that was made for a region that is gone.
    pub fn adopt(&mut self, inst: InstId) {
        let data = self.function.insts[inst];
        let operands = self.function.operands(inst);
        let hash = if let Op::Load = data.op {
            memory::hash_of_pointer(operands[0])
        } else {
            hash(data.op, data.ty, operands)
        };
        self.numbering.insert(hash, inst);
        self.region.push(inst);
    }

    /// The number of the next instruction, which serves as a clock.
    pub fn now(&self) -> u32 {
        self.function.insts.len() as u32
    }

    /// Marks the start of a region.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.converged_since = self.now();
        Checkpoint(self.numbering.len())
    }

    /// Forgets the instructions since `checkpoint`, which go out of scope.
    pub fn restore(&mut self, checkpoint: Checkpoint) {
        self.converged_since = self.now();
        self.numbering.truncate(checkpoint.0);
    }

    /// The type of `value`, which must not be the pointer to a variable.
    pub fn type_of(&self, value: Value) -> Type {
        self.module.value_type(&self.function, value)
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        Value::Constant(self.module.constants.undefined(ty))
    }

    fn u32(&mut self, value: u32) -> Value {
        Value::Constant(self.module.constants.number(Number::u32(value)))
    }

    /// `number` in every lane of `ty`.
    fn filled(&mut self, ty: Type, number: Number) -> Value {
        Value::Constant(self.module.constants.vector(&[number; 4][..ty.lane_count().into()]))
    }

    /// The value of a constant index. A negative one counts as the largest number, so it is out of range.
    fn as_index(&self, value: Value) -> Option<u32> {
        match self.module.constants.as_number(value) {
            Some(number) => Some(u32::try_from(number.as_i64()).unwrap_or(u32::MAX)),
            None => self.module.constants.is_undefined(value).then_some(0),
        }
    }
}
