//! The functions that share one name in one scope.

use super::entities::Overload;
use super::scopes::Moment;
use crate::base::handle::{Arena, handle};

handle!(OverloadsId);

/// The functions of one name and scope that a lookup sees. They are the first `count` that were declared.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::front::check) struct OverloadSet {
    pub id: OverloadsId,
    pub count: usize,
}

#[derive(Default)]
struct Overloads {
    functions: Vec<Overload>,
    /// When each of them was declared.
    moments: Vec<Moment>,
}

#[derive(Default)]
pub(super) struct OverloadTable(Arena<OverloadsId, Overloads>);

impl OverloadTable {
    pub fn new_set(&mut self) -> OverloadsId {
        self.0.push(Overloads::default())
    }

    pub fn add(&mut self, id: OverloadsId, overload: Overload, moment: Moment) {
        self.0[id].functions.push(overload);
        self.0[id].moments.push(moment);
    }

    pub fn all(&self, id: OverloadsId) -> &[Overload] {
        &self.0[id].functions
    }

    /// Those that were declared up to `horizon`.
    pub fn until(&self, id: OverloadsId, horizon: Moment) -> OverloadSet {
        let moments = &self.0[id].moments;
        let count = if horizon == Moment::END { moments.len() } else { moments.partition_point(|&it| it <= horizon) };
        OverloadSet { id, count }
    }
}
