//! Writes the seeded round trips of data that no descriptor names: Rust fills a random struct, and a shader reads each
//! scalar of it by `Load<T>`, by `vk::RawBufferLoad<T>` and through a pointer, and stores the whole again.

#[path = "../bindings/build/types.rs"]
mod types;

use std::path::PathBuf;
use std::{env, fs, io};

use crate::types::{Leaf, Random, Type, Types};

/// The flags that change either layout, and the name that their tests get.
const RULES: &[(&str, &str)] = &[
    ("relaxed", ""),
    ("directx", "-fvk-use-dx-layout"),
    ("opengl", "-fvk-use-gl-layout"),
    ("scalar", "-fvk-use-scalar-layout"),
    ("row_major", "-Zpr"),
    ("legacy_order", "-fspv-use-legacy-buffer-matrix-order"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed=../bindings/build/types.rs");
    println!("cargo::rerun-if-env-changed=HLSL_LAYOUT_SEEDS");
    let seeds = env::var("HLSL_LAYOUT_SEEDS").map_or(3, |seeds| seeds.parse().expect("a number of seeds"));
    let (folder, mut tests) = (PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")), String::new());
    for (&(rule, flags), first_seed) in RULES.iter().zip((0..).step_by(1000)) {
        for seed in first_seed..first_seed + seeds {
            let (name, mut random) = (format!("{rule}_{seed}"), Random(seed));
            // Each scalar costs lines of both languages.
            let mut candidates = std::iter::repeat_with(|| Types::new(&mut random, seed % 3 > 0));
            let types = candidates.find(|types| (20..80).contains(&leaves(types, "").len())).expect("it is endless");
            fs::write(folder.join(format!("{name}.comp")), shader(&types))?;
            tests += &test(&name, flags, &types);
        }
    }
    fs::write(folder.join("round_trips.rs"), tests)
}

fn leaves(types: &Types, root: &str) -> Vec<Leaf> {
    types.leaves(&Type::Struct(types.structs.len() - 1), root, "")
}

fn shader(types: &Types) -> String {
    let all = ["loaded.value", "raw.value", "push.from.Get().value"].into_iter().flat_map(|root| leaves(types, root));
    let reads: String =
        all.enumerate().map(|(index, leaf)| format!("    seen[{index}] = (uint){};\n", leaf.hlsl)).collect();
    format!(
        "{}struct Packed {{ S2 value; }};\n\
         struct Pointed {{ S2 value; }};\n\
         struct Push {{ vk::BufferPointer<Pointed> from; uint64_t to; }};\n\
         [[vk::push_constant]] Push push;\n\
         RWByteAddressBuffer bytes;\n\
         RWStructuredBuffer<uint> seen;\n\
         [numthreads(1, 1, 1)] void main() {{\n\
             Packed loaded = bytes.Load<Packed>(sizeof(Packed));\n\
             Pointed raw = vk::RawBufferLoad<Pointed>((uint64_t)push.from, 8);\n\
             {reads}    bytes.Store<Packed>(2 * sizeof(Packed), loaded);\n\
             vk::RawBufferStore<Pointed>(push.to, raw, 8);\n}}\n",
        types.declarations()
    )
}

fn test(name: &str, flags: &str, types: &Types) -> String {
    let (mut fills, mut expected) = (String::new(), Vec::new());
    for (index, leaf) in leaves(types, "").iter().enumerate() {
        let number = if leaf.scalar.1 == "bool" { index % 3 % 2 } else { 1 + index };
        let value = match leaf.scalar.1 {
            "bool" => format!("shaders::Bool::new({})", number == 1),
            "f16" => format!("shaders::F16::new({number}.0)"),
            primitive => format!("{number}{primitive}"),
        };
        fills += &format!("$root{} = {value}; ", leaf.rust);
        expected.push(number);
    }
    format!(
        "#[test] fn {name}() {{
            shaders::hlsl!(mod it, file = \"${{OUT_DIR}}/{name}.comp\", args = \"-enable-16bit-types {flags}\");
            macro_rules! fill {{ ($root:expr) => {{ {fills} }} }}
            let (mut packed, mut pointed) = (it::Packed::default(), it::Pointed::default());
            fill!(packed.value);
            fill!(pointed.value);
            let expected: &[u32] = &{expected:?};
            let gpu = OnAsh::new();
            let bytes = gpu.storage(&[Default::default(), packed, Default::default(), Default::default()]);
            let [from, to] = [pointed, Default::default()].map(|value| gpu.storage(&[value]));
            let set = it::Set0 {{ bytes: bytes.into_words(), seen: gpu.storage(&vec![0; 3 * expected.len()]) }};
            let push = it::Push::new(address(&gpu, &from), address(&gpu, &to).get());
            dispatch::<it::Pipeline, _>(&gpu, &set, it::PUSH_CONSTANTS, &push);
            assert_eq!(gpu.read(&set.seen), expected.repeat(3));
            assert_eq!(gpu.read(&bytes)[2], packed);
            assert_eq!(gpu.read(&to), [pointed]);
        }}\n"
    )
}
