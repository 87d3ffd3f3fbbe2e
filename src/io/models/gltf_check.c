/* What is refused before Assimp sees it, since it would misread it, crash or fill the memory. */
#include "io/common/text.h"
#include "io/models/gltf.h"

#include <string.h>

#define NO_PARENT SIZE_MAX
#define KNOWN_EXTENSIONS                                                                           \
    "EXT_mesh_gpu_instancing KHR_mesh_quantization KHR_texture_transform KHR_materials_unlit "     \
    "KHR_materials_pbrSpecularGlossiness KHR_lights_punctual"

static trl_status check_extensions(const json_t *root, trl_error *error) {
    const json_t *required = json_object_get(root, "extensionsRequired");
    for (size_t k = 0; k < json_array_size(required); k++) {
        const char *name = json_string_value(json_array_get(required, k));
        if (!name || !is_word_of(KNOWN_EXTENSIONS, name, strlen(name)))
            return FAIL(error, TRL_ERROR_FORMAT,
                        "it requires the extension %.125s which is not supported; export it "
                        "without that",
                        name ? name : "?");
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

/* Assimp copies a node that is shared, which can double the model at every level. */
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

trl_status gltf_check(const trl_host *host, const json_t *root, trl_error *error) {
    TRY(check_extensions(root, error));
    TRY(check_counts(root, error));
    return check_tree(host, json_object_get(root, "nodes"), error);
}
