//! The options that steer how Direct3D's registers become Vulkan's sets and bindings.
//!
//! These are only data. `interface::resources` applies them.

/// A Direct3D register such as `t3`, without its space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegisterSlot {
    pub class: RegisterClass,
    pub number: u32,
}

/// The letter of a register: `b` for constant buffers, `s` for samplers, `t` for read-only resources and `u` for
/// writable ones.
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
    /// The set of a resource that names none, which `-auto-binding-space` gives.
    pub default_set: u32,
    pub shifts: Vec<Shift>,
    /// Shifts also apply to resources that have no `register`, as `-fvk-auto-shift-bindings` asks.
    pub shift_unregistered: bool,
    pub registers: Vec<BoundRegister>,
    /// Where `-fvk-bind-globals` puts `$Globals`. The next three do the same for the descriptor heaps.
    pub globals: Option<Slot>,
    pub resource_heap: Option<Slot>,
    pub sampler_heap: Option<Slot>,
    pub counter_heap: Option<Slot>,
    /// Each element of an array of resources takes a binding of its own.
    pub flatten_arrays: bool,
}

/// An amount to add to the registers of one class, which `-fvk-t-shift` and the flags like it give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shift {
    pub class: RegisterClass,
    /// The space that it applies to, or `None` for all.
    pub space: Option<u32>,
    pub amount: u32,
}

/// The set and binding of one register, which `-fvk-bind-register` gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BoundRegister {
    pub register: RegisterSlot,
    pub space: u32,
    pub slot: Slot,
}
