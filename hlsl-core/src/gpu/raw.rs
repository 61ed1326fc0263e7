//! SPIR-V that reaches the module as it was written: inline SPIR-V, decorations and execution modes.
//!
//! The front end fills these in and the IR carries them. Only the SPIR-V back end knows what their numbers mean.

use super::number::Number;
use crate::base::handle::handle;

handle!(
    /// Names a type that inline SPIR-V declares. The checker, the layouts and the IR all use the same number.
    RawTypeId
);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RawDecoration {
    pub decoration: spirv::Decoration,
    /// Where the decoration takes ids, these are the values of `uint` constants. A string is its [`string_words`].
    pub literals: Vec<u32>,
}

/// `vk::ext_capability` and `vk::ext_extension`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RawRequirements {
    /// These are numbers, since a capability may be newer than this compiler.
    pub capabilities: Vec<u32>,
    pub extensions: Vec<String>,
}

impl RawRequirements {
    pub fn extend(&mut self, other: &Self) {
        if !other.capabilities.is_empty() || !other.extensions.is_empty() {
            self.capabilities.extend_from_slice(&other.capabilities);
            self.extensions.extend_from_slice(&other.extensions);
        }
    }
}

/// `vk::ext_instruction` or `vk::ext_type_def`.
#[derive(Clone, Debug)]
pub(crate) struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set, if it is no core instruction.
    pub set: Option<String>,
    /// The `N` of the `vk::ext_type<N>` that it declares. A call of such a function never runs.
    pub defines_type: Option<u32>,
}

/// The instruction that declares a type. `T` is how the holder names other types.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RawType<T> {
    pub opcode: u32,
    pub operands: Vec<RawOperand<T>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RawOperand<T> {
    Type(T),
    /// The id of a constant.
    Constant(Number),
    Literal(Number),
}

impl<T> RawType<T> {
    /// Whether it is a pointer to device memory, whose pointee needs offsets and strides.
    pub fn is_device_pointer(&self) -> bool {
        let is_physical = |class: &Number| class.bits == spirv::StorageClass::PhysicalStorageBuffer as u64;
        self.opcode == spirv::Op::TypePointer as u32
            && matches!(&self.operands[..], [RawOperand::Literal(class), RawOperand::Type(_)] if is_physical(class))
    }
}

pub(crate) fn is_known_opcode(opcode: u32) -> bool {
    spirv::Op::from_u32(opcode).is_some()
}

/// The types of descriptor that an opcode declares with no operand.
pub(crate) enum DescriptorType {
    Sampler,
    AccelerationStructure,
}

pub(crate) fn descriptor_type(opcode: u32) -> Option<DescriptorType> {
    match spirv::Op::from_u32(opcode)? {
        spirv::Op::TypeSampler => Some(DescriptorType::Sampler),
        spirv::Op::TypeAccelerationStructureKHR => Some(DescriptorType::AccelerationStructure),
        _ => None,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExecutionMode {
    pub mode: spirv::ExecutionMode,
    /// Where the mode takes ids, these are the values of `uint` constants.
    pub literals: Vec<u32>,
}

impl From<spirv::ExecutionMode> for ExecutionMode {
    fn from(mode: spirv::ExecutionMode) -> Self {
        Self { mode, literals: Vec::new() }
    }
}

/// `text` as the words of a literal string, which ends at its first NUL.
pub(crate) fn string_words(text: &str) -> Vec<u32> {
    let mut bytes: Vec<_> = text.bytes().take_while(|&byte| byte != 0).collect();
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl From<spirv::Decoration> for RawDecoration {
    fn from(decoration: spirv::Decoration) -> Self {
        Self { decoration, literals: Vec::new() }
    }
}
