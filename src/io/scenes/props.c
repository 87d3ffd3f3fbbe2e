/* A scene's listed and scattered props. */
#include "base/maths.h"
#include "io/scenes/scene.h"

#include <string.h>

#define BUILTIN "builtin:"
#define BATCH 8192

typedef struct model_keys {
    json_t *model, *switches, *lods, *impostor;
    trl_model_file_desc desc;
    double lod_levels;
} model_keys;

#define MODEL_FIELDS(k)                                                                            \
    REQUIRED("model", ANY, &(k).model), OPTIONAL("size", NUMBER, &(k).desc.size),                  \
        OPTIONAL("up", TEXT, &(k).desc.up), OPTIONAL("lod_levels", NUMBER, &(k).lod_levels),       \
        OPTIONAL("switch_distances", LIST, &(k).switches), OPTIONAL("lods", LIST, &(k).lods),      \
        OPTIONAL("impostor", ANY, &(k).impostor)

typedef struct loader {
    trl_scene *scene;
    json_t *loaded; /* from a model's keys to its handle, so that layers share it */
} loader;

static trl_status read_lods(const trl_scene *scene, model_keys *keys, float *switches,
                            char (*paths)[PATH_SIZE], const char **files, trl_error *error) {
    trl_model_file_desc *d = &keys->desc;
    size_t count = json_array_size(keys->switches);
    d->lod_file_count = json_array_size(keys->lods);
    TRY(check_length("switch_distances", count, TRL_MAX_LOD_LEVELS - 1, error));
    TRY(check_length("lods", d->lod_file_count, TRL_MAX_LOD_LEVELS - 1, error));
    if (keys->switches && keys->lods && count != d->lod_file_count)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"switch_distances\" needs one number for each of \"lods\"");
    if (!isnan(keys->lod_levels) && (keys->lod_levels != floor(keys->lod_levels) ||
                                     (keys->switches && keys->lod_levels != (double)count + 1)))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"lod_levels\" must be a whole number, and one more than there are "
                    "\"switch_distances\"");
    d->lod_levels = keys->switches ? (int32_t)count + 1
                    : isnan(keys->lod_levels)
                        ? TRL_MAX_LOD_LEVELS
                        : (int32_t)clamp(keys->lod_levels, 0, TRL_MAX_LOD_LEVELS);
    for (size_t k = 0; k < count; k++) {
        double value = 0;
        TRY(read_field(json_array_get(keys->switches, k),
                       &(field)REQUIRED("switch_distances", NUMBER, &value), error));
        switches[k] = (float)value;
    }
    for (size_t k = 0; k < d->lod_file_count; k++) {
        TRY(read_field(json_array_get(keys->lods, k), &(field)REQUIRED("lods", TEXT, &files[k]),
                       error));
        TRY(scene_path(scene, files[k], paths[k], error));
        files[k] = paths[k];
    }
    d->switch_distances = count ? switches : NULL, d->lod_files = files;
    if (keys->impostor && !json_is_boolean(keys->impostor) &&
        !(json_number_value(keys->impostor) > 0))
        return FAIL(error, TRL_ERROR_FORMAT, "\"impostor\" must be true, false or a distance");
    d->impostor_distance =
        json_is_false(keys->impostor) ? INFINITY : (float)json_number_value(keys->impostor);
    return TRL_OK;
}

static trl_status make_model(const trl_scene *scene, model_keys keys, const char *name,
                             uint32_t variant, trl_model *model, trl_error *error) {
    char path[PATH_SIZE], paths[TRL_MAX_LOD_LEVELS][PATH_SIZE];
    const char *files[TRL_MAX_LOD_LEVELS];
    float switches[TRL_MAX_LOD_LEVELS];
    TRY(read_lods(scene, &keys, switches, paths, files, error));
    keys.desc.struct_size = sizeof keys.desc, keys.desc.host = &scene->host, keys.desc.file = path;
    if (strncmp(name, BUILTIN, strlen(BUILTIN)) != 0) {
        TRY(scene_path(scene, name, path, error));
        return trl_world_load_model(scene->world, &keys.desc, model, error);
    }
    if (keys.lods || keys.desc.up)
        return FAIL(error, TRL_ERROR_FORMAT, "a built-in model takes neither \"lods\" nor \"up\"");
    trl_builtin_desc desc = {sizeof desc,
                             name + strlen(BUILTIN),
                             variant,
                             keys.desc.size,
                             MAX(keys.desc.lod_levels, 1),
                             keys.desc.switch_distances,
                             keys.desc.impostor_distance};
    return trl_world_add_builtin_model(scene->world, &desc, model, error);
}

static trl_status load_model(const loader *l, const model_keys *keys, const char *name,
                             uint32_t variant, trl_model *model, trl_error *error) {
    json_t *all = json_pack("[sifs?fO?O?O?]", name, (int)variant, keys->desc.size, keys->desc.up,
                            isnan(keys->lod_levels) ? -1e9 : keys->lod_levels, keys->switches,
                            keys->lods, keys->impostor);
    char *key = all ? json_dumps(all, JSON_COMPACT) : NULL;
    json_decref(all);
    if (!key)
        return FAIL_MEMORY(error);
    uint64_t known = (uint64_t)json_integer_value(json_object_get(l->loaded, key));
    *model = (trl_model){(uint32_t)known, (uint32_t)(known >> 32)};
    trl_status status = known ? TRL_OK : make_model(l->scene, *keys, name, variant, model, error);
    if (status == TRL_OK)
        json_object_set_new(l->loaded, key,
                            json_integer((json_int_t)model->generation << 32 | model->index));
    free(key);
    return status;
}

/* "model" is a name, or for scatter a list of them. A built-in name alone stands for every variant.
 */
static trl_status load_models(const loader *l, const model_keys *keys, size_t most,
                              trl_model *models, size_t *count, trl_error *error) {
    bool many = most > 1 && json_is_array(keys->model);
    *count = 0;
    for (size_t k = 0; k < (many ? json_array_size(keys->model) : 1); k++) {
        const char *text = "";
        TRY(read_field(many ? json_array_get(keys->model, k) : keys->model,
                       &(field)REQUIRED("model", TEXT, &text), error));
        char name[PATH_SIZE];
        TRY(path_beside(NULL, text, name, error));
        bool builtin = strncmp(name, BUILTIN, strlen(BUILTIN)) == 0;
        char *chosen = builtin ? strchr(name + strlen(BUILTIN), ':') : NULL;
        uint32_t first = !chosen                   ? 0
                         : chosen[1] && !chosen[2] ? (uint32_t)(chosen[1] - '0')
                                                   : TRL_BUILTIN_VARIANTS;
        if (chosen)
            *chosen = 0;
        for (uint32_t variant = 0;
             variant < (builtin && !chosen && most > 1 ? TRL_BUILTIN_VARIANTS : 1); variant++) {
            if (*count == most)
                return FAIL(error, TRL_ERROR_LIMIT, "\"model\" takes at most %zu variants", most);
            TRY(load_model(l, keys, name, first + variant, &models[(*count)++], error));
        }
    }
    return TRL_OK;
}

typedef struct row_batch {
    size_t count;
    double at[BATCH][2], ground[BATCH], alt[BATCH], heading[BATCH], scale[BATCH];
    trl_transform transforms[BATCH];
} row_batch;

static trl_status add_rows(trl_scene *scene, trl_layer layer, row_batch *b, trl_error *error) {
    bool on_ground = false;
    for (size_t k = 0; k < b->count; k++)
        on_ground |= isnan(b->alt[k]);
    if (on_ground)
        TRY(trl_world_heights(scene->world, b->count, (const double(*)[2])b->at, b->ground, error));
    for (size_t k = 0; k < b->count; k++)
        b->transforms[k] = trl_transform_from_place(trl_world_body(scene->world), b->at[k],
                                                    isnan(b->alt[k]) ? b->ground[k] : b->alt[k],
                                                    b->heading[k], b->scale[k]);
    if (b->count && !scene->has_subject)
        scene->has_subject = true, scene->subject[0] = b->at[0][0], scene->subject[1] = b->at[0][1],
        scene->subject_reach = 40;
    size_t count = b->count;
    b->count = 0;
    return under_key(
        trl_world_add_instances(scene->world, layer, count, b->transforms, NULL, error),
        "instances", error);
}

static trl_status read_instances(trl_scene *scene, trl_layer layer, const char *path,
                                 trl_table *table, row_batch *b, trl_error *error) {
    for (const trl_row *row;;) {
        TRY(trl_table_next(table, &row, error));
        if (!row || b->count == BATCH)
            TRY(add_rows(scene, layer, b, error));
        if (!row)
            return TRL_OK;
        size_t k = b->count++;
        b->at[k][0] = row->at[0], b->at[k][1] = row->at[1], b->alt[k] = row->alt;
        b->heading[k] = isnan(row->heading) ? 0 : row->heading,
        b->scale[k] = isnan(row->scale) ? 1 : row->scale;
        if (!(fabs(b->scale[k]) > 1e-8 && fabs(b->scale[k]) < 1e7) || fabs(row->alt) > 1e9)
            return FAIL(error, TRL_ERROR_FORMAT,
                        "%s: line %zu: a scale of %g at an alt of %g makes the instance's matrix "
                        "singular or far too large",
                        path, row->line, b->scale[k], row->alt);
    }
}

static trl_status add_listed(const loader *l, json_t *entry, trl_error *error) {
    trl_scene *scene = l->scene;
    model_keys keys = {.lod_levels = NAN};
    const char *instances = "";
    double cull_distance = 0;
    TRY(READ_FIELDS(entry, error, MODEL_FIELDS(keys), REQUIRED("instances", TEXT, &instances),
                    OPTIONAL("cull_distance", NUMBER, &cull_distance)));
    char path[PATH_SIZE];
    TRY(scene_path(scene, instances, path, error));
    TRY(file_check(path, error));
    trl_model model;
    trl_layer layer;
    trl_table *table;
    size_t count;
    TRY(load_models(l, &keys, 1, &model, &count, error));
    TRY(trl_world_add_props(scene->world, model, cull_distance, &layer, error));
    trl_table_desc desc = {sizeof desc, &scene->host, path, TRL_TABLE_INSTANCES,
                           trl_world_body(scene->world)};
    TRY(trl_table_open(&desc, &table, error));
    row_batch *rows = NEW(&scene->host, row_batch, 1);
    trl_status status =
        rows ? read_instances(scene, layer, path, table, rows, error) : FAIL_MEMORY(error);
    host_free(&scene->host, rows);
    trl_table_close(table);
    return status;
}

/* Ids can be larger than a JSON number holds exactly, so they may be strings. */
static trl_status hide(const trl_scene *scene, trl_layer layer, const json_t *id,
                       trl_error *error) {
    const char *text = json_string_value(id);
    double number = json_is_number(id) ? json_number_value(id) : -1;
    if (text ? !*text || strlen(text) > 19 || text[strspn(text, "0123456789")]
             : !(number >= 0 && number < 0x1p53 && number == floor(number)))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "an id must be a whole number, in quotes if it is above 2^53");
    return trl_world_remove_instance(scene->world, layer,
                                     text ? strtoull(text, NULL, 10) : (uint64_t)number, error);
}

static trl_status add_scattered(const loader *l, json_t *entry, trl_error *error) {
    model_keys keys = {.lod_levels = NAN};
    trl_model models[TRL_MAX_VARIANTS];
    trl_scatter_desc d = {.struct_size = sizeof d, .models = models};
    json_t *mask = NULL, *hidden = NULL;
    TRY(READ_FIELDS(entry, error, MODEL_FIELDS(keys), REQUIRED("per_km2", NUMBER, &d.per_km2),
                    OPTIONAL("height", PAIR, d.height), OPTIONAL("slope", PAIR, d.slope),
                    OPTIONAL("temperature", PAIR, d.temperature),
                    OPTIONAL("moisture", PAIR, d.moisture), OPTIONAL("scale", PAIR, d.scale),
                    OPTIONAL("align", NUMBER, &d.align), OPTIONAL("clumping", NUMBER, &d.clumping),
                    OPTIONAL("clump_size", NUMBER, &d.clump_size), OPTIONAL("mask", ANY, &mask),
                    OPTIONAL("hidden", LIST, &hidden),
                    OPTIONAL("cull_distance", NUMBER, &d.cull_distance)));
    /* The world would refuse it too, but only after the models had been made. */
    if (d.per_km2 > TRL_MAX_PER_KM2)
        return FAIL(error, TRL_ERROR_LIMIT, "\"per_km2\" is %g; the limit is %d", d.per_km2,
                    TRL_MAX_PER_KM2);
    TRY(load_models(l, &keys, TRL_MAX_VARIANTS, models, &d.model_count, error));
    trl_source source;
    trl_layer layer;
    if (mask)
        TRY(under_key(scene_raster(l->scene, mask, TRL_USE_MASK,
                                   &(scene_body){true, *trl_world_body(l->scene->world)}, &source,
                                   error),
                      "mask", error));
    d.mask = mask ? &source : NULL;
    TRY(trl_world_add_scatter(l->scene->world, &d, &layer, error));
    for (size_t k = 0; k < json_array_size(hidden); k++)
        TRY(under_item(hide(l->scene, layer, json_array_get(hidden, k), error), "hidden", k,
                       error));
    return TRL_OK;
}

trl_status scene_props(trl_scene *scene, json_t *listed, json_t *scattered, trl_error *error) {
    loader l = {scene, json_object()};
    trl_status status = l.loaded ? TRL_OK : FAIL_MEMORY(error);
    for (size_t k = 0; k < json_array_size(listed) && status == TRL_OK; k++)
        status = under_item(add_listed(&l, json_array_get(listed, k), error), "props", k, error);
    for (size_t k = 0; k < json_array_size(scattered) && status == TRL_OK; k++)
        status =
            under_item(add_scattered(&l, json_array_get(scattered, k), error), "scatter", k, error);
    json_decref(l.loaded);
    return status;
}
