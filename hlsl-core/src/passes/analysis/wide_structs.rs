//! Decides whether a function's structs of very many members are taken apart.
//!
//! Member by member gives the best code, but then each copy of a struct costs as much as it is wide. Where there are
//! many copies too, the struct stays one value, and a store to a member is an `Insert`.

use super::promotion::WIDEST_VALUE;
use crate::ir::{Function, Type, TypeKind, Types};

/// The most members that all the copies in one function are split into.
const MOST_MEMBERS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) enum WideStructs {
    Split,
    Whole,
}

impl WideStructs {
    /// A function that is not final leaves the choice to the one that it is inlined into.
    pub fn of(types: &Types, function: &Function, is_final: bool) -> Self {
        if types.most_members <= WIDEST_VALUE as usize {
            return Self::Split;
        }
        let (mut copied, mut widest) = (0, 0);
        let locals = function.locals.as_slice().iter().map(|local| local.ty);
        for ty in function.insts.as_slice().iter().map(|inst| inst.ty).chain(locals) {
            if Self::Whole.keep_whole(types, ty) {
                let width = types.part_count(ty) as usize;
                (copied, widest) = (copied + width, widest.max(width));
            }
        }
        // Each construct may join the members of a struct.
        if is_final && copied + widest * function.constructs.len() <= MOST_MEMBERS { Self::Split } else { Self::Whole }
    }

    /// One that holds a resource is always split, since the resource must be traced.
    pub fn keep_whole(self, types: &Types, ty: Type) -> bool {
        matches!(self, Self::Whole)
            && !ty.has_lanes()
            && matches!(types.kind(ty), TypeKind::Struct(_))
            && types.part_count(ty) > WIDEST_VALUE
            && !types.summary(ty).has_handle
    }
}
