/* The size of the chunk pool, which is also that of the view's cache: what there is room for, what
 * most views need, and changing it. */
#include "vulkan/renderer.h"

/* A pool that is enough for most views has this many slots, and one more for so many pixels. */
#define TYPICAL_BASE_SLOTS 2048u
#define PIXELS_PER_SLOT 170
#define MOST_TYPICAL_SLOTS 32768u
/* A finer pixel error than this gets no larger pool until a frame is seen to need it. */
#define FINEST_TYPICAL_ERROR 0.5
/* The pool's share of the free memory. The lists of chunks take the rest, and with props so do
 * instances, which leave it at least the second. */
#define POOL_SHARE 0.875
#define LEAST_POOL_SHARE 0.5
/* A frame that can be tiled leaves the rest of the device's memory to the driver and the desktop.
 */
#define DEVICE_SHARE 0.9
#define DEFAULT_CHUNKS_PER_UPDATE 512u
/* One update's new chunks may take a thirtieth of the memory: one for each so many bytes. */
#define CAP_BYTES_PER_NEW_CHUNK 2.4e6

static uint32_t whole_siblings(uint64_t slots) {
    return (uint32_t)(slots / SIBLINGS * SIBLINGS);
}

/* Never too few for the roots. */
static uint32_t chunks_per_update(const trl_renderer *r) {
    uint64_t cap = r->gpu.memory.cap ? r->gpu.memory.cap : r->gpu.device.info.memory_bytes;
    uint32_t chunks = DEFAULT_CHUNKS_PER_UPDATE;
    if (r->desc.chunks_per_update)
        chunks = r->desc.chunks_per_update;
    else
        chunks = (uint32_t)lesser((double)cap / CAP_BYTES_PER_NEW_CHUNK, chunks);
    return MAX(chunks, TRL_GLOBE_FACES);
}

/* Drivers can go past the device's memory, slowly, so it binds only where tiles can help: they
 * cannot make the models smaller. */
uint64_t memory_limit(const trl_renderer *r) {
    uint64_t cap = r->gpu.memory.cap ? r->gpu.memory.cap : UINT64_MAX;
    if (!r->tiles.allowed)
        return cap;
    const models *m = &r->caches.models;
    uint64_t of_models = m->atlas.image.needed + m->vertices.needed + m->indices.needed;
    uint64_t of_device = (uint64_t)((double)r->gpu.device.info.memory_bytes * DEVICE_SHARE);
    return MIN(cap, MAX(of_device, of_models + of_device / 2));
}

uint64_t bytes_beside_slots(const trl_renderer *r) {
    const chunk_pool *pool = &r->caches.pool;
    return memory_needed(&r->gpu.memory) - chunk_pool_needed(pool) +
           chunk_pool_input_bytes(pool, chunks_per_update(r)) + MEBIBYTE;
}

uint64_t bytes_for_slots(const trl_renderer *r) {
    uint64_t limit = memory_limit(r);
    return limit - MIN(limit, bytes_beside_slots(r));
}

static uint32_t slots_in(const trl_renderer *r, double bytes) {
    double slots = bytes / (double)chunk_pool_slot_bytes(&r->caches.pool);
    return whole_siblings((uint64_t)lesser(slots, chunk_pool_most_slots(&r->gpu.device)));
}

uint32_t slots_that_fit(const trl_renderer *r) {
    return slots_in(r, (double)bytes_for_slots(r));
}

uint32_t slots_that_leave_room(const trl_renderer *r) {
    double bytes = (double)bytes_for_slots(r);
    if (!(r->own.shot.features & FEATURE_PROPS))
        return slots_in(r, bytes * POOL_SHARE);
    double for_instances = store_bytes_to_come(&r->caches.instances, &r->own.shot.world);
    return slots_in(r, greater(bytes * LEAST_POOL_SHARE, bytes * POOL_SHARE - for_instances));
}

uint32_t typical_slots(const trl_frame *frame, uint64_t pixels) {
    double pixel_error = clamp(frame_pixel_error(frame), FINEST_TYPICAL_ERROR, 1);
    double slots = TYPICAL_BASE_SLOTS + (double)pixels / PIXELS_PER_SLOT / square(pixel_error);
    return whole_siblings((uint64_t)lesser(slots, MOST_TYPICAL_SLOTS));
}

void empty_pool(trl_renderer *r) {
    view_resize(r->view, r->caches.pool.slots);
    chunk_pool_clear_queue(&r->caches.pool, world_host(r->world));
}

trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error) {
    chunk_pool *pool = &r->caches.pool;
    pool->slots = whole_siblings(MAX(slots, FEWEST_SLOTS));
    r->slots_ordered = 0;
    if (r->view) {
        empty_pool(r);
        return TRL_OK;
    }
    trl_view_desc desc = {.struct_size = sizeof desc,
                          .chunk_slots = pool->slots,
                          .chunks_per_update = chunks_per_update(r)};
    TRY(trl_view_create(r->world, &desc, &r->view, error));
    view_skip_public_lists(r->view);
    view_begin_round(r->view, r->group.cameras);
    return TRL_OK;
}

/* The old pool and the new are both in memory for the copy. */
bool pool_can_be_copied(const trl_renderer *r, uint64_t slots) {
    const gpu_memory *memory = &r->gpu.memory;
    uint64_t held = memory_held(memory) + r->gpu.commands.trash_bytes;
    /* Submitting the copy would give up the staging memory that queued chunks wait in. */
    bool would_lose_queue = gpu_may_submit(&r->gpu) && r->caches.pool.queue.count;
    return r->view && !would_lose_queue &&
           held + slots * chunk_pool_slot_bytes(&r->caches.pool) + MEBIBYTE <= memory_limit(r);
}

trl_status enlarge_pool(trl_renderer *r, uint64_t slots, trl_error *error) {
    if (!pool_can_be_copied(r, slots))
        return resize_pool(r, slots, error);
    chunk_pool *pool = &r->caches.pool;
    pool->slots = whole_siblings(slots);
    r->slots_ordered = 0;
    view_enlarge(r->view, pool->slots);
    r->pool_in_doubt = true;
    TRY(chunk_pool_need(pool, &r->gpu, error));
    TRY(memory_enlarge(&r->gpu.memory, error));
    r->pool_in_doubt = !gpu_may_submit(&r->gpu);
    return TRL_OK;
}

trl_status enlarge_pool_soon(trl_renderer *r, uint64_t slots, trl_error *error) {
    chunk_pool *pool = &r->caches.pool;
    uint32_t slots_now = pool->slots;
    pool->slots = whole_siblings(slots);
    trl_status status = chunk_pool_need(pool, &r->gpu, error);
    bool is_ready = status == TRL_OK && memory_order_larger(&r->gpu.memory);
    pool->slots = slots_now;
    r->slots_ordered = is_ready ? 0 : (uint32_t)slots;
    TRY(chunk_pool_need(pool, &r->gpu, error));
    TRY(status);
    return is_ready ? enlarge_pool(r, slots, error) : TRL_OK;
}
