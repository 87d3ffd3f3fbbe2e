/* Saying how much memory is enough for a frame that does not fit. Nothing is loaded to find that,
 * so what the frame had yet to show is taken generously. */
#include "vulkan/renderer.h"

/* Between these sines of its elevation, the sun goes from high to low. */
#define HIGH_SUN 0.55
#define LOW_SUN 0.1
/* Another tile may need this many times the slots of the one that did not fit. */
#define HARDEST_TILE_RATIO 1.5
/* And a view this many times those of a typical one. */
#define HARDEST_VIEW_RATIO 2u
/* Of a slot's chunk in the lists of a frame, if the camera and a shadow map both draw it. */
#define LISTED_SLOT_BYTES (2 * (CHUNK_VERTICES * sizeof(vec4) + sizeof(gpu_chunk)))
/* Of an instance in the heap, with its gaps, and in the rasteriser's queues. */
#define DRAWN_INSTANCE_BYTES (1.5 * INSTANCE_BYTES)
/* One part in this many more is asked for, for queues that turn out to need it. */
#define MARGIN_FOR_QUEUES 32

/* The smallest tile on the horizon still passes over much ground, and under a low sun much more can
 * shade it. These are above the most that was measured over the presets. */
typedef struct tile_slots {
    double least;
    double per_focal_pixel; /* at a pixel error of 1 */
    double most;
} tile_slots;

static const tile_slots under_high_sun = {1536, 1.5, 20480};
static const tile_slots under_low_sun = {10240, 4, 49152};

static double slots_at(tile_slots rule, double focal) {
    return clamp(rule.least + rule.per_focal_pixel * focal, rule.least, rule.most);
}

static double lowness_of_sun(const shot *s) {
    vector sun = vector_of(s->frame->sun);
    /* The default sun is high. */
    if (!s->world.environment->shadows || !(length(sun) > 0))
        return 0;
    return smoothstep(HIGH_SUN, LOW_SUN, fabs(dot(normalised(sun), s->up)));
}

/* Parallel rays have no focal length, so the picture's height stands in. */
static double ample_tile_slots(const shot *s) {
    const trl_camera *camera = &s->frame->camera;
    double focal = camera->height;
    if (s->frame->lens.kind != TRL_LENS_ORTHOGRAPHIC)
        focal = greater(camera->fx, camera->fy);
    focal /= frame_pixel_error(s->frame);
    return mix(slots_at(under_high_sun, focal), slots_at(under_low_sun, focal), lowness_of_sun(s));
}

static uint64_t ample_slots(const trl_renderer *r, shortage lack) {
    const trl_frame *frame = r->own.shot.frame;
    if (!frame->settle)
        return FEWEST_SLOTS;
    if (tiles_divide_ground(r))
        return (uint64_t)greater(ample_tile_slots(&r->own.shot),
                                 HARDEST_TILE_RATIO * (double)lack.slots);
    if (lack.slots)
        return MAX(lack.slots, FEWEST_SLOTS);
    uint64_t pixels = (uint64_t)frame->camera.width * frame->camera.height;
    return HARDEST_VIEW_RATIO * (uint64_t)typical_slots(frame, pixels);
}

/* Of the scatter in range, a small tile draws a narrow wedge, and what is sunward of that. */
static uint64_t bytes_of_tile_instances(const appearance *world) {
    const double half_a_disc = 0.5;
    return (uint64_t)(likely_instances(world, half_a_disc) * DRAWN_INSTANCE_BYTES);
}

/* Another tile may draw any of them. */
static uint64_t bytes_of_undrawn_instances(const instance_store *store) {
    uint64_t bytes = 0;
    for (size_t k = 0; k < store->batches.count; k++)
        if (!store->batches.items[k].kept || store->buckets)
            bytes += store->batches.items[k].bytes;
    return bytes;
}

/* Of the slots, and of the lists and instances. It forgets the needs of those. */
static uint64_t bytes_for_view(trl_renderer *r, shortage lack) {
    gpu_memory *memory = &r->gpu.memory;
    uint64_t with_lists = memory_needed(memory);
    memory_forget_frame_needs(memory);
    uint64_t slots = MIN(ample_slots(r, lack), chunk_pool_most_slots(&r->gpu.device)) + SIBLINGS;
    uint64_t bytes = slots * chunk_pool_slot_bytes(&r->caches.pool);
    if (!lack.is_listed || r->tiles.allowed)
        bytes += slots * LISTED_SLOT_BYTES;
    if (!lack.is_listed && tiles_divide_ground(r))
        return bytes + bytes_of_tile_instances(&r->own.shot.world);
    if (!lack.is_listed)
        return bytes + (uint64_t)store_bytes_to_come(&r->caches.instances, &r->own.shot.world);
    bytes += with_lists - memory_needed(memory);
    return r->tiles.allowed ? bytes + bytes_of_undrawn_instances(&r->caches.instances) : bytes;
}

/* A larger cap brings larger updates and shadow maps, which need more again. */
static trl_status raise_cap_until_enough(trl_renderer *r, uint64_t for_view, trl_error *error) {
    gpu_memory *memory = &r->gpu.memory;
    for (;;) {
        if (r->tiles.allowed)
            tiles_sketch_smallest(r);
        else
            frame_make_shot(r, r->own.shot.embedded);
        TRY(passes_need(&r->own, error));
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
        "the frame needs %u MiB of GPU memory at this size and pixel error, by a safe estimate, "
        "but may take only %llu",
        divide_up(enough, MEBIBYTE), mebibytes(cap));
}
