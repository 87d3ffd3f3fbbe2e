/* A world's models and layers. Each change holds the lock that queries read under. */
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

static void free_layer(const trl_host *host, layer *l) {
    listed_free(host, &l->list);
    scatter_free(host, &l->scatter);
    host_free(host, l);
}

void props_free(prop_set *props) {
    const trl_host *host = props->pools.host;
    if (!host)
        return;
    for (size_t k = 0; k < props->layers.count; k++)
        free_layer(host, props->layers.items[k]);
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

static prop_set *lock(trl_world *world) {
    rw_lock_begin_write(&world->props.lock);
    return &world->props;
}

static trl_status unlock(prop_set *props, trl_status status) {
    rw_lock_end_write(&props->lock);
    return status;
}

/* Gives them all handles, or destroys them all. */
static trl_status add_models(trl_world *world, const model_order *orders, size_t count,
                             trl_model *handles, trl_error *error) {
    prop_set *props = lock(world);
    if (!ARRAY_RESERVE(&world->host, &props->models.entries, props->models.entries.count + count)) {
        for (size_t k = 0; k < count; k++)
            model_destroy(&props->pools, orders[k].made);
        return unlock(props, FAIL_MEMORY(error));
    }
    for (size_t k = 0; k < count; k++) {
        model *m = orders[k].made;
        (void)slots_add(&world->host, &props->models, m, &m->handle.index, &m->handle.generation);
        handles[k] = m->handle;
    }
    props->revision++;
    return unlock(props, TRL_OK);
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

static trl_status find_model(const prop_set *props, trl_model handle, model **found,
                             trl_error *error) {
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
    prop_set *props = lock(world);
    slots_remove(&props->models, handle.index);
    model_destroy(&props->pools, m);
    if (mesh_pool_waste(props->pools.meshes) >= 0.5)
        compact(props);
    props->revision++;
    return unlock(props, TRL_OK);
}

/* Leaves room for it in the list, but does not add it. */
static trl_status new_layer(prop_set *props, const trl_model *models, size_t count, layer **made,
                            trl_error *error) {
    if (!models || !count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a layer needs a model");
    if (count > TRL_MAX_VARIANTS)
        return FAIL(error, TRL_ERROR_LIMIT, "a layer takes at most %d models", TRL_MAX_VARIANTS);
    if (props->layers.count >= TRL_MAX_LAYERS)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d layers in its life",
                    TRL_MAX_LAYERS);
    layer l = {.number = (trl_layer)props->layers.count, .model_count = count};
    for (size_t k = 0; k < count; k++) {
        TRY(find_model(props, models[k], &l.models[k], error));
        l.shapes[k] = (model_shape){l.models[k]->centre, l.models[k]->reach, l.models[k]->bounds};
    }
    *made = ARRAY_RESERVE(props->pools.host, &props->layers, props->layers.count + 1)
                ? NEW(props->pools.host, layer, 1)
                : NULL;
    if (!*made)
        return FAIL_MEMORY(error);
    **made = l;
    return TRL_OK;
}

static void add_layer(prop_set *props, layer *l, trl_layer *number) {
    for (size_t k = 0; k < l->model_count; k++)
        l->models[k]->users++;
    props->layers.items[props->layers.count++] = l;
    props->revision++;
    if (number)
        *number = l->number;
}

trl_status trl_world_add_props(trl_world *world, trl_model handle, double cull_distance,
                               trl_layer *number, trl_error *error) {
    if (!(cull_distance >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "cull_distance must not be negative");
    prop_set *props = lock(world);
    layer *l;
    trl_status status = new_layer(props, &handle, 1, &l, error);
    if (status != TRL_OK)
        return unlock(props, status);
    l->cull_distance = cull_distance;
    add_layer(props, l, number);
    return unlock(props, TRL_OK);
}

/* The ground's colour shows scatter from afar, so all of it is baked again. */
static void rebake(prop_set *props) {
    edits_note_repaint(&props->ground->edits);
}

trl_status trl_world_add_scatter(trl_world *world, const trl_scatter_desc *desc, trl_layer *number,
                                 trl_error *error) {
    trl_scatter_desc d;
    trl_status status = DESC_READ(trl_scatter_desc, &d, desc, error);
    prop_set *props = lock(world);
    layer *l;
    if (status == TRL_OK)
        status = new_layer(props, d.models, d.model_count, &l, error);
    if (status != TRL_OK) {
        source_release(d.mask);
        return unlock(props, status);
    }
    l->scattered = true;
    status = scatter_init(props, l, &d, error);
    if (status != TRL_OK) {
        free_layer(&world->host, l);
        return unlock(props, status);
    }
    for (int k = 0; k < SURFACE_MASKS && l->scatter.mask && l->scatter.mask_slot < 0; k++)
        if (!props->ground->masks[k])
            props->ground->masks[l->scatter.mask_slot = k] = l->scatter.mask;
    props->scatter_count++;
    add_layer(props, l, number);
    rebake(props);
    return unlock(props, TRL_OK);
}

static trl_status find_layer(const trl_world *world, trl_layer number, bool must_be_listed,
                             layer **found, trl_error *error) {
    *found = number < world->props.layers.count ? world->props.layers.items[number] : NULL;
    if (!*found || (*found)->removed)
        return FAIL(error, TRL_ERROR_HANDLE, "there is no layer %u, or it was removed", number);
    if (must_be_listed && (*found)->scattered)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "layer %u is scattered, so its instances can only be hidden", number);
    return TRL_OK;
}

trl_status trl_world_remove_layer(trl_world *world, trl_layer number, trl_error *error) {
    layer *l;
    TRY(find_layer(world, number, false, &l, error));
    prop_set *props = lock(world);
    l->removed = true;
    listed_free(&world->host, &l->list);
    for (size_t k = 0; k < l->model_count; k++)
        l->models[k]->users--;
    if (l->scattered && l->scatter.mask_slot >= 0)
        props->ground->masks[l->scatter.mask_slot] = NULL;
    if (l->scattered)
        rebake(props);
    props->revision++;
    return unlock(props, TRL_OK);
}

trl_status trl_world_add_instances(trl_world *world, trl_layer number, size_t count,
                                   const trl_transform *transforms, uint64_t *first_id,
                                   trl_error *error) {
    layer *l;
    TRY(find_layer(world, number, true, &l, error));
    if (count && !transforms)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the transforms are NULL");
    if (first_id)
        *first_id = l->list.places.count;
    prop_set *props = lock(world);
    props->listed_revision++;
    return unlock(props, listed_add(props, l, count, transforms, error));
}

trl_status trl_world_move_instance(trl_world *world, trl_layer number, uint64_t id,
                                   const trl_transform *transform, trl_error *error) {
    layer *l;
    TRY(find_layer(world, number, true, &l, error));
    prop_set *props = lock(world);
    props->listed_revision++;
    return unlock(props, listed_move(props, l, id, transform, error));
}

trl_status trl_world_remove_instance(trl_world *world, trl_layer number, uint64_t id,
                                     trl_error *error) {
    layer *l;
    TRY(find_layer(world, number, false, &l, error));
    prop_set *props = lock(world);
    props->listed_revision++;
    return unlock(props, l->scattered ? scatter_hide(props, l, id, error)
                                      : listed_remove(props, l, id, error));
}
