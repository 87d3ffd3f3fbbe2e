/* Reading a model and its authored LODs, step by step. */
#include "io/models/model.h"

#include "io/common/context.h"

#include <string.h>

#define MAX_SIZE 1e7 /* metres */

/* A model is flat if its height is under this fraction of its radius. */
#define FLAT_TOLERANCE 1e-6

static trl_status check_desc(const trl_model_file_desc *desc, trl_error *error) {
    if (desc->up && (strlen(desc->up) != 1 || !strchr("xyzXYZ", desc->up[0])))
        return FAIL(error, TRL_ERROR_ARGUMENT, "up is \"%s\"; it must be x, y or z", desc->up);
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

/* Notes where this LOD ends in each part. */
static trl_status end_lod(model_file *model, size_t lod, trl_error *error) {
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

static trl_status import_lod(model_file *model, model_file *level, const char *up, size_t lod,
                             trl_error *error) {
    TRY(model_import(level, error));
    if (lod == 0)
        TRY(make_parts(model, error));
    if (level->scene->mRootNode)
        TRY(model_flatten(model, level, up, error));
    return end_lod(model, lod, error);
}

/* For LOD 0, `level` is the model itself. */
static trl_status add_lod(model_file *model, model_file *level, const char *up, size_t lod,
                          trl_error *error) {
    TRY(file_check(level->name, error));
    return under_name(import_lod(model, level, up, lod, error), level->name, error);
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
    model->bounds = box_empty();
    TRY(check_desc(desc, error));
    TRY(add_lod(model, model, desc->up, 0, error));
    model_warn_of_unused(model);
    for (size_t k = 0; k < desc->lod_file_count; k++) {
        model_file level = {.host = model->host, .name = desc->lod_files[k]};
        trl_status status = add_lod(model, &level, desc->up, k + 1, error);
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
}
