#version 460
// Turns the listed quads into the nodes that horizon.glsl walks, in three steps. A thread takes one
// node. In the last step, more threads each find one shortcut.
#include "vulkan/shot/common.glsl"

#include "vulkan/horizon/finding.glsl"

layout(local_size_x = FLAT_THREADS) in;
PUSH_CONSTANTS(casters_push);

BUFFER(quad_list, gpu_caster_quad, 16, readonly);
#define QUAD(node) quad_list(frame.horizon.quads).at[(node) / 4u]

// A search looks no closer at what is smaller than this share of its distance.
const float CLOSE_ENOUGH = 0.15;
// Circles' centres lie at different heights, which on a globe moves them by up to this share of
// their distance.
const float CIRCLE_DOUBT = 0.01;

bool is_root(uint node) {
    return node / 4u < frame.horizon.face_count;
}

void store(uint node, uint texel, uvec4 words) {
    quads_out(frame.horizon.nodes).at[node * NODE_TEXELS + texel] = words;
}

// ---- Each node by itself ----

// From the middle child's; chunk.h has the children's corners.
mat3x4 planes_of_child(mat3x4 middle, uint child) {
    if (child == MIDDLE_CHILD)
        return middle;
    return mat3x4(child == 0u ? -middle[1] : middle[0] + middle[2],
                  child == 1u ? -middle[2] : middle[0] + middle[1],
                  child == 2u ? -middle[0] : middle[1] + middle[2]);
}

// A corner child shares all but one of its planes with its parent.
uint node_across(uint node, uint plane) {
    while (node % 4u != MIDDLE_CHILD && node % 4u != plane)
        node = QUAD(node).parent;
    if (is_root(node)) {
        uvec4 neighbours = QUAD(node).children;
        return neighbours[plane];
    }
    return node / 4u * 4u + (node % 4u == MIDDLE_CHILD ? (plane + 2u) % 3u : MIDDLE_CHILD);
}

// The next in a walk of the whole tree that skips this node's descendants.
uint node_after(uint node) {
    while (node % 4u == MIDDLE_CHILD && !is_root(node))
        node = QUAD(node).parent;
    if (!is_root(node))
        return node + 1u;
    return node / 4u + 1u < frame.horizon.face_count ? node + 4u : NO_NODE;
}

gpu_tile_heights heights_of(uint node) {
    return tile_heights_list(frame.ground.height_ranges).at[QUAD(node).first_slot + node % 4u];
}

void expand(uint node) {
    uint child = node % 4u;
    mat3x4 planes = planes_of_child(
        mat3x4(QUAD(node).planes[0], QUAD(node).planes[1], QUAD(node).planes[2]), child);
    [[unroll]] for (uint k = 0u; k < 3u; k++) {
        store(node, NODE_PLANES + k, floatBitsToUint(planes[k]));
    }
    uint parent = QUAD(node).parent;
    store(node, NODE_ACROSS,
          uvec4(node_across(node, 0u), node_across(node, 1u), node_across(node, 2u), parent));
    store(node, NODE_CIRCLE, floatBitsToUint(QUAD(node).circles[child]));

    gpu_tile_heights heights = heights_of(node);
    float base = (heights.anchor - frame.horizon.reference_height) + heights.low;
    float morph = QUAD(node).morph;
    uint tile = (QUAD(node).first_slot + child) | byte_of(QUAD(node).samples, child)
                                                      << SAMPLES_SHIFT;
    store(node, NODE_TILE,
          uvec4(floatBitsToUint(vec2(base, heights.range / HEIGHT_STEPS)), tile,
                floatBitsToUint(morph)));

    // A tile that is still morphing has some of its parent's shape.
    float slack = 0.0;
    if (morph < 1.0) {
        vec4 parent_errors = QUAD(parent).errors;
        slack = 2.0 * (1.0 - morph) * parent_errors[parent % 4u];
        heights.slope = max(heights.slope, heights_of(parent).slope);
    }
    vec4 errors = QUAD(node).errors;
    uvec4 children = QUAD(node).children;
    store(node, NODE_BOUNDS,
          uvec4(ordered_bits(base + heights.range + slack),
                floatBitsToUint(vec2(heights.slope, errors[child])), children[child]));
    store(node, NODE_REACH,
          uvec4(floatBitsToUint(vec3(FAR_AWAY, FAR_AWAY, base - slack)), node_after(node)));
}

// ---- Bounds of whole subtrees ----

// Whoever raises a node's bounds carries them on up, so the rest can stop there.
void gather(uint node) {
    words_out nodes = words_out(frame.horizon.nodes);
    uint at = 4u * (node * NODE_TEXELS + NODE_BOUNDS);
    uvec2 own = uvec2(nodes.at[at], nodes.at[at + 1u]);
    for (node = QUAD(node).parent; node != NO_NODE; node = QUAD(node).parent) {
        at = 4u * (node * NODE_TEXELS + NODE_BOUNDS);
        uvec2 before = uvec2(atomicMax(nodes.at[at], own.x), atomicMax(nodes.at[at + 1u], own.y));
        if (all(greaterThanEqual(before, own)))
            break;
    }
}

// ---- What can shade a node ----

// From a distance in the level plane to a run along a track.
float run_of(float level) {
    float sine = level * frame.horizon.curvature;
    return sine < 0.99 ? level * inversesqrt(1.0 - sine * sine) : FAR_AWAY;
}

// All the tracks that start in one node.
struct bundle {
    vec4 start, toward; // of the one in its middle, homogeneous
    float radius;       // of their starts
    float fan;          // radians that their directions may differ by
};

bundle bundle_of(vec4 circle, sun_in_sky sun) {
    const float MARGIN = 1.1;
    const float ROUNDING = 1e-5;
    const float LEAST_COSINE = 1e-6;
    // The circle is measured at the ground's height, and tracks start at the reference height.
    float height = precise_height(circle.xyz, sun.up);
    float shrinking = clamp(1.0 + height * frame.horizon.curvature, 0.5, 1.0);
    float radius = MARGIN * circle.w / shrinking + ROUNDING * (length(circle.xyz) + abs(height));
    float fan = 2.0 * radius * frame.horizon.curvature / max(sun.cosine, LEAST_COSINE);
    return bundle(vec4(circle.xyz - sun.up * height, 1.0), vec4(sun.toward, 0.0), radius,
                  fan + ROUNDING);
}

// The runs between which any of the tracks may be over a node. A large node's circle says far less,
// since it may hold the bundle's start when the node itself is miles away.
vec2 runs_over(bundle tracks, uint node) {
    mat3x4 planes = planes_of_node(node);
    vec3 steepest = vec3(length(planes[0].xyz), length(planes[1].xyz), length(planes[2].xyz));
    vec3 weights = tracks.start * planes + steepest * tracks.radius;
    vec3 rates = tracks.toward * planes + steepest * tracks.fan;
    vec3 entries = mix(vec3(0.0), -weights / rates, greaterThan(rates, vec3(0.0)));
    vec3 exits = mix(vec3(FAR_AWAY), -weights / rates, lessThan(rates, vec3(0.0)));
    return vec2(max(max(entries.x, entries.y), max(entries.z, 0.0)),
                min(exits.x, min(exits.y, exits.z)));
}

// Ground that is gentler than the sun's lower edge cannot be the first to block it. Under a high
// sun that leaves most nodes with a reach of 0, and their pixels with nothing to do.
void find_reach(uint node) {
    vec4 own = node_floats(node, NODE_CIRCLE);
    float bottom = node_floats(node, NODE_REACH).z;
    sun_in_sky sun = sun_at(own.xyz);
    vec3 aside = cross(sun.up, sun.toward);
    float spread = min(frame.shot.sun_radius + 1.1 * own.w * frame.horizon.curvature, 1.0);
    float tangent = tangent_beside(sun, -spread);
    float reach = 0.0;
    float ceiling = tangent < 0.0 ? FAR_AWAY : -FAR_AWAY;
    bundle tracks = bundle_of(own, sun);

    uint other = MIDDLE_CHILD;
    do {
        vec4 circle = node_floats(other, NODE_CIRCLE);
        node_bounds bounds = bounds_of_node(other);
        uint after = node_words(other, NODE_REACH).w;
        vec3 apart = circle.xyz - own.xyz;
        vec2 level = vec2(dot(apart, sun.toward), dot(apart, aside));
        float radii = circle.w + own.w + (is_flat() ? 0.0 : CIRCLE_DOUBT * length(level));
        float near = max(length(level) - radii, 0.0);
        float far = run_of(length(level) + radii);
        vec2 runs = runs_over(tracks, other);
        near = max(near, runs.x);
        far = min(far, runs.y);
        float its_ceiling = bounds.top - near * tangent;
        bool matters = abs(level.y) <= radii && level.x >= -radii && runs.x <= runs.y &&
                       bounds.slope > tangent && (far > reach || its_ceiling > ceiling) &&
                       may_rise_above(tangent, bottom, bounds.top, near, far);
        if (matters && bounds.children != NO_NODE && circle.w > max(own.w, CLOSE_ENOUGH * near)) {
            other = 4u * bounds.children;
        } else {
            reach = matters ? max(reach, far) : reach;
            ceiling = matters ? max(ceiling, its_ceiling) : ceiling;
            other = after;
        }
    } while (other != NO_NODE);
    // Other threads are reading the rest of the texel.
    pairs_out(frame.horizon.nodes).at[2u * (node * NODE_TEXELS + NODE_REACH)] =
        floatBitsToUint(vec2(reach, ceiling));
}

void main() {
    uint node = flat_index();
    uint shortcut = node - first_shortcut_node();
    if (HAS(FEATURE_PROPS) && push.step == CASTER_STEP_REACH && shortcut < SHORTCUTS)
        store(first_shortcut_node(), shortcut, uvec4(find_shortcut(shortcut)));
    if (node >= 4u * frame.horizon.quad_count || (is_root(node) && node % 4u != MIDDLE_CHILD))
        return;
    if (push.step == CASTER_STEP_EXPAND)
        expand(node);
    else if (push.step == CASTER_STEP_GATHER)
        gather(node);
    else if (push.step == CASTER_STEP_REACH)
        find_reach(node);
}
