//! SPIR-V that reaches the module as it was written: inline SPIR-V, decorations and execution modes.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RawDecoration {
    pub decoration: spirv::Decoration,
    pub literals: Vec<u32>,
}

/// `vk::ext_capability` and `vk::ext_extension`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct RawRequirements {
    pub capabilities: Vec<spirv::Capability>,
    pub extensions: Vec<String>,
}

impl RawRequirements {
    pub fn extend(&mut self, other: &Self) {
        self.capabilities.extend_from_slice(&other.capabilities);
        self.extensions.extend_from_slice(&other.extensions);
    }
}

/// `vk::ext_instruction`.
#[derive(Clone, Debug)]
pub(crate) struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set, if it is no core instruction.
    pub set: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ExecutionMode {
    pub mode: spirv::ExecutionMode,
    pub literals: Vec<u32>,
}

impl From<spirv::ExecutionMode> for ExecutionMode {
    fn from(mode: spirv::ExecutionMode) -> Self {
        Self { mode, literals: Vec::new() }
    }
}
