/* Flying a benchmark's path, and reporting its frames. */
#include "bench/scenes.h"

/* A software driver takes seconds a frame. */
#define SECONDS_PER_RUN 20
#define FEWEST_FRAMES 3
#define IN_FLIGHT 2
#define FRAMES_AHEAD 3
#define STATED_OCTAVES 15.0

/* Each frame's picture, with no pixels, and the wall clock's milliseconds since the one before. */
typedef struct flight_log {
    uint32_t count;
    trl_picture *frames;
    double *wall, *sorted;
} flight_log;

static trl_status fly(const bench *b, const stage *s, trl_renderer *renderer, uint32_t frames,
                      flight_log *log, trl_error *error) {
    trl_frame frame = {.struct_size = sizeof frame, .settle = !b->cold};
    uint32_t outputs = b->kind == BENCH_BATCH ? TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH : 0;
    trl_draw draw = {.struct_size = sizeof draw,
                     .outputs = outputs | (s->o->output ? TRL_OUTPUT_COLOUR : 0)};
    const trl_picture *p;
    trl_camera_lens(&frame.camera, (uint32_t)given_or(s->o->size[0], 1920),
                    (uint32_t)given_or(s->o->size[1], 1080), given_or(s->o->fov, 45));
    trl_camera ahead = frame.camera;
    TRY(b->pose(s, 0, &frame.camera, error));
    /* One frame that is not timed compiles the pipelines and, unless the bench is cold, loads. */
    TRY(trl_renderer_render(renderer, &frame, &draw, &p, error));
    if (s->o->output)
        TRY(trl_write_image(s->o->output, &(trl_image){p->colour, p->width, p->height}, error));
    frame.settle = b->kind == BENCH_BATCH || b->kind == BENCH_REALIZE, draw.outputs = outputs;
    frame.preload = b->kind == BENCH_BATCH ? &ahead : NULL;
    double start = seconds_now(), last = start, step = 1.0 / frames;
    for (uint32_t sent = 0; log->count < frames;) {
        for (; sent < frames && sent < log->count + IN_FLIGHT; sent++) {
            TRY(b->pose(s, (sent + 1) * step, &frame.camera, error));
            if (frame.preload)
                TRY(b->pose(s, (sent + 1 + FRAMES_AHEAD) * step, &ahead, error));
            TRY(trl_renderer_submit(renderer, &frame, &draw, error));
        }
        TRY(trl_renderer_receive(renderer, &p, error));
        double now = seconds_now();
        log->wall[log->count] = (now - last) * 1000, log->frames[log->count++] = *p;
        last = now;
        if (now - start > SECONDS_PER_RUN && sent >= FEWEST_FRAMES && isnan(s->o->frames))
            frames = sent;
    }
    return TRL_OK;
}

/* The median, 99th percentile and worst of doubles that lie `stride` bytes apart. */
static json_t *spread_of(const flight_log *log, const double *first, size_t stride,
                         bool with_each) {
    json_t *each = with_each ? json_array() : NULL;
    double sum = 0;
    for (uint32_t k = 0; k < log->count; k++) {
        sum += log->sorted[k] = *(const double *)((const char *)first + k * stride);
        if (each)
            json_array_append_new(each, json_real(log->sorted[k]));
    }
    return json_pack("{sf sf sf sf so*}", "median", time_at_share(log->sorted, log->count, 0.5),
                     "p99", time_at_share(log->sorted, log->count, 0.99), "worst",
                     time_at_share(log->sorted, log->count, 1), "mean", sum / log->count, "each",
                     each);
}
#define SPREAD(log, field, with_each)                                                              \
    spread_of(log, &(log)->frames->field, sizeof(trl_picture), with_each)

static double figure(const json_t *row, const char *group, const char *name) {
    return json_number_value(json_object_get(group ? json_object_get(row, group) : row, name));
}

static json_t *summarise(const bench *b, const stage *s, const options *o, const flight_log *log) {
    trl_picture sum = {0};
    json_int_t settled = 0;
    for (const trl_picture *p = log->frames; p < log->frames + log->count; p++) {
        sum.triangles += p->triangles, sum.instances_drawn += p->instances_drawn,
            sum.instances_tested += p->instances_tested;
        sum.samples_realized += p->samples_realized, sum.octaves_realized += p->octaves_realized;
        sum.gpu_memory_bytes =
            p->gpu_memory_bytes > sum.gpu_memory_bytes ? p->gpu_memory_bytes : sum.gpu_memory_bytes;
        settled += p->settled;
    }
    json_t *passes = json_object();
    for (trl_pass k = 0; trl_pass_name(k); k++)
        json_object_set_new(passes, trl_pass_name(k), SPREAD(log, pass_ms[k], false));
    double n = log->count;
    return json_pack(
        "{ss ss ss ss ss? si sI so so so so so sf sf sf sI sf sf sI}", "name", b->name,
        "instancing", o->instancing ? o->instancing : "gpu", "raster",
        o->raster ? o->raster : "auto", "device", log->frames->device, "note", s->note, "frames",
        (int)log->count, "settled_frames", settled, "wall_ms",
        spread_of(log, log->wall, sizeof *log->wall, true), "gpu_ms", SPREAD(log, gpu_ms, true),
        "plan_ms", SPREAD(log, plan_ms, false), "record_ms", SPREAD(log, record_ms, false),
        "pass_ms", passes, "triangles", (double)sum.triangles / n, "instances_drawn",
        (double)sum.instances_drawn / n, "instances_tested", (double)sum.instances_tested / n,
        "instances_resident", (json_int_t)log->frames[log->count - 1].instances_resident,
        "samples_realized", (double)sum.samples_realized / n, "octaves_realized",
        (double)sum.octaves_realized / n, "gpu_memory_bytes", (json_int_t)sum.gpu_memory_bytes);
}

/* What a bench of a special kind is run for. */
static void add_headline(const bench *b, json_t *row) {
    const json_t *passes = json_object_get(row, "pass_ms");
    if (b->kind == BENCH_CULL)
        printf("    %.0f instances tested in %.3f ms, Hi-Z and drawing the smallest included\n",
               figure(row, NULL, "instances_tested"), figure(passes, "cull", "median"));
    if (b->kind == BENCH_BATCH) {
        double rate = 1000 / figure(row, "wall_ms", "mean");
        printf("    %.1f settled frames a second, with colour and depth in host memory\n", rate);
        json_object_set_new(row, "frames_per_second", json_real(rate));
    }
    if (b->kind == BENCH_REALIZE) {
        double samples = figure(row, NULL, "samples_realized"),
               octaves = figure(row, NULL, "octaves_realized") / samples,
               rate = samples / figure(passes, "realize", "mean") * 1000;
        printf("    %.3g G samples a second with %.1f octaves in the shader, or %.3g G at %.0f\n",
               rate * 1e-9, octaves, rate * 1e-9 * octaves / STATED_OCTAVES, STATED_OCTAVES);
        json_object_set_new(row, "samples_per_second", json_real(rate));
        json_object_set_new(row, "octaves_per_sample", json_real(octaves));
    }
}

static void print_row(const bench *b, json_t *row, const char *note) {
    printf("%-12s %-8s %-9s %6.0f %8.2f %8.2f %8.2f %8.2f %10.0f %9.0f %9.0f %5.0f\n", b->name,
           json_string_value(json_object_get(row, "instancing")),
           json_string_value(json_object_get(row, "raster")), figure(row, NULL, "frames"),
           figure(row, "wall_ms", "median"), figure(row, "wall_ms", "p99"),
           figure(row, "wall_ms", "worst"), figure(row, "gpu_ms", "median"),
           figure(row, NULL, "triangles"), figure(row, NULL, "instances_drawn"),
           figure(row, NULL, "instances_resident"),
           ceil(figure(row, NULL, "gpu_memory_bytes") / 1048576));
    printf("    median ms: plan %.2f, record %.2f;", figure(row, "plan_ms", "median"),
           figure(row, "record_ms", "median"));
    for (trl_pass k = 0; trl_pass_name(k); k++)
        printf(" %s %.2f", trl_pass_name(k),
               figure(json_object_get(row, "pass_ms"), trl_pass_name(k), "median"));
    printf("\n    %.0f frames had all their data; on %s%s%s\n", figure(row, NULL, "settled_frames"),
           json_string_value(json_object_get(row, "device")), note ? "; " : "", note ? note : "");
    add_headline(b, row);
    fflush(stdout);
}

static trl_status run_path(const bench *b, const stage *s, options o, json_t *results,
                           trl_error *error) {
    uint32_t frames = (uint32_t)given_or(o.frames, b->frames);
    flight_log log = {0, calloc(frames, sizeof(trl_picture)), calloc(frames, sizeof(double)),
                      calloc(frames, sizeof(double))};
    trl_renderer *renderer = NULL;
    o.memory = given_or(o.memory, b->memory);
    /* In one batch, so that the frame's timestamps take it all in. */
    o.chunks_per_update = b->kind == BENCH_REALIZE ? TRL_MAX_CHUNKS_PER_UPDATE : 0;
    trl_status status = log.frames && log.wall && log.sorted
                            ? open_renderer(&o, s->world, &renderer, error)
                            : out_of_memory(error);
    if (status == TRL_OK)
        status = fly(b, s, renderer, frames, &log, error);
    json_t *row = status == TRL_OK ? summarise(b, s, &o, &log) : NULL;
    if (row)
        print_row(b, row, s->note);
    if (status == TRL_OK && json_array_append_new(results, row) != 0)
        status = out_of_memory(error);
    trl_renderer_destroy(renderer);
    free(log.frames), free(log.wall), free(log.sorted);
    return status;
}

trl_status bench_flights(const bench *b, const options *o, json_t *results, trl_error *error) {
    if (!json_object_get(json_array_get(results, json_array_size(results) - 1), "pass_ms"))
        printf("%-12s %-8s %-9s %6s %8s %8s %8s %8s %10s %9s %9s %5s\n", "bench", "props", "raster",
               "frames", "median", "p99", "worst", "GPU", "triangles", "drawn", "resident", "MiB");
    stage s = {.o = o};
    options baseline = *o;
    baseline.instancing = b->baseline, baseline.raster = "hardware";
    trl_status status = b->make(&s, error);
    if (status == TRL_OK)
        status = run_path(b, &s, *o, results, error);
    if (status == TRL_OK && b->baseline && !o->instancing && !o->raster)
        status = run_path(b, &s, baseline, results, error);
    trl_world_destroy(s.world);
    return status;
}
