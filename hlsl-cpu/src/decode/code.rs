//! Collects a program's steps, and hands out its registers.

use std::collections::HashMap;

use super::Result;
use super::scalars::Operation;
use crate::program::{Compute, Guard, Input, Register, Step, ZERO};

/// The most steps, and the most registers, in a program. The mark on an undefined value has 24 bits for its step.
pub(super) const LARGEST_PROGRAM: usize = 1 << 22;

pub(super) struct Code {
    pub steps: Vec<Step>,
    pub origins: Vec<u32>,
    /// The instruction that is being decoded.
    pub origin: u32,
    pub registers: usize,
    pub inputs: Vec<(Register, Input)>,
    pub smallest_access: usize,
    pub writes_through_addresses: bool,
    /// Outside functions, operations on specialization constants are worked out at once.
    pub folds: bool,
    /// Whether one invocation runs alone, as the call of a function does.
    pub is_alone: bool,
    /// Direct3D flushes 32-bit denormals, and Vulkan may, unless the module asks to keep them.
    pub keeps_denormals: bool,
    register_of_constant: HashMap<u64, Register>,
    constant_in_register: HashMap<Register, u64>,
}

impl Code {
    pub fn new(is_alone: bool) -> Self {
        Self {
            steps: Vec::new(),
            origins: Vec::new(),
            origin: 0,
            registers: 1,
            inputs: Vec::new(),
            smallest_access: 4,
            writes_through_addresses: false,
            folds: true,
            is_alone,
            keeps_denormals: false,
            register_of_constant: HashMap::from([(0, ZERO)]),
            constant_in_register: HashMap::from([(ZERO, 0)]),
        }
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
        self.origins.push(self.origin);
    }

    pub fn check_size(&self) -> Result<()> {
        match self.steps.len().max(self.registers) > LARGEST_PROGRAM {
            true => Err(format!("it has more than {LARGEST_PROGRAM} scalar operations")),
            false => Ok(()),
        }
    }

    pub fn register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }

    pub fn fresh(&mut self, count: usize) -> Vec<Register> {
        (0..count).map(|_| self.register()).collect()
    }

    pub fn constant(&mut self, bits: u64) -> Register {
        if let Some(&known) = self.register_of_constant.get(&bits) {
            return known;
        }
        let register = self.register();
        self.register_of_constant.insert(bits, register);
        self.constant_in_register.insert(register, bits);
        register
    }

    pub fn as_constant(&self, register: Register) -> Option<u64> {
        self.constant_in_register.get(&register).copied()
    }

    pub fn constants(&self) -> Vec<(Register, u64)> {
        self.constant_in_register.iter().map(|(&register, &bits)| (register, bits)).collect()
    }

    pub fn input(&mut self, input: Input) -> Register {
        if let Some(&(register, _)) = self.inputs.iter().find(|(_, known)| *known == input) {
            return register;
        }
        let register = self.register();
        self.inputs.push((register, input));
        register
    }

    /// Applies an operation to up to three scalars.
    pub fn apply(&mut self, Operation { function, guard }: Operation, given: &[Register]) -> Register {
        let operands = [0, 1, 2].map(|index| given.get(index).copied().unwrap_or(ZERO));
        if self.folds
            && let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.as_constant(operand))
        {
            return self.constant(function(a, b, c));
        }
        let out = self.register();
        let flushes = matches!(guard, Guard::Float(32)) && !self.keeps_denormals;
        self.push(Step::Compute(Compute { function, out, operands, guard, flushes }));
        out
    }

    /// Applies a function that needs no check.
    pub fn plain(&mut self, function: fn(u64, u64, u64) -> u64, operands: &[Register]) -> Register {
        self.apply(Operation { function, guard: Guard::None }, operands)
    }

    /// Applies an operation to each component. An operand that is one scalar goes with every component of the others.
    pub fn each(&mut self, operation: Operation, operands: &[&[Register]]) -> Vec<Register> {
        let count = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let component = |operand: &[Register], index| *operand.get(index).or(operand.first()).unwrap_or(&ZERO);
        let column = |index| operands.iter().map(|operand| component(operand, index)).collect::<Vec<_>>();
        (0..count).map(|index| self.apply(operation, &column(index))).collect()
    }

    /// Combines scalars from left to right.
    pub fn reduce(&mut self, operation: Operation, scalars: &[Register]) -> Register {
        scalars.iter().copied().reduce(|left, right| self.apply(operation, &[left, right])).unwrap_or(ZERO)
    }
}
