/* Drawing with the compute rasteriser. */
#include "vulkan/renderer.h"

static trl_status consume(trl_renderer *r, program which, uint32_t features, uint32_t phase,
                          size_t queues, trl_error *error) {
    TRY(record_program(r, which, features, (gpu_push){.phase = phase}, error));
    r->d.vk.CmdDispatchIndirect(r->ring.commands, r->memory.held[COUNTERS].buffer,
                                queues + phase * sizeof(gpu_queue));
    return TRL_OK;
}

/* Draws the lists from `first` to `last`, whose chunks and blocks follow each other. */
static trl_status draw(trl_renderer *r, uint32_t phase, const draw_list *first,
                       const draw_list *last, trl_error *error) {
    bool shadow = phase == PHASE_SHADOW;
    uint32_t features = r->features | (shadow ? FEATURE_SHADOW_PASS : 0);
    uint32_t holes = r->terrain_holes ? FEATURE_CUTOUTS : 0,
             leaves = r->models.cutouts ? FEATURE_CUTOUTS : 0;
    uint32_t chunks = last->first_chunk + last->chunk_count - first->first_chunk,
             blocks = last->first_block + (uint32_t)last->blocks.count - first->first_block;
    TRY(record_dispatch(r, PROGRAM_RASTER_TERRAIN, features | holes,
                        (gpu_push){.first = first->first_chunk, .count = chunks, .phase = phase},
                        chunks, error));
    if (phase == PHASE_NEAR)
        record_mark(r, TRL_PASS_TERRAIN);
    TRY(record_dispatch(r, PROGRAM_CULL_RUNS, features,
                        (gpu_push){.first = first->first_block, .count = blocks, .phase = phase},
                        blocks, error));
    if (blocks || shadow)
        record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_CULL);
    if (blocks) {
        TRY(consume(r, PROGRAM_RASTER_PROPS, features | leaves, phase, offsetof(gpu_counters, runs),
                    error));
        record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_PROPS);
    }
    TRY(consume(r, PROGRAM_RASTER_LARGE, features | holes | leaves, phase,
                offsetof(gpu_counters, large), error));
    record_mark(r, shadow ? TRL_PASS_SHADOWS : blocks ? TRL_PASS_PROPS : TRL_PASS_TERRAIN);
    return TRL_OK;
}

static void clear(trl_renderer *r, resource which, uint64_t bytes) {
    r->d.vk.CmdFillBuffer(r->ring.commands, r->memory.held[which].buffer, 0, bytes, 0);
    commands_barrier(&r->ring);
}

static trl_status draw_shadows(trl_renderer *r, trl_error *error) {
    clear(r, SHADOW_MAPS,
          (uint64_t)r->constants.cascade_count * r->shadow_side * r->shadow_side * sizeof(float));
    return draw(r, PHASE_SHADOW, r->lists, r->lists + MAX_CASCADES - 1, error);
}

static trl_status draw_near(trl_renderer *r, trl_error *error) {
    clear(r, VISIBILITY, VK_WHOLE_SIZE);
    return draw(r, PHASE_NEAR, r->lists + LIST_NEAR, r->lists + LIST_NEAR, error);
}

static trl_status draw_far(trl_renderer *r, trl_error *error) {
    return draw(r, PHASE_FAR, r->lists + LIST_FAR, r->lists + LIST_FAR, error);
}

const rasteriser compute_rasteriser = {draw_shadows, draw_near, draw_far};
