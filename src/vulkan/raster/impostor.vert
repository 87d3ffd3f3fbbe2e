#version 460
// A corner of the rectangle of pixels that an impostor may cover.
#include "vulkan/shot/common.glsl"

#include "vulkan/props/impostor.glsl"
#include "vulkan/raster/hardware_props.glsl"

layout(location = 0) flat out uint identity;
layout(location = 1) flat out uint part;
layout(location = 2) flat out ivec2 card_corner;
layout(location = 3) flat out vec3 card_centre;
layout(location = 4) flat out mat3 to_card;

const float ANY_DEPTH = 0.5; // the fragment shader gives the true one

void main() {
    gpu_binned_instance drawn = drawn_instance();
    uint own_part = CLUSTER(drawn.cluster).part;
    instance i = load_instance(drawn.cluster, drawn.index);
    rectangle covered = impostor_rectangle(own_part, i, drawn_view());
    float x = (gl_VertexIndex & 1) != 0 ? covered.high.x : covered.low.x;
    float y = gl_VertexIndex > 1 ? covered.high.y : covered.low.y;
    gl_Position = to_clip(vec4(floor(vec2(x, y) + 0.5), ANY_DEPTH, 1.0));

    impostor card = load_impostor(own_part, i);
    identity = triangle_id(drawn.cluster, drawn.index, push.first_triangle);
    part = own_part;
    card_corner = card.corner;
    card_centre = card.centre;
    to_card = card.to_card;
}
