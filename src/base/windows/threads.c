/* Threads, locks and the clock on Windows. */
#include "base/windows/wide.h"

#include <math.h>
#include <process.h>

/* As on Linux. Windows would give a thread the program's own size, which is often 1 MiB. */
#define STACK_BYTES (8u << 20)

typedef struct counted_condition {
    SRWLOCK lock;
    CONDITION_VARIABLE posted;
    size_t posts;
} counted_condition;

/* Zeroed, all of these are ready, and none needs to be destroyed. */
ASSERT_FITS(HANDLE, system_thread);
ASSERT_FITS(SRWLOCK, system_mutex);
ASSERT_FITS(CONDITION_VARIABLE, system_condition);
ASSERT_FITS(SRWLOCK, system_rw_lock);
ASSERT_FITS(counted_condition, system_semaphore);
ASSERT_FITS(INIT_ONCE, system_once);

/* ---- Threads ---- */

static unsigned WINAPI thread_main(void *argument) {
    const system_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool thread_start(system_thread *thread, void (*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->opaque[0] = _beginthreadex(NULL, STACK_BYTES, thread_main, thread,
                                       STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->opaque[0] != 0;
}

/* Windows runs a console's handlers on a thread of their own. */
bool thread_start_without_signals(system_thread *thread, void (*run)(void *argument),
                                  void *argument) {
    return thread_start(thread, run, argument);
}

void thread_join(system_thread *thread) {
    HANDLE handle = (HANDLE)(uintptr_t)thread->opaque[0];
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void thread_set_worker_priority(void) {
    SetThreadPriorityBoost(GetCurrentThread(), TRUE);
}

bool thread_forbid_sockets_and_programs(void) {
    return false;
}

uint32_t processor_count(void) {
    DWORD_PTR usable;
    DWORD_PTR all;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &usable, &all))
        return 1;
    /* The mask is empty for a process that spans several groups of 64. */
    return usable ? (uint32_t)__builtin_popcountll(usable)
                  : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void call_around_forks(void (*before)(void), void (*after_in_parent)(void),
                       void (*after_in_child)(void)) {
    (void)before;
    (void)after_in_parent;
    (void)after_in_child;
}

/* ---- Locks ---- */

void mutex_lock(system_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_unlock(system_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void mutex_destroy(system_mutex *mutex) {
    (void)mutex;
}

void condition_wait(system_condition *condition, system_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void condition_wake_one(system_condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_wake_all(system_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_destroy(system_condition *condition) {
    (void)condition;
}

void rw_lock_init(system_rw_lock *lock) {
    InitializeSRWLock((SRWLOCK *)lock);
}

void rw_lock_begin_read(system_rw_lock *lock) {
    AcquireSRWLockShared((SRWLOCK *)lock);
}

void rw_lock_end_read(system_rw_lock *lock) {
    ReleaseSRWLockShared((SRWLOCK *)lock);
}

void rw_lock_begin_write(system_rw_lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void rw_lock_end_write(system_rw_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void rw_lock_destroy(system_rw_lock *lock) {
    (void)lock;
}

/* Making one of Windows' own semaphores could fail. */
void semaphore_init(system_semaphore *semaphore) {
    *semaphore = (system_semaphore){0};
}

void semaphore_post(system_semaphore *semaphore) {
    counted_condition *own = (counted_condition *)semaphore;
    AcquireSRWLockExclusive(&own->lock);
    own->posts++;
    WakeConditionVariable(&own->posted);
    ReleaseSRWLockExclusive(&own->lock);
}

void semaphore_wait(system_semaphore *semaphore) {
    counted_condition *own = (counted_condition *)semaphore;
    AcquireSRWLockExclusive(&own->lock);
    while (own->posts == 0)
        SleepConditionVariableSRW(&own->posted, &own->lock, INFINITE, 0);
    own->posts--;
    ReleaseSRWLockExclusive(&own->lock);
}

void semaphore_destroy(system_semaphore *semaphore) {
    (void)semaphore;
}

void run_once(system_once *once, void (*run)(void)) {
    BOOL is_first = FALSE;
    InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL);
    if (!is_first)
        return;
    run();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

/* ---- The clock ---- */

double clock_ms(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart * 1e3 / (double)ticks_per_second.QuadPart;
}

void sleep_ms(double milliseconds) {
    if (milliseconds > 0)
        Sleep((DWORD)ceil(milliseconds));
}
