/* Bringing a frame within the memory cap. The chunk pool is what gives way: a frame that must
 * settle resizes it to what it needs, and any other makes do with coarser ground.
 *
 * When a settled frame cannot fit, it goes on as a *dry run*: the view loads its chunks but the GPU
 * gets none, only to learn what the frame would need, so that the error can say. */
#include "vulkan/renderer.h"

#include "base/system.h"

#define FEWEST_SLOTS 256u
#define SIBLINGS 4u /* slots come and go in fours */
/* A pool that is enough for most views has this many slots, and one more for so many pixels. */
#define TYPICAL_BASE_SLOTS 2048u
#define PIXELS_PER_SLOT 170
#define MOST_TYPICAL_SLOTS 65536u
/* A finer pixel error than this gets no larger pool until a frame is seen to need it. */
#define FINEST_TYPICAL_ERROR 0.5
/* With props, the pool starts with between these shares of the free memory. */
#define LEAST_POOL_SHARE 0.5
#define MOST_POOL_SHARE 0.75
#define DEFAULT_CHUNKS_PER_UPDATE 512u
/* Under a cap, one update's new chunks may take a thirtieth of it: one for each so many bytes. */
#define CAP_BYTES_PER_NEW_CHUNK 2.4e6
#define MOST_DRY_RUN_SLOTS (1u << 20)
#define SPARE_DRY_RUN_SLOTS 64u
/* A refusal asks for one part in this many more, for queues that turn out to need it. */
#define MARGIN_FOR_QUEUES 32

static uint32_t whole_siblings(uint64_t slots) {
    return (uint32_t)(slots / SIBLINGS * SIBLINGS);
}

/* Never too few for the roots. */
static uint32_t chunks_per_update(const trl_renderer *r, uint64_t cap) {
    uint32_t chunks = DEFAULT_CHUNKS_PER_UPDATE;
    if (r->desc.chunks_per_update)
        chunks = r->desc.chunks_per_update;
    else if (cap)
        chunks = (uint32_t)lesser((double)cap / CAP_BYTES_PER_NEW_CHUNK, chunks);
    return MAX(chunks, TRL_GLOBE_FACES);
}

/* Bytes of everything but the pool's slots, under a cap of so many. */
static uint64_t other_needs(const trl_renderer *r, uint64_t cap) {
    const chunk_pool *pool = &r->ground.pool;
    return memory_needed(&r->gpu.memory) - chunk_pool_needed(pool) +
           chunk_pool_input_bytes(pool, chunks_per_update(r, cap)) + MEBIBYTE;
}

static uint32_t slots_that_fit(const trl_renderer *r) {
    uint64_t slots = chunk_pool_most_slots(&r->gpu.device);
    uint64_t cap = r->gpu.memory.cap;
    if (cap) {
        uint64_t free_bytes = cap - MIN(cap, other_needs(r, cap));
        slots = MIN(slots, free_bytes / PADDED_SLOT_BYTES);
    }
    return whole_siblings(slots);
}

/* The next update starts from an empty cache. */
static void empty_view(trl_renderer *r, uint32_t slots) {
    view_resize(r->view, slots);
    chunk_pool_clear_queue(&r->ground.pool, world_host(r->world));
}

void keep_submitted_work(trl_renderer *r) {
    memory_commit(&r->gpu.memory);
    chunk_pool_clear_queue(&r->ground.pool, world_host(r->world));
}

void redo_submitted_work(trl_renderer *r) {
    chunk_pool *pool = &r->ground.pool;
    memory_forget_frame_needs(&r->gpu.memory);
    memory_forget_contents(&r->gpu.memory);
    if (r->view && (r->chunks_lost || !chunk_pool_save_queue(pool, world_host(r->world))))
        empty_view(r, pool->slots);
    r->chunks_lost = false;
}

trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error) {
    chunk_pool *pool = &r->ground.pool;
    pool->slots = whole_siblings(MAX(slots, FEWEST_SLOTS));
    if (r->view) {
        empty_view(r, pool->slots);
        return TRL_OK;
    }
    trl_view_desc desc = {.struct_size = sizeof desc,
                          .chunk_slots = pool->slots,
                          .chunks_per_update = chunks_per_update(r, r->gpu.memory.cap)};
    TRY(trl_view_create(r->world, &desc, &r->view, error));
    view_skip_public_lists(r->view);
    return TRL_OK;
}

static trl_status over_budget(const trl_renderer *r, size_t slots, trl_error *error) {
    uint64_t cap = r->gpu.memory.cap;
    if (!cap)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "the frame needs %zu chunks, more than %s can hold; raise the pixel error",
                    slots, r->gpu.device.info.name);
    /* A larger cap brings larger updates, which need a little more again. */
    uint64_t pool_bytes = (MAX(slots, FEWEST_SLOTS) + SIBLINGS) * PADDED_SLOT_BYTES;
    uint64_t needed = cap;
    while (other_needs(r, needed) + pool_bytes > needed)
        needed = other_needs(r, needed) + pool_bytes;
    needed += needed / MARGIN_FOR_QUEUES;
    return FAIL(
        error, TRL_ERROR_BUDGET,
        "the frame needs %u MiB of GPU memory at this size and pixel error, but may take only %llu",
        divide_up(needed, MEBIBYTE), mebibytes(cap));
}

/* The view's cache is too small for a settled frame that needs so many slots. */
static trl_status make_room(trl_renderer *r, size_t needed, size_t *last_needed, bool *dry_run,
                            trl_error *error) {
    bool is_stuck = *dry_run && needed <= *last_needed;
    *last_needed = needed;
    if (is_stuck || needed >= MOST_DRY_RUN_SLOTS)
        return over_budget(r, needed, error);
    size_t with_a_quarter_more = needed + needed / 4;
    uint32_t fit = slots_that_fit(r);
    *dry_run |= needed > fit;
    r->chunks_lost = *dry_run;
    if (!*dry_run)
        return resize_pool(r, MIN(with_a_quarter_more, fit), error);
    empty_view(r, (uint32_t)needed + SPARE_DRY_RUN_SLOTS);
    return TRL_OK;
}

static trl_status queue_new_chunks(trl_renderer *r, bool dry_run, trl_error *error) {
    r->chunks_lost = true; /* until they are queued */
    if (!dry_run) {
        TRY(chunk_pool_queue(&r->ground.pool, r->shot.drawn.terrain, &r->gpu, error));
        r->chunks_lost = false;
    }
    return chunk_pool_need(&r->ground.pool, &r->gpu, error);
}

/* So that the GPU works while the rest of a settled frame loads. */
static trl_status submit_new_chunks(trl_renderer *r, trl_error *error) {
    if (!r->ground.pool.queue.count || !gpu_may_submit(&r->gpu))
        return TRL_OK;
    TRY(memory_fit(&r->gpu.memory, error));
    TRY(frame_submit_new_chunks(r, error));
    keep_submitted_work(r);
    return TRL_OK;
}

/* Updates the view until it has a plan to draw. */
static trl_status update_view(trl_renderer *r, bool *dry_run, const trl_plan **plan,
                              trl_error *error) {
    const trl_frame *frame = r->shot.frame;
    size_t last_needed = 0;
    for (;;) {
        double start = clock_ms();
        trl_status status = trl_view_update(r->view, frame, plan, error);
        r->flights.now->figures.plan_ms += clock_ms() - start;
        /* With no count, that status came from one of the host's sources. */
        if (status == TRL_ERROR_BUDGET && (*plan)->chunks_needed) {
            TRY(make_room(r, (*plan)->chunks_needed, &last_needed, dry_run, error));
            continue;
        }
        TRY(status);
        frame_follow_view(r);
        TRY(queue_new_chunks(r, *dry_run, error));
        if (!frame->settle || (*plan)->settled)
            return TRL_OK;
        TRY(submit_new_chunks(r, error));
    }
}

static uint64_t typical_slots(const trl_frame *frame) {
    double pixel_error = clamp(frame_pixel_error(frame), FINEST_TYPICAL_ERROR, 1);
    double pixels = (double)frame->camera.width * frame->camera.height;
    uint64_t slots =
        TYPICAL_BASE_SLOTS + (uint64_t)(pixels / PIXELS_PER_SLOT / square(pixel_error));
    return MIN(slots, MOST_TYPICAL_SLOTS);
}

/* A slightly larger image gets no larger pool, since resizing empties it. */
static trl_status choose_pool(trl_renderer *r, bool *dry_run, trl_error *error) {
    const shot *s = &r->shot;
    uint32_t fit = slots_that_fit(r);
    double room = fit;
    if (s->features & FEATURE_PROPS) {
        size_t slot_bytes = PADDED_SLOT_BYTES;
        double for_instances = props_bytes_to_come(&r->props, &s->world) / (double)slot_bytes;
        room = greater(fit * LEAST_POOL_SHARE, fit * MOST_POOL_SHARE - for_instances);
    }
    uint32_t wanted = (uint32_t)lesser((double)typical_slots(s->frame), room);
    *dry_run = fit < FEWEST_SLOTS;
    bool too_large = r->ground.pool.slots > fit && !*dry_run;
    uint32_t two_thirds = wanted / 3 * 2;
    bool too_small = r->ground.pool.slots < two_thirds;
    return !r->view || too_large || too_small ? resize_pool(r, wanted, error) : TRL_OK;
}

trl_status plan_within_budget(trl_renderer *r, trl_error *error) {
    gpu_memory *memory = &r->gpu.memory;
    trl_picture *figures = &r->flights.now->figures;
    bool settle = r->shot.frame->settle;
    TRY(chunk_pool_restore_queue(&r->ground.pool, &r->gpu, error));
    TRY(frame_need(r, error));
    if (settle)
        memory_forget_frame_needs(memory);
    bool dry_run;
    TRY(choose_pool(r, &dry_run, error));
    for (;;) {
        const trl_plan *plan;
        TRY(update_view(r, &dry_run, &plan, error));
        figures->settled = plan->settled;
        figures->preloaded = plan->preloaded;
        figures->coarsening = plan->coarsening;
        TRY(commands_open(&r->gpu.commands, error));
        TRY(frame_need_lists(r, error));

        size_t least = settle ? MAX(plan->chunks_needed, FEWEST_SLOTS) : FEWEST_SLOTS;
        if (memory->cap && slots_that_fit(r) < least && !r->shot.short_of_memory)
            TRY(frame_need_less(r, error));
        uint32_t fit = slots_that_fit(r);
        if (dry_run || fit < least)
            return over_budget(r, least, error);
        if (!memory->cap || memory_needed(memory) <= memory->cap)
            return memory_fit(memory, error);

        /* The lists took more than was left for them, so the pool shrinks by an eighth. */
        uint32_t before = r->ground.pool.slots;
        uint64_t smaller = (uint64_t)MIN(fit, before) / 8 * 7;
        TRY(resize_pool(r, MAX(least, smaller), error));
        if (r->ground.pool.slots >= before)
            return over_budget(r, least, error);
    }
}
