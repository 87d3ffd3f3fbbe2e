#include "lidar/bundle.h"

#include "rays/scattered.h"

#include <terrella/lidar.h>

/* Squares of ground are 4 m wide at the finest, and about this share of their distance. */
#define FINEST_GROUND_LEVEL 1
#define GROUND_WIDTH_PER_DISTANCE 0.02
/* The ground's box is at least so thick, in metres, so that rays can find it. */
#define LEAST_MARGIN 1e-3

static box box_in_frame(const bvh_frame *frame, const slanted_box *b) {
    const model_shape unit = {.bounds = {{-1, -1, -1}, {1, 1, 1}}};
    return placed_box(frame, &unit, subtract(b->centre, frame->origin), &b->half);
}

static uvec4 row_of(vector row, uint32_t word) {
    return (uvec4){bits_of_float(row.x), bits_of_float(row.y), bits_of_float(row.z), word};
}

static gpu_trace_body body_of(vector centre, const basis *axes, const uint32_t words[3]) {
    basis rows = basis_inverse(axes);
    return (gpu_trace_body){.x = centre.x,
                            .y = centre.y,
                            .z = centre.z,
                            .row_x = row_of(rows.x, words[0]),
                            .row_y = row_of(rows.y, words[1]),
                            .row_z = row_of(rows.z, words[2])};
}

static void grow_tree(tracer *t, const bvh_frame *frame, bvh_item *items, size_t count,
                      bundle *made) {
    made->bounds = box_empty();
    for (size_t k = 0; k < count; k++) {
        box_include(&made->bounds, vector_of_floats(items[k].low));
        box_include(&made->bounds, vector_of_floats(items[k].high));
    }
    made->tree = bvh_build(tracer_host(t), frame, items, count);
    if (!made->tree)
        (void)FAIL_MEMORY(&t->s.reader.error);
}

static void bundle_cells(tracer *t, const bvh_frame *frame, const patch *p, ground_margin margin,
                         bundle *made) {
    bvh_item items[SQUARE_CELLS];
    for (int cell = 0; cell < SQUARE_CELLS; cell++) {
        slanted_box around = patch_box(p, cell, 1, margin);
        made->cells[cell] = box_in_frame(frame, &around);
        items[cell] = bvh_item_of(made->cells[cell], (size_t)cell);
    }
    made->kind = BUNDLE_CELLS;
    grow_tree(t, frame, items, COUNT_OF(items), made);
}

static uint32_t variant_of(const layer *l, const model *m) {
    uint32_t variant = 0;
    while (l->models[variant] != m)
        variant++;
    return variant;
}

static void bundle_instances(tracer *t, const bvh_frame *frame, const layer *l,
                             const placed_array *all, bundle *made) {
    bvh_item *items = NEW_RAW(tracer_host(t), bvh_item, all->count);
    if (!items || !ARRAY_RESERVE(tracer_host(t), &made->bodies, all->count)) {
        host_free(tracer_host(t), items);
        (void)FAIL_MEMORY(&t->s.reader.error);
        return;
    }
    for (size_t k = 0; k < all->count; k++) {
        const placed *one = &all->items[k];
        uint32_t variant = variant_of(l, one->model);
        vector foot = subtract(one->position, frame->origin);
        items[k] = bvh_item_of(placed_box(frame, &l->shapes[variant], foot, &one->axes), k);
        const uint32_t words[3] = {one->layer, (uint32_t)one->id, (uint32_t)(one->id >> 32)};
        vector centre = add(one->position, from_basis(&one->axes, one->model->centre));
        made->bodies.items[k] = body_of(centre, &one->axes, words);
        made->bodies.items[k].root = variant;
    }
    made->bodies.count = all->count;
    made->kind = BUNDLE_INSTANCES;
    grow_tree(t, frame, items, all->count, made);
    host_free(tracer_host(t), items);
}

static void bundle_props(tracer *t, const bvh_frame *frame, const link_source *source,
                         bundle *made) {
    placed_array all = {0};
    const batch *listed = source->batch;
    if (!listed)
        list_scattered(t, source->layer, &source->square, &all);
    for (size_t k = 0; listed && k < listed->instances.count; k++)
        if (!ARRAY_PUSH(tracer_host(t), &all, placed_in_batch(source->layer, listed, k)))
            (void)FAIL_MEMORY(&t->s.reader.error);
    if (all.count && !tracer_failed(t))
        bundle_instances(t, frame, source->layer, &all, made);
    ARRAY_FREE(tracer_host(t), &all);
}

static void bundle_ground(tracer *t, const bvh_frame *frame, const lattice_square *square,
                          const patch *p, bundle *made) {
    ground_bend bend = patch_bend(p, tracer_body(t));
    slanted_box around = patch_box(p, 0, SQUARE_SIDE, (ground_margin){LEAST_MARGIN, 0});
    made->bounds = box_in_frame(frame, &around);
    made->kind = BUNDLE_FOR_CPU;
    if (!isfinite(bend.slope + bend.curvature) ||
        sampler_finds_changes(&t->s, square_disc(tracer_body(t), square)))
        return;
    const uint32_t words[3] = {bits_of_float(bend.slope), bits_of_float(bend.curvature), 0};
    made->kind = BUNDLE_GROUND;
    if (!ARRAY_PUSH(tracer_host(t), &made->bodies, body_of(around.centre, &around.half, words)))
        (void)FAIL_MEMORY(&t->s.reader.error);
}

void bundle_make(tracer *t, const bvh_frame *frame, vector eye, const link_source *source,
                 bundle *made) {
    const layer *l = source->layer;
    int level = source->square.level;
    if (l && (source->batch || level <= planted_level(tracer_body(t), l))) {
        bundle_props(t, frame, source, made);
        return;
    }
    const patch *p = patch_at(t, &source->square);
    if (!p)
        return;
    bool is_fine = level <= FINEST_GROUND_LEVEL ||
                   level_width(level) <= GROUND_WIDTH_PER_DISTANCE * distance(eye, p->origin);
    if (!isfinite(p->error)) {
        made->kind = BUNDLE_FOR_CPU;
        made->bounds = (box){{-TRL_MAX_LIDAR_RANGE, -TRL_MAX_LIDAR_RANGE, -TRL_MAX_LIDAR_RANGE},
                             {TRL_MAX_LIDAR_RANGE, TRL_MAX_LIDAR_RANGE, TRL_MAX_LIDAR_RANGE}};
    } else if (!l && is_fine) {
        bundle_ground(t, frame, &source->square, p, made);
    } else {
        bundle_cells(t, frame, p, l ? scatter_margin(&l->scatter, 0) : (ground_margin){0, 0}, made);
    }
}

void bundle_free(const trl_host *host, bundle *b) {
    host_free(host, b->tree);
    ARRAY_FREE(host, &b->bodies);
    *b = (bundle){0};
}
