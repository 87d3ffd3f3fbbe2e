/* Listing the instances near a place. The visitor runs with no lock held, so it may take its time,
 * and may query the world itself. */
#include "props/scatter_search.h"
#include "world/world.h"

#define MOST_LISTED 1e9
/* Listed instances are copied out under the lock, about this many at a time. */
#define COPIED_AT_ONCE 65536

typedef struct listing {
    prop_set *props;
    layer *l;                           /* which it holds */
    trl_model models[TRL_MAX_VARIANTS]; /* the layer's, which may be removed meanwhile */
    sampler s;
    vector site;
    double within;
    bool (*visit)(void *user, const trl_instance *instance);
    void *user;
    batch batches[TRL_MAX_VARIANTS];
    ARRAY(trl_instance) found;
} listing;

static double ground_distance(const listing *q, vector position) {
    const trl_body *body = &q->props->faces->body;
    double height;
    return distance(site_position(body, site_of_position(body, position, &height), 0),
                    site_position(body, q->site, 0));
}

static void copy_batch(listing *q, const batch *b, trl_model model) {
    /* Deep under a globe's surface, a small box spans more ground. */
    if (!b->instances.count || ground_distance(q, add(b->origin, box_centre(&b->bounds))) >
                                   q->within + 1.5 * (box_radius(&b->bounds) + b->longest_arm))
        return;
    if (!ARRAY_RESERVE(q->props->pools.host, &q->found, q->found.count + b->instances.count)) {
        (void)FAIL_MEMORY(&q->s.reader.error);
        return;
    }
    for (size_t k = 0; k < b->instances.count; k++) {
        trl_instance instance = {q->l->number, model, b->id_base + b->ids.items[k],
                                 batch_transform(b, k)};
        if (ground_distance(q, vector_of(instance.transform.position)) <= q->within)
            q->found.items[q->found.count++] = instance;
    }
}

/* Whether to go on. */
static bool visit_copies(listing *q) {
    bool go_on = !reader_failed(&q->s.reader);
    for (size_t k = 0; k < q->found.count && go_on; k++)
        go_on = q->visit(q->user, &q->found.items[k]);
    q->found.count = 0;
    return go_on;
}

static bool list_scatter_cell(void *user, const trl_chunk *cell, disc extent, uint64_t touched) {
    (void)extent;
    (void)touched;
    listing *q = user;
    scatter_fill(q->props, q->l, cell, &q->s, q->batches);
    for (size_t k = 0; k < q->l->model_count; k++)
        copy_batch(q, &q->batches[k], q->models[k]);
    return visit_copies(q);
}

static bool list_scattered(listing *q) {
    const trl_body *body = &q->props->faces->body;
    double stretch = body->polar_radius > 0 ? square(body->radius / body->polar_radius) : 1;
    disc area = {q->site, q->within * stretch};
    return scatter_cells(q->props, q->l, &area, 1, list_scatter_cell, q);
}

static bool list_listed(listing *q) {
    const cell_set *list = &q->l->list;
    size_t cell = 0;
    for (bool has_more = true; has_more;) {
        rw_lock_begin_read(&q->props->lock);
        for (; cell < list->cells.count && q->found.count < COPIED_AT_ONCE; cell++)
            copy_batch(q, &list->cells.items[cell]->batch, q->models[0]);
        has_more = cell < list->cells.count;
        rw_lock_end_read(&q->props->lock);
        if (!visit_copies(q))
            return false;
    }
    return true;
}

/* Goes on to the next layer, or from none to the first. False past the last. */
static bool take_next_layer(listing *q) {
    trl_layer number = q->l ? q->l->number + 1 : 0;
    layer_let_go(q->props->pools.host, q->l);
    rw_lock_begin_read(&q->props->lock);
    q->l = layer_from(q->props, number);
    if (q->l)
        layer_hold(q->l);
    for (size_t k = 0; q->l && k < q->l->model_count; k++)
        q->models[k] = q->l->models[k]->handle;
    rw_lock_end_read(&q->props->lock);
    return q->l;
}

static trl_status check_reach(prop_set *props, double within, trl_error *error) {
    trl_status status = TRL_OK;
    rw_lock_begin_read(&props->lock);
    for (size_t k = 0; k < props->layers.count && status == TRL_OK; k++) {
        const layer *l = props->layers.items[k];
        if (l->scattered &&
            PI * square(within / 1000) * greater(l->scatter.rule.per_km2, 100) > MOST_LISTED)
            status =
                FAIL(error, TRL_ERROR_LIMIT,
                     "within %g m is too far: layer %u could have over a billion instances there",
                     within, l->number);
    }
    rw_lock_end_read(&props->lock);
    return status;
}

trl_status trl_world_instances(const trl_world *world, const double at[2], double within,
                               bool (*visit)(void *user, const trl_instance *instance), void *user,
                               trl_error *error) {
    const trl_body *body = &world->ground.body;
    TRY(place_check(body, at, error));
    if (!(within >= 0) || !visit)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "within must not be negative, and there must be a visitor");
    listing q = {.props = (prop_set *)&world->props,
                 .site = site_of_place(body, at),
                 .within = within,
                 .visit = visit,
                 .user = user};
    TRY(check_reach(q.props, within, error));

    sampler_open(&q.s, q.props->ground);
    bool go_on = true;
    while (go_on && take_next_layer(&q))
        go_on = q.l->scattered ? list_scattered(&q) : list_listed(&q);
    layer_let_go(&world->host, q.l);
    for (size_t k = 0; k < TRL_MAX_VARIANTS; k++)
        batch_free(&world->host, &q.batches[k]);
    ARRAY_FREE(&world->host, &q.found);
    return sampler_close(&q.s, error);
}
