/* A world's models. Each change holds the lock that queries read under. */
#include "world/world.h"

#include "props/builtin.h"

trl_status props_init(trl_world *world, uint32_t seed, trl_error *error) {
    prop_set *props = &world->props;
    props->pools = (model_pools){.host = &world->host, .jobs = world->jobs, .lock = &props->lock};
    props->ground = &world->ground;
    props->faces = &world->faces;
    props->seed = seed;
    rw_lock_init(&props->lock);
    TRY(trl_mesh_pool_create(&world->host, &props->pools.meshes, error));
    return trl_texture_pool_create(&world->host, &props->pools.textures, error);
}

void props_free(prop_set *props) {
    const trl_host *host = props->pools.host;
    if (!host)
        return;
    for (size_t k = 0; k < props->layers.count; k++)
        layer_let_go(host, props->layers.items[k]);
    for (size_t k = 0; k < props->masks.count; k++)
        scatter_mask_free(host, props->masks.items[k]);
    buildings_free(host, props->buildings);
    for (size_t k = 0; k < props->class_names.count; k++)
        host_free(host, props->class_names.items[k]);
    ARRAY_FREE(host, &props->masks);
    ARRAY_FREE(host, &props->class_names);
    for (size_t k = 0; k < props->models.entries.count; k++)
        model_destroy(&props->pools, props->models.entries.items[k].value);
    ARRAY_FREE(host, &props->layers);
    ARRAY_FREE(host, &props->models.entries);
    trl_mesh_pool_destroy(props->pools.meshes);
    trl_texture_pool_destroy(props->pools.textures);
    rw_lock_destroy(&props->lock);
    mutex_destroy(&props->hide_lock);
}

const trl_mesh_pool *trl_world_mesh_pool(const trl_world *world) {
    return world->props.pools.meshes;
}
const trl_texture_pool *trl_world_texture_pool(const trl_world *world) {
    return world->props.pools.textures;
}

/* Gives them all handles, or destroys them all. */
static trl_status add_models(trl_world *world, const model_order *orders, size_t count,
                             trl_model *handles, trl_error *error) {
    prop_set *props = props_lock(world);
    if (!ARRAY_RESERVE(&world->host, &props->models.entries, props->models.entries.count + count)) {
        for (size_t k = 0; k < count; k++)
            model_destroy(&props->pools, orders[k].made);
        return props_unlock(props, FAIL_MEMORY(error));
    }
    for (size_t k = 0; k < count; k++) {
        model *m = orders[k].made;
        (void)slots_add(&world->host, &props->models, m, &m->handle.index, &m->handle.generation);
        handles[k] = m->handle;
    }
    props->revision++;
    return props_unlock(props, TRL_OK);
}

trl_status trl_world_add_model(trl_world *world, const trl_model_desc *desc, trl_model *handle,
                               trl_error *error) {
    model_order order = {0};
    TRY(DESC_READ(trl_model_desc, &order.desc, desc, error));
    TRY(models_create(&world->props.pools, &order, 1, error));
    return add_models(world, &order, 1, handle, error);
}

trl_status trl_world_add_builtin_model(trl_world *world, const trl_builtin_desc *desc,
                                       trl_model *handle, trl_error *error) {
    trl_builtin_desc d;
    TRY(DESC_READ(trl_builtin_desc, &d, desc, error));
    d.struct_size = sizeof d;
    return trl_world_add_builtin_models(world, 1, &d, handle, error);
}

trl_status trl_world_add_builtin_models(trl_world *world, size_t count,
                                        const trl_builtin_desc *descs, trl_model *handles,
                                        trl_error *error) {
    if (!count)
        return TRL_OK;
    if (!descs)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the descs are NULL");
    if (count > TRL_MAX_BUILTINS_AT_ONCE)
        return FAIL(error, TRL_ERROR_LIMIT, "one call makes at most %d built-in models",
                    TRL_MAX_BUILTINS_AT_ONCE);
    TRY(desc_check_array(descs, count, "trl_builtin_desc", error));
    model_order *orders = NEW(&world->host, model_order, count);
    if (!orders)
        return FAIL_MEMORY(error);
    trl_status status = builtins_create(&world->props.pools, descs, count, orders, error);
    if (status == TRL_OK)
        status = add_models(world, orders, count, handles, error);
    host_free(&world->host, orders);
    return status;
}

trl_status find_model(const prop_set *props, trl_model handle, model **found, trl_error *error) {
    *found = slots_get(&props->models, handle.index, handle.generation);
    return *found ? TRL_OK
                  : FAIL(error, TRL_ERROR_HANDLE, "there is no such model, or it was removed");
}

static void compact(prop_set *props) {
    if (trl_mesh_pool_compact(props->pools.meshes, NULL, 0, NULL) != TRL_OK)
        return;
    for (size_t k = 0; k < props->models.entries.count; k++) {
        model *m = props->models.entries.items[k].value;
        for (size_t part = 0; m && part < m->part_count; part++)
            trl_mesh_pool_describe(props->pools.meshes, m->parts[part].mesh,
                                   &m->parts[part].cluster, NULL);
    }
}

trl_status trl_world_remove_model(trl_world *world, trl_model handle, trl_error *error) {
    model *m;
    TRY(find_model(&world->props, handle, &m, error));
    if (m->users)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "the model is still used by a layer; remove that first");
    prop_set *props = props_lock(world);
    slots_remove(&props->models, handle.index);
    model_destroy(&props->pools, m);
    if (mesh_pool_waste(props->pools.meshes) >= 0.5)
        compact(props);
    props->revision++;
    return props_unlock(props, TRL_OK);
}
