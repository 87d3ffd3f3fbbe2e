/* Culling whole batches of instances on the CPU. */
#include "vulkan/renderer.h"

#include <float.h>

/* For each phase, the least radius in pixels of the instances that it draws, and the triangles in
 * a run. Large triangles take long, so they are spread over more threads. */
static const double phase_pixels[PHASE_SHADOW] = {75, 17, 0};
static const uint32_t run_lengths[PHASES] = {32, 64, 128, 64};
/* What is smaller than this share of a cascade's texel casts no shadow in it. */
#define SMALLEST_CASTER 0.6
/* Instances may take this share of a memory cap, or all but this much of a large one, before only
 * those in view are kept. */
#define INSTANCE_SHARE 0.55
#define ROOM_FOR_THE_REST 320e6
#define FETCH_AHEAD 8

static listed_batch copy_batch(const plan_batch *source) {
    const batch *b = source->batch;
    listed_batch listed = {.centre = source->centre,
                           .origin = b->origin,
                           .radius = (float)(source->radius * (1 + 1e-6)),
                           .longest_arm = b->longest_arm,
                           .largest_scale = b->largest_scale,
                           .model_radius = (float)b->model->radius,
                           .cull_distance = (float)source->layer->cull_distance,
                           .key = b->key,
                           .revision = b->revision,
                           .id_base = b->id_base,
                           .bytes = heap_block_bytes(b->instances.count),
                           .count = (uint32_t)b->instances.count,
                           .layer = source->layer->number,
                           .model = b->model->handle.index,
                           .part_count = (uint32_t)b->model->part_count,
                           .mirrors = b->mirrors};
    vector_store_floats(scaled(subtract(b->bounds.high, b->bounds.low), 0.5 + 1e-6), listed.half);
    return listed;
}

static bool follow_view(trl_renderer *r) {
    const trl_view *view = r->view;
    size_t count = view->batches.count, before = r->batches.count;
    if (view->gathered && view->gathered == r->batches_gathered)
        return true;
    if (!ARRAY_RESERVE(r->host, &r->batches, count))
        return false;
    for (size_t k = 0; k < MAX(count, before); k++) {
        listed_batch *listed = &r->batches.items[k];
        const plan_batch *source = k < count ? &view->batches.items[k] : NULL;
        if (k + FETCH_AHEAD < count)
            __builtin_prefetch(&view->batches.items[k + FETCH_AHEAD].batch->key);
        if (source && k < before && listed->key == source->batch->key &&
            listed->revision == source->batch->revision)
            continue;
        if (k < before)
            heap_let_go(&r->heap, listed);
        if (source)
            *listed = copy_batch(source);
    }
    r->batches.count = count, r->batches_gathered = view->gathered;
    return true;
}

/* Occlusion is tested only where the camera that draws is the one that culls. Shadow maps that
 * serve several samples, or a host, must cover more than the points that one sample sees. */
static void choose_culling(trl_renderer *r) {
    const sight *s = &r->view->sight;
    bool occlusion = r->desc.instancing == TRL_INSTANCING_GPU && s->cull == TRL_CULL_FULL &&
                     !r->now->draw.observer;
    double per_pixel = s->focal * r->constants.views[0].size.z / TRL_LOD_FOCAL_LENGTH;
    float largest = FLT_MAX;
    for (uint32_t phase = 0; phase < PHASE_SHADOW; phase++) {
        float smallest = occlusion ? (float)(phase_pixels[phase] * per_pixel) : 0;
        r->lists[LIST_NEAR + phase].push =
            (gpu_push){.phase = phase,
                       .mode = run_lengths[occlusion ? phase : PHASE_SHADOW - 1],
                       .occlusion = phase != PHASE_NEAR,
                       .smallest = smallest,
                       .largest = largest};
        largest = smallest;
    }
    occlusion &= r->now->draw.samples == 1 && !r->d.borrowed && r->batches.count;
    for (uint32_t k = 0; k < MAX_CASCADES; k++)
        r->lists[k].push = (gpu_push){.phase = PHASE_SHADOW,
                                      .mode = run_lengths[PHASE_SHADOW],
                                      .occlusion = occlusion,
                                      .largest = FLT_MAX};
}

static vector magnitudes(vector v) {
    return (vector){fabs(v.x), fabs(v.y), fabs(v.z)};
}

/* Those of the cascades in `among`, a bit each, that a box may cast into: anything toward the sun
 * may. Its centre is from the eye, and both that and its half size are in the light's axes. */
static uint32_t cascades_touched(const trl_renderer *r, uint32_t among, vector centre,
                                 vector half) {
    uint32_t touched = 0;
    for (uint32_t k = 0; k < r->constants.cascade_count; k++) {
        const cascade *c = &r->cascades[k];
        double outside = greater(
            greater(fabs(centre.x - c->centre.x) - half.x, fabs(centre.y - c->centre.y) - half.y),
            c->centre.z - centre.z - half.z);
        touched |= (uint32_t)(outside < c->reach) << k;
    }
    return touched & among;
}

/* What is the same for every batch. */
typedef struct culling {
    vector plane_reach[4]; /* a box reaches as far across a plane as this dot its half size */
    double sunward[4];     /* 1 for a plane that shadows cannot cross inward, else 0 */
    basis light_reach;
} culling;

static uint16_t lists_for(const trl_renderer *r, const culling *c, listed_batch *b) {
    const sight *s = &r->view->sight;
    vector centre = subtract(b->centre, s->eye), half = vector_of_floats(b->half),
           gap = subtract(magnitudes(centre), half);
    double nearest = length((vector){greater(gap.x, 0), greater(gap.y, 0), greater(gap.z, 0)}),
           range = length(centre);
    b->nearest = (float)(greater(0, nearest - b->longest_arm) * 0.999);
    if (b->cull_distance > 0 &&
        (r->desc.instancing == TRL_INSTANCING_CLUSTER ? range : nearest) > b->cull_distance)
        return 0;
    double outside = 0, shadow_outside = 0, size = (double)b->largest_scale * b->model_radius;
    for (int k = 0; k < 4; k++) {
        double beyond =
            -dot(s->planes[k], centre) - lesser(b->radius, dot(c->plane_reach[k], half));
        outside = greater(outside, beyond),
        shadow_outside = greater(shadow_outside, beyond * c->sunward[k]);
    }
    uint32_t lists = 0, large_enough = 0;
    double apparent = size * s->focal / TRL_LOD_FOCAL_LENGTH,
           farthest = (range + b->radius + b->longest_arm) * 1.001;
    for (uint32_t k = LIST_NEAR; k < LIST_COUNT && (outside <= 0 || s->cull == TRL_CULL_NONE); k++)
        lists |= (uint32_t)(apparent >= r->lists[k].push.smallest * b->nearest &&
                            apparent < r->lists[k].push.largest * farthest)
                 << k;
    for (uint32_t k = 0; k < r->constants.cascade_count && shadow_outside <= 0; k++)
        large_enough |= (uint32_t)(size > SMALLEST_CASTER * r->cascades[k].texel) << k;
    if (large_enough)
        lists |= cascades_touched(r, large_enough, into_basis(&r->light, centre),
                                  into_basis(&c->light_reach, half));
    return (uint16_t)lists;
}

/* Returns their bytes. */
static uint64_t keep_drawn(trl_renderer *r, double range) {
    uint64_t bytes = 0;
    for (listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++) {
        b->kept = b->lists && b->nearest <= range;
        bytes += b->kept ? b->bytes : 0;
    }
    return bytes;
}

/* Under a tight cap, keeps only what is drawn; and, if the frame need not settle, only the nearest.
 */
static uint64_t keep_fewer(trl_renderer *r, double allowed) {
    double range = 1e12;
    uint64_t drawn = keep_drawn(r, range), bytes = drawn;
    while (!r->now->frame.settle && range > 1 && (double)bytes > allowed)
        bytes = keep_drawn(r, range *= range > 1e5 ? 0.1 : 0.9);
    r->now->picture.overflowed |= bytes < drawn;
    return bytes;
}

trl_status cull_batches(trl_renderer *r, trl_error *error) {
    const sight *s = &r->view->sight;
    if (!follow_view(r))
        return FAIL_MEMORY(error);
    choose_culling(r);
    culling c = {
        .light_reach = {magnitudes(r->light.x), magnitudes(r->light.y), magnitudes(r->light.z)}};
    for (int k = 0; k < 4; k++)
        c.plane_reach[k] = magnitudes(s->planes[k]), c.sunward[k] = dot(s->planes[k], s->sun) >= 0;
    uint64_t bytes = 0;
    for (listed_batch *b = r->batches.items; b < r->batches.items + r->batches.count; b++) {
        b->lists = lists_for(r, &c, b), b->kept = true;
        bytes += b->bytes;
    }
    double allowed =
        greater((double)r->memory.cap * INSTANCE_SHARE, (double)r->memory.cap - ROOM_FOR_THE_REST);
    resources_need(&r->memory, INSTANCES,
                   r->memory.cap && (double)bytes > allowed ? keep_fewer(r, allowed) : bytes);
    return TRL_OK;
}
