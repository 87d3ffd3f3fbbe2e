// Reading the nodes that casters.comp makes, and the geometry of a track over them.
#ifndef VULKAN_HORIZON_NODES_GLSL
#define VULKAN_HORIZON_NODES_GLSL

#include "vulkan/ground/tile.glsl"
#include "vulkan/shot/spheres.glsl"

layout(binding = BINDING_CASTER_NODES) uniform usamplerBuffer caster_nodes;

const uint SAMPLES_SHIFT = 24u;

uvec4 node_words(uint node, uint texel) {
    return texelFetch(caster_nodes, int(node * NODE_TEXELS + texel));
}

vec4 node_floats(uint node, uint texel) {
    return uintBitsToFloat(node_words(node, texel));
}

struct node_bounds {
    float top, slope; // of its own tile and all its descendants'
    float error;
    uint children; // a quad, or NO_NODE
};

node_bounds bounds_of_node(uint node) {
    uvec4 words = node_words(node, NODE_BOUNDS);
    return node_bounds(float_of_ordered(words.x), uintBitsToFloat(words.y),
                       uintBitsToFloat(words.z), words.w);
}

// Its columns are the node's planes.
mat3x4 planes_of_node(uint node) {
    return mat3x4(node_floats(node, NODE_PLANES), node_floats(node, NODE_PLANES + 1u),
                  node_floats(node, NODE_PLANES + 2u));
}

// A track is the straight line, level where it starts, that runs over the ground toward the sun.
// This is the tangent of the elevation of a point `run` metres along it, at `height`, as seen from
// the height `from` at its start.
float elevation_tangent(float from, float height, float run) {
    float turn = run * frame.horizon.curvature; // the tangent of the angle at the body's centre
    float secant = sqrt(1.0 + turn * turn);
    return (height - from) * secant / (run * (1.0 + height * frame.horizon.curvature)) -
           turn / (1.0 + secant);
}

// Whether ground no higher than `top` can rise above a line of sight, between two runs.
bool may_rise_above(float tangent, float from, float top, float near, float far) {
    const float SHORTEST_RUN = 1e-6;
    float lowest_run = -tangent / max(frame.horizon.curvature, 1e-20);
    return elevation_tangent(from, top, max(clamp(lowest_run, near, far), SHORTEST_RUN)) > tangent;
}

// Above the reference height, without the cancellation of a distance less a radius.
float precise_height(vec3 p, vec3 up) {
    if (is_flat())
        return (frame.horizon.origin_rise - frame.horizon.reference_height) + p.z;
    vec3 from = frame.shot.from_centre;
    p = stretched(p);
    float rise = dot(2.0 * from + p, p) / (length(from + p) + length(from));
    return (frame.horizon.origin_rise + rise) / length(stretched(up)) -
           frame.horizon.reference_height;
}

// The sun as seen at a place.
struct sun_in_sky {
    vec3 up, toward; // the second is level
    float sine, cosine;
};

sun_in_sky sun_at(vec3 p) {
    sun_in_sky sun;
    sun.up = up_at(p);
    sun.sine = dot(sun.up, frame.shot.sun);
    vec3 level = frame.shot.sun - sun.up * sun.sine;
    sun.cosine = length(level);
    sun.toward = sun.cosine > 1e-4 ? level / sun.cosine : axes_around(sun.up)[0];
    return sun;
}

// The tangent of the elevation that is `angle` radians above the sun's centre.
float tangent_beside(sun_in_sky sun, float angle) {
    const float LEAST_COSINE = 1e-3;
    float tangent = angle * (1.0 + angle * angle / 3.0);
    return (sun.sine + sun.cosine * tangent) / max(sun.cosine - sun.sine * tangent, LEAST_COSINE);
}

#endif
