/* Threads that write frames while later ones are drawn. */
#include "commands/frame_files.h"

#include <pthread.h>

#define MOST_WRITERS 16

typedef struct parcel {
    size_t frame;
    trl_picture picture;
    trl_camera camera;
    char device[256];
    uint32_t planes[];
} parcel;

struct writers {
    output_names patterns;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    parcel *waiting;
    bool stopping;
    trl_error error;
    unsigned count;
    pthread_t threads[MOST_WRITERS];
};

static void *write_parcels(void *argument) {
    writers *w = argument;
    pthread_mutex_lock(&w->lock);
    while (w->waiting || !w->stopping) {
        parcel *p = w->waiting;
        if (!p) {
            pthread_cond_wait(&w->changed, &w->lock);
            continue;
        }
        w->waiting = NULL;
        pthread_cond_broadcast(&w->changed);
        pthread_mutex_unlock(&w->lock);
        frame_files files;
        trl_error error;
        trl_status status = name_files(&w->patterns, p->frame, &files, &error);
        if (status == TRL_OK) {
            make_folders(&files);
            status = write_outputs(&files.names, &p->picture, &p->camera, &error);
        }
        free(p);
        pthread_mutex_lock(&w->lock);
        if (status != TRL_OK && w->error.status == TRL_OK)
            w->error = error;
    }
    pthread_mutex_unlock(&w->lock);
    return NULL;
}

trl_status writers_start(const output_names *patterns, unsigned threads, writers **started,
                         trl_error *error) {
    writers *w = *started = calloc(1, sizeof *w);
    if (!w)
        return out_of_memory(error);
    *w = (writers){.patterns = *patterns,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
    while (w->count < threads && w->count < MOST_WRITERS &&
           pthread_create(&w->threads[w->count], NULL, write_parcels, w) == 0)
        w->count++;
    return w->count ? TRL_OK : set_error(error, TRL_ERROR_MEMORY, "no thread could be started");
}

static const void *carry(uint32_t **next, const void *plane, size_t words) {
    if (!plane)
        return NULL;
    *next += words;
    return memcpy(*next - words, plane, words * sizeof **next);
}

trl_status writers_give(writers *w, size_t frame, const trl_picture *picture,
                        const trl_camera *camera, trl_error *error) {
    size_t pixels = (size_t)picture->width * picture->height,
           words = (picture->colour ? 1u : 0) + (picture->depth ? 1u : 0) +
                   (picture->ids ? 3u : 0) + (picture->radiance ? 3u : 0);
    parcel *p = malloc(sizeof *p + pixels * words * sizeof(uint32_t));
    if (!p)
        return out_of_memory(error);
    *p = (parcel){frame, *picture, *camera, ""};
    uint32_t *next = p->planes;
    snprintf(p->device, sizeof p->device, "%s", picture->device);
    p->picture.device = p->device;
    p->picture.colour = carry(&next, picture->colour, pixels);
    p->picture.depth = carry(&next, picture->depth, pixels);
    p->picture.ids = carry(&next, picture->ids, 3 * pixels);
    p->picture.radiance = carry(&next, picture->radiance, 3 * pixels);
    pthread_mutex_lock(&w->lock);
    while (w->waiting)
        pthread_cond_wait(&w->changed, &w->lock);
    w->waiting = p;
    *error = w->error;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
    return error->status;
}

trl_status writers_stop(writers *w, trl_status status, trl_error *error) {
    if (!w)
        return status;
    pthread_mutex_lock(&w->lock);
    w->stopping = true;
    pthread_cond_broadcast(&w->changed);
    pthread_mutex_unlock(&w->lock);
    for (unsigned k = 0; k < w->count; k++)
        pthread_join(w->threads[k], NULL);
    if (status == TRL_OK && w->error.status != TRL_OK)
        *error = w->error, status = error->status;
    free(w);
    return status;
}
