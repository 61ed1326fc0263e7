//! What steers the choice of binding numbers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegisterSlot {
    pub class: RegisterClass,
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RegisterClass {
    B,
    S,
    T,
    U,
    /// A 16-byte slot of `$Globals`.
    C,
}

/// How registers become binding numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bindings {
    /// DXC's numbers, unchecked.
    #[default]
    AsWritten,
    /// DXC's numbers, but two used descriptors of different kinds on one binding are an error.
    Checked,
    /// The register plus 0 for `b`, 32 for `s`, 64 for `u` and 128 for `t`. Clashes are checked.
    Auto,
}

/// Where a descriptor is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    pub set: u32,
    pub binding: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BindingOptions {
    pub mode: Bindings,
    /// `-auto-binding-space`.
    pub default_set: u32,
    pub shifts: Vec<Shift>,
    /// `-fvk-auto-shift-bindings`.
    pub shift_unregistered: bool,
    pub registers: Vec<BoundRegister>,
    pub globals: Option<Slot>,
    pub resource_heap: Option<Slot>,
    pub sampler_heap: Option<Slot>,
    pub counter_heap: Option<Slot>,
    pub flatten_arrays: bool,
}

/// `-fvk-t-shift` and its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub class: RegisterClass,
    /// `None` for `all`.
    pub space: Option<u32>,
    pub amount: u32,
}

/// `-fvk-bind-register`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BoundRegister {
    pub register: RegisterSlot,
    pub space: u32,
    pub slot: Slot,
}
