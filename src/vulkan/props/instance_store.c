#include "vulkan/props/instance_store.h"

/* Widens a bound that is rounded to float. */
#define FLOAT_MARGIN 1e-6
/* Scatter loads this many times the area in its range, for whole cells and a moving camera. */
#define LOADED_AREA 1.7
/* What the heap's blocks and gaps add to the instances' own bytes. */
#define HEAP_OVERHEAD 1.25
#define METRES_PER_KM 1000

/* Layers that follow the land cover divide it between them. */
#define SHARE_OF_THE_LAND 0.5
#define SHARE_OF_MASKS 0.3 /* and so do those that follow biomes */

void store_register(instance_store *store, gpu_memory *memory, trl_instancing instancing) {
    store->buckets = instancing == TRL_INSTANCING_CLUSTER;
    heap_register(&store->heap, memory);
}

void store_release(instance_store *store, const trl_host *host) {
    ARRAY_FREE(host, &store->batches);
    ARRAY_FREE(host, &store->batches_before);
    ARRAY_FREE(host, &store->bunches);
    heap_free(&store->heap, host);
}

double likely_instances(const appearance *world, double discs) {
    double count = 0;
    for (size_t k = 0; k < world->props->layers.count; k++) {
        const layer *l = world->props->layers.items[k];
        if (!l->scattered) {
            count += (double)l->instance_count;
            continue;
        }
        double share = scatter_follows_land(&l->scatter) ? SHARE_OF_THE_LAND : 1;
        share *= l->scatter.where.program ? SHARE_OF_MASKS : 1;
        count +=
            share * discs * PI * square(l->cull_distance / METRES_PER_KM) * l->scatter.rule.per_km2;
    }
    return count;
}

/* As if every scatter layer filled its range. */
double store_bytes_to_come(const instance_store *store, const appearance *world) {
    double bytes = likely_instances(world, LOADED_AREA) * INSTANCE_BYTES * HEAP_OVERHEAD;
    return greater(0, bytes - (double)store->heap.buffer.needed);
}

static listed_batch copy_batch(const instance_store *store, const plan_batch *source) {
    const batch *b = source->batch;
    uint64_t last_move = batch_last_move(source->layer, b);
    uint32_t traits = b->colours.count ? TRAIT_COLOURS : 0;
    if (last_move && store->keeps_motion)
        traits |= TRAIT_EARLIER_ROWS;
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
                           .bytes = heap_block_bytes(b->instances.count, traits),
                           .count = (uint32_t)b->instances.count,
                           .layer = source->layer->number,
                           .model = b->model->handle.index,
                           .part_count = (uint32_t)b->model->part_count,
                           .traits = traits,
                           .last_move = last_move,
                           .mirrors = b->mirrors,
                           .is_of_movers = source->layer->moving};
    vector size = subtract(b->bounds.high, b->bounds.low);
    vector_store_floats(scaled(size, 0.5 + FLOAT_MARGIN), listed.half);
    return listed;
}

static bool stands_for(const batch_array *batches, size_t place, const plan_batch *source) {
    return place < batches->count && batches->items[place].key == source->key &&
           batches->items[place].revision == source->revision;
}

static bool is_up_to_date(const instance_store *store, const drawing *drawn) {
    if (drawn->batches_revision && drawn->batches_revision == store->revision)
        return true;
    size_t same = 0;
    while (same < drawn->batch_count && stands_for(&store->batches, same, &drawn->batches[same]))
        same++;
    return same == drawn->batch_count && same == store->batches.count;
}

static bunch bunch_of(const listed_batch *batches, size_t count) {
    bunch made = {0};
    for (size_t k = 0; k < count; k++)
        made.centre = add_scaled(made.centre, batches[k].centre, 1.0 / (double)count);
    for (const listed_batch *b = batches; b < batches + count; b++) {
        made.radius = greater(made.radius, distance(b->centre, made.centre) + b->radius);
        made.cull_distance =
            greater(made.cull_distance, b->cull_distance > 0 ? b->cull_distance : INFINITY);
        made.instances += b->count;
    }
    made.radius *= 1 + FLOAT_MARGIN;
    return made;
}

/* With no memory for them, it does without. */
static void list_bunches(instance_store *store, const trl_host *host) {
    size_t count = store->batches.count;
    if (!ARRAY_RESERVE(host, &store->bunches, divide_up(count, BATCHES_PER_BUNCH)))
        return;
    for (size_t first = 0; first < count; first += BATCHES_PER_BUNCH)
        store->bunches.items[store->bunches.count++] =
            bunch_of(store->batches.items + first, MIN(count - first, BATCHES_PER_BUNCH));
}

/* False when out of memory. */
static bool list_batches(instance_store *store, const drawing *drawn, const trl_host *host) {
    if (!ARRAY_RESERVE(host, &store->batches_before, drawn->batch_count))
        return false;
    batch_array before = store->batches;
    store->batches = store->batches_before;
    store->batches_before = before;
    store->batches.count = drawn->batch_count;
    store->bunches.count = 0;
    store->keeps_all = false;
    for (size_t k = 0; k < drawn->batch_count; k++) {
        const plan_batch *source = &drawn->batches[k];
        if (stands_for(&before, source->was_at, source)) {
            store->batches.items[k] = before.items[source->was_at];
            before.items[source->was_at].held = NULL;
        } else {
            store->batches.items[k] = copy_batch(store, source);
        }
    }
    for (size_t k = 0; k < before.count; k++)
        heap_let_go(&store->heap, &before.items[k]);
    return true;
}

static void keep_all(instance_store *store) {
    store->all_bytes = 0;
    for (size_t k = 0; k < store->batches.count; k++) {
        store->batches.items[k].kept = true;
        store->all_bytes += store->batches.items[k].bytes;
    }
    store->keeps_all = true;
    store->is_all_sent = false;
}

/* The heap is then given an empty list, and has only its idle blocks to look after. */
static batch_array batches_to_check(const instance_store *store) {
    bool is_unchanged = store->keeps_all && store->is_all_sent && store->heap.buffer.filled;
    return is_unchanged ? (batch_array){0} : store->batches;
}

/* Every batch is then listed and sent anew. */
static void start_keeping_motion(instance_store *store) {
    store->keeps_motion = true;
    store->batches.count = 0;
    store->revision = 0;
    store->keeps_all = false;
    store->heap.buffer.filled = false;
}

trl_status store_follow_view(instance_store *store, const shot *s, gpu *g, trl_error *error) {
    if (!store->keeps_motion && s->features & FEATURE_MOVERS && s->features & FEATURE_MOTION)
        start_keeping_motion(store);
    if (!is_up_to_date(store, &s->drawn) && !list_batches(store, &s->drawn, g->device.host))
        return FAIL_MEMORY(error);
    store->revision = s->drawn.batches_revision;
    if (s->drawn.camera_count == 1 && !store->bunches.count)
        list_bunches(store, g->device.host);
    if (!store->keeps_all)
        keep_all(store);
    store->kept_bytes = store->all_bytes;
    heap_begin_frame(&store->heap);
    return TRL_OK;
}

void store_need(instance_store *store, const shot *s, const gpu *g) {
    uint64_t bytes = store->kept_bytes;
    batch_array checked = batches_to_check(store);
    if (store->buckets)
        bytes = store->heap.bucket_bytes;
    else if (!g->memory.cap && !s->short_of_memory)
        bytes = heap_roomy_bytes(&store->heap, &checked, bytes);
    buffer_need(&store->heap.buffer, bytes);
}

trl_status store_record_uploads(instance_store *store, const shot *s, recorder *to,
                                trl_error *error) {
    batch_array checked = batches_to_check(store);
    store->is_all_sent = false;
    if (!store->buckets)
        TRY(heap_stage_resident(&store->heap, &checked, s, to->gpu, error));
    store->is_all_sent = true;
    heap_record(&store->heap, to);
    return TRL_OK;
}
