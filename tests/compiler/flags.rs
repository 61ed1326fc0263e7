//! The flags that build systems pass, and what each does to a module.

use hlsl_tests::*;

const SHADER: &str = "cbuffer Tint { float4 tint; }; float4 main() : SV_Target { return tint * 3; }";

#[test]
fn stripping_leaves_no_name_and_no_line() {
    compile("-T ps_6_0 -Zi", SHADER).assert_has("OpName").assert_has("OpMemberName").assert_has("OpLine");
    let stripped = compile("-T ps_6_0 -Zi -fspv-debug=vulkan -Qstrip_debug", SHADER);
    for debug in ["OpName", "OpMemberName", "OpLine", "OpString", "OpSource", "OpExtInst"] {
        stripped.assert_lacks(debug);
    }
}

#[test]
fn denorm_is_an_execution_mode() {
    compile("-T ps_6_2 -denorm preserve", SHADER).assert_has("DenormPreserve 32");
    compile("-T ps_6_2 -denorm ftz", SHADER).assert_has("DenormFlushToZero 32");
    compile("-T ps_6_2 -denorm any", SHADER).assert_lacks("DenormPreserve").assert_lacks("DenormFlushToZero");
}

#[test]
fn rich_debug_information_is_vulkans() {
    let words = |flag: &str| try_compile(&format!("-T ps_6_0 -fspv-debug={flag}"), SHADER).value.unwrap().words;
    assert_eq!(words("rich"), words("vulkan"));
    assert_eq!(words("rich-with-source"), words("vulkan-with-source"));
}

#[test]
fn an_extension_must_exist_and_the_source_may_name_more() {
    let message = expect_error("-T ps_6_0 -fspv-extension=SPV_KHR_ray_qeury", SHADER, "not a SPIR-V extension");
    assert!(message.text.contains("did you mean `SPV_KHR_ray_query`"), "{}", message.text);
    let source = "[[vk::ext_extension(\"SPV_KHR_shader_clock\")]] void main() {}";
    compile("-T ps_6_0 -fspv-extension=SPV_KHR_multiview", source).assert_has("\"SPV_KHR_shader_clock\"");
}

#[test]
fn a_missing_return_can_be_let_through() {
    let source = "float f(float x) { if (x > 0) return 1; } float main(float x : X) : SV_Target { return f(x); }";
    expect_error("-T ps_6_0", source, "can reach its end");
    expect_warning("-T ps_6_0 -Wno-error=return-type", source, "can reach its end");
    compile("-T ps_6_0 -WX -Wno-return-type", source);
}

#[test]
fn a_built_in_header_is_no_file_to_watch() {
    assert!(
        try_compile("-T ps_6_0", "#include <vk/spirv.h>\nvoid main() {}")
            .files
            .iter()
            .all(|it| !it.ends_with("spirv.h"))
    );
}

#[test]
fn reflect_records_the_type_of_each_resource() {
    let source = "
        cbuffer Block { float a; }; Texture2DMSArray<float4> image; globallycoherent RWByteAddressBuffer bytes[2];
        float4 main() : SV_Target { return a + image.Load(0, 0) + bytes[0].Load(0); }";
    let module = compile("-T ps_6_0 -fspv-reflect", source);
    for name in ["cbuffer", "texture2dmsarray:<float4>", "rwbyteaddressbuffer"] {
        module.assert_has(&format!("UserTypeGOOGLE \"{name}\""));
    }
}

#[test]
fn reflection_ties_each_buffer_to_its_counter() {
    let source = "
        RWStructuredBuffer<int> plain, counted, many[2];
        AppendStructuredBuffer<int> unused;
        void main(uint i : I) {
            counted[0] = plain[0] + many[i][0];
            counted[counted.IncrementCounter()] = many[i].DecrementCounter();
        }";
    for (flags, ties) in [("", 2), ("-fspv-debug=vulkan", 2), ("-fspv-preserve-bindings", 3)] {
        assert_eq!(compile(&format!("-T ps_6_0 -fspv-reflect {flags}"), source).count("CounterBuffer"), ties);
    }
}
