// Reading what either rasteriser drew.
layout(binding = BINDING_HARDWARE_IDS) uniform usampler2D hardware_ids;
layout(binding = BINDING_HARDWARE_DEPTH) uniform sampler2D hardware_depth;
layout(binding = BINDING_VISIBILITY) uniform usamplerBuffer visibility;

uvec2 key_at(ivec2 pixel) { return texelFetch(visibility, pixel.y * int(frame.views[0].size.x) + pixel.x).xy; }

// 0 where nothing was drawn.
float depth_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE)) return texelFetch(hardware_depth, pixel, 0).r;
    return uintBitsToFloat(key_at(pixel).y);
}

uint id_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE)) return texelFetch(hardware_ids, pixel, 0).r;
    return key_at(pixel).x;
}
