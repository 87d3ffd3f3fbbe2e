#include "commands/frame_writers.h"

#include "base/system.h"
#include "commands/frame_files.h"

#include <stdlib.h>

#define MAX_WRITERS 16
#define DEVICE_NAME_SIZE 256

/* The renderer's picture lasts only until its next call, so a writer gets a copy. */
typedef struct frame_copy {
    size_t frame;
    picture_origin origin;
    frame_label label;
    trl_picture picture; /* points into the two fields below */
    char device[DEVICE_NAME_SIZE];
    uint32_t words[]; /* the pixels of each output in turn */
} frame_copy;

struct frame_writers {
    output_names patterns;
    system_thread threads[MAX_WRITERS];
    uint32_t thread_count;

    system_mutex lock;        /* guards the rest */
    system_condition changed; /* `queued` or `stopping` */
    frame_copy *queued;       /* room for only one, which bounds the memory */
    bool stopping;
    trl_error first_error;
};

/* Copies an output to *next, and moves that past it. NULL stays NULL. */
static const void *copy_output(uint32_t **next, const void *output, size_t word_count) {
    if (!output)
        return NULL;
    uint32_t *copy = *next;
    memcpy(copy, output, word_count * sizeof *copy);
    *next += word_count;
    return copy;
}

/* One block, to be freed. NULL if out of memory. */
static frame_copy *copy_frame(size_t frame, const trl_picture *picture,
                              const picture_origin *origin) {
    size_t pixels = (size_t)picture->width * picture->height;
    size_t colour_words = picture->colour ? pixels * COLOUR_BYTES / sizeof(uint32_t) : 0;
    size_t depth_words = picture->depth ? pixels * DEPTH_BANDS : 0;
    size_t id_words = picture->ids ? pixels * ID_BANDS : 0;
    size_t radiance_words = picture->radiance ? pixels * RADIANCE_BANDS : 0;
    size_t sunlit_words = picture->sunlit ? pixels * SUNLIT_BANDS : 0;
    size_t normal_words = picture->normals ? pixels * NORMAL_BANDS : 0;
    size_t word_count =
        colour_words + depth_words + id_words + radiance_words + sunlit_words + normal_words;
    frame_copy *copy = malloc(sizeof *copy + word_count * sizeof(uint32_t));
    if (!copy)
        return NULL;

    *copy = (frame_copy){.frame = frame, .origin = *origin, .picture = *picture};
    snprintf(copy->device, sizeof copy->device, "%s", picture->device);
    copy->picture.device = copy->device;
    uint32_t *next = copy->words;
    copy->picture.colour = copy_output(&next, picture->colour, colour_words);
    copy->picture.depth = copy_output(&next, picture->depth, depth_words);
    copy->picture.ids = copy_output(&next, picture->ids, id_words);
    copy->picture.radiance = copy_output(&next, picture->radiance, radiance_words);
    copy->picture.sunlit = copy_output(&next, picture->sunlit, sunlit_words);
    copy->picture.normals = copy_output(&next, picture->normals, normal_words);
    return copy;
}

static trl_status write_frame(const output_names *patterns, const frame_copy *copy,
                              trl_error *error) {
    frame_files files;
    TRY(frame_files_name(patterns, copy->frame, &files, error));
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

static void keep_first_error(frame_writers *writers, const trl_error *error) {
    mutex_lock(&writers->lock);
    if (writers->first_error.status == TRL_OK)
        writers->first_error = *error;
    mutex_unlock(&writers->lock);
}

static void run_writer(void *argument) {
    frame_writers *writers = argument;
    for (frame_copy *copy = take_frame(writers); copy; copy = take_frame(writers)) {
        trl_error error;
        if (write_frame(&writers->patterns, copy, &error) != TRL_OK)
            keep_first_error(writers, &error);
        free(copy);
    }
}

static void free_writers(frame_writers *writers) {
    condition_destroy(&writers->changed);
    mutex_destroy(&writers->lock);
    free(writers);
}

trl_status frame_writers_start(const output_names *patterns, uint32_t threads,
                               frame_writers **started, trl_error *error) {
    frame_writers *writers = calloc(1, sizeof *writers);
    if (!writers)
        return FAIL_MEMORY(error);
    writers->patterns = *patterns;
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

trl_status frame_writers_submit(frame_writers *writers, size_t frame, const trl_picture *picture,
                                const picture_origin *origin, const frame_label *label,
                                trl_error *error) {
    frame_copy *copy = copy_frame(frame, picture, origin);
    if (!copy)
        return FAIL_MEMORY(error);
    copy->label = *label;
    mutex_lock(&writers->lock);
    while (writers->queued)
        condition_wait(&writers->changed, &writers->lock);
    writers->queued = copy;
    condition_wake_all(&writers->changed);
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
