/* Turning a camera into a plan. */
#include "surface/land.h"
#include "world/scatter_culling.h"

#define DEFAULT_SLOTS 16384
#define DEFAULT_CHUNKS_PER_UPDATE 512
#define FEWEST_SLOTS 64
#define CAMERAS_PER_JOB 2
#define FASTEST_TURN 0.1 /* radians a frame */

trl_status trl_view_create(trl_world *world, const trl_view_desc *desc, trl_view **view,
                           trl_error *error) {
    trl_view_desc d;
    TRY(DESC_READ(trl_view_desc, &d, desc, error));
    uint32_t slots = d.chunk_slots ? d.chunk_slots : DEFAULT_SLOTS,
             budget = d.chunks_per_update ? d.chunks_per_update : DEFAULT_CHUNKS_PER_UPDATE;
    if (slots < FEWEST_SLOTS || slots > TRL_MAX_CHUNK_SLOTS || budget > TRL_MAX_CHUNKS_PER_UPDATE)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "chunk_slots must be from %d to %d, and chunks_per_update at most %d",
                    FEWEST_SLOTS, TRL_MAX_CHUNK_SLOTS, TRL_MAX_CHUNKS_PER_UPDATE);
    trl_view *made = NEW(&world->host, trl_view, 1);
    if (!made)
        return FAIL_MEMORY(error);
    made->world = world;
    made->faces = world->faces;
    made->camera_count = 1;
    made->cells = (residency){.props = &world->props,
                              .judge = {judge_cells, world},
                              .changes_seen = world->ground.edits.revision};
    trl_status status = terrain_init(&made->terrain, &world->ground, &made->faces, world->jobs,
                                     slots, budget, error);
    if (status == TRL_OK)
        *view = made;
    else
        trl_view_destroy(made);
    return status;
}

void trl_view_destroy(trl_view *view) {
    if (!view)
        return;
    const trl_host *host = &view->world->host;
    terrain_free(&view->terrain);
    residency_free(&view->cells);
    shown_buildings_free(host, &view->buildings);
    for (size_t k = 0; k < view->cameras.count; k++)
        selection_free(&view->cameras.items[k], host);
    ARRAY_FREE(host, &view->cameras);
    selection_free(&view->preloaded, host);
    ARRAY_FREE(host, &view->batches);
    ARRAY_FREE(host, &view->chunks);
    ARRAY_FREE(host, &view->clusters);
    host_free(host, view);
}

static trl_status aim(trl_world *world, const trl_frame *frame, const trl_camera *camera, sight *s,
                      trl_error *error) {
    TRY(sight_init(s, &world->ground.body, &world->environment, frame, camera, error));
    if (!world->environment.ocean || !surface_has_sea_map(&world->ground))
        return TRL_OK;
    s->sea_level = NO_SEA;
    sampler own;
    sampler_open(&own, &world->ground);
    s->geoid = geoid_at(&own, s->site);
    s->is_over_dry_land = is_dry_at(&own, s->site);
    return sampler_close(&own, error);
}

/* A frame may take several updates, and those leave its pace as it was. */
static void note_pace(selection *chosen, vector last_eye, vector last_ahead) {
    double moved = distance(chosen->sight.eye, last_eye);
    double turned = distance(chosen->sight.axes.z, last_ahead);
    if (moved + turned == 0)
        return;
    bool is_same_camera = turned < FASTEST_TURN;
    chosen->metres_moved = is_same_camera ? moved : 0;
    chosen->radians_turned = is_same_camera ? turned : 0;
}

/* `first` stands for all the frames, unless the view has been given many. */
static trl_status aim_cameras(trl_view *view, const trl_frame *first, trl_error *error) {
    if (!ARRAY_RESERVE(&view->world->host, &view->cameras, view->camera_count))
        return FAIL_MEMORY(error);
    while (view->cameras.count < view->camera_count)
        view->cameras.items[view->cameras.count++] = (selection){.is_drawn = true};
    for (size_t k = 0; k < view->camera_count; k++) {
        const trl_frame *frame = k ? view->frames[k] : first;
        selection *chosen = &view->cameras.items[k];
        vector eye = chosen->sight.eye;
        vector ahead = chosen->sight.axes.z;
        TRY(aim(view->world, frame, &frame->camera, &chosen->sight, error));
        note_pace(chosen, eye, ahead);
    }
    if (first->preload)
        TRY(aim(view->world, first, first->preload, &view->preloaded.sight, error));
    return TRL_OK;
}

static face_set faces_of_camera(const trl_view *view, size_t number) {
    const sight *s = &view->cameras.items[number].sight;
    return faces_for_view(&view->world->faces, s->eye, greater(s->altitude, s->fixed_range));
}

/* The terrain starts again if it must, or if its faces have to follow the camera. */
static trl_status prepare_terrain(trl_view *view, trl_error *error) {
    terrain *t = &view->terrain;
    face_set faces = faces_of_camera(view, 0);
    for (size_t k = 1; k < view->camera_count; k++) {
        face_set other = faces_of_camera(view, k);
        if (!faces_equal(&faces, &other))
            return FAIL(error, TRL_ERROR_LIMIT, "the cameras are too far apart to share chunks");
    }
    if (faces_equal(&faces, &view->faces) && !view->slots_wanted && !t->broken)
        return TRL_OK;
    view->faces = faces;
    TRY(terrain_reset(t, view->slots_wanted ? view->slots_wanted : 4 * t->capacity, error));
    view->slots_wanted = 0;
    return TRL_OK;
}

typedef struct walking {
    trl_view *view;
    selection *cameras[MOST_CAMERAS_AT_ONCE];
} walking;

static trl_status walk_some(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const walking *w = user;
    for (size_t k = first; k < first + count; k++)
        selection_walk(w->cameras[k], &w->view->terrain);
    return TRL_OK;
}

/* Begins an update of the terrain. After the first, a camera that lacked nothing need not walk. */
static void walk_cameras(trl_view *view, bool is_first) {
    walking w = {.view = view};
    size_t count = 0;
    for (size_t k = 0; k < view->camera_count; k++)
        if (is_first || view->cameras.items[k].missing)
            w.cameras[count++] = &view->cameras.items[k];
    terrain_begin(&view->terrain);
    (void)jobs_for(view->world->jobs, count, CAMERAS_PER_JOB, walk_some, &w, NULL);
    for (size_t k = 0; k < view->camera_count; k++)
        selection_claim(&view->cameras.items[k], &view->terrain);
}

/* Past its capacity the cache goes on without telling anyone, only to count what the frame needs.
 */
static trl_status count_and_fail(trl_view *view, trl_error *error) {
    terrain *t = &view->terrain;
    view->slots_wanted = 4 * t->capacity;
    while (t->missing && t->next_slot < TRL_MAX_CHUNK_SLOTS / 4) {
        t->undelivered = false;
        walk_cameras(view, false);
        TRY(terrain_load_waiting(t, error));
    }
    view->plan = (trl_plan){.chunks_needed = 4 * (size_t)t->quads_used};
    return FAIL(error, TRL_ERROR_BUDGET,
                "the frame needs %s%zu chunk slots at this pixel error, but the view has %u",
                t->missing ? "over " : "", view->plan.chunks_needed, 4 * t->capacity);
}

/* Each round can go only one level deeper, since a node's need comes from its survey. */
static trl_status settle_ground(trl_view *view, trl_error *error) {
    terrain *t = &view->terrain;
    for (bool go_on = true; t->missing && go_on;) {
        TRY(terrain_load_waiting(t, error));
        if (terrain_overflowed(t))
            return count_and_fail(view, error);
        go_on = terrain_can_go_on(t);
        if (go_on)
            walk_cameras(view, false);
    }
    return TRL_OK;
}

static trl_status stream_ground(terrain *t, trl_error *error) {
    trl_status status = terrain_load(t, error);
    if (t->full)
        t->coarsening = lesser(t->coarsening * 1.04, 1e4);
    else if (t->quads_used < 0.85 * t->capacity)
        t->coarsening = greater(1, t->coarsening / 1.01);
    return status;
}

static trl_status finish_some(void *user, size_t first, size_t count, trl_error *error) {
    trl_view *view = user;
    for (size_t k = first; k < first + count; k++) {
        selection *chosen = &view->cameras.items[k];
        if (!selection_cut(chosen, &view->terrain))
            return FAIL_MEMORY(error);
        residency_aim(&view->cells, &view->terrain, chosen, k);
    }
    return TRL_OK;
}

/* Lists each camera's leaves, and finds the range of its scatter. */
static trl_status finish_cameras(trl_view *view, trl_error *error) {
    if (view->terrain.out_of_memory)
        return FAIL_MEMORY(error);
    TRY(residency_begin(&view->cells, error));
    return jobs_for(view->world->jobs, view->camera_count, CAMERAS_PER_JOB, finish_some, view,
                    error);
}

trl_status trl_view_update(trl_view *view, const trl_frame *frame, const trl_plan **plan,
                           trl_error *error) {
    terrain *t = &view->terrain;
    trl_frame f;
    *plan = &view->plan;
    view->plan = (trl_plan){0};
    TRY(DESC_READ(trl_frame, &f, frame, error));
    TRY(aim_cameras(view, &f, error));
    TRY(prepare_terrain(view, error));

    walk_cameras(view, true);
    if (f.settle)
        TRY(settle_ground(view, error));
    trl_plan made = {.chunks_needed = 4 * (size_t)t->quads_used,
                     .coarsening = f.settle ? 1 : t->coarsening};
    /* While the ground is still settling, the range of the scatter is not yet known. */
    bool ground_settled = !t->missing, ground_known = ground_settled || !f.settle;
    bool preloading = f.preload && made.coarsening == 1 && ground_known;
    if (preloading) {
        selection_walk(&view->preloaded, t);
        selection_claim(&view->preloaded, t);
    }
    if (!f.settle)
        TRY(stream_ground(t, error));
    else if (preloading)
        TRY(terrain_load(t, error));
    TRY(finish_cameras(view, error));
    residency_request request = {t, view->cameras.items, view->camera_count,
                                 preloading ? &view->preloaded : NULL};
    if (ground_known)
        TRY(residency_update(&view->cells, &request, error));
    if (ground_known)
        TRY(shown_buildings_update(&view->buildings, &view->world->props, view->cameras.items,
                                   view->camera_count, error));
    made.settled =
        ground_settled && !view->cells.missing && !view->buildings.missing && made.coarsening == 1;
    made.preloaded = preloading && !t->missing && !view->cells.busy;

    if (!view_gather_batches(view))
        return FAIL_MEMORY(error);
    made.instances_resident = view->instances_resident;
    made.new_chunks = t->new_chunks.items, made.new_chunk_count = t->new_chunks.count;
    view->plan = made;
    if (!view->inside_renderer && !view_list_plan(view))
        return FAIL_MEMORY(error);
    t->undelivered = false;
    return TRL_OK;
}
