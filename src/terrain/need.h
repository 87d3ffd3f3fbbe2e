/* A node's need: its error over the error allowed, both on screen and in the shadow that it casts.
 * Four siblings are judged at once, in floats that are relative to the eye. */
#ifndef TERRAIN_NEED_H
#define TERRAIN_NEED_H

#include "base/four.h"
#include "terrain/sight.h"
#include "terrain/survey.h"

/* In pixel errors: the largest texel of a baked tile, and the longest edge of a chunk. */
#define TEXEL_PIXELS 2.4f
#define CHUNK_PIXELS 640.0f
/* Ground out of view is kept this much coarser, for a camera that turns. */
#define UNSEEN_NEED 0.125
#define CLEAR_WATER_DEPTH 120.0
/* Bounds grow by this share of their distance and size, for what floats round away. */
#define ROUNDING 1e-6f

/* A low sun stretches a caster's error into a long error in its shadow. That may be this many pixel
 * errors long. */
#define SHADOW_EDGE_PIXELS 2.0f
/* But no caster need be truer than the penumbra shows from the eye, taken between these. The second
 * is about what a tile in view has anyway. */
#define FINEST_CASTER_PIXELS 0.0625f
#define USUAL_CASTER_PIXELS 0.25f
/* With the sine of the sun's elevation below this, not even a summit is lit. */
#define DEEP_NIGHT (-0.15f)

/* The chunk_measures of four siblings, with centres relative to `origin`. */
typedef struct sibling_measures {
    vector origin;
    four_vectors centre, up;
    four radius, half_height, likely_half_height, high;
    four error, vertical_error, tile_error, texel, edge;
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
    /* Shadows are cast by the tile, whose samples are closer than the mesh's. */
    s->tile_error[k] = m->error * CHUNK_RES / (float)m->samples;
    s->texel[k] = m->texel;
    s->edge[k] = m->edge;
}

/* One of the frustum's planes, and how a shadow moves across it. */
typedef struct judged_plane {
    four_vectors normal;
    four offset;
    four shadow_metres; /* that it runs for each metre inward; negative if it moves outward */
    bool lets_shadows_in;
} judged_plane;

/* A sight, spread over the lanes. */
typedef struct judge {
    vector eye;
    judged_plane planes[FRUSTUM_PLANES];
    four_vectors ahead;
    four focal, least_cosine;
    four least_range, most_range;
    four unseen_share; /* 0 when settling */
    four murk;         /* ground below this cannot be seen through the water */
    /* No ground is below `floor`, and the eye's tangent to that sphere has the length `horizon`. */
    four floor, horizon, diameter;

    bool shadows;
    four_vectors sun;
    four sun_radius, penumbra_tolerance; /* radians */
    four lowest, curvature;              /* nothing is shaded below that height */
} judge;

/* `lowest` is a height that no ground is below. */
void judge_init(judge *j, const sight *s, double coarsening, double lowest);

typedef struct verdict {
    four need;        /* for the cut that is drawn */
    four caster_need; /* for the one that casts shadows, which is never coarser */
    /* A bit for each. Hidden is behind the horizon, and a caster may shade what is in view. */
    unsigned in_view, hidden, casters;
} verdict;

/* Where four siblings lie from the eye. Each is bounded by a cylinder. */
typedef struct placing {
    four_vectors centre;
    four inverse_range, axial;
    four top;     /* a height that none of its ground, nor the mesh that it morphs from, is above */
    four nearest; /* the range of its likely ground */
    four past_horizon;
    four beyond[FRUSTUM_PLANES]; /* how far all of it lies outside each plane */
} placing;

static inline four cylinder_gap(four lateral, four axial, four half_height) {
    four above = four_max(axial - half_height, four_of(0));
    return four_root(lateral * lateral + above * above);
}

static inline placing place_siblings(const judge *j, const sibling_measures *m,
                                     float parent_error) {
    const four zero = four_of(0);
    placing p;
    p.centre = four_vectors_of(subtract(m->origin, j->eye));
    p.centre.x += m->centre.x;
    p.centre.y += m->centre.y;
    p.centre.z += m->centre.z;
    four range2 = four_dot(&p.centre, &p.centre);
    four range = four_root(range2);
    p.inverse_range = 1 / (range + 1e-9f);
    p.axial = four_abs(four_dot(&p.centre, &m->up));
    four margin = (range + m->radius) * ROUNDING;
    four off_axis = four_root(four_max(range2 - p.axial * p.axial, zero));
    four lateral = four_max(off_axis - m->radius, zero);
    four slack = parent_error + 2 * m->vertical_error;
    four half_height = m->half_height + slack;
    p.top = m->high + slack;
    p.past_horizon = cylinder_gap(lateral, p.axial, half_height) - margin - j->horizon;
    p.nearest = cylinder_gap(lateral, p.axial, m->likely_half_height);
    p.nearest = four_min(four_max(p.nearest, j->least_range), j->most_range);
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        const judged_plane *plane = &j->planes[k];
        four along = four_dot(&plane->normal, &m->up);
        four reach =
            four_abs(along) * half_height + m->radius * four_root(1 + ROUNDING - along * along);
        p.beyond[k] = -four_dot(&plane->normal, &p.centre) - plane->offset - reach - margin;
    }
    return p;
}

/* As if they were in view. */
static inline four need_on_screen(const judge *j, const sibling_measures *m, const placing *p) {
    const four one = four_of(1);
    four cosine = four_min((four_dot(&p->centre, &j->ahead) + m->radius) * p->inverse_range, one);
    four pixels = j->focal / (p->nearest * four_max(cosine, j->least_cosine));
    /* Ground seen edge on shows fewer texels. */
    four facing = p->axial * p->inverse_range + m->likely_half_height / m->radius;
    facing = four_root(four_min(four_max(facing, four_of(0.3)), one));
    four clear_pixels = four_where(p->top < j->murk, four_of(0), pixels);
    four texels = m->texel * facing * clear_pixels * (1 / TEXEL_PIXELS);
    return four_max(four_max(m->error * clear_pixels, texels),
                    m->edge * pixels * (1 / CHUNK_PIXELS));
}

/* A caster needs only the detail that shows in its shadow, which blurs as it runs. Sets `casts` for
 * those whose shadow reaches the frustum before it is under all the ground. */
static inline four need_in_shadow(const judge *j, const sibling_measures *m, const placing *p,
                                  four_flags hidden, four_flags *casts) {
    const four zero = four_of(0);
    four enters = zero;
    four leaves = four_of(INFINITY);
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        four crosses = p->beyond[k] * j->planes[k].shadow_metres;
        if (j->planes[k].lets_shadows_in)
            enters = four_max(enters, crosses);
        else
            leaves = four_min(leaves, crosses);
    }
    four sun_sine = four_dot(&j->sun, &m->up);
    four spread = j->sun_radius + m->radius * j->curvature;
    four fall = four_max(sun_sine - spread, zero);
    four run = four_min(enters, fall / j->curvature); /* over a globe, it then rises again */
    four shadow_height = p->top - run * (fall - 0.5f * run * j->curvature);
    *casts = (enters <= leaves) & (shadow_height >= j->lowest);

    four pixel = p->nearest / j->focal;
    four finest =
        four_min(four_max(p->nearest * j->penumbra_tolerance, pixel * FINEST_CASTER_PIXELS),
                 pixel * USUAL_CASTER_PIXELS);
    four on_screen = four_max(SHADOW_EDGE_PIXELS * four_abs(sun_sine) * pixel, finest);
    four blurred = four_max(enters, four_where(hidden, p->past_horizon, zero));
    four allowed = four_max(on_screen, blurred * j->penumbra_tolerance);
    four_flags matters = *casts & (sun_sine + spread > DEEP_NIGHT) & (p->top > j->lowest);
    return four_where(matters, m->tile_error / allowed, zero);
}

/* `parent_error` is how far the parent's mesh, which they morph from, may lie from the ground. */
static inline verdict judge_siblings(const judge *j, const sibling_measures *m,
                                     float parent_error) {
    const four zero = four_of(0);
    placing p = place_siblings(j, m, parent_error);
    /* A summit shows over the horizon for as far as its own tangent reaches. */
    four own_tangent2 = (p.top - j->floor) * (j->diameter + p.top + j->floor);
    four_flags hidden = (p.past_horizon > zero) & (p.past_horizon * p.past_horizon > own_tangent2);
    four outside = p.beyond[0];
    for (int k = 1; k < FRUSTUM_PLANES; k++)
        outside = four_max(outside, p.beyond[k]);
    four_flags in_view = outside <= zero;

    four unseen_share = four_max(1 - 4 * outside * p.inverse_range, four_of(UNSEEN_NEED));
    four share = four_where(in_view, four_of(1), j->unseen_share * unseen_share);
    verdict v = {.need = four_where(hidden, zero, need_on_screen(j, m, &p) * share),
                 .in_view = four_bits(in_view),
                 .hidden = four_bits(hidden)};
    v.caster_need = v.need;
    if (!j->shadows)
        return v;
    four_flags casts;
    v.caster_need = four_max(v.need, need_in_shadow(j, m, &p, hidden, &casts));
    v.casters = four_bits(casts | in_view);
    /* What is seen does not depend on the sun. The rest is drawn only into a host's shadow maps. */
    v.need = four_where(in_view & ~hidden, v.need, v.caster_need);
    return v;
}

#endif
