#version 460
// The shadow of an impostor. A shadow map has no colour to write.
#include "vulkan/raster/impostor_fragment.glsl"

void main() {
    test_fragment();
}
