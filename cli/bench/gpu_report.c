#include "bench/gpu_report.h"

#include "base/host.h"
#include "base/maths.h"
#include "bench/spread.h"
#include "common/setup.h"

#include <stdio.h>
#include <stdlib.h>

/* The realize pass's rate is also scaled to this many octaves, so that places can be compared. */
#define REFERENCE_OCTAVES 15.0

/* The times that each frame has. Those of the GPU's passes come last, in the order of trl_pass. */
enum { TIMER_WALL, TIMER_GPU, TIMER_PLAN, TIMER_RECORD, TIMER_FIRST_PASS };
#define MAX_PASSES COUNT_OF((trl_picture){0}.pass_ms)

typedef struct flight_summary {
    time_spread wall, gpu, plan, record, passes[MAX_PASSES]; /* milliseconds */
    uint32_t settled_frames, coarsened_frames, overflowed_frames;
    double worst_coarsening;
    uint64_t instances_resident; /* in the last frame */
    uint64_t peak_memory_bytes;
    /* Means over the frames. */
    double triangles, instances_drawn, instances_tested, samples_realized, octaves_realized;
} flight_summary;

static double timer_ms(const frame_record *frame, int timer) {
    switch (timer) {
    case TIMER_WALL:
        return frame->wall_ms;
    case TIMER_GPU:
        return frame->picture.gpu_ms;
    case TIMER_PLAN:
        return frame->picture.plan_ms;
    case TIMER_RECORD:
        return frame->picture.record_ms;
    default:
        return frame->picture.pass_ms[timer - TIMER_FIRST_PASS];
    }
}

/* `scratch` has room for a time of each frame. */
static time_spread timer_spread(const flight_log *log, int timer, double *scratch) {
    for (uint32_t k = 0; k < log->count; k++)
        scratch[k] = timer_ms(&log->frames[k], timer);
    return spread_of(scratch, log->count);
}

static trl_status summarise_times(const flight_log *log, flight_summary *summary,
                                  trl_error *error) {
    double *scratch = calloc(log->count, sizeof *scratch);
    if (!scratch)
        return FAIL_MEMORY(error);
    summary->wall = timer_spread(log, TIMER_WALL, scratch);
    summary->gpu = timer_spread(log, TIMER_GPU, scratch);
    summary->plan = timer_spread(log, TIMER_PLAN, scratch);
    summary->record = timer_spread(log, TIMER_RECORD, scratch);
    for (trl_pass pass = 0; trl_pass_name(pass); pass++)
        summary->passes[pass] = timer_spread(log, TIMER_FIRST_PASS + (int)pass, scratch);
    free(scratch);
    return TRL_OK;
}

static void summarise_counts(const flight_log *log, flight_summary *summary) {
    trl_picture total = {0};
    for (uint32_t k = 0; k < log->count; k++) {
        const trl_picture *picture = &log->frames[k].picture;
        total.triangles += picture->triangles;
        total.instances_drawn += picture->instances_drawn;
        total.instances_tested += picture->instances_tested;
        total.samples_realized += picture->samples_realized;
        total.octaves_realized += picture->octaves_realized;
        summary->peak_memory_bytes = MAX(summary->peak_memory_bytes, picture->gpu_memory_bytes);
        summary->instances_resident = picture->instances_resident;
        if (picture->settled)
            summary->settled_frames++;
        if (picture->coarsening > 1)
            summary->coarsened_frames++;
        if (picture->overflowed)
            summary->overflowed_frames++;
        summary->worst_coarsening = fmax(summary->worst_coarsening, picture->coarsening);
    }
    summary->triangles = (double)total.triangles / log->count;
    summary->instances_drawn = (double)total.instances_drawn / log->count;
    summary->instances_tested = (double)total.instances_tested / log->count;
    summary->samples_realized = (double)total.samples_realized / log->count;
    summary->octaves_realized = (double)total.octaves_realized / log->count;
}

static const char *device_name(const flight_log *log) {
    return log->frames[0].picture.device;
}

/* An array of that time for every frame. */
static json_t *each_json(const flight_log *log, int timer) {
    json_t *each = json_array();
    for (uint32_t k = 0; k < log->count; k++)
        json_array_append_new(each, json_real(timer_ms(&log->frames[k], timer)));
    return each;
}

/* It takes over `each`, which is left out if it is NULL. */
static json_t *spread_json(time_spread spread, json_t *each) {
    return json_pack("{sf sf sf sf so*}", "median", spread.median, "p99", spread.p99, "worst",
                     spread.worst, "mean", spread.mean, "each", each);
}

static json_t *row_json(const flight_log *log, const flight_summary *summary) {
    json_t *passes = json_object();
    for (trl_pass pass = 0; trl_pass_name(pass); pass++)
        json_object_set_new(passes, trl_pass_name(pass), spread_json(summary->passes[pass], NULL));
    /* clang-format off */
    return json_pack("{ss ss ss ss ss? si si si si sf so so so so so sf sf sf sI sf sf sI}",
                     "name", log->flight->name,
                     "instancing", log->instancing,
                     "raster", log->raster,
                     "device", device_name(log),
                     "note", log->note,
                     "frames", (int)log->count,
                     "settled_frames", (int)summary->settled_frames,
                     "coarsened_frames", (int)summary->coarsened_frames,
                     "overflowed_frames", (int)summary->overflowed_frames,
                     "worst_coarsening", summary->worst_coarsening,
                     "wall_ms", spread_json(summary->wall, each_json(log, TIMER_WALL)),
                     "gpu_ms", spread_json(summary->gpu, each_json(log, TIMER_GPU)),
                     "plan_ms", spread_json(summary->plan, NULL),
                     "record_ms", spread_json(summary->record, NULL),
                     "pass_ms", passes,
                     "triangles", summary->triangles,
                     "instances_drawn", summary->instances_drawn,
                     "instances_tested", summary->instances_tested,
                     "instances_resident", (json_int_t)summary->instances_resident,
                     "samples_realized", summary->samples_realized,
                     "octaves_realized", summary->octaves_realized,
                     "gpu_memory_bytes", (json_int_t)summary->peak_memory_bytes);
    /* clang-format on */
}

void report_heading(const json_t *results) {
    if (!json_object_get(last_row(results), "pass_ms"))
        printf("%-12s %-8s %-9s %6s %8s %8s %8s %8s %10s %9s %9s %5s\n", "bench", "props", "raster",
               "frames", "median", "p99", "worst", "GPU", "triangles", "drawn", "resident", "MiB");
}

static void print_row(const flight_log *log, const flight_summary *summary) {
    printf("%-12s %-8s %-9s %6u", log->flight->name, log->instancing, log->raster, log->count);
    printf(" %8.2f %8.2f %8.2f %8.2f", summary->wall.median, summary->wall.p99, summary->wall.worst,
           summary->gpu.median);
    printf(" %10.0f %9.0f %9.0f %5u\n", summary->triangles, summary->instances_drawn,
           (double)summary->instances_resident,
           divide_up(summary->peak_memory_bytes, BYTES_PER_MIB));

    printf("    median ms: plan %.2f, record %.2f;", summary->plan.median, summary->record.median);
    for (trl_pass pass = 0; trl_pass_name(pass); pass++)
        printf(" %s %.2f", trl_pass_name(pass), summary->passes[pass].median);

    printf("\n    %u frames had all their data; on %s", summary->settled_frames, device_name(log));
    if (log->note)
        printf("; %s", log->note);
    putchar('\n');
    if (summary->coarsened_frames > 0)
        printf("    %u frames were COARSENED for lack of memory, by up to %.2f times\n",
               summary->coarsened_frames, summary->worst_coarsening);
    if (summary->overflowed_frames > 0)
        printf("    %u frames had NO ROOM for some props or triangles\n",
               summary->overflowed_frames);
}

static void report_cull_time(const flight_summary *summary) {
    printf("    %.0f instances tested in %.3f ms, Hi-Z and drawing the smallest included\n",
           summary->instances_tested, summary->passes[TRL_PASS_CULL].median);
}

static void report_frame_rate(const flight_summary *summary, json_t *row) {
    double per_second = 1000 / summary->wall.mean;
    printf("    %.1f settled frames a second, with colour and depth in host memory\n", per_second);
    json_object_set_new(row, "frames_per_second", json_real(per_second));
}

static void report_realize_rate(const flight_summary *summary, json_t *row) {
    double octaves = summary->octaves_realized / summary->samples_realized;
    double per_second = summary->samples_realized / summary->passes[TRL_PASS_REALIZE].mean * 1000;
    double billions = per_second * 1e-9;
    printf("    %.3g G samples a second with %.1f octaves in the shader, or %.3g G at %.0f\n",
           billions, octaves, billions * octaves / REFERENCE_OCTAVES, REFERENCE_OCTAVES);
    json_object_set_new(row, "samples_per_second", json_real(per_second));
    json_object_set_new(row, "octaves_per_sample", json_real(octaves));
}

trl_status report_flight(const flight_log *log, json_t *results, trl_error *error) {
    flight_summary summary = {0};
    TRY(summarise_times(log, &summary, error));
    summarise_counts(log, &summary);
    json_t *row = row_json(log, &summary);
    if (!row)
        return FAIL_MEMORY(error);

    print_row(log, &summary);
    switch (log->flight->kind) {
    case FLIGHT_STREAM:
        break;
    case FLIGHT_CULL:
        report_cull_time(&summary);
        break;
    case FLIGHT_REALIZE:
        report_realize_rate(&summary, row);
        break;
    case FLIGHT_BATCH:
        report_frame_rate(&summary, row);
        break;
    }
    fflush(stdout);
    return json_array_append_new(results, row) == 0 ? TRL_OK : FAIL_MEMORY(error);
}

static double time_of(const json_t *row, const char *timer, const char *measure) {
    return json_number_value(json_object_get(json_object_get(row, timer), measure));
}

static double memory_of(const json_t *row) {
    return json_number_value(json_object_get(row, "gpu_memory_bytes"));
}

void report_against_baseline(json_t *row, const json_t *baseline) {
    /* Frames in flight can arrive in bursts, which a median of the wall clock would miss. */
    double time = time_of(row, "wall_ms", "mean") / time_of(baseline, "wall_ms", "mean");
    double gpu_time = time_of(row, "gpu_ms", "median") / time_of(baseline, "gpu_ms", "median");
    double memory = memory_of(row) / memory_of(baseline);
    printf("    over the baseline: mean frame time %.2f, GPU median %.2f, memory %.2f\n", time,
           gpu_time, memory);
    fflush(stdout);
    json_object_set_new(row, "time_over_baseline", json_real(time));
    json_object_set_new(row, "gpu_time_over_baseline", json_real(gpu_time));
    json_object_set_new(row, "memory_over_baseline", json_real(memory));
}
