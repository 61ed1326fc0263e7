//! HLSL's names survive Rust's keywords and our own items.

#![forbid(unsafe_code)]

shaders::hlsl!(mod awkward, bindings = auto, source = r#"
    struct Set0 { float new; float type; float self; float _pad12; };
    struct Default { Set0 Self; float None; float SPIRV; };
    struct B { Default Option; };
    struct f32 { B this_; };
    /// ```
    /// compile_error!("a comment is never a doctest");
    /// ```
    struct Specialization { f32 crate; float3 match; };
    template <typename T, int N> struct Row { T cells[N]; };
    ConstantBuffer<Specialization> outer : register(b0);
    RWStructuredBuffer<Row<float, 2> > LAYOUT : register(u0);
    RWStructuredBuffer<float> loop : register(u1);
    [[vk::constant_id(0)]] const float fn = 1;
    [numthreads(1, 1, 1)] void impl() { loop[0] = LAYOUT[0].cells[1] + outer.match.x + fn; }
"#);

#[test]
fn keywords_and_our_own_names_are_stepped_around() {
    let inner = awkward::Set0_ { new: 1.0, r#type: 2.0, self_: 3.0, _pad12: 4.0 };
    assert_eq!(inner, awkward::Set0_::new(1.0, 2.0, 3.0, 4.0));
    let outer = awkward::f32_::new(awkward::B::new(awkward::Default::new(inner, 5.0, 6.0)));
    assert_eq!(awkward::Specialization_::new(outer, [0.0; 3]).crate_.this_.Option.Self_.r#type, 2.0);
    assert_eq!(awkward::Specialization::default().r#fn, 1.0);
    assert_eq!(size_of::<awkward::Row_float_2>(), 8);
    assert_eq!(awkward::Set0::LAYOUT[1], awkward::Set0::LAYOUT_);
    assert_eq!(awkward::r#impl::ENTRY_POINT, c"impl");
}
