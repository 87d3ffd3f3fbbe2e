/* Making a frame's shot, and drawing it alone in the renderer's own workspace. */
#include "vulkan/renderer.h"

#include "vulkan/shot/origin.h"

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

/* Chunks that were realized before there were shadows or paint lack those, and must be made again.
 */
static void fit_slots_to_world(trl_renderer *r, const shot *s) {
    chunk_pool *pool = &r->caches.pool;
    if (pool->has_heights >= s->world.environment->shadows &&
        pool->has_paint >= s->world.has_paint &&
        pool->has_materials >= s->world.has_ruled_textures &&
        pool->has_shores >= s->world.has_rivers)
        return;
    pool->has_heights |= s->world.environment->shadows;
    pool->has_paint |= s->world.has_paint;
    pool->has_materials |= s->world.has_ruled_textures;
    pool->has_shores |= s->world.has_rivers;
    pool->paints = s->world.paints;
    if (!r->view || !pool->tiles.held.buffer)
        return;
    view_resize(r->view, pool->slots);
    chunk_pool_clear_queue(pool, world_host(r->world));
}

void workspace_make_shot(trl_renderer *r, workspace *w, frame_in_flight *f,
                         const trl_recording *embedded) {
    w->figures = &f->figures;
    const trl_camera *camera = f->draw.observer ? f->draw.observer : &f->frame.camera;
    shot *s = &w->shot;
    uint64_t number = s->number + 1;
    *s = (shot){.frame = &f->frame,
                .draw = &f->draw,
                .embedded = embedded,
                .camera = &s->window,
                .window = frame_window(&(trl_frame){.window = f->area}, camera),
                .area = f->area,
                .enlarged = f->enlarged,
                .moves_seen = f->moves_seen,
                .eye = vector_of(camera->position),
                .world = world_appearance(r->world),
                .number = number,
                .cameras = MAX(r->group.cameras, 1),
                .cascades = {.side = cascade_side(camera, frame_quality(&f->frame).shadow_map_side,
                                                  r->gpu.memory.cap)}};
    s->altitude = height_and_up(s->world.body, s->eye, &s->up);
    s->previous = previous_camera(s, &r->flights.last_camera);
    s->sky = sky_lights_of(s->world.body, s->frame, &s->frame->camera);
    s->interval = s->draw->interval;
    if (s->interval == 0 && !s->frame->settle && r->flights.last_camera.width)
        s->interval = s->draw->time - r->flights.last_time;
    fit_slots_to_world(r, s);
    s->features = passes_features(w);
    s->light_scale = exposure_to_suit(s);
    s->exposure = s->draw->exposure > 0 ? s->draw->exposure : s->light_scale;
}

void workspace_follow_view(workspace *w, const trl_view *view, size_t camera) {
    w->shot.drawn = view_drawing(view, camera);
    shot_choose_origin(&w->shot);
}

void frame_make_shot(trl_renderer *r, const trl_recording *embedded) {
    workspace_make_shot(r, &r->own, r->flights.now, embedded);
}

trl_status frame_need_lists(trl_renderer *r, trl_error *error) {
    TRY(store_follow_view(&r->caches.instances, &r->own.shot, &r->gpu, error));
    TRY(passes_need_lists(&r->own, error));
    store_need(&r->caches.instances, &r->own.shot, &r->gpu);
    return TRL_OK;
}

trl_status frame_need_less(trl_renderer *r, trl_error *error) {
    r->own.shot.short_of_memory = true;
    return frame_need_lists(r, error);
}

trl_status frame_submit_new_chunks(trl_renderer *r, trl_error *error) {
    workspace *w = &r->own;
    TRY(recorder_begin(&w->recorder, &r->gpu, w->shot.features, NULL, error));
    TRY(passes_record_new_chunks(w, error));
    return recorder_submit(&w->recorder, TRL_PASS_REALIZE, error);
}

trl_status frame_record_geometry(trl_renderer *r, trl_error *error) {
    workspace *w = &r->own;
    TRY(recorder_begin(&w->recorder, &r->gpu, w->shot.features, &r->flights.now->timer, error));
    return passes_record_geometry(w, error);
}

static bool starts_submission(const shot *s, uint32_t step) {
    if (step > 0)
        return step > 1;
    uint64_t samples = MIN(PIXELS_PER_SUBMISSION / shot_pixels(s), SAMPLES_PER_SUBMISSION);
    return s->sample > 0 && s->sample % MAX(samples, 1) == 0;
}

trl_status frame_submit_shading(trl_renderer *r, trl_error *error) {
    workspace *w = &r->own;
    shot *s = &w->shot;
    frame_in_flight *f = r->flights.now;
    for (s->sample = 0; s->sample < s->draw->samples; s->sample++)
        for (uint32_t step = 0; step < passes_steps_of_sample(w); step++) {
            if (gpu_may_submit(&r->gpu) && starts_submission(s, step)) {
                TRY(recorder_flush(&w->recorder, error));
                keep_submitted_work(r);
            }
            TRY(passes_record_sample(w, step, error));
        }
    TRY(passes_record_delivery(w, &f->counters, &f->pixels, error));
    return recorder_submit(&w->recorder, TRL_PASS_READBACK, error);
}
