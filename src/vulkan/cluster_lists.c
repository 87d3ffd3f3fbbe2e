/* Culling whole batches on the CPU, and turning those that are left into the GPU's clusters. */
#include "vulkan/renderer.h"

#include <string.h>

/* Batches whose instances can be this many pixels in radius are drawn before Hi-Z is built. */
#define OCCLUDER_PIXELS 40.0
/* What is smaller than this share of a cascade's texel casts no shadow in it. */
#define SMALLEST_CASTER 0.6
/* Instances may take this share of a memory cap, or all but this much of a large one, before only
 * those in view are kept. */
#define INSTANCE_SHARE 0.55
#define ROOM_FOR_THE_REST 320e6

static double box_distance(const box *b, vector p) {
    vector nearest = {clamp(p.x, b->low.x, b->high.x), clamp(p.y, b->low.y, b->high.y),
                      clamp(p.z, b->low.z, b->high.z)};
    return distance(nearest, p);
}

static bool box_in_frustum(const sight *s, vector centre, const box *b) {
    vector half = scaled(subtract(b->high, b->low), 0.5);
    for (const vector *n = s->planes; n < s->planes + 4; n++)
        if (dot(*n, centre) + fabs(n->x) * half.x + fabs(n->y) * half.y + fabs(n->z) * half.z < 0)
            return false;
    return true;
}

static listed_batch cull_batch(const trl_renderer *r, const plan_batch *source) {
    const sight *s = &r->view->sight;
    const batch *b = source->batch;
    bool whole = r->desc.instancing == TRL_INSTANCING_CLUSTER, casts;
    cylinder bounds = batch_sphere(b, s);
    double nearest = box_distance(&b->bounds, subtract(s->eye, b->origin)),
           limit = source->layer->cull_distance;
    listed_batch listed = {.source = source,
                           .nearest = (float)(greater(0, nearest - b->longest_arm) * 0.999)};
    if (limit > 0 && (whole ? length(bounds.centre) : nearest) > limit)
        return listed;
    double size = b->largest_scale * b->model->radius;
    bool outside =
        sight_outside(s, &bounds, &casts) > 0 || !box_in_frustum(s, bounds.centre, &b->bounds);
    bool occluder = whole || s->cull != TRL_CULL_FULL || r->now->draw.observer ||
                    size / r->constants.views[0].size.z > OCCLUDER_PIXELS * nearest;
    if (!outside || s->cull == TRL_CULL_NONE)
        listed.lists = (uint16_t)(1 << (occluder ? LIST_NEAR : LIST_FAR));
    bounds.centre = add(bounds.centre, subtract(s->eye, r->eye));
    for (uint32_t k = 0;
         casts && k < r->constants.cascade_count && size > SMALLEST_CASTER * r->cascades[k].texel;
         k++)
        if (cascade_touches(r, k, &bounds))
            listed.lists |= (uint16_t)(1 << k);
    return listed;
}

typedef struct lister {
    trl_renderer *r;
    listed_batch *listed;
    uint32_t part;
    uint64_t next_id, transient_bytes;
    trl_error *error;
} lister;

/* Its instances may take any LOD from `first_lod` to `last_lod`. */
static trl_status add_cluster(lister *l, uint32_t count, uint32_t first_lod, uint32_t last_lod,
                              uint64_t offset, float cull_distance) {
    trl_renderer *r = l->r;
    const batch *b = l->listed->source->batch;
    const gpu_part *p = &r->models.parts.items[l->part];
    uint32_t stride = p->lod_starts[last_lod + 1] - p->lod_starts[first_lod],
             number = (uint32_t)r->clusters.count;
    if (!stride)
        return TRL_OK;
    gpu_cluster cluster = {
        vec4_of(subtract(b->origin, r->eye), batch_lod_scale(b, &r->view->sight)),
        offset,
        count,
        l->part,
        (uint32_t)l->next_id,
        stride,
        p->lod_starts[first_lod],
        first_lod,
        l->listed->source->layer->number,
        (uint32_t)b->id_base,
        (uint32_t)(b->id_base >> 32),
        cull_distance};
    if (l->listed->lists >> LIST_NEAR)
        l->next_id += (uint64_t)stride * count;
    if (l->next_id > UINT32_MAX)
        return FAIL(l->error, TRL_ERROR_LIMIT,
                    "the props in view could need more than 4,294,967,295 triangles; give layer "
                    "%u's model more LOD levels, or a cull_distance",
                    cluster.layer);
    if (!ARRAY_PUSH(r->host, &r->clusters, cluster))
        return FAIL_MEMORY(l->error);
    l->listed->cluster_count++;
    r->models.facts.items[l->part].mirrored |= b->mirrors;
    r->models.facts.items[l->part].lists |= l->listed->lists;
    for (uint32_t lists = l->listed->lists; lists; lists &= lists - 1) {
        uint32_t k = (uint32_t)__builtin_ctz(lists), view = k < MAX_CASCADES ? k + 1 : 0;
        draw_list *list = &r->lists[k];
        list->instances += count;
        list->most_runs += (uint64_t)count * divide_up(stride, RUN_TRIANGLES);
        /* The hardware draws a bucket whole. */
        uint32_t step = r->hardware && cull_distance < 0 ? count : BLOCK_INSTANCES;
        for (uint32_t first = 0; first < count; first += step)
            if (!ARRAY_PUSH(r->host, &list->blocks, (block){number, first | view << 28}))
                return FAIL_MEMORY(l->error);
    }
    return TRL_OK;
}

static trl_status add_resident(lister *l) {
    const batch *b = l->listed->source->batch;
    const gpu_part *p = &l->r->models.parts.items[l->part];
    float scale = batch_lod_scale(b, &l->r->view->sight);
    uint32_t lod = 0;
    while (lod < p->lod_count && l->listed->nearest >= p->switches[lod + 1] * scale)
        lod++;
    return add_cluster(l, (uint32_t)b->instances.count, lod, p->lod_count, 0,
                       (float)l->listed->source->layer->cull_distance);
}

/* Here a bucket's index offset is its LOD. */
static int add_bucket(void *user, size_t lod, size_t index_count, const trl_mat4 *instances,
                      size_t count) {
    lister *l = user;
    trl_renderer *r = l->r;
    const batch *b = l->listed->source->batch;
    if (!index_count)
        return TRL_OK;
    pending_copy copy = {.offset = l->transient_bytes, .size = align_16(count * INSTANCE_BYTES)};
    TRY(commands_stage(&r->ring, copy.size, &copy.from, l->error));
    pack_instances(instances, count, copy.from.bytes);
    /* A bucket keeps its cluster's order, and instances at one place share a bucket. */
    uint32_t *ids = (uint32_t *)(copy.from.bytes + count * (INSTANCE_BYTES - sizeof(uint32_t)));
    for (size_t from = 0, to = 0; to < count; from++) {
        const float *own = b->instances.items[from].m[3], *wanted = instances[to].m[3];
        if (own[0] == wanted[0] && own[1] == wanted[1] && own[2] == wanted[2])
            ids[to++] = b->ids.items[from];
    }
    l->transient_bytes += copy.size;
    if (!ARRAY_PUSH(r->host, &r->copies, copy))
        return FAIL_MEMORY(l->error);
    return add_cluster(l, (uint32_t)count, (uint32_t)lod, (uint32_t)lod, copy.offset, -1);
}

static trl_status add_buckets(lister *l, size_t part) {
    const batch *b = l->listed->source->batch;
    const gpu_part *p = &l->r->models.parts.items[l->part];
    const sight *s = &l->r->view->sight;
    trl_instanced_cluster cluster = batch_cluster(l->listed->source, part);
    trl_lod_slice lods[MAX_LODS];
    cluster.index_offset = 0;
    cluster.lod_alternates = lods;
    cluster.lod_alternate_count = p->lod_count - (isfinite(p->switches[p->lod_count]) ? 0 : 1);
    for (uint32_t k = 1; k <= p->lod_count; k++)
        lods[k - 1] = (trl_lod_slice){k, p->lod_starts[k + 1] - p->lod_starts[k],
                                      p->switches[k] * batch_lod_scale(b, s)};
    float eye[3];
    vector_store_floats(subtract(s->eye, b->origin), eye);
    error_set(l->error, TRL_ERROR_MEMORY, "out of memory");
    return (trl_status)trl_cluster_try_for_each_lod_bucket(&cluster, eye, &l->r->buckets,
                                                           add_bucket, l);
}

static uint64_t bytes_within(const trl_renderer *r, bool drawn_only, double range) {
    uint64_t bytes = 0;
    for (const listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++)
        if ((b->lists || !drawn_only) && b->nearest <= range)
            bytes += heap_block_bytes(b->source->batch->instances.count);
    return bytes;
}

/* Under a tight cap, keeps only what is drawn; and, if the frame need not settle, only the nearest.
 */
static void limit_batches(trl_renderer *r) {
    double allowed = greater((double)r->memory.cap * INSTANCE_SHARE,
                             (double)r->memory.cap - ROOM_FOR_THE_REST),
           range = 1e12;
    if (!r->memory.cap || (double)bytes_within(r, false, range) <= allowed)
        return;
    while (!r->now->frame.settle && range > 1 && (double)bytes_within(r, true, range) > allowed)
        range *= range > 1e5 ? 0.1 : 0.9;
    size_t kept = 0;
    for (const listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++) {
        if (b->lists && b->nearest <= range)
            r->batches.items[kept++] = *b;
        else
            r->now->picture.overflowed |= b->lists != 0;
    }
    r->batches.count = kept;
}

trl_status list_clusters(trl_renderer *r, trl_error *error) {
    const trl_view *view = r->view;
    bool resident = r->desc.instancing == TRL_INSTANCING_GPU;
    if (!ARRAY_RESERVE(r->host, &r->batches, view->batches.count))
        return FAIL_MEMORY(error);
    r->batches.count = view->batches.count;
    for (size_t k = 0; k < view->batches.count; k++)
        r->batches.items[k] = cull_batch(r, &view->batches.items[k]);
    limit_batches(r);

    r->clusters.count = r->copies.count = 0;
    for (draw_list *list = r->lists; list < r->lists + LIST_COUNT; list++)
        list->blocks.count = list->instances = list->most_runs = 0;
    for (size_t k = 0; k < r->models.facts.count; k++)
        r->models.facts.items[k] = (part_facts){0};
    r->now->picture.instances_resident = 0;
    lister l = {.r = r, .next_id = r->constants.first_prop_id, .error = error};
    for (l.listed = r->batches.items; l.listed < r->batches.items + r->batches.count; l.listed++) {
        const batch *b = l.listed->source->batch;
        r->now->picture.instances_resident += b->instances.count;
        l.listed->first_cluster = (uint32_t)r->clusters.count;
        for (uint32_t part = 0; l.listed->lists && part < b->model->part_count; part++) {
            l.part = r->models.first_parts.items[b->model->handle.index] + part;
            TRY(resident ? add_resident(&l) : add_buckets(&l, part));
        }
    }
    r->constants.cluster_count = (uint32_t)r->clusters.count;
    resources_need(&r->memory, INSTANCES,
                   resident ? bytes_within(r, false, INFINITY) : l.transient_bytes);
    return TRL_OK;
}
