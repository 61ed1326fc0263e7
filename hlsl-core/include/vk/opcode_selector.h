// Chooses SPIR-V's arithmetic and conversion instructions by the type of the components. The operands may be scalars,
// vectors or cooperative matrices.
#pragma once

namespace vk {
namespace util {
namespace detail {

template <typename T>
struct Traits {
    static const bool is_float = T(0.5) != T(0);
    static const bool is_signed = T(0) - T(1) < T(0);
};

template <uint opcode, typename Result, typename T>
[[vk::ext_instruction(opcode)]] Result unary(T value);

template <uint opcode, typename T>
[[vk::ext_instruction(opcode)]] T binary(T left, T right);

}

template <typename Component>
struct ArithmeticSelector {
    static const bool is_float = detail::Traits<Component>::is_float;
    static const uint divide =
        is_float ? /* OpFDiv */ 136 : detail::Traits<Component>::is_signed ? /* OpSDiv */ 135 : /* OpUDiv */ 134;

    template <typename T>
    static T Negate(T a) { return detail::unary<is_float ? /* OpFNegate */ 127 : /* OpSNegate */ 126, T>(a); }

    template <typename T>
    static T Add(T a, T b) { return detail::binary<is_float ? /* OpFAdd */ 129 : /* OpIAdd */ 128>(a, b); }

    template <typename T>
    static T Sub(T a, T b) { return detail::binary<is_float ? /* OpFSub */ 131 : /* OpISub */ 130>(a, b); }

    template <typename T>
    static T Mul(T a, T b) { return detail::binary<is_float ? /* OpFMul */ 133 : /* OpIMul */ 132>(a, b); }

    template <typename T>
    static T Div(T a, T b) { return detail::binary<divide>(a, b); }
};

template <typename Source, typename Target>
struct ConversionSelector {
    using From = detail::Traits<Source>;
    using To = detail::Traits<Target>;
    static const bool is_same_size = sizeof(Source) == sizeof(Target);

    // As in DXC, an integer is widened by the sign of the target, since `OpUConvert` cannot give a signed result.
    static const uint opcode =
        From::is_float && To::is_float ? (is_same_size ? /* OpCopyObject */ 83 : /* OpFConvert */ 115)
        : From::is_float ? (To::is_signed ? /* OpConvertFToS */ 110 : /* OpConvertFToU */ 109)
        : To::is_float ? (From::is_signed ? /* OpConvertSToF */ 111 : /* OpConvertUToF */ 112)
        : !is_same_size ? (To::is_signed ? /* OpSConvert */ 114 : /* OpUConvert */ 113)
        : From::is_signed == To::is_signed ? /* OpCopyObject */ 83 : /* OpBitcast */ 124;

    template <typename Result, typename T>
    static Result Convert(T value) { return detail::unary<opcode, Result>(value); }
};

}
}
