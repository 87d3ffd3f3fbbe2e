/* The pyramids of occlusion.glsl. They share one buffer. */
#include "vulkan/renderer.h"

#define BITS_OF_ONE 0x3f800000u

static uint32_t lay_out(uvec4 *levels, uint32_t offset, uint32_t width, uint32_t height,
                        uint32_t shift, uint32_t layers) {
    for (uint32_t k = 0; k < HIZ_LEVELS; k++, shift += 2) {
        levels[k] =
            (uvec4){offset, divide_up(width, 1u << shift), divide_up(height, 1u << shift), 0};
        offset += levels[k].y * levels[k].z * layers;
    }
    return offset;
}

uint64_t lay_out_pyramids(trl_renderer *r) {
    uvec4 *levels = r->constants.hiz_levels;
    uint32_t end = lay_out(levels, 0, r->camera->width, r->camera->height, HIZ_SHIFT, 1);
    return sizeof(float) * lay_out(levels + HIZ_LEVELS, end, r->shadow_side, r->shadow_side,
                                   RECEIVER_SHIFT, MAX_CASCADES);
}

static trl_status reduce(trl_renderer *r, bool cascades, trl_error *error) {
    for (uint32_t k = cascades; k < HIZ_LEVELS; k++) {
        const uvec4 *level = &r->constants.hiz_levels[cascades * HIZ_LEVELS + k];
        TRY(record_over_image(r, PROGRAM_HIZ, (gpu_push){.first = k, .mode = cascades}, level->y,
                              level->z, cascades ? r->constants.cascade_count : 1, error));
        commands_barrier(&r->ring);
    }
    return TRL_OK;
}

trl_status build_camera_pyramid(trl_renderer *r, trl_error *error) {
    return reduce(r, false, error);
}

trl_status build_receiver_pyramids(trl_renderer *r, trl_error *error) {
    const uvec4 *level = &r->constants.hiz_levels[HIZ_LEVELS];
    r->d.vk.CmdFillBuffer(r->ring.commands, r->memory.held[HIZ].buffer, level[0].x * sizeof(float),
                          (level[1].x - level[0].x) * sizeof(float), BITS_OF_ONE);
    commands_barrier(&r->ring);
    TRY(record_over_image(r, PROGRAM_RECEIVERS, (gpu_push){0}, r->camera->width, r->camera->height,
                          1, error));
    commands_barrier(&r->ring);
    TRY(reduce(r, true, error));
    record_time(r, TRL_PASS_SHADOWS);
    return TRL_OK;
}
