/* Layers of instances. Every kind keeps them in batches, and a batch is drawn as one cluster for
 * each part of its model. */
#ifndef PROPS_LAYER_H
#define PROPS_LAYER_H

#include "base/map.h"
#include "base/system.h"
#include "props/model.h"
#include "props/rock_sizes.h"
#include "props/transform.h"
#include "surface/layered.h"
#include "terrain/faces.h"

/* What bounds need of a model. A worker may still be filling a cell when the model is removed. */
typedef struct model_shape {
    vector centre;
    double reach;
    box bounds;
    float mean_colour[3];
} model_shape;

static inline model_shape shape_of_model(const model *m) {
    return (model_shape){
        m->centre, m->reach, m->bounds, {m->mean_colour[0], m->mean_colour[1], m->mean_colour[2]}};
}

/* Where a listed instance was before its last move. */
typedef struct instance_move {
    trl_mat4 from;   /* relative to its batch's origin */
    uint64_t number; /* among the world's moves, from 1; 0 if it has never moved */
} instance_move;

typedef struct instance_colour {
    uint8_t rgba[4]; /* sRGB */
} instance_colour;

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
    /* These two are empty, or have one for each instance. */
    ARRAY(instance_colour) colours; /* of movers, buildings, and plants on imagery */
    ARRAY(instance_move) moves;     /* of listed instances, once one has moved here */
    uint64_t last_move;             /* the highest number of those */
} batch;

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
    uint32_t tally; /* while movers are counted into their cubes, its number among them */
    lazy_tree instance_tree;
    struct listed_cell *parent, *children[8];
    struct listed_cell *next; /* among the cubes of one hash, or among the spare cells */
} listed_cell;

typedef struct listed_place {
    listed_cell *cell; /* NULL once removed */
    uint32_t index;
} listed_place;

/* The cells of a layer that is not scattered. See cubes.h. */
typedef struct cell_set {
    map cubes;
    ARRAY(listed_cell *) cells;
    listed_cell *spare; /* those of them that are empty, and wait for another use */
    lazy_tree cell_tree;
} cell_set;

/* Where each listed instance is, in pages that go when their last instance does. */
typedef struct listed_places {
    map pages;
    uint64_t next_id;
} listed_places;

typedef ARRAY(listed_place) place_array;

/* A layer of movers has two sets of cells, which take turns. */
typedef struct movers {
    place_array places; /* by id; one that is hidden has no cell */
    cell_set earlier;   /* as the call before the last left them */
    place_array earlier_places;
    uint64_t last_move; /* the number of the last call, among the world's moves */
} movers;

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
    scatter_mask *mask; /* or NULL */
    int mask_slot;      /* in the surface's masks, or -1 */
    double reach;       /* how far an instance extends from its foot */
    double reach_aside; /* and from its own upright axis */
    scatter_rule where;
    rock_sizes rocks; /* if its rule has a rock_cover */
    map hidden;       /* by id */
    ARRAY(uint64_t) hidden_in_order;
} scatter;

/* A rock's size is its diameter: the mean of its length and its breadth. */
static inline double scale_per_size(const scatter *s, const model_shape *shape) {
    vector sides = subtract(shape->bounds.high, shape->bounds.low);
    return s->rule.rock_cover != 0 ? 2 / greater(sides.x + sides.y, 1e-6) : 1;
}

/* Smaller instances are left to the ground's own texture. */
static inline bool scatter_shows_from_afar(const scatter *s) {
    const double least_reach = 1.5; /* metres */
    return s->reach >= least_reach && s->rule.rock_cover == 0;
}

typedef struct layer {
    trl_layer number;
    bool scattered, moving, removed;
    atomic_uint holders; /* the world until it is removed, and views and queries that use it */
    uint32_t class_number;
    size_t instance_count; /* unless it is scattered */
    double cull_distance;
    model *models[TRL_MAX_VARIANTS];
    model_shape shapes[TRL_MAX_VARIANTS];
    size_t model_count;
    cell_set list;
    listed_places places;
    movers movers;
    scatter scatter;
} layer;

static inline bool scatter_follows_land(const scatter *s) {
    return s->mask && s->mask->follows_land;
}

/* Empties a batch, keeping its memory, for one of a layer's models. */
void batch_start(batch *b, const layer *l, size_t variant, vector origin, uint64_t key);

/* Everything that stands on a world. */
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
    ARRAY(layer *) layers; /* by rising number; none that was removed */
    trl_layer next_layer;
    struct building_set *_Atomic buildings; /* or NULL */
    ARRAY(scatter_mask *)
    masks;                     /* of every layer so far, since a survey may still be reading one */
    ARRAY(char *) class_names; /* from TRL_CLASS_FIRST_NAMED */
    uint64_t moves;            /* of a listed instance or of a layer of movers, so far */
    bool has_had_movers, has_had_colours;
    atomic_uint_fast64_t next_key;
    uint64_t revision;        /* of the models and layers, not of instances */
    uint64_t listed_revision; /* of listed instances */
} prop_set;

/* The place in props->layers of the first whose number is at least that; their count if none. */
static inline size_t layer_place_from(const prop_set *props, trl_layer number) {
    size_t low = 0;
    size_t high = props->layers.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (props->layers.items[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* That layer, or NULL. */
static inline layer *layer_from(const prop_set *props, trl_layer number) {
    size_t place = layer_place_from(props, number);
    return place < props->layers.count ? props->layers.items[place] : NULL;
}

static inline layer *layer_numbered(const prop_set *props, trl_layer number) {
    layer *l = layer_from(props, number);
    return l && l->number == number ? l : NULL;
}

/* TRL_CLASS_PROP if the layer has been removed. */
static inline uint32_t layer_class(const prop_set *props, trl_layer number) {
    const layer *l = layer_numbered(props, number);
    return l ? l->class_number : TRL_CLASS_PROP;
}

/* A layer that is held outlasts its removal, emptied. The last to let go of it frees it. */
static inline layer *layer_hold(layer *l) {
    l->holders++;
    return l;
}
void layer_let_go(const trl_host *host, layer *l);

/* Frees the instances of a layer that is not scattered. */
void layer_empty(const trl_host *host, layer *l);

trl_status listed_add(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                      trl_error *error);
trl_status listed_move(prop_set *props, layer *l, uint64_t id, const trl_transform *transform,
                       trl_error *error);
trl_status listed_remove(prop_set *props, layer *l, uint64_t id, trl_error *error);
void listed_places_free(const trl_host *host, listed_places *places);

/* Makes the earlier cells hold these, which needs no lock, since no query reads them. The second
 * then swaps the two sets, under the lock. */
trl_status movers_prepare(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                          const uint8_t (*colours)[3], trl_error *error);
void movers_swap(prop_set *props, layer *l);

/* The number of the last move that any of a batch's instances made; 0 if none has. */
static inline uint64_t batch_last_move(const layer *l, const batch *b) {
    return l->moving ? l->movers.last_move : b->last_move;
}

/* Where an instance was, relative to its batch's origin: a mover, by the call before the last, and
 * a listed one, before its last move if that has a number above `since`. */
static inline trl_mat4 batch_earlier_matrix(const layer *l, const batch *b, size_t index,
                                            uint64_t since) {
    uint32_t id = b->ids.items[index];
    const place_array *earlier = &l->movers.earlier_places;
    if (l->moving && id < earlier->count && earlier->items[id].cell) {
        listed_place was = earlier->items[id];
        const batch *from = &was.cell->batch;
        return matrix_moved(from->instances.items[was.index], from->origin, b->origin);
    }
    bool has_moved = b->moves.count && b->moves.items[index].number > since;
    return has_moved ? b->moves.items[index].from : b->instances.items[index];
}

/* `l` has its models. Takes over the desc's mask, and gives the layer
 * one to be freed, even if it fails. */
trl_status scatter_init(prop_set *props, layer *l, const trl_scatter_desc *desc, trl_error *error);
trl_status scatter_hide(prop_set *props, layer *l, uint64_t id, trl_error *error);
void scatter_mask_free(const trl_host *host, scatter_mask *mask);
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
