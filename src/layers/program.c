#include "layers/program.h"

void block_start(site_block *block, const trl_body *body, size_t count, const vector *sites) {
    block->count = count;
    double per_radius = body->radius > 0 ? 1 / body->radius : 0;
    for (size_t k = 0; k < block_places(block); k++) {
        vector site = sites[MIN(k, count - 1)];
        block_set(&block->sites, k, NO_LAYER_CUTOFF, site);
        block_set(&block->ups, k, 0, body->radius > 0 ? scaled(site, per_radius) : WORLD_AXES.z);
        block_set(&block->registers[REGISTER_ONE], k, 1, (vector){0});
    }
}

void steps_run(uint32_t lanes, const layer_step *steps, size_t count, site_block *block) {
    step_runner *run = steps_run_scalar;
#ifdef __x86_64__
    if (lanes >= 4)
        run = lanes >= 8 && block->count > 4 ? steps_run_avx512 : steps_run_avx2;
#else
    (void)lanes;
#endif
    run(steps, count, block);
}
