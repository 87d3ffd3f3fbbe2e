// Pyramids of the farthest depth that matters. The camera's holds what is drawn already. A
// cascade's holds the points that the camera sees, and a caster behind them all shades nothing.

uvec4 pyramid_level(bool of_cascade, uint number) { return frame.hiz_levels[(of_cascade ? HIZ_LEVELS : 0u) + number]; }

uint pyramid_index(uvec4 level, uint cascade, ivec2 texel) { return level.x + (cascade * level.z + uint(texel.y)) * level.y + uint(texel.x); }

// Whether nothing as near as `nearest` can matter in the pixels from `low` to `high`.
bool is_occluded(uint view, ivec2 low, ivec2 high, float nearest) {
    bool shadow = HAS(FEATURE_SHADOW_PASS), occluded;
    int extent = max(high.x - low.x, high.y - low.y), first_shift = int(shadow ? RECEIVER_SHIFT : HIZ_SHIFT);
    int number = min(max(findMSB(extent) - first_shift, 0) >> 1, int(HIZ_LEVELS) - 1);
    uvec4 level = pyramid_level(shadow, uint(number));
    low >>= 2 * number + first_shift, high >>= 2 * number + first_shift;
    ivec2 p = low;
    // The margin covers rounding.
    do {
        occluded = floats(frame.hiz).at[pyramid_index(level, shadow ? view - 1u : 0u, p)] > nearest * 1.0002;
        p = p.x == high.x ? ivec2(low.x, p.y + 1) : ivec2(p.x + 1, p.y);
    } while (occluded && p.y <= high.y);
    return occluded;
}
