//! Tokens that Rust's lexer has cut up mean what they did as text.

use hlsl_tests::compile;
use shaders::hlsl;

#[test]
fn numbers_comments_and_directives_survive() {
    #[rustfmt::skip]
    let words = hlsl!({
        #include "shaders/include/offset.hlsli"
        #define HALF(x) ((x) * .5f)
        #define NEGATIVE (-1.f)
        #define EMPTY
        /// A doc comment, with a trailing backslash: \
        static const float small = 1.e-3;
        #if defined(EMPTY) && OFFSET > 1
        float4 main(float4 c : COLOR /** inline */) : SV_Target {
            int n = c.x; n >>= 1; n = n - -n;
            return HALF(c) * NEGATIVE + small + 1.xxxx * 2. + 0xE + n + 1.5e+2f;
        }
        #endif
    });
    let text = "static const float small = 1.e-3;
        float4 main(float4 c : COLOR) : SV_Target {
            int n = c.x; n >>= 1; n = n - -n;
            return ((c) * .5f) * (-1.f) + small + 1.xxxx * 2. + 0xE + n + 1.5e+2f;
        }";
    assert_eq!(words, compile("-T ps_6_0", text).words);
}

#[test]
fn a_wrapper_may_splice_tokens_in() {
    #[rustfmt::skip]
    macro_rules! with_prelude {
        ($gain:literal, $($body:tt)*) => {
            hlsl!({
                #define GAIN $gain
                #define BIAS 1.f
                $($body)*
            })
        };
    }
    #[rustfmt::skip]
    let words = with_prelude!(3.0,
        #define TWICE(x) (2.f * x)
        float4 main(float4 c : COLOR) : SV_Target { return TWICE(c) * GAIN + BIAS; }
    );
    assert_eq!(
        words,
        compile("-T ps_6_0", "float4 main(float4 c : COLOR) : SV_Target { return (2.f * c) * 3.0 + 1.f; }").words
    );
}
