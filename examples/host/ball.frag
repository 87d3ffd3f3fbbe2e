#version 460
#include "ball.glsl"

layout(binding = 0) uniform sampler2DArray shadow_maps;
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    // From a little off the surface, so that the ball does not shade itself.
    vec3 place = vec4(normal * 1.1, 1.0) * to_shadow;
    bool lit =
        cascade < 0.0 || texture(shadow_maps, vec3(place.xy * 0.5 + 0.5, cascade)).r <= place.z;
    colour = vec4(
        vec3(0.9, 0.02, 0.02) * (0.15 + (lit ? max(dot(normalize(normal), sun), 0.0) : 0.0)), 1.0);
}
