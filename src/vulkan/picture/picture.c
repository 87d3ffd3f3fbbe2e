#include "vulkan/picture/picture.h"

#include "vulkan/picture/shade.comp.h"
#include "vulkan/picture/shade.comp.plain.h"
#include "vulkan/picture/temporal.comp.h"

/* Shading tests every feature but those that are only baked into the ground's tiles. */
static const program shade_program = {
    .compute = SHADER_CODE(shade_comp),
    .plain_compute = SHADER_CODE(shade_comp_plain),
    .features = ~(FEATURE_RELIEF | FEATURE_CRATERS | FEATURE_CANOPY | FEATURE_TILE_HEIGHTS)};
static const program temporal_program = {.compute = SHADER_CODE(temporal_comp),
                                         .features = FEATURE_HARDWARE | FEATURE_CURVED_LENS |
                                                     FEATURE_MOVERS | FEATURE_CLOUDS |
                                                     FEATURE_GLINTS};
static const shader shade = {&shade_program, 0};
static const shader temporal = {&temporal_program, 0};

void picture_register(picture *p, gpu_memory *memory) {
    outputs_register(&p->outputs, memory);
    for (size_t k = 0; k < COUNT_OF(p->history); k++)
        memory_add_buffer(memory, &p->history[k]);
    memory_add_buffer(memory, &p->unblended);
    memory_add_buffer(memory, &p->retouch);
}

static bool keeps_retouch(const shot *s) {
    return s->draw->samples > 1 && s->draw->outputs & TRL_OUTPUT_COLOUR &&
           s->features & (FEATURE_ATMOSPHERE | FEATURE_BOUNCE | FEATURE_EXACT);
}

feature_set picture_features(const shot *s) {
    return outputs_features(s) | (s->draw->show ? FEATURE_SHOW : 0);
}

trl_status picture_need(picture *p, const shot *s, gpu *g, trl_error *error) {
    uint64_t temporal_bytes = s->draw->temporal ? shot_pixels(s) * sizeof(uint32_t) : 0;
    for (size_t k = 0; k < COUNT_OF(p->history); k++)
        buffer_need(&p->history[k], temporal_bytes);
    buffer_need(&p->unblended, temporal_bytes);
    buffer_need(&p->retouch, keeps_retouch(s) ? shot_pixels(s) * 4 * sizeof(uint16_t) : 0);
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
                               .keeps_retouch = keeps_retouch(s),
                               .retouch = p->retouch.held.address,
                               .is_temporal = s->draw->temporal,
                               .history_valid = history_is_of_last_frame(p, s),
                               .exposure = (float)s->exposure,
                               .night_share = (float)exposure_night_share(s),
                               .adapting_share = (float)exposure_adapting_share(s),
                               .outputs = s->draw->outputs,
                               .show = s->draw->show};
    if (s->embedded) {
        constants->depth_for_host = true;
        constants->depth_offset = (float)s->embedded->depth[0];
        constants->depth_scale = (float)s->embedded->depth[1];
    }
    outputs_describe(&p->outputs, s, constants);
    if (s->draw->temporal)
        constants->colour = p->unblended.held.address;
}

trl_status picture_record_shading(const shot *s, recorder *to, trl_error *error) {
    groups pixels = {divide_up(s->camera->width, SHADE_GROUP_WIDTH),
                     divide_up(s->camera->height, SHADE_GROUP_HEIGHT), 1};
    TRY(record_dispatch(to, shade, NO_PUSH, pixels, error));
    record_time(to, TRL_PASS_SHADE);
    return TRL_OK;
}

static trl_status blend_history(picture *p, const shot *s, uint64_t destination, recorder *to,
                                trl_error *error) {
    temporal_push values = {.result = destination};
    groups pixels = {divide_up(s->camera->width, TEMPORAL_GROUP_WIDTH),
                     divide_up(s->camera->height, TEMPORAL_GROUP_HEIGHT), 1};
    TRY(record_dispatch(to, temporal, PUSH(values), pixels, error));
    p->history[history_written_by(s)].filled = true;
    p->history_number = s->number;
    p->history_size = (VkExtent2D){s->camera->width, s->camera->height};
    return TRL_OK;
}

trl_status picture_record_delivery(picture *p, const shot *s, allocation *readback, recorder *to,
                                   trl_picture *delivered, trl_error *error) {
    TRY(outputs_fit_readback(s, readback, to->gpu, delivered, error));
    /* Blending then takes place while the colours cross the bus. They come first in `readback`. */
    bool is_direct = s->draw->temporal && delivered->colour && !shot_is_enlarged(s);
    if (is_direct) {
        TRY(blend_history(p, s, readback->address, to, error));
    } else if (s->draw->temporal) {
        TRY(blend_history(p, s, outputs_shaded_address(&p->outputs, COLOUR_OUTPUT, s), to, error));
        record_time(to, TRL_PASS_SHADE);
    }
    if (shot_is_enlarged(s)) {
        TRY(outputs_record_enlarging(&p->outputs, s, to, error));
        record_time(to, TRL_PASS_SHADE);
    }
    outputs_record_delivery(&p->outputs, s, is_direct ? TRL_OUTPUT_COLOUR : 0, readback, to);
    return TRL_OK;
}
