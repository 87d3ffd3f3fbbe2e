// The last stage of a pixel's light: the air, the fog and the clouds before it.
#ifndef VULKAN_WEATHER_VEILS_GLSL
#define VULKAN_WEATHER_VEILS_GLSL

#include "vulkan/weather/haze.glsl"

layout(binding = BINDING_VEILS) uniform sampler2DArray veils;

// `place` is in texels.
vec4 veil_at(vec2 place, uint layer) {
    return textureLod(veils, vec3(place / vec2(textureSize(veils, 0).xy), layer), 0.0);
}

// What lies between the eye and what it sees. The clouds are put before the haze.
struct weather_before {
    haze air, clouds;
};

vec3 through_weather(vec3 light, weather_before weather) {
    light = light * weather.air.through + weather.air.light;
    return HAS(FEATURE_CLOUDS) ? light * weather.clouds.through + weather.clouds.light : light;
}

weather_before weather_at(ivec2 pixel, seen s) {
    stretch ray = stretch(s.ray.start, s.along, s.eye_range, range_to_true_ground(s));
    vec4 veil = vec4(0.0, 0.0, 0.0, 1.0);
    shelter over = no_shelter();
    if (HAS(FEATURE_CLOUDS) || HAS(FEATURE_FOG)) {
        vec2 place = (vec2(pixel) + 0.5) / float(frame.weather.veil_pixels);
        vec2 ranges = veil_at(place, VEIL_RANGES).xy;
        float share =
            saturate((min(s.range * 1e-3, 1e5) - ranges.x) / max(ranges.y - ranges.x, 1e-6));
        // Read between texels, this is the mean of four that took their samples in turn.
        vec2 texels = ceil(vec2(image_size()) / float(frame.weather.veil_pixels));
        vec2 corner = min(max(round(place - 0.25), 1.0), texels - 1.0);
        over.sun = between(veil_at(corner, VEIL_RANGES).zw, share);
        if (HAS(FEATURE_CLOUDS)) {
            veil = mix(veil_at(place, VEIL_NEAR), veil_at(place, VEIL_FAR), share);
            over = shelter_of(
                veil_at(place, VEIL_SHELTER) / vec4(vec3(frame.shot.light_scale), 1.0), over.sun);
        }
    }
    return weather_before(veil.a > 0.0 ? haze_along(ray, over) : no_haze(),
                          haze(veil.rgb / frame.shot.light_scale, veil.aaa));
}

#endif
