//! Traces every handle to one global, and makes it an [`Op::Descriptor`].
//!
//! Where handles are chosen at run time, the choice is made among their indices: phis, arrays and locals that hold
//! handles hold `u32`s from here on. A choice between two globals is an error.

use crate::base::diagnostic::Reports;
use crate::base::handle::table;
use crate::base::source::Span;
use crate::gpu::number::{BinaryOp, NumberKind};
use crate::ir::{
    Builder, Edit, Function, Global, GlobalId, InstId, Module, Op, Space, Type, TypeKind, Types, Value, edit,
};
use crate::passes::analysis::promotion::WIDEST_VALUE;
use crate::passes::{Context, Outcome};

pub(crate) fn run(context: &mut Context) -> Outcome {
    let Context { module, function, reports, pending, .. } = context;
    if !function.may_hold(&|inst| module.types.summary(inst.ty).has_handle || inst.op.uses_handles()) {
        return Ok(false);
    }
    let order = function.select(&|inst| !inst.ty.has_lanes() || inst.op.uses_handles());
    let mut families = Families::trace(module, function, &order);
    if !families.check(module, function, &order, reports) {
        return Ok(false);
    }
    let original_types = table(None, function.insts.len());
    let mut legalizer = Legalizer { families, original_types, has_choice: false };
    for local in function.locals.handles() {
        function.locals[local].ty = as_indices(&mut module.types, function.locals[local].ty);
    }
    edit(module, function, &mut |builder, inst| legalizer.instruction(builder, inst));
    pending.simplify |= legalizer.has_choice;
    Ok(true)
}

/// Whether `ty` is a handle or an array of them.
fn is_handles(types: &Types, ty: Type) -> bool {
    types.summary(ty).has_handle && types.as_handle(types.innermost(ty)).is_some()
}

/// `ty` with `u32` in place of its handles, if it is or points to nothing else.
fn as_indices(types: &mut Types, ty: Type) -> Type {
    match types.kind(ty) {
        TypeKind::Handle(_) => Type::U32,
        TypeKind::Array { element, length } if is_handles(types, ty) => {
            let element = as_indices(types, element);
            types.array(element, length)
        }
        TypeKind::Pointer(pointee) => {
            let pointee = as_indices(types, pointee);
            types.pointer(pointee)
        }
        _ => ty,
    }
}

#[derive(Clone, Copy)]
struct Source {
    global: GlobalId,
    span: Span,
}

#[derive(Clone, Copy)]
enum Provenance {
    Unassigned,
    One(Source),
    Two([Source; 2]),
    /// It comes out of memory or a struct that could not be taken apart.
    Lost,
}

/// Sets of the instructions and locals among which handles flow. Locals are numbered after instructions.
struct Families {
    /// For each, another of its set. The one that stands for the set has none.
    parents: Vec<Option<u32>>,
    provenances: Vec<Provenance>,
    first_local: u32,
}

impl Families {
    fn trace(module: &mut Module, function: &Function, order: &[InstId]) -> Self {
        let count = function.insts.len() + function.locals.len();
        let (parents, provenances) = (table(None, count), table(Provenance::Unassigned, count));
        let mut families = Self { parents, provenances, first_local: function.insts.len() as u32 };
        for &inst in order {
            if function.insts[inst].ty.has_lanes() {
                continue;
            }
            for (phi, operand) in function.receivers(inst).iter().zip(function.operands(inst)) {
                if is_handles(&module.types, function.insts[*phi].ty) {
                    families.join(Value::Inst(*phi), *operand);
                }
            }
            if is_handles(&module.types, function.insts[inst].ty) {
                families.define(module, function, inst);
            } else if let Op::Store = function.insts[inst].op
                && let root @ Value::Local(local) = function.root(function.operand(inst, 0))
                && is_handles(&module.types, function.locals[local].ty)
            {
                families.join(root, function.operand(inst, 1));
            }
        }
        families
    }

    fn define(&mut self, module: &mut Module, function: &Function, inst: InstId) {
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        let span = data.origin.span;
        let holds_handles = |value| is_handles(&module.types, module.value_type(function, value));
        let provenance = match data.op {
            Op::NewRayQuery => {
                let global = module.globals.push(Global::new("query", span, data.ty, Space::Private));
                Provenance::One(Source { global, span })
            }
            Op::Load => match function.root(operands[0]) {
                Value::Global(global)
                    if module.descriptor(global).is_some() && module.types.summary(data.ty).leaves <= WIDEST_VALUE =>
                {
                    Provenance::One(Source { global, span })
                }
                root @ Value::Local(_) if holds_handles(root) => return self.join(Value::Inst(inst), root),
                _ => Provenance::Lost,
            },
            Op::Construct => return operands.iter().for_each(|part| self.join(Value::Inst(inst), *part)),
            Op::Extract(_) | Op::Index if holds_handles(operands[0]) => {
                return self.join(Value::Inst(inst), operands[0]);
            }
            _ => Provenance::Lost,
        };
        self.provenances[inst.0 as usize] = provenance;
    }

    fn family(&mut self, value: Value) -> Option<usize> {
        let mut member = match value {
            Value::Inst(inst) => inst.0,
            Value::Local(local) => self.first_local + local.0,
            _ => return None,
        } as usize;
        while let Some(parent) = self.parents[member] {
            let further = self.parents[parent as usize].unwrap_or(parent);
            self.parents[member] = Some(further);
            member = further as usize;
        }
        Some(member)
    }

    fn join(&mut self, first: Value, second: Value) {
        let (Some(first), Some(second)) = (self.family(first), self.family(second)) else { return };
        if first != second {
            self.parents[second] = Some(first as u32);
        }
        self.provenances[first] = match (self.provenances[first], self.provenances[second]) {
            (Provenance::One(a), Provenance::One(b)) if a.global != b.global => Provenance::Two([a, b]),
            (
                Provenance::Unassigned | Provenance::One(_),
                other @ (Provenance::One(_) | Provenance::Two(_) | Provenance::Lost),
            ) => other,
            (known, _) => known,
        };
    }

    fn provenance(&mut self, value: Value) -> Provenance {
        self.family(value).map_or(Provenance::Unassigned, |family| self.provenances[family])
    }

    /// Reports the first use of a handle that has no one source.
    fn check(&mut self, module: &Module, function: &Function, order: &[InstId], reports: &mut Reports) -> bool {
        for &inst in order.iter().filter(|inst| function.insts[**inst].op.uses_handles()) {
            let span = function.insts[inst].origin.span;
            for &operand in function.operands(inst) {
                if module.types.as_handle(module.value_type(function, operand)).is_none() {
                    continue;
                }
                match self.provenance(operand) {
                    Provenance::One(_) => continue,
                    _ if is_passed_as_made(function, operand, inst) => continue,
                    Provenance::Unassigned => reports.error(span, "this resource is used before it is assigned"),
                    Provenance::Lost => reports.error(span, "cannot tell which global resource this is").help(
                        "keep resources out of buffers, and out of arrays of structs that are indexed at run time",
                    ),
                    Provenance::Two(sources) => {
                        let report = reports.error(span, "which resource this is can only be told at run time");
                        for Source { global, span } in sources {
                            report.note(span, format!("it may be `{}`", module.globals[global].name));
                        }
                        report.help("use each in its own branch, or make them elements of one array")
                    }
                };
                return false;
            }
        }
        true
    }
}

/// Whether `handle` is the result of inline SPIR-V, and `user` needs nothing but its id. An acceleration structure is
/// made from its address in this way.
fn is_passed_as_made(function: &Function, handle: Value, user: InstId) -> bool {
    matches!(function.definition(handle), Some((Op::Inline(_), _)))
        && match function.insts[user].op {
            Op::Inline(_) | Op::Command(_) => true,
            Op::RayQuery(_) => function.operand(user, 0) != handle,
            _ => false,
        }
}

struct Legalizer {
    families: Families,
    /// The earlier type of each instruction that now gives indices.
    original_types: Vec<Option<Type>>,
    has_choice: bool,
}

impl Legalizer {
    fn instruction(&mut self, builder: &mut Builder, inst: InstId) -> Edit {
        let data = builder.function.insts[inst];
        if data.op.uses_handles() {
            self.pass_descriptors(builder, inst);
            return Edit::Keep;
        }
        if data.ty.has_lanes() {
            return Edit::Keep;
        }
        let root = match data.op {
            Op::Access | Op::Load | Op::Store => builder.function.root(builder.function.operand(inst, 0)),
            _ => Value::Inst(inst),
        };
        let types = &builder.module.types;
        match (data.op, root) {
            (Op::NewRayQuery, _) | (Op::Load, Value::Global(_)) if is_handles(types, data.ty) => {
                return Edit::Replace(self.loaded(builder, inst));
            }
            (Op::Access, Value::Global(global)) if builder.module.descriptor(global).is_some() => return Edit::Remove,
            (Op::Access, Value::Local(_)) | (Op::Load, Value::Local(_)) if self.is_of_handles(root) => {
                self.retype(builder, inst)
            }
            (Op::Store, Value::Local(_)) if self.is_of_handles(root) => self.pass_indices(builder, inst),
            (Op::Store, _) if is_handles(types, self.original_type(builder, builder.function.operand(inst, 1))) => {
                return Edit::Remove;
            }
            (Op::Construct | Op::Extract(_) | Op::Index | Op::Load, _) if is_handles(types, data.ty) => {
                if !matches!(self.families.provenance(Value::Inst(inst)), Provenance::One(_)) {
                    let ty = as_indices(&mut builder.module.types, data.ty);
                    return Edit::Replace(builder.undefined(ty));
                }
                self.pass_indices(builder, inst);
                self.retype(builder, inst);
            }
            (Op::Construct, _) if types.summary(data.ty).has_handle => drop_handles(builder, inst),
            (Op::Exit(_) | Op::Continue(_), _) => self.pass_indices(builder, inst),
            (op, _) => {
                if let Some(label) = op.construct() {
                    self.pass_indices(builder, inst);
                    let construct = &builder.function.constructs[label];
                    let phis = construct.results.iter().chain(&construct.parameters).copied();
                    for phi in phis.filter(|&phi| !builder.function.insts[phi].ty.has_lanes()).collect::<Vec<_>>() {
                        self.retype(builder, phi);
                    }
                }
            }
        }
        Edit::Keep
    }

    fn is_of_handles(&mut self, local: Value) -> bool {
        matches!(self.families.provenance(local), Provenance::One(_))
    }

    fn original_type(&self, builder: &Builder, value: Value) -> Type {
        if let Value::Inst(inst) = value
            && let Some(&Some(original)) = self.original_types.get(inst.0 as usize)
        {
            return original;
        }
        builder.module.value_type(&builder.function, value)
    }

    fn retype(&mut self, builder: &mut Builder, inst: InstId) {
        let ty = &mut builder.function.insts[inst].ty;
        let indices = as_indices(&mut builder.module.types, *ty);
        if indices != *ty {
            self.original_types[inst.0 as usize] = Some(std::mem::replace(ty, indices));
            self.has_choice = true;
        }
    }

    /// What `inst` takes from a global: a descriptor, or an array of indices.
    fn loaded(&mut self, builder: &mut Builder, inst: InstId) -> Value {
        let data = builder.function.insts[inst];
        let (global, index) = match (data.op, self.families.provenance(Value::Inst(inst))) {
            (Op::NewRayQuery, Provenance::One(source)) => (source.global, None),
            (_, Provenance::One(source)) => (source.global, element_index(builder, builder.function.operand(inst, 0))),
            _ => {
                self.has_choice = true;
                return builder.undefined(data.ty);
            }
        };
        if builder.module.types.is_aggregate(data.ty) {
            return index_array(builder, data.ty, index);
        }
        builder.emit(Op::Descriptor(global), data.ty, index.as_slice())
    }

    /// Makes a descriptor of each operand that has become an index.
    fn pass_descriptors(&mut self, builder: &mut Builder, inst: InstId) {
        for position in 0..builder.function.operands(inst).len() {
            let operand = builder.function.operand(inst, position);
            let ty = self.original_type(builder, operand);
            if let Value::Inst(chosen) = operand
                && builder.function.insts[chosen].ty != ty
                && let Provenance::One(Source { global, .. }) = self.families.provenance(operand)
            {
                let index = builder.module.types.is_aggregate(builder.module.globals[global].ty).then_some(operand);
                builder.function.operands_mut(inst)[position] =
                    builder.emit(Op::Descriptor(global), ty, index.as_slice());
            }
        }
    }

    /// Makes an index of each operand that is a descriptor or an undefined handle.
    fn pass_indices(&mut self, builder: &mut Builder, inst: InstId) {
        for position in 0..builder.function.operands(inst).len() {
            let operand = builder.function.operand(inst, position);
            let ty = builder.type_of(operand);
            if !is_handles(&builder.module.types, ty) {
                continue;
            }
            let descriptor = builder.function.definition(operand);
            builder.function.operands_mut(inst)[position] =
                match descriptor.and_then(|(_, inst)| builder.function.operands(inst).first()) {
                    Some(&index) => builder.convert(index, NumberKind::U32),
                    None => {
                        let ty = as_indices(&mut builder.module.types, ty);
                        builder.undefined(ty)
                    }
                };
        }
    }
}

/// Makes the handles in a struct undefined. Their uses have been traced already, so nothing reads them.
fn drop_handles(builder: &mut Builder, construct: InstId) {
    for index in 0..builder.function.insts[construct].operands.count {
        let part = builder.module.types.part(builder.function.insts[construct].ty, index);
        if is_handles(&builder.module.types, part) {
            builder.function.operands_mut(construct)[index as usize] = builder.undefined(part);
        }
    }
}

/// Which of a global's arrays of its rank `pointer` points to, counted in memory order.
fn element_index(builder: &mut Builder, pointer: Value) -> Option<Value> {
    let (_, access) = builder.function.definition(pointer)?;
    let (base, index) = (builder.function.operand(access, 0), builder.function.operand(access, 1));
    let array = builder.pointee(base);
    let outer = element_index(builder, base);
    Some(nested_index(builder, outer, array, index))
}

fn nested_index(builder: &mut Builder, outer: Option<Value>, array: Type, index: Value) -> Value {
    let Some(outer) = outer else { return index };
    let length = builder.u32(builder.module.types.part_count(array));
    let (outer, index) = (builder.convert(outer, NumberKind::U32), builder.convert(index, NumberKind::U32));
    let start = builder.binary(BinaryOp::Multiply, outer, length);
    builder.binary(BinaryOp::Add, start, index)
}

/// The indices of all the handles in the `outer`th array of type `ty`.
fn index_array(builder: &mut Builder, ty: Type, outer: Option<Value>) -> Value {
    let TypeKind::Array { element, .. } = builder.module.types.kind(ty) else { return outer.expect("an element") };
    let mut parts = Vec::new();
    for index in 0..builder.module.types.part_count(ty) {
        let index = builder.u32(index);
        let index = nested_index(builder, outer, ty, index);
        parts.push(index_array(builder, element, Some(index)));
    }
    let ty = as_indices(&mut builder.module.types, ty);
    builder.construct(ty, &parts)
}
