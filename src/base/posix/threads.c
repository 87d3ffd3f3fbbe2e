/* Threads, locks and the clock on POSIX, with Linux's calls for affinity and priority. */
#include "base/native.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <string.h>
#include <time.h>

/* A zeroed mutex, condition or once is ready because Linux's static initialisers are all zeros. */
ASSERT_FITS(pthread_t, system_thread);
ASSERT_FITS(pthread_mutex_t, system_mutex);
ASSERT_FITS(pthread_cond_t, system_condition);
ASSERT_FITS(pthread_rwlock_t, system_rw_lock);
ASSERT_FITS(sem_t, system_semaphore);
ASSERT_FITS(pthread_once_t, system_once);

/* ---- Threads ---- */

static void *thread_main(void *argument) {
    const system_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(system_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    pthread_t id;
    if (pthread_create(&id, NULL, thread_main, thread) != 0)
        return false;
    memcpy(thread->opaque, &id, sizeof id);
    return true;
}

/* A thread begins with the signal mask of the one that starts it. */
bool thread_start_without_signals(system_thread *thread, void (*run)(void *argument),
                                  void *argument) {
    sigset_t blocked;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    bool started = thread_start(thread, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

void thread_join(system_thread *thread) {
    pthread_t id;
    memcpy(&id, thread->opaque, sizeof id);
    pthread_join(id, NULL);
}

void thread_set_worker_priority(void) {
    if (sched_getscheduler(0) == SCHED_OTHER)
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

uint32_t processor_count(void) {
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) != 0)
        return 1;
    return (uint32_t)CPU_COUNT(&usable);
}

void call_around_forks(void (*before)(void), void (*after_in_parent)(void),
                       void (*after_in_child)(void)) {
    pthread_atfork(before, after_in_parent, after_in_child);
}

/* ---- Locks ---- */

void mutex_lock(system_mutex *mutex) {
    pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void mutex_unlock(system_mutex *mutex) {
    pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

void mutex_destroy(system_mutex *mutex) {
    pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void condition_wait(system_condition *condition, system_mutex *mutex) {
    pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void condition_wake_one(system_condition *condition) {
    pthread_cond_signal((pthread_cond_t *)condition);
}

void condition_wake_all(system_condition *condition) {
    pthread_cond_broadcast((pthread_cond_t *)condition);
}

void condition_destroy(system_condition *condition) {
    pthread_cond_destroy((pthread_cond_t *)condition);
}

void rw_lock_init(system_rw_lock *lock) {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    pthread_rwlock_init((pthread_rwlock_t *)lock, &attributes);
    pthread_rwlockattr_destroy(&attributes);
}

void rw_lock_begin_read(system_rw_lock *lock) {
    pthread_rwlock_rdlock((pthread_rwlock_t *)lock);
}

void rw_lock_end_read(system_rw_lock *lock) {
    pthread_rwlock_unlock((pthread_rwlock_t *)lock);
}

void rw_lock_begin_write(system_rw_lock *lock) {
    pthread_rwlock_wrlock((pthread_rwlock_t *)lock);
}

void rw_lock_end_write(system_rw_lock *lock) {
    pthread_rwlock_unlock((pthread_rwlock_t *)lock);
}

void rw_lock_destroy(system_rw_lock *lock) {
    pthread_rwlock_destroy((pthread_rwlock_t *)lock);
}

void semaphore_init(system_semaphore *semaphore) {
    sem_init((sem_t *)semaphore, 0, 0);
}

void semaphore_post(system_semaphore *semaphore) {
    sem_post((sem_t *)semaphore);
}

void semaphore_wait(system_semaphore *semaphore) {
    while (sem_wait((sem_t *)semaphore) != 0) {
        /* A signal ended the wait. */
    }
}

void semaphore_destroy(system_semaphore *semaphore) {
    sem_destroy((sem_t *)semaphore);
}

void run_once(system_once *once, void (*run)(void)) {
    pthread_once((pthread_once_t *)once, run);
}

/* ---- The clock ---- */

double clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void sleep_ms(double milliseconds) {
    if (!(milliseconds > 0))
        return;
    struct timespec span = {.tv_sec = (time_t)(milliseconds / 1e3)};
    span.tv_nsec = (long)((milliseconds - (double)span.tv_sec * 1e3) * 1e6);
    nanosleep(&span, NULL);
}
