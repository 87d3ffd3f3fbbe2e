/* Reading a model and its authored LODs, step by step. */
#include "io/models/model.h"

#include "io/common/context.h"
#include "io/models/nodes.h"

#include <float.h>
#include <string.h>

#define MAX_SIZE 1e7 /* metres */

/* A model is flat if its height is under this fraction of its radius. */
#define FLAT_TOLERANCE 1e-6

/* Rounding to floats shows once it is this fraction of a model's radius, or this many metres. */
#define MAX_ROUNDING_FRACTION 1e-3
#define MAX_ROUNDING 0.05

static trl_status check_desc(const trl_model_file_desc *desc, trl_error *error) {
    if (desc->up && (strlen(desc->up) != 1 || !strchr("xyzXYZ", desc->up[0])))
        return FAIL(error, TRL_ERROR_ARGUMENT, "up is \"%s\"; it must be x, y or z", desc->up);
    if (!(fabs(desc->turn) <= 360))
        return FAIL(error, TRL_ERROR_ARGUMENT, "turn must be from -360 to 360 degrees");
    if (!(desc->size >= 0 && desc->size < MAX_SIZE))
        return FAIL(error, TRL_ERROR_ARGUMENT, "size must be from 0 to 10,000 km");
    if (desc->lod_file_count >= TRL_MAX_LOD_LEVELS)
        return FAIL(error, TRL_ERROR_LIMIT, "a model has at most %d LODs", TRL_MAX_LOD_LEVELS);
    return TRL_OK;
}

static trl_status make_parts(model_file *model, trl_error *error) {
    while (model->parts.count < model->scene->mNumMaterials)
        if (!ARRAY_PUSH(model->host, &model->parts, (model_part){0}))
            return FAIL_MEMORY(error);
    return TRL_OK;
}

/* Notes where the LOD that has just been added ends in each part. */
static trl_status end_lod(model_file *model, trl_error *error) {
    size_t lod = model->lod_count++;
    bool has_triangles = false;
    for (size_t k = 0; k < model->parts.count; k++) {
        model_part *part = &model->parts.items[k];
        size_t start = lod ? part->lod_ends[lod - 1] : 0;
        part->lod_ends[lod] = part->indices.count;
        has_triangles |= part->indices.count > start;
    }
    if (!has_triangles)
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    return TRL_OK;
}

/* How many of the LODs inside a file are wanted. Files of LODs take their place. */
static size_t most_own_lods(const trl_model_file_desc *desc) {
    if (desc->lod_file_count)
        return 1;
    return (size_t)clamp(desc->lod_levels, 1, TRL_MAX_LOD_LEVELS);
}

static const char *node_named_for(const placement_list *placed, size_t lod) {
    for (size_t k = 0; k < placed->count; k++) {
        const placement *place = &placed->items[k];
        if (place->first_lod == lod && place->has_lod_number && !place->family.group)
            return place->name;
    }
    return NULL;
}

static trl_status import_lods(model_file *model, model_file *level, const trl_model_file_desc *desc,
                              placement_list *placed, trl_error *error) {
    TRY(model_import(level, error));
    if (level == model)
        TRY(make_parts(model, error));
    affine root = model_root_transform(level, desc);
    TRY(model_place_meshes(level, &root, placed, error));
    size_t lod_count;
    TRY(assign_lods(level, placed, &lod_count, error));
    for (size_t lod = 0; lod < MIN(lod_count, most_own_lods(desc)); lod++) {
        level->lod_nodes[lod] = node_named_for(placed, lod);
        TRY(model_flatten(model, level, placed, lod, error));
        TRY(end_lod(model, error));
    }
    return TRL_OK;
}

/* `level` is the model itself, or the file of one of its authored LODs. */
static trl_status add_file(model_file *model, model_file *level, const trl_model_file_desc *desc,
                           trl_error *error) {
    TRY(file_check(level->name, error));
    placement_list placed = {0};
    trl_status status = import_lods(model, level, desc, &placed, error);
    ARRAY_FREE(model->host, &placed);
    return under_name(status, level->name, error);
}

static void note_assumed_axes(const model_file *model, const trl_model_file_desc *desc) {
    if (model->format != MODEL_PLY && model->format != MODEL_STL)
        return;
    if (!desc->up)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: its format has no up axis, so %c is assumed; \"up\" changes that",
                 model->name, model->up);
    if (desc->size == 0)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: its format has no unit, so metres are assumed, and it is %.4g m high; "
                 "\"size\" changes that",
                 model->name, model->bounds.high.z - model->bounds.low.z);
}

static void warn_if_far_from_origin(const model_file *model) {
    double away = length(box_centre(&model->bounds));
    double radius = box_radius(&model->bounds);
    double rounding = away * FLT_EPSILON;
    bool would_gain = away > 2 * radius;
    if (would_gain && rounding > lesser(MAX_ROUNDING_FRACTION * radius, MAX_ROUNDING))
        host_log(model->host, TRL_LOG_WARNING,
                 "%s: it lies %.0f m from its own origin, where its vertices are rounded to about "
                 "%.1g m; move it to the origin, and place it by its instances",
                 model->name, away, rounding);
}

static trl_status scale_to_height(model_file *model, double wanted, trl_error *error) {
    double height = model->bounds.high.z - model->bounds.low.z;
    if (!(height > FLAT_TOLERANCE * box_radius(&model->bounds)))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "%s: it is flat, so it cannot be given a size; is its up axis right?",
                    model->name);
    float factor = (float)(wanted / height);
    for (size_t p = 0; p < model->parts.count; p++) {
        model_part *part = &model->parts.items[p];
        for (size_t k = 0; k < part->positions.count; k++)
            part->positions.items[k] *= factor;
    }
    return TRL_OK;
}

trl_status model_file_read(model_file *model, const trl_model_file_desc *desc, trl_error *error) {
    model->name = desc->file;
    model->without_vertex_colours = desc->without_vertex_colours;
    model->bounds = box_empty();
    TRY(check_desc(desc, error));
    TRY(add_file(model, model, desc, error));
    note_assumed_axes(model, desc);
    warn_if_far_from_origin(model);
    model_warn_of_unused(model);
    for (size_t k = 0; k < desc->lod_file_count; k++) {
        model_file level = {.host = model->host, .name = desc->lod_files[k]};
        trl_status status = add_file(model, &level, desc, error);
        model_file_free(&level);
        TRY(status);
    }
    return desc->size > 0 ? scale_to_height(model, desc->size, error) : TRL_OK;
}

static void free_part(const trl_host *host, const model_part *part) {
    host_free(host, part->positions.items);
    host_free(host, part->normals.items);
    host_free(host, part->uvs.items);
    host_free(host, part->colours.items);
    host_free(host, part->indices.items);
    host_free(host, part->albedo.pixels);
    host_free(host, part->normal_map.pixels);
    host_free(host, part->surface_map.pixels);
}

void model_file_free(model_file *model) {
    for (size_t k = 0; k < model->parts.count; k++)
        free_part(model->host, &model->parts.items[k]);
    ARRAY_FREE(model->host, &model->parts);
    if (model->scene)
        assimp.aiReleaseImport(model->scene);
    gltf_free(&model->gltf);
    mended_file_free(model->host, &model->mended);
}
