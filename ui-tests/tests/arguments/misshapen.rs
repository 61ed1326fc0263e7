use hlsl::hlsl;

const A: &[u32] = hlsl!();
const B: &[u32] = hlsl!("a.frag");
const C: &[u32] = hlsl!(file = "a.frag" entry = "main");
const D: &[u32] = hlsl!(file = concat!(env!("OUT_DIR"), "/a.frag"));
const E: &[u32] = hlsl!(defines = "A", source = "");
const F: &[u32] = hlsl!(file = "a.frag", source = "");
const G: &[u32] = hlsl!(files("a.vert", "a.frag"));

hlsl!(mod h, source = "", entries(vertex = "VS"), entry = "main");
hlsl!(mod i, source = "", permutations(LIGHTS = 4));

fn main() {
    let _ = ([A, B, C, D, E, F, G], h::SPIRV, i::Set0::LAYOUT);
}
