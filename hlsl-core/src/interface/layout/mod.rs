//! Where each byte of a type lies in a buffer.

mod layouts;
mod rule;

pub(crate) use self::layouts::{Layouts, Slot};
pub(crate) use self::rule::{Rule, Rules};
