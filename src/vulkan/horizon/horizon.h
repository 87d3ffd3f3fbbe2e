/* The ground's shadows: lists the chunks that may cast into view, and makes them into the tree that
 * horizon.glsl walks for each point. */
#ifndef VULKAN_HORIZON_HORIZON_H
#define VULKAN_HORIZON_HORIZON_H

#include "vulkan/gpu/list_buffer.h"
#include "vulkan/shot/shot.h"

typedef struct horizon {
    list_buffer quads; /* gpu_caster_quad */
    gpu_buffer nodes;
    uint32_t quad_count, shortcut_count;
    ARRAY(struct weight_planes) planes; /* of each quad's middle child, while they are listed */
} horizon;

void horizon_register(horizon *h, gpu_memory *memory);
void horizon_release(horizon *h, const trl_host *host);
trl_status horizon_need(const shot *s, gpu *g, trl_error *error);
trl_status horizon_need_lists(horizon *h, const shot *s, gpu *g, trl_error *error);
void horizon_describe(const horizon *h, const shot *s, gpu_horizon *constants);

/* It only copies, so it may go alongside other uploads. */
trl_status horizon_record_uploads(horizon *h, recorder *to, trl_error *error);

/* Each CASTER_STEP_* in turn, once new chunks are realized. The last has few threads and long
 * loops, so the command that follows runs alongside it, and must not read the nodes. */
trl_status horizon_record_step(const horizon *h, uint32_t step, recorder *to, trl_error *error);

#endif
