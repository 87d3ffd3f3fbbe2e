/* The order of a frame. This is the one file that calls every part, a step at a time: each says
 * which features it has, what it needs of memory and what its constants are, and records its
 * passes. */
#include "vulkan/passes.h"

#include "vulkan/air/air.h"
#include "vulkan/bounce/bounce.h"
#include "vulkan/exact/exact.h"
#include "vulkan/horizon/horizon.h"
#include "vulkan/lens/lens.h"
#include "vulkan/light/light.h"
#include "vulkan/water/water.h"

/* Every device allows a uniform block of this size. */
_Static_assert(sizeof(gpu_frame) <= 16384, "the frame's constants are too large");

/* The parts that no other file calls. They are here so that passes.h need not list them. */
typedef struct effects {
    air air;
    horizon horizon;
    lens lens;
    weather weather;
    glints glints;
    bounce bounce;
    exact exact;
} effects;

trl_status workspace_register(workspace *w, gpu_memory *memory, trl_raster asked_for,
                              trl_error *error) {
    w->effects = NEW(w->gpu->device.host, effects, 1);
    if (!w->effects)
        return FAIL_MEMORY(error);
    w->constants.bindings = BOUND_AT(BINDING_FRAME);
    memory_add_buffer(memory, &w->constants);
    ground_register(&w->ground, &w->caches->pool, memory);
    props_register(&w->props, &w->caches->instances, memory);
    raster_register(&w->raster, w->gpu, memory, asked_for);
    air_register(&w->effects->air, memory);
    horizon_register(&w->effects->horizon, memory);
    lens_register(&w->effects->lens, memory);
    weather_register(&w->effects->weather, memory);
    glints_register(&w->effects->glints, memory);
    bounce_register(&w->effects->bounce, memory);
    exact_register(&w->effects->exact, memory);
    picture_register(&w->picture, memory);
    return TRL_OK;
}

void workspace_release(workspace *w, const trl_host *host) {
    if (!w->effects)
        return;
    ground_release(&w->ground, host);
    props_release(&w->props, host);
    horizon_release(&w->effects->horizon, host);
    bounce_release(&w->effects->bounce, host);
    exact_release(&w->effects->exact, host);
    host_free(host, w->effects);
}

feature_set passes_features(const workspace *w) {
    const shot *s = &w->shot;
    feature_set features = 0;
    features |= lens_features(s);
    features |= ground_features(&w->ground, &s->world);
    features |= props_features(s);
    features |= raster_features(&w->raster, s);
    features |= air_features(&s->world);
    features |= water_features(&s->world);
    features |= weather_features(&s->world);
    features |= night_features(s);
    features |= light_features(&s->world);
    features |= lamps_features(s, features);
    features |= glints_features(s, features);
    features |= bounce_features(s, w->gpu);
    features |= exact_features(s);
    features |= picture_features(s);
    return features;
}

static geometry geometry_of(const workspace *w) {
    return (geometry){&w->caches->models, &w->ground, &w->props.lists};
}

/* The shaders start compiling here, while the ground loads. */
trl_status passes_need(workspace *w, trl_error *error) {
    const shot *s = &w->shot;
    const geometry drawn = geometry_of(w);
    gpu *g = w->gpu;
    buffer_need(&w->constants, sizeof(gpu_frame));
    TRY(lens_need(&w->effects->lens, s, g, error));
    TRY(models_need(&w->caches->models, s, g, error));
    TRY(ground_need(s, g, error));
    TRY(air_need(&w->effects->air, s, g, error));
    TRY(horizon_need(s, g, error));
    TRY(raster_need(&w->raster, &drawn, s, g, error));
    TRY(picture_need(&w->picture, s, g, error));
    TRY(weather_need(&w->effects->weather, &w->caches->weather, s, g, error));
    TRY(night_need(&w->caches->night, s, g, error));
    lamps_need(&w->caches->lamps, s, g);
    TRY(glints_need(&w->effects->glints, &w->caches->stars, s, g, error));
    TRY(bounce_need(&w->effects->bounce, s, g, error));
    return exact_need(&w->effects->exact, &w->caches->models, w->props.lists.buckets, s, g, error);
}

static void fit_cascades(shot *s) {
    if (!(s->features & FEATURE_SHADOW_MAPS))
        return;
    shadow_receivers wanted = {.ground = s->ground_seen,
                               .nearest_object = INFINITY,
                               .farthest_shadow =
                                   s->embedded ? INFINITY : props_farthest_shadow(&s->world),
                               .for_host = s->embedded};
    if (s->embedded && s->embedded->nearest_object > 0)
        wanted.nearest_object = s->embedded->nearest_object;
    cascades_fit(&s->cascades, &s->drawn, s->origin, wanted);
}

/* None of these lists reads another. */
enum { PROPS_LISTS, GROUND_LISTS, HORIZON_LISTS, KINDS_OF_LIST };

static trl_status make_list(workspace *w, size_t kind, trl_error *error) {
    const shot *s = &w->shot;
    chunk_lists *chunks = &w->ground.lists;
    if (kind == PROPS_LISTS)
        return props_need_lists(&w->props, &w->caches->models, chunk_lists_id_count(chunks), s,
                                w->gpu, w->figures, error);
    if (kind == HORIZON_LISTS)
        return horizon_need_lists(&w->effects->horizon, s, w->gpu, error);
    TRY(list_caster_chunks(chunks, s, w->gpu->device.host, error));
    return ground_need_lists(&w->ground, s, w->gpu, error);
}

static trl_status make_lists(void *user, size_t first, size_t count, trl_error *error) {
    for (size_t kind = first; kind < first + count; kind++)
        TRY(make_list(user, kind, error));
    return TRL_OK;
}

trl_status passes_need_lists(workspace *w, trl_error *error) {
    shot *s = &w->shot;
    const geometry drawn = geometry_of(w);
    TRY(list_camera_chunks(&w->ground.lists, s, w->gpu->device.host, &s->ground_seen, w->figures,
                           error));
    fit_cascades(s);
    /* Without shadow maps the lists are too short to wake workers for. A group keeps them busy. */
    size_t grain = s->cascades.count && s->cameras == 1 ? 1 : KINDS_OF_LIST;
    TRY(jobs_for(w->gpu->pipelines.jobs, KINDS_OF_LIST, grain, make_lists, w, error));
    raster_need_lists(&w->raster, &drawn, s);
    TRY(bounce_need_lists(&w->effects->bounce, &w->props.lists, w->props.store, drawn.models, s,
                          w->gpu, error));
    return exact_need_lists(&w->effects->exact, &w->props.lists, s, w->gpu, error);
}

/* The memory must have been fitted, since the constants hold its addresses. */
static void record_constants(workspace *w) {
    const shot *s = &w->shot;
    gpu_frame constants = {0};
    shot_describe(s, &constants.shot);
    lens_describe(&w->effects->lens, s, &constants.shot.lens);
    models_describe(&w->caches->models, &constants.models);
    ground_describe(&w->ground, &w->caches->models.atlas, s, &constants.ground);
    props_describe(&w->props, s, &constants.props);
    raster_describe(&w->raster, s, &constants.raster);
    air_describe(s, &constants.air);
    horizon_describe(&w->effects->horizon, s, &constants.horizon);
    weather_describe(s, &constants.weather);
    night_describe(s, &constants.night);
    light_describe(s, &constants.light);
    lamps_describe(&w->caches->lamps, s, &constants.lamps);
    glints_describe(&w->effects->glints, &w->caches->stars, s, &constants.glints);
    bounce_describe(&w->effects->bounce, &constants.bounce);
    exact_describe(&w->effects->exact, s, &constants.exact);
    water_describe(s, &constants.water);
    picture_describe(&w->picture, s, &constants.picture);
    record_update(&w->recorder, &w->constants, &constants, sizeof constants);
}

trl_status passes_record_new_chunks(workspace *w, trl_error *error) {
    recorder *to = &w->recorder;
    record_alongside(to);
    record_constants(w);
    TRY(chunk_pool_record_uploads(&w->caches->pool, to, error));
    record_in_turn(to);
    return chunk_pool_record(&w->caches->pool, to, w->figures, error);
}

/* Each records nothing unless the world has changed. */
static trl_status record_world(workspace *w, trl_error *error) {
    const shot *s = &w->shot;
    recorder *to = &w->recorder;
    TRY(models_record(&w->caches->models, s, to, error));
    TRY(weather_store_record(&w->caches->weather, s, to, error));
    TRY(night_record(&w->caches->night, s, to, error));
    TRY(star_store_record(&w->caches->stars, s, to, error));
    return lamps_record(&w->caches->lamps, s, to, error);
}

trl_status passes_record_caches(workspace *w, trl_error *error) {
    recorder *to = &w->recorder;
    TRY(record_world(w, error));
    record_alongside(to);
    TRY(store_record_uploads(&w->caches->instances, &w->shot, to, error));
    record_in_turn(to);
    record_time(to, TRL_PASS_UPLOAD);
    return passes_record_new_chunks(w, error);
}

static trl_status record_raster_step(workspace *w, raster_step step, trl_error *error) {
    const geometry drawn = geometry_of(w);
    return raster_record_first_step(&w->raster, &drawn, step, &w->shot, &w->recorder, error);
}

static trl_status record_caster_step(workspace *w, uint32_t step, trl_error *error) {
    return horizon_record_step(&w->effects->horizon, step, &w->recorder, error);
}

/* A few chunks take as long to realize as a few hundred, and leave most of a GPU idle. The time of
 * both goes to the props, since a timestamp would keep them apart. */
static trl_status realize_alongside_props(workspace *w, trl_error *error) {
    recorder *to = &w->recorder;
    TRY(record_raster_step(w, STEP_CULL_PROPS, error));
    record_alongside(to);
    TRY(chunk_batch_record(w->caches->pool.queue.items, to, w->figures, error));
    TRY(record_raster_step(w, STEP_DRAW_PROPS, error));
    record_in_turn(to);
    return TRL_OK;
}

static bool draws_props_first(const workspace *w) {
    const geometry drawn = geometry_of(w);
    return raster_draws_props_first(&drawn, &w->shot);
}

static trl_status record_new_chunks_and_props(workspace *w, bool fills_caches, trl_error *error) {
    const chunk_pool *pool = &w->caches->pool;
    fills_caches = fills_caches && !chunk_pool_queue_can_wait(pool, &w->shot);
    /* Several batches of chunks must take turns. */
    if (fills_caches && pool->queue.count == 1 && draws_props_first(w))
        return realize_alongside_props(w, error);
    if (fills_caches)
        TRY(chunk_pool_record(pool, &w->recorder, w->figures, error));
    TRY(record_raster_step(w, STEP_CULL_PROPS, error));
    return record_raster_step(w, STEP_DRAW_PROPS, error);
}

/* The casters' steps go alongside the drawing. The last is long, so it is paired with the longest
 * step that is left: the large triangles of props, if there are any. */
static trl_status record_ground_and_casters(workspace *w, trl_error *error) {
    recorder *to = &w->recorder;
    bool terrain_goes_early = draws_props_first(w);
    record_alongside(to);
    TRY(record_caster_step(w, CASTER_STEP_EXPAND, error));
    TRY(ground_record(&w->ground, to, error));
    record_in_turn(to);

    record_alongside(to);
    TRY(record_caster_step(w, CASTER_STEP_GATHER, error));
    if (terrain_goes_early)
        TRY(record_raster_step(w, STEP_DRAW_TERRAIN, error));
    record_in_turn(to);

    TRY(record_caster_step(w, CASTER_STEP_REACH, error));
    if (!terrain_goes_early)
        TRY(record_raster_step(w, STEP_DRAW_TERRAIN, error));
    return record_raster_step(w, STEP_DRAW_LARGE, error);
}

/* Neither fills a GPU, so they go alongside each other, and the first sample's clouds and fog go
 * alongside their last step. The time of all goes to the shadows, if there are any maps to draw. */
static trl_status record_shadows_and_bounce(workspace *w, trl_error *error) {
    _Static_assert(SHADOW_STEPS == BOUNCE_STEPS, "they go in pairs");
    const shot *s = &w->shot;
    const geometry drawn = geometry_of(w);
    recorder *to = &w->recorder;
    TRY(raster_begin_shadows(&w->raster, &drawn, s, to, error));
    for (shadow_step step = 0; step < SHADOW_STEPS; step++) {
        record_alongside(to);
        if (step == SHADOW_STEPS - 1)
            TRY(weather_record(s, to, error));
        TRY(bounce_record_step(&w->effects->bounce, step, to, error));
        TRY(raster_record_shadow_step(&w->raster, &drawn, step, s, to, error));
        record_in_turn(to);
    }
    if (s->features & FEATURE_BOUNCE)
        record_time(to, TRL_PASS_BOUNCE);
    else if (s->features & (FEATURE_CLOUDS | FEATURE_FOG))
        record_time(to, TRL_PASS_WEATHER);
    return raster_finish_shadows(&w->raster, &drawn, s, to, w->figures, error);
}

trl_status passes_record_geometry(workspace *w, trl_error *error) {
    const shot *s = &w->shot;
    const geometry drawn = geometry_of(w);
    recorder *to = &w->recorder;
    bool fills_caches = !to->script;
    if (fills_caches)
        TRY(record_world(w, error));

    record_alongside(to);
    if (fills_caches) {
        TRY(store_record_uploads(&w->caches->instances, s, to, error));
        TRY(chunk_pool_record_uploads(&w->caches->pool, to, error));
    }
    TRY(props_record_uploads(&w->props, to, error));
    TRY(ground_record_uploads(&w->ground, &w->caches->models.atlas, s, to, error));
    TRY(horizon_record_uploads(&w->effects->horizon, to, error));
    TRY(bounce_record_uploads(&w->effects->bounce, to, error));
    TRY(exact_record_uploads(&w->effects->exact, s, to, error));
    glints_record_clearing(&w->effects->glints, s, to);
    TRY(raster_record_uploads(&w->raster, &drawn, s, to, error));
    record_constants(w);
    record_in_turn(to);
    record_time(to, TRL_PASS_UPLOAD);

    TRY(air_record(&w->effects->air, s, to, error));
    TRY(lens_record(s, to, error));
    TRY(record_new_chunks_and_props(w, fills_caches, error));
    TRY(record_ground_and_casters(w, error));
    TRY(raster_finish_camera(&w->raster, &drawn, s, to, w->figures, error));
    return record_shadows_and_bounce(w, error);
}

/* The camera draws again, shifted within the pixel. The shadow maps serve every sample. */
static trl_status record_camera_again(workspace *w, trl_error *error) {
    const geometry drawn = geometry_of(w);
    const shot *s = &w->shot;
    recorder *to = &w->recorder;
    record_alongside(to);
    TRY(raster_record_uploads(&w->raster, &drawn, s, to, error));
    glints_record_clearing(&w->effects->glints, s, to);
    record_constants(w);
    record_in_turn(to);
    TRY(lens_record(s, to, error));
    for (raster_step step = 0; step < RASTER_STEPS; step++)
        TRY(record_raster_step(w, step, error));
    return raster_finish_camera(&w->raster, &drawn, s, to, w->figures, error);
}

static trl_status record_veils_and_glints(workspace *w, trl_error *error) {
    const shot *s = &w->shot;
    recorder *to = &w->recorder;
    bool needs_veils = s->sample > 0 && s->features & (FEATURE_CLOUDS | FEATURE_FOG);
    if (!needs_veils && !(s->features & FEATURE_GLINTS))
        return TRL_OK;
    record_alongside(to);
    TRY(glints_record(s, to, error));
    if (needs_veils)
        TRY(weather_record(s, to, error));
    record_in_turn(to);
    record_time(to, TRL_PASS_WEATHER);
    return TRL_OK;
}

/* Chunks that only later frames will draw are realized alongside the longest pass, which hides
 * them. */
static trl_status record_shading(workspace *w, trl_error *error) {
    const shot *s = &w->shot;
    const chunk_pool *pool = &w->caches->pool;
    recorder *to = &w->recorder;
    record_alongside(to);
    if (s->sample == 0 && chunk_pool_queue_can_wait(pool, s))
        TRY(chunk_batch_record(pool->queue.items, to, w->figures, error));
    TRY(picture_record_shading(s, to, error));
    record_in_turn(to);
    return TRL_OK;
}

uint32_t passes_steps_of_sample(const workspace *w) {
    return exact_rounds(&w->shot) + 2;
}

trl_status passes_record_sample(workspace *w, uint32_t step, trl_error *error) {
    const shot *s = &w->shot;
    if (step == 0) {
        if (s->sample > 0)
            TRY(record_camera_again(w, error));
        return record_veils_and_glints(w, error);
    }
    if (step <= exact_rounds(s))
        return exact_record_round(s, step - 1, &w->recorder, error);
    return record_shading(w, error);
}

trl_status passes_record_delivery(workspace *w, allocation *counters, allocation *pixels,
                                  trl_error *error) {
    recorder *to = &w->recorder;
    TRY(picture_record_delivery(&w->picture, &w->shot, pixels, to, w->figures, error));
    /* The counters have been final since before shading. */
    record_next_alongside(to);
    return raster_record_counters(&w->raster, counters, to, error);
}
