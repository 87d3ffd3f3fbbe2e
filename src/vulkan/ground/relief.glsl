// The relief rules in float, started from the state that the CPU folded for this chunk.
#define real float
#define word uint
#define REAL(x) (x)
#define whole floor
#define root sqrt
#define lower min
#define upper max
#define real_of float
#include "surface/relief_rules.h"

layout(binding = BINDING_REALIZE_INPUT) uniform usamplerBuffer upload;

uint upload_word(uint at) { return texelFetch(upload, int(at)).x; }
uvec4 upload_quad(uint at) {
    if (HAS(FEATURE_SOFTWARE)) return uvec4(upload_word(at), upload_word(at + 1u), upload_word(at + 2u), upload_word(at + 3u));
    return quads(frame.realize_input).at[at / 4u];
}
vec4 upload_vector(uint at) { return uintBitsToFloat(upload_quad(at)); }

// Each thread takes this many samples through an octave together. On a software driver, fetching
// the octave costs more than running it.
layout(constant_id = 1) const uint TOGETHER = 1u;
#define EACH_SAMPLE(n) [[unroll]] for (uint n = 0u; n < TOGETHER; n++)

struct relief_sample {
    vec2 weights;
    vec3 offset; // from corner 0's site
    relief_place at;
    relief_state state;
};

lattice_point point_in(lattice_anchor anchor, relief_octave o, vec3 offset) {
    vec3 p = anchor.fraction.xyz + vec3(dot(o.x.xyz, offset), dot(o.y.xyz, offset), dot(o.z.xyz, offset));
    uvec3 cell = anchor.cell.xyz + uvec3(ivec3(floor(p)));
    p -= floor(p);
    return lattice_point(cell.x, cell.y, cell.z, p.x, p.y, p.z);
}

relief_state unfold(vec4 fold[2u * FOLD_POINTS], vec2 w) {
    vec3 b = vec3(1.0 - w.x - w.y, w);
    vec3 corners = b * (2.0 * b - 1.0), edges = 4.0 * b * b.yzx;
    vec4 first = vec4(0.0), second = vec4(0.0);
    [[unroll]] for (uint k = 0u; k < FOLD_POINTS; k++) {
        float weight = k < 3u ? corners[k % 3u] : edges[k % 3u];
        first += weight * fold[2u * k];
        second += weight * fold[2u * k + 1u];
    }
    return relief_state(first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);
}

// One loop for each kind, since software drivers run both sides of a branch.
#define NEXT_IS(of_kind) (k < last && frame.octaves[table + k].kind == of_kind)
#define EACH_OCTAVE(of_kind, step_taken) \
    if (NEXT_IS(of_kind)) do { \
        relief_octave o = frame.octaves[table + k]; \
        uint where = job + 4u + 8u * (FOLD_POINTS + k++ - first); \
        lattice_anchor anchor = lattice_anchor(upload_quad(where), upload_vector(where + 4u)); \
        EACH_SAMPLE(n) s[n].state = step_taken; \
    } while (NEXT_IS(of_kind));
#define POINT point_in(anchor, o, s[n].offset)

// `job` is the word at which a relief_job starts in the upload, and `table` the first of its
// generator's octaves.
void run_relief(uint job, uint table, inout relief_sample s[TOGETHER]) {
    uvec4 header = upload_quad(job);
    uint first = header.x, last = header.y, k = first;
    vec4 fold[2u * FOLD_POINTS];
    [[unroll]] for (uint n = 0u; n < 2u * FOLD_POINTS; n++) fold[n] = upload_vector(job + 4u + 4u * n);
    EACH_SAMPLE(n) s[n].state = unfold(fold, s[n].weights), s[n].at.datum = uintBitsToFloat(header.z);
    EACH_OCTAVE(OCTAVE_FIELDS, add_fields(s[n].state, o, POINT))
    EACH_OCTAVE(OCTAVE_SHAPE, add_shape(s[n].state, o, s[n].at))
    if (HAS(FEATURE_CRATERS)) {
        EACH_OCTAVE(OCTAVE_CRATERS, add_craters(s[n].state, o, POINT, s[n].at))
    } else {
        EACH_OCTAVE(OCTAVE_HILLS, add_hills(s[n].state, o, POINT))
        EACH_OCTAVE(OCTAVE_GULLIES, add_gullies(s[n].state, o, POINT, s[n].at))
    }
    EACH_OCTAVE(OCTAVE_GRAIN, add_grain(s[n].state, o, POINT, s[n].at))
}
