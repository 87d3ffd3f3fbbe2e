#include "base/jobs.h"

#include "base/maths.h"

#include <pthread.h>
#include <sched.h>

struct job_pool {
    trl_host host;
    pthread_mutex_t lock;
    pthread_cond_t arrived, finished;
    list queue;
    uint32_t wanted, idle;
    uint32_t started; /* its own threads, or the host's tasks that are out */
    uint32_t asking;  /* of those tasks, how many the host may yet refuse */
    bool stopping;
    pthread_t threads[TRL_MAX_THREADS];
};

static uint32_t processor_count(void) {
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (uint32_t)CPU_COUNT(&set) : 1;
}

trl_status jobs_create(const trl_host *host, uint32_t threads, job_pool **pool, trl_error *error) {
    if (threads > TRL_MAX_THREADS)
        return FAIL(error, TRL_ERROR_LIMIT, "%u threads were asked for; the limit is %d", threads,
                    TRL_MAX_THREADS);
    job_pool *made = *pool = NEW(host, job_pool, 1);
    if (!made)
        return FAIL_MEMORY(error);
    made->host = *host;
    made->wanted = threads ? threads : MIN(processor_count(), TRL_MAX_THREADS);
    list_clear(&made->queue);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->arrived, NULL);
    pthread_cond_init(&made->finished, NULL);
    return TRL_OK;
}

void jobs_destroy(job_pool *pool) {
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->arrived);
    while (pool->host.start_task && pool->started)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t k = 0; k < pool->started; k++)
        pthread_join(pool->threads[k], NULL);
    pthread_cond_destroy(&pool->arrived);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
    trl_host host = pool->host;
    host_free(&host, pool);
}

uint32_t jobs_threads(const job_pool *pool) {
    return pool->wanted;
}

static void unlock_and_wake(job_pool *pool) {
    bool wake = pool->idle && !list_empty(&pool->queue);
    pthread_mutex_unlock(&pool->lock);
    if (wake)
        pthread_cond_signal(&pool->arrived);
}

/* Holds the lock before and after, but not while the job runs. */
static void run_queued(job_pool *pool, job *work) {
    list_remove(&work->link);
    /* Workers wake each other, which keeps system calls off the submitting thread. */
    unlock_and_wake(pool);
    work->run(work);
    pthread_mutex_lock(&pool->lock);
    bool awaited = work->awaited;
    atomic_store_explicit(&work->busy, false, memory_order_release);
    if (awaited)
        pthread_cond_broadcast(&pool->finished);
}

static void run_all_queued(job_pool *pool) {
    while (!list_empty(&pool->queue))
        run_queued(pool, CONTAINER_OF(pool->queue.next, job, link));
}

static void *own_thread(void *argument) {
    job_pool *pool = argument;
    /* A worker that wakes must not take the processor from the thread that is making a frame. */
    if (sched_getscheduler(0) == SCHED_OTHER)
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    pthread_mutex_lock(&pool->lock);
    for (run_all_queued(pool); !pool->stopping; run_all_queued(pool)) {
        pool->idle++;
        pthread_cond_wait(&pool->arrived, &pool->lock);
        pool->idle--;
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void host_task(void *argument) {
    job_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    run_all_queued(pool);
    pool->started--;
    pthread_cond_broadcast(&pool->finished);
    pthread_mutex_unlock(&pool->lock);
}

/* Holds the lock before and after. Says whether some task is sure to see the queue as it is. */
static bool borrow_thread(job_pool *pool) {
    if (pool->started == pool->wanted)
        return pool->started > pool->asking;
    pool->started++, pool->asking++;
    pthread_mutex_unlock(&pool->lock);
    bool lent = pool->host.start_task(pool->host.user, host_task, pool);
    pthread_mutex_lock(&pool->lock);
    pool->started -= !lent, pool->asking--;
    return lent;
}

static bool start_threads(job_pool *pool) {
    while (pool->started < pool->wanted &&
           pthread_create(&pool->threads[pool->started], NULL, own_thread, pool) == 0)
        pool->started++;
    return pool->started > 0;
}

static void prepare(job *work, void (*run)(job *self)) {
    work->run = run, work->awaited = false;
    atomic_store_explicit(&work->busy, true, memory_order_relaxed);
}

/* Holds the lock before and after. */
static void enqueue(job_pool *pool, job *work) {
    list_move_last(&pool->queue, &work->link);
    if (!(pool->host.start_task ? borrow_thread(pool) : start_threads(pool)) && work->link.next)
        run_queued(pool, work);
}

void jobs_submit(job_pool *pool, job *work, void (*run)(job *self)) {
    prepare(work, run);
    pthread_mutex_lock(&pool->lock);
    enqueue(pool, work);
    unlock_and_wake(pool);
}

void jobs_gather(list *gathered, job *work, void (*run)(job *self)) {
    prepare(work, run);
    list_move_last(gathered, &work->link);
}

void jobs_submit_all(job_pool *pool, list *gathered) {
    if (list_empty(gathered))
        return;
    pthread_mutex_lock(&pool->lock);
    while (!list_empty(gathered))
        enqueue(pool, CONTAINER_OF(gathered->next, job, link));
    unlock_and_wake(pool);
}

void jobs_wait(job_pool *pool, job *work) {
    if (job_done(work))
        return;
    pthread_mutex_lock(&pool->lock);
    /* The host's threads may all be busy, and this may be one of them. */
    if (pool->host.start_task && work->link.next)
        run_queued(pool, work);
    work->awaited = true;
    while (!job_done(work))
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

bool jobs_recall(job_pool *pool, job *work) {
    if (job_done(work))
        return false;
    pthread_mutex_lock(&pool->lock);
    bool queued = work->link.next != NULL;
    if (queued) {
        list_remove(&work->link);
        atomic_store(&work->busy, false);
    }
    pthread_mutex_unlock(&pool->lock);
    return queued;
}

void jobs_finish(job_pool *pool, job *work) {
    if (jobs_recall(pool, work))
        work->run(work);
    else
        jobs_wait(pool, work);
}

void jobs_cancel(job_pool *pool, job *work) {
    if (!jobs_recall(pool, work))
        jobs_wait(pool, work);
}

typedef struct shared_range {
    range_task task;
    void *user;
    size_t count, grain;
    atomic_size_t next;
    pthread_mutex_t lock;
    size_t failed_at;
    trl_error error;
} shared_range;

typedef struct range_helper {
    job work;
    shared_range *range;
} range_helper;

static void drain(shared_range *range) {
    for (size_t first; (first = atomic_fetch_add(&range->next, range->grain)) < range->count;) {
        trl_error error;
        if (range->task(range->user, first, MIN(range->grain, range->count - first), &error) ==
            TRL_OK)
            continue;
        atomic_store(&range->next, range->count);
        pthread_mutex_lock(&range->lock);
        if (first < range->failed_at) {
            range->failed_at = first;
            range->error = error;
        }
        pthread_mutex_unlock(&range->lock);
    }
}

static void help(job *work) {
    drain(CONTAINER_OF(work, range_helper, work)->range);
}

trl_status jobs_for(job_pool *pool, size_t count, size_t grain, range_task task, void *user,
                    trl_error *error) {
    if (count <= grain)
        return count ? task(user, 0, count, error) : TRL_OK;
    shared_range range = {.task = task,
                          .user = user,
                          .count = count,
                          .grain = grain,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .failed_at = SIZE_MAX};
    range_helper helpers[TRL_MAX_THREADS];
    size_t helper_count = MIN(pool->wanted - 1, (count - 1) / grain);
    list gathered;
    list_clear(&gathered);
    for (size_t k = 0; k < helper_count; k++) {
        helpers[k] = (range_helper){.range = &range};
        jobs_gather(&gathered, &helpers[k].work, help);
    }
    jobs_submit_all(pool, &gathered);
    drain(&range);
    for (size_t k = 0; k < helper_count; k++)
        jobs_cancel(pool, &helpers[k].work);
    pthread_mutex_destroy(&range.lock);
    return range.failed_at == SIZE_MAX ? TRL_OK : error_copy(error, &range.error);
}
