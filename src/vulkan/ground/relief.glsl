// The relief rules in float, started from the state that the CPU folded for this chunk.
#ifndef VULKAN_GROUND_RELIEF_GLSL
#define VULKAN_GROUND_RELIEF_GLSL

#include "vulkan/shot/common.glsl"

#define real float
#define word uint
#define REAL(x) (x)
#define whole floor
#define root sqrt
#define lower min
#define upper max
#define real_of float
#include "surface/relief_rules.h"

layout(binding = BINDING_REALIZE_INPUT) uniform usamplerBuffer realize_input;

// These three take a place in words.
uint input_word(uint at) {
    return texelFetch(realize_input, int(at)).x;
}

uvec4 input_quad(uint at) {
    return quads(frame.ground.realize_input).at[at / 4u];
}

vec4 input_vector(uint at) {
    return uintBitsToFloat(input_quad(at));
}

// The words of a relief_job, and of the lattice_anchor for each octave that follow it.
const uint FOLD_WORD = 4u;
const uint FIRST_ANCHOR_WORD = FOLD_WORD + 8u * FOLD_POINTS;
const uint ANCHOR_WORDS = 8u;

struct relief_sample {
    vec2 weights;
    vec3 offset; // from corner 0's site
    relief_place at;
    relief_state state;
};

lattice_point point_in(lattice_anchor anchor, relief_octave o, vec3 offset) {
    vec3 p = anchor.fraction.xyz +
             vec3(dot(o.x.xyz, offset), dot(o.y.xyz, offset), dot(o.z.xyz, offset));
    uvec3 cell = anchor.cell.xyz + uvec3(ivec3(floor(p)));
    p -= floor(p);
    return lattice_point(cell.x, cell.y, cell.z, p.x, p.y, p.z);
}

// Quadratic interpolation over the chunk, from the states at its corners and the middles of its
// edges. Each state is two vectors.
relief_state unfold(vec4 fold[2u * FOLD_POINTS], vec2 w) {
    vec3 b = vec3(1.0 - w.x - w.y, w);
    vec3 corners = b * (2.0 * b - 1.0);
    vec3 edges = 4.0 * b * b.yzx;
    vec4 first = vec4(0.0);
    vec4 second = vec4(0.0);
    [[unroll]] for (uint k = 0u; k < FOLD_POINTS; k++) {
        float weight = k < 3u ? corners[k % 3u] : edges[k % 3u];
        first += weight * fold[2u * k];
        second += weight * fold[2u * k + 1u];
    }
    return relief_state(first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);
}

// Runs the octaves from `k` on for as long as they are of one kind.
#define RUN_OCTAVES(of_kind, next_state)                                                           \
    for (; k < last && frame.ground.octaves[table + k].kind == of_kind; k++) {                     \
        relief_octave o = frame.ground.octaves[table + k];                                         \
        uint where = job + FIRST_ANCHOR_WORD + ANCHOR_WORDS * (k - first);                         \
        lattice_anchor anchor = lattice_anchor(input_quad(where), input_vector(where + 4u));       \
        s.state = next_state;                                                                      \
    }
#define POINT point_in(anchor, o, s.offset)

// `job` is the word at which a relief_job starts in the input, and `table` the first of its
// generator's octaves.
void run_relief(uint job, uint table, inout relief_sample s) {
    uvec4 header = input_quad(job);
    uint first = header.x;
    uint last = header.y;
    float datum = uintBitsToFloat(header.z);
    vec4 fold[2u * FOLD_POINTS];
    [[unroll]] for (uint n = 0u; n < 2u * FOLD_POINTS; n++) {
        fold[n] = input_vector(job + FOLD_WORD + 4u * n);
    }
    s.state = unfold(fold, s.weights);
    s.at.datum = datum;

    uint k = first;
    RUN_OCTAVES(OCTAVE_FIELDS, add_fields(s.state, o, POINT));
    RUN_OCTAVES(OCTAVE_SHAPE, add_shape(s.state, o, s.at));
    if (HAS(FEATURE_CRATERS)) {
        RUN_OCTAVES(OCTAVE_CRATERS, add_craters(s.state, o, POINT, s.at));
    } else {
        RUN_OCTAVES(OCTAVE_HILLS, add_hills(s.state, o, POINT));
        RUN_OCTAVES(OCTAVE_GULLIES, add_gullies(s.state, o, POINT, s.at));
    }
    RUN_OCTAVES(OCTAVE_GRAIN, add_grain(s.state, o, POINT, s.at));
}

#endif
