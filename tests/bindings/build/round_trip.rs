//! One test: Rust fills a struct, and a shader reads back each scalar and copies the whole.

use crate::types::{Leaf, Random, Type, Types};

pub struct Case {
    pub name: String,
    flags: &'static str,
    types: Types,
}

impl Case {
    pub fn new(name: String, flags: &'static str, seed: u64) -> Self {
        let has_all_widths = seed % 2 == 1;
        let mut random = Random(seed);
        loop {
            let case = Self { name: name.clone(), flags, types: Types::new(&mut random, has_all_widths) };
            // Each scalar costs a line of Rust and two of HLSL.
            if (20..100).contains(&case.leaves("", "").len()) {
                return case;
            }
        }
    }

    fn is_for_wgpu(&self) -> bool {
        self.flags.ends_with("wgpu")
    }

    fn leaves(&self, hlsl: &str, rust: &str) -> Vec<Leaf> {
        self.types.leaves(&Type::Struct(self.types.structs.len() - 1), hlsl, rust)
    }

    pub fn shader(&self) -> String {
        let leaves = ["block.value", "elements[1].value"].into_iter().flat_map(|root| self.leaves(root, ""));
        let reads: String =
            leaves.enumerate().map(|(index, leaf)| format!("    seen[{index}] = (uint){};\n", leaf.hlsl)).collect();
        format!(
            "{}struct Uniform {{ S2 value; }};\n\
             struct Element {{ S2 value; }};\n\
             ConstantBuffer<Uniform> block : register(b0);\n\
             StructuredBuffer<Element> elements : register(t0);\n\
             RWStructuredBuffer<Element> copies : register(u0);\n\
             RWStructuredBuffer<uint> seen : register(u1);\n\
             [numthreads(1, 1, 1)] void main() {{\n{reads}    copies[1].value = block.value;\n}}\n",
            self.types.declarations()
        )
    }

    pub fn test(&self) -> String {
        let (name, flags) = (&self.name, self.flags);
        let (gate, device) = if self.is_for_wgpu() { ("#[cfg(feature = \"wgpu\")]", "OnWgpu") } else { ("", "OnAsh") };
        let (mut fills, mut expected) = (String::new(), Vec::new());
        for (index, leaf) in self.leaves("", "").iter().enumerate() {
            // A 16-bit float holds every integer up to 2,048.
            let number = if leaf.scalar.1 == "bool" { index % 3 % 2 } else { 1 + index % 2000 };
            let value = match leaf.scalar.1 {
                "bool" => format!("shaders::Bool::new({})", number == 1),
                "f16" => format!("shaders::F16::new({number}.0)"),
                primitive => format!("{number}{primitive}"),
            };
            fills += &match flags.contains("-dx-") {
                true => format!("{}; ", assignment("$root", &leaf.rust, &value)),
                false => format!("$root{} = {value}; ", leaf.rust),
            };
            expected.push(number);
        }
        format!(
            "{gate} #[test] fn {name}() {{
                shaders::hlsl!(mod it, file = \"${{OUT_DIR}}/{name}.comp\", bindings = auto, args = \"-enable-16bit-types {flags}\");
                macro_rules! fill {{ ($root:expr) => {{ {fills} }} }}
                let (mut block, mut element) = (it::Uniform::default(), it::Element::default());
                fill!(block.value);
                fill!(element.value);
                let expected: &[u32] = &{expected:?};
                let gpu = {device}::new();
                let set = it::Set0 {{
                    block: gpu.uniform(block),
                    elements: gpu.storage(&[Default::default(), element]),
                    copies: gpu.storage(&[Default::default(); 2]),
                    seen: gpu.storage(&vec![0; 2 * expected.len()]),
                }};
                gpu.dispatch(&it::LAYOUT, &it::SHADER, &set);
                assert_eq!(gpu.read(&set.seen), [expected, expected].concat());
                assert_eq!(gpu.read(&set.copies)[1], element);
            }}\n"
        )
    }
}

/// No field of a packed struct can be borrowed, as indexing would, so each step is copied out and back.
fn assignment(place: &str, path: &str, value: &str) -> String {
    if path.is_empty() {
        return format!("{place} = {value}");
    }
    let (step, rest) = path.split_at(path[1..].find(['.', '[']).map_or(path.len(), |end| end + 1));
    format!("{place} = {{ let mut part = {place}; {}; part }}", assignment(&format!("part{step}"), rest, value))
}
