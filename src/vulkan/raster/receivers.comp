#version 460
// Fills the first level of each cascade's pyramid from the points that the camera sees. A thread
// takes one pixel.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/receivers.glsl"
#include "vulkan/raster/visibility.glsl"
#include "vulkan/shot/spheres.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;

// Shading finds the ground's depth again, more exactly. It moves by less than this many pixels.
const float DEPTH_DOUBT = 2.0;
// The baked ground, which decides where water shows, can be this far below a coarse mesh.
const float COAST_DOUBT_METRES = 4.0;
const float COAST_DOUBT_PIXEL_ERRORS = 64.0;

void mark_in(uint cascade, vec3 p, float footprint) {
    float texel = VIEW(cascade_view(cascade)).pixel_size;
    mark_sphere(cascade, p, shadow_offset(texel, footprint) + DEPTH_DOUBT * footprint);
}

// In every cascade that shading may read for the point.
void mark(view_ray ray, float past_origin) {
    float footprint = footprint_at(frame.shot.origin_depth + past_origin);
    vec3 p = point_on(ray, past_origin);
    vec3 doubt = normalize(ray.step) * (DEPTH_DOUBT * footprint);
    uint cascade = min(first_cascade(p + doubt), first_cascade(p - doubt));
    float share;
    do {
        share = min(cascade_share(cascade, p + doubt), cascade_share(cascade, p - doubt));
        if (cascade < frame.shot.cascade_count && cascade_holds(cascade, p, length(doubt)))
            mark_in(cascade, p, footprint);
        cascade++;
    } while (cascade < frame.shot.cascade_count && share < 1.0);
}

bool may_be_flooded(view_ray ray, float past_origin) {
    float footprint = footprint_at(frame.shot.origin_depth + past_origin);
    float doubt =
        COAST_DOUBT_METRES + COAST_DOUBT_PIXEL_ERRORS * frame.shot.pixel_error * footprint;
    return height_at(point_on(ray, past_origin)) < frame.shot.sea_level + doubt;
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), image_size() - 1);
    view_ray ray = camera_ray(pixel);
    float stored = depth_at(pixel);
    float past_origin = depth_from_stored(stored) - frame.shot.origin_depth;
    if (stored > 0.0 && !IS(VARIANT_SEA_ONLY))
        mark(ray, past_origin);
    if (!HAS(FEATURE_OCEAN) || frame.shot.eye_is_under_water != 0u || ray.step == vec3(0.0))
        return;
    crossing sea = cross_sphere(ray.start, ray.step, frame.shot.sea_power);
    if (sea.leave > -frame.shot.origin_depth &&
        (stored == 0.0 || sea.enter < past_origin || may_be_flooded(ray, past_origin)))
        mark(ray, sea.enter);
}
