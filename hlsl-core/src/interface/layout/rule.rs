//! The rules by which DXC packs buffers, and which rule the options choose for each kind of buffer.
//!
//! A rule answers three questions: how a type is aligned, where the next member may start, and how large an array is. A
//! register here is Direct3D's 16-byte constant register, and a vector straddles one if it crosses a multiple of 16
//! bytes.

use rustc_hash::FxHashSet;

use crate::gpu::layout::{Layout, LayoutKind};
use crate::options::{LayoutChoice, Options};

/// The size of one `float4` register, in bytes.
pub(super) const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// OpenGL's rule for uniform buffers, in which arrays, matrices and structs are aligned to 16 bytes.
    Std140,
    /// OpenGL's rule for storage buffers, in which they are aligned only as their parts are.
    Std430,
    /// Like `Std140`, but a vector needs only its component's alignment unless it would straddle a register.
    RelaxedStd140,
    /// Like `Std430`, relaxed in the same way.
    RelaxedStd430,
    /// Direct3D's rule for constant buffers, in which a member may lie in the unused end of an array, matrix or struct.
    Registers,
    /// Every scalar has only its own alignment, as in C. This is also Direct3D's rule for structured buffers.
    Scalar,
}

/// The rule for each kind of buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub constant: Rule,
    pub texture: Rule,
    /// The rule for storage buffers, push constants and shader records.
    pub storage: Rule,
}

impl Rules {
    pub fn new(options: &Options) -> Self {
        let standard = |constant, storage| Self { constant, texture: storage, storage };
        match options.layout {
            LayoutChoice::Relaxed if options.target_features().relaxed_block_layout => {
                standard(Rule::RelaxedStd140, Rule::RelaxedStd430)
            }
            LayoutChoice::Relaxed | LayoutChoice::OpenGl => standard(Rule::Std140, Rule::Std430),
            LayoutChoice::DirectX => {
                Self { constant: Rule::Registers, texture: Rule::Registers, storage: Rule::Scalar }
            }
            LayoutChoice::Scalar => standard(Rule::Scalar, Rule::Scalar),
        }
    }
}

impl Rule {
    pub(super) fn vector_alignment(self, component_bytes: u32, length: u8) -> u32 {
        match self {
            Self::Registers | Self::Scalar => component_bytes,
            _ => component_bytes * u32::from(length).next_power_of_two(),
        }
    }

    /// The alignment of an array, matrix or struct whose parts have `alignment`.
    pub(super) fn aggregate_alignment(self, alignment: u32) -> u32 {
        match self {
            Self::Std140 | Self::RelaxedStd140 | Self::Registers => alignment.max(REGISTER),
            Self::Std430 | Self::RelaxedStd430 | Self::Scalar => alignment,
        }
    }

    /// The size of `count` parts that lie `stride` apart.
    pub(super) fn array_size(self, part_size: u32, stride: u32, count: u32) -> u32 {
        match self {
            Self::Registers if count > 0 => stride.saturating_mul(count - 1).saturating_add(part_size),
            _ => stride.saturating_mul(count),
        }
    }

    /// The first offset from `offset` on where a member can lie.
    pub(super) fn place(self, member: &Layout, offset: u32) -> u32 {
        let is_relaxed = matches!(self, Self::RelaxedStd140 | Self::RelaxedStd430 | Self::Registers);
        match member.kind {
            LayoutKind::Vector { component, stride, .. } if is_relaxed && stride == component.bytes() => {
                let offset = round_up(offset, if stride <= 4 { stride } else { member.alignment });
                let straddles = offset % REGISTER + member.size.min(REGISTER) > REGISTER;
                if straddles { round_up(offset, REGISTER) } else { offset }
            }
            _ if self.causes_straddle(member, round_up(offset, member.alignment)) => round_up(offset, REGISTER),
            _ => round_up(offset, member.alignment),
        }
    }

    /// Whether placing `aggregate` at `offset` makes a vector inside it straddle a register. DXC places it there anyway
    /// and Vulkan refuses the module, so we move it to the next register.
    pub(super) fn causes_straddle(self, aggregate: &Layout, offset: u32) -> bool {
        self == Self::RelaxedStd430 && straddles(aggregate, offset, &mut FxHashSet::default())
    }

    /// Whether Vulkan takes a member at an offset that the source states.
    pub(super) fn allows(self, member: &Layout, offset: u32) -> bool {
        match self {
            Self::Registers => offset.is_multiple_of(member.scalar_alignment()),
            _ => self.place(member, offset) == offset,
        }
    }
}

/// Rounds `offset` up to a multiple of `alignment`. Like all sizes here it saturates, and the total is checked against
/// the limit once.
pub(super) fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// Whether a vector in `layout` straddles a register when `layout` lies at `offset`. `seen` holds the aggregates and
/// offsets that have been checked, which keeps the search linear.
fn straddles(layout: &Layout, offset: u32, seen: &mut FxHashSet<(*const Layout, u32)>) -> bool {
    let offset = offset % REGISTER;
    match &layout.kind {
        _ if offset == 0 => false,
        LayoutKind::Vector { .. } => offset + layout.size > REGISTER,
        LayoutKind::Struct { members, .. } if seen.insert((layout, offset)) => {
            members.iter().any(|member| straddles(&member.layout, offset + member.offset % REGISTER, seen))
        }
        LayoutKind::Array { element, length, stride } if seen.insert((layout, offset)) => {
            (0..length.unwrap_or(1).min(REGISTER))
                .any(|index| straddles(element, offset + stride % REGISTER * index, seen))
        }
        _ => false,
    }
}
