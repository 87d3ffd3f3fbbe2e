// Adding to the first level of a cascade's pyramid, which holds where shadows are looked up.
#ifndef VULKAN_RASTER_RECEIVERS_GLSL
#define VULKAN_RASTER_RECEIVERS_GLSL

#include "vulkan/raster/occlusion.glsl"
#include "vulkan/shot/camera.glsl"
#include "vulkan/shot/cascades.glsl"

const float FILTER_REACH = 1.01; // texels
// With its low bits gone, a depth is mostly there already, and needs no atomic.
const uint COARSE_DEPTH_BITS = 0xffff0000u;

bool cascade_holds(uint cascade, vec3 p, float margin) {
    gpu_sphere sphere = frame.shot.cascade_spheres[cascade];
    return distance(p, sphere.centre) < sphere.radius + margin;
}

void mark_sphere(uint cascade, vec3 centre, float radius) {
    vec4 clip = project(cascade_view(cascade), centre);
    uint depth = floatBitsToUint(max(clip.z - radius / SHADOW_RANGE, 0.0)) & COARSE_DEPTH_BITS;

    gpu_pyramid_level level = pyramid_level(true, 0u);
    float reach = radius / VIEW(cascade_view(cascade)).pixel_size + FILTER_REACH;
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

#endif
