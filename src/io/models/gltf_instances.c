/* Turning the instances of EXT_mesh_gpu_instancing, which Assimp ignores, into ordinary nodes. */
#include "io/models/gltf.h"

#define MAX_GPU_INSTANCES 100000

/* Adds a last node, as a child of `parent` with the same mesh. False on failure. */
static bool add_instance(json_t *nodes, const json_t *parent) {
    json_int_t index = (json_int_t)json_array_size(nodes);
    json_t *instance = json_pack("{sO}", "mesh", json_object_get(parent, "mesh"));
    return json_array_append_new(nodes, instance) == 0 &&
           json_array_append_new(json_object_get(parent, "children"), json_integer(index)) == 0;
}

/* False if a value is not finite, or on any other failure. */
static bool set_vector(json_t *node, const char *key, const float *values, size_t components) {
    json_t *list = json_array();
    if (json_object_set_new(node, key, list) != 0)
        return false;
    for (size_t c = 0; c < components; c++)
        if (json_array_append_new(list, json_real(values[c])) != 0)
            return false;
    return true;
}

/* Gives each instance its value from the accessor, under `key`. The instances' nodes start at
 * `first_node`, and are made as they are needed. */
static trl_status set_on_instances(gltf_copy *copy, const json_t *parent, size_t first_node,
                                   const json_t *accessor, const char *key, trl_error *error) {
    size_t count = gltf_size(accessor, "count");
    size_t earlier_instances = first_node - copy->own_node_count;
    if (earlier_instances + count > MAX_GPU_INSTANCES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has over the limit of %d instances; list them in a table instead",
                    MAX_GPU_INSTANCES);

    /* The values go into the JSON, so their place among the floats is given back. */
    size_t first_float = copy->floats.count;
    size_t components;
    TRY(gltf_read_vectors(copy, accessor, &components, error));
    copy->floats.count = first_float;

    json_t *nodes = json_object_get(copy->root, "nodes");
    for (size_t k = 0; k < count; k++) {
        bool has_node = first_node + k < json_array_size(nodes) || add_instance(nodes, parent);
        const float *values = copy->floats.items + first_float + k * components;
        if (!has_node ||
            !set_vector(json_array_get(nodes, first_node + k), key, values, components))
            return FAIL(error, TRL_ERROR_FORMAT, "an instance's %s is not a number", key);
    }
    return TRL_OK;
}

trl_status gltf_expand_instances(gltf_copy *copy, json_t *node, trl_error *error) {
    static const struct {
        const char *attribute, *node_key;
    } parts[] = {{"TRANSLATION", "translation"}, {"ROTATION", "rotation"}, {"SCALE", "scale"}};
    const json_t *attributes =
        json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!attributes || !json_object_get(node, "mesh"))
        return TRL_OK;
    bool has_children = json_is_array(json_object_get(node, "children"));
    if (!has_children && json_object_set_new(node, "children", json_array()) != 0)
        return FAIL_MEMORY(error);

    const json_t *nodes = json_object_get(copy->root, "nodes");
    size_t first_node = json_array_size(nodes);
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        if (!json_object_get(attributes, parts[k].attribute))
            continue;
        const json_t *accessor = gltf_follow(copy, attributes, parts[k].attribute, "accessors");
        TRY(set_on_instances(copy, node, first_node, accessor, parts[k].node_key, error));
    }
    if (json_array_size(nodes) > first_node)
        json_object_del(node, "mesh");
    json_object_del(node, "extensions");
    return TRL_OK;
}
