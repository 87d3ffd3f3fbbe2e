// The light that falls on a surface from the sky and from what is around it.
#ifndef VULKAN_BOUNCE_AMBIENT_GLSL
#define VULKAN_BOUNCE_AMBIENT_GLSL

#include "vulkan/bounce/grids.glsl"
#include "vulkan/light/reflectance.glsl"

// Where it is not known, the ground around a point is taken to have this albedo.
const vec3 SURROUNDINGS = vec3(0.15, 0.14, 0.1);
// With no grids, these stand for all that bounces.
const float BOUNCE_FROM_SLOPES = 0.25; // which reaches even what faces up
const float BOUNCE_THROUGH_LEAVES = 1.2;
const vec2 MIRRORED_HORIZON = vec2(-0.2, 0.2); // cosines from the zenith

const float LEVEL_BLEND = 0.72; // a level gives way to the next from this share of its reach
const float HOLLOW_CELLS = 0.8; // the width of a hollow that is too small for a level
const float CROWN_SHARE = 0.42; // of the open light, that a leaf has where there are no voxels
const float SHARP_MIRROR = 0.5; // a roughness, past which it mirrors the mean of the light
const float LEAST_SKY_TINT = 0.7;
// These were fitted to exact light.
const float OFF_SURFACE_CELLS = 1.3;
const float GROUND_BEFORE_WALL = 0.6;
const vec2 OPEN_IN_PLANT = vec2(0.12, 0.9); // at its foot, and at its outside

// The light at a place. Vectors are in the grids' axes.
struct surroundings {
    mat3 irradiance; // from above the ground's own plane, with a column for each colour
    float mean_gain; // the mean radiance there, over the irradiance on that plane
    vec3 below;      // the mean radiance from under it
    vec3 ground_normal;
    // As in the voxels.
    vec4 blocked;
    vec3 from_props;
    vec2 props_vector;
};

// How much of the light from above a plane a surface takes, given its irradiance along the plane's
// normal and along the surface's, and its mean radiance. `cosine` is between the two normals. It is
// exact where they agree, and for even light.
vec3 from_hemisphere(vec3 along_plane, vec3 along_surface, vec3 mean, float cosine) {
    float upright = max(cosine, 0.0);
    return max(along_plane * upright +
                   (along_surface - along_plane * cosine) * (0.5 + 0.5 * upright) +
                   mean * (0.5 - 0.5 * abs(cosine)),
               0.0);
}

vec3 irradiance_on(surroundings around, vec3 normal) {
    float cosine = dot(normal, around.ground_normal);
    vec3 on_ground = around.ground_normal * around.irradiance;
    vec3 above = from_hemisphere(on_ground, normal * around.irradiance,
                                 on_ground * around.mean_gain, cosine);
    if (HAS(FEATURE_PROPS)) {
        // The voxels' own axes lean with the ground.
        vec2 level = normal.xy - around.ground_normal.xy * cosine;
        vec4 b = around.blocked;
        float blocked =
            from_hemisphere(b.zzz, vec3(dot(b.xyz, vec3(level, cosine))), b.www, cosine).x;
        above *= saturate(1.0 - blocked / max(0.5 + 0.5 * cosine, 0.02));
        float steepness = b.z / max(b.w, 1e-4);
        float aside = dot(around.props_vector, level) / max(luminance(around.from_props), 1e-12);
        above +=
            around.from_props *
            from_hemisphere(vec3(steepness), vec3(aside + steepness * cosine), vec3(1.0), cosine);
    }
    return above + around.below * (0.5 - 0.5 * cosine);
}

vec3 usual_albedo() {
    // Mesa 22.3 gets ?: wrong between two constant vectors, if the choice is a feature.
    return mix(SURROUNDINGS, vec3(SURROUNDINGS.g), HAS(FEATURE_REGOLITH) ? 1.0 : 0.0);
}

// In the grids' scale of light.
surroundings open_ground(surface s, daylight day) {
    vec3 up = day.up * grid_axes();
    vec3 albedo = s.caster != NO_NODE ? matte_albedo(s) : usual_albedo();
    return surroundings(outerProduct(up, day.sky * frame.shot.light_scale), 1.0,
                        albedo * falling_light(day, 1.0) * frame.shot.light_scale, up, vec4(0.0),
                        vec3(0.0), vec2(0.0));
}

// Moves `share` of the way to what a level has.
void blend_in_ground(inout surroundings around, uint level, vec3 place, float share) {
    vec2 uv = ground_uv(level, place.xy);
    float cell = frame.bounce.grounds[level].cell;
    float rise = place.z - ground_height(level, uv);
    vec4 shape = ground_value(GROUND_SHAPE, level, uv);
    vec3 normal = vec3(shape.xy, sqrt(max(1.0 - dot(shape.xy, shape.xy), 1e-4)));
    // A point in a hollow that the level is too coarse for sees more of the ground.
    float sunk = square(min(rise * normal.z, 0.0));
    float hollow = sunk / (sunk + square(HOLLOW_CELLS * cell));
    share *= 1.0 - ramp(LEAVES_THE_GROUND + vec2(2.0, 4.0) * cell, rise);
    [[unroll]] for (uint c = 0u; c < 3u; c++) {
        vec4 own = ground_value(GROUND_IRRADIANCE + c, level, uv);
        around.irradiance[c] =
            mix(around.irradiance[c], mix(own.xyz, normal * own.w, hollow), share);
        around.below[c] = mix(around.below[c], own.w, share);
    }
    around.mean_gain = mix(around.mean_gain, shape.z, share);
    around.ground_normal = normalize(mix(around.ground_normal, normal, share));
}

void add_ground(inout surroundings around, vec3 place, float needed) {
    float levels = log2(max(needed / frame.bounce.grounds[0].reach, 0.5));
    uint level = uint(max(ceil(levels), 0.0));
    if (level >= frame.bounce.ground_count)
        return;
    float own_share =
        1.0 - ramp(vec2(LEVEL_BLEND, 1.0), needed / frame.bounce.grounds[level].reach);
    if (own_share < 1.0 && level + 1u < frame.bounce.ground_count)
        blend_in_ground(around, level + 1u, place, 1.0);
    blend_in_ground(around, level, place, own_share);
}

// A voxel's light from below includes the wall beside it, which that wall cannot see. It sees the
// ground in front, about as far out as the point is high. Both lights are times `share`.
vec3 below_solid(vec3 of_voxel, uint level, vec3 cells, vec2 away, float share) {
    gpu_grid grid = frame.bounce.voxels[level];
    vec2 in_front = cells.xy + away * ((cells.z - 1.0) * grid.slab / grid.cell);
    vec3 of_ground = voxel_value(VOXEL_LIGHT, level, vec3(in_front, FLOOR_SLAB)).rgb * share;
    return mix(of_voxel, max(of_voxel, of_ground), GROUND_BEFORE_WALL);
}

// A lone plant is spread thin over its voxels, which then miss how it shades itself.
float past_own_leaves(surface s, surroundings around) {
    float open = mix(OPEN_IN_PLANT.x, OPEN_IN_PLANT.y, s.outermost * square(s.outermost));
    return open / max(1.0 - around.blocked.w, open);
}

// Gives the share of the point's light that the voxels have decided.
float add_props(inout surroundings around, vec3 place, vec3 away, float needed) {
    float left = 1.0;
    vec3 below = vec3(0.0);
    for (uint level = frame.bounce.first_voxels; level < VOXEL_LEVELS && left > 0.0; level++) {
        gpu_grid grid = frame.bounce.voxels[level];
        if (needed >= grid.reach)
            continue;
        vec3 cells =
            voxel_place(grid, vec3(place.xy, place.z - ground_under(grid.ground, place.xy))) + away;
        float share = left * ramp(vec2(1.0, LEVEL_BLEND), needed / grid.reach) *
                      ramp(float(VOXEL_SLABS) - vec2(1.0, 4.0), cells.z);
        if (share <= 0.0)
            continue;
        cells = among_props(cells);
        vec4 from_above = voxel_value(VOXEL_ABOVE, level, cells) * share;
        vec4 from_below = voxel_value(VOXEL_BELOW, level, cells) * share;
        around.blocked += voxel_value(VOXEL_BLOCKED, level, cells) * share;
        around.from_props += from_above.rgb;
        around.props_vector += vec2(from_above.a, from_below.a);
        below += away == vec3(0.0) ? from_below.rgb
                                   : below_solid(from_below.rgb, level, cells, away.xy, share);
        left -= share;
    }
    around.below = around.below * left + below;
    return 1.0 - left;
}

// Dust takes light from a low rim, and sends it back that way, far better than matte ground does.
vec3 dust_gain(surface s, surroundings around, vec3 to_eye) {
    vec3 vector = grid_axes() * (around.irradiance * vec3(1.0));
    vec3 to_light = normalize(normalize(vector + 1e-12 * s.normal) + 0.15 * s.normal);
    float cosine = dot(to_light, s.normal);
    const float LEAST_COSINE = 0.2;
    to_light = normalize(to_light + s.normal * max(LEAST_COSINE - cosine, 0.0));
    return diffuse_share(s, to_light, to_eye) / dot(to_light, s.normal);
}

// The grids have dust as it is seen from the sun's own height, but a rock looks down on it. This is
// the ratio by Lommel and Seeliger's law.
float rock_gain(daylight day) {
    const float SINE_DOWN = 0.5;
    float sine = dot(day.up, frame.shot.sun);
    return sine > 0.0 ? clamp(2.0 * sine / (sine + SINE_DOWN), 0.2, 1.0) : 1.0;
}

// At dusk nearly all red comes from low in the west. One vector for each colour then leaves none
// for a slope that leans away, which in truth still has the rest of the sky's.
vec3 no_bluer_than_sky(vec3 light, daylight day) {
    return max(light, day.sky / max(day.sky.b, 1e-30) * (LEAST_SKY_TINT * light.b));
}

ambient ambient_by_grids(surface s, vec3 p, vec3 to_eye, daylight day) {
    mat3 axes = grid_axes();
    vec3 place = p * axes;
    vec3 normal = s.normal * axes;
    float needed = reach_needed(p, place.xy);
    surroundings around = open_ground(s, day);
    add_ground(around, place, needed);
    float by_voxels = 0.0;
    if (HAS(FEATURE_PROPS)) {
        bool is_solid_prop = s.caster == NO_NODE && s.translucency == 0.0;
        by_voxels = add_props(around, place, is_solid_prop ? normal * OFF_SURFACE_CELLS : vec3(0.0),
                              needed);
    }
    vec3 diffuse = irradiance_on(around, normal);
    if (HAS(FEATURE_PROPS) && s.translucency > 0.0) {
        vec3 both_faces = diffuse + irradiance_on(around, -normal);
        diffuse = mix(diffuse, both_faces * mix(CROWN_SHARE, 1.0, by_voxels), s.translucency) *
                  mix(1.0, past_own_leaves(s, around), by_voxels);
    }
    if (HAS(FEATURE_ATMOSPHERE))
        diffuse = no_bluer_than_sky(diffuse, day);
    if (is_dusty(s))
        diffuse *= s.caster != NO_NODE ? dust_gain(s, around, to_eye) : vec3(rock_gain(day));
    vec3 mirrored = s.roughness < SHARP_MIRROR
                        ? irradiance_on(around, reflect(-to_eye, s.normal) * axes)
                        : diffuse;
    return ambient(diffuse / frame.shot.light_scale, mirrored / frame.shot.light_scale);
}

// On open, level ground.
vec3 open_ambient(vec3 normal, daylight day) {
    return mix(falling_light(day, 1.0) * usual_albedo(), day.sky, 0.5 + 0.5 * dot(normal, day.up));
}

ambient ambient_at(surface s, vec3 p, vec3 to_eye, daylight day) {
    if (HAS(FEATURE_BOUNCE))
        return ambient_by_grids(s, p, to_eye, day);
    vec3 bounce = falling_light(day, 1.0) * usual_albedo();
    float mirrors_sky = ramp(MIRRORED_HORIZON, dot(reflect(-to_eye, s.normal), day.up));
    return ambient(open_ambient(s.normal, day) +
                       bounce * (BOUNCE_FROM_SLOPES + s.translucency * BOUNCE_THROUGH_LEAVES),
                   mix(bounce, day.sky, mirrors_sky));
}

#endif
