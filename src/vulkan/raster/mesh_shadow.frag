#version 460
// The shadow of a mesh's triangle. A shadow map has no colour to write.
#include "vulkan/raster/mesh_fragment.glsl"

void main() {
    test_fragment();
}
