/* Notes, warnings and progress, all on standard error. */
#include "common/cli.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

typedef struct console {
    pthread_mutex_t lock;
    bool saw_errors, running, shown;
    double started, last_shown;
} console;

static console state = {.lock = PTHREAD_MUTEX_INITIALIZER};

double seconds_now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

static void print_log(void *user, trl_log_level level, const char *message) {
    console *c = user;
    pthread_mutex_lock(&c->lock);
    c->saw_errors |= level == TRL_LOG_ERROR;
    fprintf(stderr, "terrella: %s: %s\n",
            level == TRL_LOG_NOTE      ? "note"
            : level == TRL_LOG_WARNING ? "warning"
                                       : "error",
            message);
    pthread_mutex_unlock(&c->lock);
}

/* Work that is over within half a second shows nothing. A terminal gets a bar; a log, a line now
 * and then. */
static void print_progress(void *user, const char *task, double fraction) {
    console *c = user;
    bool terminal = isatty(STDERR_FILENO), done = fraction >= 1;
    pthread_mutex_lock(&c->lock);
    double now = seconds_now();
    if (!c->running)
        c->started = c->last_shown = now, c->shown = false;
    c->running = !done;
    if (done ? c->shown : now - c->last_shown > (!c->shown ? 0.5 : terminal ? 0.1 : 5)) {
        int left =
            fraction > 0 ? (int)fmin((now - c->started) * (1 - fraction) / fraction + 0.5, 1e6) : 0;
        if (terminal)
            fprintf(stderr, "\r\033[K[%-20.*s] ", (int)(fraction * 20), "####################");
        fprintf(stderr, "%s%s: %3.0f%%", terminal ? "" : "terrella: ", task, fraction * 100);
        if (!done)
            fprintf(stderr, ", %d:%02d left", left / 60, left % 60);
        if (done || !terminal)
            fputc('\n', stderr);
        c->last_shown = now, c->shown = true;
    }
    pthread_mutex_unlock(&c->lock);
}

const trl_host *console_host(void) {
    static const trl_host host = {
        .struct_size = sizeof host, .user = &state, .log = print_log, .progress = print_progress};
    return &host;
}

bool console_saw_errors(void) {
    return state.saw_errors;
}

trl_status finish_output(trl_error *error) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return TRL_OK;
    return set_error(error, TRL_ERROR_FILE, "cannot write standard output: %s", strerror(errno));
}
