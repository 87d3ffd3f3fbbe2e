#version 460
// With FEATURE_CUTOUTS it also culls back faces, since mirrored instances share a draw with others.
#include "vulkan/shot/common.glsl"
#include "vulkan/props/props.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uvec2 identity;
layout(location = 2) flat in vec2 cutout;
layout(location = 0) out uint id;

void main() {
    if (HAS(FEATURE_CUTOUTS)) {
        float threshold = cutout_threshold(identity.y);
        if (cutout.y == (gl_FrontFacing ? -1.0 : 1.0)) discard;
        if (threshold > 0.0 && sample_atlas(PART(identity.y).albedo, uv, cutout.x).a < threshold) discard;
    }
    id = identity.x + gl_PrimitiveID;
}
