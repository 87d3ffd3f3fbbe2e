/* Bringing a frame within the memory cap and the device's limits. The chunk pool gives way first:
 * a frame that must settle resizes it to what it needs, and any other grows it a little and then
 * makes do with coarser ground. A settled frame that still does not fit is cut into tiles, if the
 * device is the renderer's own.
 *
 * Where it is cut depends on what each tile needs, and not on what the pool happens to be. */
#include "vulkan/renderer.h"

#include "base/system.h"
#include "vulkan/shot/origin.h"

/* More pixels than 7680x4320 at once could outlast a driver's watchdog. */
#define MOST_PIXELS_AT_ONCE (1u << 25)
/* A tile is read back before it is joined, so a larger one costs host memory and gains nothing. */
#define MOST_TILE_PIXELS (1u << 23)
/* A tile's pixels leave at least this share of the free memory to its chunks and instances. */
#define SHARE_BESIDE_PIXELS 0.67
/* Even the smallest tiles of most views need nearly this many slots. */
#define FEWEST_TILE_SLOTS 512u
/* A pool that is outgrown takes this many times what the frame is known to need. */
#define POOL_GROWTH 1.25
/* A software driver copies a pool on one core, and slots cost it nothing until they are written. So
 * there it takes at least this many usual ones. */
#define SOFTWARE_USUAL_POOLS 1.4
/* One that streams grows by these steps when it is full, to at most this many usual ones. */
#define STREAMING_GROWTH 1.5
#define MOST_USUAL_POOLS 2.25
#define MOST_POOLS_OF_LAYERS 5.1 /* their cliffs need far more chunks than most ground */
#define CASTER_HALVINGS_AT_ONCE 2u
#define MOST_CASTER_HALVINGS 6u
/* The slots that a still starts with. */
#define STILL_SLOTS 2048u
/* A pool that may have to be emptied is at most this share of the usual one. */
#define MOST_WASTED_SHARE 0.3

void keep_submitted_work(trl_renderer *r) {
    memory_commit(&r->gpu.memory);
    chunk_pool_clear_queue(&r->caches.pool, world_host(r->world));
    r->pool_in_doubt = false;
}

void redo_submitted_work(trl_renderer *r) {
    chunk_pool *pool = &r->caches.pool;
    memory_forget_frame_needs(&r->gpu.memory);
    memory_forget_contents(&r->gpu.memory);
    if (r->view && (r->pool_in_doubt || !chunk_pool_save_queue(pool, world_host(r->world))))
        empty_pool(r);
    r->pool_in_doubt = false;
}

/* It is halved, rather than given more than the tiles' slots. */
static bool is_large_tile(const trl_renderer *r) {
    return r->tiles.started && tiles_can_halve(r);
}

static uint32_t most_slots(const trl_renderer *r) {
    return is_large_tile(r) && tiles_divide_ground(r) ? r->tiles.slots : slots_that_fit(r);
}

static trl_status queue_new_chunks(trl_renderer *r, trl_error *error) {
    trl_status status =
        chunk_pool_queue(&r->caches.pool, r->own.shot.drawn.terrain, &r->gpu, error);
    r->pool_in_doubt |= status != TRL_OK;
    TRY(status);
    return chunk_pool_need(&r->caches.pool, &r->gpu, error);
}

/* So that the GPU works while the rest of a settled frame loads. */
static trl_status submit_new_chunks(trl_renderer *r, trl_error *error) {
    if (!r->caches.pool.queue.count || !gpu_may_submit(&r->gpu))
        return TRL_OK;
    TRY(memory_fit(&r->gpu.memory, error));
    TRY(frame_submit_new_chunks(r, error));
    keep_submitted_work(r);
    return TRL_OK;
}

/* An observer might see its shadows, and it would count in choosing an origin. */
static bool may_have_spare_scatter(const trl_renderer *r) {
    return !r->flights.now->without_spare_scatter && !r->own.shot.draw->observer &&
           !shot_moves_origin(&r->own.shot);
}

/* Updates the view once, and says the fewest slots that the frame can be drawn with. */
static trl_status update_view(trl_renderer *r, const trl_plan **plan, size_t *needed,
                              trl_error *error) {
    const trl_frame *frame = r->own.shot.frame;
    /* Where tiles cannot help, the view goes on past its slots to count them. */
    bool is_bounded = tiles_divide_ground(r);
    view_bound(r->view, is_bounded);
    view_coarsen_casters(r->view, r->flights.now->caster_halvings);
    view_allow_spare_scatter(r->view, may_have_spare_scatter(r));
    double start = clock_ms();
    trl_status status = trl_view_update(r->view, frame, plan, error);
    r->flights.now->figures.plan_ms += clock_ms() - start;
    *needed = frame->settle ? (*plan)->chunks_needed : 0;
    /* With no count, that status came from one of the host's sources. */
    if (status == TRL_ERROR_BUDGET && *needed) {
        *needed = MAX(*needed, r->caches.pool.slots + SIBLINGS);
        empty_pool(r);
        return TRL_OK;
    }
    TRY(status);
    workspace_follow_view(&r->own, r->view, 0);
    TRY(queue_new_chunks(r, error));
    if (!frame->settle || (*plan)->settled)
        return TRL_OK;
    if (is_bounded)
        *needed = view_least_slots(r->view);
    return submit_new_chunks(r, error);
}

/* A frame that is on no path, and so needs no slots to spare for the next. */
static bool is_still(const trl_renderer *r) {
    return tiles_divide_ground(r) && !r->tiles.preload;
}

static uint32_t usual_slots(const trl_renderer *r) {
    if (r->tiles.started)
        return MIN(r->tiles.slots, slots_that_fit(r));
    const trl_frame *frame = r->own.shot.frame;
    trl_camera selecting = frame_window(frame, &frame->camera);
    uint32_t slots = typical_slots(frame, (uint64_t)selecting.width * selecting.height);
    /* Layers make more rugged ground, and a cap leaves a moving camera no room to grow later. */
    if (!is_still(r) && r->own.shot.world.has_layers && r->gpu.memory.cap)
        slots = (uint32_t)(slots * POOL_GROWTH);
    if (!is_still(r))
        slots = MAX(slots, (uint32_t)((double)r->slots_of_still * POOL_GROWTH));
    return MIN(slots, slots_that_leave_room(r));
}

/* A pool can grow from `slots` to `usual` by copies, or else little is lost by emptying it. */
static bool can_start_at(const trl_renderer *r, uint32_t slots, uint64_t usual) {
    bool has_room_for_two =
        2 * usual * chunk_pool_slot_bytes(&r->caches.pool) <= bytes_for_slots(r);
    return has_room_for_two || slots <= (double)usual * MOST_WASTED_SHARE;
}

static trl_status grow_pool(trl_renderer *r, size_t needed, trl_error *error) {
    uint32_t most = most_slots(r);
    if (!is_large_tile(r) && needed <= slots_that_leave_room(r))
        most = slots_that_leave_room(r);
    uint32_t slots = (uint32_t)lesser((double)needed * POOL_GROWTH, most);
    /* The frame may need more yet, and the pool is to be emptied early, or only once. */
    uint32_t usual = usual_slots(r);
    if (!can_start_at(r, r->caches.pool.slots, usual))
        slots = MAX(slots, MIN(usual, most));
    if (r->gpu.device.info.software && !r->gpu.memory.cap)
        slots = MAX(slots, (uint32_t)lesser(SOFTWARE_USUAL_POOLS * usual, most));
    if (tiles_divide_ground(r) && !pool_can_be_copied(r, slots))
        slots = most;
    return enlarge_pool(r, slots, error);
}

/* Updates the view until it has a plan to draw, or is seen to need more than most_slots. */
static trl_status load_ground(trl_renderer *r, size_t *needed, trl_error *error) {
    trl_picture *figures = &r->flights.now->figures;
    for (;;) {
        const trl_plan *plan;
        TRY(update_view(r, &plan, needed, error));
        figures->settled = plan->settled;
        figures->preloaded = plan->preloaded;
        figures->coarsening = plan->coarsening;
        if (!r->own.shot.frame->settle || plan->settled || *needed > most_slots(r))
            return TRL_OK;
        if (*needed > r->caches.pool.slots)
            TRY(grow_pool(r, *needed, error));
    }
}

static bool has_room_for(const trl_renderer *r, size_t slots) {
    return slots_that_fit(r) >= slots && memory_suits_device(&r->gpu.memory);
}

/* Makes the lists, and says whether they leave room for so many slots. A smaller tile may be within
 * a limit that this one passes. */
static trl_status make_lists(trl_renderer *r, size_t slots, bool *fits, trl_error *error) {
    TRY(commands_open(&r->gpu.commands, error));
    trl_status status = frame_need_lists(r, error);
    bool is_short = !has_room_for(r, slots);
    /* A moving camera gives up instances that it does not draw, sooner than empty its pool. */
    if (!r->own.shot.frame->settle)
        is_short |= memory_needed(&r->gpu.memory) > memory_limit(r);
    if (status == TRL_OK && is_short && !r->own.shot.short_of_memory)
        status = frame_need_less(r, error);
    *fits = false;
    if (status == TRL_ERROR_LIMIT && tiles_can_halve(r))
        return TRL_OK;
    TRY(status);
    /* At the last resort, the allocation says which of the device's limits is passed. */
    *fits = tiles_can_halve(r) ? has_room_for(r, slots) : slots_that_fit(r) >= slots;
    return TRL_OK;
}

/* Loads and lists what the shot draws. If that does not fit, `lack` says what it took. */
static trl_status plan_shot(trl_renderer *r, bool *fits, shortage *lack, trl_error *error) {
    const chunk_pool *pool = &r->caches.pool;
    for (;;) {
        *lack = (shortage){0};
        *fits = false;
        TRY(load_ground(r, &lack->slots, error));
        if (lack->slots > most_slots(r))
            return TRL_OK;
        size_t least = MAX(lack->slots, FEWEST_SLOTS);
        if (is_large_tile(r))
            least = MAX(least, r->tiles.slots);
        lack->is_listed = true;
        TRY(make_lists(r, least, fits, error));
        if (!*fits || memory_needed(&r->gpu.memory) <= memory_limit(r))
            return TRL_OK;

        /* The lists took more than was left for them, so the pool shrinks by an eighth. */
        uint32_t before = pool->slots;
        uint64_t smaller = (uint64_t)MIN(slots_that_fit(r), before) / 8 * 7;
        TRY(resize_pool(r, MAX(least, smaller), error));
        *fits = pool->slots < before;
        if (!*fits)
            return TRL_OK;
    }
}

/* States what the shot needs whatever is in view, and says whether that leaves room for so many
 * slots. */
static trl_status size_shot(trl_renderer *r, size_t slots, bool *fits, trl_error *error) {
    *fits = false;
    trl_status status = passes_need(&r->own, error);
    if (status == TRL_ERROR_LIMIT && tiles_can_halve(r))
        return TRL_OK;
    TRY(status);
    /* A moving camera's lists will be much like its last. */
    if (r->own.shot.frame->settle || slots_that_fit(r) < slots)
        memory_forget_frame_needs(&r->gpu.memory);
    *fits = slots_that_fit(r) >= slots;
    uint64_t most_pixels = r->tiles.started ? MOST_TILE_PIXELS : MOST_PIXELS_AT_ONCE;
    if (tiles_can_halve(r))
        *fits &= memory_suits_device(&r->gpu.memory) && shot_pixels(&r->own.shot) <= most_pixels;
    return TRL_OK;
}

/* A still starts with a small pool, unless outgrowing that would waste much of what it loads. Under
 * a cap, its instances may leave no room to grow for frames that follow. */
static uint32_t slots_to_start_with(const trl_renderer *r) {
    uint32_t slots = usual_slots(r);
    if (r->gpu.memory.cap && r->own.shot.features & FEATURE_PROPS)
        return slots;
    return is_still(r) && can_start_at(r, STILL_SLOTS, slots) ? MIN(slots, STILL_SLOTS) : slots;
}

/* Cameras that take turns would evict each other's ground from a pool that did not hold it all. */
static trl_status grow_pool_for_group(trl_renderer *r, trl_error *error) {
    double wanted = (double)view_slots_of_round(r->view) * POOL_GROWTH;
    uint32_t slots = r->caches.pool.slots;
    if (wanted <= slots)
        return TRL_OK;
    double larger = lesser(greater(wanted, slots * STREAMING_GROWTH), slots_that_leave_room(r));
    if (larger < slots * POOL_GROWTH || !pool_can_be_copied(r, (uint64_t)larger))
        return TRL_OK;
    return enlarge_pool(r, (uint64_t)larger, error);
}

/* The slots that the pool should gain with no hurry, if it can keep its chunks; or else 0. */
static uint32_t slots_to_grow_to(const trl_renderer *r, uint32_t usual) {
    uint32_t slots = r->caches.pool.slots;
    if (r->slots_ordered)
        return MIN(r->slots_ordered, slots_that_leave_room(r));
    if (r->slots_of_still && !is_still(r) && slots < usual)
        return usual;
    if (r->own.shot.frame->settle || !view_is_full(r->view))
        return 0;
    double most = r->own.shot.world.has_layers ? MOST_POOLS_OF_LAYERS : MOST_USUAL_POOLS;
    double larger = lesser(slots * STREAMING_GROWTH, usual * most);
    larger = lesser(larger, slots_that_leave_room(r));
    return larger >= slots * POOL_GROWTH ? (uint32_t)larger : 0;
}

static trl_status choose_pool(trl_renderer *r, trl_error *error) {
    const shot *s = &r->own.shot;
    const trl_camera *last = &r->flights.last_camera;
    uint32_t usual = slots_to_start_with(r) / SIBLINGS * SIBLINGS;
    uint32_t slots = r->caches.pool.slots;
    if (!r->view || slots > slots_that_fit(r))
        return resize_pool(r, usual, error);
    uint32_t larger = slots_to_grow_to(r, usual);
    bool can_grow = larger > slots && pool_can_be_copied(r, larger);
    /* A slightly larger image gets no larger pool, since that can empty it. */
    bool is_too_small = slots < usual / 3 * 2;
    /* A still's pool holds its view, so it serves a moving camera for a few frames. */
    bool can_wait = !s->frame->settle && (!is_too_small || larger >= usual) &&
                    shot_pixels(s) <= (uint64_t)last->width * last->height;
    if (can_grow && can_wait)
        TRY(enlarge_pool_soon(r, larger, error));
    else if (can_grow || is_too_small)
        TRY(enlarge_pool(r, can_grow ? MAX(larger, usual) : usual, error));
    return s->cameras > 1 ? grow_pool_for_group(r, error) : TRL_OK;
}

/* Chooses the size of the first tiles, and their slots, from the sizes alone. `lack` is the whole
 * frame's. */
static trl_status start_tiles(trl_renderer *r, shortage lack, trl_error *error) {
    bool fits;
    uint64_t pixels = shot_pixels(&r->own.shot);
    uint32_t fewest = FEWEST_TILE_SLOTS;
    if (!tiles_divide_ground(r))
        fewest = (uint32_t)MAX(fewest, lack.slots);
    tiles_sketch_smallest(r);
    TRY(passes_need(&r->own, error));
    memory_forget_frame_needs(&r->gpu.memory);
    if (slots_that_fit(r) < fewest)
        return refuse_frame(r, (shortage){.slots = tiles_divide_ground(r) ? 0 : lack.slots}, error);
    double wanted_bytes = SHARE_BESIDE_PIXELS * (double)bytes_for_slots(r);
    do {
        tiles_halve(r);
        TRY(size_shot(r, fewest, &fits, error));
        fits &= (double)bytes_for_slots(r) >= wanted_bytes;
    } while (!fits && tiles_can_halve(r));
    uint32_t slots = typical_slots(r->own.shot.frame, MIN(pixels, MOST_TILE_PIXELS));
    r->tiles.slots = MAX(MIN(slots, slots_that_leave_room(r)), fewest);
    return TRL_OK;
}

/* One of the smallest tiles needed this many, so those beside it would all be as small. They get
 * twice that, or half of the room that it left, which they also need for pixels and lists. */
static void give_tiles_more_slots(trl_renderer *r, size_t needed) {
    r->tiles.slots = (uint32_t)MIN(2 * needed, (needed + slots_that_fit(r)) / 2);
}

/* Where a frame is cut must not depend on what earlier ones left loaded. True if it is now worth
 * another try as it is. */
static bool give_up_spare_scatter(trl_renderer *r, shortage lack) {
    frame_in_flight *f = r->flights.now;
    bool may_have_had_some = !f->without_spare_scatter && f->frame.settle && lack.is_listed &&
                             r->own.shot.world.props->scatter_count;
    f->without_spare_scatter = true;
    return may_have_had_some;
}

/* The last resort before a refusal. False if it cannot help. */
static bool coarsen_casters(trl_renderer *r, shortage lack) {
    frame_in_flight *f = r->flights.now;
    if (!lack.slots || !(r->own.shot.features & FEATURE_SHADOWS) ||
        f->caster_halvings >= MOST_CASTER_HALVINGS)
        return false;
    f->caster_halvings += CASTER_HALVINGS_AT_ONCE;
    return true;
}

trl_status plan_for_many(trl_renderer *r, const trl_frame *const *frames, size_t count,
                         trl_error *error) {
    size_t needed = 0;
    bool fits;
    TRY(chunk_pool_restore_queue(&r->caches.pool, &r->gpu, error));
    TRY(size_shot(r, FEWEST_SLOTS, &fits, error));
    if (fits) {
        TRY(choose_pool(r, error));
        view_take_frames(r->view, frames, count);
        trl_status status = load_ground(r, &needed, error);
        view_take_frames(r->view, NULL, 1);
        TRY(status);
        fits = needed <= most_slots(r);
    }
    if (fits) {
        TRY(store_follow_view(&r->caches.instances, &r->own.shot, &r->gpu, error));
        store_need(&r->caches.instances, &r->own.shot, &r->gpu);
        fits = memory_needed(&r->gpu.memory) <= memory_limit(r);
    }
    if (!fits)
        return FAIL(error, TRL_ERROR_MEMORY, "the cameras' ground and props do not fit at once");
    r->slots_of_still = 0;
    TRY(commands_open(&r->gpu.commands, error));
    return memory_fit(&r->gpu.memory, error);
}

trl_status plan_within_budget(trl_renderer *r, trl_error *error) {
    tiling *t = &r->tiles;
    TRY(chunk_pool_restore_queue(&r->caches.pool, &r->gpu, error));
    shortage lack;
    for (;;) {
        bool fits;
        lack = (shortage){0};
        TRY(size_shot(r, is_large_tile(r) ? t->slots : FEWEST_SLOTS, &fits, error));
        if (fits) {
            TRY(choose_pool(r, error));
            TRY(plan_shot(r, &fits, &lack, error));
        }
        if (fits)
            break;
        if (give_up_spare_scatter(r, lack))
            continue;
        if (is_large_tile(r))
            tiles_halve(r);
        else if (tiles_can_halve(r))
            TRY(start_tiles(r, lack, error));
        else if (!coarsen_casters(r, lack))
            return refuse_frame(r, lack, error);
    }
    if (r->flights.now->caster_halvings && !r->warned_of_casters) {
        host_log(world_host(r->world), TRL_LOG_WARNING,
                 "the ground's shadows are coarser than usual, for lack of GPU memory");
        r->warned_of_casters = true;
    }
    r->slots_of_still = is_still(r) && !t->started ? (uint32_t)lack.slots : 0;
    if (t->started && lack.slots > t->slots)
        give_tiles_more_slots(r, lack.slots);
    TRY(memory_fit(&r->gpu.memory, error));
    if (!r->own.shot.frame->settle)
        memory_order_ahead(&r->gpu.memory);
    return TRL_OK;
}
