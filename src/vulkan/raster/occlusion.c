#include "vulkan/raster/occlusion.h"

#include "vulkan/raster/hiz.comp.h"
#include "vulkan/raster/receivers.comp.h"

#include <string.h>

/* The bits of 1.0f. Where a cascade's pyramid holds this there is no receiver. */
#define NEAREST_DEPTH_BITS 0x3f800000u

static const program hiz_program = {.compute = SHADER_CODE(hiz_comp), .features = FEATURE_HARDWARE};
static const program receivers_program = {.compute = SHADER_CODE(receivers_comp),
                                          .features = FEATURE_HARDWARE | FEATURE_OCEAN |
                                                      FEATURE_CURVED_LENS};
static const shader hiz = {&hiz_program, 0};
static const shader receivers = {&receivers_program, 0};

/* Returns the offset of what follows. */
static uint32_t lay_out(gpu_pyramid_level levels[HIZ_LEVELS], uint32_t offset, VkExtent2D pixels,
                        uint32_t first_shift, uint32_t layers) {
    for (uint32_t k = 0; k < HIZ_LEVELS; k++) {
        uint32_t texel = 1u << (first_shift + k * HIZ_LEVEL_SHIFT);
        levels[k] = (gpu_pyramid_level){.offset = offset,
                                        .width = divide_up(pixels.width, texel),
                                        .height = divide_up(pixels.height, texel)};
        offset += levels[k].width * levels[k].height * layers;
    }
    return offset;
}

trl_status pyramids_need(pyramids *p, const shot *s, gpu *g, trl_error *error) {
    VkExtent2D image = {s->camera->width, s->camera->height};
    VkExtent2D shadow_map = {s->cascades.side, s->cascades.side};
    uint32_t end = lay_out(p->of_camera, 0, image, HIZ_SHIFT, 1);
    end = lay_out(p->of_cascades, end, shadow_map, RECEIVER_SHIFT, MAX_CASCADES);
    buffer_need(&p->buffer, end * sizeof(float));
    /* Ground alone is not worth culling by occlusion. */
    if (!(s->features & FEATURE_PROPS))
        return TRL_OK;
    TRY(gpu_compile(g, hiz, s->features, error));
    return s->features & FEATURE_SHADOW_MAPS ? gpu_compile(g, receivers, s->features, error)
                                             : TRL_OK;
}

void pyramids_describe(const pyramids *p, gpu_raster *constants) {
    constants->pyramids = p->buffer.held.address;
    memcpy(constants->pyramid_levels, p->of_camera, sizeof p->of_camera);
    memcpy(constants->pyramid_levels + HIZ_LEVELS, p->of_cascades, sizeof p->of_cascades);
}

trl_status pyramids_record_camera(const pyramids *p, recorder *to, trl_error *error) {
    for (uint32_t k = 0; k < HIZ_LEVELS; k++) {
        hiz_push values = {.level = k};
        groups count = groups_over_image(p->of_camera[k].width, p->of_camera[k].height, 1);
        TRY(record_dispatch(to, hiz, PUSH(values), count, error));
    }
    return TRL_OK;
}

trl_status pyramids_record_receivers(const pyramids *p, const shot *s, recorder *to,
                                     trl_error *error) {
    const gpu_pyramid_level *levels = p->of_cascades;
    record_fill(to, &p->buffer, levels[0].offset * sizeof(float),
                (levels[1].offset - levels[0].offset) * sizeof(float), NEAREST_DEPTH_BITS);
    groups pixels = groups_over_image(s->camera->width, s->camera->height, 1);
    TRY(record_dispatch(to, receivers, NO_PUSH, pixels, error));
    for (uint32_t k = 1; k < HIZ_LEVELS; k++) {
        hiz_push values = {.level = k, .of_cascades = true};
        groups count = groups_over_image(levels[k].width, levels[k].height, s->cascades.count);
        TRY(record_dispatch(to, hiz, PUSH(values), count, error));
    }
    record_time(to, TRL_PASS_SHADOWS);
    return TRL_OK;
}
