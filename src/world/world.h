/* What a world and a view hold. The Vulkan library reads both, and is released with this one. */
#ifndef WORLD_WORLD_H
#define WORLD_WORLD_H

#include "props/residency.h"
#include "rays/cache.h"
#include "sky/lights.h"
#include "sky/weather.h"
#include "surface/cover.h"
#include "world/shown_buildings.h"

enum { GROUND_COLOUR, GROUND_NORMAL, GROUND_ROUGHNESS, GROUND_HEIGHT, GROUND_MAPS };

typedef struct ground_texture {
    size_t slots[GROUND_MAPS];
    bool has[GROUND_MAPS];
    double size; /* 0 if there is none */
    vector mean; /* linear */
} ground_texture;

struct trl_world {
    trl_host host;
    job_pool *jobs;
    surface ground;
    face_set faces;
    prop_set props;
    ray_cache rays;
    trl_cover cover;
    bool has_paint; /* or has had */
    ground_texture ground_textures[BUILT_IN_MATERIALS + TRL_MAX_MATERIAL_RULES];
    trl_environment environment; /* with its defaults filled in */
    world_weather weather;
    world_lights lights;
};

typedef struct plan_batch {
    const batch *batch;
    const layer *layer;
    vector centre; /* of a sphere around it, in the world */
    double radius;
    uint64_t key, revision; /* the batch's */
    camera_set cameras;     /* that are to take it */
    uint32_t was_at;        /* its likely place in the list before this one */
} plan_batch;

struct trl_view {
    trl_world *world;
    face_set faces; /* the terrain's; on flat ground they follow the camera */
    terrain terrain;
    residency cells;
    shown_buildings buildings;
    ARRAY(selection) cameras; /* the last update's come first */
    selection preloaded;
    /* A renderer may set these, for the next update to take many frames at once. */
    const trl_frame *const *frames;
    size_t camera_count;
    trl_plan plan;
    ARRAY(plan_batch) batches; /* every one that is resident, by layer and cell */
    uint64_t gathered; /* the sum of the revisions that they are of; 0 if they are of one frame */
    size_t instances_resident;
    /* A renderer works from the terrain's leaves and the batches, and needs no public lists. */
    bool inside_renderer;
    uint32_t slots_wanted; /* set to have the next update empty the cache and resize it */
    ARRAY(trl_plan_chunk) chunks;
    ARRAY(trl_plan_cluster) clusters;
};

/* Both are false when out of memory. The first fills view->batches, and the second the plan's lists
 * of chunks and clusters. */
bool view_gather_batches(trl_view *view);
bool view_list_plan(trl_view *view);

trl_status props_init(trl_world *world, uint32_t seed, trl_error *error);
void props_free(prop_set *props);
trl_status find_model(const prop_set *props, trl_model handle, model **found, trl_error *error);
trl_status find_layer(const prop_set *props, trl_layer number, layer **found, trl_error *error);

/* Each change to the props lies between these two. The second hands on its status. */
static inline prop_set *props_lock(trl_world *world) {
    rw_lock_begin_write(&world->props.lock);
    return &world->props;
}

static inline trl_status props_unlock(prop_set *props, trl_status status) {
    rw_lock_end_write(&props->lock);
    return status;
}

static inline bool batch_may_be_seen(const plan_batch *p, const sight *s) {
    vector centre = subtract(p->centre, s->eye);
    double limit = p->layer->cull_distance;
    bool seen = limit == 0 || sight_range(s, length(centre) - p->radius) <= limit;
    for (int k = 0; k < FRUSTUM_PLANES && s->cull != TRL_CULL_NONE; k++)
        seen &= beyond_plane(&s->planes[k], centre) <= p->radius;
    return seen;
}

/* What multiplies a batch's switch distances. */
static inline float lod_scale_of(float largest_scale, const sight *s) {
    return (float)(s->focal / TRL_LOD_FOCAL_LENGTH * largest_scale);
}

static inline float batch_lod_scale(const batch *b, const sight *s) {
    return lod_scale_of(b->largest_scale, s);
}

static inline void batch_describe(const plan_batch *p, size_t part, trl_instanced_cluster *to) {
    const batch *b = p->batch;
    *to = b->model->parts[part].cluster;
    vector_store(b->origin, to->origin);
    vector_store_floats(b->bounds.low, to->cluster_bb_min);
    vector_store_floats(b->bounds.high, to->cluster_bb_max);
    to->cull_distance = (float)p->layer->cull_distance;
    to->instances = b->instances.items;
    to->instance_count = b->instances.count;
}

static inline trl_instanced_cluster batch_cluster(const plan_batch *p, size_t part) {
    trl_instanced_cluster cluster;
    batch_describe(p, part, &cluster);
    return cluster;
}

#endif
