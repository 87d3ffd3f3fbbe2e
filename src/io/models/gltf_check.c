/* What is refused before a glTF file is copied, since it cannot be read or would fill the memory.
 */
#include "io/common/text.h"
#include "io/models/gltf.h"

#include <string.h>

#define NO_PARENT SIZE_MAX

/* Each is read, or is of something that is ignored in every file. */
#define KNOWN_EXTENSIONS                                                                           \
    "EXT_mesh_gpu_instancing EXT_meshopt_compression EXT_texture_webp KHR_animation_pointer "      \
    "KHR_draco_mesh_compression KHR_lights_punctual KHR_materials_emissive_strength "              \
    "KHR_materials_pbrSpecularGlossiness KHR_materials_unlit KHR_materials_variants "              \
    "KHR_mesh_quantization KHR_meshopt_compression KHR_node_visibility KHR_texture_transform "     \
    "KHR_xmp_json_ld MSFT_lod"

#define HIGHLIGHT_EXTENSIONS                                                                       \
    "KHR_materials_anisotropy KHR_materials_clearcoat KHR_materials_ior "                          \
    "KHR_materials_iridescence KHR_materials_sheen KHR_materials_specular"

static trl_status check_version(const json_t *root, trl_error *error) {
    if (starts_with(gltf_text(json_object_get(root, "asset"), "version"), "1"))
        return FAIL(error, TRL_ERROR_FORMAT, "it is glTF 1; convert it to glTF 2");
    return TRL_OK;
}

static trl_status check_extension(const gltf_copy *copy, const char *name, trl_error *error) {
    if (is_word_of(KNOWN_EXTENSIONS, name, strlen(name)))
        return TRL_OK;
    if (is_word_of(HIGHLIGHT_EXTENSIONS, name, strlen(name))) {
        host_log(copy->host, TRL_LOG_WARNING,
                 "%s: it requires the extension %s, which is not drawn, so its highlights differ",
                 copy->name, name);
        return TRL_OK;
    }
    const char *advice =
        strstr(name, "_texture_") ? "with PNG, JPEG or WebP textures" : "without that";
    return FAIL(error, TRL_ERROR_FORMAT,
                "it requires the extension %.125s which is not supported; export it %s", name,
                advice);
}

static trl_status check_extensions(const gltf_copy *copy, trl_error *error) {
    const json_t *required = json_object_get(copy->root, "extensionsRequired");
    for (size_t k = 0; k < json_array_size(required); k++) {
        const char *name = json_string_value(json_array_get(required, k));
        TRY(check_extension(copy, name ? name : "?", error));
    }
    return TRL_OK;
}

static trl_status check_counts(const json_t *root, trl_error *error) {
    const json_t *accessors = json_object_get(root, "accessors");
    for (size_t k = 0; k < json_array_size(accessors); k++) {
        double count = json_number_value(json_object_get(json_array_get(accessors, k), "count"));
        if (count > 3.0 * TRL_MAX_TRIANGLES)
            return FAIL(error, TRL_ERROR_LIMIT,
                        "accessor %zu has %.0f elements, more than the limit of %d triangles needs",
                        k, count, TRL_MAX_TRIANGLES);
    }
    return TRL_OK;
}

/* A node that was shared would be copied, which can double the model at every level. */
static trl_status find_parents(const json_t *nodes, size_t *parents, trl_error *error) {
    size_t count = json_array_size(nodes);
    for (size_t node = 0; node < count; node++)
        parents[node] = NO_PARENT;
    for (size_t node = 0; node < count; node++) {
        const json_t *children = json_object_get(json_array_get(nodes, node), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            size_t child = (size_t)json_integer_value(json_array_get(children, k));
            if (child >= count || parents[child] != NO_PARENT)
                return FAIL(error, TRL_ERROR_FORMAT,
                            "node %zu has a child that is not there, or that has another parent",
                            node);
            parents[child] = node;
        }
    }
    return TRL_OK;
}

static trl_status check_depths(const size_t *parents, size_t count, trl_error *error) {
    for (size_t node = 0; node < count; node++) {
        size_t depth = 0;
        for (size_t above = node; above != NO_PARENT; above = parents[above]) {
            depth++;
            if (depth > count)
                return FAIL(error, TRL_ERROR_FORMAT,
                            "its nodes are recursive: one is inside itself");
        }
        if (depth > MAX_NODE_DEPTH)
            return FAIL(error, TRL_ERROR_LIMIT, "its nodes nest more than %d deep", MAX_NODE_DEPTH);
    }
    return TRL_OK;
}

static trl_status check_tree(const trl_host *host, const json_t *nodes, trl_error *error) {
    size_t count = json_array_size(nodes);
    size_t *parents = NEW(host, size_t, count);
    if (!parents)
        return FAIL_MEMORY(error);
    trl_status status = find_parents(nodes, parents, error);
    if (status == TRL_OK)
        status = check_depths(parents, count, error);
    host_free(host, parents);
    return status;
}

trl_status gltf_check(const gltf_copy *copy, trl_error *error) {
    TRY(check_version(copy->root, error));
    TRY(check_extensions(copy, error));
    TRY(check_counts(copy->root, error));
    return check_tree(copy->host, json_object_get(copy->root, "nodes"), error);
}
