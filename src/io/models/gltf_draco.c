/* Copying a primitive of KHR_draco_mesh_compression. */
#include "io/models/draco_shim.h"
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#define REASON_SIZE 128

typedef struct draco_primitive {
    const json_t *accessors; /* the primitive's "attributes" */
    const json_t *ids;       /* the extension's */
    draco_mesh *mesh;
    json_t *plain;
} draco_primitive;

/* Encoders merge and split vertices, so the mesh's count holds, and not the accessor's. */
static trl_status copy_attribute(gltf_copy *copy, const draco_primitive *primitive,
                                 const char *name, const char *name_in_file, trl_error *error) {
    if (!json_object_get(primitive->accessors, name_in_file))
        return TRL_OK;
    const json_t *accessor = gltf_follow(copy, primitive->accessors, name_in_file, "accessors");
    gltf_run run;
    if (!json_object_get(primitive->ids, name_in_file)) {
        TRY(gltf_read_accessor(copy, accessor, &run, error));
        if (run.count != draco_vertex_count(primitive->mesh))
            return FAIL(error, TRL_ERROR_FORMAT, "a mesh's %s does not match its Draco data",
                        name_in_file);
        return gltf_set_attribute(copy, run, primitive->plain, name, error);
    }
    TRY(gltf_new_run(copy, draco_vertex_count(primitive->mesh), gltf_components(accessor), &run,
                     error));
    uint32_t id = (uint32_t)gltf_size(primitive->ids, name_in_file);
    float *values = &copy->words.items[run.first_word].real;
    if (!run.components || !draco_read_attribute(primitive->mesh, id, run.components, values))
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh's Draco data lacks its %s", name_in_file);
    gltf_normalise(copy, accessor, run);
    return gltf_set_attribute(copy, run, primitive->plain, name, error);
}

static trl_status copy_indices(gltf_copy *copy, const draco_primitive *primitive,
                               trl_error *error) {
    size_t triangles = draco_triangle_count(primitive->mesh);
    size_t vertices = draco_vertex_count(primitive->mesh);
    if (!triangles)
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh's Draco data has no triangles");
    if (triangles > TRL_MAX_TRIANGLES || vertices > MAX_VERTICES)
        return FAIL(error, TRL_ERROR_LIMIT, "a mesh has more than the limit of %d triangles",
                    TRL_MAX_TRIANGLES);
    gltf_run run;
    TRY(gltf_new_run(copy, 3 * triangles, 1, &run, error));
    uint32_t *indices = &copy->words.items[run.first_word].index;
    draco_read_indices(primitive->mesh, indices);
    for (size_t k = 0; k < run.count; k++)
        if (indices[k] >= vertices)
            return FAIL(error, TRL_ERROR_FORMAT, "a mesh's Draco data is damaged");
    /* Draco gives separate triangles, even where the file's mode is a strip. */
    json_integer_set(json_object_get(primitive->plain, "mode"), GLTF_TRIANGLES);
    return gltf_plain_set_run(copy, run, primitive->plain, "indices", error);
}

static trl_status copy_decoded(gltf_copy *copy, const draco_primitive *primitive, json_t *names,
                               trl_error *error) {
    TRY(copy_indices(copy, primitive, error));
    const char *name;
    json_t *name_in_file;
    json_object_foreach(names, name, name_in_file) {
        TRY(copy_attribute(copy, primitive, name, json_string_value(name_in_file), error));
    }
    return TRL_OK;
}

trl_status gltf_copy_draco(gltf_copy *copy, const json_t *primitive, json_t *names, json_t *plain,
                           trl_error *error) {
    const json_t *compression = gltf_extension(primitive, "KHR_draco_mesh_compression");
    file_bytes encoded;
    TRY(gltf_view_bytes(copy, compression, &encoded, error));
    char why[REASON_SIZE];
    draco_primitive decoded = {.accessors = json_object_get(primitive, "attributes"),
                               .ids = json_object_get(compression, "attributes"),
                               .mesh = draco_decode(encoded.bytes, encoded.size, why, sizeof why),
                               .plain = plain};
    if (!decoded.mesh)
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh's Draco data cannot be decoded: %s", why);
    trl_status status = copy_decoded(copy, &decoded, names, error);
    draco_free(decoded.mesh);
    return status;
}
