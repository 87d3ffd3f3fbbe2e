/* The order of a frame. This is the one file that calls every part, a step at a time: each says
 * which features it has, what it needs of memory and what its constants are, and records its
 * passes. */
#include "vulkan/renderer.h"

#include "vulkan/air/air.h"
#include "vulkan/horizon/horizon.h"
#include "vulkan/lens/lens.h"
#include "vulkan/shot/origin.h"
#include "vulkan/water/water.h"

/* Every device allows a uniform block of this size. */
_Static_assert(sizeof(gpu_frame) <= 16384, "the frame's constants are too large");

/* The parts that no other file calls. They are here so that renderer.h need not list them. */
typedef struct effects {
    air air;
    horizon horizon;
    lens lens;
} effects;

trl_status frame_register_parts(trl_renderer *r, trl_error *error) {
    gpu_memory *memory = &r->gpu.memory;
    r->effects = NEW(world_host(r->world), effects, 1);
    if (!r->effects)
        return FAIL_MEMORY(error);
    r->constants.bindings = BOUND_AT(BINDING_FRAME);
    memory_add_buffer(memory, &r->constants);
    models_register(&r->models, memory);
    ground_register(&r->ground, memory);
    props_register(&r->props, memory, r->desc.instancing);
    raster_register(&r->raster, &r->gpu, r->desc.raster);
    air_register(&r->effects->air, memory);
    horizon_register(&r->effects->horizon, memory);
    lens_register(&r->effects->lens, memory);
    picture_register(&r->picture, memory);
    return TRL_OK;
}

void frame_release_parts(trl_renderer *r) {
    const trl_host *host = world_host(r->world);
    models_release(&r->models, host);
    ground_release(&r->ground, host);
    props_release(&r->props, host);
    if (r->effects)
        horizon_release(&r->effects->horizon, host);
    host_free(host, r->effects);
}

static uint32_t features_of(const trl_renderer *r, const shot *s) {
    uint32_t features = 0;
    features |= lens_features(s);
    features |= ground_features(&r->ground, &s->world);
    features |= props_features(&s->world);
    features |= raster_features(&r->raster, s);
    features |= air_features(&s->world);
    features |= water_features(&s->world);
    features |= picture_features(s);
    return features;
}

/* It takes this frame's principal point, so that a host's jitter is no motion. */
static trl_camera previous_camera(const shot *s, const trl_camera *last) {
    bool same_size = last->width == s->camera->width && last->height == s->camera->height;
    trl_camera previous = *s->camera;
    if (s->draw->previous)
        previous = *s->draw->previous;
    else if (!s->frame->settle && same_size)
        previous = *last;
    previous.cx = s->camera->cx;
    previous.cy = s->camera->cy;
    return previous;
}

/* Chunks that were realized before there were shadows have no heights, and must be made again. */
static void keep_heights_for_shadows(trl_renderer *r) {
    chunk_pool *pool = &r->ground.pool;
    if (pool->has_heights || !r->shot.world.environment->shadows)
        return;
    pool->has_heights = true;
    if (!r->view || !pool->tiles.held.buffer)
        return;
    view_resize(r->view, pool->slots);
    chunk_pool_clear_queue(pool, world_host(r->world));
}

void frame_make_shot(trl_renderer *r, const trl_recording *embedded) {
    const frame_in_flight *f = r->flights.now;
    const trl_camera *camera = f->draw.observer ? f->draw.observer : &f->frame.camera;
    shot *s = &r->shot;
    uint64_t number = s->number + 1;
    *s = (shot){.frame = &f->frame,
                .draw = &f->draw,
                .embedded = embedded,
                .camera = &s->window,
                .window = frame_window(&(trl_frame){.window = f->area}, camera),
                .area = f->area,
                .eye = vector_of(camera->position),
                .world = world_appearance(r->world),
                .number = number,
                .cameras = MAX(r->group.cameras, 1),
                .cascades = {.side = cascade_side(camera, r->gpu.memory.cap)}};
    s->altitude = height_and_up(s->world.body, s->eye, &s->up);
    s->previous = previous_camera(s, &r->flights.last_camera);
    keep_heights_for_shadows(r);
    s->features = features_of(r, s);
}

static geometry geometry_of(const trl_renderer *r) {
    return (geometry){&r->models, &r->ground, &r->props.lists};
}

/* The shaders start compiling here, while the ground loads. */
trl_status frame_need(trl_renderer *r, trl_error *error) {
    const shot *s = &r->shot;
    const geometry drawn = geometry_of(r);
    gpu *g = &r->gpu;
    buffer_need(&r->constants, sizeof(gpu_frame));
    TRY(lens_need(&r->effects->lens, s, g, error));
    TRY(models_need(&r->models, s, g, error));
    TRY(ground_need(s, g, error));
    TRY(air_need(&r->effects->air, s, g, error));
    TRY(horizon_need(s, g, error));
    TRY(raster_need(&r->raster, &drawn, s, g, error));
    return picture_need(&r->picture, s, g, error);
}

void frame_follow_view(trl_renderer *r) {
    r->shot.drawn = view_drawing(r->view);
    shot_choose_origin(&r->shot);
}

static void fit_cascades(shot *s, distance_range ground_seen) {
    if (!(s->features & FEATURE_SHADOW_MAPS))
        return;
    shadow_receivers wanted = {.ground = ground_seen,
                               .nearest_object = INFINITY,
                               .farthest_shadow =
                                   s->embedded ? INFINITY : props_farthest_shadow(&s->world),
                               .for_host = s->embedded};
    if (s->embedded && s->embedded->nearest_object > 0)
        wanted.nearest_object = s->embedded->nearest_object;
    cascades_fit(&s->cascades, &s->drawn, s->origin, wanted);
}

trl_status frame_need_lists(trl_renderer *r, trl_error *error) {
    shot *s = &r->shot;
    const geometry drawn = geometry_of(r);
    gpu *g = &r->gpu;
    chunk_lists *chunks = &r->ground.lists;
    trl_picture *figures = &r->flights.now->figures;
    distance_range seen;
    TRY(list_camera_chunks(chunks, s, g->device.host, &seen, figures, error));
    fit_cascades(s, seen);
    TRY(list_caster_chunks(chunks, s, g->device.host, error));
    TRY(ground_need_lists(&r->ground, s, g, error));
    TRY(props_need_lists(&r->props, &r->models, chunk_lists_id_count(chunks), s, g, figures,
                         error));
    raster_need_lists(&r->raster, &drawn, s);
    return horizon_need_lists(&r->effects->horizon, s, g, error);
}

trl_status frame_need_less(trl_renderer *r, trl_error *error) {
    r->shot.short_of_memory = true;
    return frame_need_lists(r, error);
}

/* The memory must have been fitted, since the constants hold its addresses. */
static void record_constants(const trl_renderer *r, recorder *to) {
    const shot *s = &r->shot;
    gpu_frame constants = {0};
    shot_describe(s, &constants.shot);
    lens_describe(&r->effects->lens, s, &constants.shot.lens);
    models_describe(&r->models, &constants.models);
    ground_describe(&r->ground, &r->models.atlas, s, &constants.ground);
    props_describe(&r->props, &constants.props);
    raster_describe(&r->raster, s, &constants.raster);
    air_describe(s, &constants.air);
    horizon_describe(&r->effects->horizon, s, &constants.horizon);
    water_describe(s, &constants.water);
    picture_describe(&r->picture, s, &constants.picture);
    record_update(to, &r->constants, &constants, sizeof constants);
}

trl_status frame_submit_new_chunks(trl_renderer *r, trl_error *error) {
    recorder *to = &r->recorder;
    TRY(recorder_begin(to, &r->gpu, r->shot.features, NULL, error));
    record_alongside(to);
    record_constants(r, to);
    TRY(chunk_pool_record_uploads(&r->ground.pool, to, error));
    record_in_turn(to);
    TRY(chunk_pool_record(&r->ground.pool, to, &r->flights.now->figures, error));
    return recorder_submit(to, TRL_PASS_REALIZE, error);
}

trl_status frame_record_geometry(trl_renderer *r, trl_error *error) {
    const shot *s = &r->shot;
    const geometry drawn = geometry_of(r);
    trl_picture *figures = &r->flights.now->figures;
    recorder *to = &r->recorder;
    TRY(recorder_begin(to, &r->gpu, s->features, &r->flights.now->timer, error));
    TRY(models_record(&r->models, s, to, error));

    record_alongside(to);
    TRY(props_record_uploads(&r->props, s, to, error));
    TRY(ground_record_uploads(&r->ground, to, error));
    TRY(horizon_record_uploads(&r->effects->horizon, s, to, error));
    TRY(raster_record_uploads(&r->raster, &drawn, s, to, error));
    record_constants(r, to);
    record_in_turn(to);
    record_time(to, TRL_PASS_UPLOAD);

    TRY(ground_record(&r->ground, to, figures, error));
    TRY(air_record(&r->effects->air, s, to, error));
    TRY(lens_record(s, to, error));
    TRY(horizon_record(&r->effects->horizon, to, error));
    TRY(raster_record_camera(&r->raster, &drawn, s, to, figures, error));
    return raster_record_shadows(&r->raster, &drawn, s, to, figures, error);
}

static bool starts_submission(const shot *s) {
    uint64_t samples = MIN(PIXELS_PER_SUBMISSION / shot_pixels(s), SAMPLES_PER_SUBMISSION);
    return s->sample % MAX(samples, 1) == 0;
}

/* The camera draws again, shifted within the pixel. The shadow maps serve every sample. */
static trl_status record_next_sample(trl_renderer *r, recorder *to, trl_error *error) {
    const geometry drawn = geometry_of(r);
    shot *s = &r->shot;
    if (gpu_may_submit(&r->gpu) && starts_submission(s)) {
        TRY(recorder_flush(to, error));
        keep_submitted_work(r);
    }
    record_alongside(to);
    TRY(raster_record_uploads(&r->raster, &drawn, s, to, error));
    record_constants(r, to);
    record_in_turn(to);
    TRY(lens_record(s, to, error));
    return raster_record_camera(&r->raster, &drawn, s, to, &r->flights.now->figures, error);
}

trl_status frame_submit_shading(trl_renderer *r, trl_error *error) {
    shot *s = &r->shot;
    frame_in_flight *f = r->flights.now;
    recorder *to = &r->recorder;
    for (s->sample = 0; s->sample < s->draw->samples; s->sample++) {
        if (s->sample > 0)
            TRY(record_next_sample(r, to, error));
        TRY(picture_record_shading(&r->picture, s, to, error));
    }

    record_alongside(to);
    TRY(raster_record_counters(&r->raster, &f->counters, to, error));
    TRY(outputs_record_delivery(&r->picture.outputs, s, &f->pixels, to, &f->figures, error));
    record_in_turn(to);
    if (!group_holds_submission(r))
        return recorder_submit(to, TRL_PASS_READBACK, error);
    recorder_end(to, TRL_PASS_READBACK);
    return TRL_OK;
}
