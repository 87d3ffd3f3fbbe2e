/* The one height function: sources, then relief, then roads and water, then edits. */
#ifndef SURFACE_SURFACE_H
#define SURFACE_SURFACE_H

#include "base/ground_kinds.h"
#include "surface/bare_ground.h"
#include "surface/edits.h"
#include "surface/grid.h"
#include "surface/palette.h"
#include "surface/relief.h"
#include "surface/shapes.h"

#include <terrella/query.h>

/* Ground colour follows the masks of this many scatter layers. */
#define SURFACE_MASKS 4

#define NO_SEA (-INFINITY)

/* Where a scatter layer may grow. Each part may be absent. */
typedef struct scatter_mask {
    grid *cells;
    sheet *shapes;
    bool follows_land;
    float land[LAND_KINDS];
} scatter_mask;

typedef ARRAY(grid *) grid_array;

/* The most sites that go through the layers of a surface together. */
#define SAMPLE_BATCH 64

typedef struct layered_ground layered_ground;

typedef struct surface {
    const trl_host *host;
    job_pool *jobs;
    trl_body body;
    double centre[2];
    relief land, detail;    /* in generator 2 they have no octaves, but do have their ranges */
    layered_ground *layers; /* NULL in generator 1 */
    bool invents_land;      /* outside the sources */
    grid_array elevation, imagery, land_cover;
    grid *geoid, *dry_land;                           /* or NULL */
    const scatter_mask *_Atomic masks[SURFACE_MASKS]; /* owned by the props */
    uint32_t grid_count;
    bare_ground bare;
    tile_cache tiles;
    edit_set edits;
    sheet *_Atomic sheets; /* of features, the oldest first; or NULL */
    atomic_uint roles;     /* of all their shapes */
    uint32_t next_order;   /* of a shape */
    palette paints;
    srgb_tables colour;

    /* From the environment. Workers and queries may read these while it changes. */
    _Atomic double sea_level; /* or NO_SEA */
    _Atomic double tint_sea_level;
    atomic_uint tints;
} surface;

static inline bool surface_has_relief(const surface *ground) {
    return ground->detail.count > 0 || ground->layers;
}

static inline bool surface_has_backdrop(const surface *ground) {
    return ground->tints & TRL_TINT_BACKDROP && !ground->invents_land;
}

/* Whether the sea is anything but one level surface. */
static inline bool surface_has_sea_map(const surface *ground) {
    return ground->geoid || ground->dry_land || ground->roles & ROLE_DRY;
}

/* `ground` starts zeroed, and needs surface_free even if this fails. Takes over the sources. */
trl_status surface_init(surface *ground, const trl_host *host, job_pool *jobs,
                        const trl_world_desc *desc, trl_error *error);
void surface_free(surface *ground);

/* One thread's access to a surface. Failures stick in the reader, and come out on closing. */
typedef struct sampler {
    surface *ground;
    grid_reader reader;
    near_edits near;
} sampler;

void sampler_open(sampler *s, surface *ground);
trl_status sampler_close(sampler *s, trl_error *error);

/* Gathers into s->near; follow it with edits_done. */
void sampler_gather_edits(sampler *s, disc area);

/* Takes the bounds of the ground in a disc through its roads, water and edits. */
void sampler_bound_changes(sampler *s, disc area, edit_bounds *bounds);

/* Whether any of those is near. */
bool sampler_finds_changes(sampler *s, disc area);

/* The sources at one site, laid over each other. The first two are multiplied by the cover. */
typedef struct measured {
    double height, cutoff, cover;
} measured;

void surface_lay(sampler *s, grid *layer, grid_detail detail, grid_point p, measured *below);
static inline double measured_cutoff(const measured *m) {
    return m->cover > 0 ? m->cutoff / m->cover : 0;
}

/* The height that relief is added to outside the sources. It may read their edges. */
double surface_bare_height(sampler *s);

/* Adds bare ground's share to the height, once every source has been laid. */
void surface_lay_on_bare(sampler *s, size_t count, measured *found);

/* All the sources, at up to SAMPLE_BATCH sites. `found` starts zeroed. */
void surface_measure(sampler *s, size_t count, const vector *sites, measured *found);

typedef struct ground_point {
    double height;
    double unedited, relief; /* the height before any change, and relief's part of that */
    double moisture;
    float rugged, crest;        /* as in relief_state */
    float shore, hills, upland; /* as in river_sample, or zeros */
    bool hole, cleared;
    bool missing; /* there are sources, but neither they nor relief give a height here */
} ground_point;

void surface_sample(sampler *s, size_t count, const vector *sites, ground_point *points);

/* Far below the finest relief, and far above what rounding in double can disturb. */
#define NORMAL_STEP 0.001

/* From differences over `step` metres, given the heights at the sites. */
void surface_normals(sampler *s, size_t count, const vector *sites, const ground_point *points,
                     double step, vector *normals);

/* Of the heights before edits, in a square grid of points: along its rows or columns, or in twist.
 */
double largest_second_difference(const ground_point *points, int side);

typedef struct height_range {
    double low, high;
    bool has_hole; /* perhaps */
} height_range;

/* Bounds on the sources and bare ground over a disc, without relief or edits. */
typedef struct source_range {
    double low, high, hidden;
    double cells;        /* the disc's diameter in the finest cells under it */
    double cell_size;    /* of those, or infinity */
    double cutoff;       /* the coarsest source's, or 0 */
    double least_cutoff; /* the finest one's */
    double fade;         /* the most that one source gives way to another in a cell */
    bool any, covered;   /* whether sources reach some of the disc, and all of it */
    bool blended;        /* it is not one source alone that shows */
    double bend;         /* as in grid_range, unless blended */
    size_t lowest;       /* layers below this one are hidden */
} source_range;

source_range surface_range(sampler *s, disc area, double spacing);

/* A bound on how far the ground before edits strays from a chord, in the disc that `range` is of.
 */
double surface_deviation(sampler *s, disc area, const source_range *range, double span);

/* The part of that which is not the relief's own roughness. */
double surface_source_deviation(const surface *ground, const source_range *range);

/* The ground strays from a chord of length L by at most slope L + curvature L^2, at its middle, and
 * by less toward its ends, as a parabola does. */
typedef struct ground_bend {
    double slope, curvature;
} ground_bend;

/* Of the same part. `diameter` is the disc's. It is not finite at a pole. */
ground_bend surface_source_bend(const surface *ground, const source_range *range, double diameter);

/* The first crossing of the ground from `near` to `far` along a unit direction. It keeps nothing,
 * and copes with any ground; src/rays is far quicker where the ground is smooth. */
bool surface_raycast(sampler *s, vector origin, vector direction, double near, double far,
                     double *hit);

/* No ground lies farther than this along any ray from `origin`. */
double surface_ray_end(const trl_body *body, vector origin);

/* Unless it `tightens` its error, that may be very loose near a pole. */
trl_status surface_collider(surface *ground, const double at[2], double within, double spacing,
                            bool tightens, trl_collider **collider, trl_error *error);

#endif
