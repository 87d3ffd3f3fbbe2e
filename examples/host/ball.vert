#version 460
#include "ball.glsl"

layout(location = 0) out vec3 normal;

void main() {
    int square = gl_VertexIndex / 6, corner = gl_VertexIndex % 3 + gl_VertexIndex % 6 / 3;
    vec2 angles = vec2(square % 32 + corner % 2, square / 32 + corner / 2) * radians(360.0 / 32.0);
    normal = vec3(sin(angles.y) * vec2(cos(angles.x), sin(angles.x)), cos(angles.y));
    gl_Position = matrix * vec4(normal, 1.0);
}
