/* Finding instances near a place, and along a ray. */
#include "world/world.h"

#define MOST_CACHED_CELLS 512
#define MOST_LISTED 1e9

typedef struct listing {
    prop_set *props;
    const layer *l;
    sampler s;
    vector site;
    double within;
    bool (*visit)(void *user, const trl_instance *instance);
    void *user;
    batch batches[TRL_MAX_VARIANTS];
} listing;

static double ground_distance(const listing *q, vector position) {
    const trl_body *body = &q->props->faces->body;
    double height;
    return distance(site_position(body, site_of_position(body, position, &height), 0),
                    site_position(body, q->site, 0));
}

static bool list_batch(const listing *q, const batch *b) {
    /* Deep under a globe's surface, a small box spans more ground. */
    if (!b->instances.count || ground_distance(q, add(b->origin, box_centre(&b->bounds))) >
                                   q->within + 1.5 * (box_radius(&b->bounds) + b->longest_arm))
        return true;
    for (size_t k = 0; k < b->instances.count; k++) {
        trl_instance found = {q->l->number, b->model->handle, b->id_base + b->ids.items[k],
                              batch_transform(b, k)};
        if (ground_distance(q, vector_of(found.transform.position)) <= q->within &&
            !q->visit(q->user, &found))
            return false;
    }
    return true;
}

static bool list_cell(void *user, const trl_chunk *cell, disc extent) {
    (void)extent;
    listing *q = user;
    scatter_fill(q->props, q->l, cell, &q->s, q->batches);
    bool go_on = !reader_failed(&q->s.reader);
    for (size_t k = 0; k < q->l->model_count && go_on; k++)
        go_on = list_batch(q, &q->batches[k]);
    return go_on;
}

trl_status trl_world_instances(const trl_world *world, const double at[2], double within,
                               bool (*visit)(void *user, const trl_instance *instance), void *user,
                               trl_error *error) {
    const trl_body *body = &world->ground.body;
    TRY(place_check(body, at, error));
    if (!(within >= 0) || !visit)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "within must not be negative, and there must be a visitor");
    prop_set *props = (prop_set *)&world->props;
    listing q = {.props = props,
                 .site = site_of_place(body, at),
                 .within = within,
                 .visit = visit,
                 .user = user};
    disc area = {q.site,
                 within * (body->polar_radius > 0 ? square(body->radius / body->polar_radius) : 1)};
    sampler_open(&q.s, props->ground);
    rw_lock_begin_read(&props->lock);
    bool go_on = true;
    for (size_t k = 0; k < props->layers.count && go_on; k++) {
        q.l = props->layers.items[k];
        if (q.l->scattered && !q.l->removed &&
            PI * square(within / 1000) * greater(q.l->scatter.rule.per_km2, 100) > MOST_LISTED) {
            error_set(&q.s.reader.error, TRL_ERROR_LIMIT,
                      "within %g m is too far: layer %zu could have over a billion instances there",
                      within, k);
            go_on = false;
        }
    }
    for (size_t k = 0; k < props->layers.count && go_on; k++) {
        q.l = props->layers.items[k];
        if (q.l->scattered && !q.l->removed)
            go_on = scatter_cells(props, q.l, area, list_cell, &q);
        for (size_t cell = 0; cell < q.l->list.cells.count && go_on; cell++)
            go_on = list_batch(&q, &q.l->list.cells.items[cell]->batch);
    }
    rw_lock_end_read(&props->lock);
    for (size_t k = 0; k < TRL_MAX_VARIANTS; k++)
        batch_free(&world->host, &q.batches[k]);
    return sampler_close(&q.s, error);
}

typedef struct cached_cell {
    const layer *l;
    uint64_t number;
    batch batches[TRL_MAX_VARIANTS];
} cached_cell;

void props_forget_cells(const prop_set *props, map *cells) {
    for (size_t k = 0; k < cells->capacity; k++) {
        cached_cell *cell = cells->entries[k].value;
        for (size_t variant = 0; cell && variant < TRL_MAX_VARIANTS; variant++)
            batch_free(props->pools.host, &cell->batches[variant]);
        host_free(props->pools.host, cell);
    }
    map_free(props->pools.host, cells);
}

typedef struct prop_ray {
    prop_set *props;
    const layer *l;
    sampler *s;
    map *cells;
    vector origin, direction;
    trl_hit *hit;
} prop_ray;

static bool try_cell(void *user, const trl_chunk *chunk, disc extent) {
    (void)extent;
    const prop_ray *ray = user;
    const trl_host *host = ray->props->pools.host;
    uint64_t number = scatter_cell_number(chunk), key = hash_pair(ray->l->number, number);
    if (ray->cells->count > MOST_CACHED_CELLS)
        props_forget_cells(ray->props, ray->cells);
    cached_cell *cell = map_get(ray->cells, key);
    if (!cell && (!(cell = NEW(host, cached_cell, 1)) || !map_put(host, ray->cells, key, cell))) {
        host_free(host, cell);
        (void)FAIL_MEMORY(&ray->s->reader.error);
        return false;
    }
    if (cell->l != ray->l || cell->number != number)
        scatter_fill(ray->props, ray->l, chunk, ray->s, cell->batches);
    cell->l = ray->l, cell->number = number;
    for (size_t k = 0; k < ray->l->model_count; k++)
        batch_raycast(&ray->props->pools, &cell->batches[k], ray->l->number, ray->origin,
                      ray->direction, ray->hit);
    return !reader_failed(&ray->s->reader);
}

/* Halves the ray, and fills cells only where it runs close to the ground. */
static void follow(prop_ray *ray, double near, double far) {
    const scatter *rule = &ray->l->scatter;
    disc area;
    if (near >= ray->hit->distance || reader_failed(&ray->s->reader) ||
        !surface_ray_nears(ray->s, ray->origin, ray->direction, near, far, rule->reach, &area))
        return;
    if (far - near > greater(faces_edge(ray->props->faces, rule->level) / 2, rule->reach)) {
        follow(ray, near, (near + far) / 2);
        follow(ray, (near + far) / 2, far);
        return;
    }
    scatter_cells(ray->props, ray->l, (disc){area.centre, area.radius + rule->reach * 1.4},
                  try_cell, ray);
}

void props_raycast(prop_set *props, sampler *s, map *cells, vector origin, vector direction,
                   trl_hit *hit) {
    for (size_t k = 0; k < props->layers.count; k++) {
        prop_ray ray = {props, props->layers.items[k], s, cells, origin, direction, hit};
        if (ray.l->scattered && !ray.l->removed)
            follow(&ray, 0, lesser(hit->distance, surface_ray_end(&props->faces->body, origin)));
        for (size_t cell = 0; cell < ray.l->list.cells.count; cell++)
            batch_raycast(&props->pools, &ray.l->list.cells.items[cell]->batch, ray.l->number,
                          origin, direction, hit);
    }
}
