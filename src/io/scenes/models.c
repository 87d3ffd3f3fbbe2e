#include "io/scenes/models.h"

#include "base/maths.h"
#include "io/common/text.h"

#include <stdlib.h>
#include <string.h>

#define BUILTIN "builtin:"

/* JSON has no NaN, so in a loader's keys this stands for "lod_levels" that is absent. */
#define ABSENT_LOD_LEVELS (-1e9)

/* A value of "model": a file, or "builtin:conifer", or "builtin:conifer:2". */
typedef struct model_name {
    char text[PATH_SIZE]; /* without any variant */
    bool is_builtin, has_variant;
    uint32_t variant;
} model_name;

/* A desc, with what it points to. */
typedef struct model_request {
    trl_model_file_desc desc;
    char path[PATH_SIZE];
    float switch_distances[TRL_MAX_LOD_LEVELS];
    const char *lod_files[TRL_MAX_LOD_LEVELS];
    char lod_paths[TRL_MAX_LOD_LEVELS][PATH_SIZE];
} model_request;

/* More than this many are made one at a time. */
#define MOST_GATHERED 64
#define BUILTIN_NAME_SIZE 16

typedef struct builtin_list {
    size_t count;
    trl_builtin_desc descs[MOST_GATHERED];
    char *identities[MOST_GATHERED];
    /* What the descs point to. */
    char names[MOST_GATHERED][BUILTIN_NAME_SIZE];
    float switch_distances[MOST_GATHERED][TRL_MAX_LOD_LEVELS];
} builtin_list;

static trl_status read_name(json_t *value, model_name *name, trl_error *error) {
    const char *text = "";
    TRY(read_field(value, REQUIRED("model", TEXT, &text), error));
    TRY(path_copy(text, name->text, error));
    name->is_builtin = starts_with(text, BUILTIN);
    char *colon = name->is_builtin ? strchr(name->text + strlen(BUILTIN), ':') : NULL;
    name->has_variant = colon != NULL;
    name->variant = 0;
    if (colon) {
        /* Anything but one digit is made a variant that the world will refuse. */
        bool is_one_character = strlen(colon + 1) == 1;
        name->variant = is_one_character ? (uint32_t)(colon[1] - '0') : TRL_BUILTIN_VARIANTS;
        *colon = 0;
    }
    return TRL_OK;
}

static trl_status count_lod_levels(const model_keys *keys, int32_t *levels, trl_error *error) {
    size_t switch_count = json_array_size(keys->switch_distances);
    size_t file_count = json_array_size(keys->lods);
    TRY(check_length("switch_distances", switch_count, TRL_MAX_LOD_LEVELS - 1, error));
    TRY(check_length("lods", file_count, TRL_MAX_LOD_LEVELS - 1, error));
    if (keys->switch_distances && keys->lods && switch_count != file_count)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"switch_distances\" needs one number for each of \"lods\"");

    bool is_stated = !isnan(keys->lod_levels);
    bool is_whole = keys->lod_levels == floor(keys->lod_levels);
    bool agrees = !keys->switch_distances || keys->lod_levels == (double)switch_count + 1;
    if (is_stated && !(is_whole && agrees))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"lod_levels\" must be a whole number, and one more than there are "
                    "\"switch_distances\"");
    if (keys->switch_distances)
        *levels = (int32_t)switch_count + 1;
    else if (is_stated)
        *levels = (int32_t)clamp(keys->lod_levels, 0, TRL_MAX_LOD_LEVELS);
    else
        *levels = TRL_MAX_LOD_LEVELS;
    return TRL_OK;
}

static trl_status read_switch_distances(json_t *list, model_request *request, trl_error *error) {
    double distances[TRL_MAX_LOD_LEVELS];
    TRY(read_number_list(list, "switch_distances", distances, error));
    size_t count = json_array_size(list);
    for (size_t k = 0; k < count; k++)
        request->switch_distances[k] = (float)distances[k];
    request->desc.switch_distances = count ? request->switch_distances : NULL;
    return TRL_OK;
}

static trl_status read_lod_files(const trl_scene *scene, json_t *list, model_request *request,
                                 trl_error *error) {
    for (size_t k = 0; k < json_array_size(list); k++) {
        const char *file = "";
        TRY(read_field(json_array_get(list, k), REQUIRED("lods", TEXT, &file), error));
        TRY(scene_path(scene, file, request->lod_paths[k], error));
        request->lod_files[k] = request->lod_paths[k];
    }
    request->desc.lod_files = request->lod_files;
    request->desc.lod_file_count = json_array_size(list);
    return TRL_OK;
}

/* As trl_model_desc takes it: 0 leaves the choice to the world, and infinity is never. */
static trl_status read_impostor(const json_t *value, float *switch_distance, trl_error *error) {
    if (!value || json_is_true(value))
        *switch_distance = 0;
    else if (json_is_false(value))
        *switch_distance = INFINITY;
    else if (json_number_value(value) > 0)
        *switch_distance = (float)json_number_value(value);
    else
        return FAIL(error, TRL_ERROR_FORMAT, "\"impostor\" must be true, false or a distance");
    return TRL_OK;
}

/* Files of LODs are still read, so that a scene is refused for the same faults. */
static void keep_only_shape(trl_model_file_desc *desc) {
    desc->impostor_distance = INFINITY;
    if (!desc->lod_file_count && !desc->switch_distances)
        desc->lod_levels = 1;
}

static double turn_of(const model_keys *keys) {
    return isnan(keys->turn) ? 0 : keys->turn;
}

static trl_status read_request(const trl_scene *scene, const model_keys *keys,
                               model_request *request, trl_error *error) {
    request->desc = (trl_model_file_desc){.struct_size = sizeof request->desc,
                                          .host = &scene->host,
                                          .file = request->path,
                                          .size = keys->size,
                                          .up = keys->up,
                                          .turn = turn_of(keys),
                                          .without_vertex_colours = !keys->vertex_colours};
    TRY(count_lod_levels(keys, &request->desc.lod_levels, error));
    TRY(read_switch_distances(keys->switch_distances, request, error));
    TRY(read_lod_files(scene, keys->lods, request, error));
    TRY(read_impostor(keys->impostor, &request->desc.impostor_distance, error));
    if (scene->shapes_only)
        keep_only_shape(&request->desc);
    return TRL_OK;
}

/* The desc points into the name and the request. */
static trl_status describe_builtin(const trl_scene *scene, const model_keys *keys,
                                   const model_name *name, const model_request *request,
                                   trl_builtin_desc *desc, trl_error *error) {
    if (keys->lods || keys->up)
        return FAIL(error, TRL_ERROR_FORMAT, "a built-in model takes neither \"lods\" nor \"up\"");
    if (turn_of(keys) != 0)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "a built-in model has no front, so it takes no \"turn\"");
    if (!keys->vertex_colours)
        return FAIL(error, TRL_ERROR_FORMAT, "a built-in model needs its \"vertex_colours\"");
    *desc = (trl_builtin_desc){.struct_size = sizeof *desc,
                               .name = name->text + strlen(BUILTIN),
                               .variant = name->variant,
                               .size = keys->size,
                               .lod_levels = MAX(request->desc.lod_levels, 1),
                               .switch_distances = request->desc.switch_distances,
                               .impostor_distance = request->desc.impostor_distance,
                               .shapes_only = scene->shapes_only,
                               .tint = {keys->tint[0], keys->tint[1], keys->tint[2]}};
    return TRL_OK;
}

static trl_status make_model(const trl_scene *scene, const model_keys *keys, const model_name *name,
                             trl_model *model, trl_error *error) {
    model_request request;
    TRY(read_request(scene, keys, &request, error));
    if (!name->is_builtin) {
        if (length(vector_of(keys->tint)) != 0)
            return FAIL(error, TRL_ERROR_FORMAT, "only a built-in model takes a \"tint\"");
        TRY(scene_path(scene, name->text, request.path, error));
        return trl_world_load_model(scene->world, &request.desc, model, error);
    }
    trl_builtin_desc builtin;
    TRY(describe_builtin(scene, keys, name, &request, &builtin, error));
    return trl_world_add_builtin_model(scene->world, &builtin, model, error);
}

static bool is_gathered(const builtin_list *list, const char *identity) {
    for (size_t k = 0; k < list->count; k++)
        if (strcmp(list->identities[k], identity) == 0)
            return true;
    return false;
}

/* Says whether the list has taken it, and with it `identity`. */
static bool gather_builtin(const model_loader *loader, const model_keys *keys,
                           const model_name *name, char *identity) {
    builtin_list *list = loader->gathered;
    size_t k = list->count;
    if (!name->is_builtin || k == MOST_GATHERED || is_gathered(list, identity))
        return false;
    model_request request = {0};
    trl_builtin_desc desc;
    if (read_request(loader->scene, keys, &request, NULL) != TRL_OK ||
        describe_builtin(loader->scene, keys, name, &request, &desc, NULL) != TRL_OK ||
        strlen(desc.name) >= BUILTIN_NAME_SIZE)
        return false;
    desc.name = memcpy(list->names[k], desc.name, strlen(desc.name) + 1);
    if (desc.switch_distances)
        desc.switch_distances = memcpy(list->switch_distances[k], request.switch_distances,
                                       sizeof request.switch_distances);
    list->descs[k] = desc;
    list->identities[k] = identity;
    list->count++;
    return true;
}

/* All that makes the model what it is, as text for the caller to free. NULL if out of memory. */
static char *identity_of(const model_keys *keys, const model_name *name) {
    double lod_levels = isnan(keys->lod_levels) ? ABSENT_LOD_LEVELS : keys->lod_levels;
    json_t *all =
        json_pack("[s i f s? f O? O? O? b f f f f]", name->text, (int)name->variant, keys->size,
                  keys->up, lod_levels, keys->switch_distances, keys->lods, keys->impostor,
                  keys->vertex_colours, turn_of(keys), keys->tint[0], keys->tint[1], keys->tint[2]);
    char *identity = all ? json_dumps(all, JSON_COMPACT) : NULL;
    json_decref(all);
    return identity;
}

static bool recall_model(const model_loader *loader, const char *identity, trl_model *model) {
    const json_t *handle = json_object_get(loader->loaded, identity);
    if (!handle)
        return false;
    *model = (trl_model){.index = (uint32_t)json_integer_value(json_array_get(handle, 0)),
                         .generation = (uint32_t)json_integer_value(json_array_get(handle, 1))};
    return true;
}

/* If this fails, the model is only made again. */
static void remember_model(const model_loader *loader, const char *identity, trl_model model) {
    json_t *handle = json_pack("[II]", (json_int_t)model.index, (json_int_t)model.generation);
    json_object_set_new(loader->loaded, identity, handle);
}

static trl_status load_model(const model_loader *loader, const model_keys *keys,
                             const model_name *name, trl_model *model, trl_error *error) {
    char *identity = identity_of(keys, name);
    if (!identity)
        return FAIL_MEMORY(error);
    trl_status status = TRL_OK;
    bool is_made = recall_model(loader, identity, model);
    if (!is_made && loader->gathered && gather_builtin(loader, keys, name, identity))
        return TRL_OK;
    if (!is_made && !loader->gathered) {
        status = make_model(loader->scene, keys, name, model, error);
        if (status == TRL_OK)
            remember_model(loader, identity, *model);
    }
    free(identity);
    return status;
}

void make_builtins_ahead(const model_loader *loader,
                         void (*name_models)(const model_loader *loader, json_t *entries),
                         json_t *entries) {
    builtin_list list = {0};
    model_loader gatherer = *loader;
    gatherer.gathered = &list;
    name_models(&gatherer, entries);
    trl_model models[MOST_GATHERED];
    trl_status status =
        trl_world_add_builtin_models(loader->scene->world, list.count, list.descs, models, NULL);
    for (size_t k = 0; k < list.count; k++) {
        if (status == TRL_OK)
            remember_model(loader, list.identities[k], models[k]);
        free(list.identities[k]);
    }
}

trl_status load_one_model(const model_loader *loader, const model_keys *keys, trl_model *model,
                          trl_error *error) {
    model_name name;
    TRY(read_name(keys->model, &name, error));
    return load_model(loader, keys, &name, model, error);
}

/* Appends the models that one name stands for. */
static trl_status add_variants(const model_loader *loader, const model_keys *keys, json_t *value,
                               trl_model *models, size_t *count, trl_error *error) {
    model_name name;
    TRY(read_name(value, &name, error));
    uint32_t variants = name.is_builtin && !name.has_variant ? TRL_BUILTIN_VARIANTS : 1;
    for (uint32_t k = 0; k < variants; k++) {
        if (*count == TRL_MAX_VARIANTS)
            return FAIL(error, TRL_ERROR_LIMIT, "\"model\" takes at most %d variants",
                        TRL_MAX_VARIANTS);
        TRY(load_model(loader, keys, &name, &models[*count], error));
        *count += 1;
        name.variant++;
    }
    return TRL_OK;
}

trl_status load_model_variants(const model_loader *loader, const model_keys *keys,
                               trl_model models[TRL_MAX_VARIANTS], size_t *count,
                               trl_error *error) {
    *count = 0;
    if (!json_is_array(keys->model))
        return add_variants(loader, keys, keys->model, models, count, error);
    for (size_t k = 0; k < json_array_size(keys->model); k++)
        TRY(add_variants(loader, keys, json_array_get(keys->model, k), models, count, error));
    return TRL_OK;
}
