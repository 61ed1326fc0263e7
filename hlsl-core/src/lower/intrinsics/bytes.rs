//! Loads and stores values of any type in a byte-address buffer, which the IR sees as an array of words.

use super::{bits, scalars};
use crate::gpu::layout::{Layout, LayoutKind, MatrixOrder};
use crate::gpu::number::BinaryOp::{Add, And, ShiftLeft, ShiftRight, Xor};
use crate::gpu::number::NumberKind::{self, Bool, U16, U32};
use crate::ir::{self, AtomicOp, Builder, Op, Value};
use crate::lower::convert::{lanes_of, with_integer};

/// The bytes of a buffer from some address on.
pub(super) struct Bytes<'b, 'm> {
    builder: &'b mut Builder<'m>,
    words: Value,
    address: Value,
    /// The index of the word at `address`.
    first: Value,
}

/// Where one part of a composite lies.
struct Part<'l> {
    offset: u32,
    layout: Piece<'l>,
}

#[derive(Clone, Copy)]
enum Piece<'l> {
    Scalar,
    /// A vector, or a matrix's row, with this many bytes between its lanes.
    Lanes(u32),
    Whole(&'l Layout),
}

impl<'b, 'm> Bytes<'b, 'm> {
    pub fn new(builder: &'b mut Builder<'m>, buffer: Value, address: Value) -> Self {
        let (words, first) = (builder.contents(buffer), with_integer(builder, ShiftRight, address, 2));
        Self { builder, words, address, first }
    }

    /// The pointer to the word that starts `offset` bytes on.
    pub fn word(&mut self, offset: u32) -> Value {
        let index =
            if offset == 0 { self.first } else { with_integer(self.builder, Add, self.first, (offset / 4).into()) };
        self.builder.access(self.words, index)
    }

    /// The pointer to the word that holds the two bytes `offset` on, and how many bits up they lie.
    fn half_word(&mut self, offset: u32) -> (Value, Value) {
        let address = with_integer(self.builder, Add, self.address, offset.into());
        let (index, byte) =
            (with_integer(self.builder, ShiftRight, address, 2), with_integer(self.builder, And, address, 2));
        (self.builder.access(self.words, index), with_integer(self.builder, ShiftLeft, byte, 3))
    }

    pub fn load(&mut self, layout: &Layout, ty: ir::Type) -> Value {
        self.load_piece(Part { offset: 0, layout: Piece::Whole(layout) }, ty)
    }

    pub fn store(&mut self, layout: &Layout, value: Value) {
        self.store_piece(Part { offset: 0, layout: Piece::Whole(layout) }, value);
    }

    fn load_piece(&mut self, piece: Part, ty: ir::Type) -> Value {
        match ty.lanes() {
            Some(lanes) if lanes.count == 1 => self.load_scalar(piece.offset, lanes.kind),
            // One cast of the whole vector is shorter than one for each lane.
            Some(lanes) if lanes.kind.bits() == 32 && lanes.kind != U32 => {
                let words = self.load_piece(piece, ty.with_kind(U32));
                from_word(self.builder, words, lanes.kind)
            }
            _ => {
                let count = self.builder.module.types.part_count(ty);
                let load = |index| self.load_piece(piece.part(index), self.builder.module.types.part(ty, index));
                let parts: Vec<_> = (0..count).map(load).collect();
                self.builder.construct(ty, &parts)
            }
        }
    }

    fn load_scalar(&mut self, offset: u32, kind: NumberKind) -> Value {
        if kind.bits() == 16 {
            let (pointer, shift) = self.half_word(offset);
            let word = self.builder.load(pointer);
            let low = self.builder.binary(ShiftRight, word, shift);
            let half = self.builder.convert(low, U16);
            return self.builder.bitcast(half, ir::Type::scalar(kind));
        }
        let pointer = self.word(offset);
        let word = self.builder.load(pointer);
        if kind.bits() == 32 {
            return from_word(self.builder, word, kind);
        }
        let high = self.load_scalar(offset + 4, U32);
        bits::join(self.builder, word, high, kind)
    }

    fn store_piece(&mut self, piece: Part, value: Value) {
        let ty = self.builder.type_of(value);
        let parts = match ty.lanes() {
            Some(lanes) => {
                let value = if lanes.kind.bits() == 32 { to_word(self.builder, value) } else { value };
                if lanes.count == 1 {
                    return self.store_scalar(piece.offset, value);
                }
                scalars(self.builder, value)
            }
            None => {
                (0..self.builder.module.types.part_count(ty)).map(|index| self.builder.extract(value, index)).collect()
            }
        };
        (0..).zip(parts).for_each(|(index, part)| self.store_piece(piece.part(index), part));
    }

    fn store_scalar(&mut self, offset: u32, value: Value) {
        match lanes_of(self.builder, value).kind.bits() {
            // Atomics, because another invocation may be writing the other half of the word.
            16 => {
                let ((pointer, shift), half, ones) =
                    (self.half_word(offset), bits::word(self.builder, value), self.builder.u32(0xFFFF));
                let (mask, placed) =
                    (self.builder.binary(ShiftLeft, ones, shift), self.builder.binary(ShiftLeft, half, shift));
                let others = with_integer(self.builder, Xor, mask, u32::MAX.into());
                self.builder.emit(Op::Atomic(AtomicOp::And), ir::Type::U32, &[pointer, others]);
                self.builder.emit(Op::Atomic(AtomicOp::Or), ir::Type::U32, &[pointer, placed]);
            }
            32 => {
                let pointer = self.word(offset);
                self.builder.store(pointer, value);
            }
            _ => {
                let [low, high] = bits::halves(self.builder, value);
                self.store_scalar(offset, low);
                self.store_scalar(offset + 4, high);
            }
        }
    }
}

impl<'l> Part<'l> {
    fn part(&self, index: u32) -> Part<'l> {
        let (offset, layout) = match self.layout {
            Piece::Lanes(stride) | Piece::Whole(&Layout { kind: LayoutKind::Vector { stride, .. }, .. }) => {
                (index * stride, Piece::Scalar)
            }
            Piece::Whole(&Layout { kind: LayoutKind::Matrix { component, order, stride, .. }, .. }) => match order {
                MatrixOrder::RowMajor => (index * stride, Piece::Lanes(component.bytes())),
                MatrixOrder::ColumnMajor => (index * component.bytes(), Piece::Lanes(stride)),
            },
            Piece::Whole(Layout { kind: LayoutKind::Array { element, stride, .. }, .. }) => {
                (index * stride, Piece::Whole(element))
            }
            Piece::Whole(Layout { kind: LayoutKind::Struct { members, .. }, .. }) => {
                (members[index as usize].offset, Piece::Whole(&members[index as usize].layout))
            }
            _ => unreachable!("a scalar has no parts"),
        };
        Part { offset: self.offset + offset, layout }
    }
}

pub(super) fn to_word(builder: &mut Builder, value: Value) -> Value {
    if lanes_of(builder, value).kind == Bool { builder.convert(value, U32) } else { bits::word(builder, value) }
}

pub(super) fn from_word(builder: &mut Builder, word: Value, kind: NumberKind) -> Value {
    let ty = builder.type_of(word).with_kind(kind);
    if kind == Bool { builder.convert(word, Bool) } else { builder.bitcast(word, ty) }
}
