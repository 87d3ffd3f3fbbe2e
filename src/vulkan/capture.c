/* A frame through a sensor. Each moment of its shutter is a settled frame of the rows that are then
 * open, so shadows, reflections and things that are uncovered all blur as they should. */
#include "vulkan/renderer.h"

#include "base/picture_outputs.h"
#include "base/sensor_check.h"
#include "vulkan/sensor/levels.h"
#include "vulkan/sensor/shutter.h"

#define LIGHT_OUTPUTS (TRL_OUTPUT_COLOUR | TRL_OUTPUT_RADIANCE)

typedef struct capture_state {
    trl_renderer *renderer;
    trl_frame frame;
    trl_draw draw;
    trl_capture capture;
    trl_sensor sensor;
    shutter shutter;

    /* These point into the renderer's `captured`, and are NULL where they are not needed. */
    uint8_t *outputs[PICTURE_OUTPUT_COUNT];
    float *radiance;
    uint8_t *colour;
    uint16_t *levels;
} capture_state;

static trl_status read_request(capture_state *c, const trl_frame *frame, const trl_draw *draw,
                               const trl_capture *capture, trl_error *error) {
    TRY(DESC_READ(trl_frame, &c->frame, frame, error));
    TRY(DESC_READ(trl_draw, &c->draw, draw, error));
    TRY(DESC_READ(trl_capture, &c->capture, capture, error));
    TRY(DESC_READ(trl_sensor, &c->sensor, c->capture.sensor, error));
    TRY(sensor_check(&c->sensor, error));
    if (!draw)
        c->draw.outputs = TRL_OUTPUT_COLOUR;
    if (c->frame.window.width || c->draw.observer || c->draw.previous || c->draw.for_cuda)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "a capture takes no window, observer or previous, and cannot be for CUDA");
    if (!(c->draw.interval >= 0 && isfinite(c->draw.interval)))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a capture's interval must be 0 or more");
    /* Refuses a picture that is too large before its memory is taken. */
    frame_in_flight unused;
    TRY(flight_read(c->renderer, &unused, &c->frame, &c->draw, error));

    c->frame.settle = true;
    c->frame.preload = NULL;
    if (length(vector_of(c->frame.sun)) == 0)
        trl_default_sun(trl_world_body(c->renderer->world), &c->frame.camera, c->frame.sun);
    c->shutter = (shutter){c->sensor.exposure_time, c->sensor.readout_time, c->frame.camera.height,
                           .moments = 1};
    return TRL_OK;
}

static trl_status take_memory(capture_state *c, trl_error *error) {
    uint32_t needed = c->draw.outputs;
    size_t level_bytes = 0;
    if (needed & TRL_OUTPUT_COLOUR) {
        needed |= TRL_OUTPUT_RADIANCE;
        level_bytes = sensor_channels(&c->sensor) * sizeof *c->levels;
    }
    size_t pixels = (size_t)c->frame.camera.width * c->frame.camera.height;
    size_t pixel_bytes = level_bytes;
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++)
        pixel_bytes += needed & picture_output_at(k).flag ? picture_output_at(k).pixel_bytes : 0;
    captured_picture *captured = &c->renderer->captured;
    if (!ARRAY_RESERVE(world_host(c->renderer->world), &captured->memory, pixels * pixel_bytes + 1))
        return FAIL_MEMORY(error);

    uint8_t *next = memset(captured->memory.items, 0, pixels * pixel_bytes);
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++) {
        picture_output output = picture_output_at(k);
        if (!(needed & output.flag))
            continue;
        c->outputs[k] = next;
        if (output.flag == TRL_OUTPUT_RADIANCE)
            c->radiance = (void *)next;
        if (output.flag == TRL_OUTPUT_COLOUR)
            c->colour = next;
        next += pixels * output.pixel_bytes;
    }
    c->levels = level_bytes ? (void *)next : NULL;
    return TRL_OK;
}

static trl_status move_to(const capture_state *c, double seconds, trl_frame *frame,
                          trl_error *error) {
    *frame = c->frame;
    if (!c->capture.move)
        return TRL_OK;
    trl_frame moved = c->frame;
    TRY(c->capture.move(c->capture.user, seconds, &moved, error));
    memcpy(frame->camera.position, moved.camera.position, sizeof moved.camera.position);
    memcpy(frame->camera.rotation, moved.camera.rotation, sizeof moved.camera.rotation);
    return TRL_OK;
}

/* Draws the world as it is at `seconds`. Its motion, if that is asked for, is since `since`. */
static trl_status draw_at(const capture_state *c, double since, double seconds,
                          trl_rectangle window, trl_draw draw, const trl_picture **picture,
                          trl_error *error) {
    trl_frame before;
    if (draw.outputs & TRL_OUTPUT_MOTION && c->capture.move) {
        TRY(move_to(c, since, &before, error));
        draw.previous = &before.camera;
    }
    trl_frame frame;
    TRY(move_to(c, seconds, &frame, error));
    frame.window = window;
    draw.time += seconds;
    draw.interval = seconds - since;
    return trl_renderer_render(c->renderer, &frame, &draw, picture, error);
}

static trl_status count_moments(capture_state *c, trl_error *error) {
    double span = shutter_span(&c->shutter);
    if (span == 0 || !c->capture.move || c->sensor.moments == 1)
        return TRL_OK;
    trl_draw draw = {.struct_size = sizeof draw, .outputs = TRL_OUTPUT_MOTION};
    const trl_picture *p;
    TRY(draw_at(c, -span / 2, span / 2, (trl_rectangle){0}, draw, &p, error));
    double most_squared = 0;
    for (size_t k = 0; k < (size_t)p->width * p->height; k++)
        most_squared =
            greater(square(p->motion[2 * k]) + square(p->motion[2 * k + 1]), most_squared);
    c->shutter.moments = shutter_moments_for(&c->sensor, sqrt(most_squared));
    return TRL_OK;
}

/* The rows that need a moment, and the outputs that they need of it. */
static uint32_t find_rows(const capture_state *c, uint32_t moment, trl_rectangle *window) {
    uint32_t outputs = 0;
    *window = (trl_rectangle){.width = c->frame.camera.width};
    for (uint32_t row = 0; row < c->shutter.rows; row++) {
        bool gathers = c->radiance && shutter_weight(&c->shutter, row, moment) > 0;
        bool is_middle = shutter_middle(&c->shutter, row) == moment;
        if (!gathers && !is_middle)
            continue;
        outputs |= gathers ? TRL_OUTPUT_RADIANCE : 0;
        outputs |= is_middle ? c->draw.outputs & ~LIGHT_OUTPUTS : 0;
        if (!window->height)
            window->y = row;
        window->height = row + 1 - window->y;
    }
    return outputs;
}

/* `from` is the row's number in the moment's picture. */
static void gather_row(const capture_state *c, uint32_t moment, uint32_t row,
                       const trl_picture *picture, size_t from) {
    size_t width = picture->width;
    float weight = (float)shutter_weight(&c->shutter, row, moment);
    for (size_t k = 0; k < 3 * width && picture->radiance; k++)
        c->radiance[3 * width * row + k] += weight * picture->radiance[3 * width * from + k];
    if (shutter_middle(&c->shutter, row) != moment)
        return;
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++) {
        picture_output output = picture_output_at(k);
        size_t row_bytes = width * output.pixel_bytes;
        if (c->outputs[k] && !(output.flag & LIGHT_OUTPUTS))
            memcpy(c->outputs[k] + row * row_bytes,
                   picture_pixels(picture, output) + from * row_bytes, row_bytes);
    }
}

static trl_status gather_moments(const capture_state *c, trl_picture *figures, trl_error *error) {
    bool has_figures = false;
    for (uint32_t moment = 0; moment < c->shutter.moments; moment++) {
        trl_rectangle window;
        trl_draw draw = c->draw;
        draw.outputs = find_rows(c, moment, &window);
        if (!window.height)
            continue;
        double seconds = shutter_time(&c->shutter, moment);
        const trl_picture *picture;
        TRY(draw_at(c, seconds - c->draw.interval, seconds, window, draw, &picture, error));
        for (uint32_t k = 0; k < window.height; k++)
            gather_row(c, moment, window.y + k, picture, k);
        if (seconds <= 0 || !has_figures)
            *figures = *picture;
        has_figures = true;
    }
    return TRL_OK;
}

static trl_status finish_picture(const capture_state *c, trl_picture *picture, trl_error *error) {
    picture->height = c->frame.camera.height;
    picture->moments = c->shutter.moments;
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++) {
        picture_output output = picture_output_at(k);
        picture_set_pixels(picture, output, c->draw.outputs & output.flag ? c->outputs[k] : NULL);
    }
    if (!c->levels)
        return TRL_OK;
    picture->levels = c->levels;
    picture->channels = sensor_channels(&c->sensor);
    picture->bits = sensor_bits(&c->sensor);
    levels_desc desc = {&c->sensor,        &c->frame.camera, c->radiance, picture->exposure,
                        c->capture.number, c->levels,        c->colour};
    trl_world *world = c->renderer->world;
    return levels_find(world_host(world), world_workers(world), &desc, error);
}

trl_status trl_renderer_capture(trl_renderer *r, const trl_frame *frame, const trl_draw *draw,
                                const trl_capture *capture, const trl_picture **picture,
                                trl_error *error) {
    capture_state c = {.renderer = r};
    TRY(check_can_render(r, error));
    TRY(read_request(&c, frame, draw, capture, error));
    TRY(take_memory(&c, error));
    TRY(count_moments(&c, error));
    TRY(gather_moments(&c, &r->captured.picture, error));
    trl_frame unused;
    TRY(move_to(&c, 0, &unused, error));
    TRY(finish_picture(&c, &r->captured.picture, error));
    *picture = &r->captured.picture;
    return TRL_OK;
}
