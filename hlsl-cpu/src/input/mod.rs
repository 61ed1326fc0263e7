//! What the caller gives to a run. It is all plain data.

mod resources;
mod sampler;
mod settings;

pub use self::resources::{Descriptor, Encoding, Format, Image, Memory, Resources, Span};
pub use self::sampler::{Address, Compare, Filter, Sampler};
pub use self::settings::{Check, Settings};

/// The value of a specialization constant.
#[derive(Clone, Copy, Debug)]
pub struct Constant {
    /// Its `constant_id`.
    pub id: u32,
    /// Its bits, with zeroes above them.
    pub bits: u64,
}

/// Where a module's instructions came from. It lies beside the module, so that the words are those that ship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceMap<'a> {
    /// The paths of the source files.
    pub files: &'a [&'a str],
    /// In the order of their instructions. Each holds until the next.
    pub lines: &'a [Line],
    /// The id and name of each local variable, which the module itself does not name.
    pub locals: &'a [(u32, &'a str)],
}

/// An instruction, counted from the module's first `OpFunction`, and then the file, line and column that it came from.
/// The line is 0 where that is not known.
pub type Line = [u32; 4];
