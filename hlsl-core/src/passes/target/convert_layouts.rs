//! Gives each buffer a type that the target can declare, and converts wherever the shader loads or stores.
//!
//! A `bool` becomes a `u32`, members are put in the order of their offsets, and a matrix that the target cannot lay out
//! becomes an array of vectors. [`crate::passes::stored`] has the rules. The bytes in memory do not change.

use rustc_hash::FxHashMap;

use crate::base::diagnostic::Reports;
use crate::gpu::resource::DescriptorPlace;
use crate::ir::{Builder, Edit, Function, GlobalId, InstId, Module, Op, Type, Value, edit};
use crate::options::TargetFeatures;
use crate::passes::stored::Forms;
use crate::passes::stored::access::Place;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, target, reports, state, pending, .. } = context;
    let forms = state.get::<Forms>();
    let mut converts = false;
    for inst in function.select(&|inst| matches!(inst.op, Op::Descriptor(_) | Op::Dereference { .. })) {
        let data = function.insts[inst];
        converts |= match data.op {
            Op::Descriptor(global) => forms.of_buffer(module, global, *target, reports).is_some_and(|it| it.converts()),
            Op::Dereference { layout, .. } => {
                let pointee = module.types.pointee(data.ty);
                forms.at_address(&mut module.types, &module.layouts[layout], pointee).converts()
            }
            _ => false,
        };
    }
    if !converts {
        return Ok(false);
    }
    let copied = if target.explicit_layouts { None } else { indexed_push_constants(module, function) };
    let mut converter = Converter { forms, target: *target, reports, copied, pointers: FxHashMap::default() };
    edit(module, function, &mut |builder, inst| converter.instruction(builder, inst));
    (pending.dead_code, pending.simplify) = (true, target.is_wgsl());
    Ok(true)
}

struct Converter<'c> {
    forms: &'c mut Forms,
    target: TargetFeatures,
    reports: &'c mut Reports,
    /// Push constants whose arrays have become structs. Only a copy of them can be indexed at run time.
    copied: Option<GlobalId>,
    /// The pointers whose loads and stores must convert.
    pointers: FxHashMap<Value, Pointer>,
}

#[derive(Clone)]
struct Pointer {
    place: Place,
    /// The shader's own type for what lies there.
    pointee: Type,
}

impl Converter<'_> {
    fn instruction(&mut self, builder: &mut Builder, inst: InstId) -> Edit {
        let data = builder.function.insts[inst];
        let Some(&first) = builder.function.operands(inst).first() else { return Edit::Keep };
        let place = match (data.op, self.pointers.get(&first)) {
            (Op::Contents | Op::Dereference { .. }, _) => match self.root(builder, inst) {
                Some(place) if self.copied.is_some() && builder.function.global_behind(first) == self.copied => {
                    let ty = builder.module.types.pointee(data.ty);
                    let (copy, value) = (builder.temporary(ty), place.load(builder, ty));
                    builder.store(copy, value);
                    return Edit::Replace(copy);
                }
                Some(place) => place,
                None => return Edit::Keep,
            },
            (Op::Access, Some(Pointer { place, pointee })) => {
                let (index, count) = (builder.function.operand(inst, 1), builder.module.types.part_count(*pointee));
                let is_past_the_end = count > 0 && builder.as_number(index).is_some_and(|it| it.bits >= count.into());
                // WGSL refuses a constant index that is out of range.
                if is_past_the_end && !self.target.explicit_layouts {
                    Place::Absent
                } else {
                    place.part(builder, index)
                }
            }
            (Op::Load, Some(pointer)) => return Edit::Replace(pointer.place.load(builder, data.ty)),
            (Op::Store, Some(pointer)) => {
                pointer.place.store(builder, builder.function.operand(inst, 1));
                return Edit::Remove;
            }
            _ => return self.other_user(builder, inst),
        };
        let pointer = Pointer { place, pointee: builder.module.types.pointee(data.ty) };
        match pointer.place {
            Place::Whole(new, ref stored) => {
                if stored.converts() {
                    self.pointers.insert(new, pointer);
                }
                Edit::Replace(new)
            }
            Place::Row { .. } | Place::Absent => {
                self.pointers.insert(Value::Inst(inst), pointer);
                Edit::Remove
            }
        }
    }

    /// The place of all that `inst` points to, if any part of it converts.
    fn root(&mut self, builder: &mut Builder, inst: InstId) -> Option<Place> {
        let (data, source) = (builder.function.insts[inst], builder.function.operand(inst, 0));
        let Module { types, layouts, .. } = builder.module;
        let (op, stored) = if let Op::Dereference { layout, alignment } = data.op {
            let pointee = types.pointee(data.ty);
            let stored = Some(self.forms.at_address(types, &layouts[layout], pointee)).filter(|it| it.converts())?;
            let alignment = if alignment == 0 { layouts[layout].alignment } else { alignment };
            (Op::Dereference { layout: layouts.push(stored.layout.clone()), alignment }, stored)
        } else {
            let buffer = builder.function.global_behind(source)?;
            let stored = self.forms.of_buffer(builder.module, buffer, self.target, self.reports);
            (Op::Contents, stored.filter(|it| it.converts())?)
        };
        let ty = builder.module.types.pointer(stored.ty);
        Some(Place::Whole(builder.emit(op, ty, &[source]), stored))
    }

    /// Handles an atomic or inline SPIR-V, which needs a real pointer.
    fn other_user(&mut self, builder: &mut Builder, inst: InstId) -> Edit {
        let data = builder.function.insts[inst];
        for operand in builder.function.operands(inst) {
            match (self.pointers.get(operand).map(|it| &it.place), data.op) {
                (None | Some(Place::Whole(..)), _) => continue,
                (Some(Place::Absent), Op::Atomic(_)) => {}
                _ => _ = self.reports.error(builder.span, "this part of a buffer has no address of its own"),
            }
            return if data.ty == Type::VOID { Edit::Remove } else { Edit::Replace(builder.zero(data.ty)) };
        }
        Edit::Keep
    }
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
