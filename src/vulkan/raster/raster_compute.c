#include "vulkan/raster/raster_compute.h"

#include "vulkan/raster/cull_runs.comp.h"
#include "vulkan/raster/raster_large.comp.h"
#include "vulkan/raster/raster_large.comp.plain.h"
#include "vulkan/raster/raster_props.comp.h"
#include "vulkan/raster/raster_terrain.comp.h"

#define ENTRY_BYTES sizeof(uvec4)
/* The first guess at the queue of large triangles' tiles. */
#define SPARE_LARGE 65536u
#define PIXELS_PER_LARGE 8u
/* And at the queue of runs. Culling leaves few of a vast number, so past MANY_INSTANCES only one
 * in INSTANCES_PER_RUN counts. */
#define SPARE_RUNS 131072u
#define MANY_INSTANCES 1000000u
#define INSTANCES_PER_RUN 4u

static const program terrain_program = {.compute = SHADER_CODE(raster_terrain_comp),
                                        .features =
                                            FEATURE_PROPS | FEATURE_CURVED_LENS | FEATURE_SOFTWARE};
static const program cull_on_gpu = {.compute = SHADER_CODE(cull_runs_comp),
                                    .features = FEATURE_CURVED_LENS | FEATURE_WIND,
                                    .tuning = {BLOCK_INSTANCES}};
static const program cull_in_software = {.compute = SHADER_CODE(cull_runs_comp),
                                         .features = FEATURE_CURVED_LENS | FEATURE_WIND,
                                         .tuning = {SOFTWARE_BLOCK_INSTANCES}};
static const program props_program = {.compute = SHADER_CODE(raster_props_comp),
                                      .features = FEATURE_WIND | FEATURE_PROPS |
                                                  FEATURE_CURVED_LENS | FEATURE_SOFTWARE};
static const program large_program = {.compute = SHADER_CODE(raster_large_comp),
                                      .plain_compute = SHADER_CODE(raster_large_comp_plain),
                                      .features = FEATURE_PROPS | FEATURE_WIND |
                                                  FEATURE_CURVED_LENS | FEATURE_GROUND_IN_MAPS};

typedef struct phase_shaders {
    shader terrain, cull, props;
    shader large[LARGE_QUEUES];
} phase_shaders;

static phase_shaders shaders_for(const models *m, uint32_t block_size, bool shadow, bool holes) {
    uint32_t pass = shadow ? VARIANT_SHADOW_PASS : 0;
    uint32_t for_terrain = pass | (holes ? VARIANT_CUTOUTS : 0);
    uint32_t for_props = pass | (m->cutouts ? VARIANT_CUTOUTS : 0);
    return (phase_shaders){
        .terrain = {&terrain_program, for_terrain},
        .cull = {block_size == BLOCK_INSTANCES ? &cull_on_gpu : &cull_in_software, pass},
        .props = {&props_program, for_props},
        .large = {{&large_program, for_terrain | for_props},
                  {&large_program, for_terrain | for_props | VARIANT_CLIPPING}}};
}

void compute_raster_register(compute_raster *c, gpu_memory *memory) {
    c->visibility = (gpu_buffer){.texels = VK_FORMAT_R32G32_UINT,
                                 .texel_bytes = sizeof(uint64_t),
                                 .bindings = BOUND_AT(BINDING_VISIBILITY)};
    c->shadow_maps = (gpu_buffer){.texels = VK_FORMAT_R32_SFLOAT,
                                  .texel_bytes = sizeof(float),
                                  .bindings = BOUND_AT(BINDING_SHADOW_MAPS)};
    c->runs = (gpu_buffer){.sizing = SIZE_GROWS, .per_frame = true};
    c->large = (gpu_buffer){.sizing = SIZE_GROWS};
    memory_add_buffer(memory, &c->visibility);
    memory_add_buffer(memory, &c->shadow_maps);
    memory_add_buffer(memory, &c->runs);
    memory_add_buffer(memory, &c->large);
}

static trl_status compile_phase(phase_shaders shaders, const shot *s, gpu *g, trl_error *error) {
    if (!(shaders.terrain.variant & VARIANT_SHADOW_PASS) || s->features & FEATURE_GROUND_IN_MAPS)
        TRY(gpu_compile(g, shaders.terrain, s->features, error));
    for (uint32_t k = 0; k < LARGE_QUEUES; k++)
        TRY(gpu_compile(g, shaders.large[k], s->features, error));
    if (!(s->features & FEATURE_PROPS))
        return TRL_OK;
    TRY(gpu_compile(g, shaders.cull, s->features, error));
    return gpu_compile(g, shaders.props, s->features, error);
}

trl_status compute_raster_need(compute_raster *c, const models *m, const shot *s, gpu *g,
                               trl_error *error) {
    bool has_shadows = s->features & FEATURE_SHADOW_MAPS;
    uint64_t large = MAX(c->large_wanted, SPARE_LARGE + shot_pixels(s) / PIXELS_PER_LARGE);
    buffer_need(&c->visibility, shot_pixels(s) * sizeof(uint64_t));
    buffer_need(&c->shadow_maps, shadow_map_bytes(s, has_shadows ? MAX_CASCADES : 0));
    buffer_need(&c->large, large * LARGE_QUEUES * ENTRY_BYTES);
    /* All that this world can need, so that a camera that comes down to shadows, props or a hole
     * does not wait for them. */
    for (int shadow = 0; shadow <= has_shadows; shadow++)
        for (int holes = 0; holes <= s->world.edited; holes++)
            TRY(compile_phase(shaders_for(m, block_size_of(s), shadow, holes), s, g, error));
    return TRL_OK;
}

/* The phases take turns in the queue of runs. Its size is a guess, unless a frame overflowed. */
void compute_raster_need_lists(compute_raster *c, const geometry *drawn) {
    uint64_t most_runs[PHASES] = {0};
    uint64_t instances[PHASES] = {0};
    for (uint32_t k = 0; k < LIST_COUNT; k++) {
        const block_list *list = &drawn->props->of_pass[k];
        most_runs[list->phase] += list->most_runs;
        instances[list->phase] += list->instances;
    }
    uint64_t runs = 0;
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        uint64_t survivors =
            MIN(instances[phase], MANY_INSTANCES + instances[phase] / INSTANCES_PER_RUN);
        uint64_t guess = MAX(c->runs_wanted, SPARE_RUNS + survivors);
        runs = MAX(runs, MIN(most_runs[phase], guess));
    }
    buffer_need(&c->runs, runs * ENTRY_BYTES);
}

void compute_raster_describe(const compute_raster *c, gpu_raster *constants) {
    constants->visibility = c->visibility.held.address;
    constants->shadow_maps = c->shadow_maps.held.address;
    constants->runs = c->runs.held.address;
    constants->large = c->large.held.address;
    constants->run_capacity = (uint32_t)(c->runs.held.size / ENTRY_BYTES);
    constants->large_capacity = (uint32_t)(c->large.held.size / ENTRY_BYTES / LARGE_QUEUES);
}

/* What one phase draws. The cascades' lists follow each other, so they are all drawn at once. */
typedef struct phase_work {
    bool shadow;
    const block_list *list; /* the first of them */
    uint32_t block_count;
    uint32_t first_chunk, chunk_count;
    phase_shaders shaders;
} phase_work;

static phase_work work_of(const geometry *drawn, uint32_t phase) {
    const chunk_lists *chunks = &drawn->ground->lists;
    const block_list *lists = drawn->props->of_pass;
    uint32_t camera_chunks = (uint32_t)chunks->of_view[CAMERA_VIEW].chunks.count;
    phase_work w = {.shadow = phase == PHASE_SHADOW};
    w.shaders = shaders_for(drawn->models, drawn->props->block_size, w.shadow, chunks->holes);
    if (w.shadow) {
        w.list = &lists[0];
        w.block_count = lists[FIRST_CAMERA_LIST].first;
        w.first_chunk = camera_chunks;
        w.chunk_count = chunks->count - camera_chunks;
    } else {
        w.list = &lists[FIRST_CAMERA_LIST + phase];
        w.block_count = (uint32_t)w.list->blocks.count;
        w.chunk_count = phase == PHASE_LARGE ? camera_chunks : 0;
    }
    return w;
}

static trl_status draw_terrain(const phase_work *w, recorder *to, trl_error *error) {
    raster_terrain_push values = {.phase = w->list->phase,
                                  .occlusion = w->list->occlusion,
                                  .first_chunk = w->first_chunk,
                                  .chunk_count = w->chunk_count};
    uint64_t triangles = (uint64_t)w->chunk_count * triangles_per_chunk(w->shadow);
    TRY(record_dispatch(to, w->shaders.terrain, PUSH(values), groups_over_list(triangles), error));
    /* A time would keep the casters' props from starting alongside. */
    if (!w->shadow)
        record_time(to, TRL_PASS_TERRAIN);
    return TRL_OK;
}

static trl_status cull_props(const phase_work *w, recorder *to, trl_error *error) {
    const block_list *list = w->list;
    cull_runs_push culling = {.phase = list->phase,
                              .occlusion = list->occlusion,
                              .first_block = list->first,
                              .block_count = w->block_count,
                              .smallest = list->smallest,
                              .largest = list->largest,
                              .run_length = list->run_length};
    TRY(record_dispatch(to, w->shaders.cull, PUSH(culling), groups_of(w->block_count), error));
    record_time(to, timed_as(w->shadow, TRL_PASS_CULL));
    return TRL_OK;
}

static trl_status draw_props(const phase_work *w, const gpu_buffer *counters, recorder *to,
                             trl_error *error) {
    queue_push values = {.phase = w->list->phase, .occlusion = w->list->occlusion};
    uint64_t queue = offsetof(gpu_counters, runs) + values.phase * sizeof(gpu_queue);
    TRY(record_dispatch_indirect(to, w->shaders.props, PUSH(values), counters, queue, error));
    record_time(to, timed_as(w->shadow, TRL_PASS_PROPS));
    return TRL_OK;
}

static trl_status draw_large_triangles(const phase_work *w, const gpu_buffer *counters,
                                       recorder *to, trl_error *error) {
    queue_push values = {.phase = w->list->phase, .occlusion = w->list->occlusion};
    record_alongside(to);
    for (uint32_t k = 0; k < LARGE_QUEUES; k++) {
        uint64_t queue =
            offsetof(gpu_counters, large) + (LARGE_QUEUES * values.phase + k) * sizeof(gpu_queue);
        TRY(record_dispatch_indirect(to, w->shaders.large[k], PUSH(values), counters, queue,
                                     error));
    }
    record_in_turn(to);
    record_time(to, timed_as(w->shadow, w->block_count ? TRL_PASS_PROPS : TRL_PASS_TERRAIN));
    return TRL_OK;
}

trl_status compute_raster_record_step(const gpu_buffer *counters, const geometry *drawn,
                                      uint32_t phase, raster_step step, recorder *to,
                                      trl_error *error) {
    phase_work w = work_of(drawn, phase);
    switch (step) {
    case STEP_CULL_PROPS:
        return w.block_count ? cull_props(&w, to, error) : TRL_OK;
    case STEP_DRAW_PROPS:
        return w.block_count ? draw_props(&w, counters, to, error) : TRL_OK;
    case STEP_DRAW_TERRAIN:
        return w.chunk_count ? draw_terrain(&w, to, error) : TRL_OK;
    default:
        return draw_large_triangles(&w, counters, to, error);
    }
}

trl_status compute_raster_record_drawing(const gpu_buffer *counters, const geometry *drawn,
                                         uint32_t phase, recorder *to, trl_error *error) {
    record_alongside(to);
    TRY(compute_raster_record_step(counters, drawn, phase, STEP_DRAW_TERRAIN, to, error));
    TRY(compute_raster_record_step(counters, drawn, phase, STEP_DRAW_PROPS, to, error));
    record_in_turn(to);
    return TRL_OK;
}

trl_status compute_raster_record(const gpu_buffer *counters, const geometry *drawn, uint32_t phase,
                                 recorder *to, trl_error *error) {
    TRY(compute_raster_record_step(counters, drawn, phase, STEP_CULL_PROPS, to, error));
    TRY(compute_raster_record_drawing(counters, drawn, phase, to, error));
    return compute_raster_record_step(counters, drawn, phase, STEP_DRAW_LARGE, to, error);
}

static uint64_t with_an_eighth_more(uint64_t count) {
    return count + count / 8;
}

void compute_raster_grow(compute_raster *c, const gpu_counters *counted) {
    c->runs_wanted = MAX(c->runs_wanted, with_an_eighth_more(counted->runs_needed));
    c->large_wanted = MAX(c->large_wanted, with_an_eighth_more(counted->large_needed));
}
