#include "rays/scattered.h"

#include "props/scatter_search.h"
#include "rays/ground_spheres.h"
#include "rays/walk.h"

#define MOST_CANDIDATES 600 /* in a square */
#define RECENT_SQUARES 6
#define COARSEST_PLANTED_LEVEL 5
#define WIDEST_SHARE_OF_RADIUS 0.125

typedef struct plant {
    float axes[3][3];
    float foot[3]; /* from the origin of the tree's frame */
    uint64_t id;
    uint64_t variant;
} plant;

/* What is kept for a square: its plants, and then a tree over them if there are any. */
typedef struct plot {
    size_t count;
    plant plants[];
} plot;

static const bvh *tree_of(const plot *p) {
    return (const bvh *)(const void *)(p->plants + p->count);
}

int planted_level(const trl_body *body, const layer *l) {
    double widest = sqrt(MOST_CANDIDATES / scatter_candidates_per_m2(&l->scatter.rule));
    if (!body_is_flat(body))
        widest = lesser(widest, WIDEST_SHARE_OF_RADIUS * body->radius);
    int level = 0;
    while (level < COARSEST_PLANTED_LEVEL && level_width(level + 1) <= widest)
        level++;
    return level;
}

typedef struct planter {
    tracer *t;
    const layer *l;
    lattice_square square;
    scatter_sink sink;
    uint64_t id_base; /* of the scatter cell that is being planted */
    bvh_frame frame;
    ARRAY(plant) plants;
} planter;

static bool is_in_square(void *user, vector site) {
    const planter *p = user;
    lattice_place at = lattice_place_of(tracer_body(p->t), p->square.plane, site);
    double per_metre = 1 / level_width(p->square.level);
    return floor(at.u * per_metre) == (double)p->square.column &&
           floor(at.v * per_metre) == (double)p->square.row;
}

static bool take_plant(void *user, size_t variant, const trl_transform *transform,
                       uint32_t number) {
    planter *p = user;
    vector position = vector_of(transform->position);
    if (!p->plants.count)
        p->frame = upright_frame(tracer_body(p->t), position);
    plant made = {.id = p->id_base + number, .variant = variant};
    memcpy(made.axes, transform->axes, sizeof made.axes);
    vector_store_floats(subtract(position, p->frame.origin), made.foot);
    return ARRAY_PUSH(tracer_host(p->t), &p->plants, made);
}

static bool plant_cell(void *user, const trl_chunk *cell, disc extent, uint64_t touched) {
    (void)extent;
    (void)touched;
    planter *p = user;
    p->id_base = scatter_id_base(cell);
    scatter_plant(p->t->props, p->l, cell, &p->t->s, &p->sink);
    return !tracer_failed(p->t);
}

/* NULL when out of memory. */
static bvh *tree_over_plants(const planter *p) {
    const trl_host *host = tracer_host(p->t);
    bvh_item *items = NEW_RAW(host, bvh_item, p->plants.count);
    if (!items)
        return NULL;
    for (size_t k = 0; k < p->plants.count; k++) {
        const plant *one = &p->plants.items[k];
        basis axes = basis_of_floats(one->axes);
        const model_shape *shape = &p->l->shapes[one->variant];
        items[k] = bvh_item_of(placed_box(&p->frame, shape, vector_of_floats(one->foot), &axes), k);
    }
    bvh *tree = bvh_build(host, &p->frame, items, p->plants.count);
    host_free(host, items);
    return tree;
}

static const plot *keep_plot(const planter *p, uint64_t revision) {
    tracer *t = p->t;
    if (!p->plants.count)
        return tracer_keep(t, p->l->number, &p->square, revision, &(plot){0}, sizeof(plot));
    bvh *tree = tree_over_plants(p);
    size_t plant_bytes = p->plants.count * sizeof(plant);
    size_t bytes = tree ? sizeof(plot) + plant_bytes + tree->bytes : 0;
    plot *made = tree ? host_resize(tracer_host(t), NULL, 1, bytes) : NULL;
    const plot *kept = NULL;
    if (made) {
        made->count = p->plants.count;
        memcpy(made->plants, p->plants.items, plant_bytes);
        memcpy(made->plants + made->count, tree, tree->bytes);
        kept = tracer_keep(t, p->l->number, &p->square, revision, made, bytes);
    } else {
        (void)FAIL_MEMORY(&t->s.reader.error);
    }
    host_free(tracer_host(t), made);
    host_free(tracer_host(t), tree);
    return kept;
}

/* The caller frees the plants. */
static void plant_square(planter *p, tracer *t, const layer *l, const lattice_square *square) {
    *p = (planter){.t = t, .l = l, .square = *square};
    p->sink = (scatter_sink){square_disc(tracer_body(t), square), is_in_square, take_plant, p};
    scatter_cells(t->props, l, &p->sink.area, 1, plant_cell, p);
}

static bool is_hidden(const layer *l, const plant *one) {
    return l->scatter.hidden.count && map_get(&l->scatter.hidden, one->id);
}

static placed placed_plant(const layer *l, vector origin, const plant *one) {
    return (placed){
        l->models[one->variant],    l->number, one->id, add(origin, vector_of_floats(one->foot)),
        basis_of_floats(one->axes), NO_CLASS};
}

void list_scattered(tracer *t, const layer *l, const lattice_square *square, placed_array *found) {
    planter p;
    plant_square(&p, t, l, square);
    for (size_t k = 0; k < p.plants.count; k++) {
        const plant *one = &p.plants.items[k];
        if (!is_hidden(l, one) &&
            !ARRAY_PUSH(tracer_host(t), found, placed_plant(l, p.frame.origin, one)))
            (void)FAIL_MEMORY(&t->s.reader.error);
    }
    ARRAY_FREE(tracer_host(t), &p.plants);
}

/* NULL if the tracer has failed. */
static const plot *plot_at(tracer *t, const layer *l, const lattice_square *square) {
    const plot *found = tracer_find(t, l->number, square);
    if (found)
        return found;
    uint64_t revision = t->s.ground->edits.revision;
    planter p;
    plant_square(&p, t, l, square);
    found = keep_plot(&p, revision);
    ARRAY_FREE(tracer_host(t), &p.plants);
    return found;
}

static void search_plot(const plot *planted, const layer *l, probe *p, instance_test test) {
    const bvh *tree = tree_of(planted);
    bvh_walk w;
    bvh_start_probe(&w, tree, p);
    for (uint32_t k; bvh_next(&w, greater(p->far, 0), &k);) {
        const plant *one = &planted->plants[k];
        if (is_hidden(l, one))
            continue;
        placed instance = placed_plant(l, tree->frame.origin, one);
        test.run(test.user, p, &instance);
    }
}

/* A square that two stretches of a ray cross is given by both, and need be searched only once. */
typedef struct recent_squares {
    lattice_square squares[RECENT_SQUARES];
    size_t count; /* of all so far */
} recent_squares;

static bool is_repeated(recent_squares *recent, const lattice_square *square) {
    for (size_t k = 0; k < MIN(recent->count, RECENT_SQUARES); k++)
        if (memcmp(&recent->squares[k], square, sizeof *square) == 0)
            return true;
    recent->squares[recent->count++ % RECENT_SQUARES] = *square;
    return false;
}

ground_margin scatter_margin(const scatter *s, double radius) {
    if (s->rule.align > 0)
        return (ground_margin){s->reach + radius, 0};
    return (ground_margin){s->reach_aside + radius, s->reach};
}

void search_scattered(tracer *t, const layer *l, probe *p, instance_test test) {
    int level = planted_level(tracer_body(t), l);
    /* What touches a sphere where it starts is in any of the squares that it does. */
    probe reach = *p;
    reach.far = greater(p->far, 0);
    recent_squares recent;
    recent.count = 0;
    walk w;
    walk_start(&w, t->s.ground, &reach, scatter_margin(&l->scatter, p->radius), level + 1);
    for (lattice_square square; !tracer_failed(t) && walk_next(&w, &square);) {
        if (square.level > level) {
            const patch *ground = patch_at(t, &square);
            cell_crossings crossings = {0};
            if (ground)
                walk_cross(&w, ground, &crossings);
            if (ground && p->radius > level_width(level)) {
                probe touching = reach;
                touching.radius = w.margin.around + w.margin.upright;
                order_cells_by_touch(ground, touching, &crossings);
            }
            walk_descend(&w, &square, &crossings);
            continue;
        }
        const plot *planted = is_repeated(&recent, &square) ? NULL : plot_at(t, l, &square);
        if (!planted || !planted->count)
            continue;
        tracer_lock_props(t);
        if (l->removed)
            return;
        search_plot(planted, l, p, test);
        reach.far = greater(p->far, 0);
    }
}
