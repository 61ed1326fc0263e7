//! Moves each buffer to a global of its stored form, and takes its loads and stores apart into vectors.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::stored_types::{Element, Memory, Misplaced, Shape, Storage, Stored};
use crate::base::diagnostic::Reports;
use crate::gpu::layout::MatrixOrder;
use crate::gpu::operation::Math;
use crate::gpu::raw::RawDecoration;
use crate::gpu::resource::{BufferKind, DescriptorPlace};
use crate::ir::{
    Builder, Descriptor, Edit, Function, Global, GlobalId, Handle, InstId, Module, Op, Space, Type, Value, edit,
};

const IMMEDIATE_BYTES: u32 = 256;

#[derive(Default)]
pub(super) struct Buffers {
    storage: Storage,
    /// `None` after an error.
    replacements: FxHashMap<GlobalId, Option<Replacement>>,
}

#[derive(Clone)]
struct Replacement {
    global: GlobalId,
    stored: Rc<Stored>,
}

/// What one of the shader's pointers has become.
#[derive(Clone)]
enum Place {
    Whole(Value, Rc<Stored>),
    /// One row of a matrix that is stored as columns. It has no pointer of its own.
    Row {
        matrix: Value,
        stored: Rc<Stored>,
        row: Value,
    },
    /// A member that holds nothing, or an element past the end.
    Absent,
}

impl Buffers {
    pub fn run(&mut self, module: &mut Module, function: &mut Function, reports: &mut Reports) {
        let mut places: FxHashMap<Value, Place> = FxHashMap::default();
        let indexed = indexed_push_constants(module, function);
        edit(module, function, &mut |builder, inst| {
            let first = builder.function.operands(inst).first().copied();
            let place = match (builder.function.insts[inst].op, first.and_then(|first| places.get(&first))) {
                // Their arrays are structs, so only a copy can be indexed at run time.
                (Op::Contents, _)
                    if indexed.is_some() && builder.function.global_behind(Value::Inst(inst)) == indexed =>
                {
                    let Some(place) = self.contents(builder, inst, reports) else { return Edit::Keep };
                    let ty = builder.pointee(Value::Inst(inst));
                    let (copy, value) = (builder.temporary(ty), load(builder, &place, ty));
                    builder.store(copy, value);
                    return Edit::Replace(copy);
                }
                (Op::Contents, _) => self.contents(builder, inst, reports),
                (Op::Access, Some(_)) if is_past_the_end(builder, inst) => Some(Place::Absent),
                (Op::Access, Some(whole)) => {
                    let index = builder.function.operand(inst, 1);
                    // What lies in a vector needs no more help.
                    match part(builder, whole, index) {
                        Place::Whole(pointer, stored) if matches!(stored.shape, Shape::Lanes) => {
                            return Edit::Replace(pointer);
                        }
                        place => Some(place),
                    }
                }
                (Op::Load, Some(place)) => return Edit::Replace(load(builder, place, builder.function.insts[inst].ty)),
                (Op::Store, Some(place)) => {
                    store(builder, place, builder.function.operand(inst, 1));
                    return Edit::Remove;
                }
                (Op::Length | Op::Counter, _) => {
                    if let Some((handle, _)) = self.handle(builder, inst, reports) {
                        builder.function.operands_mut(inst)[0] = handle;
                    }
                    None
                }
                _ => None,
            };
            place.map_or(Edit::Keep, |place| {
                places.insert(Value::Inst(inst), place);
                Edit::Remove
            })
        });
    }

    /// A buffer that stays though it is unused must be fit for naga too.
    pub fn replace_kept(&mut self, module: &mut Module, reports: &mut Reports) {
        let new: Vec<_> = self.replacements.values().flatten().map(|it| it.global).collect();
        for id in module.globals.handles().filter(|id| !new.contains(id)) {
            if module.globals[id].keep && module.descriptor(id).is_some_and(|it| it.layout.is_some()) {
                self.replacement(module, id, reports);
            }
        }
    }

    fn contents(&mut self, builder: &mut Builder, inst: InstId, reports: &mut Reports) -> Option<Place> {
        let (handle, stored) = self.handle(builder, inst, reports)?;
        Some(Place::Whole(builder.contents(handle), stored))
    }

    /// The new handle for the buffer that `inst` takes.
    fn handle(&mut self, builder: &mut Builder, inst: InstId, reports: &mut Reports) -> Option<(Value, Rc<Stored>)> {
        let old = builder.function.global_behind(builder.function.operand(inst, 0))?;
        let Replacement { global, stored } = self.replacement(builder.module, old, reports)?;
        Some((builder.emit(Op::Descriptor(global), builder.module.globals[global].ty, &[]), stored))
    }

    fn replacement(&mut self, module: &mut Module, id: GlobalId, reports: &mut Reports) -> Option<Replacement> {
        let storage = &mut self.storage;
        self.replacements.entry(id).or_insert_with(|| replace(storage, module, id, reports)).clone()
    }
}

/// naga refuses a constant index that is out of range.
fn is_past_the_end(builder: &mut Builder, access: InstId) -> bool {
    let whole = builder.pointee(builder.function.operand(access, 0));
    let count = builder.module.types.part_count(whole);
    count > 0 && builder.as_number(builder.function.operand(access, 1)).is_some_and(|index| index.bits >= count.into())
}

/// The push constants, if some part of them is chosen at run time.
fn indexed_push_constants(module: &Module, function: &Function) -> Option<GlobalId> {
    let is_dynamic = |&inst: &InstId| {
        function.insts[inst].op == Op::Access && !matches!(function.operand(inst, 1), Value::Constant(_))
    };
    let mut globals =
        function.order().into_iter().filter(is_dynamic).filter_map(|inst| function.global_behind(Value::Inst(inst)));
    globals.find(|&id| module.descriptor(id).is_some_and(|it| it.place == DescriptorPlace::PushConstant))
}

fn replace(storage: &mut Storage, module: &mut Module, id: GlobalId, reports: &mut Reports) -> Option<Replacement> {
    let old = &mut module.globals[id];
    let (Space::Resource(descriptor), Some(Handle::Buffer { kind, .. })) = (&old.space, module.types.as_handle(old.ty))
    else {
        return None;
    };
    let memory = match (descriptor.place, kind) {
        (DescriptorPlace::PushConstant, _) => Memory::Immediate,
        (_, BufferKind::Constant) => Memory::Uniform,
        _ => Memory::Storage,
    };
    if memory == Memory::Immediate && descriptor.layout.as_ref()?.size > IMMEDIATE_BYTES {
        reports.error(old.span, format!("wgpu has no more than {IMMEDIATE_BYTES} bytes of push constants"));
        return None;
    }
    let stored = match storage.of(&mut module.types, descriptor.layout.as_ref()?, memory) {
        Ok(stored) => stored,
        Err(Misplaced(what)) => {
            let report = reports.error(old.span, format!("wgpu has no layout for `{}`, which holds {what}", old.name));
            report.help("leave the layout to `target = wgpu`: remove any layout flag, `packoffset` or `vk::offset`");
            return None;
        }
    };
    let space = Space::Resource(Box::new(Descriptor { layout: Some(stored.layout.clone()), ..**descriptor }));
    let mut new =
        Global::new(&old.name, old.span, module.types.handle(Handle::Buffer { kind, contents: stored.ty }), space);
    (new.keep, new.decorations) = (std::mem::take(&mut old.keep), old.decorations.clone());
    // naga reads this of the variable, not of the members, where the emitter puts it.
    if kind != BufferKind::Constant && !kind.is_writable() {
        new.decorations.push(RawDecoration { decoration: spirv::Decoration::NonWritable, literals: Vec::new() });
    }
    Some(Replacement { global: module.globals.push(new), stored })
}

fn element(builder: &mut Builder, array: Value, element: &Element, index: Value) -> Value {
    let pointer = builder.access(array, index);
    if element.is_wrapped { builder.member(pointer, 0) } else { pointer }
}

fn part(builder: &mut Builder, whole: &Place, index: Value) -> Place {
    match whole {
        Place::Whole(pointer, stored) => match &stored.shape {
            Shape::Matrix(MatrixOrder::ColumnMajor, _) => {
                Place::Row { matrix: *pointer, stored: stored.clone(), row: index }
            }
            Shape::Array(it) | Shape::Matrix(_, it) => {
                Place::Whole(element(builder, *pointer, it, index), it.stored.clone())
            }
            Shape::Struct(members) => {
                match &members[builder.as_number(index).expect("a member's number").bits as usize] {
                    Some((place, stored)) => Place::Whole(builder.member(*pointer, *place), stored.clone()),
                    None => Place::Absent,
                }
            }
            Shape::Lanes => Place::Whole(builder.access(*pointer, index), stored.clone()),
        },
        Place::Row { matrix, stored, row } => {
            let Shape::Matrix(_, columns) = &stored.shape else { unreachable!("only a matrix has rows") };
            let column = element(builder, *matrix, columns, index);
            Place::Whole(builder.access(column, *row), columns.stored.clone())
        }
        Place::Absent => Place::Absent,
    }
}

/// The pointer to each column, if `place` is a matrix of type `ty` that is stored as columns.
fn columns(builder: &mut Builder, place: &Place, ty: Type) -> Option<Vec<Value>> {
    let Place::Whole(matrix, stored) = place else { return None };
    let Shape::Matrix(MatrixOrder::ColumnMajor, columns) = &stored.shape else { return None };
    let count = builder.module.types.part(ty, 0).lane_count();
    let indices: Vec<_> = (0..count).map(|index| builder.u32(index.into())).collect();
    Some(indices.into_iter().map(|index| element(builder, *matrix, columns, index)).collect())
}

/// The vector of lane `lane` of each of `vectors`.
fn across(builder: &mut Builder, vectors: &[Value], lane: u32) -> Value {
    let lanes: Vec<_> = vectors.iter().map(|&vector| builder.extract(vector, lane)).collect();
    builder.vector(&lanes)
}

fn load(builder: &mut Builder, place: &Place, ty: Type) -> Value {
    let count = builder.module.types.part_count(ty);
    let parts: Vec<_> = match (place, columns(builder, place, ty)) {
        (Place::Absent, _) => return builder.zero(ty),
        (Place::Whole(pointer, stored), _) if matches!(stored.shape, Shape::Lanes) => return builder.load(*pointer),
        (_, Some(columns)) => {
            let columns: Vec<_> = columns.into_iter().map(|column| builder.load(column)).collect();
            let kind = builder.module.types.part(ty, 0).lane_kind();
            if kind.is_float() {
                let transposed = builder.module.types.matrix(kind, columns.len() as u8, count as u8);
                let transposed = builder.construct(transposed, &columns);
                return builder.emit(Op::Math(Math::Transpose), ty, &[transposed]);
            }
            (0..count).map(|row| across(builder, &columns, row)).collect()
        }
        _ => (0..count).map(|index| load_part(builder, place, ty, index)).collect(),
    };
    builder.construct(ty, &parts)
}

fn load_part(builder: &mut Builder, whole: &Place, ty: Type, index: u32) -> Value {
    let (ty, index) = (builder.module.types.part(ty, index), builder.u32(index));
    let place = part(builder, whole, index);
    load(builder, &place, ty)
}

fn store(builder: &mut Builder, place: &Place, value: Value) {
    match place {
        Place::Absent => return,
        Place::Whole(pointer, stored) if matches!(stored.shape, Shape::Lanes) => return builder.store(*pointer, value),
        _ => {}
    }
    let ty = builder.type_of(value);
    let parts: Vec<_> = (0..builder.module.types.part_count(ty)).map(|index| builder.extract(value, index)).collect();
    if let Some(columns) = columns(builder, place, ty) {
        for (pointer, lane) in columns.into_iter().zip(0..) {
            let column = across(builder, &parts, lane);
            builder.store(pointer, column);
        }
        return;
    }
    for (value, index) in parts.into_iter().zip(0..) {
        let index = builder.u32(index);
        let place = part(builder, place, index);
        store(builder, &place, value);
    }
}
