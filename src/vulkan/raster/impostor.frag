#version 460
// The identity of an impostor, for the camera.
#include "vulkan/raster/impostor_fragment.glsl"

layout(location = 0) out uint id;

void main() {
    test_fragment();
    id = identity;
}
