/* bench select: what trl_view_update costs along the flights, by the number of chunks, and while a
 * cold cache fills. */
#include "bench/cpu.h"
#include "bench/scenes.h"

#include <stdatomic.h>
#include <time.h>

/* Workers get this long between streaming updates, as they would while the GPU draws. */
#define FRAME_SECONDS 0.0015
#define MOST_FRAMES 2048
#define STEADY_FRAMES 200
#define QUIET_FRAMES 12

static int ascending_times(const void *a, const void *b) {
    double apart = *(const double *)a - *(const double *)b;
    return (apart > 0) - (apart < 0);
}

double time_at_share(double *times, size_t count, double share) {
    qsort(times, count, sizeof *times, ascending_times);
    return times[(size_t)((double)(count - 1) * share)];
}

typedef struct trial {
    const bench *flight;
    stage scene;
    trl_host host;
    atomic_long allocations;
    trl_view *view;
    trl_frame frame;
    const trl_plan *plan;
    json_t *results;

    /* Since the last row. */
    double times[MOST_FRAMES], chunks;
    size_t frames;
} trial;

static void *count_allocation(void *user, void *block, size_t size) {
    if (!size) {
        free(block);
        return NULL;
    }
    ((trial *)user)->allocations++;
    return realloc(block, size);
}

static void start_row(trial *t) {
    t->frames = 0, t->chunks = 0, t->allocations = 0;
}

static trl_status new_view(trial *t, uint32_t slots, trl_error *error) {
    trl_view_destroy(t->view);
    t->view = NULL;
    trl_view_desc desc = {.struct_size = sizeof desc, .chunk_slots = slots};
    TRY(trl_view_create(t->scene.world, &desc, &t->view, error));
    start_row(t);
    return TRL_OK;
}

/* One frame, at `along` the flight's path. */
static trl_status update(trial *t, double along, trl_error *error) {
    TRY(t->flight->pose(&t->scene, along, &t->frame.camera, error));
    double start = seconds_now();
    do
        TRY(trl_view_update(t->view, &t->frame, &t->plan, error));
    while (t->frame.settle && !t->plan->settled);
    double took = seconds_now() - start;
    if (t->frames < MOST_FRAMES)
        t->times[t->frames++] = took * 1000, t->chunks += (double)t->plan->chunks_needed;
    if (took < FRAME_SECONDS)
        nanosleep(&(struct timespec){.tv_nsec = (long)((FRAME_SECONDS - took) * 1e9)}, NULL);
    return TRL_OK;
}

/* Chunks that are easing in ask for their children only later, so one quiet frame is not the end.
 */
static trl_status load_all(trial *t, double along, trl_error *error) {
    for (int quiet = 0; quiet < QUIET_FRAMES && t->frames < MOST_FRAMES;) {
        TRY(update(t, along, error));
        quiet = t->plan->settled && !t->plan->new_chunk_count ? quiet + 1 : 0;
    }
    return TRL_OK;
}

/* Returns the row, which the results own. */
static json_t *end_row(trial *t, const char *kind) {
    double median = time_at_share(t->times, t->frames, 0.5),
           p99 = time_at_share(t->times, t->frames, 0.99),
           worst = time_at_share(t->times, t->frames, 1), chunks = t->chunks / (double)t->frames;
    long allocations = t->allocations;
    printf("%-12s %-9s %6zu %8.0f %8.3f %8.3f %8.3f %9.1f %12ld\n", t->flight->name, kind,
           t->frames, chunks, median, p99, worst, median * 1e6 / chunks, allocations);
    fflush(stdout);
    json_t *row =
        json_pack("{ss ss ss si sf s{sfsfsf} sf sI}", "name", "select", "path", t->flight->name,
                  "kind", kind, "frames", (int)t->frames, "chunks", chunks, "update_ms", "median",
                  median, "p99", p99, "worst", worst, "ns_per_chunk", median * 1e6 / chunks,
                  "allocations", (json_int_t)allocations);
    start_row(t);
    return json_array_append_new(t->results, row) == 0 ? row : NULL;
}

static trl_status lap(trial *t, trl_error *error) {
    if (!t->flight->cold)
        TRY(load_all(t, 0, error));
    start_row(t);
    for (uint32_t k = 1; k <= t->flight->frames; k++)
        TRY(update(t, (double)k / t->flight->frames, error));
    return TRL_OK;
}

static trl_status fly_laps(trial *t, trl_error *error) {
    TRY(new_view(t, 0, error));
    TRY(lap(t, error));
    end_row(t, "first lap");
    TRY(lap(t, error));
    end_row(t, "next lap");
    t->frame.settle = true;
    TRY(new_view(t, 0, error));
    TRY(lap(t, error));
    end_row(t, "settled");
    t->frame.settle = false;
    return TRL_OK;
}

/* Finds the pixel error at which the end of the path needs about that many chunks, fills a cold
 * cache there, and then stays. */
static trl_status fill_and_stay(trial *t, double chunks, trl_error *error) {
    TRY(new_view(t, 65536, error));
    t->frame.pixel_error = 2;
    for (int round = 0; round < 5; round++) {
        if (round)
            t->frame.pixel_error *= pow((double)t->plan->chunks_needed / chunks, 0.5);
        start_row(t);
        TRY(load_all(t, 1, error));
    }
    TRY(new_view(t, 65536, error));
    TRY(load_all(t, 1, error));
    double worst = time_at_share(t->times, t->frames, 1);
    json_t *filling = end_row(t, "cold fill");
    for (int k = 0; k < 2 * STEADY_FRAMES; k++) {
        if (k == STEADY_FRAMES)
            start_row(t);
        TRY(update(t, 1, error));
    }
    double ratio = worst / time_at_share(t->times, t->frames, 0.5);
    json_object_set_new(filling, "worst_over_steady", json_real(ratio));
    end_row(t, "steady");
    printf("    the worst frame of the fill took %.2f times a steady one\n", ratio);
    return TRL_OK;
}

static trl_status try_flight(trial *t, trl_error *error) {
    trl_camera_lens(&t->frame.camera, 1920, 1080, 45);
    TRY(t->flight->make(&t->scene, error));
    TRY(fly_laps(t, error));
    static const double sizes[] = {2000, 6000, 20000};
    for (size_t k = 0; k < COUNT_OF(sizes) && t->flight->cold; k++)
        TRY(fill_and_stay(t, sizes[k], error));
    return TRL_OK;
}

trl_status bench_select(const options *o, json_t *results, trl_error *error) {
    printf("%-12s %-9s %6s %8s %8s %8s %8s %9s %12s\n", "select", "", "frames", "chunks", "median",
           "p99", "worst", "ns/chunk", "allocations");
    trl_status status = TRL_OK;
    for (const bench *b = benches;
         b < benches + bench_count && b->kind == BENCH_FLIGHT && status == TRL_OK; b++) {
        trial t = {.flight = b, .frame = TRL_INIT(trl_frame), .results = results};
        t.host =
            (trl_host){.struct_size = sizeof t.host, .user = &t, .reallocate = count_allocation};
        t.scene = (stage){.o = o, .host = &t.host};
        status = try_flight(&t, error);
        trl_view_destroy(t.view);
        trl_world_destroy(t.scene.world);
    }
    printf("    ms an update; chunks are those walked, parents included\n\n");
    return status;
}
