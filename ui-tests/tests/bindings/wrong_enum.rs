hlsl::hlsl!(mod draw, {
    enum class Mode : uint { Flat, Lit };
    enum class Side : uint { Front, Back };
    cbuffer Params { Mode mode; Side side; };
    float4 main() : SV_Target { return mode == Mode::Lit && side == Side::Front; }
});

fn main() {
    draw::Params::new(draw::Side::Back, draw::Side::Back);
}
