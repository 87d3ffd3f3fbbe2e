/* Threads and locks, as every system must give them. */
#include "support/check.h"

#include "base/system.h"

#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 4, TURNS = 500 };

static void run_on_threads(void (*run)(void *argument), void *argument) {
    system_thread threads[THREADS];
    for (int k = 0; k < THREADS; k++)
        assert_true(thread_start(&threads[k], run, argument));
    for (int k = 0; k < THREADS; k++)
        thread_join(&threads[k]);
}

typedef struct relay {
    atomic_int runners;
    system_mutex lock;
    system_condition passed;
    int turn;
    int runner_of_turn[THREADS * TURNS];
} relay;

static void take_turns(void *argument) {
    relay *r = argument;
    int runner = r->runners++;
    for (int k = 0; k < TURNS; k++) {
        mutex_lock(&r->lock);
        while (r->turn % THREADS != runner)
            condition_wait(&r->passed, &r->lock);
        r->runner_of_turn[r->turn++] = runner;
        condition_wake_all(&r->passed);
        mutex_unlock(&r->lock);
    }
}

TEST(threads_take_turns_by_a_zeroed_mutex_and_condition) {
    relay r = {0};
    run_on_threads(take_turns, &r);
    for (int turn = 0; turn < THREADS * TURNS; turn++)
        assert_int_equal(r.runner_of_turn[turn], turn % THREADS);
    condition_destroy(&r.passed);
    mutex_destroy(&r.lock);
}

typedef struct shared_pair {
    system_rw_lock lock;
    int first, second; /* equal, but while a writer is at work */
    atomic_int torn_reads;
} shared_pair;

static void write_and_read(void *argument) {
    shared_pair *pair = argument;
    for (int k = 0; k < TURNS; k++) {
        rw_lock_begin_write(&pair->lock);
        int next = ++pair->first;
        sched_yield();
        pair->second = next;
        rw_lock_end_write(&pair->lock);
        rw_lock_begin_read(&pair->lock);
        pair->torn_reads += pair->first != pair->second;
        rw_lock_end_read(&pair->lock);
    }
}

TEST(a_writer_has_the_lock_to_itself) {
    shared_pair pair = {0};
    rw_lock_init(&pair.lock);
    run_on_threads(write_and_read, &pair);
    rw_lock_destroy(&pair.lock);
    assert_int_equal(pair.second, THREADS * TURNS);
    assert_int_equal(pair.torn_reads, 0);
}

typedef struct first_call {
    system_once once;
    int calls;
    atomic_int threads_that_saw_it;
} first_call;

static first_call first;

static void count_call(void) {
    sched_yield();
    first.calls++;
}

static void call_first(void *argument) {
    (void)argument;
    run_once(&first.once, count_call);
    first.threads_that_saw_it += first.calls == 1;
}

TEST(once_runs_once_and_before_any_caller_goes_on) {
    run_on_threads(call_first, NULL);
    assert_int_equal(first.threads_that_saw_it, THREADS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_take_turns_by_a_zeroed_mutex_and_condition),
        cmocka_unit_test(a_writer_has_the_lock_to_itself),
        cmocka_unit_test(once_runs_once_and_before_any_caller_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
