#include "vulkan/air/air.h"

#include "vulkan/air/sky.comp.h"

#include <string.h>

/* The air ends this many scale heights up, where its density is 1/60,000 of the ground's. */
#define SCALE_HEIGHTS 11

static const program sky_program = {.compute = SHADER_CODE(sky_comp)};
static const shader sky = {&sky_program, 0};

void air_register(air *a, gpu_memory *memory) {
    a->tables.bindings = BOUND_AT(BINDING_SKY_STORAGE) | BOUND_AT(BINDING_SKY);
    memory_add_image(memory, &a->tables);
}

uint32_t air_features(const appearance *world) {
    return world->environment->atmosphere ? FEATURE_ATMOSPHERE : 0;
}

trl_status air_need(air *a, const shot *s, gpu *g, trl_error *error) {
    image_shape shape = {.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                         .width = SKY_WIDTH,
                         .height = SKY_HEIGHT,
                         .layers = SKY_TABLES,
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
    TRY(image_need(&g->memory, &a->tables, shape, error));
    return s->features & FEATURE_ATMOSPHERE ? gpu_compile(g, sky, s->features, error) : TRL_OK;
}

void air_describe(const shot *s, gpu_air *constants) {
    const trl_environment *e = s->world.environment;
    *constants =
        (gpu_air){.rayleigh = vec3_of(vector_of(e->rayleigh)),
                  .rayleigh_height = (float)e->rayleigh_height,
                  .mie = vec3_of(vector_of(e->mie)),
                  .mie_height = (float)e->mie_height,
                  .mie_extinction = vec3_of(add(vector_of(e->mie), vector_of(e->mie_absorption))),
                  .mie_anisotropy = (float)e->mie_anisotropy,
                  .ozone = vec3_of(vector_of(e->ozone)),
                  .top = (float)(SCALE_HEIGHTS * greater(e->rayleigh_height, e->mie_height))};
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

trl_status air_record(air *a, const shot *s, recorder *to, trl_error *error) {
    if (!(s->features & FEATURE_ATMOSPHERE))
        return TRL_OK;
    gpu_air wanted;
    air_describe(s, &wanted);
    if (a->tables.filled && same_bits(&wanted, &a->made_for, sizeof wanted))
        return TRL_OK;
    for (uint32_t table = 0; table < SKY_TABLES; table++) {
        sky_push values = {.table = table};
        TRY(record_dispatch(to, sky, PUSH(values), groups_over_image(SKY_WIDTH, SKY_HEIGHT, 1),
                            error));
    }
    a->made_for = wanted;
    a->tables.filled = true;
    return TRL_OK;
}
