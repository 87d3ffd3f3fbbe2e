/* The images that a host gets. Shaders write buffers, which any device can, and these are copied.
 */
#include "vulkan/renderer.h"

static const struct {
    resource image, buffer;
    uint32_t output;
    VkFormat format;
} targets[] = {{TARGET_COLOUR, OUT_COLOUR, TRL_OUTPUT_COLOUR, VK_FORMAT_R8G8B8A8_SRGB},
               {TARGET_RADIANCE, HALF_RADIANCE, TRL_OUTPUT_RADIANCE, VK_FORMAT_R16G16B16A16_SFLOAT},
               {TARGET_DEPTH, OUT_DEPTH, TRL_OUTPUT_DEPTH, VK_FORMAT_D32_SFLOAT},
               {TARGET_MOTION, OUT_MOTION, TRL_OUTPUT_MOTION, VK_FORMAT_R32G32_SFLOAT}};

/* The host may have left an image in any layout, and its contents are not needed. */
trl_status targets_need(trl_renderer *r, trl_error *error) {
    resource_set *m = &r->memory;
    uint32_t width = r->camera->width, height = r->camera->height;
    resources_need(m, HALF_RADIANCE,
                   r->features & FEATURE_HALVES ? (uint64_t)8 * width * height : 0);
    m->in_layout[SHADOW_IMAGE] = false;
    for (size_t k = 0; k < COUNT_OF(targets); k++) {
        image_shape shape = {targets[k].format,
                             width,
                             height,
                             0,
                             1,
                             COPIED | VK_IMAGE_USAGE_SAMPLED_BIT |
                                 (targets[k].image == TARGET_DEPTH
                                      ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                      : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)};
        m->in_layout[targets[k].image] = false;
        TRY(resources_need_image(
            m, targets[k].image,
            r->now->draw.outputs & targets[k].output ? shape : (image_shape){0}, error));
    }
    return TRL_OK;
}

static void copy(const trl_renderer *r, resource buffer, resource image, uint32_t layers) {
    const allocation *to = &r->memory.held[image];
    VkBufferImageCopy region = {
        .imageSubresource = {whole_image(&to->shape).aspectMask, 0, 0, layers},
        .imageExtent = {to->shape.width, to->shape.height, 1}};
    if (to->image)
        r->d.vk.CmdCopyBufferToImage(r->ring.commands, r->memory.held[buffer].buffer, to->image,
                                     VK_IMAGE_LAYOUT_GENERAL, 1, &region);
}

void targets_copy_shadows(trl_renderer *r) {
    copy(r, SHADOW_MAPS, SHADOW_IMAGE, r->constants.cascade_count);
    record_mark(r, TRL_PASS_SHADOWS);
}

void targets_copy(trl_renderer *r) {
    for (size_t k = 0; k < COUNT_OF(targets); k++)
        copy(r, targets[k].buffer, targets[k].image, 1);
}

static trl_target target_of(const allocation *a) {
    return (trl_target){a->image, a->view, a->shape.format};
}

static trl_cascade describe_cascade(const trl_renderer *r, uint32_t number) {
    const gpu_view *v = &r->constants.views[number + 1];
    vec4 sphere = r->constants.cascade_spheres[number];
    float s = 2 / v->size.x;
    return (trl_cascade){.view = r->memory.held[SHADOW_IMAGE].layers[number],
                         .matrix = {{{v->x.x * s, v->y.x * s, v->z.x, 0},
                                     {v->x.y * s, v->y.y * s, v->z.y, 0},
                                     {v->x.z * s, v->y.z * s, v->z.z, 0},
                                     {v->x.w * s - 1, v->y.w * s - 1, v->z.w, 1}}},
                         .centre = {sphere.x, sphere.y, sphere.z},
                         .radius = sphere.w,
                         .texel = v->size.z};
}

void targets_describe(trl_renderer *r) {
    const allocation *held = r->memory.held;
    trl_shadow_maps *maps = &r->shadow_maps;
    *maps = (trl_shadow_maps){.image = held[SHADOW_IMAGE].image,
                              .view = held[SHADOW_IMAGE].view,
                              .side = held[SHADOW_IMAGE].shape.width,
                              .count = r->constants.cascade_count,
                              .metres_per_depth = SHADOW_RANGE};
    vector_store(r->eye, maps->origin);
    for (uint32_t k = 0; k < maps->count; k++)
        maps->cascades[k] = describe_cascade(r, k);
    r->recorded = (trl_recorded){.colour = target_of(&held[TARGET_COLOUR]),
                                 .radiance = target_of(&held[TARGET_RADIANCE]),
                                 .depth = target_of(&held[TARGET_DEPTH]),
                                 .motion = target_of(&held[TARGET_MOTION]),
                                 .ids = held[OUT_IDS].buffer,
                                 .shadows = maps,
                                 .picture = &r->now->picture};
}
