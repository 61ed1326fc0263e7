//! Turns one entry point of a SPIR-V module into a [`Program`].
//!
//! Only what that entry point reaches is decoded. Whatever in it cannot be run is refused here, so a run never stops
//! halfway for that reason.

mod arithmetic;
mod code;
mod composites;
mod control;
mod declarations;
mod geometry;
mod images;
mod memory;
mod parse;
mod scalars;
mod values;
mod waves;

use rspirv::spirv::{ExecutionModel, GlslStd450Op, Op};

use self::code::Code;
use self::control::Functions;
use self::declarations::Declarations;
use self::parse::Instruction;
use self::values::{Operand, Value, Values};
use crate::input::{Constant, SourceMap};
use crate::program::{Group, Print, Program, Step};

/// Why a shader cannot be run.
pub(crate) struct Refusal {
    pub reason: String,
    /// The instruction at fault, counted as the source map counts.
    pub origin: Option<u32>,
}

/// An error is the reason for a refusal, in words that follow "cannot run this shader: ".
type Result<T> = std::result::Result<T, String>;

/// What every part of the decoder works on.
struct Decoder<'a> {
    declared: Declarations<'a>,
    values: Values,
    code: Code,
}

/// What to decode of a module.
pub(crate) struct Request<'a> {
    pub name: &'a str,
    pub constants: &'a [Constant],
    /// Whether one invocation runs alone, whatever size the module gives its group.
    pub is_alone: bool,
}

pub(crate) fn decode(
    words: &[u32],
    Request { name, constants, is_alone }: Request,
    map: SourceMap,
) -> std::result::Result<Program, Refusal> {
    let unplaced = |reason| Refusal { reason, origin: None };
    let instructions = parse::parse(words).map_err(unplaced)?;
    let first_function = instructions.iter().position(|it| it.op == Op::Function).unwrap_or(instructions.len());
    let (globals, bodies) = instructions.split_at(first_function);
    let entry = entry_point(globals, name).map_err(unplaced)?;

    let mut decoder =
        Decoder { declared: Declarations::new(map), values: Values::default(), code: Code::new(is_alone) };
    for instruction in globals {
        declarations::declare(&mut decoder, instruction, constants);
    }
    let group = declarations::modes(&mut decoder, globals, entry).map_err(unplaced)?;
    let group = if is_alone { Group { size: [1; 3], has_square_quads: false } } else { group };
    let mut functions = Functions::default();
    let entry_block = functions.decode_from(&mut decoder, bodies, entry);
    let entry_block = entry_block.map_err(|reason| Refusal { reason, origin: Some(decoder.code.origin) })?;

    let Decoder { declared, code, .. } = decoder;
    Ok(Program {
        registers: code.registers,
        constants: code.constants(),
        inputs: code.inputs,
        steps: code.steps,
        origins: code.origins,
        blocks: functions.blocks,
        entry_block,
        loops: functions.loops,
        variables: declared.variables,
        local_size: declared.local_size,
        shared_size: declared.shared_size,
        local_values: declared.local_values,
        group,
        smallest_access: code.smallest_access,
        writes_through_addresses: code.writes_through_addresses,
        types: declared.types,
    })
}

/// Finds the id of the entry point's function.
fn entry_point(globals: &[Instruction], name: &str) -> Result<u32> {
    let entry = globals.iter().find(|it| it.op == Op::EntryPoint && it.text == name);
    let entry = entry.ok_or_else(|| format!("it has no entry point `{name}`"))?;
    match ExecutionModel::from_u32(entry.words[0]) {
        Some(ExecutionModel::GLCompute) => Ok(entry.words[1]),
        _ => Err(format!("`{name}` is not a compute shader; test its functions instead, with `functions(...)`")),
    }
}

fn unsupported<T>(op: Op) -> Result<T> {
    let name = format!("{op:?}");
    Err(match () {
        () if name.contains("Ray") || name.contains("AccelerationStructure") => "it traces rays".into(),
        () if name.contains("CooperativeMatrix") => "it uses cooperative matrices".into(),
        () => format!("it uses `Op{name}`"),
    })
}

/// Decodes any instruction but control flow.
fn instruction(decoder: &mut Decoder, instruction: &Instruction) -> Result<()> {
    let &Instruction { op, ty, id, ref words, .. } = instruction;
    let value = match op {
        Op::Nop | Op::Line | Op::NoLine | Op::SelectionMerge | Op::LoopMerge | Op::AssumeTrueKHR => return Ok(()),
        Op::Undef => Value::Scalars(vec![crate::program::ZERO; decoder.size(ty)?]),
        Op::CopyObject | Op::CopyLogical | Op::ExpectKHR => decoder.value(words[0])?,
        Op::ExtInst => extended(decoder, instruction)?,
        Op::ReadClockKHR => {
            let mut words = vec![crate::program::ZERO; decoder.size(ty)?];
            words[0] = decoder.code.register();
            decoder.code.push(Step::Clock(words[0]));
            Value::Scalars(words)
        }
        _ => {
            let parts = [composites::decode, memory::decode, images::decode, waves::decode, arithmetic::decode];
            match parts.iter().find_map(|decode| decode(decoder, instruction).transpose()) {
                Some(value) => value?,
                None => return unsupported(op),
            }
        }
    };
    decoder.values.define(id, ty, value);
    decoder.code.check_size()
}

fn extended(decoder: &mut Decoder, instruction: &Instruction) -> Result<Value> {
    let (number, arguments) = (instruction.words[1], &instruction.words[2..]);
    match decoder.declared.strings.get(&instruction.words[0]).copied().unwrap_or_default() {
        "GLSL.std.450" => {
            let op = GlslStd450Op::from_u32(number).ok_or("it uses an unknown instruction of GLSL.std.450")?;
            let (operands, result) = (decoder.operands(arguments)?, decoder.declared.types.scalar(instruction.ty));
            arithmetic::extended(&mut decoder.code, op, result, &operands).map(Value::Scalars)
        }
        "NonSemantic.DebugPrintf" => {
            let format = arguments.first().and_then(|id| decoder.declared.strings.get(id));
            let format = format.ok_or("a `printf` has no format")?.to_string();
            let arguments = decoder.operands(&arguments[1..])?;
            let arguments =
                arguments.into_iter().map(|Operand { scalar, registers, .. }| (scalar, registers)).collect();
            decoder.code.push(Step::Print(Box::new(Print { format, arguments })));
            Ok(Value::NOTHING)
        }
        set if set.starts_with("NonSemantic.") => Ok(Value::NOTHING),
        set => Err(format!("it uses the instruction set `{set}`")),
    }
}
