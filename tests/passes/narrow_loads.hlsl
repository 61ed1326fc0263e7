// flags: -T cs_6_0
// Only the parts that are used are loaded, and from writable memory before it changes.
struct Scene { uint lights[100]; uint count; };
ConstantBuffer<Scene> scene;
RWStructuredBuffer<Scene> scenes;

Scene current() { return scene; }

[numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Scene copy = current(), old = scenes[0];
    scenes[0].count = copy.lights[id];
    scenes[1].count = old.count;
}
