//! The IR's operations. Each one's comment lists its operands.

use super::{FunctionId, GlobalId, Label, VariableId};
use crate::base::handle::handle;
use crate::gpu::number::{BinaryOp, UnaryOp};
use crate::gpu::operation::{Barrier, Command, Derivative, ImageQuery, Math, RayQueryOp, Terminator, Wave};

handle!(StringId);
handle!(LayoutId);
handle!(InlineId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// `[x]`, a scalar or vector.
    Unary(UnaryOp),
    /// `[left, right]`, scalars or vectors of one type. Lowering has masked a shift's count.
    Binary(BinaryOp),
    /// `[x]` to another kind with as many lanes, by value. From or to `bool` too.
    Convert,
    /// `[x]` to a scalar or vector of as many bits.
    Bitcast,
    /// `[condition, if_true, if_false]`, scalars or vectors that all have as many lanes.
    Select,
    Math(Math),
    /// `[x]` again, as an instruction that no pass sees through.
    Copy,
    /// A function marked `vk::ext_instruction`.
    Inline(InlineId),

    /// One operand for each part, so a vector takes scalars only.
    Construct,
    /// `[composite]`.
    Extract(u32),
    /// `[composite, part]`.
    Insert(u32),
    /// `[composite, index]`, of a vector, matrix or array.
    Index,
    /// `[vector, lane, index]`.
    InsertAt,
    /// `[first, second]`, vectors whose lanes are counted on from one to the other. The result's type says how many
    /// of the four picks count; the rest are 0.
    Shuffle([u8; 4]),

    /// `[pointer, index]`: the pointer to one part. Into a struct the index is a constant.
    Access,
    /// `[pointer]`.
    Load,
    /// `[pointer]` into workgroup memory: waits for the whole workgroup, and gives every invocation the same value.
    #[cfg_attr(not(feature = "wgsl"), expect(dead_code))]
    UniformLoad,
    /// `[pointer, value]`.
    Store,
    /// `[pointer, value]`, and for `CompareExchange` `[pointer, value, comparator]`. Gives the earlier value.
    /// A pointer to anything but a buffer, a texel or `groupshared` memory is an error.
    Atomic(AtomicOp),
    /// `[index]`, or nothing: the handle of one descriptor. The index counts through all dimensions of an array. After
    /// legalization every handle is one of these.
    Descriptor(GlobalId),
    /// `[buffer]`: the pointer to its contents. Those of a byte-address buffer may be taken as 64-bit words.
    Contents,
    /// `[buffer]`: the pointer to its counter, an `i32`.
    Counter,
    /// `[buffer]`: the number of its elements, a `u32`.
    Length,
    /// `[image, coordinate, sample]`: a pointer that only `Atomic` takes.
    TexelPointer,
    /// `[u64]`: a pointer into physical storage.
    Dereference {
        layout: LayoutId,
        alignment: u32,
    },
    /// `[x]` again. An index that depends on it makes its resource `NonUniform`.
    NonUniform,
    /// A handle to a ray query of its own. Copies of the handle share that query.
    NewRayQuery,

    Barrier(Barrier),
    Wave(Wave),
    /// `[x]`, of 32-bit floats.
    Derivative(Derivative),
    RayQuery(RayQueryOp),
    Command(Command),
    /// Whether the invocation only helps its quad to take derivatives, which a `Discard` can bring about.
    IsHelper,

    Image(ImageOp),
    ImageQuery(ImageQuery),
    /// `[status]`: whether every texel of a sparse access was in memory.
    IsResident,
    /// `[value]` and the operand of that kind. The value must have been loaded from a pixel shader's input,
    /// and legalization puts the pointer in its place.
    Interpolate(Interpolate),
    /// The arguments after the format.
    Printf(StringId),
    /// The arguments. `out` and `inout` ones are pointers.
    Call(FunctionId),
    /// Does not end its region, because the invocation may go on as a helper.
    Discard,

    /// `[pointer]`: tells a debugger that this variable of the source lies there.
    DebugAddress(VariableId),
    /// `[value]`: tells a debugger that this variable now has that value. It does not keep the value alive, and loses
    /// its operand if the value is deleted.
    DebugValue(VariableId),

    /// A construct's result or a loop's parameter. It is in no region.
    Phi,
    /// `[condition]`, with one region for true and one for false. Only the ends of those regions exit to it.
    If(Label),
    /// `[selector]`, an integer, with a region for each case. None falls through.
    Switch(Label),
    /// The operands are the first values of its parameters. Its one region runs again and again until an exit.
    Loop(Label),
    /// One region, which can be left early by an exit.
    Block(Label),
    /// Leaves the construct from any depth inside it. The operands become the construct's results.
    Exit(Label),
    /// The next values of the loop's parameters. Only as the last of the loop's own region: [`super::Builder`] takes
    /// it from any depth, and makes it an exit from a block around the body.
    Continue(Label),
    /// `[condition]`: leaves the loop. [`super::Builder`] makes it an `If` with an exit.
    BreakIf(Label),
    /// `[value]`, or nothing. A function that runs off its end returns an undefined value.
    Return,
    /// Ends the invocation.
    Terminate(Terminator),
    /// Follows a construct that has no exit.
    Unreachable,
}

impl Op {
    /// The construct that this opens.
    pub fn construct(self) -> Option<Label> {
        match self {
            Self::If(label) | Self::Switch(label) | Self::Loop(label) | Self::Block(label) => Some(label),
            _ => None,
        }
    }

    /// Whether it only computes a value from values, as most do. This is quicker to ask than its signature.
    pub fn is_arithmetic(self) -> bool {
        use Op::*;
        matches!(
            self,
            Unary(_)
                | Binary(_)
                | Convert
                | Bitcast
                | Select
                | Math(_)
                | Construct
                | Extract(_)
                | Insert(_)
                | Shuffle(_)
        )
    }

    pub fn ends_region(self) -> bool {
        matches!(self, Self::Exit(_) | Self::Continue(_) | Self::Return | Self::Terminate(_) | Self::Unreachable)
    }

    /// The same operation on another construct.
    pub fn with_label(self, label: Label) -> Self {
        match self {
            Self::If(_) => Self::If(label),
            Self::Switch(_) => Self::Switch(label),
            Self::Loop(_) => Self::Loop(label),
            Self::Block(_) => Self::Block(label),
            Self::Exit(_) => Self::Exit(label),
            Self::Continue(_) => Self::Continue(label),
            other => other,
        }
    }
}

/// The pointee's kind decides between signed, unsigned and float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AtomicOp {
    Add,
    Subtract,
    Min,
    Max,
    /// These two compare as signed whatever the pointee is.
    SignedMin,
    SignedMax,
    And,
    Or,
    Xor,
    Exchange,
    CompareExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Interpolate {
    Centroid,
    /// With a `u32` sample.
    Sample,
    /// With an `f32x2` offset in pixels.
    Offset,
    /// With a `u32` vertex: `GetAttributeAtVertex`. It makes the input a `PerVertexKHR` array.
    Vertex,
}

/// Its operands are the image, the coordinate with its layer, then each of `operands` in [`ImageOperand`]'s order.
///
/// Texels are four lanes of the image's kind, a comparing sample is one `f32`, and `QueryLod` gives two.
/// A sparse operation returns the pair of a `u32` status and that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageOp {
    pub kind: ImageOpKind,
    pub operands: ImageOperands,
    pub sparse: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageOpKind {
    Sample,
    Gather {
        component: u8,
    },
    /// A fetch or a read, as the image's kind demands.
    Load,
    Store,
    QueryLod,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ImageOperand {
    /// Absent where the image is combined with its own.
    Sampler,
    /// What `Store` writes: one to four lanes.
    Texel,
    Compare,
    Bias,
    Lod,
    GradientX,
    GradientY,
    Offset,
    /// An array of four `i32x2`, for a gather.
    Offsets,
    Sample,
    MinLod,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ImageOperands(u16);

impl ImageOperands {
    pub fn with(self, operand: ImageOperand) -> Self {
        Self(self.0 | 1 << operand as u16)
    }

    pub fn without(self, operand: ImageOperand) -> Self {
        Self(self.0 & !(1 << operand as u16))
    }

    pub fn has(self, operand: ImageOperand) -> bool {
        self.0 & (1 << operand as u16) != 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Its place among the instruction's operands.
    pub fn position(self, operand: ImageOperand) -> Option<usize> {
        self.has(operand).then(|| 2 + (self.0 & ((1 << operand as u16) - 1)).count_ones() as usize)
    }
}
