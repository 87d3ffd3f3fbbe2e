/* What a renderer may know of a world and a view. It is the only header of this folder that
 * src/vulkan includes. The functions are inline, since the core exports only trl_*; that is why the
 * two libraries must be of one version. */
#ifndef WORLD_DRAWING_H
#define WORLD_DRAWING_H

#include "surface/layered.h"
#include "world/world.h"

#include <string.h>

/* What a view has selected. It lasts until the view's next update. */
typedef struct drawing {
    const sight *sight;
    const terrain *terrain;    /* its roots and new chunks */
    const selection *chosen;   /* the camera's leaves and casters */
    camera_set camera;         /* its bit */
    size_t camera_count;       /* that the view was updated for */
    const plan_batch *batches; /* every one that is resident, in view or not, for any camera */
    size_t batch_count;
    uint64_t batches_revision; /* the same while they are; 0 if they are of this frame alone */
    double coarsening;         /* as in trl_plan */
} drawing;

/* What a world looks like. It lasts until the world's next change. */
typedef struct appearance {
    const trl_body *body;
    const relief *land, *detail;
    bool has_layers; /* in their place */
    bool has_rivers;
    const trl_environment *environment;
    const ground_texture *ground_textures; /* those of the built-in materials, then the rules' */
    bool has_ruled_textures;
    const prop_set *props;
    const world_weather *weather;
    const world_lights *lights;
    trl_cover cover;
    bool edited; /* the ground may have holes */
    const palette *paints;
    bool has_paint; /* chunks may have some, or a map of the sea */
    bool has_land;  /* or land cover, or tints */
    bool has_inland_water, has_sea_map;
} appearance;

static inline drawing view_drawing(const trl_view *view, size_t camera) {
    return (drawing){.sight = &view->cameras.items[camera].sight,
                     .chosen = &view->cameras.items[camera],
                     .camera = only_camera(camera),
                     .camera_count = view->camera_count,
                     .terrain = &view->terrain,
                     .batches = view->batches.items,
                     .batch_count = view->batches.count,
                     .batches_revision = view->gathered,
                     .coarsening = view->plan.coarsening};
}

static inline bool drawing_takes(const drawing *drawn, size_t batch_number) {
    return drawn->batches[batch_number].cameras & drawn->camera;
}

static inline appearance world_appearance(const trl_world *world) {
    bool has_rivers = world->ground.layers && world->ground.layers->rivers;
    bool has_ruled_textures = false;
    for (size_t k = BUILT_IN_MATERIALS; k < COUNT_OF(world->ground_textures); k++)
        has_ruled_textures |= world->ground_textures[k].size != 0;
    return (appearance){.body = &world->ground.body,
                        .has_layers = world->ground.layers != NULL,
                        .has_rivers = has_rivers,
                        .land = &world->ground.land,
                        .detail = &world->ground.detail,
                        .environment = &world->environment,
                        .ground_textures = world->ground_textures,
                        .has_ruled_textures = has_ruled_textures,
                        .props = &world->props,
                        .weather = &world->weather,
                        .lights = &world->lights,
                        .cover = world->cover,
                        .edited = world->ground.edits.count != 0,
                        .paints = &world->ground.paints,
                        .has_paint = world->has_paint || world->ground.land_cover.count ||
                                     surface_has_sea_map(&world->ground),
                        .has_land = world->ground.sheets || world->ground.land_cover.count ||
                                    world->ground.tints || world->props.has_had_colours,
                        .has_sea_map = surface_has_sea_map(&world->ground),
                        .has_inland_water =
                            has_rivers || world->ground.sheets || world->ground.land_cover.count};
}

static inline bool world_has_town(const appearance *world) {
    return world->props->buildings && world->environment->lit_windows;
}

/* The rest of this file reads the core's own structs, so it needs the core that it was built with.
 */
static inline trl_status world_check_version(trl_error *error) {
    if (strcmp(trl_version(), TERRELLA_VERSION) == 0)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT,
                "libterrella-vulkan %s needs libterrella of the same version, not %s",
                TERRELLA_VERSION, trl_version());
}

static inline const trl_host *world_host(const trl_world *world) {
    return &world->host;
}

static inline job_pool *world_workers(const trl_world *world) {
    return world->jobs;
}

/* Its plans then leave out their lists of chunks and clusters, which view_drawing replaces. */
static inline void view_skip_public_lists(trl_view *view) {
    view->inside_renderer = true;
}

/* The next update empties the chunk cache, and gives it this many slots. */
static inline void view_resize(trl_view *view, uint32_t slots) {
    view->slots_wanted = slots;
}

/* Gives the cache more slots, and keeps its chunks. */
static inline void view_enlarge(trl_view *view, uint32_t slots) {
    view->terrain.capacity = slots / 4;
    view->terrain.coarsening = 1;
    if (view->slots_wanted)
        view->slots_wanted = slots;
}

/* A settled frame that fills a bounded cache does not fail: its plan is left unsettled. */
static inline void view_bound(trl_view *view, bool bounded) {
    view->terrain.bounded = bounded;
}

/* Until it is told otherwise, each update is of all these frames, which settle and preload nothing.
 * The first is the one that the update is given. There are at most MOST_CAMERAS_AT_ONCE. */
static inline void view_take_frames(trl_view *view, const trl_frame *const *frames, size_t count) {
    view->frames = frames;
    view->camera_count = count;
}

/* Lets a settled frame have the scatter that it can neither see nor be shaded by, if that happens
 * to be loaded. It is quicker than finding out. */
static inline void view_allow_spare_scatter(trl_view *view, bool allowed) {
    view->cells.takes_filled = allowed;
}

/* Halves the detail that only shadows need, so many times. */
static inline void view_coarsen_casters(trl_view *view, uint32_t halvings) {
    view->terrain.caster_halvings = halvings;
}

/* So many cameras are about to take turns, and each will come back to what it needs now. */
static inline void view_begin_round(trl_view *view, uint32_t cameras) {
    view->cells.patience = cameras > 1 ? 2 * cameras : 0;
    view->terrain.round_began = view->terrain.update + 1;
    view->terrain.quads_of_round = 0;
}

/* The slots that the round's cameras have used so far. */
static inline size_t view_slots_of_round(const trl_view *view) {
    return 4 * (size_t)view->terrain.quads_of_round;
}

/* The last update had chunks ready, and no slots for them. */
static inline bool view_is_full(const trl_view *view) {
    return view->terrain.full;
}

/* After an update that left a frame unsettled: the slots that it is so far known to need. */
static inline size_t view_least_slots(const trl_view *view) {
    const terrain *t = &view->terrain;
    size_t quads = t->quads_used;
    for (size_t k = 0; k < t->requests.count; k++)
        quads += !t->requests.items[k].quad;
    return 4 * (t->full ? MAX(quads, t->capacity + 1) : quads);
}

#endif
