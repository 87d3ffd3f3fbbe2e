#include "common/console.h"

#include "base/system.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Work that is over sooner than this shows nothing. */
#define FIRST_PROGRESS_MS 500
/* After that a terminal gets a bar, and a log gets a line now and then. */
#define TERMINAL_PROGRESS_MS 100
#define LOG_PROGRESS_MS 5000
#define MAX_SECONDS_LEFT 1e6

#define FULL_BAR "####################"
#define CLEAR_LINE "\r\033[K"

typedef struct console_state {
    system_mutex lock; /* guards the rest, and keeps lines whole */
    bool saw_errors;
    bool task_running;
    bool task_shown; /* some of its progress has been printed */
    double task_started_ms, last_shown_ms;
    double first_fraction; /* what was done before that start */
} console_state;

static console_state console;

static const char *level_name(trl_log_level level) {
    switch (level) {
    case TRL_LOG_NOTE:
        return "note";
    case TRL_LOG_WARNING:
        return "warning";
    default:
        return "error";
    }
}

static void on_log(void *user, trl_log_level level, const char *message) {
    (void)user;
    mutex_lock(&console.lock);
    if (level == TRL_LOG_ERROR)
        console.saw_errors = true;
    fprintf(stderr, "terrella: %s: %s\n", level_name(level), message);
    mutex_unlock(&console.lock);
}

static bool progress_is_due(bool done, bool terminal, double now_ms) {
    if (done)
        return console.task_shown;
    double quiet_ms = now_ms - console.last_shown_ms;
    if (!console.task_shown)
        return quiet_ms > FIRST_PROGRESS_MS;
    return quiet_ms > (terminal ? TERMINAL_PROGRESS_MS : LOG_PROGRESS_MS);
}

/* If the rest goes at the rate seen since the task's first report. */
static int seconds_left(double fraction, double elapsed_ms) {
    double seconds = elapsed_ms / 1000 * (1 - fraction) / (fraction - console.first_fraction);
    return (int)fmin(round(seconds), MAX_SECONDS_LEFT);
}

static void print_progress(const char *task, double fraction, bool terminal, double elapsed_ms) {
    if (terminal) {
        int columns = (int)strlen(FULL_BAR);
        fprintf(stderr, CLEAR_LINE "[%-*.*s] ", columns, (int)(fraction * columns), FULL_BAR);
    }
    fprintf(stderr, "%s%s: %3.0f%%", terminal ? "" : "terrella: ", task, fraction * 100);

    bool done = fraction >= 1;
    if (!done && fraction > console.first_fraction) {
        int left = seconds_left(fraction, elapsed_ms);
        fprintf(stderr, ", %d:%02d left", left / 60, left % 60);
    }
    if (done || !terminal)
        fputc('\n', stderr);
}

static void on_progress(void *user, const char *task, double fraction) {
    (void)user;
    bool terminal = stream_is_terminal(stderr);
    bool done = fraction >= 1;
    mutex_lock(&console.lock);
    double now_ms = clock_ms();
    if (!console.task_running) {
        console.task_started_ms = now_ms;
        console.first_fraction = fraction;
        console.last_shown_ms = now_ms;
        console.task_shown = false;
    }
    console.task_running = !done;
    if (progress_is_due(done, terminal, now_ms)) {
        print_progress(task, fraction, terminal, now_ms - console.task_started_ms);
        console.last_shown_ms = now_ms;
        console.task_shown = true;
    }
    mutex_unlock(&console.lock);
}

const trl_host *console_host(void) {
    static const trl_host host = {
        .struct_size = sizeof host,
        .log = on_log,
        .progress = on_progress,
    };
    return &host;
}

bool console_saw_errors(void) {
    mutex_lock(&console.lock);
    bool saw_errors = console.saw_errors;
    mutex_unlock(&console.lock);
    return saw_errors;
}

trl_status flush_standard_output(trl_error *error) {
    if (fflush(stdout) != 0 || ferror(stdout))
        return FAIL(error, TRL_ERROR_FILE, "cannot write standard output: %s", strerror(errno));
    return TRL_OK;
}
