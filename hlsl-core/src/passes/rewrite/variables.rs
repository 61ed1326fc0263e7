//! Tracks the current SSA value of each promoted local, with a log that can undo the changes that one branch made.

use crate::base::handle::table;
use crate::ir::{LocalId, Value};

pub(super) struct Variables {
    values: Vec<Option<Value>>,
    history: Vec<Change>,
}

struct Change {
    local: LocalId,
    before: Option<Value>,
}

impl Variables {
    pub fn new(count: usize) -> Self {
        Self { values: table(None, count), history: Vec::new() }
    }

    pub fn get(&self, local: LocalId) -> Option<Value> {
        self.values.as_slice()[local.0 as usize]
    }

    pub fn set(&mut self, local: LocalId, value: Value) {
        let slot = &mut self.values.as_mut_slice()[local.0 as usize];
        self.history.push(Change { local, before: *slot });
        *slot = Some(value);
    }

    pub fn changes(&self) -> usize {
        self.history.len()
    }

    /// Goes back to when there had been this many [`Self::changes`].
    pub fn undo_to(&mut self, changes: usize) {
        let mut index = self.history.len();
        while index > changes {
            index -= 1;
            let Change { local, before } = self.history.as_slice()[index];
            self.values.as_mut_slice()[local.0 as usize] = before;
        }
        self.history.truncate(changes);
    }
}
