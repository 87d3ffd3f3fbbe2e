#version 460
// Fills the first level of each cascade's pyramid from the points that the camera sees. A thread
// takes one pixel.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/occlusion.glsl"
#include "vulkan/raster/visibility.glsl"
#include "vulkan/shot/cascades.glsl"
#include "vulkan/shot/spheres.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;

// Shading finds the ground's depth again, more exactly. It moves by less than this many pixels.
const float DEPTH_DOUBT = 2.0;
const float FILTER_REACH = 1.01; // texels
// With its low bits gone, a depth is mostly there already, and needs no atomic.
const uint COARSE_DEPTH_BITS = 0xffff0000u;
// The baked ground, which decides where water shows, can be this far below a coarse mesh.
const float COAST_DOUBT_METRES = 4.0;
const float COAST_DOUBT_PIXEL_ERRORS = 64.0;

void mark_in(uint cascade, vec3 p, float footprint) {
    float texel = VIEW(cascade_view(cascade)).pixel_size;
    float metres = shadow_offset(texel, footprint) + DEPTH_DOUBT * footprint;
    vec4 clip = project(cascade_view(cascade), p);
    uint depth = floatBitsToUint(max(clip.z - metres / SHADOW_RANGE, 0.0)) & COARSE_DEPTH_BITS;

    gpu_pyramid_level level = pyramid_level(true, 0u);
    float reach = metres / texel + FILTER_REACH;
    float scale = 1.0 / float(1u << RECEIVER_SHIFT);
    vec2 last = vec2(level.width - 1u, level.height - 1u);
    ivec2 low = ivec2(clamp((clip.xy - reach) * scale, vec2(0.0), last));
    ivec2 high = ivec2(clamp((clip.xy + reach) * scale, vec2(0.0), last));
    words_out pyramids = words_out(frame.raster.pyramids);
    ivec2 tile = low;
    do {
        uint index = pyramid_index(level, cascade, tile);
        if (pyramids.at[index] > depth)
            atomicMin(pyramids.at[index], depth);
        tile = next_in_rectangle(tile, low, high);
    } while (tile.y <= high.y);
}

// In every cascade that shading may read for the point.
void mark(vec3 ray, float depth) {
    float footprint = footprint_at(depth);
    vec3 p = ray * depth;
    vec3 doubt = normalize(ray) * (DEPTH_DOUBT * footprint);
    uint cascade = min(first_cascade(p), first_cascade(p - doubt));
    float share;
    do {
        share = cascade_share(cascade, p + doubt);
        if (cascade < frame.shot.cascade_count)
            mark_in(cascade, p, footprint);
        cascade++;
    } while (cascade < frame.shot.cascade_count && share < 1.0);
}

bool may_be_flooded(vec3 ray, float depth) {
    float doubt =
        COAST_DOUBT_PIXEL_ERRORS * frame.shot.pixel_error * depth * VIEW(CAMERA_VIEW).pixel_size;
    return height_at(ray * depth) < frame.shot.sea_level + COAST_DOUBT_METRES + doubt;
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), image_size() - 1);
    vec3 ray = pixel_ray(CAMERA_VIEW, vec2(pixel) + 0.5);
    float stored = depth_at(pixel);
    float depth = NEAR_PLANE / stored;
    if (stored > 0.0)
        mark(ray, depth);
    if (!HAS(FEATURE_OCEAN) || frame.shot.sea_power <= 0.0)
        return;
    crossing sea = cross_sphere(ray, frame.shot.sea_power);
    if (sea.leave > 0.0 && (stored == 0.0 || sea.enter < depth || may_be_flooded(ray, depth)))
        mark(ray, sea.enter);
}
