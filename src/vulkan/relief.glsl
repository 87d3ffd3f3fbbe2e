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

// `job` is the index, in 16-byte units, of a relief_job in the upload.
lattice_point point_in(uint job, uint step_index, relief_octave o, vec3 offset) {
    uint anchor = job + 1u + 2u * FOLD_POINTS + 2u * step_index;
    vec3 p = vectors(push.data).at[anchor + 1u].xyz + vec3(dot(o.x.xyz, offset), dot(o.y.xyz, offset), dot(o.z.xyz, offset));
    uvec3 cell = quads(push.data).at[anchor].xyz + uvec3(ivec3(floor(p)));
    p -= floor(p);
    return lattice_point(cell.x, cell.y, cell.z, p.x, p.y, p.z);
}

relief_state unfold(uint job, vec2 w) {
    vec3 b = vec3(1.0 - w.x - w.y, w);
    vec3 corners = b * (2.0 * b - 1.0), edges = 4.0 * b * b.yzx;
    vec4 first = vec4(0.0), second = vec4(0.0);
    [[unroll]] for (uint k = 0u; k < FOLD_POINTS; k++) {
        float weight = k < 3u ? corners[k % 3u] : edges[k % 3u];
        first += weight * vectors(push.data).at[job + 1u + 2u * k];
        second += weight * vectors(push.data).at[job + 2u + 2u * k];
    }
    return relief_state(first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w);
}

// One loop for each kind, since software drivers run both sides of a branch.
#define EACH_OCTAVE(of_kind) for (; k < last && frame.octaves[table + k].kind == of_kind; k++)
#define OCTAVE frame.octaves[table + k]
#define POINT point_in(job, k - first, OCTAVE, offset)

// `table` is the first of the generator's octaves; `offset` runs from corner 0's site.
relief_state run_relief(uint job, uint table, vec2 weights, vec3 offset, relief_place at) {
    uvec4 header = quads(push.data).at[job];
    uint first = header.x, last = header.y, k = first;
    at.datum = uintBitsToFloat(header.z);
    relief_state s = unfold(job, weights);
    EACH_OCTAVE(OCTAVE_FIELDS) s = add_fields(s, OCTAVE, POINT);
    EACH_OCTAVE(OCTAVE_SHAPE) s = add_shape(s, OCTAVE, at);
    if (HAS(FEATURE_CRATERS)) {
        EACH_OCTAVE(OCTAVE_CRATERS) s = add_craters(s, OCTAVE, POINT, at);
    } else {
        EACH_OCTAVE(OCTAVE_HILLS) s = add_hills(s, OCTAVE, POINT);
        EACH_OCTAVE(OCTAVE_GULLIES) s = add_gullies(s, OCTAVE, POINT, at);
    }
    EACH_OCTAVE(OCTAVE_GRAIN) s = add_grain(s, OCTAVE, POINT, at);
    return s;
}
