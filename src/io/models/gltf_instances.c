/* Turning the instances of EXT_mesh_gpu_instancing, which Assimp ignores, into ordinary nodes. */
#include "io/models/gltf.h"

#define MAX_GPU_INSTANCES 100000

/* One of the things that each instance may have of its own. */
typedef struct instance_attribute {
    const char *name, *node_key;
    size_t components;
} instance_attribute;

static trl_status add_instance(gltf_copy *copy, const json_t *parent, trl_error *error) {
    copy->instance_count++;
    json_t *instance = json_pack("{sO}", "mesh", json_object_get(parent, "mesh"));
    return gltf_plain_append(copy, "nodes", instance, json_object_get(parent, "children"), error);
}

/* False if a value is not finite, or on any other failure. */
static bool set_vector(json_t *node, const char *key, const gltf_word *values, size_t components) {
    json_t *list = json_array();
    if (json_object_set_new(node, key, list) != 0)
        return false;
    for (size_t c = 0; c < components; c++)
        if (json_array_append_new(list, json_real(values[c].real)) != 0)
            return false;
    return true;
}

/* Gives each instance its value from the accessor. The instances' nodes start at `first_node`, and
 * are made as they are needed. */
static trl_status set_on_instances(gltf_copy *copy, const json_t *parent, size_t first_node,
                                   const json_t *accessor, const instance_attribute *attribute,
                                   trl_error *error) {
    const json_t *nodes = json_object_get(copy->plain, "nodes");
    size_t earlier_instances = copy->instance_count - (json_array_size(nodes) - first_node);
    if (earlier_instances + gltf_size(accessor, "count") > MAX_GPU_INSTANCES)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "it has over the limit of %d instances; list them in a table instead",
                    MAX_GPU_INSTANCES);
    gltf_run run;
    TRY(gltf_read_accessor(copy, accessor, &run, error));
    if (run.components != attribute->components)
        return FAIL(error, TRL_ERROR_FORMAT, "an instance's %s must have %zu numbers",
                    attribute->node_key, attribute->components);
    for (size_t k = 0; k < run.count; k++) {
        if (first_node + k == json_array_size(nodes))
            TRY(add_instance(copy, parent, error));
        const gltf_word *values = copy->words.items + run.first_word + k * run.components;
        json_t *instance = json_array_get(nodes, first_node + k);
        if (!set_vector(instance, attribute->node_key, values, run.components))
            return FAIL(error, TRL_ERROR_FORMAT, "an instance's %s is not a number",
                        attribute->node_key);
    }
    /* The values are in the JSON now, so their room is given back. */
    copy->words.count = run.first_word;
    return TRL_OK;
}

trl_status gltf_expand_instances(gltf_copy *copy, const json_t *node, json_t *plain_node,
                                 trl_error *error) {
    static const instance_attribute known[] = {
        {"TRANSLATION", "translation", 3}, {"ROTATION", "rotation", 4}, {"SCALE", "scale", 3}};
    const json_t *attributes =
        json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (!attributes || !json_object_get(plain_node, "mesh"))
        return TRL_OK;
    const json_t *nodes = json_object_get(copy->plain, "nodes");
    size_t first_node = json_array_size(nodes);
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        if (!json_object_get(attributes, known[k].name))
            continue;
        const json_t *accessor = gltf_follow(copy, attributes, known[k].name, "accessors");
        TRY(set_on_instances(copy, plain_node, first_node, accessor, &known[k], error));
    }
    if (json_array_size(nodes) > first_node)
        json_object_del(plain_node, "mesh");
    return TRL_OK;
}
