#include "io/scenes/layers.h"

#include <string.h>

trl_status under_named_item(trl_status status, const char *key, json_t *entries, size_t index,
                            trl_error *error) {
    const char *name = json_string_value(json_object_get(json_array_get(entries, index), "name"));
    if (status == TRL_OK || !name)
        return under_item(status, key, index, error);
    error_prefix(error, "%s[%zu] (\"%.40s\")", key, index, name);
    return status;
}

static trl_status add_mask(mask_list *masks, trl_mask mask, trl_error *error) {
    if (masks->count == TRL_MAX_MASKS)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "\"where\" takes at most %d masks, of which four numbers make two",
                    TRL_MAX_MASKS);
    masks->items[masks->count++] = mask;
    return TRL_OK;
}

static trl_status read_mask(const char *name, json_t *value, mask_list *masks, trl_error *error) {
    if (json_is_true(value))
        return add_mask(masks, (trl_mask){.by = name}, error);
    size_t count = json_array_size(value);
    double ends[4];
    if (count != 2 && count != COUNT_OF(ends))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "the mask by \"%.80s\" must be true, [from, to], or [from, to, to, from]",
                    name);
    TRY(read_number_list(value, name, ends, error));
    if (ends[0] == ends[1] || (count > 2 && ends[2] == ends[3]))
        return FAIL(error, TRL_ERROR_FORMAT, "the mask by \"%.80s\" needs numbers that differ",
                    name);
    if (count > 2 && !(ends[0] < ends[1] && ends[1] <= ends[2] && ends[2] < ends[3]))
        return FAIL(error, TRL_ERROR_FORMAT, "the four numbers of the mask by \"%.80s\" must rise",
                    name);
    TRY(add_mask(masks, (trl_mask){.by = name, .from = ends[0], .to = ends[1]}, error));
    return count > 2
               ? add_mask(masks, (trl_mask){.by = name, .from = ends[3], .to = ends[2]}, error)
               : TRL_OK;
}

trl_status read_masks(json_t *where, mask_list *masks, trl_error *error) {
    masks->count = 0;
    if (json_is_string(where))
        return add_mask(masks, (trl_mask){.by = json_string_value(where)}, error);
    if (where && !json_is_object(where))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"where\" must be a name, or an object such as {\"height\": [0, 500]}");
    for (void *item = json_object_iter(where); item; item = json_object_iter_next(where, item))
        TRY(read_mask(json_object_iter_key(item), json_object_iter_value(item), masks, error));
    return TRL_OK;
}

static trl_status read_names(json_t *of, layer_parts *parts, size_t *count, trl_error *error) {
    *count = json_is_array(of) ? json_array_size(of) : of != NULL;
    TRY(check_length("of", *count, TRL_MAX_MASKS, error));
    for (size_t k = 0; k < *count; k++)
        TRY(read_field(json_is_array(of) ? json_array_get(of, k) : of,
                       REQUIRED("of", TEXT, &parts->of[k]), error));
    return TRL_OK;
}

static trl_status read_points(json_t *points, layer_parts *parts, size_t *count, trl_error *error) {
    *count = json_array_size(points);
    TRY(check_length("points", *count, TRL_MAX_CURVE_POINTS, error));
    for (size_t k = 0; k < *count; k++)
        TRY(under_item(
            read_field(json_array_get(points, k), REQUIRED("point", PAIR, parts->points[k]), error),
            "points", k, error));
    return TRL_OK;
}

/* In the order of trl_landform, with the keys that each takes besides the first four. */
static const char *const kinds[] = {
    "noise", "ridges",   "billows", "blocks",   "warp",    "dunes",   "strata", "sum",
    "curve", "distance", "raster",  "terraces", "erosion", "craters", "rivers", NULL};
#define OF_NOISE "height moisture size smallest roughness warp"
static const char *const keys_of_kinds[] = {
    OF_NOISE,
    OF_NOISE,
    OF_NOISE,
    OF_NOISE,
    "size smallest roughness amount warp",
    "height moisture size heading warp",
    "height moisture size of",
    "height moisture of",
    "height moisture of points",
    "height moisture size at",
    "height moisture raster",
    "moisture size amount of",
    "moisture size smallest roughness amount",
    "moisture size smallest amount density exponent ages",
    "height moisture size of plateau lakes width sea_level"};
#define KEYS_OF_ALL 4

static bool is_listed(const char *key, const char *list) {
    size_t size = strlen(key);
    for (const char *at = strstr(list, key); at; at = strstr(at + 1, key))
        if ((at == list || at[-1] == ' ') && (!at[size] || at[size] == ' '))
            return true;
    return false;
}

/* A key that would do nothing is most likely a mistake. */
static trl_status check_keys_of_kind(json_t *entry, unsigned kind, const field *fields,
                                     size_t count, trl_error *error) {
    for (size_t k = KEYS_OF_ALL; k < count; k++) {
        json_t *value = json_object_get(entry, fields[k].key);
        if (value && !json_is_null(value) && !is_listed(fields[k].key, keys_of_kinds[kind]))
            return FAIL(error, TRL_ERROR_FORMAT, "a layer of %s takes no \"%s\"; its keys are: %s",
                        kinds[kind], fields[k].key, keys_of_kinds[kind]);
    }
    return TRL_OK;
}

/* The library would take a 0 for the default. */
static trl_status refuse_zeros(json_t *entry, trl_error *error) {
    static const char *const keys[] = {"smallest", "roughness", "amount", "exponent", "width"};
    for (size_t k = 0; k < COUNT_OF(keys); k++) {
        json_t *value = json_object_get(entry, keys[k]);
        if (json_is_number(value) && json_number_value(value) == 0)
            return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" must be above 0", keys[k]);
    }
    return TRL_OK;
}

static trl_status read_layer(json_t *entry, trl_relief_layer *l, layer_parts *parts,
                             trl_error *error) {
    const char *kind = "";
    json_t *where = NULL;
    json_t *of = NULL;
    json_t *points = NULL;
    *l = (trl_relief_layer){.struct_size = sizeof *l,
                            .masks = parts->masks.items,
                            .of = parts->of,
                            .points = (const double(*)[2])parts->points,
                            .at = {NAN, NAN},
                            .ages = {0, 1}};
    const field fields[] = {
        REQUIRED("kind", TEXT, &kind),
        OPTIONAL("name", TEXT, &l->name),
        OPTIONAL("seed", WHOLE, &l->seed),
        OPTIONAL("where", ANY, &where),
        OPTIONAL("height", NUMBER, &l->height),
        OPTIONAL("moisture", NUMBER, &l->moisture),
        OPTIONAL("size", NUMBER, &l->size),
        OPTIONAL("smallest", NUMBER, &l->smallest),
        OPTIONAL("roughness", NUMBER, &l->roughness),
        OPTIONAL("amount", NUMBER, &l->amount),
        OPTIONAL("warp", TEXT, &l->warp),
        OPTIONAL("of", ANY, &of),
        OPTIONAL("points", LIST, &points),
        OPTIONAL("heading", NUMBER, &l->heading),
        OPTIONAL("at", PAIR, l->at),
        OPTIONAL("raster", ANY, &parts->raster_entry),
        OPTIONAL("density", NUMBER, &l->density),
        OPTIONAL("exponent", NUMBER, &l->exponent),
        OPTIONAL("ages", PAIR, l->ages),
        OPTIONAL("plateau", TEXT, &l->plateau),
        OPTIONAL("lakes", NUMBER, &l->lakes),
        OPTIONAL("width", NUMBER, &l->width),
        OPTIONAL("sea_level", NUMBER, &l->sea_level),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    unsigned chosen;
    TRY(read_choice("kind", kind, kinds, &chosen, error));
    l->kind = (trl_landform)chosen;
    TRY(check_keys_of_kind(entry, chosen, fields, COUNT_OF(fields), error));
    TRY(refuse_zeros(entry, error));
    if (l->kind == TRL_LANDFORM_DISTANCE && isnan(l->at[0]))
        return FAIL(error, TRL_ERROR_FORMAT, "\"at\" is missing");
    if (l->kind == TRL_LANDFORM_CRATERS && !json_is_number(json_object_get(entry, "density")))
        return FAIL(error, TRL_ERROR_FORMAT, "\"density\" is missing");
    /* The library takes two zeros for all ages. */
    l->ages[1] = l->ages[0] == 0 && l->ages[1] == 0 ? 1e-9 : l->ages[1];
    TRY(read_masks(where, &parts->masks, error));
    l->mask_count = parts->masks.count;
    TRY(read_names(of, parts, &l->of_count, error));
    return read_points(points, parts, &l->point_count, error);
}

trl_status read_layers(json_t *entries, layer_lists *lists, trl_world_desc *world,
                       trl_error *error) {
    world->layers = lists->layers;
    world->layer_count = json_array_size(entries);
    for (size_t k = 0; k < world->layer_count; k++) {
        trl_status status =
            k < TRL_MAX_RELIEF_LAYERS
                ? read_layer(json_array_get(entries, k), &lists->layers[k], &lists->parts[k], error)
                : FAIL(error, TRL_ERROR_LIMIT, "there are %zu layers; the limit is %d",
                       world->layer_count, TRL_MAX_RELIEF_LAYERS);
        TRY(under_named_item(status, "layers", entries, k, error));
    }
    return TRL_OK;
}

static trl_status read_biome(json_t *entry, trl_biome *biome, mask_list *masks, trl_error *error) {
    json_t *where = NULL;
    *biome = (trl_biome){.struct_size = sizeof *biome, .masks = masks->items};
    const field fields[] = {REQUIRED("name", TEXT, &biome->name), OPTIONAL("where", ANY, &where)};
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    TRY(read_masks(where, masks, error));
    biome->mask_count = masks->count;
    return TRL_OK;
}

trl_status read_biomes(json_t *entries, layer_lists *lists, trl_world_desc *world,
                       trl_error *error) {
    world->biomes = lists->biomes;
    world->biome_count = json_array_size(entries);
    TRY(check_length("biomes", world->biome_count, TRL_MAX_BIOMES, error));
    for (size_t k = 0; k < world->biome_count; k++)
        TRY(under_named_item(read_biome(json_array_get(entries, k), &lists->biomes[k],
                                        &lists->biome_masks[k], error),
                             "biomes", entries, k, error));
    return TRL_OK;
}

trl_status open_layer_rasters(trl_scene *scene, layer_lists *lists, const trl_world_desc *world,
                              trl_error *error) {
    scene_subject subject = scene->subject;
    trl_status status = TRL_OK;
    for (size_t k = 0; k < world->layer_count && status == TRL_OK; k++) {
        layer_parts *parts = &lists->parts[k];
        if (!parts->raster_entry)
            continue;
        scene_body body = {.known = true, .body = world->body};
        status = scene_open_raster(scene, parts->raster_entry, ROLE_MASK, &body, &parts->raster,
                                   NULL, error);
        lists->layers[k].raster = status == TRL_OK ? &parts->raster : NULL;
        status = under_item(status, "layers", k, error);
    }
    scene->subject = subject;
    for (size_t k = 0; k < world->layer_count && status != TRL_OK; k++)
        release_sources(lists->layers[k].raster, lists->layers[k].raster != NULL);
    return status;
}
