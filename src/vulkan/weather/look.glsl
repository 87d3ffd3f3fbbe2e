// All the weather along one ray: its clouds, and the shadows in its haze.
#ifndef VULKAN_WEATHER_LOOK_GLSL
#define VULKAN_WEATHER_LOOK_GLSL

#include "vulkan/horizon/horizon.glsl"
#include "vulkan/weather/cloud_march.glsl"
#include "vulkan/weather/haze.glsl"

const int SHAFT_SAMPLES = 6;
const float SHAFT_HEIGHT = 0.15; // in a layer, where its clouds are widest
const float MOUNTAIN_SHADE = 0.9;
const int FOG_SHADOW_SAMPLES = 3;

// Where a ray's fog scatters most of its light; or else its air under the clouds.
vec2 ranges_of_shafts(stretch ray, out bool is_fog) {
    const float FOG_SEEN = 2.0; // optical depths
    gpu_fog fog = frame.weather.fogs[0];
    is_fog = HAS(FEATURE_FOG) && fog.extinction > 0.0;
    if (is_fog) {
        vec4 t = fog_ranges(fog, ray);
        float start = mix(t.x, min(t.y, t.x + 4.0 * FOG_SEEN / fog.extinction), 0.35);
        vec2 seen = vec2(start, min(t.w, start + min(FOG_SEEN / fog.extinction, SHELTERED_AIR)));
        is_fog = t.w > t.x;
        if (is_fog)
            return seen;
    }
    return HAS(FEATURE_CLOUDS) ? ranges_under_clouds(ray) : vec2(0.0);
}

// The mean of the sun's beam past the lowest clouds, along part of a ray. Each cloud is taken to be
// flat.
float shafts_between(stretch ray, vec2 t, float offset) {
    gpu_cloud_layer layer = frame.weather.layers[0];
    vec3 feet[2];
    float slant, under = 0.0;
    [[unroll]] for (int k = 0; k < 2; k++) {
        vec3 p = ray.start + ray.along * t[k];
        vec3 up = up_at(p);
        float rise = layer.base + SHAFT_HEIGHT * layer.depth - fine_height_at(p);
        slant = 1.0 / max(dot(up, frame.shot.sun), 2.0 * LEAST_SUN_COSINE);
        feet[k] = p + frame.shot.sun * range_up_to(max(rise, 0.0), dot(up, frame.shot.sun)) -
                  up * (SHAFT_HEIGHT * layer.depth);
        under += 0.5 * saturate(1.0 + rise / (0.6 * layer.depth));
    }
    vec3 middle = mix(feet[0], feet[1], 0.3);
    float footprint =
        max(footprint_of(middle), 0.25 * distance(feet[0], feet[1]) / float(SHAFT_SAMPLES));
    cloud_region region = region_at(layer, middle, up_at(middle), footprint);
    float shaded = 0.0;
    [[unroll]] for (int k = 0; k < SHAFT_SAMPLES; k++) {
        float share = (float(k) + offset) / float(SHAFT_SAMPLES);
        cloud_column column =
            column_at(layer, region, mix(feet[0], feet[1], share * (0.5 + 0.5 * share)), footprint);
        shaded += column.fill * cloud_density(column.height, SHAFT_HEIGHT * layer.depth);
    }
    return 1.0 - shaded / float(SHAFT_SAMPLES) * under *
                     (1.0 - exp(-BEAM_LOSS * slant * usual_optical_depth(layer, region)));
}

// Whether the second ray, which is the shorter, has all of the first one's shafts.
bool has_same_shafts(stretch far, stretch near) {
    bool is_fog;
    return ranges_of_shafts(far, is_fog).y <= near.far;
}

// The share of the haze that the sun reaches. `offset` moves the samples, from 0 to 1.
float sunlit_haze(stretch ray, float offset) {
    bool is_fog;
    vec2 t = ranges_of_shafts(ray, is_fog);
    if (t.y <= t.x)
        return 1.0;
    float past_clouds = HAS(FEATURE_CLOUDS) ? shafts_between(ray, t, offset) : 1.0;
    if (HAS(FEATURE_CLOUDS) && frame.weather.layer_count > 1u) {
        vec3 p = ray.start + ray.along * mix(t.x, t.y, 0.3);
        float height = fine_height_at(p);
        past_clouds *=
            under_clouds(daylight_at(p, height), 1u, p, height, 0, footprint_of(p)).cloud_shadow;
    }
    if (!HAS(FEATURE_SHADOWS) || !is_fog)
        return past_clouds;
    float past_ground = 0.0;
    for (int k = 0; k < FOG_SHADOW_SAMPLES; k++) {
        float share = (float(k) + offset) / float(FOG_SHADOW_SAMPLES);
        past_ground +=
            sun_in_air(ray.start + ray.along * mix(t.x, t.y, share * (0.5 + 0.5 * share)));
    }
    return past_clouds * past_ground / float(FOG_SHADOW_SAMPLES);
}

// The light that clouds put before all else on a ray, with the haze that is before them.
vec3 veil_light(stretch ray, cloud_sum clouds, shelter over) {
    if (clouds.through == 1.0)
        return vec3(0.0);
    ray.far = clouds.range;
    // Mountains shade clouds, though light spreads into those shadows.
    if (HAS(FEATURE_SHADOWS))
        clouds.light -=
            clouds.of_sun * (MOUNTAIN_SHADE * (1.0 - sun_in_air(ray.start + ray.along * ray.far)));
    return with_veil(no_haze(), haze_along(ray, over), clouds.light, clouds.through).light;
}

float pixel_spread() {
    return VIEW(CAMERA_VIEW).pixel_size * float(max(frame.weather.veil_pixels, 1u));
}

// For a ray that is no pixel's.
haze all_along(stretch ray) {
    float sunlit = HAS(FEATURE_CLOUDS) || HAS(FEATURE_FOG) ? sunlit_haze(ray, 0.5) : 1.0;
    shelter over = shelter_of(cloud_light_in_air(ray), sunlit);
    haze whole = haze_along(ray, over);
    if (!HAS(FEATURE_CLOUDS))
        return whole;
    cloud_ray clouds = cloud_ray_of(ray, pixel_spread(), ray.far, true);
    march_clouds(clouds);
    return haze(veil_light(ray, clouds.far, over) + whole.light * clouds.far.through,
                whole.through * clouds.far.through);
}

// Only the share that gets through.
vec3 through_all(stretch ray) {
    vec3 through = haze_along(ray, no_shelter()).through;
    if (!HAS(FEATURE_CLOUDS))
        return through;
    cloud_ray clouds = cloud_ray_of(ray, pixel_spread(), ray.far, false);
    march_clouds(clouds);
    return through * clouds.far.through;
}

#endif
