/* Copying the tree of nodes of a glTF file's scene. */
#include "io/models/gltf.h"
#include "io/models/node_names.h"

#include <string.h>

#define MAX_NAME_SIZE 1000 /* bytes; Assimp has room for little more */

typedef struct node_state {
    bool is_lod;    /* MSFT_lod names it as a coarser form of another node */
    bool is_copied; /* as a root or as a LOD, which nothing else keeps from being named twice */
} node_state;

typedef struct node_copier {
    gltf_copy *copy;
    node_state *states; /* by the index in the file */
} node_copier;

static trl_status copy_child(const node_copier *copier, const json_t *index, json_t *siblings,
                             int depth, trl_error *error);

static const json_t *lod_ids(const json_t *node) {
    return json_object_get(gltf_extension(node, "MSFT_lod"), "ids");
}

/* NULL if there is no such node. */
static node_state *state_of(const node_copier *copier, const json_t *index) {
    if (!gltf_item(copier->copy, "nodes", index))
        return NULL;
    return &copier->states[json_integer_value(index)];
}

static bool is_vector(const json_t *list, size_t size) {
    for (size_t k = 0; k < size; k++)
        if (!json_is_number(json_array_get(list, k)))
            return false;
    return json_array_size(list) == size;
}

static trl_status copy_transform(const json_t *node, json_t *plain, trl_error *error) {
    static const struct {
        const char *key;
        size_t size;
    } parts[] = {{"matrix", 16}, {"translation", 3}, {"rotation", 4}, {"scale", 3}};
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        json_t *value = json_object_get(node, parts[k].key);
        if (!json_array_size(value))
            continue;
        if (!is_vector(value, parts[k].size))
            return FAIL(error, TRL_ERROR_FORMAT, "a node's %s must be %zu numbers", parts[k].key,
                        parts[k].size);
        if (json_object_set(plain, parts[k].key, value) != 0)
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

/* A node that has no name goes by its mesh's, or else by its index. */
static json_t *plain_name(const json_t *node, const json_t *mesh, const json_t *index) {
    const json_t *visible = json_object_get(gltf_extension(node, "KHR_node_visibility"), "visible");
    const char *mark = json_is_false(visible) ? HIDDEN_MARK : "";
    const char *name = gltf_text(node, "name");
    if (!name[0])
        name = gltf_text(mesh, "name");
    if (!name[0] || strlen(name) > MAX_NAME_SIZE)
        return json_sprintf("%snodes[%lld]", mark, (long long)json_integer_value(index));
    return json_sprintf("%s%s", mark, name);
}

static trl_status copy_node(const node_copier *copier, const json_t *index, json_t *siblings,
                            int depth, trl_error *error) {
    gltf_copy *copy = copier->copy;
    if (depth > MAX_NODE_DEPTH)
        return FAIL(error, TRL_ERROR_LIMIT, "its nodes nest more than %d deep", MAX_NODE_DEPTH);
    const json_t *node = gltf_item(copy, "nodes", index);
    const json_t *mesh = gltf_follow(copy, node, "mesh", "meshes");
    if (!mesh && json_is_number(json_object_get(node, "mesh")))
        return FAIL(error, TRL_ERROR_FORMAT, "a node names a mesh that is not there");
    if (json_object_get(node, "skin"))
        copy->has_skins = true;

    json_t *plain = json_pack("{so s[]}", "name", plain_name(node, mesh, index), "children");
    TRY(gltf_plain_append(copy, "nodes", plain, siblings, error));
    TRY(copy_transform(node, plain, error));
    if (mesh)
        TRY(gltf_copy_mesh(copy, mesh, plain, error));
    const json_t *children = json_object_get(node, "children");
    for (size_t k = 0; k < json_array_size(children); k++)
        TRY(copy_child(copier, json_array_get(children, k), json_object_get(plain, "children"),
                       depth + 1, error));
    return gltf_expand_instances(copy, node, plain, error);
}

/* Each of a node's LODs stands in its place, so they all become the children of one new node. */
static trl_status copy_lod_group(const node_copier *copier, const json_t *index, json_t *siblings,
                                 int depth, trl_error *error) {
    json_t *group = json_pack("{ss s[]}", "name", LOD_GROUP_MARK, "children");
    TRY(gltf_plain_append(copier->copy, "nodes", group, siblings, error));
    json_t *levels = json_object_get(group, "children");
    TRY(copy_node(copier, index, levels, depth + 1, error));
    const json_t *ids = lod_ids(gltf_item(copier->copy, "nodes", index));
    for (size_t k = 0; k < json_array_size(ids); k++) {
        const json_t *id = json_array_get(ids, k);
        node_state *state = state_of(copier, id);
        if (!state)
            return FAIL(error, TRL_ERROR_FORMAT, "MSFT_lod names a node that is not there");
        if (state->is_copied)
            break;
        state->is_copied = true;
        TRY(copy_node(copier, id, levels, depth + 1, error));
    }
    return TRL_OK;
}

static trl_status copy_child(const node_copier *copier, const json_t *index, json_t *siblings,
                             int depth, trl_error *error) {
    const node_state *state = state_of(copier, index);
    if (!state)
        return FAIL(error, TRL_ERROR_FORMAT, "it names a node that is not there");
    if (state->is_lod)
        return TRL_OK;
    const json_t *node = gltf_item(copier->copy, "nodes", index);
    if (json_array_size(lod_ids(node)))
        return copy_lod_group(copier, index, siblings, depth, error);
    return copy_node(copier, index, siblings, depth, error);
}

static void find_lods(const node_copier *copier, const json_t *nodes) {
    for (size_t node = 0; node < json_array_size(nodes); node++) {
        const json_t *ids = lod_ids(json_array_get(nodes, node));
        for (size_t k = 0; k < json_array_size(ids); k++) {
            node_state *state = state_of(copier, json_array_get(ids, k));
            if (state)
                state->is_lod = true;
        }
    }
}

static trl_status copy_roots(const node_copier *copier, const json_t *roots, trl_error *error) {
    json_t *scene = json_pack("{s[]}", "nodes");
    if (json_array_append_new(json_object_get(copier->copy->plain, "scenes"), scene) != 0)
        return FAIL_MEMORY(error);
    for (size_t k = 0; k < json_array_size(roots); k++) {
        const json_t *index = json_array_get(roots, k);
        node_state *state = state_of(copier, index);
        if (state && (state->is_copied || state->is_lod))
            continue;
        if (state)
            state->is_copied = true;
        TRY(copy_child(copier, index, json_object_get(scene, "nodes"), 1, error));
    }
    return TRL_OK;
}

trl_status gltf_copy_scene(gltf_copy *copy, trl_error *error) {
    const json_t *scenes = json_object_get(copy->root, "scenes");
    const json_t *scene = json_array_get(scenes, gltf_size(copy->root, "scene"));
    if (!scene)
        return FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no scene");
    const json_t *nodes = json_object_get(copy->root, "nodes");
    node_copier copier = {copy, NEW(copy->host, node_state, json_array_size(nodes))};
    if (!copier.states)
        return FAIL_MEMORY(error);
    find_lods(&copier, nodes);
    trl_status status = copy_roots(&copier, json_object_get(scene, "nodes"), error);
    host_free(copy->host, copier.states);
    return status;
}
