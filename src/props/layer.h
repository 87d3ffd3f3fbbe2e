/* Layers of instances. Either kind keeps them in batches, and a batch is drawn as one cluster for
 * each part of its model. */
#ifndef PROPS_LAYER_H
#define PROPS_LAYER_H

#include "base/map.h"
#include "base/system.h"
#include "props/model.h"
#include "surface/surface.h"
#include "terrain/faces.h"

/* What bounds need of a model. A worker may still be filling a cell when the model is removed. */
typedef struct model_shape {
    vector centre;
    double reach;
    box bounds;
} model_shape;

typedef struct batch {
    const model *model;
    model_shape shape;
    vector origin;
    box bounds;   /* relative to the origin; it does not shrink when instances leave */
    bool mirrors; /* some instance does */
    float largest_scale;
    float longest_arm; /* from an instance's foot to the centre of its model */
    uint64_t key, revision, id_base;
    ARRAY(trl_mat4) instances;
    ARRAY(uint32_t) ids;
} batch;

trl_status transform_check(const trl_transform *t, trl_error *error);
bool batch_reserve(const trl_host *host, batch *b, size_t count);

/* Sets instance `index`, or appends one to a batch that has room. */
void batch_put(batch *b, size_t index, const trl_transform *t, uint32_t id);
trl_transform batch_transform(const batch *b, size_t index);
void batch_free(const trl_host *host, batch *b);

/* A tree over things that move, which rays make once they have searched them all often enough. */
typedef struct lazy_tree {
    struct bvh *_Atomic tree; /* or NULL */
    atomic_uint searches;
} lazy_tree;

/* For whoever changes those things, under the lock. */
static inline void lazy_tree_forget(const trl_host *host, lazy_tree *lazy) {
    if (!lazy->searches)
        return;
    host_free(host, lazy->tree);
    lazy->tree = NULL;
    lazy->searches = 0;
}

/* Listed instances live in cubes of a kilometre, which keeps their floats within a tenth of a
 * millimetre. A crowded cube splits into eight. */
typedef struct listed_cell {
    batch batch; /* its origin is the cube's centre */
    double half;
    bool split;
    lazy_tree instance_tree;
    struct listed_cell *children[8], *same_hash;
} listed_cell;

typedef struct listed_place {
    listed_cell *cell; /* NULL once removed */
    uint32_t index;
} listed_place;

typedef struct listed {
    map cubes;
    ARRAY(listed_cell *) cells; /* in the order they were made */
    ARRAY(listed_place) places; /* by id */
    lazy_tree cell_tree;
} listed;

#define SCATTER_INDEX_BITS 16
/* Ids tell this many cells apart. Far out on flat ground a dense layer has more, and then cells
 * whose numbers differ by a multiple of it share their ids. */
#define SCATTER_CELL_IDS (UINT64_C(1) << (64 - SCATTER_INDEX_BITS))

/* A scatter cell is a chunk at the rule's level. An id is the cell's face and path, and then the
 * candidate's number in it. */
typedef struct scatter {
    trl_scatter_desc rule; /* with its defaults filled in; its pointers are not kept */
    uint64_t seed;
    uint32_t level;
    grid *mask;
    int mask_slot;      /* in the surface's masks, or -1 */
    double reach;       /* how far an instance extends from its foot */
    double reach_aside; /* and from its own upright axis */
    map hidden;         /* by id */
    ARRAY(uint64_t) hidden_in_order;
} scatter;

typedef struct layer {
    trl_layer number;
    bool scattered, removed;
    double cull_distance;
    model *models[TRL_MAX_VARIANTS];
    model_shape shapes[TRL_MAX_VARIANTS];
    size_t model_count;
    listed list;
    scatter scatter;
} layer;

/* Empties a batch, keeping its memory, for one of a layer's models. */
void batch_start(batch *b, const layer *l, size_t variant, vector origin, uint64_t key);

/* Everything that stands on a world. A removed layer stays, emptied, since workers may still be
 * filling its cells. */
typedef struct prop_set {
    model_pools pools;
    surface *ground;
    const face_set *faces;
    uint32_t seed, scatter_count;
    /* Written by changes. Queries read it briefly, and never while they read a source or call the
     * host's visitor. */
    system_rw_lock lock;
    system_mutex hide_lock; /* for the maps of hidden ids, which workers read too */
    slot_table models;
    ARRAY(layer *) layers;
    atomic_uint_fast64_t next_key;
    uint64_t revision;        /* of the models and layers, not of instances */
    uint64_t listed_revision; /* of listed instances */
} prop_set;

trl_status listed_add(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                      trl_error *error);
trl_status listed_move(prop_set *props, layer *l, uint64_t id, const trl_transform *transform,
                       trl_error *error);
trl_status listed_remove(prop_set *props, layer *l, uint64_t id, trl_error *error);
void listed_free(const trl_host *host, listed *list);

/* `l` has its models. Takes over the desc's mask. */
trl_status scatter_init(prop_set *props, layer *l, const trl_scatter_desc *desc, trl_error *error);
trl_status scatter_hide(prop_set *props, layer *l, uint64_t id, trl_error *error);
void scatter_free(const trl_host *host, scatter *s);

static inline uint64_t scatter_cell_number(const trl_chunk *cell) {
    return (uint64_t)cell->face << 2 * cell->level | cell->path;
}

/* Refills a batch for each of the layer's models. Failures stick in the sampler. */
void scatter_fill(prop_set *props, const layer *l, const trl_chunk *cell, sampler *s,
                  batch *batches);

/* Takes a cell's instances as they are made. `number` is an instance's own in its cell. */
typedef struct scatter_sink {
    disc area; /* it wants none outside this; the radius may be infinite */
    bool (*wants)(void *user, vector site); /* or NULL for all */
    /* False when out of memory. */
    bool (*take)(void *user, size_t variant, const trl_transform *transform, uint32_t number);
    void *user;
} scatter_sink;

/* The same instances, or some of them, in the same order. */
void scatter_plant(prop_set *props, const layer *l, const trl_chunk *cell, sampler *s,
                   const scatter_sink *sink);

/* The id of a cell's instance is this plus its number. */
static inline uint64_t scatter_id_base(const trl_chunk *cell) {
    return scatter_cell_number(cell) % SCATTER_CELL_IDS << SCATTER_INDEX_BITS;
}

/* Before the rule's limits thin them out. */
static inline double scatter_candidates_per_m2(const trl_scatter_desc *rule) {
    return rule->per_km2 * 1e-6 * (1 + rule->clumping);
}

#endif
