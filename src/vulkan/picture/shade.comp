#version 460
// All shading, once a pixel, from the visibility buffer.
#include "vulkan/shot/common.glsl"
#include "vulkan/raster/visibility.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// How many pixels a point with weights `w` is from its triangle's nearest edge.
float edge_pixels(vec3 a, vec3 b, vec3 c, vec3 w) {
    vec4 pa = project(0u, a), pb = project(0u, b), pc = project(0u, c);
    vec2 u = pb.xy / pb.w - pa.xy / pa.w, v = pc.xy / pc.w - pa.xy / pa.w;
    vec3 away = w * abs(u.x * v.y - u.y * v.x) / vec3(length(v - u), length(v), length(u));
    return min(away.x, min(away.y, away.z));
}

// The weights of a triangle's corners where a ray from the eye meets its plane.
vec3 weights_on(vec3 a, vec3 u, vec3 v, vec3 ray) {
    // Measured from the ray's closest approach to the triangle, where floats are small.
    vec3 from = ray * (dot(a, ray) / dot(ray, ray)) - a;
    float volume = dot(ray, cross(u, v));
    vec2 w = vec2(dot(ray, cross(from, v)), dot(ray, cross(u, from))) / (abs(volume) > 1e-30 ? volume : 1e-30);
    return vec3(1.0 - w.x - w.y, w);
}

// Snapping can put a pixel just outside its triangle, and far outside one seen edge on.
vec3 inside_triangle(vec3 w) {
    w = clamp(w, 0.0, 2.0);
    return w / max(w.x + w.y + w.z, 1e-9);
}

#include "vulkan/air/shade_air.glsl"
#include "vulkan/light/shade_light.glsl"
#include "vulkan/props/shade_props.glsl"
#include "vulkan/ground/shade_ground.glsl"
#include "vulkan/water/shade_water.glsl"

const uint OUTPUT_DEPTH = 2u; // as TRL_OUTPUT_DEPTH
const uint ID_GROUND = 1u, ID_WATER = 2u, SHOW_LODS = 1u, SHOW_WIREFRAME = 2u;
const float NOTHING = 1e30;

// Straight through the mid tones, with a slight toe, and a shoulder that bleaches toward white.
vec3 tone_map(vec3 c) {
    // From high up everything is seen through haze, and a longer toe restores its contrast.
    float high = HAS(FEATURE_ATMOSPHERE) ? smoothstep(2e3, 4e4, frame.sun.w) : 0.0;
    c *= (c + 0.03) / (c + 0.05 + 0.13 * high) * (1.0 + 0.2 * high);
    float peak = max(c.r, max(c.g, c.b));
    vec3 each = mix(c, 1.0 - 0.3025 / (c + 0.1), greaterThan(c, vec3(0.45)));
    return mix(each, c * (max(each.r, max(each.g, each.b)) / max(peak, 1e-9)), 0.5 / (1.0 + 0.3 * peak));
}

// The distance to the water along the ray, or NOTHING. Far away, the mesh is too coarse to say
// where the coast is, so the ground's baked height decides.
float water_range(vec3 along, float range, uint kind, float height) {
    if (!HAS(FEATURE_OCEAN) || frame.sea.x <= 0.0) return NOTHING;
    vec2 sea = cross_sphere(along, frame.sea.x);
    if (kind == ID_GROUND && height < frame.body.w) return sea.y > 0.0 ? sea.x : range;
    return sea.y > 0.0 && (kind == ID_GROUND ? sea.y : sea.x) <= range ? sea.x : NOTHING;
}

vec3 radiance_at(ivec2 pixel, out float depth, out uvec3 ids) {
    vec2 centre = vec2(pixel) + 0.5, mark = vec2(0.0, 9.0);
    vec3 ray = pixel_ray(0u, centre), along = normalize(ray), light = sun_disc(along);
    float stored = depth_at(pixel), range = NOTHING, height = -1e9;
    ids = uvec3(0u);
    depth = uintBitsToFloat(0x7fc00000u);
    if (stored > 0.0) {
        depth = NEAR_PLANE / stored;
        float unused;
        uint id = id_at(pixel);
        surface s;
        if (HAS(FEATURE_PROPS) && id >= frame.first_prop_id) {
            s = prop_surface(id, centre, ray, ids, mark);
            s.height = height_of(ray * depth, unused);
        } else {
            s = ground_surface(id, ray, depth, mark);
            ids.x = ID_GROUND;
        }
        if (HAS(FEATURE_SHOW) && (frame.show & SHOW_LODS) != 0u) s.albedo = 0.22 + 0.2 * cos(mark.x * 2.4 + vec3(0.0, 2.1, 4.2));
        if (HAS(FEATURE_SHOW) && (frame.show & SHOW_WIREFRAME) != 0u) s.albedo *= mix(0.1, 1.0, smoothstep(0.2, 0.7, mark.y));
        vec3 p = ray * depth;
        float footprint = depth * frame.views[0].size.z;
        range = length(p);
        height = s.height;
        light = reflected(s, -along, daylight_at(p, height), sunlit(p, s.facet, footprint), HAS(FEATURE_REGOLITH));
    }
    float to_water = water_range(along, range, ids.x, height);
    if (to_water < NOTHING) {
        // Ground that the ray reaches only after leaving the water again is no sea floor.
        bool has_bed = height < frame.body.w && stored > 0.0;
        depth = to_water / length(ray);
        light = water_radiance(along * to_water, along, depth * frame.views[0].size.z, has_bed ? light : vec3(0.0), has_bed ? frame.body.w - height : 1e3);
        range = to_water;
        ids = uvec3(ID_WATER, 0u, 0u);
    }
    if (HAS(FEATURE_OCEAN) && frame.sea.x <= 0.0) {
        vec3 murk = daylight_at(vec3(0.0), frame.body.w).sky * vec3(0.05, 0.35, 0.45) * exp(0.03 * (frame.sun.w - frame.body.w));
        return mix(murk, ids.x != 0u ? light : murk, exp(-vec3(0.42, 0.085, 0.06) * (min(range, 1e4) + frame.body.w - frame.sun.w)));
    }
    return HAS(FEATURE_ATMOSPHERE) ? through_air(light, along, range) : light;
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), ivec2(frame.views[0].size.xy) - 1);
    uint index = uint(pixel.y) * uint(frame.views[0].size.x) + uint(pixel.x);
    float depth;
    uvec3 ids;
    vec3 light = radiance_at(pixel, depth, ids);
    if (pixel != ivec2(gl_GlobalInvocationID.xy)) return;
    float inverse_depth = ids.x != 0u ? 1.0 / depth : 0.0;
    if (frame.depth_terms.z != 0.0) depth = saturate(frame.depth_terms.x + frame.depth_terms.y * inverse_depth);
    if (frame.sample_index == 0u && (frame.outputs & OUTPUT_DEPTH) != 0u) floats_out(frame.depth).at[index] = depth;
    if (HAS(FEATURE_MOTION) && frame.sample_index == 0u) {
        vec3 before = place_before(vec2(pixel) + 0.5, inverse_depth);
        pairs_out(frame.motion).at[index] = floatBitsToUint(before.z > 0.0 ? before.xy - (vec2(pixel) + 0.5) : vec2(0.0));
    }
    if (HAS(FEATURE_IDS) && frame.sample_index == 0u)
        [[unroll]] for (uint k = 0u; k < 3u; k++) words_out(frame.ids).at[3u * index + k] = ids[k];
    if (HAS(FEATURE_RADIANCE))
        [[unroll]] for (uint k = 0u; k < 3u; k++) {
            float before = frame.sample_index > 0u ? floats_out(frame.radiance).at[3u * index + k] : 0.0;
            light[k] = before + (light[k] - before) / float(frame.sample_index + 1u);
            floats_out(frame.radiance).at[3u * index + k] = light[k];
        }
    if (HAS(FEATURE_HALVES)) pairs_out(frame.half_radiance).at[index] = uvec2(packHalf2x16(min(light.rg, 65000.0)), packHalf2x16(vec2(min(light.b, 65000.0), 1.0)));
    // A quarter step of ordered noise hides banding in the sky, and leaves black black.
    float dither = fract(dot(vec2(pixel), vec2(0.7548777, 0.5698403))) - 0.5;
    words_out(frame.colour).at[index] = packUnorm4x8(vec4(srgb_from_linear(tone_map(light * frame.sea.w)) + dither * (0.9 / 255.0), 1.0));
}
