/* Turning the batches that are drawn into the GPU's clusters. */
#include "vulkan/renderer.h"

typedef struct lister {
    trl_renderer *r;
    const plan_batch *source;
    listed_batch *listed;
    float lod_scale;
    uint32_t part;
    uint64_t next_id, transient_bytes;
    trl_error *error;
} lister;

/* Its instances may take any LOD from `first_lod` to `last_lod`. */
static trl_status add_cluster(lister *l, uint32_t count, uint32_t first_lod, uint32_t last_lod,
                              uint64_t offset, float cull_distance) {
    trl_renderer *r = l->r;
    const listed_batch *b = l->listed;
    const gpu_part *p = &r->models.parts.items[l->part];
    uint32_t stride = p->lod_starts[last_lod + 1] - p->lod_starts[first_lod],
             number = (uint32_t)r->clusters.count;
    if (!stride)
        return TRL_OK;
    gpu_cluster cluster = {vec4_of(subtract(b->origin, r->eye), l->lod_scale),
                           offset,
                           count,
                           l->part,
                           (uint32_t)l->next_id,
                           stride,
                           p->lod_starts[first_lod],
                           first_lod,
                           b->layer,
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
        list->most_runs += (uint64_t)count * (((stride - 1) >> __builtin_ctz(list->push.mode)) + 1);
        /* The hardware draws a bucket whole. */
        uint32_t step = r->hardware && cull_distance < 0 ? count : BLOCK_INSTANCES;
        if (!ARRAY_RESERVE(r->host, &list->blocks,
                           list->blocks.count + count / BLOCK_INSTANCES + 1))
            return FAIL_MEMORY(l->error);
        block *next = list->blocks.items + list->blocks.count;
        for (uint32_t first = 0; first < count; first += step)
            *next++ = (block){number, first | view << 28};
        list->blocks.count = (size_t)(next - list->blocks.items);
    }
    return TRL_OK;
}

static trl_status add_resident(lister *l) {
    const gpu_part *p = &l->r->models.parts.items[l->part];
    uint32_t lod = 0;
    while (lod < p->lod_count && l->listed->nearest >= p->switches[lod + 1] * l->lod_scale)
        lod++;
    return add_cluster(l, l->listed->count, lod, p->lod_count, 0, l->listed->cull_distance);
}

/* Here a bucket's index offset is its LOD. */
static int add_bucket(void *user, size_t lod, size_t index_count, const trl_mat4 *instances,
                      size_t count) {
    lister *l = user;
    trl_renderer *r = l->r;
    const batch *b = l->source->batch;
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
    const batch *b = l->source->batch;
    const gpu_part *p = &l->r->models.parts.items[l->part];
    const sight *s = &l->r->view->sight;
    trl_instanced_cluster cluster = batch_cluster(l->source, part);
    trl_lod_slice lods[MAX_LODS];
    cluster.index_offset = 0;
    cluster.lod_alternates = lods;
    cluster.lod_alternate_count = p->lod_count - (isfinite(p->switches[p->lod_count]) ? 0 : 1);
    for (uint32_t k = 1; k <= p->lod_count; k++)
        lods[k - 1] = (trl_lod_slice){k, p->lod_starts[k + 1] - p->lod_starts[k],
                                      p->switches[k] * l->lod_scale};
    float eye[3];
    vector_store_floats(subtract(s->eye, b->origin), eye);
    error_set(l->error, TRL_ERROR_MEMORY, "out of memory");
    return (trl_status)trl_cluster_try_for_each_lod_bucket(&cluster, eye, &l->r->buckets,
                                                           add_bucket, l);
}

static trl_status add_batch(lister *l) {
    trl_renderer *r = l->r;
    bool resident = r->desc.instancing == TRL_INSTANCING_GPU;
    l->lod_scale = lod_scale_of(l->listed->largest_scale, &r->view->sight);
    r->now->picture.instances_tested +=
        resident && l->listed->lists >> LIST_NEAR ? l->listed->count : 0;
    for (uint32_t part = 0; part < l->listed->part_count; part++) {
        l->part = r->models.first_parts.items[l->listed->model] + part;
        TRY(resident ? add_resident(l) : add_buckets(l, part));
    }
    return TRL_OK;
}

trl_status list_clusters(trl_renderer *r, trl_error *error) {
    trl_picture *picture = &r->now->picture;
    r->clusters.count = r->copies.count = picture->instances_resident = picture->instances_tested =
        0;
    for (draw_list *list = r->lists; list < r->lists + LIST_COUNT; list++)
        list->blocks.count = list->instances = list->most_runs = 0;
    for (size_t k = 0; k < r->models.facts.count; k++)
        r->models.facts.items[k] = (part_facts){0};
    lister l = {.r = r, .next_id = r->constants.first_prop_id, .error = error};
    for (size_t k = 0; k < r->batches.count; k++) {
        l.listed = &r->batches.items[k], l.source = &r->view->batches.items[k];
        l.listed->first_cluster = (uint32_t)r->clusters.count, l.listed->cluster_count = 0;
        picture->instances_resident += l.listed->kept ? l.listed->count : 0;
        if (l.listed->kept && l.listed->lists)
            TRY(add_batch(&l));
    }
    r->constants.cluster_count = (uint32_t)r->clusters.count;
    if (r->desc.instancing == TRL_INSTANCING_CLUSTER)
        resources_need(&r->memory, INSTANCES, l.transient_bytes);
    return TRL_OK;
}
