//! Decodes functions: their blocks, branches, phis and calls.
//!
//! Shaders have no recursion, so each function has registers of its own and a call only moves values into them.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::Op;

use super::parse::Instruction;
use super::values::Value;
use super::{Decoder, Result};
use crate::program::{Edge, Loop, Move, Register, Step, ZERO};

#[derive(Default)]
pub(super) struct Functions {
    /// The first step of each block.
    pub blocks: Vec<usize>,
    pub loops: Vec<Loop>,
    decoded: HashMap<u32, Signature>,
}

struct Signature {
    block: usize,
    parameters: Vec<Register>,
    result: Vec<Register>,
}

/// A function's instructions, and the number of the first of them.
#[derive(Clone, Copy)]
struct Body<'a> {
    instructions: &'a [Instruction],
    origin: u32,
}

/// What a branch must know of the block that it goes to.
struct Label<'a> {
    block: usize,
    origin: u32,
    phis: Vec<&'a Instruction>,
    heads: Option<usize>,
}

impl Functions {
    /// Decodes the function `entry` and all that it calls. Returns its first block.
    pub fn decode_from(&mut self, decoder: &mut Decoder, instructions: &[Instruction], entry: u32) -> Result<usize> {
        decoder.code.folds = false;
        let (mut bodies, mut origin) = (Vec::new(), 0);
        for instructions in instructions.split_inclusive(|it| it.op == Op::FunctionEnd) {
            bodies.push(Body { instructions, origin });
            origin += instructions.len() as u32;
        }
        // The compiler writes each function before its callers.
        let mut reached = HashSet::from([entry]);
        for Body { instructions, .. } in bodies.iter().rev() {
            if reached.contains(&instructions[0].id) {
                reached.extend(instructions.iter().filter(|it| it.op == Op::FunctionCall).map(|call| call.words[0]));
            }
        }
        for body in bodies.into_iter().filter(|body| reached.contains(&body.instructions[0].id)) {
            self.function(decoder, body)?;
        }
        Ok(self.decoded.get(&entry).ok_or("its entry point has no body")?.block)
    }

    fn function(&mut self, decoder: &mut Decoder, body: Body) -> Result<()> {
        let head = &body.instructions[0];
        let result = decoder.code.fresh(decoder.size(head.ty)?);
        let mut signature = Signature { block: self.blocks.len(), parameters: Vec::new(), result };
        let labels = self.find_labels(decoder, body)?;
        let mut current = 0;
        for (origin, instruction) in (body.origin..).zip(body.instructions) {
            decoder.code.origin = origin;
            let words = &instruction.words;
            match instruction.op {
                Op::Function | Op::FunctionEnd | Op::Phi => {}
                Op::FunctionParameter => signature.parameters.extend(define_fresh(decoder, instruction)?),
                Op::Label => {
                    current = instruction.id;
                    self.blocks.push(decoder.code.steps.len());
                }
                Op::Branch | Op::BranchConditional | Op::Switch => branch(decoder, instruction, current, &labels)?,
                Op::Return | Op::Unreachable => decoder.code.push(Step::Return),
                Op::ReturnValue => {
                    let moves = moves(&signature.result, &decoder.scalars(words[0])?);
                    decoder.code.push(Step::Move(moves));
                    decoder.code.push(Step::Return);
                }
                Op::FunctionCall => self.call(decoder, instruction)?,
                _ => super::instruction(decoder, instruction)?,
            }
        }
        self.decoded.insert(head.id, signature);
        Ok(())
    }

    /// Numbers a function's blocks and loops, and gives its phis their registers.
    fn find_labels<'a>(&mut self, decoder: &mut Decoder, body: Body<'a>) -> Result<HashMap<u32, Label<'a>>> {
        let (mut labels, mut merges, mut current) = (HashMap::<u32, Label>::new(), Vec::new(), 0);
        for (origin, instruction) in (body.origin..).zip(body.instructions) {
            decoder.code.origin = origin;
            match (instruction.op, labels.get_mut(&current)) {
                (Op::Label, _) => {
                    current = instruction.id;
                    let block = self.blocks.len() + labels.len();
                    labels.insert(current, Label { block, origin, phis: Vec::new(), heads: None });
                }
                (Op::Phi, Some(label)) => {
                    define_fresh(decoder, instruction)?;
                    label.phis.push(instruction);
                }
                (Op::LoopMerge, Some(label)) => {
                    label.heads = Some(self.loops.len() + merges.len());
                    merges.push((current, instruction.words[0]));
                }
                _ => {}
            }
        }
        for (header, merge) in merges {
            let (header, merge) = (&labels[&header], labels.get(&merge).ok_or("a loop has no merge block")?);
            self.loops.push(Loop { blocks: header.block..merge.block, origin: header.origin });
        }
        Ok(labels)
    }

    fn call(&self, decoder: &mut Decoder, call: &Instruction) -> Result<()> {
        let callee = self.decoded.get(&call.words[0]).ok_or("it calls a function that comes later")?;
        let arguments: Vec<_> = decoder.operands(&call.words[1..])?.into_iter().flat_map(|it| it.registers).collect();
        let result = define_fresh(decoder, call)?;
        decoder.code.push(Step::Move(moves(&callee.parameters, &arguments)));
        decoder.code.push(Step::Call { block: callee.block });
        decoder.code.push(Step::Move(moves(&result, &callee.result)));
        Ok(())
    }
}

fn define_fresh(decoder: &mut Decoder, instruction: &Instruction) -> Result<Vec<Register>> {
    let registers = decoder.code.fresh(decoder.size(instruction.ty)?);
    decoder.values.define(instruction.id, instruction.ty, Value::Scalars(registers.clone()));
    decoder.code.check_size().map(|()| registers)
}

fn moves(to: &[Register], from: &[Register]) -> Vec<Move> {
    to.iter().zip(from).filter(|(to, from)| to != from).map(|(&to, &from)| Move { to, from }).collect()
}

fn branch(decoder: &mut Decoder, branch: &Instruction, from: u32, labels: &HashMap<u32, Label>) -> Result<()> {
    let words = &branch.words;
    let (selector, default, targets) = match branch.op {
        Op::Branch => (ZERO, words[0], Vec::new()),
        Op::BranchConditional => (decoder.scalar(words[0])?, words[1], vec![(0, words[2])]),
        _ => {
            let bits = decoder.operand(words[0])?.scalar.bits;
            let case = |words: &[u32]| {
                let high = if bits == 64 { u64::from(words[1]) << 32 } else { 0 };
                ((high | u64::from(words[0])) & crate::program::number::ones(bits), words[words.len() - 1])
            };
            let cases = words[2..].chunks_exact(if bits == 64 { 3 } else { 2 }).map(case);
            (decoder.scalar(words[0])?, words[1], cases.collect())
        }
    };
    let mut edges = vec![edge(decoder, from, labels.get(&default))?];
    let (mut edge_to, mut cases) = (HashMap::from([(default, 0)]), Vec::new());
    for (value, target) in targets {
        let index = *edge_to.entry(target).or_insert(edges.len());
        if index == edges.len() {
            edges.push(edge(decoder, from, labels.get(&target))?);
        }
        cases.push((value, index));
    }
    cases.sort_unstable();
    decoder.code.push(Step::Branch { selector, cases, edges });
    Ok(())
}

fn edge(decoder: &mut Decoder, from: u32, to: Option<&Label>) -> Result<Edge> {
    let to = to.ok_or("it branches to a block of another function")?;
    let (mut phis, mut values) = (Vec::new(), Vec::new());
    for phi in &to.phis {
        let pair = phi.words.chunks_exact(2).find(|pair| pair[1] == from).ok_or("a phi lacks a value")?;
        phis.extend(decoder.scalars(phi.id)?);
        values.extend(decoder.scalars(pair[0])?);
    }
    let mut all = moves(&phis, &values);
    // Phis take their values all at once, so one that feeds another is saved first.
    let written: HashSet<_> = all.iter().map(|it| it.to).collect();
    let mut saves = Vec::new();
    for each in all.iter_mut().filter(|it| written.contains(&it.from)) {
        let saved = decoder.code.register();
        saves.push(Move { to: saved, from: std::mem::replace(&mut each.from, saved) });
    }
    saves.append(&mut all);
    Ok(Edge { block: to.block, moves: saves, heads: to.heads })
}
