#include "commands/frame_writers.h"

#include "base/picture_outputs.h"
#include "base/system.h"
#include "commands/frame_files.h"

#include <stdlib.h>

#define MAX_WRITERS 16
#define DEVICE_NAME_SIZE 256

/* The renderer's picture lasts only until its next call, so a writer gets a copy. */
typedef struct frame_copy {
    const output_names *patterns;
    picture_origin origin;
    frame_label label;
    trl_picture picture; /* points into the two fields below */
    char device[DEVICE_NAME_SIZE];
    uint32_t words[]; /* the pixels of each output in turn */
} frame_copy;

struct frame_writers {
    system_thread threads[MAX_WRITERS];
    uint32_t thread_count;

    system_mutex lock;        /* guards the rest */
    system_condition changed; /* any of the next three */
    frame_copy *queued;       /* room for only one, which bounds the memory */
    size_t unwritten;         /* frames that are queued or being written */
    bool stopping;
    trl_error first_error;
};

/* One block, to be freed. NULL if out of memory. */
static frame_copy *copy_frame(const trl_picture *picture) {
    size_t pixels = (size_t)picture->width * picture->height;
    size_t level_bytes = picture->levels ? pixels * picture->channels * sizeof(uint16_t) : 0;
    size_t bytes = level_bytes;
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++)
        if (picture_pixels(picture, picture_output_at(k)))
            bytes += pixels * picture_output_at(k).pixel_bytes;
    frame_copy *copy = malloc(sizeof *copy + bytes);
    if (!copy)
        return NULL;

    copy->picture = *picture;
    snprintf(copy->device, sizeof copy->device, "%s", picture->device);
    copy->picture.device = copy->device;
    uint8_t *next = (uint8_t *)copy->words;
    for (size_t k = 0; k < PICTURE_OUTPUT_COUNT; k++) {
        picture_output output = picture_output_at(k);
        const uint8_t *from = picture_pixels(picture, output);
        if (!from)
            continue;
        picture_set_pixels(&copy->picture, output, memcpy(next, from, pixels * output.pixel_bytes));
        next += pixels * output.pixel_bytes;
    }
    if (picture->levels)
        copy->picture.levels = memcpy(next, picture->levels, level_bytes);
    return copy;
}

static trl_status write_frame(const frame_copy *copy, trl_error *error) {
    frame_files files;
    TRY(frame_files_name(copy->patterns, copy->origin.frame, &files, error));
    frame_files_make_folders(&files);
    trl_status status = write_outputs(&files.names, &copy->picture, &copy->origin, error);
    if (status == TRL_OK)
        label_files(&files.names, &copy->label);
    return status;
}

/* Waits for a frame. NULL once the writers are stopping and none is left. */
static frame_copy *take_frame(frame_writers *writers) {
    mutex_lock(&writers->lock);
    while (!writers->queued && !writers->stopping)
        condition_wait(&writers->changed, &writers->lock);
    frame_copy *copy = writers->queued;
    writers->queued = NULL;
    condition_wake_all(&writers->changed);
    mutex_unlock(&writers->lock);
    return copy;
}

static void finish_frame(frame_writers *writers, const trl_error *outcome) {
    mutex_lock(&writers->lock);
    if (writers->first_error.status == TRL_OK)
        writers->first_error = *outcome;
    writers->unwritten--;
    condition_wake_all(&writers->changed);
    mutex_unlock(&writers->lock);
}

static void run_writer(void *argument) {
    frame_writers *writers = argument;
    for (frame_copy *copy = take_frame(writers); copy; copy = take_frame(writers)) {
        trl_error outcome = {0};
        outcome.status = write_frame(copy, &outcome);
        free(copy);
        finish_frame(writers, &outcome);
    }
}

static void free_writers(frame_writers *writers) {
    condition_destroy(&writers->changed);
    mutex_destroy(&writers->lock);
    free(writers);
}

trl_status frame_writers_start(uint32_t threads, frame_writers **started, trl_error *error) {
    frame_writers *writers = calloc(1, sizeof *writers);
    if (!writers)
        return FAIL_MEMORY(error);
    for (uint32_t k = 0; k < threads && k < MAX_WRITERS; k++) {
        if (!thread_start(&writers->threads[k], run_writer, writers))
            break;
        writers->thread_count++;
    }
    if (writers->thread_count == 0) {
        free_writers(writers);
        return FAIL(error, TRL_ERROR_MEMORY, "no thread could be started");
    }
    *started = writers;
    return TRL_OK;
}

trl_status frame_writers_submit(frame_writers *writers, const output_names *patterns,
                                const trl_picture *picture, const picture_origin *origin,
                                const frame_label *label, trl_error *error) {
    frame_copy *copy = copy_frame(picture);
    if (!copy)
        return FAIL_MEMORY(error);
    copy->patterns = patterns;
    copy->origin = *origin;
    copy->label = *label;
    mutex_lock(&writers->lock);
    while (writers->queued)
        condition_wait(&writers->changed, &writers->lock);
    writers->queued = copy;
    writers->unwritten++;
    condition_wake_all(&writers->changed);
    trl_status status = error_copy(error, &writers->first_error);
    mutex_unlock(&writers->lock);
    return status;
}

trl_status frame_writers_wait(frame_writers *writers, trl_error *error) {
    mutex_lock(&writers->lock);
    while (writers->unwritten)
        condition_wait(&writers->changed, &writers->lock);
    trl_status status = error_copy(error, &writers->first_error);
    mutex_unlock(&writers->lock);
    return status;
}

trl_status frame_writers_stop(frame_writers *writers, trl_status status, trl_error *error) {
    mutex_lock(&writers->lock);
    writers->stopping = true;
    condition_wake_all(&writers->changed);
    mutex_unlock(&writers->lock);
    for (uint32_t k = 0; k < writers->thread_count; k++)
        thread_join(&writers->threads[k]);

    if (status == TRL_OK)
        status = error_copy(error, &writers->first_error);
    free_writers(writers);
    return status;
}
