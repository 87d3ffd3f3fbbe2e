// Reading what either rasteriser drew.
layout(binding = BINDING_HARDWARE_IDS) uniform usampler2D hardware_ids;
layout(binding = BINDING_HARDWARE_DEPTH) uniform sampler2D hardware_depth;

// 0 where nothing was drawn.
float depth_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE)) return texelFetch(hardware_depth, pixel, 0).r;
    return floats(frame.visibility).at[2u * (uint(pixel.y) * uint(frame.views[0].size.x) + uint(pixel.x)) + 1u];
}

uint id_at(ivec2 pixel) {
    if (HAS(FEATURE_HARDWARE)) return texelFetch(hardware_ids, pixel, 0).r;
    return words(frame.visibility).at[2u * (uint(pixel.y) * uint(frame.views[0].size.x) + uint(pixel.x))];
}
