/* Copying the triangles of glTF's meshes, with only the attributes that are drawn. */
#include "io/models/gltf.h"
#include "io/models/gltf_format.h"

#include <string.h>

#define RGB 3
#define RGBA 4

/* Assimp would give colours that have no alpha an alpha of 0. */
static trl_status add_alpha(gltf_copy *copy, gltf_run *colours, trl_error *error) {
    gltf_run more;
    TRY(gltf_new_run(copy, colours->count, RGBA - RGB, &more, error));
    gltf_word *words = copy->words.items + colours->first_word;
    for (size_t left = colours->count; left > 0; left--) {
        gltf_word *to = words + RGBA * (left - 1);
        memmove(to, words + RGB * (left - 1), RGB * sizeof *to);
        to[RGB].real = 1;
    }
    colours->components = RGBA;
    return TRL_OK;
}

static size_t components_needed(const char *attribute) {
    if (strcmp(attribute, "COLOR_0") == 0)
        return RGBA;
    return strcmp(attribute, "TEXCOORD_0") == 0 ? 2 : 3;
}

trl_status gltf_set_attribute(gltf_copy *copy, gltf_run run, json_t *plain_primitive,
                              const char *name, trl_error *error) {
    size_t needed = components_needed(name);
    if (needed == RGBA && run.components == RGB)
        TRY(add_alpha(copy, &run, error));
    /* Some exporters give texture coordinates a third number, which Assimp has room for. */
    bool has_spare = needed == 2 && run.components == 3;
    if (run.components != needed && !has_spare)
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh's %s has a type that glTF does not allow",
                    name);
    return gltf_plain_set_run(copy, run, json_object_get(plain_primitive, "attributes"), name,
                              error);
}

static trl_status copy_attribute(gltf_copy *copy, const json_t *accessor, json_t *plain,
                                 const char *name, trl_error *error) {
    json_t *attributes = json_object_get(plain, "attributes");
    if (gltf_plain_recall(copy, accessor, attributes, name))
        return TRL_OK;
    gltf_run run;
    TRY(gltf_read_accessor(copy, accessor, &run, error));
    TRY(gltf_set_attribute(copy, run, plain, name, error));
    gltf_plain_remember(copy, accessor, attributes, name);
    return TRL_OK;
}

/* Assimp drops the triangles that name a vertex which is not there, and says nothing. */
static trl_status copy_indices(gltf_copy *copy, const json_t *accessor, size_t vertex_count,
                               json_t *plain, trl_error *error) {
    gltf_run run;
    TRY(gltf_read_accessor(copy, accessor, &run, error));
    if (run.components != 1)
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh's indices are not scalars");
    const gltf_word *words = copy->words.items + run.first_word;
    for (size_t k = 0; k < run.count; k++)
        if (words[k].index >= vertex_count)
            return FAIL(error, TRL_ERROR_FORMAT, "a mesh of %zu vertices has the index %u",
                        vertex_count, words[k].index);
    return gltf_plain_set_run(copy, run, plain, "indices", error);
}

static const json_t *positions_of(const gltf_copy *copy, const json_t *primitive) {
    return gltf_follow(copy, json_object_get(primitive, "attributes"), "POSITION", "accessors");
}

static trl_status copy_uncompressed(gltf_copy *copy, const json_t *primitive, json_t *names,
                                    json_t *plain, trl_error *error) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    const char *name;
    json_t *name_in_file;
    json_object_foreach(names, name, name_in_file) {
        const json_t *index = json_object_get(attributes, json_string_value(name_in_file));
        if (index)
            TRY(copy_attribute(copy, gltf_item(copy, "accessors", index), plain, name, error));
    }
    if (!json_object_get(primitive, "indices"))
        return TRL_OK;
    return copy_indices(copy, gltf_follow(copy, primitive, "indices", "accessors"),
                        gltf_size(positions_of(copy, primitive), "count"), plain, error);
}

static trl_status copy_geometry(gltf_copy *copy, const json_t *primitive, json_t *plain,
                                trl_error *error) {
    const json_t *material = gltf_follow(copy, primitive, "material", "materials");
    json_t *uv_name = json_sprintf("TEXCOORD_%u", (unsigned)gltf_uv_set(gltf_first_map(material)));
    json_t *names = json_pack("{ss ss ss so}", "POSITION", "POSITION", "NORMAL", "NORMAL",
                              "COLOR_0", "COLOR_0", "TEXCOORD_0", uv_name);
    if (!names)
        return FAIL_MEMORY(error);
    trl_status status = gltf_extension(primitive, "KHR_draco_mesh_compression")
                            ? gltf_copy_draco(copy, primitive, names, plain, error)
                            : copy_uncompressed(copy, primitive, names, plain, error);
    json_decref(names);
    return status;
}

static size_t mode_of(const json_t *primitive) {
    return json_object_get(primitive, "mode") ? gltf_size(primitive, "mode") : GLTF_TRIANGLES;
}

/* An accessor that is named but not there counts, so that it is refused when it is read. */
static bool has_triangles(const gltf_copy *copy, const json_t *primitive) {
    size_t mode = mode_of(primitive);
    if (mode < GLTF_TRIANGLES || mode > GLTF_TRIANGLE_FAN)
        return false;
    if (!json_object_get(json_object_get(primitive, "attributes"), "POSITION"))
        return false;
    const json_t *corners = json_object_get(primitive, "indices")
                                ? gltf_follow(copy, primitive, "indices", "accessors")
                                : positions_of(copy, primitive);
    return !json_object_get(corners, "count") || gltf_size(corners, "count") >= 3;
}

static trl_status copy_primitive(gltf_copy *copy, const json_t *primitive, json_t *primitives,
                                 trl_error *error) {
    if (!has_triangles(copy, primitive))
        return TRL_OK;
    if (json_object_get(primitive, "targets"))
        copy->has_morphs = true;
    json_t *material = json_object_get(primitive, "material");
    if (json_is_null(material))
        material = NULL;
    if (material && !gltf_item(copy, "materials", material))
        return FAIL(error, TRL_ERROR_FORMAT, "a mesh names a material that is not there");
    json_t *plain = json_pack("{s{} si sO*}", "attributes", "mode", (int)mode_of(primitive),
                              "material", material);
    if (json_array_append_new(primitives, plain) != 0)
        return FAIL_MEMORY(error);
    return copy_geometry(copy, primitive, plain, error);
}

static trl_status copy_primitives(gltf_copy *copy, const json_t *mesh, json_t *plain_primitives,
                                  trl_error *error) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    for (size_t k = 0; k < json_array_size(primitives); k++)
        TRY(copy_primitive(copy, json_array_get(primitives, k), plain_primitives, error));
    return TRL_OK;
}

trl_status gltf_copy_mesh(gltf_copy *copy, const json_t *mesh, json_t *plain_node,
                          trl_error *error) {
    if (gltf_plain_recall(copy, mesh, plain_node, "mesh"))
        return TRL_OK;
    json_t *primitives = json_array();
    if (!primitives)
        return FAIL_MEMORY(error);
    trl_status status = copy_primitives(copy, mesh, primitives, error);
    if (status == TRL_OK && json_array_size(primitives)) {
        json_t *plain = json_pack("{sO}", "primitives", primitives);
        status = gltf_plain_set(copy, "meshes", plain, plain_node, "mesh", error);
        gltf_plain_remember(copy, mesh, plain_node, "mesh");
    }
    json_decref(primitives);
    return status;
}
