/* bench select: what trl_view_update costs along the flights, by the number of chunks, and while a
 * cold cache fills. */
#include "bench/cpu.h"

#include "base/host.h"
#include "base/system.h"
#include "bench/flights.h"
#include "bench/spread.h"

#include <terrella/view.h>

#include <stdatomic.h>
#include <stdlib.h>

/* Workers get this long between streaming updates, as they would while the GPU draws. */
#define FRAME_MS 1.5
#define MAX_ROW_FRAMES 2048
#define STEADY_FRAMES 200
/* Chunks that are easing in ask for their children only later, so one quiet frame is no end. */
#define QUIET_FRAMES 12

/* For views that are to need a given number of chunks. */
#define LARGE_CACHE_SLOTS 65536
#define FIRST_PIXEL_ERROR 2
#define PIXEL_ERROR_CORRECTIONS 4

/* The updates since the last row of the table. */
typedef struct row_samples {
    size_t frames;
    double update_ms[MAX_ROW_FRAMES];
    double chunks; /* summed over the frames */
    atomic_long allocations;
} row_samples;

typedef struct select_run {
    const bench_flight *flight;
    bench_scene scene;
    trl_view *view;
    trl_frame frame;
    const trl_plan *plan; /* of the last update */
    row_samples row;
    json_t *results;
} select_run;

/* The world's allocator. `user` is the row. */
static void *count_allocation(void *user, void *block, size_t size) {
    if (size == 0) {
        free(block);
        return NULL;
    }
    row_samples *row = user;
    row->allocations++;
    return realloc(block, size);
}

static void start_row(select_run *run) {
    run->row.frames = 0;
    run->row.chunks = 0;
    run->row.allocations = 0;
}

static time_spread row_spread(select_run *run) {
    return spread_of(run->row.update_ms, run->row.frames);
}

/* Prints the row and starts the next. Returns its JSON, which the results own, or NULL. */
static json_t *end_row(select_run *run, const char *kind) {
    size_t frames = run->row.frames;
    time_spread spread = row_spread(run);
    double chunks = run->row.chunks / (double)frames;
    double ns_per_chunk = spread.median * 1e6 / chunks;
    long allocations = run->row.allocations;
    printf("%-12s %-9s %6zu %8.0f %8.3f %8.3f %8.3f %9.1f %12ld\n", run->flight->name, kind, frames,
           chunks, spread.median, spread.p99, spread.worst, ns_per_chunk, allocations);
    fflush(stdout);
    /* clang-format off */
    json_t *row = json_pack("{ss ss ss si sf s{sf sf sf} sf sI}",
                            "name", "select",
                            "path", run->flight->name,
                            "kind", kind,
                            "frames", (int)frames,
                            "chunks", chunks,
                            "update_ms",
                                "median", spread.median, "p99", spread.p99, "worst", spread.worst,
                            "ns_per_chunk", ns_per_chunk,
                            "allocations", (json_int_t)allocations);
    /* clang-format on */
    start_row(run);
    return json_array_append_new(run->results, row) == 0 ? row : NULL;
}

/* One with an empty cache. With 0 slots, that has its default size. */
static trl_status replace_view(select_run *run, uint32_t chunk_slots, trl_error *error) {
    trl_view_destroy(run->view);
    run->view = NULL;
    trl_view_desc desc = {.struct_size = sizeof desc, .chunk_slots = chunk_slots};
    TRY(trl_view_create(run->scene.world, &desc, &run->view, error));
    start_row(run);
    return TRL_OK;
}

static trl_status time_frame(select_run *run, uint32_t number, trl_error *error) {
    TRY(flight_place_camera(run->flight, &run->scene, number, run->flight->frames,
                            &run->frame.camera, error));
    double start = clock_ms();
    do {
        TRY(trl_view_update(run->view, &run->frame, &run->plan, error));
    } while (run->frame.settle && !run->plan->settled);
    double update_ms = clock_ms() - start;

    row_samples *row = &run->row;
    if (row->frames < MAX_ROW_FRAMES) {
        row->update_ms[row->frames++] = update_ms;
        row->chunks += (double)run->plan->chunks_needed;
    }
    sleep_ms(FRAME_MS - update_ms);
    return TRL_OK;
}

static trl_status stay_until_loaded(select_run *run, uint32_t number, trl_error *error) {
    int quiet_frames = 0;
    while (quiet_frames < QUIET_FRAMES && run->row.frames < MAX_ROW_FRAMES) {
        TRY(time_frame(run, number, error));
        bool is_quiet = run->plan->settled && run->plan->new_chunk_count == 0;
        quiet_frames = is_quiet ? quiet_frames + 1 : 0;
    }
    return TRL_OK;
}

static trl_status time_lap(select_run *run, const char *kind, trl_error *error) {
    if (!run->flight->starts_cold)
        TRY(stay_until_loaded(run, 0, error));
    start_row(run);
    uint32_t frames = run->flight->frames;
    for (uint32_t number = 1; number <= frames; number++)
        TRY(time_frame(run, number, error));
    end_row(run, kind);
    return TRL_OK;
}

static trl_status time_laps(select_run *run, trl_error *error) {
    TRY(replace_view(run, 0, error));
    TRY(time_lap(run, "first lap", error));
    TRY(time_lap(run, "next lap", error));

    run->frame.settle = true;
    TRY(replace_view(run, 0, error));
    TRY(time_lap(run, "settled", error));
    run->frame.settle = false;
    return TRL_OK;
}

/* Sets the pixel error at which the end of the path needs about that many chunks. Their number
 * goes as its inverse square. */
static trl_status fit_pixel_error(select_run *run, double chunks, trl_error *error) {
    TRY(replace_view(run, LARGE_CACHE_SLOTS, error));
    run->frame.pixel_error = FIRST_PIXEL_ERROR;
    TRY(stay_until_loaded(run, run->flight->frames, error));
    for (int k = 0; k < PIXEL_ERROR_CORRECTIONS; k++) {
        run->frame.pixel_error *= pow((double)run->plan->chunks_needed / chunks, 0.5);
        start_row(run);
        TRY(stay_until_loaded(run, run->flight->frames, error));
    }
    return TRL_OK;
}

static trl_status stay_steady(select_run *run, trl_error *error) {
    start_row(run);
    for (int k = 0; k < STEADY_FRAMES; k++)
        TRY(time_frame(run, run->flight->frames, error));
    return TRL_OK;
}

/* Fills a cold cache at the end of the path, and holds its worst frame against a steady one. */
static trl_status time_cold_fill(select_run *run, trl_error *error) {
    TRY(replace_view(run, LARGE_CACHE_SLOTS, error));
    TRY(stay_until_loaded(run, run->flight->frames, error));
    double worst_ms = row_spread(run).worst;
    json_t *fill_row = end_row(run, "cold fill");

    /* Only the second spell counts. */
    TRY(stay_steady(run, error));
    TRY(stay_steady(run, error));
    double ratio = worst_ms / row_spread(run).median;
    json_object_set_new(fill_row, "worst_over_steady", json_real(ratio));
    end_row(run, "steady");
    printf("    the worst frame of the fill took %.2f times a steady one\n", ratio);
    return TRL_OK;
}

static trl_status time_flight(select_run *run, trl_error *error) {
    trl_camera_lens(&run->frame.camera, BENCH_WIDTH, BENCH_HEIGHT, BENCH_FOV_DEGREES);
    TRY(run->flight->make_scene(&run->scene, error));
    TRY(time_laps(run, error));
    if (!run->flight->starts_cold)
        return TRL_OK;

    static const double chunk_counts[] = {2000, 6000, 20000};
    for (size_t k = 0; k < COUNT_OF(chunk_counts); k++) {
        TRY(fit_pixel_error(run, chunk_counts[k], error));
        TRY(time_cold_fill(run, error));
    }
    return TRL_OK;
}

static trl_status run_flight(const bench_flight *flight, const command_options *options,
                             json_t *results, trl_error *error) {
    select_run run = {.flight = flight, .frame = TRL_INIT(trl_frame), .results = results};
    trl_host host = {.struct_size = sizeof host, .user = &run.row, .reallocate = count_allocation};
    run.scene = (bench_scene){.host = &host, .data_folder = options->data};
    trl_status status = time_flight(&run, error);
    trl_view_destroy(run.view);
    close_bench_scene(&run.scene);
    return status;
}

trl_status bench_select(const command_options *options, json_t *results, trl_error *error) {
    printf("%-12s %-9s %6s %8s %8s %8s %8s %9s %12s\n", "select", "", "frames", "chunks", "median",
           "p99", "worst", "ns/chunk", "allocations");
    for (size_t k = 0; k < bench_flight_count; k++)
        if (bench_flights[k].kind == FLIGHT_STREAM)
            TRY(run_flight(&bench_flights[k], options, results, error));
    printf("    ms an update; chunks are those walked, parents included\n\n");
    return TRL_OK;
}
