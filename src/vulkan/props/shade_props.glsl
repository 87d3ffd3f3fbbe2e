// A prop at a pixel, found again from its identity.
#ifndef VULKAN_PROPS_SHADE_PROPS_GLSL
#define VULKAN_PROPS_SHADE_PROPS_GLSL

#include "vulkan/ground/detail_noise.glsl"
#include "vulkan/ground/seasons.glsl"
#include "vulkan/props/impostor.glsl"
#include "vulkan/props/shade_buildings.glsl"
#include "vulkan/shot/spheres.glsl"
#include "vulkan/shot/surface.glsl"

const float NEVER_ZERO = 1e-12; // added to a vector that is to be normalised
const float MOST_SQUARED_ANISOTROPY = 8.0;
const float LEAST_MAPPED_Z = 0.05;

// No two plants are quite the same green. These are ranges of stops, in red, green and blue.
const vec3 PLANT_TONES = vec3(0.6);
const vec3 PLANT_HUES = vec3(0.45, 0.1, -0.1);
const vec3 STAND_TONES = vec3(0.5, 0.3, 0.05);
const uint STAND_OCTAVE = DETAIL_OCTAVES - 1u;

// A binary search.
uint cluster_of(uint id) {
    uint low = 0u;
    uint count = frame.props.cluster_count;
    while (count > 1u) {
        uint step_size = count / 2u;
        if (CLUSTER(low + step_size).first_id <= id)
            low += step_size;
        count -= step_size;
    }
    return low;
}

// A point of a mesh's textures, with the steps to those of the next pixels.
struct texture_point {
    vec2 uv, step_x, step_y;
};

// The mipmap leans to the sharper of the two steps.
vec4 sample_map(gpu_atlas_place map, texture_point at) {
    float x = dot(at.step_x, at.step_x);
    float y = dot(at.step_y, at.step_y);
    float side = texture_side(map);
    float squared_step = max(max(min(x, y), max(x, y) / MOST_SQUARED_ANISOTROPY), 1e-20);
    return sample_atlas(map, at.uv, 0.5 * log2(squared_step * side * side));
}

// Normal maps need no tangents: the triangle's edges `u` and `v` and its own uvs give them. Green
// is up in the image.
vec3 apply_normal_map(vec3 normal, vec3 mapped, vec3 u, vec3 v, mat3x2 uvs) {
    vec2 d1 = uvs[1] - uvs[0];
    vec2 d2 = uvs[2] - uvs[0];
    float turn = sign(d1.x * d2.y - d1.y * d2.x);
    vec3 right = (u * d2.y - v * d1.y) * turn;
    vec3 down = (v * d1.x - u * d2.x) * turn;
    right -= normal * dot(right, normal);
    if (dot(right, right) < 1e-30)
        return normal;
    right = normalize(right);
    vec3 up = cross(normal, right);
    float upward = dot(up, down) > 0.0 ? -mapped.y : mapped.y;
    return normalize(right * mapped.x + up * upward + normal * max(mapped.z, LEAST_MAPPED_Z));
}

// Normals go through the cofactors, and are turned back where the instance mirrors.
vec3 place_normal(instance i, vec3 normal) {
    mat3 a = i.axes / largest_scale(i);
    mat3 cofactors = mat3(cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1]));
    return normalize(cofactors * normal) * sign(determinant(a));
}

void take_finish(inout surface s, uint part) {
    s.emissive = PART(part).emissive;
    s.roughness = PART(part).roughness;
    s.metallic = PART(part).metallic;
    s.translucency = PART(part).translucency;
}

void mesh_surface(inout surface s, uint part, instance i, uint triangle, view_ray ray,
                  inout debug_marks marks) {
    uvec3 corners = mesh_corners(PART(part).first_index, triangle);
    mat3 positions, normals, colours;
    mat3x2 uvs;
    [[unroll]] for (int k = 0; k < 3; k++) {
        mesh_vertex vertex = load_vertex(corners[k]);
        positions[k] = vertex.position;
        colours[k] = vertex.colour;
        uvs[k] = vertex.uv;
        normals[k] = vertex.normal;
    }
    vec3 edge_1 = positions[1] - positions[0];
    vec3 edge_2 = positions[2] - positions[0];
    vec3 a = place(i, positions[0]);
    vec3 u = i.axes * edge_1;
    vec3 v = i.axes * edge_2;
    vec3 exact = weights_on(a, u, v, ray);
    vec3 w = inside_triangle(exact);
    texture_point at;
    at.uv = uvs * w;
    at.step_x = uvs * (weights_on(a, u, v, ray_beside(ray, 0)) - exact);
    at.step_y = uvs * (weights_on(a, u, v, ray_beside(ray, 1)) - exact);

    take_finish(s, part);
    s.albedo =
        linear_from_srgb(sample_map(PART(part).albedo, at).rgb) * (colours * w) * PART(part).tint;
    s.facet = place_normal(i, cross(normalize(edge_1), normalize(edge_2)) + NEVER_ZERO);
    s.normal = place_normal(i, normals * w + NEVER_ZERO);
    if (PART(part).normal_map.size > 0.0) {
        vec3 mapped = sample_map(PART(part).normal_map, at).xyz * 2.0 - 1.0;
        mapped.xy *= PART(part).normal_scale;
        s.normal = apply_normal_map(s.normal, mapped, u, v, uvs);
    }
    if (PART(part).surface_map.size > 0.0) {
        vec4 mapped = sample_map(PART(part).surface_map, at); // its channels are glTF's
        s.roughness *= mapped.g;
        s.metallic *= mapped.b;
    }

    bool seen_from_behind = dot(s.facet, ray.step) > 0.0;
    if (seen_from_behind) {
        s.facet = -s.facet;
        if ((PART(part).flags & PART_KEEP_NORMALS) == 0u)
            s.normal = -s.normal;
    }
    if (s.translucency > 0.0 && dot(s.facet, frame.shot.sun) < 0.0)
        s.facet = -s.facet;
    if (HAS(FEATURE_SHOW))
        marks.edge_pixels = edge_pixels(a, a + u, a + v, w);
}

// Returns the part that shows there.
uint impostor_surface(inout surface s, uint part, instance i, view_ray ray) {
    ivec2 texel = trace_impostor(load_impostor(part, i), ray).texel;
    // The colour's alpha tells which of the model's parts the texel shows.
    vec4 colour = atlas_texel(PART(part).impostor_colour, texel);
    uint shown = part + uint(colour.a * 255.0 + 0.5);
    take_finish(s, shown);
    // The map that would scale it is not baked, and most of what has one is not metal.
    if (PART(shown).surface_map.size > 0.0)
        s.metallic = 0.0;
    s.albedo = linear_from_srgb(colour.rgb);
    s.normal = place_normal(i, atlas_texel(PART(part).impostor_shape, texel).xyz * 2.0 - 1.0);
    s.facet = frame.shot.sun;
    return shown;
}

// Each plant has a colour of its own. In generator 2, so has each stand of them.
vec3 plant_colour(vec3 albedo, uint instance_id, vec3 foot, bool is_deciduous) {
    uint hash = (instance_id ^ instance_id >> 15u) * 0x2c1b3c6du;
    float tone = float(byte_of(hash, 3u)) / 255.0 - 0.5;
    float hue = float(byte_of(hash, 2u)) / 255.0 - 0.5;
    float stand = HAS(FEATURE_LAYERS)
                      ? detail_noise(frame.ground.detail[STAND_OCTAVE], foot * DETAIL_TURN).value
                      : 0.0;
    albedo *= exp2(tone * PLANT_TONES + hue * PLANT_HUES + stand * STAND_TONES);
    if (HAS(FEATURE_SEASONS) && is_deciduous)
        albedo =
            in_season(albedo, up_at(foot), clamp(vec2(tone, hue) + 0.4 * stand + 0.5, 0.0, 1.0));
    return albedo;
}

// See `surface`. A plant's axes are near enough at right angles.
float outermost(uint part, instance i, vec3 point) {
    vec3 squares =
        vec3(dot(i.axes[0], i.axes[0]), dot(i.axes[1], i.axes[1]), dot(i.axes[2], i.axes[2]));
    vec3 from_middle = (point - i.foot) * i.axes / squares - PART(part).box_centre;
    vec3 in_box = from_middle / max(PART(part).box_half, 1e-6);
    return saturate(length(vec3(in_box.xy, 0.5 + 0.5 * in_box.z)));
}

// In words, from the start of a cluster's instances.
uint colours_start(gpu_cluster cluster) {
    return (INSTANCE_MATRIX_WORDS + 1u) * cluster.count;
}

uint colour_of_instance(gpu_cluster cluster, uint index) {
    return words(cluster.instances).at[colours_start(cluster) + index];
}

// Of a point of a part, as its triangle's corner has it. It leaves out what only the eye would
// notice: the plant's own tint, and a building's windows.
vec3 plain_albedo(uint number, uint index, uint part, vec3 of_vertex, vec4 texel) {
    gpu_cluster cluster = CLUSTER(number);
    vec3 own = vec3(1.0);
    if ((cluster.traits & TRAIT_COLOURS) != 0u)
        own = linear_from_srgb(unpackUnorm4x8(colour_of_instance(cluster, index)).rgb);
    bool is_building = ID_FIRST_LAYER + cluster.layer == ID_BUILDING;
    return is_building ? own : own * of_vertex * linear_from_srgb(texel.rgb) * PART(part).tint;
}

// Where a point of an instance was before, less where it is.
vec3 motion_of(gpu_cluster cluster, uint index, instance i, vec3 point) {
    uint now = INSTANCE_MATRIX_WORDS * index;
    uint before = now + colours_start(cluster) +
                  ((cluster.traits & TRAIT_COLOURS) != 0u ? cluster.count : 0u);
    floats rows = floats(cluster.instances);
    vec4 in_model = vec4(inverse(i.axes) * (point - i.foot), 1.0);
    vec3 moved = vec3(0.0);
    [[unroll]] for (uint k = 0u; k < INSTANCE_MATRIX_WORDS; k++) {
        moved[k / 4u] += (rows.at[before + k] - rows.at[now + k]) * in_model[k % 4u];
    }
    return moved;
}

// It fills in the ids, the class and the motion of what is seen.
surface prop_surface(uint id, inout seen at, out debug_marks marks) {
    uint number = cluster_of(id);
    gpu_cluster cluster = CLUSTER(number);
    uint part = cluster.part;
    uint index = (id - cluster.first_id) / cluster.stride;
    uint triangle = id - cluster.first_id - index * cluster.stride + cluster.first_triangle;
    uint own_id = words(cluster.instances).at[INSTANCE_MATRIX_WORDS * cluster.count + index];
    uint carry;
    uint id_low = uaddCarry(cluster.id_low, own_id, carry);
    at.ids = uvec3(ID_FIRST_LAYER + cluster.layer, id_low, cluster.id_high + carry);

    instance i = load_instance(number, index);
    surface s;
    s.caster = NO_NODE;
    marks = debug_marks(0.0, NO_EDGE);
    uint shown = part;
    if (triangle >= PART(part).lod_starts[PART(part).lod_count])
        shown = impostor_surface(s, part, i, at.ray);
    else
        mesh_surface(s, part, i, triangle, at.ray, marks);
    while (HAS(FEATURE_SHOW) && triangle >= PART(part).lod_starts[uint(marks.level) + 1u])
        marks.level += 1.0;
    if (s.translucency > 0.0)
        s.albedo = plant_colour(s.albedo, id_low, i.foot,
                                HAS(FEATURE_SEASONS) && (PART(shown).flags & PART_DECIDUOUS) != 0u);
    s.outermost = HAS(FEATURE_BOUNCE) && s.translucency > 0.0 ? outermost(part, i, at.point) : 1.0;
    at.class_number = cluster.traits >> TRAIT_CLASS_SHIFT;
    if (HAS(FEATURE_BUILDINGS) && at.ids.x == ID_BUILDING)
        dress_building(s, i, colour_of_instance(cluster, index), at);
    else if (HAS(FEATURE_MOVERS) && (cluster.traits & TRAIT_COLOURS) != 0u)
        s.albedo *= linear_from_srgb(unpackUnorm4x8(colour_of_instance(cluster, index)).rgb);
    if (HAS(FEATURE_MOVERS) && HAS(FEATURE_MOTION) && (cluster.traits & TRAIT_IN_MOTION) != 0u)
        at.moved = motion_of(cluster, index, i, at.point);
    if (HAS(FEATURE_WIND) && HAS(FEATURE_MOTION))
        at.moved += (instance_at(number, index, frame.shot.wind.before).axes[2] - i.axes[2]) *
                    (inverse(i.axes) * (at.point - i.foot)).z;
    s.height = height_at(at.point);
    return s;
}

#endif
