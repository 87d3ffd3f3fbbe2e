/* A world's layers, and their instances. */
#include "world/world.h"

/* A picture's ids give a layer's number with a little added. */
#define LAST_LAYER_NUMBER 4000000000u

/* Leaves room for it in the list, but does not add it. */
static trl_status new_layer(prop_set *props, const trl_model *models, size_t count, layer **made,
                            trl_error *error) {
    if (!models || !count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "a layer needs a model");
    if (count > TRL_MAX_VARIANTS)
        return FAIL(error, TRL_ERROR_LIMIT, "a layer takes at most %d models", TRL_MAX_VARIANTS);
    if (props->layers.count >= TRL_MAX_LAYERS)
        return FAIL(error, TRL_ERROR_LIMIT, "a world takes at most %d layers at once",
                    TRL_MAX_LAYERS);
    if (props->next_layer > LAST_LAYER_NUMBER)
        return FAIL(error, TRL_ERROR_LIMIT, "the world has no more numbers for layers");
    layer l = {.number = props->next_layer,
               .holders = 1,
               .class_number = TRL_CLASS_PROP,
               .model_count = count};
    for (size_t k = 0; k < count; k++) {
        TRY(find_model(props, models[k], &l.models[k], error));
        l.shapes[k] = shape_of_model(l.models[k]);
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
    props->next_layer++;
    props->revision++;
    if (number)
        *number = l->number;
}

static trl_status add_empty_layer(trl_world *world, trl_model handle, double cull_distance,
                                  bool moving, trl_layer *number, trl_error *error) {
    if (!(cull_distance >= 0))
        return FAIL(error, TRL_ERROR_ARGUMENT, "cull_distance must not be negative");
    prop_set *props = props_lock(world);
    layer *l;
    trl_status status = new_layer(props, &handle, 1, &l, error);
    if (status != TRL_OK)
        return props_unlock(props, status);
    l->cull_distance = cull_distance;
    l->moving = moving;
    props->has_had_movers |= moving;
    add_layer(props, l, number);
    return props_unlock(props, TRL_OK);
}

trl_status trl_world_add_props(trl_world *world, trl_model handle, double cull_distance,
                               trl_layer *number, trl_error *error) {
    return add_empty_layer(world, handle, cull_distance, false, number, error);
}

trl_status trl_world_add_movers(trl_world *world, trl_model handle, double cull_distance,
                                trl_layer *number, trl_error *error) {
    return add_empty_layer(world, handle, cull_distance, true, number, error);
}

/* The ground's colour shows scatter from afar, so all of it is baked again. */
static void rebake(prop_set *props) {
    edits_note_repaint(&props->ground->edits);
}

trl_status trl_world_add_scatter(trl_world *world, const trl_scatter_desc *desc, trl_layer *number,
                                 trl_error *error) {
    trl_scatter_desc d;
    trl_status status = DESC_READ(trl_scatter_desc, &d, desc, error);
    prop_set *props = props_lock(world);
    layer *l;
    if (status == TRL_OK && !ARRAY_RESERVE(&world->host, &props->masks, props->masks.count + 1))
        status = FAIL_MEMORY(error);
    if (status == TRL_OK)
        status = new_layer(props, d.models, d.model_count, &l, error);
    if (status != TRL_OK) {
        source_release(d.mask);
        return props_unlock(props, status);
    }
    l->scattered = true;
    status = scatter_init(props, l, &d, error);
    if (status != TRL_OK) {
        scatter_mask_free(&world->host, l->scatter.mask);
        layer_let_go(&world->host, l);
        return props_unlock(props, status);
    }
    if (l->scatter.mask)
        props->masks.items[props->masks.count++] = l->scatter.mask;
    for (int k = 0; k < SURFACE_MASKS && l->scatter.mask && l->scatter.mask_slot < 0; k++)
        if (!props->ground->masks[k])
            props->ground->masks[l->scatter.mask_slot = k] = l->scatter.mask;
    props->has_had_colours |= scatter_follows_land(&l->scatter) && props->ground->imagery.count;
    props->scatter_count++;
    add_layer(props, l, number);
    rebake(props);
    return props_unlock(props, TRL_OK);
}

trl_status find_layer(const prop_set *props, trl_layer number, layer **found, trl_error *error) {
    *found = layer_numbered(props, number);
    if (*found)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_HANDLE, "there is no layer %u, or it was removed", number);
}

static trl_status check_not_moving(const layer *l, trl_error *error) {
    if (!l->moving)
        return TRL_OK;
    return FAIL(error, TRL_ERROR_ARGUMENT, "layer %u is of movers, which are all set at once",
                l->number);
}

static trl_status find_listed(const trl_world *world, trl_layer number, layer **found,
                              trl_error *error) {
    TRY(find_layer(&world->props, number, found, error));
    if ((*found)->scattered)
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "layer %u is scattered, so its instances can only be hidden", number);
    return check_not_moving(*found, error);
}

size_t trl_world_layers(const trl_world *world, trl_layer *layers, size_t capacity) {
    prop_set *props = (prop_set *)&world->props;
    rw_lock_begin_read(&props->lock);
    size_t count = props->layers.count;
    for (size_t k = 0; k < MIN(count, capacity); k++)
        layers[k] = props->layers.items[k]->number;
    rw_lock_end_read(&props->lock);
    return count;
}

trl_status trl_world_remove_layer(trl_world *world, trl_layer number, trl_error *error) {
    layer *l;
    TRY(find_layer(&world->props, number, &l, error));
    prop_set *props = props_lock(world);
    l->removed = true;
    layer_empty(&world->host, l);
    for (size_t k = 0; k < l->model_count; k++)
        l->models[k]->users--;
    if (l->scattered && l->scatter.mask_slot >= 0)
        props->ground->masks[l->scatter.mask_slot] = NULL;
    if (l->scattered && l->scatter.where.program)
        layered_remove_rule(props->ground->layers, &l->scatter.where);
    if (l->scattered)
        rebake(props);
    layer **place = props->layers.items + layer_place_from(props, number);
    props->layers.count--;
    memmove(place, place + 1,
            (size_t)(props->layers.items + props->layers.count - place) * sizeof(layer *));
    layer_let_go(&world->host, l);
    props->revision++;
    return props_unlock(props, TRL_OK);
}

trl_status trl_world_add_instances(trl_world *world, trl_layer number, size_t count,
                                   const trl_transform *transforms, uint64_t *first_id,
                                   trl_error *error) {
    layer *l;
    TRY(find_listed(world, number, &l, error));
    if (count && !transforms)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the transforms are NULL");
    if (first_id)
        *first_id = l->places.next_id;
    prop_set *props = props_lock(world);
    props->listed_revision++;
    return props_unlock(props, listed_add(props, l, count, transforms, error));
}

trl_status trl_world_move_instance(trl_world *world, trl_layer number, uint64_t id,
                                   const trl_transform *transform, trl_error *error) {
    layer *l;
    TRY(find_listed(world, number, &l, error));
    prop_set *props = props_lock(world);
    props->listed_revision++;
    return props_unlock(props, listed_move(props, l, id, transform, error));
}

trl_status trl_world_remove_instance(trl_world *world, trl_layer number, uint64_t id,
                                     trl_error *error) {
    layer *l;
    TRY(find_layer(&world->props, number, &l, error));
    TRY(check_not_moving(l, error));
    prop_set *props = props_lock(world);
    props->listed_revision++;
    return props_unlock(props, l->scattered ? scatter_hide(props, l, id, error)
                                            : listed_remove(props, l, id, error));
}

trl_status trl_world_set_movers(trl_world *world, trl_layer number, size_t count,
                                const trl_transform *transforms, const uint8_t (*colours)[3],
                                trl_error *error) {
    layer *l;
    TRY(find_layer(&world->props, number, &l, error));
    if (!l->moving)
        return FAIL(error, TRL_ERROR_ARGUMENT, "layer %u is not one of movers", number);
    if (count > TRL_MAX_MOVERS)
        return FAIL(error, TRL_ERROR_LIMIT, "a layer takes at most %d movers", TRL_MAX_MOVERS);
    if (count && !transforms)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the transforms are NULL");
    trl_status status = movers_prepare(&world->props, l, count, transforms, colours, error);
    prop_set *props = props_lock(world);
    props->listed_revision++;
    if (status == TRL_OK)
        movers_swap(props, l);
    return props_unlock(props, status);
}
