//! Folds the building and taking apart of matrices, arrays and structs.

use super::Folder;
use super::versions::Member;
use crate::ir::{InstId, Op, Type, TypeKind, Value};

impl Folder<'_> {
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        if matches!(parts, [Value::Constant(_), ..])
            && parts.iter().all(|part| self.module.constants.is_undefined(*part))
        {
            return self.undefined(ty);
        }
        if ty.is_vector() {
            return self.construct_vector(ty, parts);
        }
        if let Some(constant) = self.module.constants.of_parts(ty, parts) {
            return Value::Constant(constant);
        }
        if let Some(whole) = self.taken_from(ty, parts) {
            return whole;
        }
        match self.module.types.kind(ty) {
            // Structs are rebuilt at every store to a member, and hardly ever survive.
            TypeKind::Struct(_) => Value::Inst(self.append(Op::Construct, ty, parts)),
            _ => self.numbered(Op::Construct, ty, parts),
        }
    }

    /// The value of type `ty` whose parts these are.
    fn taken_from(&self, ty: Type, parts: &[Value]) -> Option<Value> {
        let (Op::Extract(0), first) = self.function.definition(parts[0])? else { return None };
        let whole = self.function.operand(first, 0);
        let is_its_part = |(part, index): (&Value, u32)| {
            matches!(self.function.definition(*part),
                Some((Op::Extract(taken), inst)) if taken == index && self.function.operand(inst, 0) == whole)
        };
        (self.type_of(whole) == ty && parts.iter().zip(0..).all(is_its_part)).then_some(whole)
    }

    /// Takes the part at `index`, which must be in range.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        if let Value::Constant(constant) = whole {
            return Value::Constant(self.module.constants.part(&self.module.types, constant, index));
        }
        let definition = self.function.definition(whole);
        if let Some((Op::Construct, inst)) = definition {
            return self.function.operand(inst, index as usize);
        }
        let ty = self.type_of(whole);
        if ty.is_vector() {
            return self.extract_lane(whole, index as u8);
        }
        let part = self.module.types.part(ty, index);
        match definition {
            Some((Op::Insert(_), insert)) => match self.versions.find(insert, index) {
                Member::Inserted(by) => self.function.operand(by, 1),
                Member::Of(original) => self.extract(original, index),
            },
            Some((Op::Load, load)) if self.module.types.is_aggregate(ty) && self.still_holds(load) => {
                let index = self.u32(index);
                self.load_part(load, index, part)
            }
            Some((Op::Index, choice)) if self.module.types.summary(ty).has_handle => self.choose_part(choice, index),
            _ => self.numbered(Op::Extract(index), part, &[whole]),
        }
    }

    /// `array[i].member` as `[array[0].member, array[1].member, ...][i]`, which leaves a choice among handles alone.
    fn choose_part(&mut self, choice: InstId, index: u32) -> Value {
        let (array, chooser) = (self.function.operand(choice, 0), self.function.operand(choice, 1));
        let part = self.module.types.part(self.function.insts[choice].ty, index);
        if !matches!(self.function.definition(array), Some((Op::Construct, _))) {
            return self.numbered(Op::Extract(index), part, &[Value::Inst(choice)]);
        }
        let parts: Vec<_> = self.parts(array).into_iter().map(|element| self.extract(element, index)).collect();
        let ty = self.module.types.array(part, Some(parts.len() as u32));
        let parts = self.construct(ty, &parts);
        self.index(parts, chooser)
    }

    /// The part at an index of any kind. A constant one that is out of range gives an undefined value.
    pub fn index(&mut self, whole: Value, index: Value) -> Value {
        let ty = self.type_of(whole);
        let count = self.module.types.part_count(ty);
        let known = self.as_index(index);
        match known {
            Some(index) if index < count => return self.extract(whole, index),
            None if count == 1 => return self.extract(whole, 0),
            _ => {}
        }
        let part = self.module.types.part(ty, 0);
        if (known.is_some() && count > 0) || self.module.constants.is_undefined(whole) {
            return self.undefined(part);
        }
        match self.function.definition(whole) {
            Some((Op::Load, load)) if !ty.is_vector() && self.still_holds(load) => self.load_part(load, index, part),
            Some((Op::Construct, inst)) if self.repeats_one_part(inst) => self.function.operand(inst, 0),
            _ => self.numbered(Op::Index, part, &[whole, index]),
        }
    }

    pub(super) fn repeats_one_part(&self, construct: InstId) -> bool {
        let parts = self.function.operands(construct);
        parts.iter().all(|part| *part == parts[0])
    }

    pub fn parts(&mut self, whole: Value) -> Vec<Value> {
        if let Some((Op::Construct, inst)) = self.function.definition(whole) {
            return self.function.operands(inst).to_vec();
        }
        (0..self.module.types.part_count(self.type_of(whole))).map(|index| self.extract(whole, index)).collect()
    }

    /// Whether `ty` is a struct that is not taken apart to change one member.
    pub fn keeps_whole(&self, ty: Type) -> bool {
        self.wide_structs.keep_whole(&self.module.types, ty)
    }

    /// `whole` with one part replaced. `index` must be in range.
    pub(super) fn insert(&mut self, whole: Value, index: u32, part: Value) -> Value {
        let ty = self.type_of(whole);
        if ty.is_vector() {
            return self.insert_lane(whole, index as u8, part);
        }
        if self.keeps_whole(ty) {
            let insert = self.append(Op::Insert(index), ty, &[whole, part]);
            self.versions.add(insert, whole, index);
            return Value::Inst(insert);
        }
        let mut parts = self.parts(whole);
        if std::mem::replace(&mut parts[index as usize], part) == part { whole } else { self.construct(ty, &parts) }
    }

    /// Replaces the part at an index, which may be a run-time value only for a vector. One that is out of range changes
    /// nothing.
    pub fn insert_at(&mut self, whole: Value, index: Value, part: Value) -> Value {
        let ty = self.type_of(whole);
        match self.as_index(index) {
            Some(index) if index < self.module.types.part_count(ty) => self.insert(whole, index, part),
            Some(_) => whole,
            None => self.numbered(Op::InsertAt, ty, &[whole, part, index]),
        }
    }
}
