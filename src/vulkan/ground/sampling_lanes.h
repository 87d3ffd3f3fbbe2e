/* The body of a take_samples function, for LANES samples at a time. It follows take_sample in
 * realize.comp. The includer defines TAKE_SAMPLES. */
#include "vulkan/ground/sampling.h"

#include "layers/climate.h"

#include <string.h>

#include "surface/relief_floats.h"

typedef struct sample_lanes {
    real b, c;    /* the weights of corners 1 and 2 */
    real x, y, z; /* from corner 0's site */
    relief_place at;
} sample_lanes;

/* As site_offset in realize.comp. */
FUNCTION sample_lanes place_lanes(const sampling *s, uint32_t first) {
    sample_lanes p;
    memcpy(&p.b, s->weights[0] + first, sizeof p.b);
    memcpy(&p.c, s->weights[1] + first, sizeof p.c);
    p.x = p.b * s->edge_1.x + p.c * s->edge_2.x;
    p.y = p.b * s->edge_1.y + p.c * s->edge_2.y;
    p.z = p.b * s->edge_1.z + p.c * s->edge_2.z;
    vec3 n = s->normal;
    p.at = (relief_place){.up_x = REAL(n.x), .up_y = REAL(n.y), .up_z = REAL(n.z)};
    if (s->radius > 0) {
        real q = (p.x * n.x + p.y * n.y + p.z * n.z) * 2.0 + (p.x * p.x + p.y * p.y + p.z * p.z);
        real size = root(1.0 + q);
        real drop = q / (1.0 + size);
        real turn_x = (p.x - drop * n.x) / size;
        real turn_y = (p.y - drop * n.y) / size;
        real turn_z = (p.z - drop * n.z) / size;
        p.at.up_x += turn_x;
        p.at.up_y += turn_y;
        p.at.up_z += turn_z;
        p.x = turn_x * s->radius;
        p.y = turn_y * s->radius;
        p.z = turn_z * s->radius;
    }
    p.at.x = p.x + s->job->site.x;
    p.at.y = p.y + s->job->site.y;
    return p;
}

/* As in relief.glsl. */
FUNCTION relief_state unfold(const vec4 *fold, real b, real c) {
    real a = 1.0 - b - c;
    const real weights[FOLD_POINTS] = {a * (2.0 * a - 1.0), b * (2.0 * b - 1.0),
                                       c * (2.0 * c - 1.0), 4.0 * a * b,
                                       4.0 * b * c,         4.0 * c * a};
    relief_state s = {0};
#pragma GCC unroll 6
    for (size_t k = 0; k < FOLD_POINTS; k++) {
        s.height += weights[k] * fold[2 * k].x;
        s.slope_x += weights[k] * fold[2 * k].y;
        s.slope_y += weights[k] * fold[2 * k].z;
        s.slope_z += weights[k] * fold[2 * k].w;
        s.rugged += weights[k] * fold[2 * k + 1].x;
        s.moisture += weights[k] * fold[2 * k + 1].y;
        s.crest += weights[k] * fold[2 * k + 1].z;
        s.room += weights[k] * fold[2 * k + 1].w;
    }
    return s;
}

/* `offset` is that of a relief_job in the chunk's. */
static relief_state run_relief(const sampling *chunk, uint32_t offset, const relief_octave *table,
                               sample_lanes *p) {
    const relief_job *job = (const relief_job *)((const uint32_t *)chunk->job + offset);
    const lattice_anchor *anchor = (const lattice_anchor *)(job + 1);
    relief_state s = unfold(job->fold, p->b, p->c);
    p->at.datum = REAL(job->datum);
    for (const relief_octave *o = table + job->first; o < table + job->last; o++, anchor++)
        s = add_octave(s, o, point_in(anchor, o, p->x, p->y, p->z), p->at);
    return s;
}

/* Every `stride`th float from `from`, or else `otherwise`. */
FUNCTION real given_lanes(const float *from, size_t stride, uint32_t count, float otherwise) {
    real values = REAL(otherwise);
    for (uint32_t lane = 0; from && lane < count; lane++)
        values[lane] = from[lane * stride];
    return values;
}

FUNCTION word trait_steps(real x) {
    real share = lower(upper(x * (1.0 / TRAIT_RANGE), REAL(-1.0)), REAL(1.0));
    return word_of(whole(share * (float)INT16_MAX + 0.5)) & UINT16_MAX;
}

FUNCTION void take_lanes(const sampling *s, uint32_t first, uint32_t count) {
    const chunk_job *job = s->job;
    const float *heights = job->heights ? (const float *)job + job->heights + first : NULL;
    const float *weights =
        job->weights ? (const float *)job + job->weights + 3 * (size_t)first : NULL;
    sample_lanes p = place_lanes(s, first);
    real height = given_lanes(heights, 1, count, job->common_values.x);
    real moisture = REAL((float)PLAIN_MOISTURE);
    real crest = REAL(0.0);
    if (job->land) {
        real share = given_lanes(weights, 3, count, job->common_values.y);
        p.at.cutoff = REAL((float)NO_CUTOFF);
        relief_state land = run_relief(s, job->land, s->land, &p);
        height += share * land.height;
        moisture += share * (land.moisture - (float)PLAIN_MOISTURE);
        crest += share * land.crest;
    }
    if (job->detail) {
        real share = given_lanes(weights ? weights + 1 : NULL, 3, count, job->common_values.z);
        p.at.cutoff = given_lanes(weights ? weights + 2 : NULL, 3, count, job->common_values.w);
        relief_state detail = run_relief(s, job->detail, s->detail, &p);
        height += share * detail.height;
        moisture += share * detail.moisture;
        crest += share * detail.crest;
    }
    word traits = trait_steps(moisture) | trait_steps(crest) << 16;
    memcpy(s->heights + first, &height, count * sizeof(float));
    memcpy(s->traits + first, &traits, count * sizeof(uint32_t));
}

void TAKE_SAMPLES(const sampling *s) {
    uint32_t first = 0;
    for (; first + LANES < s->count; first += LANES)
        take_lanes(s, first, LANES);
    take_lanes(s, first, s->count - first);
}
