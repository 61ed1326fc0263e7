use hlsl::hlsl;

const A: &[u32] = hlsl!(flie = "a.frag");
const B: &[u32] = hlsl!(stage = fragmnet, source = "");
const C: &[u32] = hlsl!(stage = "vertex", target = opengl, source = "");
const D: &[u32] = hlsl!(args = "-fvk-invert-x", source = "");
const E: &[u32] = hlsl!(file = "${UI_SHADERS}/farme.hlsli");
const F: &[u32] = hlsl!(file = "${NO_SUCH_VARIABLE}/a.frag");

fn main() {
    let _ = [A, B, C, D, E, F];
}
