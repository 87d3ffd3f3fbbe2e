// The ocean: a level surface that is found analytically, seen from above or from within.
#ifndef VULKAN_WATER_SHADE_WATER_GLSL
#define VULKAN_WATER_SHADE_WATER_GLSL

#include "vulkan/light/reflectance.glsl"
#include "vulkan/water/waves.glsl"

const vec3 WATER_EXTINCTION = vec3(0.42, 0.085, 0.06); // per metre
const vec3 DEEP_WATER = vec3(0.003, 0.016, 0.036);     // its albedo
const float WATER_MIRROR = 0.02;                       // its reflectance from straight above
const float BOTTOMLESS = 1e3;                          // metres
const float MOST_GRAZING_VIEW = 0.01;                  // a cosine

// Waves too fine to see turn their faces to the eye, and mirror a higher part of the sky.
const float ROUGH_FACING = 0.6;
const float ROUGH_RISE = 0.8;
const float LEAST_RISE = 0.01;
const float ROUGH_ALPHA = 1.2;

// The last hand's breadth fades into wet ground, behind a broken line of foam.
const vec2 EDGE_DEPTHS = vec2(0.0, 0.06); // metres
const uint FROTH_OCTAVE = 5u;
const vec2 FOAM_DEPTHS = vec2(0.3, 0.05); // in wave heights
const float FOAM_BREAKUP = 0.12;
const float LEAST_FOAM_SCALE = 0.05; // metres of wave height, as is the next
const float LEAST_FOAMING_WAVE = 0.01;
const vec2 FOAM_SHOWS = vec2(6.0, 0.5); // metres a pixel
const float FOAM_ALBEDO = 0.7;
const float FOAM_COVER = 0.55;

const vec3 MURK = vec3(0.05, 0.35, 0.45); // the share of the sky's light, just under the surface
const float MURK_DIMMING = 0.03;          // per metre of depth
const float LONGEST_WATER_RAY = 1e4;      // metres

bool eye_is_under_water() {
    return HAS(FEATURE_OCEAN) && frame.shot.eye_is_under_water != 0u;
}

// The distance to the water along the ray, or FAR_AWAY. Far off, the mesh is too coarse to say
// where the coast is, so the ground's baked height decides.
float water_range(seen s) {
    if (!HAS(FEATURE_OCEAN) || eye_is_under_water())
        return FAR_AWAY;
    crossing sea = cross_sphere(s.ray.start, s.along, frame.shot.sea_power);
    bool is_ground = s.ids.x == ID_GROUND;
    if (is_ground && s.height < frame.shot.sea_level)
        return sea.leave > s.eye_range ? sea.enter : s.range;
    return sea.leave > s.eye_range && (is_ground ? sea.leave : sea.enter) <= s.range ? sea.enter
                                                                                     : FAR_AWAY;
}

float foam_at(vec3 p, float crest, float footprint, float depth) {
    float wave_height = frame.water.wave_height;
    float froth = sea_noise(FROTH_OCTAVE, p);
    float broken_depth =
        depth / max(wave_height, LEAST_FOAM_SCALE) - crest * FOAM_BREAKUP + froth * FOAM_BREAKUP;
    return ramp(FOAM_DEPTHS, broken_depth) * ramp(FOAM_SHOWS, footprint) *
           step(LEAST_FOAMING_WAVE, wave_height);
}

float water_fresnel(float cosine) {
    return mix(WATER_MIRROR, 1.0, grazing_share(cosine));
}

// The light that leaves the surface, whose normal it sets. `bed` is that from the sea floor,
// `depth` metres below.
vec3 water_radiance(inout seen s, vec3 bed, float depth) {
    vec3 p = s.point;
    vec3 along = s.along;
    float footprint = footprint_at(s.depth);
    float shadow = s.sunlit;
    daylight day = daylight_at(p, frame.shot.sea_level);
    float facing = max(-dot(along, day.up), MOST_GRAZING_VIEW);
    sea_surface sea = waves_at(p, facing, footprint, depth);
    vec3 normal = normalize(day.up - sea.slope + day.up * dot(sea.slope, day.up));
    s.normal = normal;
    float rough = sqrt(sea.variance);
    float fresnel =
        water_fresnel(max(-dot(along, normal), 0.0) + rough * ROUGH_FACING * square(1.0 - facing));
    vec3 mirrored = reflect(along, normal);
    float lifted = max(0.0, -2.0 * dot(mirrored, day.up)) + rough * ROUGH_RISE + LEAST_RISE;
    mirrored = normalize(mirrored + day.up * lifted);

    // Light goes down to the bed and up again, and farther at a slant.
    vec3 falling = day.sun * shadow * max(dot(day.up, frame.shot.sun), 0.0) + day.sky;
    vec3 clear = exp(-WATER_EXTINCTION * depth * (2.0 + square(1.0 - facing)));
    vec3 under = mix(falling * DEEP_WATER, bed, clear);
    vec3 sun = day.sun * shadow * glint(normal, -along, rough * ROUGH_ALPHA) *
               water_fresnel(dot(-along, normalize(frame.shot.sun - along)));
    vec3 light = mix(under, sky_toward(p, mirrored, day), fresnel) + sun;

    float foam = foam_at(p, sea.crest, footprint, depth);
    return mix(bed, mix(light, falling * FOAM_ALBEDO, foam * FOAM_COVER), ramp(EDGE_DEPTHS, depth));
}

// Where the sea's surface comes first, it takes the place of what the pixel saw. `range` is
// as water_range() gives it.
seen with_water(seen s, float range) {
    if (range < FAR_AWAY) {
        // Ground that the ray reaches only after leaving the water again is no sea floor.
        bool has_bed = s.height < frame.shot.sea_level && s.ids.x != ID_SKY;
        vec3 bed = has_bed ? s.light : vec3(0.0);
        float bed_depth = has_bed ? frame.shot.sea_level - s.height : BOTTOMLESS;
        place_seen(s, range / length(s.ray.step));
        s.light = water_radiance(s, bed, bed_depth);
        s.ids = uvec3(ID_WATER, 0u, 0u);
    }
    return s;
}

// The light that reaches an eye under water from what it sees.
vec3 through_water(seen s) {
    float sea_level = frame.shot.sea_level;
    vec3 murk = daylight_at(frame.shot.eye, sea_level).sky * MURK *
                exp(MURK_DIMMING * (frame.shot.altitude - sea_level));
    vec3 clear = exp(-WATER_EXTINCTION * (min(s.range - s.eye_range, LONGEST_WATER_RAY) +
                                          sea_level - frame.shot.altitude));
    return mix(murk, s.ids.x != ID_SKY ? s.light : murk, clear);
}

#endif
