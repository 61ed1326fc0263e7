//! Prints a module as text, for `-Fc`.

use rspirv::binary::{Consumer, Disassemble, ParseAction, parse_words};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use spirv::Op;

pub(crate) fn disassemble(words: &[u32]) -> String {
    let mut reader = Reader { loader: Loader::new(), is_in_functions: false, debug_info: Vec::new() };
    if let Err(error) = parse_words(words, &mut reader) {
        return format!("; cannot be disassembled: {error}\n");
    }
    let mut module = reader.loader.module();
    module.types_global_values.append(&mut reader.debug_info);
    module.disassemble() + "\n"
}

/// rspirv's loader refuses extended instructions outside functions, where debug information has them.
struct Reader {
    loader: Loader,
    is_in_functions: bool,
    debug_info: Vec<Instruction>,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.is_in_functions |= instruction.class.opcode == Op::Function;
        if self.is_in_functions || instruction.class.opcode != Op::ExtInst {
            return self.loader.consume_instruction(instruction);
        }
        self.debug_info.push(instruction);
        ParseAction::Continue
    }
}
