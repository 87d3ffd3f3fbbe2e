/* Filling the scatter cells that a view's cameras need. */
#ifndef PROPS_RESIDENCY_H
#define PROPS_RESIDENCY_H

#include "props/resident_cells.h"

typedef struct cell_question {
    const selection *cameras;
    bool looks_ahead; /* by the paces of the cameras that are near, to set `matters_soon` */
} cell_question;

/* Leaves in each cell's `matters` the cameras to which an instance in it could show, or cast a
 * shadow that does. That depends on nothing but their sights and the world. Several threads may
 * call it at once, for different cells. */
typedef struct cell_judge {
    trl_status (*judge)(void *user, const cell_question *question, resident_cell *const *cells,
                        size_t count, trl_error *error);
    void *user;
} cell_judge;

typedef struct residency {
    prop_set *props;
    cell_judge judge;
    ARRAY(resident_cell *) judged;
    ARRAY(resident_layer) layers; /* by rising number */
    trl_layer next_layer;         /* the lowest number that it has yet to look at */
    ARRAY(resident_cell *) filling;
    uint64_t frames; /* so far, a camera's each */
    uint64_t changes_seen;
    uint32_t patience; /* frames for which a cell is kept, for cameras that take turns */
    uint64_t revision; /* of the cells around, and of what they hold */
    vector last_eye;
    /* A lone settled frame takes filled cells without judging them, which is far quicker along a
     * path. The memory that it needs then depends on earlier frames. So would a narrow lens's
     * shadow maps, so that never does. */
    bool takes_filled;
    bool settles;
    bool missing; /* some cell that is needed is not filled yet */
    bool busy;    /* or some cell that may soon be */
} residency;

/* NULL if it has yet to take that layer in. */
resident_layer *residency_layer(const residency *r, const layer *l);

/* An update is these three. The second is for each camera, and those may run at once. */
trl_status residency_begin(residency *r, trl_error *error);
void residency_aim(residency *r, const terrain *ground, const selection *chosen, size_t camera);

typedef struct residency_request {
    const terrain *ground;
    const selection *cameras; /* they all settle, or else there is only one */
    size_t count;
    const selection *preload; /* or NULL */
} residency_request;

/* For cameras that settle, the ground must be settled, and it returns only when every cell that
 * they need is filled. */
trl_status residency_update(residency *r, const residency_request *request, trl_error *error);
void residency_free(residency *r);

#endif
