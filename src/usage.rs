//! What a module's entry points really do with a binding, from which a render graph can derive its barriers.

/// What shaders do with the contents of a resource. The default is nothing at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Usage {
    /// They read it, sample with it, or ask for its size.
    pub reads: bool,
    /// They write it.
    pub writes: bool,
    /// They work on it with atomic operations, which both read and write.
    pub atomics: bool,
}

impl Usage {
    /// Undoes the macro's packing, which has a bit for each field in order.
    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self { reads: bits & 1 != 0, writes: bits & 2 != 0, atomics: bits & 4 != 0 }
    }
}
