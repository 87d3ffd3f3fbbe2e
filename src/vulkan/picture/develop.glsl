// From radiance to colour: exposure, tone mapping and dither.
#ifndef VULKAN_PICTURE_DEVELOP_GLSL
#define VULKAN_PICTURE_DEVELOP_GLSL

#include "vulkan/picture/outputs.glsl"

// The toe darkens what is near black by TOE_START / TOE_END.
const float TOE_START = 0.03;
const float TOE_END = 0.05;
// An eye sees into shade, so light under about SHADE_FOOT is lifted by a square root.
const float SHADE_FOOT = 0.045;
const float DARKEST_SHADE = 0.0015;

// The shoulder is a hyperbola that leaves the straight line at SHOULDER, with its slope, and tends
// to 1.
const float SHOULDER = 0.45;
const float SHOULDER_SCALE = (1.0 - SHOULDER) * (1.0 - SHOULDER);
const float SHOULDER_SHIFT = 1.0 - 2.0 * SHOULDER;
const float HUE_KEPT = 0.5;
const float BLEACHING = 0.3;

// Ordered noise of under a step hides banding in the sky, and leaves black black.
const vec2 R2_SEQUENCE = vec2(0.7548777, 0.5698403);
const float DITHER = 0.9 / 255.0;

// At night, luminance past the knee is taken by its logarithm, so that lamps and moonlit ground
// show together. Where the eye's rods would take over, colours fade toward blue.
const float NIGHT_KNEE = 0.16;
const float NIGHT_FOOT = 0.03; // under which the darks are lifted, by this power:
const float NIGHT_LIFT = 0.55;
const float DARKEST_LIFTED = 5e-5;
const vec2 ROD_LUX = vec2(0.3, 0.01); // on white ground
const float ROD_SHARE = 0.6;
const vec3 ROD_HUE = vec3(0.72, 0.99, 1.9);

vec3 exposed_at_night(vec3 light) {
    float share = frame.picture.night_share;
    float own = luminance(light);
    float rods = ROD_SHARE * share * ramp(log(ROD_LUX), log(own / frame.shot.per_lux + 1e-9));
    float knees = own * frame.picture.exposure * share / NIGHT_KNEE;
    float squeeze = knees > 1e-3 ? log(1.0 + knees) / knees : 1.0;
    squeeze *=
        pow(1.0 + NIGHT_FOOT / (own * frame.picture.exposure + DARKEST_LIFTED), NIGHT_LIFT * share);
    return mix(light, ROD_HUE * own, rods) * (frame.picture.exposure * squeeze);
}

// Straight through the mid tones, with a slight toe, and a shoulder that bleaches toward white.
vec3 tone_map(vec3 c) {
    vec3 toe = (c + TOE_START) / (c + TOE_END);
    if (HAS(FEATURE_ATMOSPHERE) || HAS(FEATURE_REGOLITH))
        toe *= sqrt(1.0 + SHADE_FOOT / (luminance(c) + DARKEST_SHADE));
    c *= HAS(FEATURE_NIGHT) ? mix(toe, vec3(1.0), frame.picture.night_share) : toe;
    float peak = max(c.r, max(c.g, c.b));
    vec3 by_channel =
        mix(c, 1.0 - SHOULDER_SCALE / (c + SHOULDER_SHIFT), greaterThan(c, vec3(SHOULDER)));
    float mapped_peak = max(by_channel.r, max(by_channel.g, by_channel.b));
    vec3 same_hue = c * (mapped_peak / max(peak, 1e-9));
    return mix(by_channel, same_hue, HUE_KEPT / (1.0 + BLEACHING * peak));
}

// `unsteady` is the share of the pixel that does not move as its depth does. For temporal
// antialiasing, it takes the place of alpha.
void develop(ivec2 pixel, vec3 light, float unsteady) {
    uvec2 in_whole = uvec2(pixel) + uvec2(frame.picture.window_x, frame.picture.window_y);
    float noise = fract(dot(vec2(in_whole), R2_SEQUENCE)) - 0.5;
    vec3 exposed = HAS(FEATURE_NIGHT) ? exposed_at_night(light) : light * frame.picture.exposure;
    vec3 colour = srgb_from_linear(tone_map(exposed)) + noise * DITHER;
    float alpha = (HAS(FEATURE_CLOUDS) || HAS(FEATURE_GLINTS)) && frame.picture.is_temporal != 0u
                      ? 1.0 - unsteady
                      : 1.0;
    words_out(frame.picture.colour).at[output_index(pixel)] = packUnorm4x8(vec4(colour, alpha));
}

#endif
