#include "vulkan/props/cluster_lists.h"

#include <float.h>

typedef struct phase_tuning {
    double least_radius; /* of the instances that it draws, in pixels */
    uint32_t run_length;
} phase_tuning;

/* A pass lasts as long as its slowest run, and large triangles take long. */
static const phase_tuning on_gpu[PHASES] = {[PHASE_LARGE] = {80, 32},
                                            [PHASE_MIDDLING] = {35, 32},
                                            [PHASE_SMALL] = {0, 128},
                                            [PHASE_SHADOW] = {0, 64}};

/* A small picture has too few runs to fill a GPU, so shorter ones finish sooner. */
#define MOST_PIXELS_OF_SMALL 600000u
static const phase_tuning small_on_gpu[PHASES] = {[PHASE_LARGE] = {40, 32},
                                                  [PHASE_MIDDLING] = {20, 32},
                                                  [PHASE_SMALL] = {0, 32},
                                                  [PHASE_SHADOW] = {0, 32}};

/* A CPU has few threads to keep busy, and pays for the start of each run. */
static const phase_tuning in_software[PHASES] = {[PHASE_LARGE] = {75, 64},
                                                 [PHASE_MIDDLING] = {17, 128},
                                                 [PHASE_SMALL] = {0, 128},
                                                 [PHASE_SHADOW] = {0, 128}};

/* When one phase takes every size. */
#define UNSORTED_RUN_LENGTH 128u

static const phase_tuning *tuning_for(const shot *s) {
    if (s->features & FEATURE_SOFTWARE)
        return in_software;
    return shot_pixels(s) <= MOST_PIXELS_OF_SMALL ? small_on_gpu : on_gpu;
}

void cluster_lists_begin(cluster_lists *lists, const shot *s, uint32_t first_id) {
    const sight *camera = s->drawn.sight;
    const phase_tuning *phases = tuning_for(s);
    /* Occlusion is tested only where the camera that draws is the one that culls. Without it, the
     * first phase takes every size. */
    bool occlusion = !lists->buckets && camera->cull == TRL_CULL_FULL && !s->draw->observer;
    double size_per_pixel = 1 / (frame_pixel_error(s->frame) * TRL_LOD_FOCAL_LENGTH);
    float largest = FLT_MAX;
    for (uint32_t phase = 0; phase < CAMERA_PHASES; phase++) {
        block_list *list = &lists->of_pass[FIRST_CAMERA_LIST + phase];
        list->view = CAMERA_VIEW;
        list->phase = phase;
        list->occlusion = phase != PHASE_LARGE;
        list->smallest = occlusion ? (float)(phases[phase].least_radius * size_per_pixel) : 0;
        list->largest = largest;
        list->run_length = occlusion ? phases[phase].run_length : UNSORTED_RUN_LENGTH;
        largest = list->smallest;
    }

    /* Shadow maps that serve several samples must cover more than the points that one of them sees.
     * So must a host's, and view_volume.comp cannot say how much more under a curved lens. */
    bool receivers_are_known =
        s->draw->samples == 1 && !(s->embedded && s->features & FEATURE_CURVED_LENS);
    for (uint32_t k = 0; k < MAX_CASCADES; k++) {
        block_list *list = &lists->of_pass[k];
        list->view = FIRST_CASCADE_VIEW + k;
        list->phase = PHASE_SHADOW;
        list->occlusion = occlusion && receivers_are_known && s->drawn.batch_count;
        list->smallest = 0;
        list->largest = FLT_MAX;
        list->run_length = phases[PHASE_SHADOW].run_length;
    }

    for (uint32_t k = 0; k < LIST_COUNT; k++) {
        lists->of_pass[k].blocks.count = 0;
        lists->of_pass[k].instances = 0;
        lists->of_pass[k].most_runs = 0;
    }
    lists->block_size = block_size_of(s);
    lists->batches.count = 0;
    lists->clusters.count = 0;
    lists->first_id = first_id;
    lists->instances_kept = 0;
    lists->instances_for_camera = 0;
}

typedef struct lister {
    cluster_lists *lists;
    instance_heap *heap;
    const models *m;
    const shot *s;
    gpu *g;
    trl_error *error;
    uint64_t next_id;

    /* What is being listed. */
    const plan_batch *source;
    const listed_batch *listed;
    drawn_batch *drawn;
    float lod_scale;
    uint32_t part; /* among all the models' */
} lister;

/* False when out of memory. */
static bool add_blocks(block_list *list, const gpu_cluster *cluster, uint32_t number,
                       uint32_t block_size, const trl_host *host) {
    uint32_t runs_each = ((cluster->stride - 1) >> __builtin_ctz(list->run_length)) + 1;
    uint32_t count = divide_up(cluster->count, block_size);
    if (!ARRAY_RESERVE(host, &list->blocks, list->blocks.count + count))
        return false;
    for (uint32_t k = 0; k < count; k++)
        list->blocks.items[list->blocks.count + k] =
            (gpu_block){number, k * block_size | list->view << VIEW_SHIFT};
    list->blocks.count += count;
    list->instances += cluster->count;
    list->most_runs += (uint64_t)cluster->count * runs_each;
    return true;
}

static uint32_t traits_of(const lister *l) {
    const listed_batch *b = l->listed;
    const shot *s = l->s;
    uint32_t traits = b->traits;
    /* A settled frame has no history, so its movers go by the world's. */
    bool keeps_moving = b->is_of_movers && s->frame->settle && s->draw->previous;
    if (traits & TRAIT_EARLIER_ROWS && (keeps_moving || b->last_move > s->moves_seen))
        traits |= TRAIT_IN_MOTION;
    if (s->features & FEATURE_CLASSES)
        traits |= l->source->layer->class_number << TRAIT_CLASS_SHIFT;
    return traits;
}

/* Its instances may take any LOD from `first_lod` to `last_lod`. */
static trl_status add_cluster(lister *l, uint32_t count, uint32_t first_lod, uint32_t last_lod,
                              uint64_t offset) {
    cluster_lists *lists = l->lists;
    const trl_host *host = l->g->device.host;
    const listed_batch *b = l->listed;
    const gpu_part *part = &l->m->parts.items[l->part];
    gpu_cluster cluster = {.origin = vec3_of(subtract(b->origin, l->s->origin)),
                           .lod_scale = l->lod_scale,
                           .instances = offset,
                           .count = count,
                           .part = l->part,
                           .first_id = (uint32_t)l->next_id,
                           .stride = part->lod_starts[last_lod + 1] - part->lod_starts[first_lod],
                           .first_triangle = part->lod_starts[first_lod],
                           .traits = first_lod | traits_of(l),
                           .layer = b->layer,
                           .id_low = (uint32_t)b->id_base,
                           .id_high = (uint32_t)(b->id_base >> 32),
                           .cull_distance = lists->buckets ? 0 : b->cull_distance};
    if (!cluster.stride)
        return TRL_OK;
    if (camera_draws(l->drawn))
        l->next_id += (uint64_t)cluster.stride * count;
    if (l->next_id > UINT32_MAX)
        return FAIL(l->error, TRL_ERROR_LIMIT,
                    "the props in view could need more than 4,294,967,295 triangles; give layer "
                    "%u's model more LOD levels, or a cull_distance",
                    cluster.layer);

    uint32_t number = (uint32_t)lists->clusters.count;
    if (!ARRAY_PUSH(host, &lists->clusters, cluster))
        return FAIL_MEMORY(l->error);
    l->drawn->cluster_count++;
    lists->uses.items[l->part].mirrored |= b->mirrors;
    lists->uses.items[l->part].lists |= l->drawn->lists;
    for (uint32_t left = l->drawn->lists; left; left &= left - 1)
        if (!add_blocks(&lists->of_pass[__builtin_ctz(left)], &cluster, number, lists->block_size,
                        host))
            return FAIL_MEMORY(l->error);
    return TRL_OK;
}

static trl_status add_resident(lister *l) {
    const gpu_part *part = &l->m->parts.items[l->part];
    uint32_t finest = lod_at(part, 0, l->drawn->nearest_stretched, l->lod_scale);
    return add_cluster(l, l->listed->count, finest, part->lod_count, 0);
}

static int add_bucket(void *user, size_t lod, size_t index_count, const trl_mat4 *instances,
                      size_t count) {
    lister *l = user;
    if (!index_count)
        return TRL_OK;
    uint64_t offset;
    instance_rows rows = {l->source, l->listed->traits, l->s->moves_seen, .count = count};
    TRY(heap_stage_bucket(l->heap, rows, instances, l->g, &offset, l->error));
    return add_cluster(l, (uint32_t)count, (uint32_t)lod, (uint32_t)lod, offset);
}

/* The public function does the sorting. Each slice's index offset is set to its LOD's number, which
 * is how add_bucket learns that. */
static trl_status add_buckets(lister *l, size_t part_of_model) {
    const gpu_part *part = &l->m->parts.items[l->part];
    double fixed_range = l->s->drawn.sight->fixed_range;
    if (fixed_range > 0) {
        const batch *b = l->source->batch;
        uint32_t lod = lod_at(part, 0, (float)fixed_range, l->lod_scale);
        return (trl_status)add_bucket(l, lod, lod_triangles(part, lod), b->instances.items,
                                      b->instances.count);
    }
    trl_lod_slice lods[MAX_LODS];
    for (uint32_t lod = 1; lod <= part->lod_count; lod++)
        lods[lod - 1] = (trl_lod_slice){.index_offset = lod,
                                        .index_count = lod_triangles(part, lod),
                                        .switch_distance = part->switches[lod] * l->lod_scale};
    bool has_impostor = isfinite(part->switches[part->lod_count]);
    trl_instanced_cluster cluster = batch_cluster(l->source, part_of_model);
    cluster.index_offset = 0;
    cluster.lod_alternates = lods;
    cluster.lod_alternate_count = has_impostor ? part->lod_count : part->lod_count - 1;

    float eye[3];
    vector_store_floats(subtract(l->s->drawn.sight->eye, l->source->batch->origin), eye);
    /* That function gives no message when it is the one that fails. */
    error_set(l->error, TRL_ERROR_MEMORY, "out of memory");
    return (trl_status)trl_cluster_try_for_each_lod_bucket(&cluster, eye, &l->lists->scratch,
                                                           add_bucket, l);
}

static trl_status add_batch(lister *l) {
    l->lod_scale = lod_scale_of(l->listed->largest_scale, l->s->drawn.sight);
    /* Buckets are sorted by plain distance, so the whole batch takes its greatest stretch. */
    if (l->lists->buckets && l->drawn->nearest_stretched > 0)
        l->lod_scale *= l->drawn->nearest / l->drawn->nearest_stretched;
    for (uint32_t k = 0; k < l->listed->part_count; k++) {
        l->part = l->m->first_parts.items[l->listed->model] + k;
        TRY(l->lists->buckets ? add_buckets(l, k) : add_resident(l));
    }
    return TRL_OK;
}

trl_status list_clusters(cluster_lists *lists, instance_store *store, const models *m,
                         const shot *s, gpu *g, trl_error *error) {
    if (!ARRAY_RESERVE(g->device.host, &lists->uses, m->parts.count))
        return FAIL_MEMORY(error);
    lists->uses.count = m->parts.count;
    for (size_t k = 0; k < lists->uses.count; k++)
        lists->uses.items[k] = (part_use){0};

    lister l = {lists, &store->heap, m, s, g, error, .next_id = lists->first_id};
    for (size_t k = 0; k < lists->batches.count; k++) {
        l.drawn = &lists->batches.items[k];
        l.source = &s->drawn.batches[l.drawn->place];
        l.listed = &store->batches.items[l.drawn->place];
        l.drawn->first_cluster = (uint32_t)lists->clusters.count;
        if (!l.listed->kept)
            continue;
        if (camera_draws(l.drawn))
            lists->instances_for_camera += l.listed->count;
        TRY(add_batch(&l));
    }

    lists->block_count = 0;
    for (uint32_t k = 0; k < LIST_COUNT; k++) {
        lists->of_pass[k].first = lists->block_count;
        lists->block_count += (uint32_t)lists->of_pass[k].blocks.count;
    }
    return TRL_OK;
}

void cluster_lists_free(cluster_lists *lists, const trl_host *host) {
    for (uint32_t k = 0; k < LIST_COUNT; k++)
        ARRAY_FREE(host, &lists->of_pass[k].blocks);
    ARRAY_FREE(host, &lists->batches);
    ARRAY_FREE(host, &lists->clusters);
    ARRAY_FREE(host, &lists->uses);
    trl_lod_buckets_free(&lists->scratch);
}
