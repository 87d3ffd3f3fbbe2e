/* The scatter cells that lie around a view's cameras, a layer at a time. residency.h fills them. */
#ifndef PROPS_RESIDENT_CELLS_H
#define PROPS_RESIDENT_CELLS_H

#include "props/layer.h"
#include "terrain/selection.h"

/* Cells load this much farther out than they show, so that they are there in time. */
#define CELL_LEAD 0.12

/* What a judge has found of a cell's shadow, at a ladder of distances along it: a bit for each. */
typedef struct shadow_findings {
    vector sun;
    uint64_t revision; /* of the edits */
    uint32_t known, underground, overhead;
} shadow_findings;

typedef struct resident_cell {
    disc extent;
    camera_set near;      /* whose searched discs it touches */
    camera_set needed_by; /* in this frame, if its layer has been judged */
    camera_set matters;   /* a judge is asked of these, and leaves those that it matters to */
    bool matters_soon;    /* it may to the next frames */
    bool filling, stale;
    bool is_impatient;    /* its fill waits for no slow source */
    bool has_ground;      /* a judge has set it */
    uint32_t gathered_at; /* the place of its batches, when the view last listed them */

    job work;
    prop_set *props;
    const layer *layer;
    trl_chunk chunk;
    double range;            /* from the camera, when it was last wanted */
    uint64_t wanted;         /* the last search that found it */
    uint64_t unwanted_since; /* a frame; 0 while it is wanted */
    height_range ground;
    shadow_findings shadow;
    struct resident_cell *next_spare;
    trl_error error;
    batch batches[]; /* those in use, then those being filled */
} resident_cell;

typedef struct resident_layer {
    layer *layer;                   /* a scattered one, which it holds */
    map cells;                      /* by number */
    ARRAY(resident_cell *) around;  /* in the order of their numbers */
    ARRAY(resident_cell *) waiting; /* those of them to fill, the nearest last */
    resident_cell *spare;           /* out of range, and kept for their memory */
    ARRAY(batch) spare_batches;     /* the same: only their arrays count */
    /* For each camera, and for the one that is preloaded. See scatter_in_range. */
    disc needed[MOST_CAMERAS_AT_ONCE], searched[MOST_CAMERAS_AT_ONCE], preloaded;
    size_t searched_count;
    uint64_t searches;
    size_t hidden_seen;
    bool changed;
    bool is_judged;   /* for this frame, so that its cells say whether they are needed */
    bool loads_ahead; /* it fills every cell around, and not only those that matter */
} resident_layer;

static inline bool cell_is_in_range(const resident_layer *own, const resident_cell *cell,
                                    size_t camera) {
    return own->needed[camera].radius >= 0 && discs_touch(own->needed[camera], cell->extent);
}

/* A settled frame leaves out the other cells around. Any other has one camera. */
static inline camera_set cameras_that_need(const resident_layer *own, const resident_cell *cell) {
    return own->is_judged ? cell->needed_by : cell_is_in_range(own, cell, 0);
}

/* The ground whose instances may be within the cull distance. Its radius is negative if none is. */
disc scatter_in_range(const layer *l, const terrain *ground, const selection *chosen,
                      const sight *s);

typedef struct layer_search {
    prop_set *props;
    const layer *l;
    size_t cameras; /* whose `needed` discs are set */
    disc preload;
    double lead;       /* metres past all of those */
    uint64_t frame;    /* counts cameras */
    uint32_t patience; /* frames for which a cell that is no longer around is kept */
} layer_search;

/* Whether `around` and `waiting` hold all that is asked for, and not much more. */
bool resident_layer_serves(const resident_layer *own, const layer_search *asked);

/* Lists them anew. False when out of memory. */
bool resident_layer_search(resident_layer *own, const layer_search *asked);

/* Gives spare arrays to the batches that a cell is about to fill. Fresh memory is slow to touch. */
void resident_layer_lend_arrays(resident_layer *own, resident_cell *cell);

/* None of its cells may be filling. */
void resident_layer_free(resident_layer *own, const trl_host *host);

#endif
