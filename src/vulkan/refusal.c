/* Saying how much memory is enough for a frame that does not fit. Nothing is loaded to find that,
 * so what the frame had yet to show is taken generously. */
#include "vulkan/renderer.h"

/* The smallest tile on the horizon still passes over much ground. It fits in this many slots, and
 * so many more for each pixel error of focal length, up to the last. */
#define AMPLE_TILE_SLOTS 1536
#define SLOTS_PER_FOCAL_PIXEL 1.5
#define MOST_AMPLE_TILE_SLOTS 24576
/* Another tile may need this many times the slots of the one that did not fit. */
#define HARDEST_TILE_RATIO 1.5
/* And a view this many times those of a typical one. */
#define HARDEST_VIEW_RATIO 2u
/* Of a slot's chunk in the lists of a frame, if the camera and a shadow map both draw it. */
#define LISTED_SLOT_BYTES (2 * (CHUNK_VERTICES * sizeof(vec4) + sizeof(gpu_chunk)))
/* Of an instance in the heap, with its gaps, and in the rasteriser's queues. */
#define DRAWN_INSTANCE_BYTES (1.5 * INSTANCE_BYTES)
#define METRES_PER_KM 1000
/* One part in this many more is asked for, for queues that turn out to need it. */
#define MARGIN_FOR_QUEUES 32

/* Parallel rays have no focal length, so the picture's height stands in. */
static double ample_tile_slots(const trl_frame *frame) {
    const trl_camera *camera = &frame->camera;
    double focal = camera->height;
    if (frame->lens.kind != TRL_LENS_ORTHOGRAPHIC)
        focal = greater(camera->fx, camera->fy);
    double slots = AMPLE_TILE_SLOTS + SLOTS_PER_FOCAL_PIXEL * focal / frame_pixel_error(frame);
    return clamp(slots, AMPLE_TILE_SLOTS, MOST_AMPLE_TILE_SLOTS);
}

static uint64_t ample_slots(const trl_renderer *r, shortage lack) {
    const trl_frame *frame = r->shot.frame;
    if (!frame->settle)
        return FEWEST_SLOTS;
    if (tiles_divide_ground(r))
        return (uint64_t)greater(ample_tile_slots(frame), HARDEST_TILE_RATIO * (double)lack.slots);
    if (lack.slots)
        return MAX(lack.slots, FEWEST_SLOTS);
    uint64_t pixels = (uint64_t)frame->camera.width * frame->camera.height;
    return HARDEST_VIEW_RATIO * (uint64_t)typical_slots(frame, pixels);
}

/* Of the scatter in range, a small tile draws a narrow wedge, and what is sunward of that. */
static uint64_t bytes_of_tile_instances(const prop_set *props) {
    double count = 0;
    for (size_t k = 0; k < props->layers.count; k++) {
        const layer *l = props->layers.items[k];
        if (l->removed)
            continue;
        double half_disc_km2 = PI / 2 * square(l->cull_distance / METRES_PER_KM);
        if (l->scattered)
            count += half_disc_km2 * l->scatter.rule.per_km2;
        else
            count += (double)l->list.places.count;
    }
    return (uint64_t)(count * DRAWN_INSTANCE_BYTES);
}

/* Another tile may draw any of them. */
static uint64_t bytes_of_undrawn_instances(const props *p) {
    uint64_t bytes = 0;
    for (size_t k = 0; k < p->batches.count; k++)
        if (!p->batches.items[k].kept || p->lists.buckets)
            bytes += p->batches.items[k].bytes;
    return bytes;
}

/* Of the slots, and of the lists and instances. It forgets the needs of those. */
static uint64_t bytes_for_view(trl_renderer *r, shortage lack) {
    gpu_memory *memory = &r->gpu.memory;
    uint64_t with_lists = memory_needed(memory);
    memory_forget_frame_needs(memory);
    uint64_t slots = ample_slots(r, lack) + SIBLINGS;
    uint64_t bytes = slots * chunk_pool_slot_bytes(&r->ground.pool);
    if (!lack.is_listed || r->tiles.allowed)
        bytes += slots * LISTED_SLOT_BYTES;
    if (!lack.is_listed && tiles_divide_ground(r))
        return bytes + bytes_of_tile_instances(r->shot.world.props);
    if (!lack.is_listed)
        return bytes + (uint64_t)props_bytes_to_come(&r->props, &r->shot.world);
    bytes += with_lists - memory_needed(memory);
    return r->tiles.allowed ? bytes + bytes_of_undrawn_instances(&r->props) : bytes;
}

/* A larger cap brings larger updates and shadow maps, which need more again. */
static trl_status raise_cap_until_enough(trl_renderer *r, uint64_t for_view, trl_error *error) {
    gpu_memory *memory = &r->gpu.memory;
    for (;;) {
        if (r->tiles.allowed)
            tiles_sketch_smallest(r);
        else
            frame_make_shot(r, r->shot.embedded);
        TRY(frame_need(r, error));
        uint64_t needed = bytes_beside_slots(r) + for_view;
        needed += needed / MARGIN_FOR_QUEUES;
        if (needed <= memory->cap)
            return TRL_OK;
        memory->cap = (uint64_t)divide_up(needed, MEBIBYTE) * MEBIBYTE;
    }
}

trl_status refuse_frame(trl_renderer *r, shortage lack, trl_error *error) {
    gpu_memory *memory = &r->gpu.memory;
    uint64_t cap = memory->cap;
    if (lack.slots > chunk_pool_most_slots(&r->gpu.device))
        return FAIL(error, TRL_ERROR_LIMIT,
                    "the frame needs %zu chunks, more than %s can hold; raise the pixel error",
                    lack.slots, r->gpu.device.info.name);
    if (!cap || cap > memory_limit(r))
        return FAIL(error, TRL_ERROR_MEMORY, "%s has too little memory for this frame",
                    r->gpu.device.info.name);
    memory->cap += MEBIBYTE;
    trl_status status = raise_cap_until_enough(r, bytes_for_view(r, lack), error);
    uint64_t enough = memory->cap;
    memory->cap = cap;
    TRY(status);
    return FAIL(
        error, TRL_ERROR_BUDGET,
        "the frame needs %u MiB of GPU memory at this size and pixel error, but may take only %llu",
        divide_up(enough, MEBIBYTE), mebibytes(cap));
}
