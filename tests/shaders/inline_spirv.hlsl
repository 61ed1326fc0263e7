template <uint N> using Word = vk::Literal<vk::integral_constant<uint, N> >;
template <typename T> using Pointer = vk::SpirvType</* OpTypePointer */ 32, 8, 8, Word<5349>, T>;
using Byte [[vk::ext_capability(/* StorageBuffer8BitAccess */ 4448)]] = vk::SpirvType</* OpTypeInt */ 21, 1, 1, Word<8>, Word<0> >;

struct Node {
    Pointer<Node> next;
    [[vk::ext_decorate(/* Offset */ 35, 16)]] float weights[2];
};

template <typename T, typename U> [[vk::ext_instruction(/* OpBitcast */ 124)]] T bitcast(U value);
template <typename T, typename U> [[vk::ext_instruction(/* OpUConvert */ 113)]] T resize(U value);
[[vk::ext_instruction(/* OpConstant */ 43)]] Byte byte([[vk::ext_literal]] uint value);
[[vk::ext_instruction(/* OpIAdd */ 128)]] Byte add(Byte a, Byte b);
[[vk::ext_instruction(/* OpLoad */ 61)]]
Node load(Pointer<Node> from, [[vk::ext_literal]] uint access = 2, [[vk::ext_literal]] uint alignment = 8);
[[vk::ext_instruction(/* OpStore */ 62)]]
void store(Pointer<Node> to, Node value, [[vk::ext_literal]] uint access = 2, [[vk::ext_literal]] uint alignment = 8);

[[vk::ext_builtin_input(/* NumWorkgroups */ 24)]] static const uint3 groups;
[[vk::ext_storage_class(/* Workgroup */ 4)]] static uint total;
[[vk::ext_decorate_string(/* UserSemantic */ 5635, "bytes")]] RWStructuredBuffer<Byte> bytes;
uint64_t head;

[numthreads(1, 1, 1)]
void main() {
    Pointer<Node> at = bitcast<Pointer<Node> >(head);
    for (uint index = 0; index < groups.x; index++) {
        Node node = load(at);
        node.weights[index & 1] += 1;
        store(at, node);
        at = node.next;
    }
    total = resize<uint>(bytes[0]);
    bytes[1] = add(resize<Byte>(total), byte(200));
}
