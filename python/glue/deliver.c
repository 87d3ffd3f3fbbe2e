/* Copying pictures out of the renderer's memory, into arrays that are the user's to keep. */
#include "glue/glue.h"

#include "base/picture_outputs.h"
#include "world/drawing.h"

#define PIXELS_PER_JOB 65536

typedef struct delivery {
    job work;
    job_pool *workers;
    const trl_picture *const *pictures;
    size_t picture_count;
    size_t pixels; /* in each */
    size_t array_count;
    const trl_py_array *arrays;
} delivery;

/* Four pixels at a time make three whole words. */
static void drop_alpha(const uint8_t *from, size_t count, uint8_t *to) {
    size_t k = 0;
    for (; k + 4 <= count; k += 4) {
        uint32_t in[4];
        memcpy(in, from + 4 * k, sizeof in);
        const uint32_t out[3] = {(in[0] & 0xffffff) | in[1] << 24,
                                 (in[1] >> 8 & 0xffff) | in[2] << 16,
                                 (in[2] >> 16 & 0xff) | in[3] << 8};
        memcpy(to + 3 * k, out, sizeof out);
    }
    for (; k < count; k++)
        memcpy(to + 3 * k, from + 4 * k, 3);
}

/* `count` pixels from pixel `from` of a picture go to pixel `to` of the array. */
static void copy_pixels(const trl_picture *picture, size_t from, size_t count, trl_py_array array,
                        size_t to) {
    picture_output output = picture_output_of(array.output);
    size_t size = output.pixel_bytes;
    const uint8_t *pixels = picture_pixels(picture, output) + from * size;
    if (array.output == TRL_OUTPUT_COLOUR) {
        drop_alpha(pixels, count, (uint8_t *)array.memory + 3 * to);
    } else if (array.output == TRL_OUTPUT_CLASSES) {
        for (size_t k = 0; k < count; k++)
            ((uint16_t *)array.memory)[to + k] = (uint16_t)picture->classes[from + k];
    } else {
        memcpy((uint8_t *)array.memory + to * size, pixels, count * size);
    }
}

static trl_status copy_range(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const delivery *d = user;
    for (size_t at = first, size; at < first + count; at += size) {
        size = MIN(first + count - at, d->pixels - at % d->pixels);
        for (size_t k = 0; k < d->array_count; k++)
            copy_pixels(d->pictures[at / d->pixels], at % d->pixels, size, d->arrays[k], at);
    }
    return TRL_OK;
}

static void deliver(job *work) {
    delivery *d = CONTAINER_OF(work, delivery, work);
    if (d->array_count)
        jobs_for(d->workers, d->picture_count * d->pixels, PIXELS_PER_JOB, copy_range, d, NULL);
}

static delivery delivery_of(const trl_world *world, size_t count,
                            const trl_picture *const *pictures, size_t array_count,
                            const trl_py_array *arrays) {
    return (delivery){.workers = world_workers(world),
                      .pictures = pictures,
                      .picture_count = count,
                      .pixels = (size_t)pictures[0]->width * pictures[0]->height,
                      .array_count = array_count,
                      .arrays = arrays};
}

void trl_py_deliver(const trl_world *world, size_t count, const trl_picture *const *pictures,
                    size_t array_count, const trl_py_array *arrays) {
    delivery d = delivery_of(world, count, pictures, array_count, arrays);
    deliver(&d.work);
}

trl_status trl_py_deliver_and_submit(const trl_world *world, const trl_picture *const *picture,
                                     size_t array_count, const trl_py_array *arrays,
                                     trl_renderer *renderer, const trl_frame *frame,
                                     const trl_draw *draw, trl_error *error) {
    delivery d = delivery_of(world, 1, picture, array_count, arrays);
    jobs_submit_first(d.workers, &d.work, deliver);
    trl_status status = trl_renderer_submit(renderer, frame, draw, error);
    jobs_finish(d.workers, &d.work);
    return status;
}
