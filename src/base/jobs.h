/* Worker threads, started when the first job arrives, or borrowed from the host. Jobs start in the
 * order they came, unless they say otherwise. */
#ifndef BASE_JOBS_H
#define BASE_JOBS_H

#include "base/host.h"
#include "base/list.h"

#include <stdatomic.h>

typedef struct job_pool job_pool;

/* Embedded in whatever the job works on. Zeroed, it counts as done. */
typedef struct job {
    list link;
    void (*run)(struct job *self);
    atomic_bool busy;
    bool awaited;
} job;

trl_status jobs_create(const trl_host *host, uint32_t threads, job_pool **pool, trl_error *error);

/* Every job must be done or cancelled. */
void jobs_destroy(job_pool *pool);

uint32_t jobs_threads(const job_pool *pool);

/* If no thread is to be had, the job runs before this returns. */
void jobs_submit(job_pool *pool, job *work, void (*run)(job *self));

/* The same, but it passes those that have not started. */
void jobs_submit_first(job_pool *pool, job *work, void (*run)(job *self));

/* jobs_submit for many, at the cost of one system call: gather them in a list, which submitting
 * empties. */
void jobs_gather(list *gathered, job *work, void (*run)(job *self));
void jobs_submit_all(job_pool *pool, list *gathered);

/* For jobs that a thread is about to wait for: they pass the rest, and their workers wake at once.
 */
void jobs_submit_all_first(job_pool *pool, list *gathered);

static inline bool job_done(const job *work) {
    return !atomic_load_explicit(&work->busy, memory_order_acquire);
}

void jobs_wait(job_pool *pool, job *work);

/* As jobs_wait, but runs the job here if it has not started, which is sooner than a worker wakes.
 */
void jobs_finish(job_pool *pool, job *work);

/* Takes a job back if it has not started, and says whether it did. Never waits for a job. */
bool jobs_recall(job_pool *pool, job *work);

/* Afterwards the job has either finished or will never start. */
void jobs_cancel(job_pool *pool, job *work);

typedef trl_status (*range_task)(void *user, size_t first, size_t count, trl_error *error);

/* Runs `task` over 0 to `count` in pieces of `grain`, on this thread and on workers as they come
 * free. Of several failures it reports the one with the lowest index. */
trl_status jobs_for(job_pool *pool, size_t count, size_t grain, range_task task, void *user,
                    trl_error *error);

#endif
