#include "props/resident_cells.h"

#include "props/scatter_search.h"

/* Added to the range of a cell that only the preloaded camera wants. */
#define AFTER_ALL_OTHERS 1e9

static void free_cell(const trl_host *host, resident_cell *cell) {
    for (size_t k = 0; k < 2 * cell->layer->model_count; k++)
        batch_free(host, &cell->batches[k]);
    host_free(host, cell);
}

static resident_cell *new_cell(const trl_host *host, const layer *l, resident_layer *own) {
    resident_cell *cell = own->spare;
    if (!cell)
        return host_new(host, 1, sizeof *cell + 2 * l->model_count * sizeof(batch));
    own->spare = cell->next_spare;
    return cell;
}

static void spare_cell(const trl_host *host, resident_layer *own, resident_cell *cell) {
    for (batch *b = cell->batches; b < cell->batches + 2 * cell->layer->model_count; b++) {
        if (!b->instances.items || !ARRAY_PUSH(host, &own->spare_batches, *b))
            batch_free(host, b);
        *b = (batch){0};
    }
    cell->next_spare = own->spare;
    own->spare = cell;
}

void resident_layer_lend_arrays(resident_layer *own, resident_cell *cell) {
    batch *filled = cell->batches + cell->layer->model_count;
    for (size_t k = 0; k < cell->layer->model_count && own->spare_batches.count; k++)
        if (!filled[k].instances.items && !filled[k].ids.items)
            filled[k] = own->spare_batches.items[--own->spare_batches.count];
}

static void free_spares(const trl_host *host, resident_layer *own) {
    for (resident_cell *cell; (cell = own->spare);) {
        own->spare = cell->next_spare;
        free_cell(host, cell);
    }
    for (size_t k = 0; k < own->spare_batches.count; k++)
        batch_free(host, &own->spare_batches.items[k]);
    ARRAY_FREE(host, &own->spare_batches);
}

typedef struct search {
    resident_layer *own;
    const layer_search *asked;
    bool preload;
} search;

/* NULL when out of memory. */
static resident_cell *find_or_add(const search *s, const trl_chunk *chunk, disc extent) {
    const trl_host *host = s->asked->props->pools.host;
    resident_cell *cell = map_get(&s->own->cells, scatter_cell_number(chunk));
    if (cell)
        return cell;
    cell = new_cell(host, s->asked->l, s->own);
    if (!cell)
        return NULL;
    cell->props = s->asked->props;
    cell->layer = s->asked->l;
    cell->chunk = *chunk;
    cell->extent = extent;
    cell->stale = true;
    cell->has_ground = false;
    cell->shadow.known = 0;
    if (map_put(host, &s->own->cells, scatter_cell_number(chunk), cell))
        return cell;
    spare_cell(host, s->own, cell);
    return NULL;
}

static bool want_cell(void *user, const trl_chunk *chunk, disc extent, uint64_t touched) {
    const search *s = user;
    resident_layer *own = s->own;
    const trl_host *host = s->asked->props->pools.host;
    resident_cell *cell = find_or_add(s, chunk, extent);
    if (!cell)
        return false;
    if (cell->wanted == own->searches)
        return true;
    cell->wanted = own->searches;
    cell->unwanted_since = 0;
    cell->needed_by = 0;
    cell->matters_soon = false;
    cell->near = s->preload ? 0 : touched;
    cell->range = s->preload ? distance(extent.centre, own->preloaded.centre) + AFTER_ALL_OTHERS
                             : distance(extent.centre, own->needed[first_camera(touched)].centre);
    return (s->preload || ARRAY_PUSH(host, &own->around, cell)) &&
           (!cell->stale || cell->filling || ARRAY_PUSH(host, &own->waiting, cell));
}

static bool is_kept(const resident_layer *own, const layer_search *asked, resident_cell *cell) {
    if (cell->wanted == own->searches || cell->filling)
        return true;
    if (!cell->unwanted_since)
        cell->unwanted_since = asked->frame;
    return !cell->layer->removed && asked->frame < cell->unwanted_since + asked->patience;
}

static void drop_unwanted(resident_layer *own, const layer_search *asked) {
    for (size_t k = 0; k < own->cells.capacity;) {
        resident_cell *cell = own->cells.entries[k].value;
        if (!cell || is_kept(own, asked, cell)) {
            k++;
            continue;
        }
        map_remove(&own->cells, own->cells.entries[k].key);
        spare_cell(asked->props->pools.host, own, cell);
    }
}

/* Shell sort, because qsort allocates. */
static void sort_farthest_first(resident_cell **cells, size_t count) {
    for (size_t gap = count / 3 + 1;; gap = (gap + 1) / 3) {
        for (size_t k = gap, to; k < count; k++) {
            resident_cell *cell = cells[k];
            for (to = k; to >= gap && cells[to - gap]->range < cell->range; to -= gap)
                cells[to] = cells[to - gap];
            cells[to] = cell;
        }
        if (gap == 1)
            return;
    }
}

disc scatter_in_range(const layer *l, const terrain *ground, const selection *chosen,
                      const sight *s) {
    if (!s || l->removed)
        return (disc){.radius = -1};
    double reach = (l->cull_distance + l->scatter.reach) *
                   (s->body.polar_radius > 0 ? square(s->body.radius / s->body.polar_radius) : 1) *
                   1.005;
    /* Parallel rays see all of a layer or none, as from their one range. */
    if (s->fixed_range > 0)
        return (disc){s->site, s->fixed_range <= l->cull_distance ? reach : -1};
    double above =
        greater(0, s->altitude - lesser(selection_top(chosen, ground, (disc){s->site, reach}),
                                        l->scatter.rule.height[1]));
    double lead = s->settle ? 0 : CELL_LEAD * reach;
    return (disc){s->site, above < reach + lead
                               ? sqrt(square(reach) - square(greater(0, above - lead)))
                               : -1};
}

static bool still_serves(const layer *l, disc searched, disc needed, double lead) {
    if (searched.radius < 0 || needed.radius < 0)
        return searched.radius < 0 && needed.radius < 0;
    double spare = searched.radius - needed.radius - distance(searched.centre, needed.centre);
    return spare >= lead / 2 && spare <= 2 * CELL_LEAD * l->cull_distance;
}

bool resident_layer_serves(const resident_layer *own, const layer_search *asked) {
    bool serves = !own->changed && own->searched_count == asked->cameras &&
                  still_serves(asked->l, own->preloaded, asked->preload, asked->lead);
    for (size_t k = 0; k < asked->cameras && serves; k++)
        serves = still_serves(asked->l, own->searched[k], own->needed[k], asked->lead);
    return serves;
}

static disc widened(disc area, double lead) {
    return (disc){area.centre, area.radius < 0 ? -1 : area.radius + lead};
}

bool resident_layer_search(resident_layer *own, const layer_search *asked) {
    own->searches++;
    own->around.count = 0;
    own->waiting.count = 0;
    own->searched_count = asked->cameras;
    for (size_t k = 0; k < asked->cameras; k++)
        own->searched[k] = widened(own->needed[k], asked->lead);
    own->preloaded = widened(asked->preload, asked->lead);
    own->changed = true;
    if (!scatter_cells(asked->props, asked->l, own->searched, asked->cameras, want_cell,
                       &(search){own, asked, false}) ||
        !scatter_cells(asked->props, asked->l, &own->preloaded, 1, want_cell,
                       &(search){own, asked, true}))
        return false;
    own->changed = false;
    drop_unwanted(own, asked);
    if (asked->l->removed)
        free_spares(asked->props->pools.host, own);
    sort_farthest_first(own->waiting.items, own->waiting.count);
    return true;
}

void resident_layer_free(resident_layer *own, const trl_host *host) {
    for (size_t k = 0; k < own->cells.capacity; k++)
        if (own->cells.entries[k].value)
            free_cell(host, own->cells.entries[k].value);
    free_spares(host, own);
    map_free(host, &own->cells);
    ARRAY_FREE(host, &own->around);
    ARRAY_FREE(host, &own->waiting);
    layer_let_go(host, own->layer);
}
