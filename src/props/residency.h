/* The scatter cells that one view keeps around its camera. */
#ifndef PROPS_RESIDENCY_H
#define PROPS_RESIDENCY_H

#include "props/layer.h"
#include "terrain/tree.h"

/* What a judge has found of a cell's shadow, at a ladder of distances along it: a bit for each. */
typedef struct shadow_findings {
    vector sun;
    uint64_t revision; /* of the edits */
    uint32_t known, underground, overhead;
} shadow_findings;

typedef struct resident_cell {
    job work;
    prop_set *props;
    const layer *layer;
    trl_chunk chunk;
    disc extent;
    double range;            /* from the camera, when it was last wanted */
    uint64_t wanted;         /* the last search that found it */
    uint64_t unwanted_since; /* an update; 0 while it is wanted */
    bool filling, stale;
    bool is_needed;  /* by this frame, if its layer has been judged */
    bool matters;    /* as it was last judged */
    bool has_ground; /* a judge has set it */
    height_range ground;
    shadow_findings shadow;
    struct resident_cell *next_spare;
    trl_error error;
    batch batches[]; /* those in use, then those being filled */
} resident_cell;

typedef struct resident_layer {
    map cells;                      /* by number */
    ARRAY(resident_cell *) around;  /* in the order of their numbers */
    ARRAY(resident_cell *) waiting; /* those of them to fill, the nearest last */
    resident_cell *spare;           /* out of range, and kept for their memory */
    disc needed, searched, preloaded;
    size_t hidden_seen;
    bool changed;
    bool is_judged;   /* for this frame, so that its cells say whether they are needed */
    bool loads_ahead; /* it fills every cell around, and not only those that matter */
} resident_layer;

/* Says of each cell whether it `matters`: whether an instance in it could show, or cast a shadow
 * that does. The answer depends on nothing but the sight and the world. */
typedef struct cell_judge {
    trl_status (*judge)(void *user, const sight *s, resident_cell *const *cells, size_t count,
                        trl_error *error);
    void *user;
} cell_judge;

typedef struct residency {
    prop_set *props;
    cell_judge judge;
    ARRAY(resident_cell *) judged;
    ARRAY(resident_layer) layers;
    ARRAY(resident_cell *) filling;
    uint64_t updates, searches, changes_seen;
    uint32_t patience; /* updates for which a cell is kept, for cameras that take turns */
    uint64_t revision; /* of the cells around, and of what they hold */
    vector last_eye;
    /* A settled frame takes filled cells without judging them, which is far quicker along a path.
     * The memory that it needs then depends on earlier frames. So would a narrow lens's shadow
     * maps, so that never does. */
    bool takes_filled;
    bool missing; /* some cell that is needed is not filled yet */
    bool busy;    /* or some cell that may soon be */
} residency;

static inline bool cell_is_in_range(const resident_layer *own, const resident_cell *cell) {
    return own->needed.radius >= 0 && discs_touch(own->needed, cell->extent);
}

/* A settled frame leaves out the other cells around. */
static inline bool cell_is_needed(const resident_layer *own, const resident_cell *cell) {
    return own->is_judged ? cell->is_needed : cell_is_in_range(own, cell);
}

/* `preload` may be NULL. For a sight that settles, the ground must be settled, and it returns only
 * when every cell that it needs is filled. */
trl_status residency_update(residency *r, const terrain *ground, const sight *s,
                            const sight *preload, trl_error *error);
void residency_free(residency *r);

#endif
