#version 460
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/hardware.glsl"
#include "vulkan/props/props.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uvec2 identity; // of the LOD's first triangle, and the part
layout(location = 2) flat out vec2 cutout;    // the mipmap, and which faces are drawn

// push.count is the LOD's first triangle.
void main() {
    uvec2 drawn = drawn_instance();
    uint part = CLUSTER(drawn.x).part;
    instance i = load_instance(drawn.x, drawn.y);
    gl_Position = to_clip(project(drawn_view(), place(i, mesh_position(gl_VertexIndex))));
    identity = uvec2(triangle_id(drawn.x, drawn.y, push.count), part);
    uv = cutout = vec2(0.0);
    if (!HAS(FEATURE_CUTOUTS)) return;
    bool two_sided = HAS(FEATURE_SHADOW_PASS) || (PART(part).flags & PART_TWO_SIDED) != 0u;
    uv = mesh_uv(gl_VertexIndex);
    cutout = vec2(cutout_lod(part, i, drawn_view()), two_sided ? 0.0 : sign(determinant(i.axes)));
}
