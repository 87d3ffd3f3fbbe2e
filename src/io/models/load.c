/* Handing a model file to a world. */
#include "io/common/context.h"
#include "io/models/model.h"

/* What a trl_part_desc points to. */
typedef struct part_geometry {
    trl_mesh_desc mesh;
    trl_authored_lod lods[TRL_MAX_LOD_LEVELS];
} part_geometry;

/* `distances` is NULL if each part's are to be measured. */
static trl_part_desc describe_part(const model_part *part, size_t later_lods,
                                   const float *distances, const trl_model_file_desc *file,
                                   part_geometry *geometry) {
    /* A mesh may not be empty, so a triangle with no area stands for nothing. */
    static const uint32_t nothing[3] = {0, 0, 0};
    bool comes_later = part_comes_later(part);
    for (size_t k = 0; k < later_lods; k++)
        geometry->lods[k] =
            (trl_authored_lod){.indices = part->indices.items + part->lod_ends[k],
                               .index_count = part->lod_ends[k + 1] - part->lod_ends[k],
                               .switch_distance = distances ? distances[k] : 0};
    geometry->mesh =
        (trl_mesh_desc){.struct_size = sizeof(trl_mesh_desc),
                        .positions = (const float(*)[3])part->positions.items,
                        .normals = (const float(*)[3])part->normals.items,
                        .uvs = (const float(*)[2])part->uvs.items,
                        .colours = (const float(*)[4])part->colours.items,
                        .vertex_count = part->positions.count / 3,
                        .indices = comes_later ? nothing : part->indices.items,
                        .index_count = comes_later ? COUNT_OF(nothing) : part->lod_ends[0],
                        .lod_levels = file->lod_levels,
                        .switch_distances = file->switch_distances,
                        .lods = geometry->lods,
                        .lod_count = later_lods};
    return (trl_part_desc){.struct_size = sizeof(trl_part_desc),
                           .mesh = &geometry->mesh,
                           .material = part->material,
                           .albedo = part->albedo,
                           .normal_map = part->normal_map,
                           .surface_map = part->surface_map};
}

/* Leaves out the parts that have no triangles, and gives how many are left. */
static size_t describe_parts(const model_file *model, const trl_model_file_desc *file,
                             const float *distances, trl_part_desc *parts,
                             part_geometry *geometries) {
    size_t count = 0;
    for (size_t k = 0; k < model->parts.count; k++) {
        const model_part *part = &model->parts.items[k];
        if (!part->indices.count)
            continue;
        parts[count] =
            describe_part(part, model->lod_count - 1, distances, file, &geometries[count]);
        count++;
    }
    return count;
}

static trl_status add_to_world(trl_world *world, const model_file *model,
                               const trl_model_file_desc *file, trl_model *added,
                               trl_error *error) {
    const float *distances = file->switch_distances;
    float measured[TRL_MAX_LOD_LEVELS];
    if (!distances && model->lod_count > 1 && !file->lod_file_count) {
        TRY(under_name(model_measure_lods(model, measured, error), file->file, error));
        distances = measured;
    }
    trl_part_desc *parts = NEW(model->host, trl_part_desc, model->parts.count);
    part_geometry *geometries = NEW(model->host, part_geometry, model->parts.count);
    trl_status status;
    if (parts && geometries) {
        trl_model_desc desc = {.struct_size = sizeof desc,
                               .name = file->file,
                               .parts = parts,
                               .part_count =
                                   describe_parts(model, file, distances, parts, geometries),
                               .impostor_distance = file->impostor_distance};
        status = trl_world_add_model(world, &desc, added, error);
    } else {
        status = FAIL_MEMORY(error);
    }
    host_free(model->host, parts);
    host_free(model->host, geometries);
    return status;
}

trl_status trl_world_load_model(trl_world *world, const trl_model_file_desc *given,
                                trl_model *added, trl_error *error) {
    trl_model_file_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_model_file_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    model_file model = {.host = &host};
    trl_status status = model_file_read(&model, &desc, error);
    if (status == TRL_OK)
        status = add_to_world(world, &model, &desc, added, error);
    model_file_free(&model);
    return status;
}
