/* Drawing with the compute rasteriser. */
#include "vulkan/renderer.h"

static trl_status consume(trl_renderer *r, program which, uint32_t features, gpu_push push,
                          size_t queue, trl_error *error) {
    TRY(record_program(r, which, features, push, error));
    r->d.vk.CmdDispatchIndirect(r->ring.commands, r->memory.held[COUNTERS].buffer, queue);
    return TRL_OK;
}

static void clear(trl_renderer *r, resource which, uint64_t bytes) {
    r->d.vk.CmdFillBuffer(r->ring.commands, r->memory.held[which].buffer, 0, bytes, 0);
    commands_barrier(&r->ring);
}

/* The cascades' chunks and blocks follow each other, so they are all drawn at once. */
trl_status raster_in_compute(trl_renderer *r, uint32_t phase, trl_error *error) {
    bool shadow = phase == PHASE_SHADOW;
    const draw_list *first = shadow ? r->lists : &r->lists[LIST_NEAR + phase],
                    *last = shadow ? &r->lists[MAX_CASCADES - 1] : first;
    uint32_t features = r->features | (shadow ? FEATURE_SHADOW_PASS : 0);
    uint32_t holes = r->terrain_holes ? FEATURE_CUTOUTS : 0,
             leaves = r->models.cutouts ? FEATURE_CUTOUTS : 0;
    uint32_t chunks = last->first_chunk + (uint32_t)last->chunks.count - first->first_chunk,
             blocks = last->first_block + (uint32_t)last->blocks.count - first->first_block;
    if (shadow)
        clear(r, SHADOW_MAPS,
              (uint64_t)r->constants.cascade_count * r->shadow_side * r->shadow_side *
                  sizeof(float));
    if (phase == PHASE_NEAR)
        clear(r, VISIBILITY, VK_WHOLE_SIZE);

    gpu_push push = first->push;
    push.first = first->first_chunk, push.count = chunks;
    TRY(record_dispatch(
        r, PROGRAM_RASTER_TERRAIN, features | holes, push,
        divide_up((uint64_t)chunks * (shadow ? CHUNK_GRID_TRIANGLES : CHUNK_TRIANGLES),
                  FLAT_THREADS),
        error));
    if (chunks)
        record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_TERRAIN);
    if (blocks) {
        push.first = first->first_block, push.count = blocks;
        TRY(record_dispatch(r, PROGRAM_CULL_RUNS, features, push, blocks, error));
        record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_CULL);
        TRY(consume(r, PROGRAM_RASTER_PROPS, features | leaves, push,
                    offsetof(gpu_counters, runs) + phase * sizeof(gpu_queue), error));
        record_mark(r, shadow ? TRL_PASS_SHADOWS : TRL_PASS_PROPS);
    }
    for (uint32_t clipped = 0; clipped < 2; clipped++) {
        TRY(consume(r, PROGRAM_RASTER_LARGE, features | holes | leaves | clipped * FEATURE_CLIPPING,
                    push, offsetof(gpu_counters, large) + (2 * phase + clipped) * sizeof(gpu_queue),
                    error));
    }
    record_mark(r, shadow ? TRL_PASS_SHADOWS : blocks ? TRL_PASS_PROPS : TRL_PASS_TERRAIN);
    return TRL_OK;
}
