#include "vulkan/picture/picture.h"

#include "vulkan/picture/shade.comp.h"
#include "vulkan/picture/temporal.comp.h"

/* Shading tests every feature but those that are only baked into the ground's tiles. */
static const program shade_program = {
    .compute = SHADER_CODE(shade_comp),
    .features = ~(FEATURE_RELIEF | FEATURE_CRATERS | FEATURE_CANOPY | FEATURE_TILE_HEIGHTS)};
static const program temporal_program = {.compute = SHADER_CODE(temporal_comp),
                                         .features = FEATURE_HARDWARE | FEATURE_CURVED_LENS};
static const shader shade = {&shade_program, 0};
static const shader temporal = {&temporal_program, 0};

void picture_register(picture *p, gpu_memory *memory) {
    outputs_register(&p->outputs, memory);
    for (size_t k = 0; k < COUNT_OF(p->history); k++)
        memory_add_buffer(memory, &p->history[k]);
}

uint32_t picture_features(const shot *s) {
    return outputs_features(s) | (s->draw->show ? FEATURE_SHOW : 0);
}

trl_status picture_need(picture *p, const shot *s, gpu *g, trl_error *error) {
    for (size_t k = 0; k < COUNT_OF(p->history); k++)
        buffer_need(&p->history[k], s->draw->temporal ? shot_pixels(s) * sizeof(uint32_t) : 0);
    TRY(outputs_need(&p->outputs, s, g, error));
    TRY(gpu_compile(g, shade, s->features, error));
    return s->draw->temporal ? gpu_compile(g, temporal, s->features, error) : TRL_OK;
}

static size_t history_read_by(const shot *s) {
    return s->number % 2;
}

static size_t history_written_by(const shot *s) {
    return 1 - history_read_by(s);
}

static bool history_is_of_last_frame(const picture *p, const shot *s) {
    return p->history[history_read_by(s)].filled && p->history_number + 1 == s->number &&
           p->history_size.width == s->camera->width && p->history_size.height == s->camera->height;
}

void picture_describe(const picture *p, const shot *s, gpu_picture *constants) {
    gpu_view previous = shot_view(s, &s->previous);
    *constants = (gpu_picture){.previous_x = previous.x,
                               .previous_y = previous.y,
                               .previous_w = previous.w,
                               .window_x = s->area.x,
                               .window_y = s->area.y,
                               .history = p->history[history_read_by(s)].held.address,
                               .next_history = p->history[history_written_by(s)].held.address,
                               .history_valid = history_is_of_last_frame(p, s),
                               .exposure = (float)exposure_of(s),
                               .outputs = s->draw->outputs,
                               .show = s->draw->show};
    if (s->embedded) {
        constants->depth_for_host = true;
        constants->depth_offset = (float)s->embedded->depth[0];
        constants->depth_scale = (float)s->embedded->depth[1];
    }
    outputs_describe(&p->outputs, constants);
}

static trl_status blend_history(picture *p, const shot *s, groups pixels, recorder *to,
                                trl_error *error) {
    for (uint32_t step = 0; step < TEMPORAL_STEPS; step++) {
        temporal_push values = {.step = step};
        TRY(record_dispatch(to, temporal, PUSH(values), pixels, error));
    }
    p->history[history_written_by(s)].filled = true;
    p->history_number = s->number;
    p->history_size = (VkExtent2D){s->camera->width, s->camera->height};
    return TRL_OK;
}

trl_status picture_record_shading(picture *p, const shot *s, recorder *to, trl_error *error) {
    groups pixels = groups_over_image(s->camera->width, s->camera->height, 1);
    TRY(record_dispatch(to, shade, NO_PUSH, pixels, error));
    if (s->draw->temporal)
        TRY(blend_history(p, s, pixels, to, error));
    record_time(to, TRL_PASS_SHADE);
    return TRL_OK;
}
