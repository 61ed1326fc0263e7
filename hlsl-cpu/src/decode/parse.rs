//! Reads a module with `rspirv`, into a flat list of instructions whose operands are plain words.

use rspirv::binary::{Assemble, Consumer, ParseAction};
use rspirv::dr;
use rspirv::spirv::Op;

use super::Result;

pub(super) struct Instruction {
    pub op: Op,
    /// These two are 0 where it has none.
    pub ty: u32,
    pub id: u32,
    /// Its operands, without the string.
    pub words: Vec<u32>,
    pub text: String,
}

struct Collector(Vec<Instruction>);

impl Consumer for Collector {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: dr::ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        let (mut words, mut text) = (Vec::new(), String::new());
        for operand in instruction.operands {
            match operand {
                dr::Operand::LiteralString(string) => text = string,
                other => other.assemble_into(&mut words),
            }
        }
        let (ty, id) = (instruction.result_type.unwrap_or(0), instruction.result_id.unwrap_or(0));
        self.0.push(Instruction { op: instruction.class.opcode, ty, id, words, text });
        ParseAction::Continue
    }
}

pub(super) fn parse(words: &[u32]) -> Result<Vec<Instruction>> {
    let mut collector = Collector(Vec::new());
    rspirv::binary::parse_words(words, &mut collector)
        .map_err(|error| format!("its SPIR-V cannot be read: {error}"))?;
    Ok(collector.0)
}
