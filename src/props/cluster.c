/* Sorting a cluster's instances by LOD. */
#include "base/maths.h"
#include "base/status.h"
#include "base/system.h"

#include <terrella/cluster.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

_Static_assert(sizeof(trl_material_uniforms) == 96, "shaders read the material as it is");

/* Past this many instances the copies would only push each other out of the cache. */
#define STREAMING_COUNT 32768
/* So many are read only once, into buckets whose sizes are guessed from a sample. A guess is off by
 * about 23 samples at worst, and each bucket gets five times that to spare. */
#define SAMPLES 2048
#define SPARE_SAMPLES 115
#define MOST_GUESSED_LEVELS 16

trl_material_uniforms trl_material_default(void) {
    return (trl_material_uniforms){.tint = {1, 1, 1, 1}, .roughness = 1, .normal_scale = 1};
}

bool trl_cluster_cullable(const trl_instanced_cluster *cluster) {
    for (int k = 0; k < 3; k++)
        if (!isfinite(cluster->cluster_bb_min[k]) || !isfinite(cluster->cluster_bb_max[k]))
            return false;
    return true;
}

static trl_status check(const trl_instanced_cluster *c, const float *cam_pos) {
    if (!c || !cam_pos || (c->instance_count && !c->instances) ||
        (c->lod_alternate_count && !c->lod_alternates))
        return TRL_ERROR_ARGUMENT;
    if (c->lod_alternate_count >= UINT16_MAX || c->instance_count > SIZE_MAX / 128)
        return TRL_ERROR_LIMIT;
    for (size_t k = 0; k < c->lod_alternate_count; k++)
        if (!(c->lod_alternates[k].switch_distance >=
              (k ? c->lod_alternates[k - 1].switch_distance : -INFINITY)))
            return TRL_ERROR_ARGUMENT;
    return TRL_OK;
}

static inline unsigned lod_of(const trl_instanced_cluster *c, const float cam_pos[3],
                              size_t index) {
    const float *at = c->instances[index].m[3];
    float x = at[0] - cam_pos[0], y = at[1] - cam_pos[1], z = at[2] - cam_pos[2];
    float range = sqrtf(x * x + y * y + z * z);
    unsigned lod = 0;
    for (size_t step = 0; step < c->lod_alternate_count; step++)
        lod += range >= c->lod_alternates[step].switch_distance;
    return lod;
}

static inline void copy_past_cache(trl_mat4 *to, const trl_mat4 *from) {
#ifdef __SSE2__
    for (int column = 0; column < 4; column++)
        _mm_stream_ps(to->m[column], _mm_loadu_ps(from->m[column]));
#else
    *to = *from;
#endif
}

static void end_copies_past_cache(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* Counts first, and so reads every instance twice. `room` holds the copies and then their LODs. */
static void sort_exactly(const trl_instanced_cluster *c, const float cam_pos[3], trl_mat4 *room,
                         trl_lod_bucket *buckets) {
    uint16_t *lods = (uint16_t *)(room + c->instance_count);
    for (size_t k = 0; k < c->instance_count; k++) {
        lods[k] = (uint16_t)lod_of(c, cam_pos, k);
        buckets[lods[k]].instance_count++;
    }
    for (size_t k = 0; k <= c->lod_alternate_count; k++) {
        buckets[k].instances = room;
        room += buckets[k].instance_count;
        buckets[k].instance_count = 0;
    }
    for (size_t k = 0; k < c->instance_count; k++) {
        trl_lod_bucket *b = &buckets[lods[k]];
        trl_mat4 *to = (trl_mat4 *)b->instances + b->instance_count++;
        if (c->instance_count >= STREAMING_COUNT)
            copy_past_cache(to, &c->instances[k]);
        else
            *to = c->instances[k];
    }
}

/* False if a bucket overflowed, and then `buckets` are as they were. */
static bool sort_by_guess(const trl_instanced_cluster *given, const float given_pos[3],
                          trl_mat4 *room, trl_lod_bucket *buckets) {
    /* Copies, which the stores below are known not to change. */
    const trl_instanced_cluster c = *given;
    const float cam_pos[3] = {given_pos[0], given_pos[1], given_pos[2]};
    size_t samples[MOST_GUESSED_LEVELS] = {0}, each = c.instance_count / SAMPLES + 1;
    for (size_t k = 0; k < SAMPLES; k++)
        samples[lod_of(&c, cam_pos, hash64(k) % c.instance_count)]++;
    trl_mat4 *starts[MOST_GUESSED_LEVELS + 1] = {room}, *next[MOST_GUESSED_LEVELS] = {0};
    for (size_t k = 0; k <= c.lod_alternate_count; k++)
        next[k] = starts[k], starts[k + 1] = starts[k] + (samples[k] + SPARE_SAMPLES) * each;
    for (size_t k = 0; k < c.instance_count; k++) {
        unsigned lod = lod_of(&c, cam_pos, k);
        if (next[lod] == starts[lod + 1])
            return false;
        __builtin_prefetch(&c.instances[MIN(k + 32, c.instance_count - 1)]);
        copy_past_cache(next[lod]++, &c.instances[k]);
    }
    for (size_t k = 0; k <= c.lod_alternate_count; k++)
        buckets[k].instances = starts[k], buckets[k].instance_count = (size_t)(next[k] - starts[k]);
    return true;
}

trl_status trl_cluster_lod_buckets(const trl_instanced_cluster *cluster, const float cam_pos[3],
                                   trl_lod_buckets *out) {
    if (!out)
        return TRL_ERROR_ARGUMENT;
    out->count = 0;
    TRY(check(cluster, cam_pos));
    size_t count = cluster->instance_count, levels = cluster->lod_alternate_count + 1;
    if (!count)
        return TRL_OK;
    bool guess = count >= STREAMING_COUNT && levels <= MOST_GUESSED_LEVELS;
    /* The spare room of a guess also holds the LODs, should it fail. */
    size_t matrices = guess ? (SAMPLES + levels * SPARE_SAMPLES) * (count / SAMPLES + 1)
                            : count + count * sizeof(uint16_t) / sizeof(trl_mat4) + 1;
    size_t size =
        (matrices + levels * sizeof(trl_lod_bucket) / sizeof(trl_mat4) + 1) * sizeof(trl_mat4);
    /* The instances may be a bucket of this same result. */
    uintptr_t inside = (uintptr_t)cluster->instances - (uintptr_t)out->storage;
    void *old = NULL;
    if (!out->storage || size > out->storage_size || inside < out->storage_size) {
        void *storage = aligned_block_new(sizeof(trl_mat4), size);
        if (!storage)
            return TRL_ERROR_MEMORY;
        old = out->storage;
        out->storage = storage;
        out->storage_size = size;
    }
    trl_mat4 *room = out->storage;
    trl_lod_bucket *buckets = out->buckets = (trl_lod_bucket *)(room + matrices);
    buckets[0] = (trl_lod_bucket){cluster->index_offset, cluster->index_count, NULL, 0};
    for (size_t k = 1; k < levels; k++)
        buckets[k] = (trl_lod_bucket){cluster->lod_alternates[k - 1].index_offset,
                                      cluster->lod_alternates[k - 1].index_count, NULL, 0};
    if (!guess || !sort_by_guess(cluster, cam_pos, room, buckets))
        sort_exactly(cluster, cam_pos, room, buckets);
    if (count >= STREAMING_COUNT)
        end_copies_past_cache();
    for (size_t k = 0; k < levels; k++)
        if (buckets[k].instance_count)
            buckets[out->count++] = buckets[k];
    aligned_block_free(old);
    return TRL_OK;
}

void trl_lod_buckets_free(trl_lod_buckets *buckets) {
    if (!buckets)
        return;
    aligned_block_free(buckets->storage);
    *buckets = (trl_lod_buckets){0};
}

int trl_cluster_try_for_each_lod_bucket(const trl_instanced_cluster *cluster,
                                        const float cam_pos[3], trl_lod_buckets *scratch,
                                        int (*visit)(void *user, size_t index_offset,
                                                     size_t index_count, const trl_mat4 *instances,
                                                     size_t instance_count),
                                        void *user) {
    if (!visit)
        return TRL_ERROR_ARGUMENT;
    TRY(check(cluster, cam_pos));
    if (!cluster->instance_count)
        return 0;
    if (!cluster->lod_alternate_count)
        return visit(user, cluster->index_offset, cluster->index_count, cluster->instances,
                     cluster->instance_count);
    trl_lod_buckets own = {0}, *sorted = scratch ? scratch : &own;
    int result = trl_cluster_lod_buckets(cluster, cam_pos, sorted);
    for (size_t k = 0; k < sorted->count && !result; k++) {
        const trl_lod_bucket *b = &sorted->buckets[k];
        result = visit(user, b->index_offset, b->index_count, b->instances, b->instance_count);
    }
    trl_lod_buckets_free(&own);
    return result;
}

typedef struct plain_visitor {
    void (*visit)(void *, size_t, size_t, const trl_mat4 *, size_t);
    void *user;
} plain_visitor;

static int visit_and_go_on(void *user, size_t index_offset, size_t index_count,
                           const trl_mat4 *instances, size_t instance_count) {
    const plain_visitor *plain = user;
    plain->visit(plain->user, index_offset, index_count, instances, instance_count);
    return 0;
}

trl_status
trl_cluster_for_each_lod_bucket(const trl_instanced_cluster *cluster, const float cam_pos[3],
                                trl_lod_buckets *scratch,
                                void (*visit)(void *user, size_t index_offset, size_t index_count,
                                              const trl_mat4 *instances, size_t instance_count),
                                void *user) {
    plain_visitor plain = {visit, user};
    return (trl_status)trl_cluster_try_for_each_lod_bucket(cluster, cam_pos, scratch,
                                                           visit ? visit_and_go_on : NULL, &plain);
}
