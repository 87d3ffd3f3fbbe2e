// How a surface turns light toward the eye.
#ifndef VULKAN_LIGHT_REFLECTANCE_GLSL
#define VULKAN_LIGHT_REFLECTANCE_GLSL

#include "vulkan/air/shade_air.glsl"
#include "vulkan/shot/surface.glsl"

const float LEAST_SEEN = 0.02; // a cosine
const float LEAST_ALPHA = 0.003;
const vec3 DIELECTRIC_MIRROR = vec3(0.04); // its reflectance from straight above

// A leaf's diffuse light: a constant, a share for either face toward the sun, and a glow from
// behind.
const float LEAF_BASE = 0.25;
const float LEAF_FACING = 0.35;
const float LEAF_BACKLIGHT = 0.6;

// The ground around a point is taken to have this albedo.
const vec3 SURROUNDINGS = vec3(0.15, 0.14, 0.1);
const float BOUNCE_FROM_SLOPES = 0.25; // which reaches even what faces up
const float BOUNCE_THROUGH_LEAVES = 1.2;
const vec2 MIRRORED_HORIZON = vec2(-0.2, 0.2); // cosines from the zenith

// GGX with Smith's masking, times pi and the cosine of the light; the caller applies Fresnel.
float glint(vec3 normal, vec3 to_eye, float alpha) {
    float lit = dot(normal, frame.shot.sun);
    float facing = max(dot(normal, to_eye), LEAST_SEEN);
    float a2 = alpha * alpha;
    float d = square(dot(normal, normalize(to_eye + frame.shot.sun))) * (a2 - 1.0) + 1.0;
    return lit <= 0.0 ? 0.0
                      : a2 / (d * d) * 0.5 * lit / mix(2.0 * lit * facing, lit + facing, alpha);
}

// Schlick's term of Fresnel.
float grazing_share(float cosine) {
    float x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

// Times pi and the cosine of the light.
float diffuse_share(surface s, vec3 to_eye) {
    float lit = dot(s.normal, frame.shot.sun);
    float diffuse = max(lit, 0.0);
    // Dust follows Lommel and Seeliger, scaled to equal Lambert when lit and seen from straight
    // above.
    if (HAS(FEATURE_REGOLITH))
        diffuse = 2.0 * diffuse / (diffuse + max(dot(s.normal, to_eye), 0.0) + LEAST_SEEN);
    float backlight = square(square(saturate(-dot(to_eye, frame.shot.sun))));
    return mix(diffuse, LEAF_BASE + LEAF_FACING * abs(lit) + LEAF_BACKLIGHT * backlight,
               s.translucency);
}

// `shadow` is the share of the sun that the surface sees.
vec3 reflected(surface s, vec3 to_eye, daylight day, float shadow) {
    float diffuse = diffuse_share(s, to_eye);
    vec3 mirror = mix(DIELECTRIC_MIRROR, s.albedo, s.metallic);
    vec3 matte = s.albedo * (1.0 - s.metallic);
    // Rough natural surfaces shade themselves, and show little of the sheen that a flat one would.
    float sheen = max(1.0 - s.roughness * s.roughness, s.metallic);
    float grazing = grazing_share(dot(to_eye, normalize(to_eye + frame.shot.sun)));
    vec3 fresnel = mix(mirror, vec3(1.0), grazing * sheen) * sheen;
    float alpha = max(s.roughness * s.roughness, LEAST_ALPHA);
    vec3 direct = day.sun * shadow * (matte * diffuse + fresnel * glint(s.normal, to_eye, alpha));

    vec3 bounce = (day.sun * max(dot(day.up, frame.shot.sun), 0.0) + day.sky) * SURROUNDINGS;
    vec3 ambient = mix(bounce, day.sky, 0.5 + 0.5 * dot(s.normal, day.up)) +
                   bounce * (BOUNCE_FROM_SLOPES + s.translucency * BOUNCE_THROUGH_LEAVES);
    float mirrors_sky = ramp(MIRRORED_HORIZON, dot(reflect(-to_eye, s.normal), day.up));
    vec3 mirrored = mix(bounce, day.sky, mirrors_sky);
    return direct + matte * ambient + mirror * sheen * mirrored + s.emissive;
}

// The light that leaves a surface, once its share of the sun is known.
vec3 lit(surface found, seen s) {
    return reflected(found, -s.along, daylight_at(s.point, s.height), s.sunlit);
}

#endif
