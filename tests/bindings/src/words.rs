//! The macro as an expression, and its arguments.

#![forbid(unsafe_code)]

use hlsl_tests::{Module, compile, validate};
use shaders::hlsl;

#[track_caller]
fn checked(words: &[u32]) -> Module {
    validate("", words);
    Module { words: words.to_vec() }
}

#[test]
fn the_three_forms_give_the_same_words() {
    const FILE: &[u32] = hlsl!(file = "shaders/tint.frag");
    static TOKENS: &[u32] =
        hlsl!({ float4 main(float level : LEVEL, float3 tint : TINT) : SV_Target { return float4(tint, level); } });
    let text = hlsl!(
        stage = pixel,
        source = "float4 main(float level : LEVEL, float3 tint : TINT) : SV_Target { return float4(tint, level); }"
    );
    assert_eq!(FILE, compile("-T ps_6_0", include_str!("../shaders/tint.frag")).words);
    assert_eq!((FILE, FILE), (TOKENS, text));
}

#[test]
fn entry_defines_and_folders_are_passed_on() {
    let words =
        hlsl!(defines(VALUE = 20 + 3), include_dirs("shaders/include"), entry = "first", file = "shaders/value.hlsl");
    checked(words).assert_has("%uint 123").assert_has("\"first\"");
    let words = hlsl!(
        file = "${CARGO_MANIFEST_DIR}/shaders/value.hlsl",
        args = "-E first -I shaders/include",
        defines(VALUE = "7")
    );
    checked(words).assert_has("%uint 107");
}

#[test]
fn a_wrapper_states_arguments_once_and_a_caller_adds_to_them() {
    macro_rules! ours {
        ($entry:expr, $($more:tt)*) => { hlsl!($($more)*, include_dirs("shaders/include"), entry = $entry, defines(VALUE),) };
    }
    checked(ours!("first", file = "shaders/value.hlsl", defines(UNUSED),)).assert_has("%uint 101");
}

#[test]
fn the_target_is_the_oldest_that_will_do() {
    let minor = |words: &[u32]| checked(words).words[1] >> 8 & 0xff;
    assert_eq!(minor(hlsl!(file = "shaders/tint.frag")), 0);
    assert_eq!(minor(hlsl!(file = "shaders/tint.frag", target = vulkan1_2)), 5);
    assert_eq!(minor(hlsl!({ float4 main(float x : X) : SV_Target { return WaveActiveSum(x); } })), 3);
}

#[test]
fn bindings_are_shifted_or_kept() {
    macro_rules! clashing {
        ($($arguments:tt)*) => {
            checked(hlsl!($($arguments)*, {
                cbuffer Tint : register(b1) { float4 tint; };
                Texture2D image : register(t1);
                SamplerState nearest : register(s1);
                float4 main(float2 uv : UV) : SV_Target { return tint * image.Sample(nearest, uv); }
            }))
        };
    }
    clashing!(bindings = auto).assert_has("Binding 1").assert_has("Binding 33").assert_has("Binding 129");
    assert_eq!(clashing!(bindings = as_written).count("Binding 1"), 3);
    assert_eq!(clashing!(args = "-fvk-b-shift 5 0").count("Binding 1"), 2);
}

#[test]
fn debug_information_has_paths_that_start_at_the_crate() {
    let file = checked(hlsl!(file = "shaders/tint.frag", debug = true, optimize = false));
    file.assert_has("OpString \"shaders/tint.frag\"");
    let inline = checked(hlsl!(debug = true, { float4 main() : SV_Target { return 1; } }));
    inline.assert_has("OpString \"src/words.rs\"");
}
