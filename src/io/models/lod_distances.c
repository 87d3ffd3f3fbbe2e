/* Switch distances for the LODs inside a model file. A surface can move from one material to
 * another between them, so all parts must switch together, and they are measured as one mesh. */
#include "io/models/model.h"

/* A change of material is no error of shape, so it waits until the model is this small. */
#define PIXELS_AT_NEW_MATERIAL 32

typedef struct merged_mesh {
    ARRAY(float) positions;
    ARRAY(uint32_t) indices[TRL_MAX_LOD_LEVELS];
} merged_mesh;

static size_t lod_start(const model_part *part, size_t lod) {
    return lod ? part->lod_ends[lod - 1] : 0;
}

static bool merge_part(const model_file *model, const model_part *part, merged_mesh *merged) {
    uint32_t first_vertex = (uint32_t)(merged->positions.count / 3);
    for (size_t k = 0; k < part->positions.count; k++)
        if (!ARRAY_PUSH(model->host, &merged->positions, part->positions.items[k]))
            return false;
    for (size_t lod = 0; lod < model->lod_count; lod++)
        for (size_t k = lod_start(part, lod); k < part->lod_ends[lod]; k++)
            if (!ARRAY_PUSH(model->host, &merged->indices[lod],
                            first_vertex + part->indices.items[k]))
                return false;
    return true;
}

static trl_status measure(const model_file *model, merged_mesh *merged, trl_mesh_pool *pool,
                          trl_instanced_cluster *measured, trl_error *error) {
    for (size_t k = 0; k < model->parts.count; k++)
        if (!merge_part(model, &model->parts.items[k], merged))
            return FAIL_MEMORY(error);
    trl_authored_lod lods[TRL_MAX_LOD_LEVELS];
    for (size_t lod = 1; lod < model->lod_count; lod++)
        lods[lod - 1] = (trl_authored_lod){.indices = merged->indices[lod].items,
                                           .index_count = merged->indices[lod].count};
    trl_mesh_desc desc = {.struct_size = sizeof desc,
                          .positions = (const float(*)[3])merged->positions.items,
                          .vertex_count = merged->positions.count / 3,
                          .indices = merged->indices[0].items,
                          .index_count = merged->indices[0].count,
                          .lods = lods,
                          .lod_count = model->lod_count - 1};
    trl_mesh mesh;
    TRY(trl_mesh_pool_append(pool, &desc, &mesh, error));
    return trl_mesh_pool_describe(pool, mesh, measured, error);
}

static bool brings_material(const model_file *model, size_t lod) {
    for (size_t k = 0; k < model->parts.count; k++) {
        const model_part *part = &model->parts.items[k];
        if (!lod_start(part, lod) && part->lod_ends[lod])
            return true;
    }
    return false;
}

static void choose_distances(const model_file *model, const trl_instanced_cluster *measured,
                             float *switch_distances) {
    double size = distance(vector_of_floats(measured->local_bb_min),
                           vector_of_floats(measured->local_bb_max));
    /* A distance of 0 would ask for each part to be measured alone. */
    double chosen = size;
    for (size_t lod = 1; lod < model->lod_count; lod++) {
        chosen = greater(chosen, measured->lod_alternates[lod - 1].switch_distance);
        if (brings_material(model, lod))
            chosen = greater(chosen, size * TRL_LOD_FOCAL_LENGTH / PIXELS_AT_NEW_MATERIAL);
        switch_distances[lod - 1] = (float)chosen;
    }
}

trl_status model_measure_lods(const model_file *model, float *switch_distances, trl_error *error) {
    trl_host host = *model->host;
    host.struct_size = sizeof host;
    trl_mesh_pool *pool;
    TRY(trl_mesh_pool_create(&host, &pool, error));
    merged_mesh merged = {0};
    trl_instanced_cluster measured = {0};
    trl_status status = measure(model, &merged, pool, &measured, error);
    if (status == TRL_OK)
        choose_distances(model, &measured, switch_distances);
    trl_mesh_pool_destroy(pool);
    ARRAY_FREE(model->host, &merged.positions);
    for (size_t lod = 0; lod < model->lod_count; lod++)
        ARRAY_FREE(model->host, &merged.indices[lod]);
    return status;
}
