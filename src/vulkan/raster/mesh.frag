#version 460
// The identity of a mesh's triangle, for the camera.
#include "vulkan/raster/mesh_fragment.glsl"

layout(location = 0) out uint id;

void main() {
    test_fragment();
    id = first_id + gl_PrimitiveID;
}
