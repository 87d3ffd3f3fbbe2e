#version 460
// All shading, once a pixel, from the visibility buffer. Each stage is in its own part's folder.
#include "vulkan/shot/common.glsl"

#include "vulkan/air/shade_air.glsl"
#include "vulkan/light/reflectance.glsl"
#include "vulkan/light/shadows.glsl"
#include "vulkan/picture/develop.glsl"
#include "vulkan/picture/outputs.glsl"
#include "vulkan/picture/seen.glsl"
#include "vulkan/water/shade_water.glsl"

layout(local_size_x = SHADE_GROUP_WIDTH, local_size_y = SHADE_GROUP_HEIGHT) in;

void main() {
    // Threads past the edge shade its last pixel, and leave only before they write. That keeps the
    // uniforms outside any branch.
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), image_size() - 1);

    seen s = sky_at(pixel);
    surface found;
    found.caster = NO_NODE;
    if (is_covered(pixel))
        found = surface_at(pixel, s); // ground, props
    float to_water = water_range(s);
    s.sunlit = sunlit_share(s, found, to_water); // horizon, light
    if (s.ids.x != ID_SKY)
        s.light = lit(found, s);                                           // light
    s = with_water(s, to_water, found.caster);                             // water
    vec3 light = eye_is_under_water() ? through_water(s) : through_air(s); // water, air

    s.sunlit = is_turned_from_sun(s, found) ? 0.0 : s.sunlit;
    if (!has_ray(s)) {
        s = sky_at(pixel);
        light = vec3(0.0);
    }

    if (pixel != ivec2(gl_GlobalInvocationID.xy))
        return;
    write_geometry(pixel, s);
    light = write_radiance(pixel, light);
    develop(pixel, light);
}
