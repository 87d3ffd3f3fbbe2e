/* Surveying a chunk, on a worker: its bounds and error for selection, and its chunk_job. */
#ifndef TERRAIN_SURVEY_H
#define TERRAIN_SURVEY_H

#include "surface/surface.h"
#include "terrain/chunk_job.h"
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

/* Memory that one survey after another can reuse. */
typedef struct survey_scratch {
    vector sites[CHUNK_MAX_SAMPLES];
    grid_point points[CHUNK_MAX_SAMPLES];
    measured found[CHUNK_MAX_SAMPLES];
    edit_effect effects[CHUNK_MAX_SAMPLES];
    double heights[CHUNK_MAX_SAMPLES];
    float colours[CHUNK_MAX_SAMPLES][4];
} survey_scratch;

/* Appends the chunk_job to `words`. Failures stick in the sampler. */
void survey_chunk(sampler *s, const face_set *faces, const trl_chunk_gpu *chunk,
                  survey_scratch *scratch, chunk_measures *measures, word_array *words);

/* The rest is shared by survey.c and survey_samples.c. */

/* The relief at the fold points, as far as the chunk's size resolves it. */
typedef struct relief_probe {
    double heights[FOLD_POINTS];
    double datum, rugged, cutoff, least_cutoff;
    bool used;
} relief_probe;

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
void survey_edits(survey *v); /* those that have been gathered */
void survey_colours(survey *v);
void survey_masks(survey *v);

#endif
