/* What is refused before Assimp sees it, since it would misread it, crash or fill the memory. */
#include "io/models/model.h"

#include <string.h>

#define NO_PARENT SIZE_MAX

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

/* A node that is shared is copied, which can double the model at every level. */
static trl_status check_tree(const json_t *nodes, size_t *parents, trl_error *error) {
    size_t count = json_array_size(nodes);
    for (size_t k = 0; k < count; k++)
        parents[k] = NO_PARENT;
    for (size_t k = 0; k < count; k++) {
        const json_t *children = json_object_get(json_array_get(nodes, k), "children");
        for (size_t c = 0; c < json_array_size(children); c++) {
            size_t child = (size_t)json_integer_value(json_array_get(children, c));
            if (child >= count || parents[child] != NO_PARENT)
                return FAIL(error, TRL_ERROR_FORMAT,
                            "node %zu has a child that is not there, or that has another parent",
                            k);
            parents[child] = k;
        }
    }
    for (size_t k = 0; k < count; k++) {
        size_t depth = 0;
        for (size_t above = k; above != NO_PARENT; above = parents[above])
            if (++depth > count)
                return FAIL(error, TRL_ERROR_FORMAT,
                            "its nodes are recursive: one is inside itself");
        if (depth > MAX_NODE_DEPTH)
            return FAIL(error, TRL_ERROR_LIMIT, "its nodes nest more than %d deep", MAX_NODE_DEPTH);
    }
    return TRL_OK;
}

static trl_status check_extensions(const json_t *root, trl_error *error) {
    static const char *const known =
        " EXT_mesh_gpu_instancing KHR_mesh_quantization KHR_texture_transform KHR_materials_unlit "
        "KHR_materials_pbrSpecularGlossiness KHR_lights_punctual ";
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t k = 0; k < json_array_size(required); k++) {
        const char *name = json_string_value(json_array_get(required, k));
        char word[128];
        snprintf(word, sizeof word, " %s ", name ? name : "?");
        if (!strstr(known, word))
            return FAIL(error, TRL_ERROR_FORMAT,
                        "it requires the extension%swhich is not supported; export it without that",
                        word);
    }
    return TRL_OK;
}

trl_status gltf_check(const trl_host *host, const json_t *root, trl_error *error) {
    TRY(check_extensions(root, error));
    TRY(check_counts(root, error));
    const json_t *nodes = json_object_get(root, "nodes");
    size_t *parents = NEW_RAW(host, size_t, json_array_size(nodes));
    trl_status status = parents ? check_tree(nodes, parents, error) : FAIL_MEMORY(error);
    host_free(host, parents);
    return status;
}
