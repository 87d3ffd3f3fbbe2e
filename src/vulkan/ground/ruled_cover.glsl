// What generator 2's rules lay over the ground at a texel: materials, and shares of scatter.
#ifndef VULKAN_GROUND_RULED_COVER_GLSL
#define VULKAN_GROUND_RULED_COVER_GLSL

#include "vulkan/ground/tile.glsl"

struct ruled_cover {
    vec3 colour; // these two are multiplied by the share that the materials cover
    vec4 cover;
    float left;     // the share that they leave
    uvec2 textured; // the two materials with textures that have the largest shares
    vec2 textured_shares;
    uint canopies;       // a bit for each slot that the chunk has
    uvec4 canopy_shares; // a byte each
};

const ruled_cover NOT_RULED =
    ruled_cover(vec3(0.0), vec4(0.0), 1.0, uvec2(0u), vec2(0.0), 0u, uvec4(0u));

void add_ruled(inout ruled_cover c, layer_step s, float value) {
    float share = saturate(value);
    if (s.seed >= OUTPUT_CANOPY) {
        uint slot = s.seed - OUTPUT_CANOPY;
        c.canopies |= 1u << slot;
        c.canopy_shares |= uvec4(equal(uvec4(slot / 4u), uvec4(0u, 1u, 2u, 3u))) *
                           (uint(share * 255.0 + 0.5) << slot % 4u * 8u);
        return;
    }
    share *= s.x.a;
    vec3 colour = s.x.rgb;
    if (HAS(FEATURE_RULED_TEXTURES)) {
        uint material = GROUND_MATERIALS + s.seed - OUTPUT_MATERIAL;
        vec4 mean = frame.ground.ruled_means[min(s.seed - OUTPUT_MATERIAL, MATERIAL_SLOTS - 1u)];
        float weight = mean.w;
        colour = mix(colour, mean.rgb, weight);
        c.textured_shares *= 1.0 - share;
        bool first_is_less = c.textured_shares.x <= c.textured_shares.y;
        bool is_kept = share * weight > min(c.textured_shares.x, c.textured_shares.y);
        bvec2 replaced = bvec2(is_kept && first_is_less, is_kept && !first_is_less);
        c.textured = mix(c.textured, uvec2(material), replaced);
        c.textured_shares = mix(c.textured_shares, vec2(share), replaced);
    }
    c.colour = mix(c.colour, colour, share);
    c.cover = mix(c.cover, s.y, share);
    c.left *= 1.0 - share;
}

// As ground_types.h says.
uint pack_textured(ruled_cover c) {
    return c.textured.x | c.textured.y << 8u | packUnorm4x8(vec4(0.0, 0.0, c.textured_shares));
}

vec3 with_materials(ruled_cover c, vec3 colour, inout ground_kind kind, inout vec4 cover) {
    if (!HAS(FEATURE_LAYERS))
        return colour;
    cover = cover * c.left + c.cover;
    kind = ground_kind(kind.rock * c.left + c.cover[GROUND_ROCK],
                       kind.grass * c.left + c.cover[GROUND_GRASS]);
    return colour * c.left + c.colour;
}

float canopy_share(ruled_cover c, uint slot) {
    return float(byte_of(c.canopy_shares[slot / 4u], slot % 4u)) / 255.0;
}

#endif
