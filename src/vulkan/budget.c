/* Bringing a frame's plan within the memory cap. The chunk pool is what gives way: a frame that
 * must settle resizes it to what it needs, and any other makes do with coarser ground. */
#include "vulkan/renderer.h"

#include "base/clock.h"

#define FEWEST_SLOTS 256u
#define PIXELS_PER_SLOT 170
#define MEBIBYTE (1u << 20)
/* Kept free for a batch of new chunks with every plane, at 32 bytes a sample. */
#define INPUT_BYTES_PER_CHUNK (CHUNK_MAX_SAMPLES * 32 + 4096)

static uint64_t other_needs(const trl_renderer *r) {
    const resource_set *m = &r->memory;
    uint64_t input =
        MAX(m->needed[REALIZE_INPUT], (uint64_t)r->desc.chunks_per_update * INPUT_BYTES_PER_CHUNK);
    return resources_needed(m) - m->needed[TILES] - m->needed[VERTEX_POOL] -
           m->needed[REALIZE_INPUT] + input + MEBIBYTE;
}

/* Drivers pad the pool's texture. */
#define PADDED_SLOT_BYTES (SLOT_BYTES + CHUNK_VERTICES * 4)

static uint32_t slots_that_fit(const trl_renderer *r) {
    uint64_t most =
                 MIN((uint64_t)r->d.limits.maxImageDimension2D * VERTEX_POOL_WIDTH / CHUNK_VERTICES,
                     r->d.limits.maxTexelBufferElements / CHUNK_TILE_TEXELS - 4),
             cap = r->memory.cap;
    most = MIN(most, r->d.largest_buffer / SLOT_BYTES);
    return (uint32_t)(cap ? MIN(most, (cap - MIN(cap, other_needs(r))) / PADDED_SLOT_BYTES)
                          : most) &
           ~3u;
}

/* Empties the cache at the next update. */
static void reset_view(trl_renderer *r, uint32_t slots) {
    r->view->slots_wanted = slots;
    realize_clear(r);
}

static void commit(trl_renderer *r) {
    resources_commit(&r->memory);
    realize_clear(r);
}

/* What the last frame's lists took must not count against the next one's pool. */
static void forget_lists(trl_renderer *r) {
    for (resource k = REALIZE_INPUT; k <= BLOCK_COUNTS; k++)
        if (k != LARGE)
            r->memory.needed[k] = 0;
}

void forget_gpu_state(trl_renderer *r) {
    forget_lists(r);
    commands_abandon(&r->ring);
    resources_forget(&r->memory);
    if (r->view && (r->chunks_lost || !realize_save(r)))
        reset_view(r, r->slots);
    r->chunks_lost = r->all_recorded = false;
}

trl_status resize_pool(trl_renderer *r, uint64_t slots, trl_error *error) {
    r->slots = (uint32_t)MAX(slots, FEWEST_SLOTS) & ~3u;
    if (r->view)
        return reset_view(r, r->slots), TRL_OK;
    trl_view_desc desc = {sizeof desc, r->slots, r->desc.chunks_per_update};
    TRY(trl_view_create(r->world, &desc, &r->view, error));
    r->view->inside_renderer = true;
    return TRL_OK;
}

static trl_status over_budget(trl_renderer *r, size_t slots, trl_error *error) {
    if (!r->memory.cap)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "the frame needs %zu chunks, more than %s can hold; raise the pixel error",
                    slots, r->d.info.name);
    uint64_t needed = other_needs(r) + (MAX(slots, FEWEST_SLOTS) + 4) * PADDED_SLOT_BYTES;
    needed = MAX(needed, r->memory.cap);
    /* A little more, for queues that turn out to need it. */
    return FAIL(
        error, TRL_ERROR_BUDGET,
        "the frame needs %u MiB of GPU memory at this size and pixel error, but may take only %llu",
        divide_up(needed + needed / 32, MEBIBYTE), (unsigned long long)(r->memory.cap / MEBIBYTE));
}

static trl_status realize_only(trl_renderer *r, trl_error *error) {
    TRY(resources_fit(&r->memory, error));
    record_bindings(r);
    record_constants(r);
    TRY(realize_record(r, error));
    TRY(commands_submit(&r->ring, error));
    commit(r);
    return TRL_OK;
}

/* Updates the view until it has a plan to draw, realizing chunks on the way. If the pool cannot
 * hold a settled frame, goes on with no GPU, only to learn what else the frame needs. */
static trl_status update_view(trl_renderer *r, bool *on_paper, trl_error *error) {
    const trl_frame *frame = &r->now->frame;
    for (;;) {
        double start = clock_ms();
        trl_status status = trl_view_update(r->view, frame, &r->plan, error);
        r->now->picture.plan_ms += clock_ms() - start;
        size_t needed = r->plan->chunks_needed;
        if (status == TRL_ERROR_BUDGET) {
            if (*on_paper || needed >= 1u << 20)
                return over_budget(r, needed, error);
            r->chunks_lost = *on_paper = needed > slots_that_fit(r);
            if (*on_paper)
                reset_view(r, (uint32_t)needed + 64);
            else
                TRY(resize_pool(r, MIN(needed + needed / 4, slots_that_fit(r)), error));
            continue;
        }
        TRY(status);
        r->chunks_lost = true;
        if (!*on_paper)
            TRY(realize_queue(r, error));
        r->chunks_lost = *on_paper;
        TRY(realize_need(r, error));
        if (!frame->settle || r->plan->settled)
            return TRL_OK;
        /* The GPU works while the rest loads, but only a host submits to its own device. */
        if (r->unrealized.count && !r->d.borrowed)
            TRY(realize_only(r, error));
    }
}

/* As if every scatter layer filled its range, and the lead that a moving camera loads. */
static double instance_bytes_to_expect(const prop_set *props) {
    double count = 0;
    for (size_t k = 0; k < props->layers.count; k++) {
        const layer *l = props->layers.items[k];
        if (!l->removed)
            count += l->scattered
                         ? 1.7 * PI * square(l->cull_distance / 1000) * l->scatter.rule.per_km2
                         : (double)l->list.places.count;
    }
    return count * INSTANCE_BYTES * 1.25;
}

/* Enough for most views at this size. A larger image gets a larger pool, but a slightly larger one
 * does not, since resizing empties it. */
static trl_status choose_pool(trl_renderer *r, bool *on_paper, trl_error *error) {
    const trl_frame *frame = &r->now->frame;
    double error_allowed = clamp(frame_pixel_error(frame), 0.5, 1);
    uint64_t typical = 2048 + (uint64_t)((double)frame->camera.width * frame->camera.height /
                                         PIXELS_PER_SLOT / square(error_allowed));
    uint32_t fit = slots_that_fit(r);
    /* The lists and the instances are yet to come, and get up to half of what is free. */
    const prop_set *props = &r->world->props;
    double to_come = instance_bytes_to_expect(props) - (double)r->memory.needed[INSTANCES],
           room = props->layers.count
                      ? greater(fit * 0.5, fit * 0.75 - greater(0, to_come) / PADDED_SLOT_BYTES)
                      : fit;
    uint32_t wanted = (uint32_t)lesser((double)MIN(typical, 65536), room);
    *on_paper = fit < FEWEST_SLOTS;
    return !r->view || (r->slots > fit && !*on_paper) || r->slots < wanted / 3 * 2
               ? resize_pool(r, wanted, error)
               : TRL_OK;
}

trl_status plan_within_budget(trl_renderer *r, trl_error *error) {
    if (r->all_recorded)
        commit(r);
    r->all_recorded = false;
    TRY(realize_restore(r, error));
    TRY(models_need(r, error));
    constants_for_world(r);
    TRY(compile_ahead(r, error));
    TRY(frame_need_targets(r, error));
    if (r->now->frame.settle)
        forget_lists(r);
    bool on_paper;
    TRY(choose_pool(r, &on_paper, error));
    for (;;) {
        TRY(update_view(r, &on_paper, error));
        TRY(commands_open(&r->ring, error));
        TRY(frame_need_lists(r, error));
        uint32_t fit = slots_that_fit(r);
        size_t least =
            r->now->frame.settle ? MAX(r->plan->chunks_needed, FEWEST_SLOTS) : FEWEST_SLOTS;
        if (on_paper || fit < least)
            return over_budget(r, least, error);
        if (!r->memory.cap || resources_needed(&r->memory) <= r->memory.cap)
            return resources_fit(&r->memory, error);
        uint32_t before = r->slots;
        TRY(resize_pool(r, MAX(least, (uint64_t)MIN(fit, r->slots) / 8 * 7), error));
        if (r->slots >= before)
            return over_budget(r, least, error);
    }
}
