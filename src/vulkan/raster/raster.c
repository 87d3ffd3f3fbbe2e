#include "vulkan/raster/raster.h"

#include <string.h>

void raster_register(raster *r, const gpu *g, gpu_memory *memory, trl_raster asked_for) {
    r->prefers_hardware = asked_for == TRL_RASTER_HARDWARE || !g->device.info.compute_raster;
    r->shadow_image.bindings = BOUND_AT(BINDING_SHADOW_IMAGE);
    memory_add_image(memory, &r->shadow_image);
    r->ground_maps = (gpu_buffer){.texels = VK_FORMAT_R32_SFLOAT,
                                  .texel_bytes = sizeof(float),
                                  .bindings = BOUND_AT(BINDING_GROUND_MAPS)};
    memory_add_buffer(memory, &r->ground_maps);
    memory_add_buffer(memory, &r->counters);
    memory_add_buffer(memory, &r->pyramids.buffer);
    /* Shaders have bindings for both. The one that is not in use needs next to nothing. */
    compute_raster_register(&r->compute, memory);
    hardware_raster_register(&r->hardware, memory);
}

static bool in_hardware(const shot *s) {
    return s->features & FEATURE_HARDWARE;
}

uint32_t raster_features(const raster *r, const shot *s) {
    uint32_t features = 0;
    /* Graphics hardware draws only straight edges. */
    if (r->prefers_hardware && !lens_is_curved(s->frame->lens.kind))
        features |= FEATURE_HARDWARE;
    if (features & FEATURE_HARDWARE || s->embedded)
        features |= FEATURE_SHADOW_IMAGE;
    if (!s->world.environment->shadows)
        return features;
    features |= FEATURE_SHADOWS;
    /* The ground's own shadows need no maps. */
    if (s->embedded || s->world.props->layers.count)
        features |= FEATURE_SHADOW_MAPS;
    if (s->embedded && !s->embedded->maps_without_ground)
        features |= FEATURE_GROUND_IN_MAPS;
    return features;
}

static trl_status need_shadow_image(raster *r, const shot *s, gpu *g, trl_error *error) {
    bool is_used = s->features & FEATURE_SHADOW_IMAGE && s->features & FEATURE_SHADOW_MAPS;
    uint32_t side = is_used ? s->cascades.side : 1;
    image_shape shape = {.format = VK_FORMAT_D32_SFLOAT,
                         .width = side,
                         .height = side,
                         .layers = MAX_CASCADES,
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT |
                                  VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT};
    r->shadow_image.lent = s->embedded;
    if (s->embedded)
        shape.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    return image_need(&g->memory, &r->shadow_image, shape, error);
}

trl_status raster_need(raster *r, const geometry *drawn, const shot *s, gpu *g, trl_error *error) {
    VkExtent2D hardware_size = {1, 1};
    if (in_hardware(s))
        hardware_size = (VkExtent2D){s->camera->width, s->camera->height};
    buffer_need(&r->counters, sizeof(gpu_counters));
    bool has_ground = s->features & FEATURE_GROUND_IN_MAPS;
    buffer_need(&r->ground_maps, shadow_map_bytes(s, has_ground ? MAX_CASCADES : 0));
    TRY(need_shadow_image(r, s, g, error));
    TRY(pyramids_need(&r->pyramids, s, g, error));
    TRY(hardware_raster_need_images(&r->hardware, hardware_size, g, error));
    if (in_hardware(s))
        return hardware_raster_need(&r->hardware, drawn, s, g, error);
    return compute_raster_need(&r->compute, drawn->models, s, g, error);
}

void raster_need_lists(raster *r, const geometry *drawn, const shot *s) {
    if (in_hardware(s))
        hardware_raster_need_lists(&r->hardware, drawn);
    else
        compute_raster_need_lists(&r->compute, drawn);
}

void raster_describe(const raster *r, const shot *s, gpu_raster *constants) {
    constants->counters = r->counters.held.address;
    constants->ground_maps = r->ground_maps.held.address;
    constants->cull = s->frame->cull;
    pyramids_describe(&r->pyramids, constants);
    compute_raster_describe(&r->compute, constants);
    bins_describe(&r->hardware.bins, constants);
}

/* The queues start afresh for each sample, and the rest only for the first. */
static void reset_counters(const raster *r, const shot *s, recorder *to) {
    const gpu_queue empty = {.groups_y = 1, .groups_z = 1};
    gpu_counters counters = {0};
    for (size_t k = 0; k < COUNT_OF(counters.runs); k++)
        counters.runs[k] = empty;
    for (size_t k = 0; k < COUNT_OF(counters.large); k++)
        counters.large[k] = empty;
    size_t size = s->sample == 0 ? sizeof counters : offsetof(gpu_counters, runs_needed);
    record_update(to, &r->counters, &counters, size);
}

trl_status raster_record_uploads(raster *r, const geometry *drawn, const shot *s, recorder *to,
                                 trl_error *error) {
    reset_counters(r, s, to);
    if (in_hardware(s))
        return hardware_raster_record_uploads(&r->hardware, drawn, to, error);
    record_fill(to, &r->compute.visibility, 0, VK_WHOLE_SIZE, 0);
    return TRL_OK;
}

static trl_status record_phase(const raster *r, const geometry *drawn, uint32_t phase,
                               const shot *s, recorder *to, trl_picture *figures,
                               trl_error *error) {
    if (!in_hardware(s))
        return compute_raster_record(&r->compute, &r->counters, drawn, phase, s, to, error);
    shared_targets shared = {&r->counters, &r->shadow_image};
    return hardware_raster_record(&r->hardware, shared, drawn, phase, s, to, figures, error);
}

trl_status raster_record_camera(const raster *r, const geometry *drawn, const shot *s, recorder *to,
                                trl_picture *figures, trl_error *error) {
    figures->compute_raster = !in_hardware(s);
    figures->draw_calls = 0;
    TRY(record_phase(r, drawn, PHASE_LARGE, s, to, figures, error));
    for (uint32_t phase = PHASE_LARGE + 1; phase < CAMERA_PHASES; phase++) {
        if (!drawn->props->of_pass[FIRST_CAMERA_LIST + phase].blocks.count)
            continue;
        TRY(pyramids_record_camera(&r->pyramids, to, error));
        TRY(record_phase(r, drawn, phase, s, to, figures, error));
    }
    return TRL_OK;
}

trl_status raster_record_shadows(const raster *r, const geometry *drawn, const shot *s,
                                 recorder *to, trl_picture *figures, trl_error *error) {
    if (!s->cascades.count)
        return TRL_OK;
    if (drawn->props->of_pass[0].occlusion)
        TRY(pyramids_record_receivers(&r->pyramids, s, to, error));
    if (s->features & FEATURE_GROUND_IN_MAPS && !in_hardware(s))
        record_fill(to, &r->ground_maps, 0, shadow_map_bytes(s, s->cascades.count), 0);
    TRY(record_phase(r, drawn, PHASE_SHADOW, s, to, figures, error));
    if (s->embedded && !in_hardware(s)) {
        record_image_copy(to, &r->shadow_image, &r->compute.shadow_maps, s->cascades.count);
        record_time(to, TRL_PASS_SHADOWS);
    }
    return TRL_OK;
}

static float row_at(vec4 row, vector point) {
    return (float)(dot((vector){row.x, row.y, row.z}, point) + row.w);
}

/* A view's rows give pixels from the origin, and a host's columns give clip space, from -1 to 1,
 * from the eye. */
static trl_cascade cascade_for_host(const cascade *c, vector eye, VkImageView layer) {
    const gpu_view *v = &c->view;
    const vec3 *centre = &c->sphere.centre;
    float to_clip = 2 / v->size.x;
    trl_cascade made = {.view = layer,
                        .matrix = {{{v->x.x * to_clip, v->y.x * to_clip, v->z.x, 0},
                                    {v->x.y * to_clip, v->y.y * to_clip, v->z.y, 0},
                                    {v->x.z * to_clip, v->y.z * to_clip, v->z.z, 0},
                                    {row_at(v->x, eye) * to_clip - 1,
                                     row_at(v->y, eye) * to_clip - 1, row_at(v->z, eye), 1}}},
                        .radius = c->sphere.radius,
                        .texel = v->pixel_size};
    vector_store_floats(subtract((vector){centre->x, centre->y, centre->z}, eye), made.centre);
    return made;
}

trl_shadow_maps raster_shadow_maps(const raster *r, const shot *s) {
    const allocation *held = &r->shadow_image.held;
    trl_shadow_maps maps = {.image = held->image,
                            .view = held->view,
                            .side = held->shape.width,
                            .count = s->cascades.count,
                            .metres_per_depth = SHADOW_RANGE};
    vector_store(s->eye, maps.origin);
    for (uint32_t k = 0; k < maps.count; k++)
        maps.cascades[k] =
            cascade_for_host(&s->cascades.items[k], subtract(s->eye, s->origin), held->layers[k]);
    return maps;
}

trl_status raster_record_counters(const raster *r, allocation *readback, recorder *to,
                                  trl_error *error) {
    TRY(commands_fit_readback(&to->gpu->commands, readback, sizeof(gpu_counters), error));
    record_readback(to, readback, 0, &r->counters, sizeof(gpu_counters));
    return TRL_OK;
}

bool raster_read_counters(raster *r, const allocation *readback, trl_picture *figures) {
    gpu_counters counted;
    memcpy(&counted, readback->mapped, sizeof counted);
    figures->instances_drawn += counted.instances;
    figures->triangles += (uint64_t)counted.triangles_high << 32 | counted.triangles_low;
    compute_raster_grow(&r->compute, &counted);
    return counted.runs_needed || counted.large_needed;
}
