/* terrella bench: flies each path with two frames in flight, and reports its frame times. */
#include "bench.h"
#include "bench_cpu.h"

#include <jansson.h>

/* A software driver takes seconds a frame. */
#define SECONDS_PER_RUN 20
#define FEWEST_FRAMES 3

typedef struct tally {
    uint32_t frames, settled;
    double *wall, *gpu; /* milliseconds, for each frame */
    double passes[16], plan, record, triangles, drawn;
    uint64_t resident, memory;
    char device[256];
} tally;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static json_t *spread_of(double *times, uint32_t count) {
    qsort(times, count, sizeof *times, ascending);
    return json_pack("{sfsfsf}", "median", times[count / 2], "p99", times[(count - 1) * 99 / 100],
                     "worst", times[count - 1]);
}

static void count_frame(tally *t, const trl_picture *p, double wall) {
    t->wall[t->frames] = wall, t->gpu[t->frames++] = p->gpu_ms;
    for (size_t k = 0; k < COUNT_OF(t->passes); k++)
        t->passes[k] += p->pass_ms[k];
    t->plan += p->plan_ms, t->record += p->record_ms, t->triangles += (double)p->triangles,
        t->drawn += (double)p->instances_drawn;
    t->settled += p->settled;
    t->resident = p->instances_resident;
    t->memory = p->gpu_memory_bytes > t->memory ? p->gpu_memory_bytes : t->memory;
    snprintf(t->device, sizeof t->device, "%s", p->device);
}

static trl_status fly(const bench *b, const stage *s, trl_renderer *renderer, uint32_t frames,
                      tally *t, trl_error *error) {
    trl_frame frame = {.struct_size = sizeof frame, .settle = !b->cold};
    trl_draw draw = {.struct_size = sizeof draw, .outputs = s->o->output ? TRL_OUTPUT_COLOUR : 0};
    const trl_picture *p;
    trl_camera_lens(&frame.camera, (uint32_t)given_or(s->o->size[0], 1920),
                    (uint32_t)given_or(s->o->size[1], 1080), given_or(s->o->fov, 45));
    TRY(b->pose(s, 0, &frame.camera, error));
    /* One frame that is not timed compiles the pipelines and, unless the bench is cold, loads. */
    TRY(trl_renderer_render(renderer, &frame, &draw, &p, error));
    if (s->o->output)
        TRY(trl_write_image(s->o->output, &(trl_image){p->colour, p->width, p->height}, error));
    frame.settle = false, draw.outputs = 0;
    double start = seconds_now(), last = start;
    for (uint32_t sent = 0; t->frames < frames;) {
        for (; sent < frames && sent < t->frames + 2; sent++) {
            TRY(b->pose(s, (sent + 1.0) / given_or(s->o->frames, b->frames), &frame.camera, error));
            TRY(trl_renderer_submit(renderer, &frame, &draw, error));
        }
        TRY(trl_renderer_receive(renderer, &p, error));
        double now = seconds_now();
        count_frame(t, p, (now - last) * 1000);
        last = now;
        if (now - start > SECONDS_PER_RUN && sent >= FEWEST_FRAMES && isnan(s->o->frames))
            frames = sent;
    }
    return TRL_OK;
}

static json_t *report(const bench *b, const stage *s, const options *o, tally *t) {
    double n = t->frames;
    json_t *passes = json_object(), *wall = spread_of(t->wall, t->frames),
           *gpu = spread_of(t->gpu, t->frames);
    const char *instancing = o->instancing ? o->instancing : "gpu",
               *raster = o->raster ? o->raster : "auto";
    printf("%-12s %-8s %-9s %6u %8.2f %8.2f %8.2f %8.2f %10.0f %9.0f %9llu %5llu\n", b->name,
           instancing, raster, t->frames, t->wall[t->frames / 2],
           t->wall[(t->frames - 1) * 99 / 100], t->wall[t->frames - 1], t->gpu[t->frames / 2],
           t->triangles / n, t->drawn / n, (unsigned long long)t->resident,
           (unsigned long long)((t->memory + 1048575) >> 20));
    printf("    mean ms: plan %.2f, record %.2f;", t->plan / n, t->record / n);
    for (trl_pass k = 0; trl_pass_name(k); k++) {
        printf(" %s %.2f", trl_pass_name(k), t->passes[k] / n);
        json_object_set_new(passes, trl_pass_name(k), json_real(t->passes[k] / n));
    }
    printf("\n    %u frames had all their data; on %s%s%s\n", t->settled, t->device,
           s->note ? "; " : "", s->note ? s->note : "");
    fflush(stdout);
    return json_pack("{ss ss ss ss ss? si si so so so sf sf sf sf sI sI}", "name", b->name,
                     "instancing", instancing, "raster", raster, "device", t->device, "note",
                     s->note, "frames", (int)t->frames, "settled_frames", (int)t->settled,
                     "wall_ms", wall, "gpu_ms", gpu, "pass_ms", passes, "plan_ms", t->plan / n,
                     "record_ms", t->record / n, "triangles", t->triangles / n, "instances_drawn",
                     t->drawn / n, "instances_resident", (json_int_t)t->resident,
                     "gpu_memory_bytes", (json_int_t)t->memory);
}

static trl_status run_path(const bench *b, const stage *s, options o, json_t *results,
                           trl_error *error) {
    uint32_t frames = (uint32_t)given_or(o.frames, b->frames);
    tally t = {.wall = calloc(frames, sizeof(double)), .gpu = calloc(frames, sizeof(double))};
    trl_renderer *renderer = NULL;
    o.memory = given_or(o.memory, b->memory);
    trl_status status =
        t.wall && t.gpu ? open_renderer(&o, s->world, &renderer, error) : out_of_memory(error);
    if (status == TRL_OK)
        status = fly(b, s, renderer, frames, &t, error);
    if (status == TRL_OK)
        json_array_append_new(results, report(b, s, &o, &t));
    trl_renderer_destroy(renderer);
    free(t.wall), free(t.gpu);
    return status;
}

static trl_status run_bench(const bench *b, const options *o, json_t *results, trl_error *error) {
    stage s = {.o = o};
    options baseline = *o;
    baseline.instancing = "cluster", baseline.raster = "hardware";
    trl_status status = b->make(&s, error);
    if (status == TRL_OK)
        status = run_path(b, &s, *o, results, error);
    if (status == TRL_OK && b->with_baseline && !o->instancing && !o->raster)
        status = run_path(b, &s, baseline, results, error);
    trl_world_destroy(s.world);
    return status;
}

static const bench *bench_named(const char *name) {
    for (size_t k = 0; k < bench_count; k++)
        if (strcmp(name, benches[k].name) == 0)
            return &benches[k];
    return NULL;
}

static cpu_bench *cpu_bench_named(const char *name) {
    return !strcmp(name, "select")    ? bench_select
           : !strcmp(name, "buckets") ? bench_buckets
           : !strcmp(name, "queries") ? bench_queries
                                      : NULL;
}

static trl_status run(const options *o, trl_error *error) {
    for (size_t k = 0; k < o->name_count; k++)
        if (!bench_named(o->names[k]) && !cpu_bench_named(o->names[k]))
            return usage_error(error,
                               "there is no bench \"%s\"; they are boulders, forest, ten-million, "
                               "descent, select, buckets and queries",
                               o->names[k]);
    TRY(check_outputs(&(output_names){.image = o->output, .stats = o->json}, error));
    json_t *results = json_array();
    trl_status status = TRL_OK;
    printf("%-12s %-8s %-9s %6s %8s %8s %8s %8s %10s %9s %9s %5s\n", "bench", "props", "raster",
           "frames", "median", "p99", "worst", "GPU", "triangles", "drawn", "resident", "MiB");
    for (size_t k = 0; k < (o->name_count ? o->name_count : bench_count) && status == TRL_OK; k++)
        status = o->name_count && cpu_bench_named(o->names[k])
                     ? cpu_bench_named(o->names[k])(o, results, error)
                     : run_bench(o->name_count ? bench_named(o->names[k]) : &benches[k], o, results,
                                 error);
    if (status == TRL_OK && o->json)
        return write_json(o->json, results, error);
    json_decref(results);
    return status;
}

const command bench_command = {"bench",
                               "[boulders|forest|ten-million|descent]... [--json F]",
                               "Time fixed flights, in milliseconds a frame at 1920x1080",
                               "terrella bench forest --json forest.json",
                               FLAGS_BENCH | FLAGS_GPU | FLAGS_LENS | FLAGS_OUTPUT,
                               MAX_NAMES,
                               run};
