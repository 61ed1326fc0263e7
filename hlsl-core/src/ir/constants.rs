//! The IR's constants, interned.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Type;
use crate::constant::Number;
use crate::handle::{Arena, handle};

handle!(ConstantId);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub ty: Type,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ConstantKind {
    Number(Number),
    Composite(Rc<[ConstantId]>),
    /// An array or struct whose numbers are all zero and whose handles are undefined.
    Zero,
    Undefined,
}

#[derive(Default)]
pub(crate) struct Constants {
    pub list: Arena<ConstantId, Constant>,
    interned: FxHashMap<Constant, ConstantId>,
}

impl Constants {
    pub fn intern(&mut self, constant: Constant) -> ConstantId {
        *self.interned.entry(constant).or_insert_with_key(|constant| self.list.push(constant.clone()))
    }

    pub fn number(&mut self, number: Number) -> ConstantId {
        self.intern(Constant { ty: Type::scalar(number.kind), kind: ConstantKind::Number(number) })
    }
}
