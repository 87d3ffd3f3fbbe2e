// Which fragments of a mesh are drawn. With VARIANT_CUTOUTS it tests alpha, and also culls back
// faces, since mirrored instances share a draw with others.
#ifndef VULKAN_RASTER_MESH_FRAGMENT_GLSL
#define VULKAN_RASTER_MESH_FRAGMENT_GLSL

#include "vulkan/shot/common.glsl"

#include "vulkan/models/atlas.glsl"
#include "vulkan/models/meshes.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1, component = 0) flat in uint first_id;
layout(location = 1, component = 1) flat in uint part;
layout(location = 2, component = 0) flat in float mipmap;
layout(location = 2, component = 1) flat in float faces;

void test_fragment() {
    if (IS(VARIANT_CUTOUTS)) {
        float threshold = cutout_threshold(part);
        if (faces == (gl_FrontFacing ? -1.0 : 1.0))
            discard;
        if (threshold > 0.0 && sample_atlas(PART(part).albedo, uv, mipmap).a < threshold)
            discard;
    }
}

#endif
