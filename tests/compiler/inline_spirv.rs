//! Inline SPIR-V: its types, decorations, storage classes and modes, and the built-in headers.

use hlsl_core::{Compiler, Output, Shader, Source};
use hlsl_tests::{Run, compile, expect_error, options, reflect};

const COMPUTE: &str = "-T cs_6_6 -fspv-target-env=vulkan1.3";

const PRELUDE: &str = "
    template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
    template <typename T, typename U> [[vk::ext_instruction(124)]] T bitcast(U value);
    RWStructuredBuffer<uint> results;";

fn in_main(declarations: &str, body: &str) -> String {
    format!("{PRELUDE}\n{declarations}\n[numthreads(1, 1, 1)] void main() {{ {body} }}")
}

/// For what Vulkan's validator does not know.
fn unvalidated(source: &str) -> Output<Shader> {
    Compiler::new(&options(COMPUTE)).compile(&Source::text("test.hlsl", source))
}

#[test]
fn cooperative_matrices_bring_their_capability_and_memory_model() {
    let source = include_str!("../shaders/cooperative_matrix.hlsl");
    for flags in ["", "-fspv-target-env=vulkan1.3", "-fspv-target-env=vulkan1.2 -O0"] {
        let module = compile(&format!("-T cs_6_6 -enable-16bit-types {flags}"), source);
        module.assert_has("OpCooperativeMatrixMulAddKHR").assert_has("OpMemoryModel Logical Vulkan");
        module.assert_has("OpExtension \"SPV_KHR_cooperative_matrix\"").assert_has("OpCooperativeMatrixLengthKHR");
    }
}

#[test]
fn a_struct_may_point_to_its_own_type() {
    let module = compile(COMPUTE, include_str!("../shaders/inline_spirv.hlsl"));
    module.assert_has("OpTypeForwardPointer").assert_has("1 Offset 16").assert_has("OpTypeInt 8 0");
    module.assert_has("OpCapability StorageBuffer8BitAccess").assert_has("UserSemantic \"bytes\"");
}

#[test]
fn values_of_a_spirv_type_pass_through_variables_and_buffers() {
    let declarations = "
        using Pair = vk::SpirvType</* OpTypeVector */ 23, 8, 8, uint, Word<2> >;
        [[vk::ext_instruction(128)]] Pair add(Pair a, Pair b);
        struct Held { uint count; Pair pairs[2]; };
        StructuredBuffer<Held> inputs;
        static Pair sum;";
    let body = "
        Held held = inputs[0];
        sum = bitcast<Pair>(uint2(100, 200));
        for (uint index = 0; index < held.count; index++) { sum = add(sum, held.pairs[index]); }
        results[0] = bitcast<uint2>(sum).x; results[1] = bitcast<uint2>(sum).y;
        results[2] = sizeof(Held) + vk::integral_constant<int, -4>::value;";
    let run = Run::compute("-T cs_6_6", &in_main(declarations, body));
    run.buffer(1, &[2u32, 0, 1, 2, 10, 20]).expect(0, &[111u32, 222, 20]);
}

#[test]
fn the_selectors_choose_by_the_components() {
    let body = "
        using namespace vk::util;
        int2 quotient = ArithmeticSelector<int>::Div(int2(-8, 9), int2(2, 3));
        float2 negated = ArithmeticSelector<float>::Negate(ConversionSelector<int, float>::Convert<float2>(quotient));
        results[0] = ConversionSelector<float, uint>::Convert<uint>(negated.x);
        results[1] = ArithmeticSelector<uint>::Div(0xfffffff8u, 2u);";
    Run::compute("-T cs_6_6", &in_main("#include <vk/opcode_selector.h>", body)).expect(0, &[4u32, 0x7fff_fffc]);
}

#[test]
fn a_numbered_type_is_defined_by_a_call() {
    let declarations = "
        [[vk::ext_type_def(7, 21)]] void integer([[vk::ext_literal]] int bits, [[vk::ext_literal]] int sign);
        [[vk::ext_instruction(128)]] vk::ext_result_id<uint> add(vk::ext_type<7> a, uint b);";
    let used = "results[0] = add(bitcast<vk::ext_type<7> >(40), 2);";
    Run::compute("-T cs_6_6", &in_main(declarations, &format!("{used} integer(32, 1);"))).expect(0, &[42u32]);
    expect_error(COMPUTE, &in_main(declarations, used), "is never defined");
    expect_error(COMPUTE, &in_main(declarations, "integer(32, 1); integer(16, 1);"), "already defined");
}

#[test]
fn an_alias_requires_its_capability_only_where_it_is_used() {
    let alias =
        "[[vk::ext_extension(\"SPV_KHR_8bit_storage\")]] typedef vk::SpirvType<21, 1, 1, Word<8>, Word<0> > Byte;";
    compile(COMPUTE, &in_main(alias, "")).assert_lacks("OpExtension");
    compile(COMPUTE, &in_main(alias, "Byte bytes[2];")).assert_has("OpExtension");
}

#[test]
fn a_ray_is_traced_with_a_payload_in_its_storage_class_through_a_structure_at_an_address() {
    let source = "
        [[vk::ext_instruction(4447)]] vk::SpirvOpaqueType<5341> at_address(uint64_t address);
        [[vk::ext_instruction(4445)]] void trace(
            RaytracingAccelerationStructure scene, uint flags, uint mask, uint offset, uint stride, uint miss,
            float3 origin, float near, float3 direction, float far, [[vk::ext_reference]] float4 payload);
        uint64_t address; RWStructuredBuffer<float4> colors;
        [shader(\"raygeneration\")] void main() {
            [[vk::ext_storage_class(5338)]] float4 color = 1;
            RaytracingAccelerationStructure scene = at_address(address);
            trace(scene, 0, 255, 0, 0, 0, 0, 0, 1, 10, color);
            RayQuery<0> query; query.TraceRayInline(scene, 0, 255, (RayDesc)1);
            colors[query.Proceed()] = color;
        }";
    compile("-T lib_6_6", source).assert_has("RayPayloadKHR").assert_has("OpConvertUToAccelerationStructureKHR");
}

#[test]
fn ids_are_written_as_constants() {
    let declarations = "[[vk::ext_decorate_id(/* UniformId */ 27, 3)]] groupshared uint shared_value;";
    compile(COMPUTE, &in_main(declarations, "results[0] = shared_value;")).assert_has("OpDecorateId");
    let body = "[[vk::ext_capability(6460), vk::ext_extension(\"SPV_INTEL_maximum_registers\")]]
        vk::ext_execution_mode_id(/* MaximumRegistersIdINTEL */ 6462, 64);";
    let words = unvalidated(&in_main("", body)).value.unwrap().words;
    assert!(words.windows(3).any(|words| words[0] == 4 << 16 | 331 && words[2] == 6462));
}

#[test]
fn numbers_that_are_newer_than_the_compiler_are_written_with_a_warning() {
    let declarations = "[[vk::ext_instruction(60001)]] uint novel(vk::SpirvOpaqueType<60000, Word<9> > value);";
    let source = in_main(declarations, "vk::SpirvOpaqueType<60000, Word<9> > x; results[0] = novel(x);");
    let words = unvalidated(&source).value.unwrap().words;
    assert!(words.windows(3).any(|words| words[0] == 3 << 16 | 60000 && words[2] == 9));
    assert!(words.contains(&(4 << 16 | 60001)));
    let source = in_main("", "[[vk::ext_capability(60002)]] results[0] = 1;");
    let output = unvalidated(&source);
    assert!(output.diagnostics[0].message.contains("written unchecked"));
    assert!(output.value.unwrap().words.windows(2).any(|words| words == [2 << 16 | 17, 60002]));
}

#[test]
fn a_built_in_that_is_named_stays_in_a_preserved_interface() {
    let source = in_main("[[vk::ext_builtin_input(24)]] static const uint3 groups;", "uint3 unused = groups;");
    compile(&format!("{COMPUTE} -fspv-preserve-interface"), &source).assert_has("BuiltIn NumWorkgroups");
}

#[test]
fn a_spirv_type_takes_its_size_in_a_buffer() {
    let declarations =
        "struct S { vk::SpirvType<21, 4, 32, Word<32>, Word<0> > a, b; uint last; }; StructuredBuffer<S> all;";
    let reflection = reflect(COMPUTE, &in_main(declarations, "results[0] = all[0].last;"));
    let layout: Vec<_> = reflection.structs[0].members.iter().map(|it| (it.offset, it.data.size)).collect();
    assert_eq!(layout, [(0, 4), (32, 4), (36, 4)]);
}

#[test]
fn mistakes_are_named() {
    for [declarations, body, words] in [
        ["typedef vk::Literal<bool> T;", "", "takes a `vk::integral_constant`"],
        ["typedef vk::SpirvType<21, 1, 3> T;", "", "a power of two"],
        ["vk::SpirvOpaqueType<4472> query;", "", "cannot come from the host"],
        ["", "results[0] = sizeof(vk::SpirvOpaqueType<4472>);", "has no size"],
        ["", "vk::SpirvType<21, 4, 4, Word<32>, Word<0> > x; results[0] = (uint)x;", "cannot cast"],
        ["", "results[0] = bitcast<uint>(bitcast<vk::SpirvOpaqueType<128> >(1));", "does not declare a type"],
        ["", "vk::ext_execution_mode_id(38, 1, 1, 1);", "`numthreads`"],
    ] {
        expect_error(COMPUTE, &in_main(declarations, body), words);
    }
}

#[test]
fn the_manuals_examples_compile() {
    let examples = include_str!("../../docs/inline-spirv.md").split("```hlsl").skip(1);
    let examples: Vec<_> = examples.filter_map(|rest| rest.split("```").next()).collect();
    let flags = "-T cs_6_6 -enable-16bit-types -WX";
    compile(flags, examples[0]).assert_has("OpTypeInt 8 0");
    compile(flags, examples[1]).assert_has("OpCooperativeMatrixMulAddKHR");
    let requires = hlsl_tests::try_compile(flags, examples[1]).value.unwrap().requires;
    assert!(requires.features.contains(&"cooperativeMatrix") && requires.features.contains(&"vulkanMemoryModel"));
    assert!(requires.extensions.contains(&"VK_KHR_cooperative_matrix"));
}

#[test]
fn a_member_of_a_buffer_takes_decorations() {
    let source = r#"
        struct Item {
            [[vk::ext_decorate(/* NonWritable */ 24)]] bool fixed;
            [[vk::ext_decorate(/* Coherent */ 23), vk::ext_decorate_string(/* UserSemantic */ 5635, "sum")]] uint sum;
        };
        RWStructuredBuffer<Item> items;
        [numthreads(1, 1, 1)] void main() { items[0].sum += items[1].fixed; }"#;
    let module = compile("-T cs_6_0 -WX", source);
    module.assert_has("0 NonWritable").assert_has("1 Coherent").assert_has("1 UserSemantic \"sum\"");
}
