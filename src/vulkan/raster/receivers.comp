#version 460
// Fills the first level of each cascade's pyramid from the points that the camera sees.
#include "vulkan/shot/common.glsl"
#include "vulkan/shot/cascades.glsl"
#include "vulkan/raster/occlusion.glsl"
#include "vulkan/shot/spheres.glsl"
#include "vulkan/raster/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Shading finds the ground's depth again, more exactly. It moves by less than this many pixels.
const float DEPTH_DOUBT = 2.0;

void mark_in(uint cascade, vec3 p, float footprint) {
    float texel = frame.views[cascade + 1u].size.z, metres = shadow_offset(texel, footprint) + DEPTH_DOUBT * footprint;
    vec4 clip = project(cascade + 1u, p);
    uvec4 level = pyramid_level(true, 0u);
    // The filter reaches a texel farther.
    float reach = metres / texel + 1.01, scale = 1.0 / float(1u << RECEIVER_SHIFT);
    ivec2 low = ivec2(clamp((clip.xy - reach) * scale, vec2(0.0), vec2(level.yz - 1u))), tile = low;
    ivec2 high = ivec2(clamp((clip.xy + reach) * scale, vec2(0.0), vec2(level.yz - 1u)));
    // With its low bits gone, a depth is mostly there already, and needs no atomic.
    uint depth = floatBitsToUint(max(clip.z - metres / SHADOW_RANGE, 0.0)) & 0xffff0000u;
    do {
        uint index = pyramid_index(level, cascade, tile);
        if (words_out(frame.hiz).at[index] > depth) atomicMin(words_out(frame.hiz).at[index], depth);
        tile = tile.x == high.x ? ivec2(low.x, tile.y + 1) : ivec2(tile.x + 1, tile.y);
    } while (tile.y <= high.y);
}

void mark(vec3 ray, float depth) {
    float footprint = depth * frame.views[0].size.z, share;
    vec3 p = ray * depth, doubt = normalize(ray) * (DEPTH_DOUBT * footprint);
    uint cascade = min(first_cascade(p), first_cascade(p - doubt));
    do {
        share = cascade_share(cascade, p + doubt);
        if (cascade < frame.cascade_count) mark_in(cascade, p, footprint);
    } while (++cascade < frame.cascade_count && share < 1.0);
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), ivec2(frame.views[0].size.xy) - 1);
    vec3 ray = pixel_ray(0u, vec2(pixel) + 0.5);
    float stored = depth_at(pixel), depth = NEAR_PLANE / stored, unused;
    if (stored > 0.0) mark(ray, depth);
    if (!HAS(FEATURE_OCEAN) || frame.sea.x <= 0.0) return;
    // The baked ground, which decides where water shows, can be well below a coarse mesh.
    vec2 sea = cross_sphere(ray, frame.sea.x);
    if (sea.y > 0.0 && (stored == 0.0 || sea.x < depth || height_of(ray * depth, unused) < frame.body.w + 4.0 + 64.0 * frame.sea.z * depth * frame.views[0].size.z))
        mark(ray, sea.x);
}
