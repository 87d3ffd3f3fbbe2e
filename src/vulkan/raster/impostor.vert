#version 460
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/hardware.glsl"
#include "vulkan/props/props.glsl"

layout(location = 0) flat out uvec4 facts; // identity, part, and the view's corner
layout(location = 1) flat out vec3 centre;
layout(location = 2) flat out mat3 to_card;

void main() {
    uvec2 drawn = drawn_instance();
    uint part = CLUSTER(drawn.x).part;
    instance i = load_instance(drawn.x, drawn.y);
    vec4 rectangle = floor(impostor_rectangle(part, i, drawn_view()) + 0.5);
    gl_Position = to_clip(vec4((gl_VertexIndex & 1) != 0 ? rectangle.z : rectangle.x, gl_VertexIndex > 1 ? rectangle.w : rectangle.y, 0.5, 1.0));
    impostor card = load_impostor(part, i, drawn_view());
    facts = uvec4(triangle_id(drawn.x, drawn.y, push.count), part, card.corner);
    centre = card.centre;
    to_card = card.to_card;
}
