// Shadows, and how a surface turns light toward the eye.
#include "vulkan/shot/cascades.glsl"

layout(binding = BINDING_SHADOW_IMAGE) uniform sampler2DArray shadow_image;
layout(binding = BINDING_SHADOW_MAPS) uniform samplerBuffer shadow_maps;

struct surface {
    vec3 albedo, normal;
    vec3 facet; // the triangle's own normal, on the sun's side for anything thin
    vec3 emissive;
    float roughness, metallic, translucency;
    float height;
};

float shadow_texel(uint cascade, ivec2 texel) {
    int side = int(frame.views[1].size.x);
    if (HAS(FEATURE_SHADOW_IMAGE)) return texelFetch(shadow_image, ivec3(texel, cascade), 0).r;
    return texelFetch(shadow_maps, (int(cascade) * side + texel.y) * side + texel.x).r;
}

// A quadratic filter over three by three texels. Each is compared with the receiver's own plane
// there, so that even a grazing sun needs only a small offset.
float lit_in(uint cascade, vec3 p, vec3 facet, float footprint) {
    float texel = frame.views[cascade + 1u].size.z;
    vec4 clip = project(cascade + 1u, p + facet * shadow_offset(texel, footprint) + frame.sun.xyz * texel);
    vec2 slant = -vec2(dot(facet, frame.views[cascade + 1u].ray_x.xyz), dot(facet, frame.views[cascade + 1u].ray_y.xyz)) /
                 (max(dot(facet, frame.sun.xyz), 0.01) * SHADOW_RANGE);
    ivec2 middle = clamp(ivec2(clip.xy), 1, int(frame.views[1].size.x) - 2);
    vec2 f = fract(clip.xy), before = 0.5 * (1.0 - f) * (1.0 - f), after = 0.5 * f * f, between = 1.0 - before - after;
    vec3 across = vec3(before.x, between.x, after.x), down = vec3(before.y, between.y, after.y);
    float lit = 0.0;
    [[unroll]] for (int k = 0; k < 9; k++) {
        ivec2 tap = middle + ivec2(k % 3 - 1, k / 3 - 1);
        float own = clip.z + max(dot(slant, vec2(tap) + 0.5 - clip.xy), 0.0);
        lit += shadow_texel(cascade, tap) <= own ? across[k % 3] * down[k / 3] : 0.0;
    }
    return lit;
}

float sunlit(vec3 p, vec3 facet, float footprint) {
    if (!HAS(FEATURE_SHADOWS)) return 1.0;
    float lit = 0.0, left = 1.0;
    uint cascade = first_cascade(p);
    if (cascade < frame.cascade_count) do {
        float share = left * cascade_share(cascade, p);
        lit += share * lit_in(cascade, p, facet, footprint);
        left -= share;
    } while (++cascade < frame.cascade_count && left > 0.0);
    return lit + left;
}

// GGX with Smith's masking, times pi and the cosine of the light; the caller applies Fresnel.
float glint(vec3 normal, vec3 to_eye, float alpha) {
    float lit = dot(normal, frame.sun.xyz), seen = max(dot(normal, to_eye), 0.02), a2 = alpha * alpha;
    float d = square(dot(normal, normalize(to_eye + frame.sun.xyz))) * (a2 - 1.0) + 1.0;
    return lit <= 0.0 ? 0.0 : a2 / (d * d) * 0.5 * lit / mix(2.0 * lit * seen, lit + seen, alpha);
}

float grazing_share(float cosine) {
    float x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

vec3 reflected(surface s, vec3 to_eye, daylight day, float shadow, bool is_dust) {
    float lit = dot(s.normal, frame.sun.xyz), diffuse = max(lit, 0.0);
    // Lommel-Seeliger, scaled to equal Lambert when lit and seen from straight above.
    if (is_dust) diffuse = 2.0 * diffuse / (diffuse + max(dot(s.normal, to_eye), 0.0) + 0.02);
    diffuse = mix(diffuse, 0.25 + 0.35 * abs(lit) + 0.6 * square(square(saturate(-dot(to_eye, frame.sun.xyz)))), s.translucency);
    vec3 mirror = mix(vec3(0.04), s.albedo, s.metallic), matte = s.albedo * (1.0 - s.metallic);
    // Rough natural surfaces shade themselves, and show little of the sheen that a flat one would.
    float sheen = max(1.0 - s.roughness * s.roughness, s.metallic);
    vec3 fresnel = mix(mirror, vec3(1.0), grazing_share(dot(to_eye, normalize(to_eye + frame.sun.xyz))) * sheen) * sheen;
    vec3 direct = day.sun * shadow * (matte * diffuse + fresnel * glint(s.normal, to_eye, max(s.roughness * s.roughness, 0.003)));

    vec3 bounce = (day.sun * max(dot(day.up, frame.sun.xyz), 0.0) + day.sky) * vec3(0.15, 0.14, 0.1);
    vec3 ambient = mix(bounce, day.sky, 0.5 + 0.5 * dot(s.normal, day.up)) + bounce * (0.25 + s.translucency * 1.2);
    vec3 mirrored = mix(bounce, day.sky, smoothstep(-0.2, 0.2, dot(reflect(-to_eye, s.normal), day.up)));
    return direct + matte * ambient + mirror * sheen * mirrored + s.emissive;
}
