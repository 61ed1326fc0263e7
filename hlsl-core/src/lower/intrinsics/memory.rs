//! Lowers the methods of buffers, the atomic operations and the barriers.

use super::bytes::{Bytes, from_word, to_word};
use super::{Call, Results};
use crate::gpu::layout::MatrixOrder;
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::gpu::operation::{Barrier, MemoryScope};
use crate::gpu::resource::BufferKind;
use crate::ir::{self, AtomicOp, Builder, Op, Value};
use crate::language::intrinsics::{Atomic, MemoryAction};
use crate::language::types::{Object, Scalar, Type};
use crate::lower::convert::{lanes_of, with_integer};
use crate::lower::function::Lowerer;
use crate::lower::place::Place;

/// The flags of `Barrier`.
const UAV_MEMORY: u64 = 0x1;
const GROUP_SHARED_MEMORY: u64 = 0x2;
const GROUP_SYNC: u64 = 0x1;
const GROUP_SCOPE: u64 = 0x2;
const DEVICE_SCOPE: u64 = 0x4;

impl Lowerer<'_, '_, '_> {
    /// `memory` is either flags or the resource whose accesses are to be ordered.
    fn barrier_by_flags(&mut self, memory: Value, semantics: Value) {
        // The checker has seen to it that flags are constants.
        let flags = |value, otherwise| self.builder.as_number(value).map_or(otherwise, |number| number.bits);
        let (memory, semantics) = (flags(memory, UAV_MEMORY), flags(semantics, 0));
        let mut barrier =
            Barrier::new(memory & UAV_MEMORY != 0, memory & GROUP_SHARED_MEMORY != 0, semantics & GROUP_SYNC != 0);
        if semantics & (GROUP_SCOPE | DEVICE_SCOPE) == GROUP_SCOPE {
            barrier.scope = MemoryScope::Workgroup;
        }
        if barrier.waits || barrier.orders_memory() {
            self.builder.effect(Op::Barrier(barrier), &[]);
        }
    }

    pub(super) fn memory(&mut self, action: MemoryAction, call: &Call) -> Results {
        let inputs = &call.inputs[..];
        let known = |this: &Self, index: usize| this.builder.as_number(*inputs.get(index)?).map(|number| number.bits);
        match action {
            MemoryAction::Atomic(op) => return self.atomic(op, call),
            MemoryAction::WideAtomicOnBytes(op) => return vec![self.atomic_on_wide_bytes(op, call)],
            MemoryAction::AtomicOnBytes(op) => return vec![atomic_on_bytes(self.builder, op, inputs, call.generic)],
            MemoryAction::Barrier(barrier) => self.builder.effect(Op::Barrier(barrier), &[]),
            MemoryAction::BarrierByFlags => self.barrier_by_flags(inputs[0], inputs[1]),
            MemoryAction::LoadElement => {
                let element = element(self.builder, inputs[0], inputs[1]);
                return vec![self.builder.load(element)];
            }
            MemoryAction::LoadBytes if self.may_expand(call.id, call.result) => {
                let (layout, ty) = (self.packed(call.result), self.ty(call.result));
                return vec![Bytes::new(self.builder, inputs[0], inputs[1]).load(&layout, ty)];
            }
            MemoryAction::StoreBytes if self.may_expand(call.id, call.generic) => {
                let layout = self.packed(call.generic);
                Bytes::new(self.builder, inputs[0], inputs[1]).store(&layout, inputs[2]);
            }
            MemoryAction::LoadBytes | MemoryAction::StoreBytes => {}
            MemoryAction::Dimensions => return self.buffer_dimensions(call),
            MemoryAction::Count { up } => return vec![count(self.builder, inputs[0], up)],
            MemoryAction::Append => {
                let index = count(self.builder, inputs[0], true);
                let element = element(self.builder, inputs[0], index);
                self.builder.store(element, inputs[1]);
            }
            MemoryAction::Consume => {
                let index = count(self.builder, inputs[0], false);
                let element = element(self.builder, inputs[0], index);
                return vec![self.builder.load(element)];
            }
            MemoryAction::RawLoad => {
                let pointer =
                    self.dereference(inputs[0], call.generic, known(self, 1).map(|alignment| alignment as u32));
                return vec![self.builder.load(pointer)];
            }
            MemoryAction::RawStore => {
                let pointer =
                    self.dereference(inputs[0], call.generic, known(self, 2).map(|alignment| alignment as u32));
                self.builder.store(pointer, inputs[1]);
            }
            MemoryAction::Dereference | MemoryAction::PointerCast => {
                unreachable!("the checker makes expressions of these")
            }
        }
        Results::new()
    }

    fn packed(&mut self, ty: Type) -> std::rc::Rc<crate::gpu::layout::Layout> {
        let options = self.context.options;
        self.context
            .layouts
            .packed(ty, if options.legacy_buffer_matrix_order { MatrixOrder::RowMajor } else { options.matrix_order })
    }

    /// The size in bytes, or the number of elements and their stride.
    fn buffer_dimensions(&mut self, call: &Call) -> Results {
        let length = self.builder.emit(Op::Length, ir::Type::U32, &call.inputs);
        match call.receiver {
            Some(Object::Buffer(buffer)) if !matches!(buffer.kind, BufferKind::ByteAddress(_)) => {
                vec![length, self.builder.u32(self.context.layouts.element_stride(buffer))]
            }
            _ => vec![with_integer(self.builder, BinaryOp::Multiply, length, 4)],
        }
    }

    fn atomic_on_wide_bytes(&mut self, op: Atomic, call: &Call) -> Value {
        if !self.context.options.target_features().aliased_bindings {
            return self.refuse(
                call.id,
                "wgpu cannot see a byte-address buffer as 64-bit words; use a `RWStructuredBuffer`".into(),
            );
        }
        let word = self.ty(call.generic);
        let words = self.builder.module.types.array(word, None);
        let words = self.builder.module.types.pointer(words);
        let words = self.builder.emit(Op::Contents, words, &call.inputs[..1]);
        let index = with_integer(self.builder, BinaryOp::ShiftRight, call.inputs[1], 3);
        let pointer = self.builder.access(words, index);
        atomic(self.builder, operation(op), pointer, &call.inputs[2..])
    }

    fn atomic(&mut self, op: Atomic, call: &Call) -> Results {
        let ty = self.ty(call.generic);
        let is_wide_integer = matches!(ty.lane_kind(), NumberKind::I64 | NumberKind::U64);
        let mut target = call.target.as_ref();
        while let Some(Place::Part { base, .. }) = target {
            target = Some(base);
        }
        let pointer = match target {
            Some(Place::Memory { pointer, .. }) => *pointer,
            Some(Place::Texel(_))
                if !matches!(ty, ir::Type::I32 | ir::Type::U32 | ir::Type::F32) && !is_wide_integer =>
            {
                let message = "an atomic works on texels of 32 bits, or on 64-bit integers";
                return vec![self.refuse(call.arguments[0], message.into())];
            }
            Some(Place::Texel(texel)) => {
                let (sample, pointer) =
                    (texel.level.unwrap_or_else(|| self.builder.u32(0)), self.builder.module.types.pointer(ty));
                self.builder.emit(Op::TexelPointer, pointer, &[texel.image, texel.coordinate, sample])
            }
            _ => {
                return vec![
                    self.refuse(call.arguments[0], "an atomic cannot work on a swizzle with a variable index".into()),
                ];
            }
        };
        vec![atomic(self.builder, operation(op), pointer, &call.inputs)]
    }
}

fn operation(op: Atomic) -> AtomicOp {
    match op {
        Atomic::Add => AtomicOp::Add,
        Atomic::Min => AtomicOp::Min,
        Atomic::Max => AtomicOp::Max,
        Atomic::And => AtomicOp::And,
        Atomic::Or => AtomicOp::Or,
        Atomic::Xor => AtomicOp::Xor,
        Atomic::Exchange => AtomicOp::Exchange,
        Atomic::CompareExchange => AtomicOp::CompareExchange,
    }
}

/// `values` are in HLSL's order, which has the comparator first.
fn atomic(builder: &mut Builder, op: AtomicOp, pointer: Value, values: &[Value]) -> Value {
    let (ty, operands) =
        (builder.pointee(pointer), [pointer].into_iter().chain(values.iter().rev().copied()).collect::<Vec<_>>());
    builder.emit(Op::Atomic(op), ty, &operands)
}

/// The value's type decides how `min` and `max` compare. A literal is unsigned unless it is negative.
fn atomic_on_bytes(builder: &mut Builder, op: Atomic, inputs: &[Value], ty: Type) -> Value {
    let given = lanes_of(builder, inputs[2]).kind;
    let is_natural = ty == Type::scalar(Scalar::LiteralInt)
        && builder.as_number(inputs[2]).is_none_or(|number| number.as_i64() >= 0);
    let is_signed = given.is_signed() && !is_natural;
    let (op, kind) = match op {
        Atomic::Min if is_signed => (AtomicOp::SignedMin, NumberKind::I32),
        Atomic::Max if is_signed => (AtomicOp::SignedMax, NumberKind::I32),
        Atomic::Min | Atomic::Max => (operation(op), NumberKind::U32),
        _ => (operation(op), given),
    };
    let pointer = Bytes::new(builder, inputs[0], inputs[1]).word(0);
    let word = |&value: &Value| {
        let value = builder.convert(value, kind);
        to_word(builder, value)
    };
    let words: Vec<_> = inputs[2..].iter().map(word).collect();
    let earlier = atomic(builder, op, pointer, &words);
    let earlier = from_word(builder, earlier, kind);
    builder.convert(earlier, given)
}

fn element(builder: &mut Builder, buffer: Value, index: Value) -> Value {
    let elements = builder.contents(buffer);
    builder.access(elements, index)
}

/// The counter before it goes up, or after it goes down.
fn count(builder: &mut Builder, buffer: Value, up: bool) -> Value {
    let (ty, one) = (builder.module.types.pointer(ir::Type::I32), builder.filled(ir::Type::I32, 1.0));
    let counter = builder.emit(Op::Counter, ty, &[buffer]);
    let before = atomic(builder, if up { AtomicOp::Add } else { AtomicOp::Subtract }, counter, &[one]);
    let index = if up { before } else { builder.binary(BinaryOp::Subtract, before, one) };
    builder.convert(index, NumberKind::U32)
}
