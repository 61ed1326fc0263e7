//! What the source asks of a branch or a loop. A hint never changes what is computed.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum BranchHint {
    #[default]
    None,
    Branch,
    Flatten,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum LoopHint {
    #[default]
    None,
    Unroll,
    DontUnroll,
}
