// Which fragments of an impostor are drawn, and their depths, from its baked shape.
#ifndef VULKAN_RASTER_IMPOSTOR_FRAGMENT_GLSL
#define VULKAN_RASTER_IMPOSTOR_FRAGMENT_GLSL

#include "vulkan/shot/common.glsl"

PUSH_CONSTANTS(draw_props_push);
#include "vulkan/props/impostor.glsl"
#include "vulkan/raster/hardware.glsl"

layout(location = 0) flat in uint identity;
layout(location = 1) flat in uint part;
layout(location = 2) flat in ivec2 card_corner;
layout(location = 3) flat in vec3 card_centre;
layout(location = 4) flat in mat3 to_card;

void test_fragment() {
    impostor card = impostor(to_card, card_centre, card_corner);
    float depth =
        impostor_depth(card, PART(part).impostor_shape, drawn_view(), ivec2(gl_FragCoord.xy));
    if (depth == 0.0)
        discard;
    gl_FragDepth = depth;
}

#endif
