#version 460
// Fills the veils. A thread takes one texel, and follows one ray for all the pixels that read it.
#include "vulkan/shot/common.glsl"

#include "vulkan/raster/visibility.glsl"
#include "vulkan/weather/look.glsl"

layout(local_size_x = IMAGE_GROUP_SIDE, local_size_y = IMAGE_GROUP_SIDE) in;
layout(binding = BINDING_VEILS_STORAGE, rgba16f) uniform writeonly image2DArray veils;

const float LARGEST_STORED = 6e4;
const float ALIKE_RANGES = 0.1; // as a share of them

// The least and the greatest of the stored depths, among 16 of the pixels that read a texel.
vec2 depths_around(ivec2 corner, int pixels) {
    vec2 found = vec2(depth_at(corner));
    for (int k = 0; pixels > 1 && k < 16; k++) {
        ivec2 pixel = corner + (ivec2(k % 4, k / 4) - 1) * (pixels / 2);
        float depth = depth_at(clamp(pixel, ivec2(0), image_size() - 1));
        found = vec2(min(found.x, depth), max(found.y, depth));
    }
    return found;
}

// Clouds have no history, so they would tremble with the jitter.
view_ray steady_ray(ivec2 pixel) {
    return HAS(FEATURE_CURVED_LENS)
               ? camera_ray(pixel)
               : straight_ray(CAMERA_VIEW, vec2(pixel) + 0.5 + frame.weather.steadying);
}

void store(ivec2 texel, uint layer, vec4 value) {
    imageStore(veils, ivec3(texel, layer), clamp(value, -LARGEST_STORED, LARGEST_STORED));
}

void main() {
    int pixels = int(frame.weather.veil_pixels);
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 corner = texel * pixels;
    if (any(greaterThanEqual(corner, image_size())))
        return;
    view_ray one = steady_ray(corner);
    view_ray other = steady_ray(min(corner + pixels - 1, image_size() - 1));
    one = one.step == vec3(0.0) ? other : one;
    other = other.step == vec3(0.0) ? one : other;
    view_ray middle = view_ray(0.5 * (one.start + other.start), 0.5 * (one.step + other.step));
    middle.step = middle.step == vec3(0.0) ? frame.shot.ahead : middle.step;

    vec2 depths = depths_around(corner, pixels);
    stretch far = stretch(middle.start, normalize(middle.step),
                          -frame.shot.origin_depth * length(middle.step),
                          range_from_stored(middle, depths.x));
    // No ground is drawn past the sea's horizon.
    crossing sea = cross_sphere(far.start, far.along, frame.shot.sea_power);
    if (HAS(FEATURE_OCEAN) && sea.enter > far.near && depths.x == 0.0)
        far.far = sea.enter;
    stretch near = far;
    near.far = min(range_from_stored(middle, depths.y), far.far);
    bool are_apart =
        far.far - near.far > ALIKE_RANGES * (near.far - near.near) && !has_same_shafts(far, near);

    // Neighbours take turns along the ray, and so do a still's samples.
    ivec2 odd = (texel + ivec2(frame.weather.window_x, frame.weather.window_y)) & 1;
    float offset = fract(0.125 + 0.25 * float(2 * (odd.x ^ odd.y) + odd.y) +
                         GOLDEN_TURN * float(frame.shot.sample_index));
    cloud_ray clouds = cloud_ray_of(far, pixel_spread(), near.far, true);
    if (HAS(FEATURE_CLOUDS))
        march_clouds(clouds);

    vec4 under = cloud_light_in_air(far);
    vec2 sunlit;
    vec4 veil;
    for (int k = 0; k < 2; k++) {
        stretch ray = k == 0 ? far : near;
        cloud_sum sum = k == 0 ? clouds.far : clouds.near;
        if (k == 0 || are_apart)
            sunlit = vec2(sunlit_haze(ray, offset), sunlit.x);
        sunlit.y = k == 0 ? sunlit.x : sunlit.y;
        if (!HAS(FEATURE_CLOUDS))
            continue;
        if (k == 0 || clouds.near.through != clouds.far.through)
            veil = vec4(veil_light(ray, sum, shelter_of(under, sunlit.x)) * frame.shot.light_scale,
                        sum.through);
        store(texel, k == 0 ? VEIL_FAR : VEIL_NEAR, veil);
    }
    if (HAS(FEATURE_CLOUDS))
        store(texel, VEIL_SHELTER, vec4(under.rgb * frame.shot.light_scale, under.a));
    // Between the two, a pixel takes its share of what changes.
    float first = near.far;
    float last = min(far.far, near.far + max(near.far - near.near, 1.0));
    if (clouds.far.through < clouds.near.through) {
        first = clamp(clouds.first, near.far, far.far);
        last = clamp(clouds.last, first, far.far);
    }
    store(texel, VEIL_RANGES, vec4(vec2(first, last) * 1e-3, sunlit));
}
