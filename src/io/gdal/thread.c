#include "io/gdal/thread.h"

#include "base/system.h"
#include "io/gdal/confine.h"

#include <stdlib.h>

/* A call of the host's log or progress, which a job has its caller make. */
typedef struct host_call {
    enum { CALL_NONE, CALL_LOG, CALL_PROGRESS } kind;
    const trl_host *host;
    const char *text;
    trl_log_level level; /* for the log */
    double fraction;     /* for progress */
} host_call;

/* The thread and its caller take turns, so these fields need no lock. */
typedef struct gdal_thread {
    system_thread handle;
    system_semaphore own_turn, callers_turn;
    bool allow_network, confined;

    gdal_job *job; /* NULL ends the thread */
    void *user;
    trl_error *error;
    trl_status status;
    host_call wanted_call; /* CALL_NONE on the caller's turn means that the job is done */

    struct gdal_thread *next_idle;
} gdal_thread;

/* One for the process, as GDAL is. */
static struct {
    system_mutex lock;
    gdal_thread *idle_offline, *idle_online;
    size_t holders;
} pool;

/* NULL on any thread but ours. */
static _Thread_local gdal_thread *current;

static void yield_to_caller(gdal_thread *thread) {
    semaphore_post(&thread->callers_turn);
    semaphore_wait(&thread->own_turn);
}

static void yield_to_thread(gdal_thread *thread) {
    semaphore_post(&thread->own_turn);
    semaphore_wait(&thread->callers_turn);
}

static void serve_jobs(void *argument) {
    gdal_thread *thread = argument;
    current = thread;
    plain_locale held = locale_enter();
    gdal_silence_hdf5();
    /* Otherwise the rest of a truncated JPEG is grey. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    /* Otherwise the vertical system of a GeoTIFF 1.0 file is dropped. */
    gdal.CPLSetThreadLocalConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
    thread->confined = gdal_confine_begin(thread->allow_network);

    semaphore_wait(&thread->own_turn);
    while (thread->job) {
        gdal_scope scope;
        gdal_enter(&scope);
        thread->status = thread->job(thread->user, &scope, thread->error);
        gdal_leave();
        yield_to_caller(thread);
    }
    gdal_confine_end(thread->allow_network);
    locale_leave(held);
}

static void free_thread(gdal_thread *thread) {
    semaphore_destroy(&thread->own_turn);
    semaphore_destroy(&thread->callers_turn);
    free(thread);
}

/* It outlives any one host, so its memory is the C library's. */
static gdal_thread *start_thread(bool allow_network) {
    gdal_thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        return NULL;
    thread->allow_network = allow_network;
    semaphore_init(&thread->own_turn);
    semaphore_init(&thread->callers_turn);
    /* The host's signal handlers must not run where they would be confined. */
    if (thread_start_without_signals(&thread->handle, serve_jobs, thread))
        return thread;
    free_thread(thread);
    return NULL;
}

static void end_threads(gdal_thread *idle) {
    while (idle) {
        gdal_thread *thread = idle;
        idle = thread->next_idle;
        thread->job = NULL;
        semaphore_post(&thread->own_turn);
        thread_join(&thread->handle);
        free_thread(thread);
    }
}

static void lock_pool(void) {
    mutex_lock(&pool.lock);
}

static void unlock_pool(void) {
    mutex_unlock(&pool.lock);
}

static gdal_thread **idle_list(bool allow_network) {
    return allow_network ? &pool.idle_online : &pool.idle_offline;
}

/* NULL if none is idle and none can be started. */
static gdal_thread *borrow_thread(bool allow_network) {
    gdal_thread **idle = idle_list(allow_network);
    lock_pool();
    gdal_thread *thread = *idle;
    if (thread)
        *idle = thread->next_idle;
    unlock_pool();
    return thread ? thread : start_thread(allow_network);
}

static void return_thread(gdal_thread *thread) {
    gdal_thread **idle = idle_list(thread->allow_network);
    lock_pool();
    thread->next_idle = *idle;
    *idle = thread;
    unlock_pool();
}

/* A forked child has none of its parent's threads. */
static void reset_pool_in_child(void) {
    pool.idle_offline = NULL;
    pool.idle_online = NULL;
    unlock_pool();
}

static void watch_forks(void) {
    call_around_forks(lock_pool, unlock_pool, reset_pool_in_child);
}

void gdal_threads_hold(void) {
    static system_once watching;
    run_once(&watching, watch_forks);
    lock_pool();
    pool.holders++;
    unlock_pool();
}

void gdal_threads_let_go(void) {
    gdal_thread *offline = NULL;
    gdal_thread *online = NULL;
    lock_pool();
    pool.holders--;
    if (pool.holders == 0) {
        offline = pool.idle_offline;
        online = pool.idle_online;
        pool.idle_offline = NULL;
        pool.idle_online = NULL;
    }
    unlock_pool();
    end_threads(offline);
    end_threads(online);
}

static void call_host(const host_call *call) {
    if (call->kind == CALL_PROGRESS)
        host_progress(call->host, call->text, call->fraction);
    else
        host_log(call->host, call->level, "%s", call->text);
}

static trl_status run_on(gdal_thread *thread, gdal_job *job, void *user, trl_error *error) {
    thread->job = job;
    thread->user = user;
    thread->error = error;
    for (;;) {
        thread->wanted_call.kind = CALL_NONE;
        yield_to_thread(thread);
        if (thread->wanted_call.kind == CALL_NONE)
            return thread->status;
        call_host(&thread->wanted_call);
    }
}

trl_status gdal_run(bool allow_network, gdal_job *job, void *user, trl_error *error) {
    gdal_threads_hold();
    gdal_thread *thread = borrow_thread(allow_network);
    trl_status status;
    if (thread) {
        status = run_on(thread, job, user, error);
        return_thread(thread);
    } else {
        status = FAIL(error, TRL_ERROR_MEMORY, "no thread could be started");
    }
    gdal_threads_let_go();
    return status;
}

bool gdal_job_is_confined(void) {
    return current && current->confined;
}

static void call_host_outside_job(host_call call) {
    if (current) {
        current->wanted_call = call;
        yield_to_caller(current);
    } else {
        call_host(&call);
    }
}

static void *forward_reallocate(void *user, void *block, size_t size) {
    const trl_host *outer = user;
    return outer->reallocate(outer->user, block, size);
}

static void forward_log(void *user, trl_log_level level, const char *message) {
    call_host_outside_job(
        (host_call){.kind = CALL_LOG, .host = user, .text = message, .level = level});
}

static void forward_progress(void *user, const char *task, double fraction) {
    call_host_outside_job(
        (host_call){.kind = CALL_PROGRESS, .host = user, .text = task, .fraction = fraction});
}

trl_host gdal_job_host(const trl_host *outer) {
    return (trl_host){.struct_size = sizeof(trl_host),
                      .user = (void *)outer,
                      .reallocate = outer->reallocate ? forward_reallocate : NULL,
                      .log = forward_log,
                      .progress = forward_progress};
}
