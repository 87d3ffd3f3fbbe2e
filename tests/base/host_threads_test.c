/* A world that borrows its host's threads gives what one with its own does, whatever the host does
 * with the tasks. */
#include "support/worlds.h"

#include <dirent.h>
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 3, POINTS = 5000 };

typedef enum manner { LENDS, REFUSES, REFUSES_SOME, HOLDS_BACK } manner;

/* A pool of one thread. */
typedef struct lender {
    manner how;
    pthread_mutex_t lock;
    void (*task)(void *argument);
    void *argument;
    int asked, queued, most_queued, run;
    atomic_bool held, stopping;
} lender;

static bool start_task(void *user, void (*task)(void *argument), void *argument) {
    lender *l = user;
    pthread_mutex_lock(&l->lock);
    l->asked++;
    bool lent = l->how == REFUSES_SOME ? l->asked % 2 : l->how != REFUSES;
    l->task = task, l->argument = argument, l->queued += lent;
    l->most_queued = MAX(l->most_queued, l->queued);
    pthread_mutex_unlock(&l->lock);
    return lent;
}

static void *serve(void *user) {
    for (lender *l = user; !l->stopping; usleep(100)) {
        pthread_mutex_lock(&l->lock);
        bool any = l->queued && !l->held;
        void (*task)(void *) = l->task;
        void *argument = l->argument;
        l->queued -= any, l->run += any;
        pthread_mutex_unlock(&l->lock);
        if (any)
            task(argument);
    }
    return NULL;
}

static size_t threads_in_process(void) {
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks, "cannot list this process's threads");
    size_t count = 0;
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

static double hills(double x, double y) {
    return 40 * sin(x / 90) * cos(y / 70);
}

static uint64_t work_in(trl_world *world) {
    static double at[POINTS][2], heights[POINTS];
    for (int k = 0; k < POINTS; k++)
        at[k][0] = at[k][1] = k * 0.3;
    OK(trl_world_heights(world, POINTS, (const double(*)[2])at, heights, &error));
    uint64_t hash = 0;
    for (int k = 0; k < POINTS; k++)
        hash = hash_pair(hash, (uint64_t)(int64_t)(heights[k] * 1e9));
    world_scatter_cubes(world, 900, 900);
    trl_view *view = view_of(world, 0, 0);
    const trl_plan *plan = view_settle(view, frame_over(world, 0, 0, 30, -20), NULL);
    assert_true(plan->chunk_count > 20 && plan->instances_resident > 2000);
    hash = hash_pair(hash_pair(hash, plan->chunk_count), plan->instances_resident);
    trl_view_destroy(view);
    return hash;
}

static trl_world *world_with(const trl_host *host, formula *f) {
    trl_source source = formula_source(f);
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = host,
                           .elevation = &source,
                           .elevation_count = 1,
                           .threads = THREADS};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    return world;
}

TEST(any_manner_of_host_gives_the_same_results) {
    /* Tall enough for its pyramid to be built in several bands. */
    formula f = formula_around(hills, 0, 0, 1100, 2);
    f.width = 100, f.origin[0] = -100;
    uint64_t hashes[HOLDS_BACK + 1];
    alarm(120);
    for (manner how = LENDS; how <= HOLDS_BACK; how++) {
        lender l = {.how = how, .lock = PTHREAD_MUTEX_INITIALIZER, .held = how == HOLDS_BACK};
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, serve, &l), 0);
        size_t threads = threads_in_process();
        trl_world *world = world_with(
            &(trl_host){.struct_size = sizeof(trl_host), .user = &l, .start_task = start_task}, &f);
        hashes[how] = work_in(world);
        assert_true(threads_in_process() <= threads);
        l.held = false;
        trl_world_destroy(world);
        l.stopping = true;
        pthread_join(thread, NULL);
        assert_true(l.asked > 0 && l.queued == 0 && l.most_queued <= THREADS &&
                    (l.run > 0) == (how != REFUSES));
    }
    alarm(0);
    trl_world *world = world_with(NULL, &f);
    uint64_t own = work_in(world);
    trl_world_destroy(world);
    for (manner how = LENDS; how <= HOLDS_BACK; how++)
        assert_int_equal(hashes[how], own);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_manner_of_host_gives_the_same_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
