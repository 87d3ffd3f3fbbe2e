/* A node's need: its error on screen over the error allowed. Four siblings are judged at once, in
 * floats that are relative to the eye. */
#ifndef TERRAIN_NEED_H
#define TERRAIN_NEED_H

#include "base/four.h"
#include "terrain/sight.h"
#include "terrain/survey.h"

/* In pixel errors: the largest texel of a baked tile, and the longest edge of a chunk. */
#define TEXEL_PIXELS 2.4f
#define CHUNK_PIXELS 640.0f
/* Ground out of view is kept this much coarser, for shadows and for a camera that turns. */
#define UNSEEN_NEED 0.125
#define CLEAR_WATER_DEPTH 120.0
/* Bounds grow by this share of their distance and size, for what floats round away. */
#define ROUNDING 1e-6f

/* The chunk_measures of four siblings, with centres relative to `origin`. */
typedef struct sibling_measures {
    vector origin;
    four_vectors centre, up;
    four radius, half_height, likely_half_height, high;
    four error, vertical_error, texel, edge;
} sibling_measures;

static inline void siblings_set(sibling_measures *s, int k, const chunk_measures *m) {
    vector centre = subtract(m->centre, s->origin);
    s->centre.x[k] = (float)centre.x;
    s->centre.y[k] = (float)centre.y;
    s->centre.z[k] = (float)centre.z;
    s->up.x[k] = m->up[0];
    s->up.y[k] = m->up[1];
    s->up.z[k] = m->up[2];
    s->radius[k] = m->radius;
    s->high[k] = m->high;
    s->half_height[k] = m->half_height;
    s->likely_half_height[k] = m->likely_half_height;
    s->error[k] = m->error;
    s->vertical_error[k] = m->vertical_error;
    s->texel[k] = m->texel;
    s->edge[k] = m->edge;
}

/* A sight, spread over the lanes. */
typedef struct judge {
    vector eye;
    four_vectors planes[FRUSTUM_PLANES], ahead;
    four offsets[FRUSTUM_PLANES], least_range, most_range;
    four_flags casts, sunward[FRUSTUM_PLANES]; /* the sun lies beyond that plane */
    four focal, least_cosine;
    four unseen_share; /* 0 when settling */
    four caster_need;  /* for ground out of view that may shade what is in view */
    four murk;         /* ground below this cannot be seen through the water */
    /* No ground is below `floor`, and the eye's tangent to that sphere has the length `horizon`. */
    four floor, horizon, diameter;
} judge;

/* `lowest` is a height that no ground is below. */
void judge_init(judge *j, const sight *s, double coarsening, double lowest);

typedef struct verdict {
    four need;
    unsigned in_view, hidden; /* a bit for each; hidden is behind the horizon */
} verdict;

static inline four cylinder_gap(four lateral, four axial, four half_height) {
    four above = four_max(axial - half_height, four_of(0));
    return four_root(lateral * lateral + above * above);
}

/* `parent_error` is how far the parent's mesh, which they morph from, may lie from the ground. */
static inline verdict judge_siblings(const judge *j, const sibling_measures *m,
                                     float parent_error) {
    const four zero = four_of(0), one = four_of(1);
    four_vectors centre = four_vectors_of(subtract(m->origin, j->eye));
    centre.x += m->centre.x;
    centre.y += m->centre.y;
    centre.z += m->centre.z;
    four range2 = four_dot(&centre, &centre), range = four_root(range2);
    four axial = four_abs(four_dot(&centre, &m->up)), margin = (range + m->radius) * ROUNDING;
    four lateral = four_max(four_root(four_max(range2 - axial * axial, zero)) - m->radius, zero);
    four slack = parent_error + 2 * m->vertical_error, half_height = m->half_height + slack;

    /* A summit shows over the horizon for as far as its own tangent reaches. */
    four top = m->high + slack,
         past = cylinder_gap(lateral, axial, half_height) - margin - j->horizon;
    four_flags hidden =
        (past > zero) & (past * past > (top - j->floor) * (j->diameter + top + j->floor));

    four outside = four_of(-INFINITY);
    four_flags casts = j->casts;
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        four along = four_dot(&j->planes[k], &m->up);
        four reach =
            four_abs(along) * half_height + m->radius * four_root(1 + ROUNDING - along * along);
        four beyond = -four_dot(&j->planes[k], &centre) - j->offsets[k] - reach - margin;
        outside = four_max(outside, beyond);
        casts &= (beyond <= zero) | j->sunward[k];
    }

    four inverse_range = 1 / (range + 1e-9f);
    four nearest =
        four_min(four_max(cylinder_gap(lateral, axial, m->likely_half_height), j->least_range),
                 j->most_range);
    four cosine = four_min((four_dot(&centre, &j->ahead) + m->radius) * inverse_range, one);
    four pixels = j->focal / (nearest * four_max(cosine, j->least_cosine));
    /* Ground seen edge on shows fewer texels. */
    four facing = axial * inverse_range + m->likely_half_height / m->radius;
    facing = four_root(four_min(four_max(facing, four_of(0.3)), one));
    four clear_pixels = four_where(top < j->murk, zero, pixels), shape = m->error * clear_pixels;
    four need = four_max(four_max(shape, m->texel * facing * clear_pixels * (1 / TEXEL_PIXELS)),
                         m->edge * pixels * (1 / CHUNK_PIXELS));
    four unseen =
        need * j->unseen_share * four_max(1 - 4 * outside * inverse_range, four_of(UNSEEN_NEED));
    unseen = four_max(unseen, four_where(casts, shape * j->caster_need, zero));
    four_flags in_view = outside <= zero;
    return (verdict){four_where(hidden, zero, four_where(in_view, need, unseen)),
                     four_bits(in_view), four_bits(hidden)};
}

#endif
