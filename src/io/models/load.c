/* Handing a model file to a world. */
#include "io/models/model.h"

/* What a trl_part_desc points to. */
typedef struct part_geometry {
    trl_mesh_desc mesh;
    trl_authored_lod lods[TRL_MAX_LOD_LEVELS];
} part_geometry;

static trl_part_desc describe_part(const model_part *part, const trl_model_file_desc *file,
                                   part_geometry *geometry) {
    for (size_t k = 0; k < file->lod_file_count; k++)
        geometry->lods[k] = (trl_authored_lod){
            .indices = part->indices.items + part->lod_ends[k],
            .index_count = part->lod_ends[k + 1] - part->lod_ends[k],
            .switch_distance = file->switch_distances ? file->switch_distances[k] : 0};
    geometry->mesh = (trl_mesh_desc){.struct_size = sizeof(trl_mesh_desc),
                                     .positions = (const float(*)[3])part->positions.items,
                                     .normals = (const float(*)[3])part->normals.items,
                                     .uvs = (const float(*)[2])part->uvs.items,
                                     .colours = (const float(*)[4])part->colours.items,
                                     .vertex_count = part->positions.count / 3,
                                     .indices = part->indices.items,
                                     .index_count = part->lod_ends[0],
                                     .lod_levels = file->lod_levels,
                                     .switch_distances = file->switch_distances,
                                     .lods = geometry->lods,
                                     .lod_count = file->lod_file_count};
    return (trl_part_desc){.struct_size = sizeof(trl_part_desc),
                           .mesh = &geometry->mesh,
                           .material = part->material,
                           .albedo = part->albedo,
                           .normal_map = part->normal_map,
                           .surface_map = part->surface_map};
}

/* Leaves out the parts that have no triangles, and gives how many are left. */
static size_t describe_parts(const model_file *model, const trl_model_file_desc *file,
                             trl_part_desc *parts, part_geometry *geometries) {
    size_t count = 0;
    for (size_t k = 0; k < model->parts.count; k++) {
        const model_part *part = &model->parts.items[k];
        if (!part->lod_ends[0])
            continue;
        parts[count] = describe_part(part, file, &geometries[count]);
        count++;
    }
    return count;
}

static trl_status add_to_world(trl_world *world, const model_file *model,
                               const trl_model_file_desc *file, trl_model *added,
                               trl_error *error) {
    trl_part_desc *parts = NEW(model->host, trl_part_desc, model->parts.count);
    part_geometry *geometries = NEW(model->host, part_geometry, model->parts.count);
    trl_status status;
    if (parts && geometries) {
        trl_model_desc desc = {.struct_size = sizeof desc,
                               .name = file->file,
                               .parts = parts,
                               .part_count = describe_parts(model, file, parts, geometries),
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
