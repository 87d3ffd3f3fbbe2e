// Rays against the ground's tiles, and against the triangles of props at their finest LOD.
#ifndef VULKAN_EXACT_TRACE_GLSL
#define VULKAN_EXACT_TRACE_GLSL

#include "vulkan/exact/box_tree.glsl"
#include "vulkan/horizon/tile_surface.glsl"
#include "vulkan/props/shade_props.glsl"

const float FARTHEST_GROUND = 3e5; // metres
const float STEEPEST_RAY = 1e3;    // a tangent

// ---- Props ----

struct prop_hit {
    float range; // as far as it looked, if it met nothing
    uint cluster, index, part, triangle;
    vec2 weights;
    bool found;
};

bool crosses(tree_node node, vec3 from, vec3 per_step, float range) {
    vec3 one = (node.low - from) * per_step;
    vec3 other = (node.high - from) * per_step;
    vec3 enters = min(one, other);
    vec3 leaves = max(one, other);
    return max(max(enters.x, enters.y), max(enters.z, 0.0)) <=
           min(min(leaves.x, leaves.y), min(leaves.z, range)) * 1.00001;
}

vec3 reciprocal(vec3 v) {
    return 1.0 / mix(v, vec3(1e-20), equal(v, vec3(0.0)));
}

vec2 uv_in(uvec3 corners, vec2 weights) {
    return mat3x2(mesh_uv(corners.x), mesh_uv(corners.y), mesh_uv(corners.z)) *
           vec3(1.0 - weights.x - weights.y, weights);
}

// Moller and Trumbore (1997). It gives the range and two weights, or a negative range.
vec3 meet_triangle(uint part, uint triangle, vec3 from, vec3 along, float range) {
    uvec3 corners = mesh_corners(PART(part).first_index, triangle);
    vec3 a = mesh_position(corners.x);
    vec3 u = mesh_position(corners.y) - a;
    vec3 v = mesh_position(corners.z) - a;
    vec3 across = cross(along, v);
    vec3 turned = cross(from - a, u);
    vec3 met = vec3(dot(v, turned), dot(from - a, across), dot(along, turned)) / dot(u, across);
    if (!(met.x > 0.0 && met.x < range && min(met.y, met.z) >= 0.0 && met.y + met.z <= 1.0))
        return vec3(-1.0);
    bool is_cut =
        PART(part).alpha_cutoff > 0.0 &&
        sample_atlas(PART(part).albedo, uv_in(corners, met.yz), 0.0).a < cutout_threshold(part);
    return is_cut ? vec3(-1.0) : met;
}

void meet_instance(inout prop_hit hit, uint item, vec3 from, vec3 along, bool takes_any) {
    uvec4 own = quads(frame.exact.instances).at[item];
    instance i = load_instance(own.x, own.y);
    mat3 to_model = inverse(i.axes);
    from = to_model * (from - i.foot);
    along = to_model * along;
    vec3 per_step = reciprocal(along);
    for (uint part = CLUSTER(own.x).part; part < CLUSTER(own.x).part + own.z; part++) {
        uint first = words(frame.exact.part_trees).at[2u * part];
        uint count = words(frame.exact.part_trees).at[2u * part + 1u];
        for (uint index = 0u; index < count && !(takes_any && hit.found);) {
            tree_node node = load_node(frame.exact.triangle_nodes, first + index);
            bool is_crossed = crosses(node, from, per_step, hit.range);
            vec3 met = is_crossed && node.item != INNER_NODE
                           ? meet_triangle(part, node.item, from, along, hit.range)
                           : vec3(-1.0);
            if (met.x > 0.0)
                hit = prop_hit(met.x, own.x, own.y, part, node.item, met.yz, true);
            index = is_crossed ? index + 1u : node.after;
        }
    }
}

prop_hit trace_props(vec3 from, vec3 along, float range, bool takes_any) {
    prop_hit hit = prop_hit(range, 0u, 0u, 0u, 0u, vec2(0.0), false);
    vec3 per_step = reciprocal(along);
    uint count = HAS(FEATURE_PROPS) && frame.exact.instance_count > 0u
                     ? 2u * frame.exact.instance_count - 1u
                     : 0u;
    for (uint index = 0u; index < count && !(takes_any && hit.found);) {
        tree_node node = load_node(frame.exact.instance_nodes, index);
        bool is_crossed = crosses(node, from, per_step, hit.range);
        if (is_crossed && node.item != INNER_NODE)
            meet_instance(hit, node.item, from, along, takes_any);
        index = is_crossed ? index + 1u : node.after;
    }
    return hit;
}

// Its normal faces the ray.
surface surface_of_prop(prop_hit hit, vec3 p, vec3 along) {
    instance i = load_instance(hit.cluster, hit.index);
    uvec3 corners = mesh_corners(PART(hit.part).first_index, hit.triangle);
    mesh_vertex a = load_vertex(corners.x);
    vec3 normal = place_normal(i, normalize(cross(mesh_position(corners.y) - a.position,
                                                  mesh_position(corners.z) - a.position)));
    vec4 texel = sample_atlas(PART(hit.part).albedo, uv_in(corners, hit.weights), 0.0);
    surface s = matte_surface(plain_albedo(hit.cluster, hit.index, hit.part, a.colour, texel),
                              faceforward(normal, along, normal), NO_NODE, fine_height_at(p));
    s.emissive = PART(hit.part).emissive;
    s.translucency = PART(hit.part).translucency;
    return s;
}

// ---- The ground ----

struct ground_hit {
    float range; // FAR_AWAY if it met none
    vec3 p;
    surface land;
};

// The ground under a point, with its true height.
ground_hit ground_below(vec3 p, float range) {
    vec3 up = up_at(p);
    vec4 point = point_under(p, up);
    surface land = with_sea(tile_surface(node_under(point), point, up), up);
    vec3 on_it = point.xyz + up * land.height;
    land.height += frame.horizon.reference_height;
    return ground_hit(range, on_it, land);
}

// A ray from the ground itself starts on its tile, past the nearest texels.
ground_hit trace_ground(vec3 from, bool is_on_ground, vec3 along) {
    vec3 up = up_at(from);
    float sine = dot(along, up);
    vec3 level = along - up * sine;
    float cosine = max(length(level), 1.0 / STEEPEST_RAY);
    track t;
    t.start = point_under(from, up);
    t.toward = vec4(normalize(level + 1e-9 * axes_around(up)[0]), 0.0);
    uint node = node_under(t.start);
    tile_place tile = tile_of_node(node);
    float under = sample_node(node, tile, t.start * planes_of_node(node)).x;
    float texel = node_floats(node, NODE_CIRCLE).w * sqrt(3.0) / float(tile.res);
    t.height = is_on_ground ? under : max(precise_height(from, up), under + 0.01 * texel);
    t.run = (is_on_ground ? FIRST_RUN_TEXELS : 0.01) * texel;
    float tangent = sine / cosine;
    t.horizon = tangent;
    t.peak_node = NO_NODE;
    t.peak_run = 0.0;
    follow(t, node, FARTHEST_GROUND, tangent + 1e-6 * (1.0 + abs(tangent)),
           frame.horizon.tolerance);

    float run = FAR_AWAY;
    if (t.peak_node != NO_NODE) {
        // That sample is under the ground. Its own slope says how far back the ray went in.
        vec3 normal = tile_surface(t.peak_node, t.start + t.toward * t.peak_run, up).normal;
        float closing = max(-dot(normal, t.toward.xyz) / dot(normal, up) - tangent, 0.05);
        run = t.peak_run * max(1.0 - (t.horizon - tangent) / closing, is_on_ground ? 0.5 : 0.0);
    }
    crossing sea = cross_sphere(from, along, frame.shot.sea_power);
    bool has_sea = HAS(FEATURE_OCEAN) && frame.shot.eye_is_over_dry_land == 0u;
    if (has_sea && sea.enter > 0.0)
        run = min(run, sea.enter * cosine);
    ground_hit hit;
    hit.range = FAR_AWAY;
    if (run < FAR_AWAY)
        hit = ground_below(t.start.xyz + t.toward.xyz * run, run / cosine);
    return hit;
}

#endif
