enum class Mode : uint { Flat, Lit = 4 };
struct Material { float3 albedo; float3 emission; Mode mode; };
struct Light { float weights[3]; };
namespace far { struct Light { float distance; }; }
