//! Collects one function's SPIR-V instructions.
//!
//! The emitter often looks through an instruction to its operands, to do two steps in one. What that leaves unused
//! is swept away at the end, with its decorations.

use rspirv::dr::{self, Operand};
use spirv::{Decoration, Op, Word};

use crate::back::spirv::debug::Debug;
use crate::back::spirv::types::Declarations;
use crate::base::order::Order;
use crate::base::source::Span;
use crate::ir::Origin;

pub(super) struct Code {
    pub variables: Vec<dr::Instruction>,
    pub instructions: Vec<dr::Instruction>,
    /// The origin of the next instruction. Where lines are wanted, that of each earlier one is kept too.
    pub origin: Origin,
    origins: Option<Vec<Origin>>,
    /// The ids that instructions here define are this one and later ones. The tables below count from it.
    first_id: Word,
    /// For each of those ids, the place of its instruction counted from 1.
    places: Vec<u32>,
    decorations: Vec<(Word, Decoration)>,
    /// The `OpCompositeConstruct`s that have one operand for each part, in order.
    part_by_part: Vec<Word>,
}

impl Code {
    pub fn new(first_id: Word, keeps_origins: bool) -> Self {
        let (variables, instructions, places, decorations, part_by_part) = Default::default();
        let (origin, origins) = (Origin::at(Span::NONE), keeps_origins.then(Vec::new));
        Self { variables, instructions, origin, origins, first_id, places, decorations, part_by_part }
    }

    pub fn push(&mut self, instruction: dr::Instruction) {
        if let Some(id) = instruction.result_id {
            let index = (id - self.first_id) as usize;
            if self.places.len() <= index {
                self.places.extend_from_slice(&vec![0; index - self.places.len() + 1024]);
            }
            self.places.as_mut_slice()[index] = self.instructions.len() as u32 + 1;
        }
        if let Some(origins) = &mut self.origins {
            origins.push(self.origin);
        }
        self.instructions.push(instruction);
    }

    fn find(&self, id: Word) -> Option<&dr::Instruction> {
        let index = id.wrapping_sub(self.first_id) as usize;
        let place = if index < self.places.len() { self.places.as_slice()[index] } else { 0 };
        if place == 0 { None } else { Some(&self.instructions.as_slice()[place as usize - 1]) }
    }

    /// The opcode and operands of the instruction here that defines `id`.
    pub fn definition(&self, id: Word) -> Option<(Op, &[Operand])> {
        let instruction = self.find(id)?;
        Some((instruction.class.opcode, instruction.operands.as_slice()))
    }

    pub fn type_of(&self, id: Word) -> Option<Word> {
        self.find(id)?.result_type
    }

    pub fn note_one_operand_a_part(&mut self, construct: Word) {
        self.part_by_part.push(construct);
    }

    pub fn has_one_operand_a_part(&self, construct: Word) -> bool {
        self.part_by_part.binary_search(&construct).is_ok()
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration) {
        self.decorations.push((id, decoration));
    }

    /// If `spans` is given, it receives one for each instruction of the blocks.
    pub fn finish(
        mut self,
        out: &mut Declarations,
        mut debug: Option<&mut Debug>,
        mut spans: Option<&mut Vec<Span>>,
    ) -> Vec<dr::Block> {
        let (first_id, is_dead) = (self.first_id, self.find_dead(out.writer.bound()));
        self.decorations.order_by_key(|(id, decoration)| (*id, *decoration as u32));
        self.decorations.dedup();
        for &(id, decoration) in &self.decorations {
            if id < first_id || !is_dead[(id - first_id) as usize] {
                out.writer.decorate(id, decoration, &[]);
            }
        }
        let mut blocks: Vec<dr::Block> = Vec::new();
        let mut block = dr::Block::new();
        let mut origins = self.origins.unwrap_or_default().into_iter();
        let mut previous = Op::Nop;
        for instruction in self.instructions {
            let op = instruction.class.opcode;
            let is_dead = matches!(instruction.result_id, Some(id) if is_dead.as_slice()[(id - first_id) as usize]);
            let (origin, before) = (origins.next(), block.instructions.len());
            if let Some(debug) = &mut debug {
                match (origin, op) {
                    (_, Op::Label) => debug.begin_block(),
                    // Nothing may stand before a phi, or between a merge and its branch.
                    _ if is_dead || op == Op::Phi || matches!(previous, Op::SelectionMerge | Op::LoopMerge) => {}
                    (Some(origin), _) => debug.mark(out, origin, &mut block.instructions),
                    (None, _) => {}
                }
                previous = op;
            }
            if let Op::Label = op {
                let next = dr::Block { label: Some(instruction), instructions: std::mem::take(&mut self.variables) };
                blocks.push(std::mem::replace(&mut block, next));
            } else if !is_dead {
                block.instructions.push(instruction);
            }
            if let (Some(spans), Some(origin)) = (&mut spans, origin) {
                let added =
                    if op == Op::Label { 1 + block.instructions.len() } else { block.instructions.len() - before };
                spans.resize(spans.len() + added, origin.span);
            }
        }
        blocks.push(block);
        blocks.remove(0);
        blocks
    }

    /// Finds, for each id, whether its instruction can be left out.
    fn find_dead(&self, bound: Word) -> Vec<bool> {
        let (first_id, count) = (self.first_id, (bound - self.first_id) as usize);
        let (mut is_used, mut is_dead) = (vec![false; count], vec![false; count]);
        let mark = |instruction: &dr::Instruction, is_used: &mut [bool]| {
            let mut operands = instruction.operands.as_slice();
            while let [operand, rest @ ..] = operands {
                operands = rest;
                if let Operand::IdRef(id) = *operand
                    && id >= first_id
                {
                    is_used[(id - first_id) as usize] = true;
                }
            }
        };
        // Only a phi uses what comes after it.
        let mut instructions = self.instructions.as_slice();
        while let [instruction, rest @ ..] = instructions {
            instructions = rest;
            if let Op::Phi = instruction.class.opcode {
                mark(instruction, &mut is_used);
            }
        }
        let mut instructions = self.instructions.as_slice();
        while let [rest @ .., instruction] = instructions {
            instructions = rest;
            match instruction.result_id {
                Some(id) if !is_used.as_slice()[(id - first_id) as usize] && is_removable(instruction.class.opcode) => {
                    is_dead[(id - first_id) as usize] = true
                }
                _ => mark(instruction, &mut is_used),
            }
        }
        is_dead
    }
}

fn is_removable(op: Op) -> bool {
    use Op::*;
    let is_computation = op as u32 >= ConvertFToU as u32 && op as u32 <= BitCount as u32;
    is_computation
        || matches!(
            op,
            Load | AccessChain
                | CompositeConstruct
                | CompositeExtract
                | CompositeInsert
                | VectorShuffle
                | CopyLogical
                | Image
        )
}
