/* The pool of realized chunks: the vertices and the tile of each slot of the view's cache. New
 * chunks are queued in staging memory, and realize.comp then fills their slots. */
#ifndef VULKAN_GROUND_CHUNK_POOL_H
#define VULKAN_GROUND_CHUNK_POOL_H

#include "vulkan/gpu/recorder.h"
#include "vulkan/shot/shot.h"

#define TILE_TEXEL_BYTES sizeof(uint64_t)
#define SLOT_BYTES (CHUNK_TILE_TEXELS * TILE_TEXEL_BYTES + CHUNK_VERTICES * sizeof(vec4))

/* The new chunks of one update of the view, as realize.comp reads them. */
typedef struct chunk_batch {
    staged from;
    uint8_t *saved; /* its own copy, in place of `from`, after that submission was dropped */
    uint64_t size;  /* bytes */
    uint32_t count;
    uint64_t update;           /* of the view, that gave it */
    uint64_t samples, octaves; /* for statistics */
} chunk_batch;

typedef struct chunk_pool {
    uint32_t slots;
    ARRAY(chunk_batch) queue; /* kept until their submission is known to run */
    gpu_buffer topology, input, tiles;
    gpu_image vertices;
    /* Set by the first frame with shadows, and kept, so that only that one empties the pool. */
    bool has_heights;
    gpu_buffer heights, height_ranges;
    bool has_paint; /* likewise, by the first frame of a world that has some */
    gpu_buffer paint;
    const palette *paints;
    bool has_materials; /* and of one whose rules have textures */
    gpu_buffer materials;
    bool has_shores; /* and of one with rivers */
    gpu_buffer shores;
} chunk_pool;

/* What a slot is to be reckoned at. Drivers pad the texture of vertices by up to a quarter. */
static inline uint64_t chunk_pool_slot_bytes(const chunk_pool *pool) {
    uint64_t heights = HEIGHT_TEXELS * sizeof(uint16_t) + sizeof(gpu_tile_heights);
    return SLOT_BYTES + CHUNK_VERTICES * sizeof(vec4) / 4 + (pool->has_heights ? heights : 0) +
           (pool->has_paint ? PAINT_TEXELS * TILE_TEXEL_BYTES : 0) +
           (pool->has_materials ? CHUNK_TILE_TEXELS * sizeof(uint32_t) : 0) +
           (pool->has_shores ? SHORE_WORDS * sizeof(uint32_t) : 0);
}

void chunk_pool_register(chunk_pool *pool, gpu_memory *memory);
void chunk_pool_release(chunk_pool *pool, const trl_host *host);

/* The most slots that a device can hold, whatever its memory. */
uint32_t chunk_pool_most_slots(const device *d);

/* The bytes that it needs now, all told. */
uint64_t chunk_pool_needed(const chunk_pool *pool);

/* The bytes to keep for its input, if any update may bring this many chunks. */
uint64_t chunk_pool_input_bytes(const chunk_pool *pool, uint32_t chunks_per_update);

/* Queues the view's new chunks. */
trl_status chunk_pool_queue(chunk_pool *pool, const terrain *t, gpu *g, trl_error *error);
void chunk_pool_clear_queue(chunk_pool *pool, const trl_host *host);

/* The chunks of a dropped submission go with the next, so that the view's cache stays true. The
 * first keeps them, or is false when out of memory; the second stages them again. */
bool chunk_pool_save_queue(chunk_pool *pool, const trl_host *host);
trl_status chunk_pool_restore_queue(chunk_pool *pool, gpu *g, trl_error *error);

trl_status chunk_pool_compile(const shot *s, gpu *g, trl_error *error);

/* For `slots` and the queue as they are now. */
trl_status chunk_pool_need(chunk_pool *pool, gpu *g, trl_error *error);

/* The first only copies, so it may go alongside other uploads. The second realizes the queue. */
trl_status chunk_pool_record_uploads(chunk_pool *pool, recorder *to, trl_error *error);
trl_status chunk_pool_record(const chunk_pool *pool, recorder *to, trl_picture *figures,
                             trl_error *error);

/* In place of chunk_pool_record, for a queue of one batch. It takes no time stamp. */
trl_status chunk_batch_record(const chunk_batch *queued, recorder *to, trl_picture *figures,
                              trl_error *error);

/* Whether there is one batch, and the shot uses none of its chunks. */
bool chunk_pool_queue_can_wait(const chunk_pool *pool, const shot *s);

#endif
