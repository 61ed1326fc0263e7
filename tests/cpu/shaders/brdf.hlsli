static const float PI = 3.14159265;

/// The distribution of normals.
float ggx(float roughness, float3 halfway) {
    float a2 = pow(roughness, 4), d = halfway.z * halfway.z * (a2 - 1) + 1;
    return a2 / (PI * d * d);
}

float3 fresnel(float3 f0, float cosine) { return f0 + (1 - f0) * pow(1 - cosine, 5); }
