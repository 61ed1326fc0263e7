// The matrices of SPV_KHR_cooperative_matrix, whose components are spread over the invocations of a scope.
#pragma once

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

namespace vk {
namespace khr {
namespace detail {

// The memory operands that make a load and a store coherent.
static const uint VISIBLE = MemoryAccessMakePointerVisibleMask | MemoryAccessNonPrivatePointerMask;
static const uint AVAILABLE = MemoryAccessMakePointerAvailableMask | MemoryAccessNonPrivatePointerMask;

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpCooperativeMatrixLoadKHR */ 4457)]]
Matrix load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpCooperativeMatrixLoadKHR */ 4457)]]
Matrix load_coherent([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer>
[[vk::ext_instruction(/* OpCooperativeMatrixLoadKHR */ 4457)]]
Matrix load_shared(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpCooperativeMatrixStoreKHR */ 4458)]]
void store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpCooperativeMatrixStoreKHR */ 4458)]]
void store_coherent(
    [[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer>
[[vk::ext_instruction(/* OpCooperativeMatrixStoreKHR */ 4458)]]
void store_shared(Pointer first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename C>
[[vk::ext_instruction(/* OpCooperativeMatrixMulAddKHR */ 4459)]]
C multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);

// The compiler puts the type of `any` in its place.
template <typename Matrix>
[[vk::ext_instruction(/* OpCooperativeMatrixLengthKHR */ 4460)]]
uint length(Matrix any);

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpCompositeConstruct */ 80)]]
Matrix splat(T component);

template <typename Matrix, typename T>
[[vk::ext_instruction(/* OpMatrixTimesScalar */ 143)]]
Matrix scale(Matrix value, T factor);

template <typename T>
using LocalPointer =
    vk::SpirvOpaqueType</* OpTypePointer */ 32, vk::Literal<vk::integral_constant<uint, /* Function */ 7> >, T>;

template <typename T, typename Matrix>
[[vk::ext_instruction(/* OpAccessChain */ 65)]]
LocalPointer<T> component([[vk::ext_reference]] Matrix local, uint index);

template <typename T, typename Pointer>
[[vk::ext_instruction(/* OpLoad */ 61)]]
T read(Pointer from);

template <typename T, typename Pointer>
[[vk::ext_instruction(/* OpStore */ 62)]]
void write(Pointer to, T value);

}

template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    using SpirvMatrixType = vk::SpirvOpaqueType<
        /* OpTypeCooperativeMatrixKHR */ 4456, ComponentType, vk::integral_constant<uint, scope>,
        vk::integral_constant<uint, rows>, vk::integral_constant<uint, columns>, vk::integral_constant<uint, use> >;
    using Arithmetic = util::ArithmeticSelector<ComponentType>;

    static const bool hasSignedIntegerComponentType =
        util::detail::Traits<ComponentType>::is_signed && !util::detail::Traits<ComponentType>::is_float;

    [[vk::ext_capability(/* CooperativeMatrixKHR */ 6022), vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix wrap(SpirvMatrixType value) {
        CooperativeMatrix result = { value };
        return result;
    }

    // Every invocation of the scope must give the same value.
    static CooperativeMatrix Splat(ComponentType value) { return wrap(detail::splat<SpirvMatrixType>(value)); }

    // The number of components that each invocation holds. `Get` and `Set` take an index below it.
    static uint GetLength() {
        CooperativeMatrix any;
        return detail::length(any._matrix);
    }

    ComponentType Get(uint index) {
        SpirvMatrixType local = _matrix;
        return detail::read<ComponentType>(detail::component<ComponentType>(local, index));
    }

    void Set(ComponentType value, uint index) {
        SpirvMatrixType local = _matrix;
        detail::write(detail::component<ComponentType>(local, index), value);
        _matrix = local;
    }

    template <typename T>
    CooperativeMatrix<T, scope, rows, columns, use> cast() {
        using Result = CooperativeMatrix<T, scope, rows, columns, use>;
        using Conversion = util::ConversionSelector<ComponentType, T>;
        return Result::wrap(Conversion::template Convert<typename Result::SpirvMatrixType>(_matrix));
    }

    // These work component by component.
    CooperativeMatrix negate() { return wrap(Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix other) { return wrap(Arithmetic::Add(_matrix, other._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix other) { return wrap(Arithmetic::Sub(_matrix, other._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix other) { return wrap(Arithmetic::Mul(_matrix, other._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix other) { return wrap(Arithmetic::Div(_matrix, other._matrix)); }
    CooperativeMatrix operator*(ComponentType factor) { return wrap(detail::scale(_matrix, factor)); }

    // Each load and store has a form that takes a `MemoryAccessMask` first. `stride` counts elements of `data`.

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return Load<MemoryAccessMaskNone, layout, T>(data, index, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return Load<MemoryAccessMaskNone, layout, T>(data, index, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return wrap(detail::load_coherent<SpirvMatrixType>(data[index], layout, stride, access | detail::VISIBLE, ScopeQueueFamily));
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        return CoherentLoad<MemoryAccessMaskNone, layout, T>(data, index, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return wrap(detail::load_shared<SpirvMatrixType>(data, layout, stride, access | detail::VISIBLE, ScopeWorkgroup));
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint stride) {
        return Load<MemoryAccessMaskNone, layout, T>(data, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::store(data[index], _matrix, layout, stride, access);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        Store<MemoryAccessMaskNone, layout, T>(data, index, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        detail::store_coherent(data[index], _matrix, layout, stride, access | detail::AVAILABLE, ScopeQueueFamily);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint index, uint stride) {
        CoherentStore<MemoryAccessMaskNone, layout, T>(data, index, stride);
    }

    template <uint access, CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        detail::store_shared(data, _matrix, layout, stride, access | detail::AVAILABLE, ScopeWorkgroup);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint stride) {
        Store<MemoryAccessMaskNone, layout, T>(data, stride);
    }
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

namespace detail {

template <uint more, typename A, typename B, typename C>
C multiply_add_with(A a, B b, C c) {
    const uint signs =
        (A::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixASignedComponentsKHRMask : 0)
        | (B::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask : 0)
        | (C::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask : 0)
        | (C::hasSignedIntegerComponentType ? CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask : 0);
    return C::wrap(multiply_add(a._matrix, b._matrix, c._matrix, signs | more));
}

}

// Returns `a * b + c`. The three may differ in their components, as where halves are summed into floats.
template <typename C, Scope scope, uint rows, uint columns, uint inner, typename A, typename B>
CooperativeMatrixAccumulator<C, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<A, scope, rows, inner> a,
    CooperativeMatrixB<B, scope, inner, columns> b,
    CooperativeMatrixAccumulator<C, scope, rows, columns> c) {
    return detail::multiply_add_with<CooperativeMatrixOperandsMaskNone>(a, b, c);
}

// The same for integers, with a sum that saturates instead of wrapping.
template <typename C, Scope scope, uint rows, uint columns, uint inner, typename A, typename B>
CooperativeMatrixAccumulator<C, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<A, scope, rows, inner> a,
    CooperativeMatrixB<B, scope, inner, columns> b,
    CooperativeMatrixAccumulator<C, scope, rows, columns> c) {
    return detail::multiply_add_with<CooperativeMatrixOperandsSaturatingAccumulationKHRMask>(a, b, c);
}

}
}
