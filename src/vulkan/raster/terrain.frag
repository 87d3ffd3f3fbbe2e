#version 460
// The identity of a chunk's triangle, for the camera.
#include "vulkan/raster/terrain_fragment.glsl"

layout(location = 0) out uint id;

void main() {
    test_fragment();
    id = first_id + gl_PrimitiveID;
}
