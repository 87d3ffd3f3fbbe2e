/* Making a world, and changing its ground. */
#include "world/world.h"

static void release_sources(const trl_world_desc *d) {
    for (size_t k = 0; k < d->elevation_count; k++)
        source_release(desc_at(d->elevation, k));
    for (size_t k = 0; k < d->imagery_count; k++)
        source_release(desc_at(d->imagery, k));
}

trl_status trl_world_create(const trl_world_desc *desc, trl_world **world, trl_error *error) {
    trl_world_desc d;
    trl_host host;
    TRY(DESC_READ(trl_world_desc, &d, desc, error));
    if ((d.elevation_count && !d.elevation) || (d.imagery_count && !d.imagery))
        return FAIL(error, TRL_ERROR_ARGUMENT, "a list of sources is NULL");
    trl_status status = DESC_READ(trl_host, &host, d.host, error);
    trl_world *made = status == TRL_OK ? NEW(&host, trl_world, 1) : NULL;
    if (!made) {
        release_sources(&d);
        return status == TRL_OK ? FAIL_MEMORY(error) : status;
    }
    made->host = host;
    made->cover = d.cover;
    status = surface_init(&made->ground, &made->host, &d, error);
    if (status == TRL_OK)
        status = jobs_create(&made->host, d.threads, &made->jobs, error);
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
    props_free(&world->props);
    surface_free(&world->ground);
    trl_host host = world->host;
    host_free(&host, world);
}

const trl_body *trl_world_body(const trl_world *world) {
    return &world->ground.body;
}

trl_status trl_world_add_edit(trl_world *world, const trl_edit_desc *desc, trl_edit *edit,
                              trl_error *error) {
    return edits_add(&world->ground.edits, desc, edit, error);
}

trl_status trl_world_remove_edit(trl_world *world, trl_edit edit, trl_error *error) {
    return edits_remove(&world->ground.edits, edit, error);
}
