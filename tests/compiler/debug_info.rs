//! Debug information, read back as a debugger would.

use std::collections::HashMap;

use hlsl_tests::*;
use rspirv::binary::{Consumer, ParseAction, parse_words};
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::spirv::NonsemanticShaderDebuginfo100Op::{self as Info, *};
use rspirv::spirv::Op;

const HEADER: &str = "struct Light { float3 direction; float4x4 shadow; float power[2]; };
cbuffer Scene { float ambient; Light sun; };
float shade(float3 normal, inout float total) {
    float facing = dot(normal, sun.direction);
    if (facing > 0) {
        float lit = facing * sun.power[1];
        total += lit;
    }
    return facing;
}";

const MAIN: &str = "#include \"light.hlsli\"
static int calls = 0;
float twice(float3 normal) {
    float total = ambient;
    shade(normal, total);
    calls++;
    return total * 2;
}
float4 main(float3 normal : NORMAL) : SV_Target {
    float3 unused = normal.zyx;
    return twice(normal) + calls;
}";

#[derive(Default)]
struct Reader {
    code: Vec<Instruction>,
    definitions: HashMap<u32, Instruction>,
}

/// One debug instruction.
#[derive(Clone)]
struct Node<'r> {
    reader: &'r Reader,
    op: Info,
    operands: Vec<u32>,
}

impl Consumer for Reader {
    fn initialize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn finalize(&mut self) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_header(&mut self, _: ModuleHeader) -> ParseAction {
        ParseAction::Continue
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        self.definitions.extend(instruction.result_id.map(|id| (id, instruction.clone())));
        self.code.push(instruction);
        ParseAction::Continue
    }
}

impl Reader {
    fn new(flags: &str, tree: &Tree) -> Self {
        let words = tree.compile(&format!("-T ps_6_0 {flags}")).into_result().unwrap().words;
        validate(flags, &words);
        let mut reader = Self::default();
        parse_words(words, &mut reader).unwrap();
        reader
    }

    fn example(flags: &str) -> Self {
        Self::new(flags, &Tree::new("main.hlsl", MAIN).with("light.hlsli", HEADER))
    }

    fn node(&self, instruction: &Instruction) -> Option<Node<'_>> {
        let [Operand::IdRef(set), Operand::LiteralExtInstInteger(op), operands @ ..] = &instruction.operands[..] else {
            return None;
        };
        let operands = operands.iter().map(Operand::unwrap_id_ref).collect();
        self.text(*set).contains("DebugInfo").then(|| Node { reader: self, op: Info::from_u32(*op).unwrap(), operands })
    }

    fn text(&self, id: u32) -> &str {
        self.definitions[&id].operands[0].unwrap_literal_string()
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.code.iter().filter_map(|instruction| self.node(instruction))
    }

    fn all(&self, op: Info) -> impl Iterator<Item = Node<'_>> {
        self.nodes().filter(move |node| node.op == op)
    }

    fn named(&self, op: Info, name: &str) -> Node<'_> {
        self.all(op).find(|node| node.text(0) == name).unwrap_or_else(|| panic!("no {op:?} `{name}`"))
    }

    /// The names of the variables that `op` gives a place or a value, sorted.
    fn located(&self, op: Info) -> Vec<&str> {
        let mut names: Vec<_> = self.all(op).map(|node| node.node(0).text(0)).collect();
        names.sort_unstable();
        names
    }
}

impl<'r> Node<'r> {
    fn text(&self, index: usize) -> &'r str {
        self.reader.text(self.operands[index])
    }

    fn number(&self, index: usize) -> u32 {
        self.reader.definitions[&self.operands[index]].operands[0].unwrap_literal_bit32()
    }

    fn node(&self, index: usize) -> Self {
        self.reader.node(&self.reader.definitions[&self.operands[index]]).unwrap()
    }

    /// A type or a scope, in words.
    fn describe(&self) -> String {
        match self.op {
            DebugTypeVector | DebugTypeMatrix => format!("{}x{}", self.node(0).describe(), self.number(1)),
            DebugTypeArray => format!("{}[{}]", self.node(0).describe(), self.number(1)),
            DebugLexicalBlock => format!("block {} in {}", self.number(1), self.node(3).describe()),
            DebugInlinedAt => {
                let outer =
                    if self.operands.len() > 2 { format!(", {}", self.node(2).describe()) } else { String::new() };
                format!("line {} of {}{outer}", self.number(0), self.node(1).describe())
            }
            _ => self.text(0).into(),
        }
    }

    fn describe_variable(&self) -> String {
        format!(
            "{} at {}:{} in {}",
            self.node(1).describe(),
            self.node(2).text(0),
            self.number(3),
            self.node(5).describe()
        )
    }
}

#[test]
fn variables_have_their_file_line_scope_and_type() {
    let reader = Reader::example("-Od -fspv-debug=vulkan-with-source");
    let variable = |name| reader.named(DebugLocalVariable, name).describe_variable();
    assert_eq!(variable("unused"), "floatx3 at main.hlsl:10 in main");
    assert_eq!(variable("facing"), "float at light.hlsli:4 in shade");
    assert_eq!(variable("lit"), "float at light.hlsli:6 in block 5 in shade");
    assert_eq!(reader.named(DebugGlobalVariable, "calls").node(1).describe(), "int");
}

#[test]
fn members_have_their_offsets_in_the_buffer() {
    let reader = Reader::example("-fspv-debug=vulkan");
    let sun = reader.named(DebugGlobalVariable, "Scene").node(1).node(10);
    assert_eq!((sun.text(0), sun.number(5)), ("sun", 16 * 8));
    let members = (9..12).map(|index| sun.node(1).node(index));
    let members: Vec<_> = members
        .map(|member| format!("{} {} at {}", member.node(1).describe(), member.text(0), member.number(5) / 8))
        .collect();
    assert_eq!(members, ["floatx3 direction at 0", "floatx4x4 shadow at 16", "float[2] power at 80"]);
}

#[test]
fn unoptimized_every_variable_can_be_watched() {
    let names = ["facing", "lit", "normal", "normal", "normal", "total", "total", "unused"];
    assert_eq!(Reader::example("-Od -fspv-debug=vulkan").located(DebugDeclare), names);
}

#[test]
fn optimized_only_what_is_true_is_said() {
    let reader = Reader::example("-fspv-debug=vulkan");
    let names = reader.located(DebugValue);
    assert!(names.contains(&"facing") && !names.contains(&"total") && !names.contains(&"unused"), "{names:?}");
}

#[test]
fn inlined_code_has_its_line_and_its_chain_of_calls() {
    let reader = Reader::example("-fspv-debug=vulkan");
    let code = &reader.code;
    let dot = code.iter().position(|instruction| instruction.class.opcode == Op::Dot).unwrap();
    let last =
        |op| code[..dot].iter().filter_map(|instruction| reader.node(instruction)).rfind(|node| node.op == op).unwrap();
    let (line, scope) = (last(DebugLine), last(DebugScope));
    assert_eq!((line.node(0).text(0), [1, 2, 3, 4].map(|index| line.number(index))), ("light.hlsli", [4, 4, 20, 45]));
    assert_eq!(scope.node(0).describe(), "shade");
    assert_eq!(scope.node(1).describe(), "line 5 of twice, line 11 of main");
}

#[test]
fn a_line_directive_points_into_another_file() {
    let source = "#line 40 \"src/main.rs\"\nfloat main(float x : X) : SV_Target {\nfloat y = x * 2;\nreturn y; }";
    let reader = Reader::new("-Od -fspv-debug=vulkan-with-source", &Tree::new("inline", source));
    assert_eq!(reader.named(DebugLocalVariable, "y").describe_variable(), "float at src/main.rs:41 in main");
}

#[test]
fn long_text_is_continued() {
    let source = format!("// {}\nfloat main() : SV_Target {{ return 1; }}", "é".repeat(300_000));
    let reader = Reader::new("-fspv-debug=vulkan-with-source", &Tree::new("long.hlsl", &source));
    let pieces = reader
        .all(DebugSource)
        .map(|node| node.text(1))
        .chain(reader.all(DebugSourceContinued).map(|node| node.text(0)));
    assert!(pieces.collect::<String>() == source);
}

#[test]
fn zi_gives_plain_lines() {
    let reader = Reader::example("-Zi");
    let lines = reader.code.iter().filter(|instruction| instruction.class.opcode == Op::Line);
    let mut lines =
        lines.map(|line| (reader.text(line.operands[0].unwrap_id_ref()), line.operands[1].unwrap_literal_bit32()));
    assert!(lines.any(|line| line == ("light.hlsli", 4)));
    assert_eq!(reader.nodes().count(), 0);
}

#[test]
fn a_variable_that_cannot_be_watched_leaves_the_inputs_as_they_were() {
    let source = "Texture1D near, far;
        float4 main(nointerpolation float4 color : COLOR) : SV_Target {
            Texture1D unused = near;
            if (color.x > 0) unused = far;
            float4 texel = unused[0];
            return GetAttributeAtVertex(color, 1);
        }";
    compile("-T ps_6_1 -Od -fspv-debug=vulkan", source).assert_has("PerVertexKHR");
}
