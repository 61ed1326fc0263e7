//! The dense form of a shader: a list of steps over registers that each hold one scalar for every lane.
//!
//! Vectors, matrices and structs are gone, since each is just a list of registers. So are pointers: every access names
//! its variable, and has a register with the offset. Local and `groupshared` memory is counted in scalars, and buffers
//! in bytes.
//!
//! Blocks keep the compiler's order, in which a construct's merge follows all of the construct. So a wave that always
//! runs the earliest block at which lanes wait reconverges as early as it can.

mod images;
pub(crate) mod number;
mod types;

pub(crate) use self::images::{Dimension, Query, Sampling, SamplingKind, Shape, TexelAccess};
pub(crate) use self::types::{Decorations, Member, Scalar, ScalarKind, Type, TypeId, Types};

/// The number of a register.
pub(crate) type Register = usize;

/// This register always holds zero.
pub(crate) const ZERO: Register = 0;

/// An operation on up to three scalars. Each is its bits, with zeroes above them.
pub(crate) type Function = fn(u64, u64, u64) -> u64;

pub(crate) struct Program {
    pub steps: Vec<Step>,
    /// The instruction that each step came from, counted as the source map counts.
    pub origins: Vec<u32>,
    /// The first step of each block.
    pub blocks: Vec<usize>,
    pub entry_block: usize,
    pub loops: Vec<Loop>,
    pub registers: usize,
    pub constants: Vec<(Register, u64)>,
    pub inputs: Vec<(Register, Input)>,
    pub variables: Vec<Variable>,
    /// How many scalars each invocation has in memory, and how many each group has.
    pub local_size: usize,
    pub shared_size: usize,
    /// The offset and value of each local scalar that has an initializer.
    pub local_values: Vec<(usize, u64)>,
    pub group: Group,
    /// The size in bytes of the smallest scalar that is accessed in any buffer.
    pub smallest_access: usize,
    pub writes_through_addresses: bool,
    /// These give names to the parts of variables.
    pub types: Types,
}

/// The invocations of a workgroup.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub size: [u32; 3],
    /// Whether each four lanes are a square of 2 by 2 invocations, as derivatives need.
    pub has_square_quads: bool,
}

impl Group {
    pub fn invocations(&self) -> u32 {
        self.size[0] * self.size[1] * self.size[2]
    }

    /// The `SV_GroupThreadID` of an invocation, which is numbered by wave and then by lane.
    pub fn thread_id(&self, invocation: u32) -> [u32; 3] {
        let [width, height, _] = self.size;
        if !self.has_square_quads {
            return coordinates(invocation, self.size);
        }
        let [x, y, z] = coordinates(invocation / 4, [width / 2, height / 2, 0]);
        [x * 2 + invocation % 2, y * 2 + invocation / 2 % 2, z]
    }
}

/// The place of item `index` in a box of that size, where x varies fastest.
pub(crate) fn coordinates(index: u32, [width, height, _]: [u32; 3]) -> [u32; 3] {
    [index % width, index / width % height, index / width / height]
}

/// A scalar that is given to each invocation. The numbers are axes, or words of a mask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    DispatchThreadId(usize),
    GroupThreadId(usize),
    GroupId(usize),
    GroupCount(usize),
    GroupIndex,
    LaneIndex,
    LaneCount,
    WaveIndex,
    WaveCount,
    LaneMask(LaneMask, usize),
}

/// Lanes of the wave, by how their index compares with an invocation's own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LaneMask {
    All,
    Equal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

pub(crate) struct Variable {
    pub name: String,
    /// What it holds, or what each descriptor of it does.
    pub ty: TypeId,
    pub home: Home,
    pub is_array_of_descriptors: bool,
    pub is_byte_addressed: bool,
    pub is_written: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Home {
    /// Local or `groupshared` memory, which the caller does not give.
    Internal,
    Binding([u32; 2], Needs),
    PushConstants,
}

/// What a descriptor must have.
#[derive(Clone, Copy)]
pub(crate) enum Needs {
    Buffer,
    Image { is_float: bool },
    Sampler,
    ImageAndSampler { is_float: bool },
}

/// One descriptor: a variable, and the register with the index into it.
#[derive(Clone, Copy)]
pub(crate) struct Resource {
    pub variable: usize,
    pub element: Register,
}

/// What a load or store goes to.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Local {
        variable: usize,
        start: usize,
    },
    Shared {
        variable: usize,
        start: usize,
    },
    Resource(Resource),
    /// The offset is a device address.
    Address,
}

/// An offset that came from an index which was out of bounds, where that is allowed.
pub(crate) const NOWHERE: u64 = u64::MAX;

/// A load or store of some scalars.
pub(crate) struct Transfer {
    pub target: Target,
    pub offset: Register,
    pub parts: Vec<Part>,
    /// Whether it goes to a `globallycoherent` resource.
    pub is_coherent: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub register: Register,
    /// This is added to the transfer's own offset.
    pub offset: u64,
    pub bytes: usize,
}

pub(crate) struct Atomic {
    /// Its one part receives the old value.
    pub transfer: Transfer,
    /// It takes the old value and the two operands, and gives the new value. A load has none.
    pub function: Option<Function>,
    pub operands: [Register; 2],
    /// Whether the new value owes nothing to the old.
    pub replaces: bool,
}

pub(crate) struct Compute {
    pub function: Function,
    pub out: Register,
    pub operands: [Register; 3],
    pub guard: Guard,
    /// Whether its operands and result are 32-bit floats, of which a denormal counts as zero.
    pub flushes: bool,
}

/// What the checks must know about an operation.
#[derive(Clone, Copy)]
pub(crate) enum Guard {
    None,
    /// It gives a float of this many bits, which may be a NaN.
    Float(u32),
    /// It divides by its second operand.
    Divides,
    /// Where one of two operands has this value, the other does not matter.
    Absorbs(u64),
    /// Its first operand picks the second or the third, and the other does not matter.
    Selects,
    /// It replaces bits of its first operand, which is how a bit-field is first written.
    Overwrites,
    /// It passes on an index into a vector, which is undefined unless it is less than the second operand.
    Picks,
}

/// Computes `out = base + index * stride`, where the index must be less than the length.
pub(crate) struct Index {
    pub out: Register,
    pub base: Register,
    pub index: Register,
    pub stride: u64,
    pub length: Register,
    pub array: Array,
}

/// What is indexed, for a report.
#[derive(Clone)]
pub(crate) struct Array {
    pub name: String,
    /// Whether it is the whole of a buffer, whose length the host chose.
    pub is_resource: bool,
    pub is_byte_addressed: bool,
}

/// An operation across the active lanes.
pub(crate) enum WaveOp {
    FirstLane { out: Register },
    Read { out: Register, value: Register, lane: Register },
    Ballot { out: [Register; 4], condition: Register },
    Match { out: [Register; 4], values: Vec<Register> },
    Fold(Fold),
}

pub(crate) struct Fold {
    pub out: Register,
    pub value: Register,
    pub function: Function,
    pub identity: u64,
    pub scan: Scan,
    pub among: Among,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scan {
    Whole,
    Inclusive,
    Exclusive,
}

/// Which lanes are folded together.
#[derive(Clone, Copy)]
pub(crate) enum Among {
    All,
    /// Each run of this many.
    Cluster(usize),
    /// Those in each lane's own mask.
    Mask([Register; 4]),
}

/// Which memory a barrier orders.
#[derive(Clone, Copy)]
pub(crate) struct Fence {
    pub shared: bool,
    pub resources: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub to: Register,
    pub from: Register,
}

pub(crate) struct Edge {
    pub block: usize,
    /// These set the block's phis, and are done in order.
    pub moves: Vec<Move>,
    /// The loop that the block heads.
    pub heads: Option<usize>,
}

pub(crate) struct Loop {
    /// The blocks from its header up to its merge.
    pub blocks: std::ops::Range<usize>,
    pub origin: u32,
}

pub(crate) struct Print {
    pub format: String,
    pub arguments: Vec<(Scalar, Vec<Register>)>,
}

pub(crate) enum Step {
    Compute(Compute),
    Move(Vec<Move>),
    Index(Box<Index>),
    /// Counts the elements of the array that ends a buffer.
    Length {
        out: Register,
        buffer: Resource,
        start: u64,
        stride: u64,
    },
    Load(Transfer),
    Store(Transfer),
    Atomic(Box<Atomic>),
    ReadTexel(Box<TexelAccess>),
    WriteTexel(Box<TexelAccess>),
    /// Gives the texel's offset in bytes, for an atomic.
    LocateTexel(Box<TexelAccess>),
    Sample(Box<Sampling>),
    Query(Box<Query>),
    Wave(Box<WaveOp>),
    Print(Box<Print>),
    /// Gives a number that grows as the wave runs.
    Clock(Register),
    Fence(Fence),
    Barrier(Fence),
    /// Each lane takes the edge of the case that its selector has, or else the first edge. The cases are sorted.
    Branch {
        selector: Register,
        cases: Vec<(u64, usize)>,
        edges: Vec<Edge>,
    },
    Call {
        block: usize,
    },
    Return,
}
