#include "vulkan/props/props.h"

#include "vulkan/props/batch_culling.h"

#define FETCH_AHEAD 8
/* Widens a bound that is rounded to float. */
#define FLOAT_MARGIN 1e-6
/* Scatter loads this many times the area in its range, for whole cells and a moving camera. */
#define LOADED_AREA 1.7
/* What the heap's blocks and gaps add to the instances' own bytes. */
#define HEAP_OVERHEAD 1.25
/* A shadow may fall this many times as far from the eye as its prop. */
#define SHADOW_PAST_PROP 1.25
#define METRES_PER_KM 1000

void props_register(props *p, gpu_memory *memory, trl_instancing instancing) {
    p->lists.buckets = instancing == TRL_INSTANCING_CLUSTER;
    p->listed.buffer = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true};
    memory_add_buffer(memory, &p->listed.buffer);
    heap_register(&p->heap, memory);
}

void props_release(props *p, const trl_host *host) {
    ARRAY_FREE(host, &p->batches);
    heap_free(&p->heap, host);
    cluster_lists_free(&p->lists, host);
    list_buffer_free(&p->listed, host);
}

uint32_t props_features(const appearance *world) {
    return world->props->layers.count ? FEATURE_PROPS : 0;
}

double props_farthest_shadow(const appearance *world) {
    double farthest = 0;
    for (size_t k = 0; k < world->props->layers.count; k++) {
        const layer *l = world->props->layers.items[k];
        if (!l->removed)
            farthest = greater(farthest, l->cull_distance > 0 ? l->cull_distance : INFINITY);
    }
    return farthest * SHADOW_PAST_PROP;
}

double props_likely_instances(const appearance *world, double discs) {
    double count = 0;
    for (size_t k = 0; k < world->props->layers.count; k++) {
        const layer *l = world->props->layers.items[k];
        if (l->removed)
            continue;
        if (l->scattered)
            count +=
                discs * PI * square(l->cull_distance / METRES_PER_KM) * l->scatter.rule.per_km2;
        else
            count += (double)l->list.places.count;
    }
    return count;
}

/* As if every scatter layer filled its range. */
double props_bytes_to_come(const props *p, const appearance *world) {
    double count = props_likely_instances(world, LOADED_AREA);
    return greater(0, count * INSTANCE_BYTES * HEAP_OVERHEAD - (double)p->heap.buffer.needed);
}

static listed_batch copy_batch(const plan_batch *source) {
    const batch *b = source->batch;
    listed_batch listed = {.centre = source->centre,
                           .origin = b->origin,
                           .radius = (float)(source->radius * (1 + FLOAT_MARGIN)),
                           .longest_arm = b->longest_arm,
                           .largest_scale = b->largest_scale,
                           .model_radius = (float)b->model->radius,
                           .cull_distance = (float)source->layer->cull_distance,
                           .key = b->key,
                           .revision = b->revision,
                           .id_base = b->id_base,
                           .bytes = heap_block_bytes(b->instances.count),
                           .count = (uint32_t)b->instances.count,
                           .layer = source->layer->number,
                           .model = b->model->handle.index,
                           .part_count = (uint32_t)b->model->part_count,
                           .mirrors = b->mirrors};
    vector size = subtract(b->bounds.high, b->bounds.low);
    vector_store_floats(scaled(size, 0.5 + FLOAT_MARGIN), listed.half);
    return listed;
}

/* Brings p->batches up to date. False when out of memory. */
static bool follow_view(props *p, const drawing *drawn, const trl_host *host) {
    if (drawn->batches_revision && drawn->batches_revision == p->batches_revision)
        return true;
    if (!ARRAY_RESERVE(host, &p->batches, drawn->batch_count))
        return false;
    for (size_t k = 0; k < drawn->batch_count; k++) {
        if (k + FETCH_AHEAD < drawn->batch_count)
            __builtin_prefetch(&drawn->batches[k + FETCH_AHEAD].batch->key);
        const batch *source = drawn->batches[k].batch;
        listed_batch *listed = &p->batches.items[k];
        if (k < p->batches.count) {
            if (listed->key == source->key && listed->revision == source->revision)
                continue;
            heap_let_go(&p->heap, listed);
        }
        *listed = copy_batch(&drawn->batches[k]);
    }
    for (size_t k = drawn->batch_count; k < p->batches.count; k++)
        heap_let_go(&p->heap, &p->batches.items[k]);
    p->batches.count = drawn->batch_count;
    p->batches_revision = drawn->batches_revision;
    return true;
}

static uint64_t cluster_bytes(const props *p) {
    return p->lists.clusters.count * sizeof(gpu_cluster);
}

static uint64_t heap_bytes(const props *p, const shot *s, const gpu *g, uint64_t resident_bytes) {
    if (p->lists.buckets)
        return p->heap.bucket_bytes;
    if (g->memory.cap || s->short_of_memory)
        return resident_bytes;
    return heap_roomy_bytes(&p->heap, &p->batches, resident_bytes);
}

trl_status props_need_lists(props *p, const models *m, uint32_t first_id, const shot *s, gpu *g,
                            trl_picture *figures, trl_error *error) {
    if (!follow_view(p, &s->drawn, g->device.host))
        return FAIL_MEMORY(error);
    heap_begin_frame(&p->heap);
    cluster_lists_begin(&p->lists, s, first_id);
    uint64_t resident_bytes = cull_batches(&p->batches, &p->lists, s, g->memory.cap, figures);
    TRY(list_clusters(&p->lists, &p->batches, &p->heap, m, s, g, error));
    figures->instances_resident = p->lists.instances_kept;
    figures->instances_tested = p->lists.buckets ? 0 : p->lists.instances_for_camera;

    buffer_need(&p->heap.buffer, heap_bytes(p, s, g, resident_bytes));
    uint64_t list_bytes = cluster_bytes(p) + p->lists.block_count * sizeof(gpu_block);
    return list_buffer_need(&p->listed, g->device.host, list_bytes, error);
}

void props_describe(const props *p, gpu_props *constants) {
    uint64_t address = p->listed.buffer.held.address;
    *constants = (gpu_props){.clusters = address,
                             .blocks = address + cluster_bytes(p),
                             .cluster_count = (uint32_t)p->lists.clusters.count,
                             .first_id = p->lists.first_id,
                             .buckets = p->lists.buckets};
}

/* Only now is it known where the heap is, and where each resident batch lies in it. */
static void point_clusters_at_instances(props *p) {
    for (size_t k = 0; k < p->batches.count; k++) {
        const listed_batch *b = &p->batches.items[k];
        uint64_t address = p->heap.buffer.held.address + (p->lists.buckets ? 0 : b->offset);
        for (uint32_t n = 0; n < b->cluster_count; n++)
            p->lists.clusters.items[b->first_cluster + n].instances += address;
    }
}

trl_status props_record_uploads(props *p, const shot *s, recorder *to, trl_error *error) {
    if (!p->lists.buckets)
        TRY(heap_stage_resident(&p->heap, &p->batches, s, to->gpu, error));
    heap_record(&p->heap, to);

    point_clusters_at_instances(p);
    list_buffer_append(&p->listed, p->lists.clusters.items, cluster_bytes(p));
    for (uint32_t k = 0; k < LIST_COUNT; k++) {
        const block_list *list = &p->lists.of_pass[k];
        list_buffer_append(&p->listed, list->blocks.items, list->blocks.count * sizeof(gpu_block));
    }
    return list_buffer_record(&p->listed, to, error);
}
