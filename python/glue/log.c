/* The library logs from any thread, where Python may not run, so messages wait here. */
#include "glue/glue.h"

#include "base/cache_folder.h"
#include "base/system.h"

#define MOST_WAITING 256 /* later ones are dropped */

static struct {
    system_mutex lock;
    size_t taken, put;
    trl_log_level levels[MOST_WAITING];
    trl_error messages[MOST_WAITING];
} queue;

static void put_log(void *user, trl_log_level level, const char *message) {
    (void)user;
    mutex_lock(&queue.lock);
    if (queue.put - queue.taken < MOST_WAITING) {
        queue.levels[queue.put % MOST_WAITING] = level;
        error_set(&queue.messages[queue.put % MOST_WAITING], TRL_OK, "%s", message);
        queue.put++;
    }
    mutex_unlock(&queue.lock);
}

const trl_host *trl_py_host(void) {
    static const trl_host host = {.struct_size = sizeof host, .log = put_log};
    return &host;
}

bool trl_py_take_log(trl_log_level *level, trl_error *message) {
    mutex_lock(&queue.lock);
    bool any = queue.taken < queue.put;
    if (any) {
        *level = queue.levels[queue.taken % MOST_WAITING];
        *message = queue.messages[queue.taken % MOST_WAITING];
        queue.taken++;
    }
    mutex_unlock(&queue.lock);
    return any;
}

const char *trl_py_cache_folder(char room[PATH_SIZE]) {
    if (!user_cache_folder(room))
        return NULL;
    cache_folder_prune(trl_py_host(), room);
    return room;
}
