/* A scene's layers of props: those that a table lists, those that are scattered, and movers. */
#include "base/ground_kinds.h"
#include "io/common/text.h"
#include "io/scenes/instances.h"
#include "io/scenes/layers.h"
#include "io/scenes/movers.h"
#include "io/sources/legend.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ID_DIGITS 19          /* any such number fits 64 bits */
#define EXACT_NUMBER_LIMIT 0x1p53 /* a JSON number holds every whole number below this */

trl_status scene_set_class(const trl_scene *scene, trl_layer layer, const char *name,
                           trl_error *error) {
    if (!name)
        return TRL_OK;
    return under_name(trl_world_set_class(scene->world, layer, name, error), "class", error);
}

static trl_status add_listed(const model_loader *loader, json_t *entry, trl_error *error) {
    trl_scene *scene = loader->scene;
    model_keys keys = MODEL_KEYS_ABSENT;
    const char *instances = "";
    const char *class_name = NULL;
    double cull_distance = 0;
    const field fields[] = {
        MODEL_FIELDS(&keys),
        REQUIRED("instances", TEXT, &instances),
        OPTIONAL("class", TEXT, &class_name),
        OPTIONAL("cull_distance", NUMBER, &cull_distance),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));

    /* A model can be slow to make, so a missing table is found first. */
    char path[PATH_SIZE];
    TRY(scene_path(scene, instances, path, error));
    TRY(file_check(path, error));
    trl_model model;
    TRY(load_one_model(loader, &keys, &model, error));
    trl_layer layer;
    TRY(trl_world_add_props(scene->world, model, cull_distance, &layer, error));
    TRY(scene_set_class(scene, layer, class_name, error));
    return scene_add_instances(scene, layer, path, error);
}

/* Ids can be larger than a JSON number holds exactly, so they may be strings. */
static bool read_id(const json_t *value, uint64_t *id) {
    const char *text = json_string_value(value);
    if (text) {
        size_t digits = strspn(text, DIGITS);
        *id = strtoull(text, NULL, 10);
        return digits > 0 && digits <= MAX_ID_DIGITS && !text[digits];
    }
    double given = json_number_value(value);
    if (!json_is_number(value) || given < 0 || given >= EXACT_NUMBER_LIMIT || given != floor(given))
        return false;
    *id = (uint64_t)given;
    return true;
}

static trl_status hide(trl_world *world, trl_layer layer, const json_t *value, trl_error *error) {
    uint64_t id;
    if (!read_id(value, &id))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "an id must be a whole number, in quotes if it is above 2^53");
    return trl_world_remove_instance(world, layer, id, error);
}

/* An object from lands to their shares, or a list of those that get all. */
static trl_status read_lands(json_t *lands, double shares[LAND_KINDS], trl_error *error) {
    if (!json_is_object(lands) && !json_is_array(lands))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"land\" must be a list of lands, or an object that gives each a share");
    trl_land land;
    for (size_t k = 0; k < json_array_size(lands); k++) {
        const char *name = "";
        TRY(read_field(json_array_get(lands, k), REQUIRED("land", TEXT, &name), error));
        TRY(read_land(name, &land, error));
        shares[land] = 1;
    }
    for (void *item = json_object_iter(lands); item; item = json_object_iter_next(lands, item)) {
        const char *name = json_object_iter_key(item);
        TRY(read_land(name, &land, error));
        TRY(read_field(json_object_iter_value(item), REQUIRED(name, NUMBER, &shares[land]), error));
    }
    /* A forest of no stated kind becomes one of these, and bare land one of the last two. */
    for (int k = TRL_LAND_CONIFERS; k <= TRL_LAND_MIXED_FOREST; k++)
        shares[k] = shares[k] != 0 ? shares[k] : shares[TRL_LAND_FOREST];
    for (int k = TRL_LAND_ROCK; k <= TRL_LAND_SAND; k++)
        shares[k] = shares[k] != 0 ? shares[k] : shares[TRL_LAND_BARE];
    return TRL_OK;
}

typedef struct scatter_entry {
    model_keys keys;
    trl_model models[TRL_MAX_VARIANTS];
    trl_scatter_desc desc;
    json_t *mask, *hidden, *lands, *where;
    mask_list masks;
    double shares[LAND_KINDS];
    const char *class_name;
} scatter_entry;

/* Also loads its models. */
static trl_status read_scattered(const model_loader *loader, json_t *entry, scatter_entry *e,
                                 trl_error *error) {
    *e = (scatter_entry){.keys = MODEL_KEYS_ABSENT,
                         .desc = {.struct_size = sizeof e->desc, .models = e->models}};
    const field fields[] = {
        MODEL_FIELDS(&e->keys),
        {"per_km2", FIELD_NUMBER, &e->desc.per_km2, !json_object_get(entry, "rock_cover")},
        OPTIONAL("rock_cover", NUMBER, &e->desc.rock_cover),
        OPTIONAL("where", ANY, &e->where),
        OPTIONAL("height", PAIR, e->desc.height),
        OPTIONAL("slope", PAIR, e->desc.slope),
        OPTIONAL("temperature", PAIR, e->desc.temperature),
        OPTIONAL("moisture", PAIR, e->desc.moisture),
        OPTIONAL("scale", PAIR, e->desc.scale),
        OPTIONAL("align", NUMBER, &e->desc.align),
        OPTIONAL("clumping", NUMBER, &e->desc.clumping),
        OPTIONAL("clump_size", NUMBER, &e->desc.clump_size),
        OPTIONAL("land", ANY, &e->lands),
        OPTIONAL("mask", ANY, &e->mask),
        OPTIONAL("class", TEXT, &e->class_name),
        OPTIONAL("hidden", LIST, &e->hidden),
        OPTIONAL("cull_distance", NUMBER, &e->desc.cull_distance),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    TRY(read_masks(e->where, &e->masks, error));
    e->desc.masks = e->masks.items;
    e->desc.mask_count = e->masks.count;
    if (e->lands) {
        TRY(read_lands(e->lands, e->shares, error));
        e->desc.land_shares = e->shares;
        e->desc.land_share_count = COUNT_OF(e->shares);
    }
    /* The world would refuse it too, but only after the models had been made. */
    if (e->desc.per_km2 > TRL_MAX_PER_KM2)
        return FAIL(error, TRL_ERROR_LIMIT, "\"per_km2\" is %g; the limit is %d", e->desc.per_km2,
                    TRL_MAX_PER_KM2);
    return load_model_variants(loader, &e->keys, e->models, &e->desc.model_count, error);
}

static void name_scattered_models(const model_loader *loader, json_t *scatter) {
    scatter_entry e;
    for (size_t k = 0; k < json_array_size(scatter); k++)
        if (read_scattered(loader, json_array_get(scatter, k), &e, NULL) != TRL_OK)
            return;
}

static trl_status add_within_shapes(trl_scene *scene, scatter_entry *e, trl_layer *layer,
                                    trl_error *error) {
    feature_batch shapes = {0};
    trl_status status =
        under_name(scene_read_vector_mask(scene, e->mask, &shapes, error), "mask", error);
    if (status == TRL_OK) {
        e->desc.mask_features = feature_batch_items(&shapes);
        e->desc.mask_feature_count = shapes.features.count;
        status = trl_world_add_scatter(scene->world, &e->desc, layer, error);
    }
    feature_batch_free(&scene->host, &shapes);
    return status;
}

static trl_status add_with_mask(trl_scene *scene, scatter_entry *e, trl_layer *layer,
                                trl_error *error) {
    if (e->mask && is_vector_mask(scene, e->mask))
        return add_within_shapes(scene, e, layer, error);
    trl_scatter_desc desc = e->desc;
    trl_source source;
    if (e->mask) {
        scene_body body = {.known = true, .body = *trl_world_body(scene->world)};
        TRY(under_name(scene_open_raster(scene, e->mask, ROLE_MASK, &body, &source, NULL, error),
                       "mask", error));
        desc.mask = &source;
    }
    return trl_world_add_scatter(scene->world, &desc, layer, error);
}

static trl_status add_scattered(const model_loader *loader, json_t *entry, trl_error *error) {
    trl_world *world = loader->scene->world;
    scatter_entry e;
    TRY(read_scattered(loader, entry, &e, error));
    trl_layer layer;
    TRY(add_with_mask(loader->scene, &e, &layer, error));
    TRY(scene_set_class(loader->scene, layer, e.class_name, error));
    for (size_t k = 0; k < json_array_size(e.hidden); k++)
        TRY(under_item(hide(world, layer, json_array_get(e.hidden, k), error), "hidden", k, error));
    return TRL_OK;
}

typedef trl_status (*layer_adder)(const model_loader *loader, json_t *entry, trl_error *error);

static trl_status add_each(const model_loader *loader, const char *key, json_t *entries,
                           layer_adder add_layer, trl_error *error) {
    for (size_t k = 0; k < json_array_size(entries); k++)
        TRY(under_item(add_layer(loader, json_array_get(entries, k), error), key, k, error));
    return TRL_OK;
}

static trl_status add_layers(const model_loader *loader, const layer_keys *keys, trl_error *error) {
    TRY(add_each(loader, "props", keys->props, add_listed, error));
    make_builtins_ahead(loader, name_scattered_models, keys->scatter);
    TRY(add_each(loader, "scatter", keys->scatter, add_scattered, error));
    TRY(add_each(loader, "movers", keys->movers, scene_add_movers, error));
    return trl_scene_place_movers(loader->scene, 0, error);
}

trl_status scene_add_props(trl_scene *scene, const layer_keys *keys, trl_error *error) {
    model_loader loader = {.scene = scene, .loaded = json_object()};
    if (!loader.loaded)
        return FAIL_MEMORY(error);
    trl_status status = add_layers(&loader, keys, error);
    json_decref(loader.loaded);
    return status;
}
