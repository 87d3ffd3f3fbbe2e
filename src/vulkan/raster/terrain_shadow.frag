#version 460
// The shadow of a chunk's triangle. A shadow map has no colour to write.
#include "vulkan/raster/terrain_fragment.glsl"

void main() {
    test_fragment();
}
