//! Lays out types in buffers: a type and a packing rule go in, and the offsets, strides and sizes come out.
//!
//! `rule` states how the rules differ, and `layouts` applies one to a type. The result is a `gpu::layout::Layout`,
//! which knows nothing of HLSL.

mod layouts;
mod rule;

pub(crate) use self::layouts::{Layouts, MemberToPlace};
pub(crate) use self::rule::{Rule, Rules};
