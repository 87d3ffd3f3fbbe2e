/* Making a world. */
#include "world/world.h"

#include "surface/layered.h"

#define DEFAULT_RAY_CACHE (64 * MEBIBYTE)

static trl_status check_sources(const trl_world_desc *d, trl_error *error) {
    if ((d->elevation_count && !d->elevation) || (d->imagery_count && !d->imagery) ||
        (d->land_cover_count && !d->land_cover))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a list of sources is NULL");
    TRY(desc_check_array(d->elevation, d->elevation_count, "trl_source", error));
    TRY(desc_check_array(d->land_cover, d->land_cover_count, "trl_source", error));
    return desc_check_array(d->imagery, d->imagery_count, "trl_source", error);
}

static void release_list(const trl_source *sources, size_t count) {
    for (size_t k = 0, sound = sources ? desc_sound_count(sources, count) : 0; k < sound; k++)
        source_release(desc_at(sources, k));
}

/* All that can fail before the surface takes over the sources. */
static trl_status start_world(const trl_world_desc *d, trl_world **world, trl_error *error) {
    trl_host host;
    TRY(check_sources(d, error));
    TRY(DESC_READ(trl_host, &host, d->host, error));
    trl_world *made = NEW(&host, trl_world, 1);
    if (!made)
        return FAIL_MEMORY(error);
    made->host = host, made->cover = d->cover;
    trl_status status = jobs_create(&made->host, d->threads, &made->jobs, error);
    if (status == TRL_OK)
        *world = made;
    else
        host_free(&host, made);
    return status;
}

trl_status trl_world_create(const trl_world_desc *desc, trl_world **world, trl_error *error) {
    trl_world_desc d;
    trl_world *made = NULL;
    trl_status status = DESC_READ(trl_world_desc, &d, desc, error);
    if (status == TRL_OK)
        status = start_world(&d, &made, error);
    if (status != TRL_OK) {
        release_list(d.elevation, d.elevation_count);
        release_list(d.imagery, d.imagery_count);
        release_list(d.land_cover, d.land_cover_count);
        source_release(d.geoid);
        source_release(d.dry_land);
        layered_release_rasters(&d);
        return status;
    }
    ray_cache_init(&made->rays, &made->host, d.ray_cache ? d.ray_cache : DEFAULT_RAY_CACHE);
    status = surface_init(&made->ground, &made->host, made->jobs, &d, error);
    if (status == TRL_OK)
        status = props_init(made, d.seed, error);
    if (status == TRL_OK)
        status = trl_world_set_environment(made, NULL, error);
    if (status != TRL_OK) {
        trl_world_destroy(made);
        return status;
    }
    faces_init(&made->faces, &d.body, d.centre);
    *world = made;
    return TRL_OK;
}

void trl_world_destroy(trl_world *world) {
    if (!world)
        return;
    jobs_destroy(world->jobs);
    ray_cache_free(&world->rays);
    props_free(&world->props);
    flat_map_clear(&world->weather.map, &world->host);
    lights_free(&world->lights, &world->host);
    surface_free(&world->ground);
    trl_host host = world->host;
    host_free(&host, world);
}

const trl_body *trl_world_body(const trl_world *world) {
    return &world->ground.body;
}
