//! The rules by which DXC packs buffers.

use rustc_hash::FxHashSet;

use crate::gpu::layout::{Layout, LayoutKind};
use crate::options::{LayoutChoice, Options};

/// The bytes of one `float4` register.
pub(super) const REGISTER: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    Std140,
    Std430,
    /// A vector needs only its component's alignment, unless it would straddle a register.
    RelaxedStd140,
    RelaxedStd430,
    /// Direct3D's constant buffers, where a member may lie in the tail of an array, matrix or struct.
    Registers,
    /// Every scalar at its own alignment, as in C. Also Direct3D's structured buffers.
    Scalar,
}

/// The rule for each kind of buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub constant: Rule,
    pub texture: Rule,
    /// Also for push constants and shader records.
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
    pub(super) fn run_size(self, part_size: u32, stride: u32, count: u32) -> u32 {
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
            _ if self.misplaces(member, round_up(offset, member.alignment)) => round_up(offset, REGISTER),
            _ => round_up(offset, member.alignment),
        }
    }

    /// Whether a vector inside `aggregate` straddles a register when that lies at `offset`, though it does not at 0.
    /// DXC leaves such an aggregate there, and Vulkan refuses its module.
    pub(super) fn misplaces(self, aggregate: &Layout, offset: u32) -> bool {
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

/// It saturates, as all sizes here do; the whole is checked against the limit once.
pub(super) fn round_up(offset: u32, alignment: u32) -> u32 {
    offset.checked_next_multiple_of(alignment).unwrap_or(u32::MAX)
}

/// Aggregates in `seen` have been looked at with that offset in their register.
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
