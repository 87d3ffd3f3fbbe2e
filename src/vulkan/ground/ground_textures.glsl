// The user's textures on the ground. A tile has their mean colours already, and they add the rest.
#ifndef VULKAN_GROUND_GROUND_TEXTURES_GLSL
#define VULKAN_GROUND_GROUND_TEXTURES_GLSL

#include "vulkan/ground/detail_noise.glsl"
#include "vulkan/ground/tile.glsl"
#include "vulkan/models/atlas.glsl"
#include "vulkan/shot/surface.glsl"

const float LEAST_FACING = 0.06; // an axis that the ground faces less is not sampled
const float SHUFFLES = 4.0;      // each way from the noise's zero
const vec2 SHUFFLE_BLEND = vec2(0.35, 0.65);
const vec2 SHUFFLE_STEP = vec2(0.37, 0.59); // in repeats
const float DARKEST_MEAN = 0.002;
const vec2 SNOW_TEXTURE_BLUES = vec2(0.3, 0.7);
const float HEIGHT_STOPS = 12.0; // by which the highest of a height map outweighs the lowest
const float LEAST_NORMAL_Z = 0.2;

BUFFER(ground_texture_list, gpu_ground_texture, 16, readonly);

gpu_ground_texture texture_of(uint material) {
    // A software driver reads for the threads that do not take a branch, too.
    uint rule = min(material - GROUND_MATERIALS, MATERIAL_SLOTS - 1u);
    if (HAS(FEATURE_RULED_TEXTURES) && material >= GROUND_MATERIALS)
        return ground_texture_list(frame.ground.ruled_textures).at[rule];
    return frame.ground.textures[material % GROUND_MATERIALS];
}

struct material_sample {
    vec3 grain; // its colour over its mean
    vec3 bump;  // what to add to the normal
    float roughness;
    float height; // from -0.5 to 0.5
};

// `texels` are those of a texture one page wide, across the footprint.
vec4 sample_ground_map(gpu_atlas_place place, vec2 uv, float texels, vec4 otherwise) {
    return place.size > 0.0 ? sample_atlas(place, uv, log2(texels * place.size)) : otherwise;
}

// It is projected along each world axis (triplanar mapping), and two copies with shuffled offsets
// are blended by noise, so that no grid of repeats shows.
material_sample sample_material(gpu_ground_texture t, vec3 p, surface s, float footprint) {
    vec3 q = t.repeats.eye + p * t.repeats.scale;
    vec3 facing = s.normal * s.normal;
    facing = max(facing * facing / dot(facing, facing) - LEAST_FACING, 0.0);
    facing /= dot(facing, vec3(1.0));
    float texels = footprint * t.repeats.scale * frame.models.atlas_side;
    float shuffle = lattice_noise(q * 0.5, GROUND_TEXTURE_PERIOD / 2u).value * SHUFFLES;
    float blend = ramp(SHUFFLE_BLEND, fract(shuffle));
    material_sample sum = material_sample(vec3(0.0), vec3(0.0), 0.0, -0.5);
    for (uint k = 0u; k < 6u; k++) {
        uint axis = k / 2u;
        uint copy = k % 2u;
        float weight = facing[axis] * (copy == 0u ? 1.0 - blend : blend);
        if (weight <= 0.0)
            continue;
        // The image's right and its top.
        mat2x3 ways = mat2x3(axis != 0u, axis == 0u, 0.0, 0.0, axis == 2u, axis != 2u);
        vec2 uv = (q * ways + (floor(shuffle) + float(copy)) * SHUFFLE_STEP) * vec2(1.0, -1.0);
        sum.grain +=
            weight * linear_from_srgb(sample_ground_map(t.place, uv, texels, vec4(0.0)).rgb);
        vec3 tilt =
            sample_ground_map(t.normal_map, uv, texels, vec4(0.5, 0.5, 1.0, 1.0)).xyz * 2.0 - 1.0;
        sum.bump += ways * tilt.xy * (weight / max(tilt.z, LEAST_NORMAL_Z));
        sum.roughness +=
            weight * sample_ground_map(t.roughness_map, uv, texels, vec4(s.roughness)).g;
        sum.height += weight * sample_ground_map(t.height_map, uv, texels, vec4(0.5)).r;
    }
    sum.grain /= max(t.mean, DARKEST_MEAN);
    return sum;
}

// The two materials of generator 2's rules that have textures at a place, and their shares.
struct textured_rules {
    uvec2 materials;
    vec2 shares;
};

textured_rules textured_rules_at(uint slot, uint res, vec2 place) {
    textured_rules found = textured_rules(uvec2(0u), vec2(0.0));
    if (!HAS(FEATURE_RULED_TEXTURES))
        return found;
    uvec2 corners[3];
    vec3 weights = lattice_triangle(res, place, corners[0], corners[1], corners[2]);
    uvec3 texels;
    [[unroll]] for (int k = 0; k < 3; k++) {
        texels[k] = words(frame.ground.materials)
                        .at[slot * CHUNK_TILE_TEXELS + grid_index(res, corners[k])];
    }
    uint nearest = weights.x > max(weights.y, weights.z) ? texels.x
                   : weights.y > weights.z               ? texels.y
                                                         : texels.z;
    found.materials = uvec2(byte_of(nearest, 0u), byte_of(nearest, 1u));
    [[unroll]] for (int k = 0; k < 3; k++) {
        vec2 shares = unpackUnorm4x8(texels[k]).zw * weights[k];
        found.shares += vec2(equal(found.materials, uvec2(byte_of(texels[k], 0u)))) * shares.x +
                        vec2(equal(found.materials, uvec2(byte_of(texels[k], 1u)))) * shares.y;
    }
    return found;
}

// Returns the shares of the ground that have no texture, and no normal map.
vec2 add_textures(inout surface s, vec3 p, ground_kind kind, float footprint,
                  textured_rules ruled) {
    float snow = ramp(SNOW_TEXTURE_BLUES, s.albedo.b) * saturate(1.0 - kind.rock - kind.grass);
    vec4 shares;
    shares[GROUND_SOIL] = saturate(1.0 - kind.rock - kind.grass - snow);
    shares[GROUND_GRASS] = kind.grass;
    shares[GROUND_ROCK] = kind.rock;
    shares[GROUND_SNOW] = snow;
    shares *= saturate(1.0 - ruled.shares.x - ruled.shares.y);

    // Each sum but the first two is weighted by shares that the heights have changed.
    float left = 1.0;
    vec3 means = vec3(0.0);
    vec3 raised_means = vec3(0.0);
    material_sample sum = material_sample(vec3(0.0), vec3(0.0), 0.0, 0.0);
    float bumped = 0.0;
    float total = 0.0;
    for (uint k = 0u; k < GROUND_MATERIALS + (HAS(FEATURE_RULED_TEXTURES) ? 2u : 0u); k++) {
        bool is_ruled = k >= GROUND_MATERIALS;
        gpu_ground_texture t = texture_of(is_ruled ? ruled.materials[k % 2u] : k);
        float share = is_ruled ? ruled.shares[k % 2u] : shares[k % GROUND_MATERIALS];
        share = min(left, share * t.weight);
        if (share <= 0.0)
            continue;
        material_sample own = sample_material(t, p, s, footprint);
        float raised = share * exp2(HEIGHT_STOPS * own.height);
        left -= share;
        total += raised;
        means += share * t.mean;
        raised_means += raised * t.mean;
        sum.grain += raised * own.grain;
        sum.bump += raised * own.bump;
        sum.roughness += raised * own.roughness;
        bumped += t.normal_map.size > 0.0 ? raised : 0.0;
    }
    float per_total = 1.0 / (total + left);
    vec3 rest = clamp((s.albedo - means) / max(left, 1e-3), 0.0, 1.0);
    vec3 change = (raised_means + left * rest) * per_total - (means + left * rest);
    s.albedo = max(s.albedo + change, 0.0) * (sum.grain + left) * per_total;
    s.roughness = (sum.roughness + left * s.roughness) * per_total;
    s.normal = normalize(s.normal + (sum.bump - s.normal * dot(sum.bump, s.normal)) * per_total);
    return vec2(left * per_total, 1.0 - bumped * per_total);
}

#endif
