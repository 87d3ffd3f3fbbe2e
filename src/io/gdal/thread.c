#include "io/gdal/thread.h"

#include "io/common/files.h"
#include "io/gdal/confine.h"

#include <semaphore.h>
#include <signal.h>
#include <string.h>

/* A call of the host's log, or with no `text` nothing. */
typedef struct errand {
    const trl_host *host;
    const char *text;
    trl_log_level level;
    const double *fraction; /* if set, it is a call of progress instead */
} errand;

/* The thread and its caller take turns, so these fields need no lock. */
typedef struct gdal_thread {
    pthread_t id;
    sem_t own_turn, callers_turn;
    bool allow_network, confined;
    gdal_job *job; /* NULL ends the thread */
    void *user;
    trl_error *error;
    trl_status status;
    errand errand;
    struct gdal_thread *next;
} gdal_thread;

/* One for the process, as GDAL is. */
static struct {
    pthread_mutex_t lock;
    gdal_thread *idle[2]; /* by allow_network */
    size_t holders;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local gdal_thread *current;

static void take_turn(sem_t *turn) {
    while (sem_wait(turn) != 0) {
    }
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write,
                                   void *write_user, void *user) {
    (void)options, (void)progress, (void)progress_user, (void)write, (void)write_user, (void)user;
    gdal.CPLError(CE_Failure, CPLE_AppDefined, "%s was not fetched", url);
    CPLHTTPResult *result = gdal.CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    return result;
}

static void prepare(gdal_thread *t) {
    gdal_silence_hdf5();
    gdal.CPLSetThreadLocalConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
    /* Otherwise the rest of a truncated JPEG is grey. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    if (t->allow_network) {
        /* Otherwise a server that has fallen silent is waited for without end. */
        static const char *const patience[] = {"GDAL_HTTP_CONNECTTIMEOUT",
                                               "GDAL_HTTP_LOW_SPEED_TIME"};
        for (size_t k = 0; k < COUNT_OF(patience); k++)
            if (!gdal.CPLGetConfigOption(patience[k], NULL))
                gdal.CPLSetThreadLocalConfigOption(patience[k], "60");
        return;
    }
    /* GDAL's workers are shared with the host, and any that began here would be confined. */
    gdal.CPLSetThreadLocalConfigOption("GDAL_NUM_THREADS", "1");
    /* These refuse at once, and keep GDAL from remembering a URL as one that is not there. */
    gdal.CPLSetThreadLocalConfigOption("CPL_VSIL_CURL_ALLOWED_FILENAME", "none");
    gdal.CPLHTTPPushFetchCallback(refuse_fetch, NULL);
    t->confined = confine_thread();
}

static void *serve(void *argument) {
    gdal_thread *t = current = argument;
    plain_locale held = locale_enter();
    prepare(t);
    for (take_turn(&t->own_turn); t->job; take_turn(&t->own_turn)) {
        gdal_scope scope;
        gdal_enter(&scope);
        t->status = t->job(t->user, &scope, t->error);
        gdal_leave();
        sem_post(&t->callers_turn);
    }
    if (!t->allow_network)
        gdal.CPLHTTPPopFetchCallback();
    locale_leave(held);
    return NULL;
}

/* It outlives any one host, so its memory is the C library's. */
static gdal_thread *start_thread(bool allow_network) {
    gdal_thread *t = calloc(1, sizeof *t);
    if (!t)
        return NULL;
    t->allow_network = allow_network;
    sem_init(&t->own_turn, 0, 0), sem_init(&t->callers_turn, 0, 0);
    /* The host's signal handlers must not run on it, other than for its own faults. */
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV), sigdelset(&blocked, SIGBUS), sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int failed = pthread_create(&t->id, NULL, serve, t);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed)
        free(t);
    return failed ? NULL : t;
}

static void lock_pool(void) {
    pthread_mutex_lock(&pool.lock);
}

static void unlock_pool(void) {
    pthread_mutex_unlock(&pool.lock);
}

/* A forked child has none of its parent's threads. */
static void forget_threads(void) {
    pool.idle[false] = pool.idle[true] = NULL;
    unlock_pool();
}

static void watch_forks(void) {
    pthread_atfork(lock_pool, unlock_pool, forget_threads);
}

void gdal_threads_hold(void) {
    static pthread_once_t watching = PTHREAD_ONCE_INIT;
    pthread_once(&watching, watch_forks);
    lock_pool();
    pool.holders++;
    unlock_pool();
}

void gdal_threads_let_go(void) {
    gdal_thread *ending[2] = {NULL, NULL};
    lock_pool();
    if (--pool.holders == 0) {
        memcpy(ending, pool.idle, sizeof ending);
        pool.idle[false] = pool.idle[true] = NULL;
    }
    unlock_pool();
    for (size_t k = 0; k < COUNT_OF(ending); k++)
        for (gdal_thread *t; (t = ending[k]); free(t)) {
            ending[k] = t->next;
            t->job = NULL;
            sem_post(&t->own_turn);
            pthread_join(t->id, NULL);
        }
}

static void run_errand(const errand *e) {
    if (e->fraction)
        host_progress(e->host, e->text, *e->fraction);
    else
        host_log(e->host, e->level, "%s", e->text);
}

static trl_status run_on(gdal_thread *t, gdal_job *job, void *user, trl_error *error) {
    t->job = job, t->user = user, t->error = error;
    for (;;) {
        t->errand.text = NULL;
        sem_post(&t->own_turn);
        take_turn(&t->callers_turn);
        if (!t->errand.text)
            return t->status;
        run_errand(&t->errand);
    }
}

trl_status gdal_run(bool allow_network, gdal_job *job, void *user, trl_error *error) {
    gdal_threads_hold();
    lock_pool();
    gdal_thread *t = pool.idle[allow_network];
    if (t)
        pool.idle[allow_network] = t->next;
    unlock_pool();
    t = t ? t : start_thread(allow_network);
    trl_status status = t ? run_on(t, job, user, error)
                          : FAIL(error, TRL_ERROR_MEMORY, "no thread could be started");
    if (t) {
        lock_pool();
        t->next = pool.idle[allow_network];
        pool.idle[allow_network] = t;
        unlock_pool();
    }
    gdal_threads_let_go();
    return status;
}

bool gdal_job_is_confined(void) {
    return current && current->confined;
}

static void send_errand(errand e) {
    if (!current) {
        run_errand(&e);
        return;
    }
    current->errand = e;
    sem_post(&current->callers_turn);
    take_turn(&current->own_turn);
}

static void *forward_reallocate(void *user, void *block, size_t size) {
    const trl_host *outer = user;
    return outer->reallocate(outer->user, block, size);
}

static void forward_log(void *user, trl_log_level level, const char *message) {
    send_errand((errand){user, message, level, NULL});
}

static void forward_progress(void *user, const char *task, double fraction) {
    send_errand((errand){user, task, .fraction = &fraction});
}

trl_host gdal_job_host(const trl_host *outer) {
    return (trl_host){.struct_size = sizeof(trl_host),
                      .user = (void *)outer,
                      .reallocate = outer->reallocate ? forward_reallocate : NULL,
                      .log = forward_log,
                      .progress = forward_progress};
}
