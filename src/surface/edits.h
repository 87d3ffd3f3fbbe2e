/* A world's edits: their shapes, and a loose octree that finds those near a site. */
#ifndef SURFACE_EDITS_H
#define SURFACE_EDITS_H

#include "base/list.h"
#include "base/slots.h"
#include "base/system.h"
#include "surface/shapes.h"

#include <terrella/edit.h>

#include <stdatomic.h>

#define EDIT_LOG_SIZE 4096

typedef struct edit_point {
    double x, y, z, height;
} edit_point;

/* Its points lie in the plane that touches the body at the first of them; or, if it is large beside
 * a globe, they are sites. */
typedef struct edit {
    list link;
    struct edit_node *node;
    uint64_t order;
    trl_edit_action action;
    bool closed, keep_scatter;
    sheet *paint; /* its shape as it is drawn; or NULL */
    double radius, blend;
    disc extent;
    const trl_body *globe; /* NULL if its points lie in the plane */
    vector origin;
    basis axes;
    size_t point_count, segment_count;
    edit_point points[];
} edit;

typedef struct edit_set {
    const trl_host *host;
    trl_body body;
    system_rw_lock lock; /* never held while a source is read */
    slot_table handles;
    struct edit_node *root;
    atomic_size_t count;
    atomic_uint_fast64_t revision; /* how many changes there have been */
    disc changes[EDIT_LOG_SIZE];   /* change k is at k % EDIT_LOG_SIZE */
    uint64_t after_global;         /* the revision after the last change to everything */
    box changed;                   /* around all the others */
} edit_set;

void edits_init(edit_set *set, const trl_host *host, const trl_body *body);
void edits_free(edit_set *set);

/* Takes over an edit that edit_create made. */
trl_status edits_add(edit_set *set, edit *e, trl_edit *handle, trl_error *error);
trl_status edits_remove(edit_set *set, trl_edit handle, trl_error *error);

/* Logs that the ground in a disc has changed in some other way. */
void edits_note_change(edit_set *set, disc area);

/* Logs that the ground's colours must all be made again. Its shape is as it was. */
void edits_note_repaint(edit_set *set);

/* Whether the ground's shape in a disc may have changed since that revision. Thread-safe. */
bool edits_reshaped_since(edit_set *set, uint64_t revision, disc area);

/* Gives the change after `*seen` and counts it as seen, or returns false. One that has dropped out
 * of the log covers all the ground that was ever edited. */
bool edits_next_change(const edit_set *set, uint64_t *seen, disc *area);

typedef struct near_edit {
    const edit *edit;
    size_t first, count; /* its segments that matter, in `segments` */
} near_edit;

/* The edits that touch a disc, oldest first. Zeroed, it is empty and can be reused. */
typedef struct near_edits {
    ARRAY(near_edit) edits;
    ARRAY(uint32_t) segments;
    edit_set *locked;
} near_edits;

/* False when out of memory. Either way, call edits_done before anything that may block. */
bool edits_gather(edit_set *set, disc area, near_edits *near);
void edits_done(near_edits *near);
void near_edits_free(const trl_host *host, near_edits *near);

/* The ground becomes height * keep + add. */
typedef struct edit_effect {
    double keep, add;
    bool hole, cleared;
} edit_effect;

/* Adds theirs to an effect. */
void edits_apply(const near_edits *near, vector site, edit_effect *effect);

/* One step of that, which takes the edits in their order. */
void edit_apply(const near_edits *near, const near_edit *item, vector site, edit_effect *effect);

typedef struct edit_bounds {
    double low, high;       /* in: of the ground before the edits; out: after them */
    double deviation;       /* what they add to its distance from any chord of the disc */
    double slope;           /* and the most that is for each metre of a chord */
    double sharpness;       /* 1 over the metres in which the quickest of them bends */
    double hidden;          /* the height of those narrower than `spacing` */
    bool has_hole, is_hole; /* some of the disc may be cut away, and all of it is */
} edit_bounds;

void edits_bound(const near_edits *near, disc area, double spacing, edit_bounds *bounds);

/* For edits.c: makes an edit, and lists its segments that matter within a disc. `body` must
 * outlive the edit. */
trl_status edit_create(const trl_host *host, const trl_body *body, const trl_edit_desc *desc,
                       edit **made, trl_error *error);
bool edit_narrow(const trl_host *host, near_edits *near, near_edit *item, disc area, bool *touches);

/* For edit_shape.c, of an edit that has a `globe`. */

/* Metres from a site to segment `k`. `share` gets how far along that the nearest point is. */
double globe_segment_distance(const edit *e, size_t k, vector site, double *share);
bool globe_encloses(const edit *e, vector site);

/* No such distance differs by more than this between a disc's centre and the rest of it. */
double globe_disc_radius(const edit *e, disc area);

#endif
