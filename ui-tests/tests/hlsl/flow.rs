// Statements out of place.

use hlsl::hlsl;

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id > 0) break;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        switch (id) { case 0: continue; }
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        switch (id) { case 1: break; case 1: break; }
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        switch (id) { case id: break; }
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        return id;
    }
});

const _: &[u32] = hlsl!(stage = fragment, {
    float4 main(float2 uv : UV) : SV_Target {
        return;
    }
});

const _: &[u32] = hlsl!(stage = compute, {
    [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {
        if (id > 0) discard;
    }
});

fn main() {}
