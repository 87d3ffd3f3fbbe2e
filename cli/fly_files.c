#include "fly.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_WRITERS 16

/* The pattern is the user's, so it is never handed to printf. */
static trl_status expand(const char *pattern, size_t frame, char *name, trl_error *error) {
    size_t size = 0, numbers = 0;
    const char *c = pattern;
    for (; *c && size < NAME_SIZE - 128; c++) {
        size_t digits = *c == '%' && c[1] == '0' ? strspn(c + 1, "0123456789") : 0;
        if (*c == '%' && digits <= 3 && c[1 + digits] == 'd') {
            size += (size_t)snprintf(name + size, 128, "%0*zu",
                                     digits ? (int)strtol(c + 1, NULL, 10) : 1, frame);
            c += digits + 1, numbers++;
        } else {
            name[size++] = *c;
            c += *c == '%' && c[1] == '%';
        }
    }
    name[size] = 0;
    if (*c)
        return usage_error(error, "the name %.60s... is too long", pattern);
    return numbers == 1
               ? TRL_OK
               : usage_error(error, "%s needs one %%d or %%05d, for the frame's number", pattern);
}

trl_status name_files(const output_names *patterns, size_t frame, frame_files *files,
                      trl_error *error) {
    files->names = *patterns;
    const char **names[OUTPUT_COUNT] = {&files->names.image, &files->names.depth, &files->names.ids,
                                        &files->names.radiance, &files->names.stats};
    for (int k = 0; k < OUTPUT_COUNT; k++) {
        files->text[k][0] = 0;
        if (!*names[k])
            continue;
        TRY(expand(*names[k], frame, files->text[k], error));
        *names[k] = files->text[k];
    }
    return TRL_OK;
}

/* A file appears whole or not at all, so one that is there is done. */
bool files_exist(const frame_files *files) {
    for (int k = 0; k < OUTPUT_COUNT; k++)
        if (files->text[k][0] && access(files->text[k], F_OK) != 0)
            return false;
    return true;
}

/* A folder that cannot be made shows as an error when its file is written. */
void make_folders(frame_files *files) {
    for (int k = 0; k < OUTPUT_COUNT; k++)
        for (char *slash = files->text[k]; *slash && (slash = strchr(slash + 1, '/'));
             *slash = '/') {
            *slash = 0;
            mkdir(files->text[k], 0777);
        }
}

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
