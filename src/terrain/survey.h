/* Surveying a chunk, on a worker: its bounds and error for selection, and its chunk_job. */
#ifndef TERRAIN_SURVEY_H
#define TERRAIN_SURVEY_H

#include "surface/levelling.h"
#include "surface/surface.h"
#include "terrain/chunk_program.h"
#include "terrain/faces.h"

typedef struct chunk_measures {
    /* What drawing reads comes first, to share a cache line with the node's own fields. */
    float edge;
    float vertical_error; /* as `error`, but along the vertical, which is more on cliffs */
    float anchor_height;
    uint8_t samples;
    bool holes;
    vector anchor;
    /* A cylinder that holds the true ground. Distances are taken to the shorter one that the ground
     * most likely fills. */
    vector centre;
    float up[3], radius, half_height, likely_half_height;
    float low, high; /* heights */
    float error;     /* how far the mesh may lie from the ground */
    float texel;     /* the size of its tile's texels, or 0 if finer ones would show no more */
    disc area;       /* everything that was sampled */
} chunk_measures;

typedef ARRAY(uint32_t) word_array;

/* The paint that a sample has so far. */
typedef struct sample_paint {
    const shape *line; /* or NULL */
    const shape_point *segment;
    float gap;  /* metres from that line's edge, or 0 on it */
    float away; /* from its middle */
    float edge; /* metres to the nearest edge of an area */
    uint16_t area;
    bool at_junction;
} sample_paint;

typedef struct layer_scratch {
    const layer_program *cover;
    probed_area in;
    uint32_t smooth;                    /* a bit for each input that a quadratic fits */
    uint32_t planes[SAMPLED_INPUTS][4]; /* where the others and their gradients are in the job */
    bool is_sampled;
    double unseen; /* how far the drawn ground may lie from the likely heights */
    layer_inputs samples[CHUNK_MAX_SAMPLES];
    chunk_program program;
} layer_scratch;

/* Memory that one survey after another can reuse. */
typedef struct survey_scratch {
    vector sites[CHUNK_MAX_SAMPLES];
    grid_point points[CHUNK_MAX_SAMPLES];
    measured found[CHUNK_MAX_SAMPLES];
    edit_effect effects[CHUNK_MAX_SAMPLES];
    double heights[CHUNK_MAX_SAMPLES];
    float colours[CHUNK_MAX_SAMPLES][4];
    levelling levels[CHUNK_MAX_SAMPLES];
    double outside[CHUNK_MAX_SAMPLES];
    const shape *tops[CHUNK_MAX_SAMPLES];
    uint8_t lands[CHUNK_MAX_SAMPLES]; /* trl_land, or LAND_OUTSIDE */
    bool dry[CHUNK_MAX_SAMPLES];
    sample_paint paints[CHUNK_MAX_SAMPLES];
    layer_scratch layers;
} survey_scratch;

#define LAND_OUTSIDE LAND_KINDS /* on the backdrop */

/* Appends the chunk_job to `words`. Failures stick in the sampler. */
void survey_chunk(sampler *s, const face_set *faces, const trl_chunk_gpu *chunk,
                  survey_scratch *scratch, chunk_measures *measures, word_array *words);

/* The rest is shared by the files survey*.c. */

/* The relief at the fold points, as far as the chunk's size resolves it. */
typedef struct relief_probe {
    double heights[FOLD_POINTS];
    double datum, rugged, cutoff, least_cutoff;
    double unseen; /* the most that it may lie from the quadratic through those heights */
    double rough;  /* how far it is likely to lie from the mesh */
    bool used;
} relief_probe;

/* The shader stops at cells of this many samples. */
#define FINEST_RATIO 1.4

typedef struct survey {
    sampler *s;
    survey_scratch *scratch;
    chunk_plane plane;
    disc area;
    double edge, spacing; /* spacing is that of a full tile, and is the same across a level */
    uint32_t res, count;
    source_range range;
    double merged_away; /* how far the sources lie from the samples, where columns were merged */
    vector fold_sites[FOLD_POINTS];
    bool sites_made;
    bool has_heights; /* the scratch has what was found at each sample, and its likely height */
    bool has_lands, has_dry; /* and those of its arrays */
    float geoid[3];          /* at its corners */
    bool is_levelled;        /* roads or water are near */
    bool has_rivers;         /* generator 2's may show, and its scratch has the samples */
    finished_ranges finished;
    word_array *words;
    size_t start;
    chunk_job job;
} survey;

extern const double fold_points[FOLD_POINTS][2];

static inline double quadratic(const double values[FOLD_POINTS], double b, double c) {
    double a = 1 - b - c;
    return values[0] * a * (2 * a - 1) + values[1] * b * (2 * b - 1) + values[2] * c * (2 * c - 1) +
           4 * (values[3] * a * b + values[4] * b * c + values[5] * c * a);
}

/* Visits the samples in order; b and c are the weights of corners 1 and 2. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared. */
#define EACH_SAMPLE(v, k, i, j)                                                                    \
    for (int i = -1, k = 0; (i) <= (int)(v)->res + 2; (i)++)                                       \
        for (int j = -1; (i) + (j) <= (int)(v)->res + 1; (j)++, (k)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds `count` zeroed words to the job and notes where. NULL when out of memory. The pointer lasts
 * until the next call. */
void *survey_reserve(survey *v, size_t count, uint32_t *offset);

const vector *survey_sites(survey *v);
void survey_heights(survey *v);
void survey_colours(survey *v);

/* Fills the scratch's points. */
void survey_locate(survey *v, const grid *g);

/* A mask's value at each of those points. */
void survey_mask_values(survey *v, grid *g, double *values);

/* survey_layers.c, in this order. The first follows survey_heights, and adds the rivers' ground to
 * what that found. */
void survey_layer_inputs(survey *v);
relief_probe survey_layers(survey *v, bool is_detail);
void survey_rules(survey *v, double low, double high); /* of the likely heights */

/* survey_shapes.c */

/* Visits the samples that may be in a disc, row by row. */
typedef struct sample_walk {
    int res, last_row, first_column, last_column;
    int i, j;
    uint32_t k;
    double per_metre; /* no more samples than this lie in a metre of a row */
} sample_walk;

sample_walk walk_samples(const survey *v, disc area);

/* Sets `k`. False when there are no more. */
static inline bool next_sample(sample_walk *w) {
    w->j++;
    while (w->j > MIN(w->last_column, w->res + 1 - w->i)) {
        if (++w->i > w->last_row)
            return false;
        w->j = w->first_column;
    }
    w->k = grid_index((uint32_t)w->res + 3, (uint32_t)(w->i + 1), (uint32_t)(w->j + 1));
    return true;
}

/* Passes over the next ones that are within so many metres of this one, if that is above 0. */
static inline void skip_samples(sample_walk *w, double metres) {
    w->j += (int)clamp(metres * w->per_metre, 0, 2 * CHUNK_TILE_RES);
}

/* Around a segment, and so many metres more. */
static inline disc around_segment(const shape_point *segment, double reach) {
    return (disc){between(segment[0].site, segment[1].site, 0.5),
                  distance(segment[0].site, segment[1].site) / 2 + reach};
}

static inline double survey_texel(const survey *v) {
    return v->edge / v->res;
}

/* Shapes that are smaller than this are left out of the chunk. */
static inline double survey_least_size(const survey *v) {
    return v->spacing / 8;
}

/* Sets the scratch's `outside` to each sample's distance outside an area: negative inside, and at
 * most `band` either way. It does that only for the samples of the walk that it returns. */
sample_walk survey_outline(survey *v, const shape *area, double band);

/* Sets the scratch's `tops`, as shape_at would. False, and none is set, if no such shape is near.
 */
bool survey_tops(survey *v, const sheet *first, uint32_t roles);

/* Sets the scratch's `effects`: of roads and water, and then of the edits that have been gathered.
 */
void survey_changes(survey *v);

/* survey_land.c, in this order, once the heights are known. */
void survey_land(survey *v);
void survey_masks(survey *v);

/* survey_paint.c, after those. The edits must have been gathered. */
void survey_paint(survey *v);

#endif
