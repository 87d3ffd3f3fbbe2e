#version 460
// A vertex of an instance's mesh.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/hardware_props.glsl"

// Scalars share a location, since each one costs the hardware a slot for every vertex.
layout(location = 0) out vec2 uv;
layout(location = 1, component = 0) flat out uint first_id; // of the LOD's first triangle
layout(location = 1, component = 1) flat out uint part;
layout(location = 2, component = 0) flat out float mipmap;
layout(location = 2, component = 1) flat out float faces; // as drawn_faces() gives

void main() {
    gpu_binned_instance drawn = drawn_instance();
    uint own_part = CLUSTER(drawn.cluster).part;
    instance i = load_instance(drawn.cluster, drawn.index);
    gl_Position = to_clip(project_vertex(drawn_view(), i, gl_VertexIndex));
    first_id = triangle_id(drawn.cluster, drawn.index, push.first_triangle);
    part = own_part;
    uv = vec2(0.0);
    mipmap = 0.0;
    faces = 0.0;
    if (IS(VARIANT_CUTOUTS)) {
        uv = mesh_uv(gl_VertexIndex);
        mipmap = cutout_lod(own_part, i, drawn_view());
        faces = drawn_faces(own_part, i);
    }
}
