//! Declares as `atomic<T>` each place in memory that some atomic operation works on, as WGSL demands.
//!
//! HLSL has atomics on plain integers. Here a place is a path of members from a variable, on which all the elements of
//! an array or vector count as one. Every other use of such a place must then load or store it on its own.
//!
//! WGSL has no `globallycoherent` either, so all of such a buffer is made atomic if it holds only integers.

use std::collections::BTreeMap;

use crate::ir::{
    Builder, Edit, Function, GlobalId, Handle, InstId, Member, Module, Op, Space, Struct, Type, TypeKind, Types, Value,
    edit,
};
use crate::passes::{Context, Outcome};

/// The parts of a type that are atomic, or that hold something which is. An array's or a vector's element is part 0.
#[derive(Default)]
struct Places(BTreeMap<u32, Places>);

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, budget, .. } = context;
    let mut variables: BTreeMap<GlobalId, Places> = BTreeMap::new();
    for (_, function) in module.functions.iter() {
        for inst in function.order().into_iter().filter(|&inst| matches!(function.insts[inst].op, Op::Atomic(_))) {
            mark(module, function, function.operand(inst, 0), &mut variables);
        }
    }
    for id in module.globals.handles().filter(|&id| module.is_coherent_by_atomics(id)) {
        let Some(Handle::Buffer { contents, .. }) =
            module.types.as_handle(module.types.innermost(module.globals[id].ty))
        else {
            continue;
        };
        let stored = module.descriptor(id).and_then(|descriptor| descriptor.stored);
        variables.insert(id, everything(&module.types, stored.unwrap_or(contents)));
    }
    let retyped: BTreeMap<_, _> = variables.iter().map(|(&id, places)| (id, retype(module, id, places))).collect();
    let mut outcome = Ok(!retyped.is_empty());
    for id in module.functions.handles().filter(|_| !retyped.is_empty()) {
        let mut function = std::mem::take(&mut module.functions[id]);
        edit(module, &mut function, &mut |builder, inst| {
            let Some(&first) = builder.function.operands(inst).first() else { return Edit::Keep };
            let Some(&ty) = builder.function.global_behind(first).and_then(|id| retyped.get(&id)) else {
                return Edit::Keep;
            };
            let moved = match builder.function.insts[inst].op {
                Op::Store => builder.type_of(builder.function.operand(inst, 1)),
                Op::Load | Op::UniformLoad => builder.function.insts[inst].ty,
                _ => Type::VOID,
            };
            let cost = builder.module.types.summary(moved).leaves as usize * 4;
            outcome = outcome.and_then(|_| budget.spend(cost, builder.span)).map(|()| true);
            if outcome.is_ok() { convert(builder, inst, ty) } else { Edit::Keep }
        });
        module.functions[id] = function;
    }
    outcome
}

fn everything(types: &Types, ty: Type) -> Places {
    let parts = match types.kind(ty) {
        TypeKind::Struct(_) => types.part_count(ty),
        TypeKind::Scalar(_) => 0,
        _ => 1,
    };
    Places((0..parts).map(|index| (index, everything(types, types.part(ty, index)))).collect())
}

/// Returns the node for what `pointer` points to, unless that is a texel.
fn mark<'v>(
    module: &Module,
    function: &Function,
    pointer: Value,
    variables: &'v mut BTreeMap<GlobalId, Places>,
) -> Option<&'v mut Places> {
    match function.definition(pointer) {
        Some((Op::Access, access)) => {
            let whole = function.operand(access, 0);
            let ty = module.value_type(function, whole);
            let ty = if let Value::Inst(_) = whole { module.types.pointee(ty) } else { ty };
            let is_struct = matches!(module.types.kind(ty), TypeKind::Struct(_));
            let member = module.constants.as_number(function.operand(access, 1)).filter(|_| is_struct);
            Some(mark(module, function, whole, variables)?.0.entry(member.map_or(0, |it| it.bits as u32)).or_default())
        }
        Some((Op::TexelPointer, _)) => None,
        _ => Some(variables.entry(function.global_behind(pointer)?).or_default()),
    }
}

/// Gives the variable its new type, which it returns. For a buffer that is the type of its contents.
fn retype(module: &mut Module, id: GlobalId, places: &Places) -> Type {
    let (types, global) = (&mut module.types, &mut module.globals[id]);
    match (&mut global.space, types.as_handle(types.innermost(global.ty))) {
        (Space::Resource(descriptor), Some(Handle::Buffer { contents, .. })) => {
            *descriptor.stored.insert(with_atomics(types, descriptor.stored.unwrap_or(contents), places))
        }
        _ => {
            global.ty = with_atomics(types, global.ty, places);
            global.ty
        }
    }
}

/// `ty` with `places` made atomic. Every byte stays where it was, as long as the result is aligned like `ty`.
fn with_atomics(types: &mut Types, ty: Type, places: &Places) -> Type {
    let (element, length) = match types.kind(ty) {
        TypeKind::Struct(id) => {
            let old = &types.structs[id];
            let (name, mut members): (_, Vec<_>) =
                (old.name.clone(), old.members.iter().map(|it| Member::new(&it.name, it.ty)).collect());
            for (&index, inner) in &places.0 {
                let member = &mut members[index as usize];
                let (old, new) = (member.ty, with_atomics(types, member.ty, inner));
                let vector = types.first_lanes(old).filter(|lanes| lanes.is_vector());
                member.alignment =
                    vector.map(|it| it.lane_kind().bytes() * u32::from(it.lane_count()).next_power_of_two());
                member.ty = new;
            }
            return types.structure(Struct { name, members });
        }
        TypeKind::Vector(kind, length) => (Type::scalar(kind), Some(length.into())),
        TypeKind::Matrix { row, rows } => (row, Some(rows.into())),
        TypeKind::Array { element, length } => (element, length),
        _ => return types.atomic(ty),
    };
    // As an element, a vector of three takes the room of four.
    let element =
        if element.is_vector() && element.lane_count() == 3 { Type::vector(element.lane_kind(), 4) } else { element };
    let element = with_atomics(types, element, &places.0[&0]);
    types.array(element, length)
}

/// Follows one use of a variable that now holds `ty`.
fn convert(builder: &mut Builder, inst: InstId, ty: Type) -> Edit {
    let (data, pointer) = (builder.function.insts[inst], builder.function.operand(inst, 0));
    match data.op {
        Op::Contents => builder.function.insts[inst].ty = builder.module.types.pointer(ty),
        Op::Access => return Edit::Replace(builder.access(pointer, builder.function.operand(inst, 1))),
        Op::Atomic(_) => builder.function.operands_mut(inst)[0] = builder.member(pointer, 0),
        Op::Load | Op::UniformLoad if builder.pointee(pointer) != data.ty => {
            return Edit::Replace(load(builder, data.op, pointer, data.ty));
        }
        Op::Store => {
            store(builder, pointer, builder.function.operand(inst, 1));
            return Edit::Remove;
        }
        _ => {}
    }
    Edit::Keep
}

fn load(builder: &mut Builder, op: Op, pointer: Value, ty: Type) -> Value {
    let held = builder.pointee(pointer);
    if held == ty {
        return builder.emit(op, ty, &[pointer]);
    }
    if builder.module.types.is_atomic(held) {
        let inner = builder.member(pointer, 0);
        return builder.emit(op, ty, &[inner]);
    }
    let count = builder.module.types.part_count(ty);
    let load_part = |index| {
        let (pointer, ty) = (builder.member(pointer, index), builder.module.types.part(ty, index));
        load(builder, op, pointer, ty)
    };
    let parts: Vec<_> = (0..count).map(load_part).collect();
    builder.construct(ty, &parts)
}

fn store(builder: &mut Builder, pointer: Value, value: Value) {
    let (held, ty) = (builder.pointee(pointer), builder.type_of(value));
    if held == ty {
        return builder.store(pointer, value);
    }
    for index in 0..builder.module.types.part_count(ty).max(1) {
        let (pointer, part) = (builder.member(pointer, index), builder.extract(value, index));
        store(builder, pointer, part);
    }
}
