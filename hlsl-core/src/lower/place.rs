//! Lowers places. A place is what an expression names, before it is read or written, like an lvalue in C++.

use std::rc::Rc;

use super::convert::{extract_bits, insert_bits, lanes_of};
use super::function::Lowerer;
use crate::front::typed::{ExprId, ExprKind, GlobalKind, Picks};
use crate::ir::{self, Op, Value};
use crate::language::types::{BitRange, Object, Shape, Texture, Type};

#[derive(Clone)]
pub(super) enum Place {
    /// A plain value, which cannot be written to.
    Value(Value),
    /// `is_private` if no other invocation sees it, so that a part may be written by rewriting the whole.
    Memory {
        pointer: Value,
        is_private: bool,
    },
    Swizzle {
        base: Rc<Place>,
        shape: Shape,
        picks: Picks,
    },
    Bits {
        word: Rc<Place>,
        bits: BitRange,
        ty: ir::Type,
    },
    Texel(Texel),
    /// The upper left corner of a matrix, which has the type `ty`.
    Corner {
        rows: Rc<[Place]>,
        ty: ir::Type,
    },
    /// A part of a texel, a swizzle or a corner, none of which has a pointer.
    Part {
        base: Rc<Place>,
        index: Value,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Texel {
    pub image: Value,
    pub texture: Texture,
    pub coordinate: Value,
    pub level: Option<Value>,
}

impl Lowerer<'_, '_, '_> {
    pub fn place(&mut self, id: ExprId) -> Place {
        let expr = self.expr(id);
        match expr.kind {
            ExprKind::Local(local) => self.local(local, expr.ty),
            ExprKind::Global(global) => {
                self.builder.span = expr.span;
                let is_private = matches!(self.context.program.globals[global].kind, GlobalKind::Static { .. });
                Place::Memory { pointer: self.context.global(self.builder, global), is_private }
            }
            ExprKind::Field { base, index } => {
                if let Some(pointer) = self.field_among_resources(id, base) {
                    return Place::Memory { pointer, is_private: false };
                }
                let (base, index) = (self.place(base), self.builder.u32(index));
                self.builder.span = expr.span;
                self.part(base, index)
            }
            ExprKind::Index { base, index } => {
                let (whole, base, index) = (self.expr(base).ty, self.place(base), self.value(index));
                self.builder.span = expr.span;
                // The only row of a 1xN matrix, or the only lane of a vector, is the whole of it.
                if self.ty(whole) == self.ty(expr.ty) { base } else { self.part(base, index) }
            }
            ExprKind::Swizzle { base, picks } => {
                let (shape, base) =
                    (self.expr(base).ty.numeric().map_or(Shape::Scalar, |numeric| numeric.shape), self.place(base));
                self.builder.span = expr.span;
                self.swizzled(base, shape, picks)
            }
            ExprKind::Bits { word, bits } => Place::Bits { word: self.place(word).into(), bits, ty: self.ty(expr.ty) },
            ExprKind::Convert(base) if self.context.program.corner_of(id).is_some() => {
                let (whole, matrix) = (self.ty(self.expr(base).ty), self.place(base));
                self.builder.span = expr.span;
                let ty = self.ty(expr.ty);
                Place::Corner { rows: self.rows_of_corner(&matrix, whole, ty), ty }
            }
            ExprKind::Contents(buffer) => {
                let buffer = self.value(buffer);
                Place::Memory { pointer: self.builder.contents(buffer), is_private: false }
            }
            ExprKind::Dereference(pointer) => {
                let alignment = match self.context.program.types.as_object(self.expr(pointer).ty) {
                    Some(Object::BufferPointer { alignment: alignment @ 1.., .. }) => Some(alignment),
                    _ => None,
                };
                let address = self.value(pointer);
                Place::Memory { pointer: self.dereference(address, expr.ty, alignment), is_private: false }
            }
            ExprKind::Texel { texture, coordinate, level } => {
                let Some(Object::Texture(ty)) = self.context.program.types.as_object(self.expr(texture).ty) else {
                    unreachable!("a texture")
                };
                let (image, level) = (self.value(texture), level.map(|level| self.value(level)));
                Place::Texel(Texel { image, texture: ty, level, coordinate: self.value(coordinate) })
            }
            ExprKind::Assign { .. } | ExprKind::Update { yields_old: false, .. } => self.assignment(id).0,
            _ => Place::Value(self.value(id)),
        }
    }

    /// Reaches one field of a global struct of resources directly. Otherwise the whole struct would be put together for
    /// each use.
    fn field_among_resources(&mut self, field: ExprId, base: ExprId) -> Option<Value> {
        if !self.context.program.types.summary(self.expr(base).ty).has_resource {
            return None;
        }
        let (mut whole, mut path) = (field, Vec::new());
        while let ExprKind::Field { base, index } = self.expr(whole).kind {
            path.insert(0, index);
            whole = base;
        }
        let ExprKind::Global(global) = self.expr(whole).kind else { return None };
        self.builder.span = self.expr(field).span;
        self.context.globals.resources.field(self.builder, global, &path)
    }

    /// The pointer to a `ty` at a device address.
    pub fn dereference(&mut self, address: Value, ty: Type, alignment: Option<u32>) -> Value {
        let layout = self.context.layouts.physical(ty);
        let alignment = alignment.unwrap_or(layout.scalar_alignment());
        let (layout, pointee) = (self.builder.module.layouts.push(layout), self.ty(ty));
        let pointer = self.builder.module.types.pointer(pointee);
        self.builder.emit(Op::Dereference { layout, alignment }, pointer, &[address])
    }

    fn part(&mut self, base: Place, index: Value) -> Place {
        match (base, self.builder.as_number(index)) {
            (Place::Memory { pointer, is_private }, _) => {
                Place::Memory { pointer: self.builder.access(pointer, index), is_private }
            }
            (Place::Value(value), _) => Place::Value(self.part_of_value(value, index)),
            (Place::Corner { rows, .. }, Some(known)) if known.bits < rows.len() as u64 => {
                rows[known.bits as usize].clone()
            }
            (Place::Swizzle { base, shape, picks }, Some(known)) if known.bits < picks.as_slice().len() as u64 => {
                self.component(Place::clone(&base), shape, picks.as_slice()[known.bits as usize])
            }
            (base, _) => Place::Part { base: base.into(), index },
        }
    }

    fn part_of_value(&mut self, value: Value, index: Value) -> Value {
        let whole = self.builder.type_of(value);
        match self.builder.as_number(index) {
            Some(known) if known.bits < self.builder.module.types.part_count(whole).into() => {
                self.builder.extract(value, known.bits as u32)
            }
            _ => self.builder.emit(Op::Index, self.builder.module.types.part(whole, 0), &[value, index]),
        }
    }

    /// One scalar, counted row by row.
    fn component(&mut self, base: Place, shape: Shape, component: u8) -> Place {
        let path: &[u8] = match shape {
            Shape::Matrix { columns, .. } if shape.is_true_matrix() => &[component / columns, component % columns],
            _ if shape.components() == 1 => &[],
            _ => &[component],
        };
        let mut place = base;
        for &index in path {
            let index = self.builder.u32(index.into());
            place = self.part(place, index);
        }
        place
    }

    fn swizzled(&mut self, base: Place, shape: Shape, picks: Picks) -> Place {
        match (base, picks.as_slice()) {
            (base, &[only]) => self.component(base, shape, only),
            (Place::Swizzle { base, shape, picks: inner }, outer) => {
                let picks =
                    outer.iter().map(|&pick| inner.as_slice()[pick as usize]).try_fold(Picks::default(), Picks::with);
                Place::Swizzle { base, shape, picks: picks.unwrap_or_default() }
            }
            (base, all) if !shape.is_true_matrix() && all == &[0, 1, 2, 3][..shape.components() as usize] => base,
            (base, _) => Place::Swizzle { base: base.into(), shape, picks },
        }
    }

    fn rows_of_corner(&mut self, matrix: &Place, whole: ir::Type, corner: ir::Type) -> Rc<[Place]> {
        let types = &self.builder.module.types;
        let width = types.part(whole, 0).lane_count();
        let (rows, columns) = (types.part_count(corner), types.part(corner, 0).lane_count());
        let picks = (0..columns).try_fold(Picks::default(), Picks::with).unwrap_or_default();
        let row = |index| {
            let index = self.builder.u32(index);
            let whole = self.part(matrix.clone(), index);
            self.swizzled(whole, Shape::Vector(width), picks)
        };
        (0..rows).map(row).collect()
    }

    pub fn load(&mut self, place: &Place) -> Value {
        match place {
            Place::Value(value) => *value,
            Place::Memory { pointer, .. } => self.builder.load(*pointer),
            Place::Swizzle { base, shape, picks } if shape.is_true_matrix() => {
                let matrix = Place::Value(self.load(base));
                let mut lanes = Vec::with_capacity(4);
                for &pick in picks.as_slice() {
                    let lane = self.component(matrix.clone(), *shape, pick);
                    lanes.push(self.load(&lane));
                }
                self.builder.vector(&lanes)
            }
            Place::Swizzle { base, picks, .. } => {
                let whole = self.load(base);
                self.builder.swizzle(whole, picks.as_slice())
            }
            Place::Bits { word, bits, ty } => {
                let word = self.load(word);
                let value = extract_bits(self.builder, word, *bits);
                ty.lanes().map_or(value, |lanes| self.builder.convert(value, lanes.kind))
            }
            Place::Texel(texel) => self.load_texel(*texel),
            Place::Corner { rows, ty } => {
                let rows: Vec<_> = rows.iter().map(|row| self.load(row)).collect();
                self.builder.construct(*ty, &rows)
            }
            Place::Part { base, index } => {
                let whole = self.load(base);
                self.part_of_value(whole, *index)
            }
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) {
        match place {
            // The copy of something that cannot be written to, which was lent to a call.
            Place::Value(_) => {}
            Place::Memory { pointer, .. } => self.builder.store(*pointer, value),
            Place::Swizzle { base, shape, picks } => self.store_swizzle(base, *shape, picks.as_slice(), value),
            Place::Bits { word, bits, .. } => {
                let old = self.load(word);
                let new = insert_bits(self.builder, old, value, *bits);
                self.store(word, new);
            }
            Place::Texel(texel) => self.store_texel(*texel, value),
            Place::Corner { rows, .. } => {
                for (row, index) in rows.iter().zip(0..) {
                    let part = self.builder.extract(value, index);
                    self.store(row, part);
                }
            }
            Place::Part { base, index } => {
                let whole = self.load(base);
                let ty = self.builder.type_of(whole);
                let copy = self.builder.temporary(ty);
                self.builder.store(copy, whole);
                let part = self.builder.access(copy, *index);
                self.builder.store(part, value);
                let whole = self.builder.load(copy);
                self.store(base, whole);
            }
        }
    }

    fn store_swizzle(&mut self, base: &Place, shape: Shape, picks: &[u8], value: Value) {
        let is_whole = picks.len() == shape.components() as usize;
        if shape.is_true_matrix() || (matches!(base, Place::Memory { is_private: false, .. }) && !is_whole) {
            for (lane, &pick) in (0..).zip(picks) {
                let (component, lane) = (self.component(base.clone(), shape, pick), self.builder.extract(value, lane));
                self.store(&component, lane);
            }
            return;
        }
        let old = if is_whole { value } else { self.load(base) };
        let lanes = lanes_of(self.builder, old);
        let mut order = [0; 4];
        for lane in 0..lanes.count {
            order[lane as usize] =
                picks.iter().position(|&pick| pick == lane).map_or(lane, |from| lanes.count + from as u8);
        }
        let new = self.builder.emit(Op::Shuffle(order), ir::Type::vector(lanes.kind, lanes.count), &[old, value]);
        self.store(base, new);
    }
}
