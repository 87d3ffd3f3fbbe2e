#include "base/jobs.h"

#include "base/maths.h"
#include "base/system.h"

#define FEWEST_TO_LEAVE_ONE_FREE 4

struct job_pool {
    trl_host host;
    system_mutex lock;
    system_condition arrived, finished;
    list queue;
    uint32_t wanted, idle;
    uint32_t own_threads; /* to start, if the host lends none */
    uint32_t started;     /* its own threads, or the host's tasks that are out */
    uint32_t asking;      /* of those tasks, how many the host may yet refuse */
    bool stopping;
    system_thread threads[TRL_MAX_THREADS];
};

trl_status jobs_create(const trl_host *host, uint32_t threads, job_pool **pool, trl_error *error) {
    if (threads > TRL_MAX_THREADS)
        return FAIL(error, TRL_ERROR_LIMIT, "%u threads were asked for; the limit is %d", threads,
                    TRL_MAX_THREADS);
    job_pool *made = NEW(host, job_pool, 1);
    *pool = made;
    if (!made)
        return FAIL_MEMORY(error);
    made->host = *host;
    made->wanted = threads ? threads : MIN(processor_count(), TRL_MAX_THREADS);
    /* A busy worker on every processor would hold up the thread that is making a frame. */
    bool leaves_one_free = !threads && made->wanted >= FEWEST_TO_LEAVE_ONE_FREE;
    made->own_threads = made->wanted - leaves_one_free;
    list_clear(&made->queue);
    return TRL_OK;
}

void jobs_destroy(job_pool *pool) {
    if (!pool)
        return;
    mutex_lock(&pool->lock);
    pool->stopping = true;
    condition_wake_all(&pool->arrived);
    while (pool->host.start_task && pool->started)
        condition_wait(&pool->finished, &pool->lock);
    mutex_unlock(&pool->lock);
    for (uint32_t k = 0; k < pool->started; k++)
        thread_join(&pool->threads[k]);
    condition_destroy(&pool->arrived);
    condition_destroy(&pool->finished);
    mutex_destroy(&pool->lock);
    trl_host host = pool->host;
    host_free(&host, pool);
}

uint32_t jobs_threads(const job_pool *pool) {
    return pool->wanted;
}

/* Needs the lock. */
static bool is_queued(const job *work) {
    return work->link.next != NULL;
}

static void unlock_and_wake(job_pool *pool) {
    bool wake = pool->idle && !list_empty(&pool->queue);
    mutex_unlock(&pool->lock);
    if (wake)
        condition_wake_one(&pool->arrived);
}

/* Holds the lock before and after, but not while the job runs. */
static void run_queued(job_pool *pool, job *work) {
    list_remove(&work->link);
    /* Workers wake each other, which keeps system calls off the submitting thread. */
    unlock_and_wake(pool);
    work->run(work);
    mutex_lock(&pool->lock);
    bool awaited = work->awaited;
    atomic_store_explicit(&work->busy, false, memory_order_release);
    if (awaited)
        condition_wake_all(&pool->finished);
}

static void run_all_queued(job_pool *pool) {
    while (!list_empty(&pool->queue))
        run_queued(pool, CONTAINER_OF(pool->queue.next, job, link));
}

static void own_thread(void *argument) {
    job_pool *pool = argument;
    /* A worker that wakes must not take the processor from the thread that is making a frame. */
    thread_set_worker_priority();
    mutex_lock(&pool->lock);
    run_all_queued(pool);
    while (!pool->stopping) {
        pool->idle++;
        condition_wait(&pool->arrived, &pool->lock);
        pool->idle--;
        run_all_queued(pool);
    }
    mutex_unlock(&pool->lock);
}

static void host_task(void *argument) {
    job_pool *pool = argument;
    mutex_lock(&pool->lock);
    run_all_queued(pool);
    pool->started--;
    condition_wake_all(&pool->finished);
    mutex_unlock(&pool->lock);
}

/* Holds the lock before and after. Says whether some task is sure to see the queue as it is. */
static bool borrow_thread(job_pool *pool) {
    if (pool->started == pool->wanted)
        return pool->started > pool->asking;
    pool->started++;
    pool->asking++;
    mutex_unlock(&pool->lock);
    bool lent = pool->host.start_task(pool->host.user, host_task, pool);
    mutex_lock(&pool->lock);
    pool->asking--;
    if (!lent)
        pool->started--;
    return lent;
}

static bool start_threads(job_pool *pool) {
    while (pool->started < pool->own_threads &&
           thread_start(&pool->threads[pool->started], own_thread, pool))
        pool->started++;
    return pool->started > 0;
}

static void prepare(job *work, void (*run)(job *self)) {
    work->run = run;
    work->awaited = false;
    atomic_store_explicit(&work->busy, true, memory_order_relaxed);
}

/* Puts it in front of `before`. Holds the lock before and after. */
static void enqueue(job_pool *pool, job *work, list *before) {
    list_move_last(before, &work->link);
    bool has_worker = pool->host.start_task ? borrow_thread(pool) : start_threads(pool);
    if (!has_worker && is_queued(work))
        run_queued(pool, work);
}

void jobs_submit(job_pool *pool, job *work, void (*run)(job *self)) {
    prepare(work, run);
    mutex_lock(&pool->lock);
    enqueue(pool, work, &pool->queue);
    unlock_and_wake(pool);
}

void jobs_submit_first(job_pool *pool, job *work, void (*run)(job *self)) {
    prepare(work, run);
    mutex_lock(&pool->lock);
    enqueue(pool, work, pool->queue.next);
    unlock_and_wake(pool);
}

void jobs_gather(list *gathered, job *work, void (*run)(job *self)) {
    prepare(work, run);
    list_move_last(gathered, &work->link);
}

void jobs_submit_all(job_pool *pool, list *gathered) {
    if (list_empty(gathered))
        return;
    mutex_lock(&pool->lock);
    while (!list_empty(gathered))
        enqueue(pool, CONTAINER_OF(gathered->next, job, link), &pool->queue);
    unlock_and_wake(pool);
}

void jobs_submit_all_first(job_pool *pool, list *gathered) {
    mutex_lock(&pool->lock);
    size_t count = 0;
    for (; !list_empty(gathered); count++)
        enqueue(pool, CONTAINER_OF(gathered->previous, job, link), pool->queue.next);
    size_t to_wake = MIN(count, pool->idle);
    bool wakes_all = to_wake > pool->idle / 2;
    mutex_unlock(&pool->lock);
    if (wakes_all)
        condition_wake_all(&pool->arrived);
    else if (to_wake)
        condition_wake_one(&pool->arrived);
}

void jobs_wait(job_pool *pool, job *work) {
    if (job_done(work))
        return;
    mutex_lock(&pool->lock);
    /* The host's threads may all be busy, and this may be one of them. */
    if (pool->host.start_task && is_queued(work))
        run_queued(pool, work);
    work->awaited = true;
    while (!job_done(work))
        condition_wait(&pool->finished, &pool->lock);
    mutex_unlock(&pool->lock);
}

bool jobs_recall(job_pool *pool, job *work) {
    if (job_done(work))
        return false;
    mutex_lock(&pool->lock);
    bool queued = is_queued(work);
    if (queued) {
        list_remove(&work->link);
        atomic_store(&work->busy, false);
    }
    mutex_unlock(&pool->lock);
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
    system_mutex lock;
    size_t failed_at;
    trl_error error;
} shared_range;

typedef struct range_helper {
    job work;
    shared_range *range;
} range_helper;

static void drain(shared_range *range) {
    for (;;) {
        size_t first = atomic_fetch_add(&range->next, range->grain);
        if (first >= range->count)
            return;
        size_t count = MIN(range->grain, range->count - first);
        trl_error error;
        if (range->task(range->user, first, count, &error) == TRL_OK)
            continue;
        atomic_store(&range->next, range->count);
        mutex_lock(&range->lock);
        if (first < range->failed_at) {
            range->failed_at = first;
            range->error = error;
        }
        mutex_unlock(&range->lock);
    }
}

static void help(job *work) {
    drain(CONTAINER_OF(work, range_helper, work)->range);
}

trl_status jobs_for(job_pool *pool, size_t count, size_t grain, range_task task, void *user,
                    trl_error *error) {
    if (count <= grain)
        return count ? task(user, 0, count, error) : TRL_OK;
    shared_range range = {
        .task = task, .user = user, .count = count, .grain = grain, .failed_at = SIZE_MAX};
    range_helper helpers[TRL_MAX_THREADS];
    size_t helper_count = MIN(pool->wanted - 1, (count - 1) / grain);
    list gathered;
    list_clear(&gathered);
    for (size_t k = 0; k < helper_count; k++) {
        helpers[k] = (range_helper){.range = &range};
        jobs_gather(&gathered, &helpers[k].work, help);
    }
    jobs_submit_all_first(pool, &gathered);
    drain(&range);
    for (size_t k = 0; k < helper_count; k++)
        jobs_cancel(pool, &helpers[k].work);
    mutex_destroy(&range.lock);
    return range.failed_at == SIZE_MAX ? TRL_OK : error_copy(error, &range.error);
}
