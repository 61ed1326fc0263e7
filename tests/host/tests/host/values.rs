//! Constants and enums.

use hlsl_core::Source;
use shaders::{F16, hlsl};

use crate::{changes, try_reflect};

hlsl!(mod all, args = "-enable-16bit-types", export(TILE, GAIN, MASK, SIZE = uint, CORNER), {
    #define TILE (2 * 4)
    #define GAIN 0.5
    #define MASK 0xffffffffu
    #define SIZE 16
    #define CORNER int2(-1, 1)
    /// How many bins there are.
    static const uint BIN_COUNT = 128 * 2;
    static const uint WORKGROUP_SIZE = 64;
    static const int64_t LOWEST = -9223372036854775807ll - 1;
    static const float TENTH = 0.1, TINY = 1e-45, ENDLESS = asfloat(0xff800000), NEGATIVE_ZERO = -0.0;
    static const double THIRD = 1.0l / 3;
    static const half HALF = 1.5;
    static const bool2 FLAGS = { true, false };
    static const float3 UP = float3(0, 1, 0);
    static const int2 STEPS[2][1] = { 1, 2, -3, 4 };
    static const float2x3 SHEAR = { 1, 2, 3, 4, 5, 6 };
    static const uint16_t LONG[100] = (uint16_t[100])7;
    static const float radius = 2, f = 3, value = 4;
    enum class Mode : uint { Flat, Lit = 4, Same = 4 };
    typedef enum { Left = -1, Right = 1 } Side;
    enum { ANONYMOUS = 9 };
    static const Mode MODES[] = { Mode::Lit, Mode::Flat };
    namespace lights { namespace spot { static const Mode USUAL = Mode::Lit; } enum Kind { Sun, Lamp }; }
    namespace lights { static const uint COUNT = 3; }
    struct Params { static const uint VERSION = 2; enum Level { Low, High }; float radius; Mode mode; Level level; uint value : 3; };
    ConstantBuffer<Params> params;
    RWStructuredBuffer<float> result;
    [numthreads(WORKGROUP_SIZE, 1, 1)] void main() { static const uint LOCAL = 1; result[0] = params.radius * LOCAL; }
});

#[test]
fn a_constant_keeps_its_name_type_and_bits() {
    assert_eq!([0u8; all::BIN_COUNT as usize].len(), 256);
    assert_eq!((all::WORKGROUP_SIZE, all::WORKGROUP_SIZE_), ([64, 1, 1], 64u32));
    assert_eq!((all::LOWEST, all::THIRD, all::HALF), (i64::MIN, 1.0 / 3.0, F16::new(1.5)));
    assert_eq!(
        [all::TENTH, all::TINY, all::ENDLESS, all::NEGATIVE_ZERO].map(f32::to_bits),
        [0.1f32.to_bits(), 1, 0xff80_0000, 1 << 31]
    );
    assert_eq!((all::FLAGS, all::UP, all::STEPS), ([true, false], [0.0, 1.0, 0.0], [[[1, 2]], [[-3, 4]]]));
    assert_eq!((all::SHEAR.rows(), all::LONG), ([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], [7u16; 100]));
    assert_eq!((all::radius, all::f_, all::value, all::ANONYMOUS), (2.0, 3.0, 4.0, 9i32));
    assert_eq!((all::lights::COUNT, all::lights::spot::USUAL, all::Params::VERSION), (3, all::Mode::Lit, 2));
}

#[test]
fn a_macro_is_exported_with_the_type_that_hlsl_gives_it() {
    assert_eq!((all::TILE, all::GAIN, all::MASK, all::SIZE, all::CORNER), (8i32, 0.5f32, u32::MAX, 16u32, [-1i32, 1]));
}

#[test]
fn an_enum_is_a_newtype_that_new_takes() {
    assert_eq!((all::Mode::Lit.0, all::Side::Left.0, all::lights::Kind::Lamp.0), (4u32, -1i32, 1));
    assert_eq!(format!("{:?} {:?}", all::MODES, all::Mode::Lit | all::Mode(1)), "[Lit, Flat] Mode(5)");
    let params = all::Params::new(1.0, all::Mode::Lit, all::Params_::Level::High, 5);
    assert_eq!(params, all::Params::new(1.0, 4, 1, 5));
    assert!(matches!(all::Mode(params.mode), all::Mode::Lit));
    assert_eq!(bytemuck::bytes_of(&all::Mode::Lit), 4u32.to_ne_bytes());
}

fn exported(flags: &str, source: Source) -> Vec<String> {
    let reflection = try_reflect(flags, &[source]).unwrap();
    let constants = reflection.named_constants.into_iter().filter(|it| it.is_exported).map(|it| it.name);
    constants.chain(reflection.enums.into_iter().filter(|it| it.is_exported).map(|it| it.name)).collect()
}

#[test]
fn of_a_large_header_a_shader_has_only_what_it_names() {
    let shader = |header: &str| {
        let text =
            "static const uint OWN = 1; RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() { o[0] = USE; }";
        Source::text("a.comp", format!("#include \"shaders/{header}\"\n{text}"))
    };
    assert_eq!(exported("-DUSE=A12+Once --export=C33", shader("many.hlsli")), ["A12", "C33", "OWN", "Used"]);
    assert_eq!(exported("-DUSE=0", shader("types.hlsli")), ["OWN", "Mode"]);
    assert_eq!(exported("", Source::text("a.hlsli", "#include \"shaders/many.hlsli\"").header()).len(), 50);
}

#[test]
fn constants_that_one_macro_declares_keep_their_own_values() {
    hlsl!(mod made, source = "
        #define MAKE(n) static const int n##1 = 1, n##2 = 2; namespace a { enum { n = 3 }; } namespace b { static const int n = 4; }
        MAKE(X)
        [numthreads(1, 1, 1)] void main() {}", stage = compute);
    assert_eq!([made::X1, made::X2, made::a::X, made::b::X], [1, 2, 3, 4]);
}

#[test]
fn a_value_that_differs_between_variants_is_left_out() {
    hlsl!(mod sized, permutations(N = [1, 2]), {
        static const uint FIXED = 7, DOUBLE = 2 * N;
        enum Slot { First, Last = N };
        RWStructuredBuffer<Slot> result;
        [numthreads(1, 1, 1)] void main() { result[DOUBLE] = Last; }
    });
    // These would be ambiguous if the module had them.
    mod absent {
        pub const DOUBLE: () = ();
    }
    use {absent::*, sized::*};
    assert_eq!((FIXED, DOUBLE, format!("{:?}", [Slot::First, Slot(1)])), (7, (), "[First, Slot(1)]".into()));
}

#[test]
fn reload_refuses_a_changed_value_but_takes_a_new_one() {
    let source = "static const float2 SCALE = { 1, 2 }; enum Mode { A, B }; static const uint TABLE[20] = (uint[20])3;
        [numthreads(1, 1, 1)] void main() {}";
    assert_eq!(
        changes(source, "1, 2", "1, 2.5"),
        "the value of `SCALE` was `float2(1.0, 2.0)`, and is now `float2(1.0, 2.5)`"
    );
    assert_eq!(changes(source, "A, B", "A, New, B"), "the value of `Mode::B` was 1, and is now 2");
    assert!(changes(source, ")3", ")4").starts_with("the value of `TABLE` was a `uint[20]` with the hash"));
    assert_eq!(changes(source, "A, B };", "A, B, New }; static const int MORE = 1;"), "");
}
