//! Which way a parameter passes its value.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

impl Direction {
    /// What stands before the type of such a parameter.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::In => "",
            Self::Out => "out ",
            Self::InOut => "inout ",
        }
    }
}
