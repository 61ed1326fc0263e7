//! Stores a ray's payload in one step, where the source stores every member of it in a row.

use super::Combiner;
use crate::ir::{Effect, InstId, Op, Space, Type, TypeKind, Value};

/// The stores to the members of one payload since anything could last have read it.
#[derive(Default)]
pub(super) struct Run {
    payload: Option<Value>,
    /// The store to each member.
    stores: Vec<Option<InstId>>,
    missing: usize,
}

impl Run {
    /// Must see every instruction, in order. If this one completes the payload, it gives a store of the whole.
    pub fn follow(&mut self, combiner: &mut Combiner, op: Op) -> Option<Value> {
        if let Op::Store = op
            && let Some((payload, member)) = combiner.member_of_payload()
        {
            return self.add(combiner, payload, member);
        }
        if let Some(payload) = self.payload {
            let function = &combiner.builder.function;
            let may_read = match op {
                Op::Load => function.root(function.operand(combiner.inst, 0)) == payload,
                _ => !matches!(op.effect(), Effect::Pure | Effect::Read),
            };
            if may_read {
                self.payload = None;
            }
        }
        None
    }

    fn add(&mut self, combiner: &mut Combiner, payload: Value, member: usize) -> Option<Value> {
        let ty = combiner.builder.pointee(payload);
        if self.payload != Some(payload) || self.stores[member].is_some() {
            self.missing = combiner.builder.module.types.part_count(ty) as usize;
            (self.payload, self.stores) = (Some(payload), vec![None; self.missing]);
        }
        self.stores[member] = Some(combiner.inst);
        self.missing -= 1;
        if self.missing > 0 {
            return None;
        }
        self.payload = None;
        let members: Vec<_> = self.stores.iter().flatten().map(|store| combiner.operand(*store, 1)).collect();
        let whole = match members[..] {
            _ if members.iter().all(|it| matches!(it, Value::Constant(_))) => combiner.builder.construct(ty, &members),
            [_] => return None,
            _ => combiner.emit(Op::Construct, ty, &members),
        };
        for &store in self.stores.iter().flatten().filter(|store| **store != combiner.inst) {
            combiner.uses.release(&combiner.builder.function, store);
        }
        Some(combiner.emit(Op::Store, Type::VOID, &[payload, whole]))
    }
}

/// A payload with more members is left as it is, since every run starts a list of them.
const MOST_MEMBERS: u32 = 64;

impl Combiner<'_, '_> {
    /// The payload, and which member of it, that the instruction stores to.
    fn member_of_payload(&self) -> Option<(Value, usize)> {
        use Space::{CallableData, HitAttribute, IncomingCallableData, IncomingRayPayload, RayPayload};
        let (Op::Access, access) = self.builder.function.definition(self.operand(self.inst, 0))? else { return None };
        let payload @ Value::Global(id) = self.operand(access, 0) else { return None };
        let (global, types) = (&self.builder.module.globals[id], &self.builder.module.types);
        let is_payload = matches!(
            global.space,
            RayPayload | IncomingRayPayload | CallableData | IncomingCallableData | HitAttribute
        ) && matches!(types.kind(global.ty), TypeKind::Struct(_))
            && types.part_count(global.ty) <= MOST_MEMBERS;
        Some((payload, self.builder.as_number(self.operand(access, 1)).filter(|_| is_payload)?.bits as usize))
    }
}
