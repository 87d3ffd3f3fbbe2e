/* Walking Assimp's nodes, to find the meshes that are drawn. */
#include "io/models/nodes.h"

#include "io/common/text.h"
#include "io/models/node_names.h"

#include <string.h>

/* Each leaves out what those before it do, and more. */
typedef enum omission { OMIT_NOTHING, OMIT_HIDDEN, OMIT_CLEAR } omission;

typedef struct node_walk {
    const model_file *model;
    placement_list *placed;
    omission omits;
    size_t omitted_count;      /* meshes */
    const char *first_omitted; /* the name of its node */
} node_walk;

/* What a node has from those above it. */
typedef struct node_context {
    placement place; /* but for its mesh */
    bool is_hidden;
    bool starts_lod; /* the next node that is not a pivot is a child of a LOD group */
} node_context;

static bool is_hidden(const struct aiNode *node, const node_context *outer, bool is_lod) {
    if (starts_with(node->mName.data, HIDDEN_MARK) || name_is_excluded(node->mName.data))
        return true;
    /* Modellers hide all LODs but the one that they look at, and FBX keeps that. */
    if (!is_lod && metadata_number(node->mMetaData, "Visibility", 1) == 0)
        return true;
    return outer->is_hidden && metadata_number(node->mMetaData, "Visibility Inheritance", 1) != 0;
}

/* A name such as "LOD1_Tree" has its stem last. "LOD1" has none, so its parent's name serves. */
static lod_family family_of(const struct aiNode *node, const char *name, size_t stem_size) {
    const char *last = stem_size ? "" : name_after_lod(name);
    if (*last)
        return (lod_family){.stem = last, .stem_size = strlen(last)};
    const struct aiNode *parent = node->mParent;
    while (parent && name_is_pivot(parent->mName.data))
        parent = parent->mParent;
    if (stem_size || !parent)
        return (lod_family){.stem = name, .stem_size = stem_size};
    return (lod_family){.stem = parent->mName.data, .stem_size = parent->mName.length};
}

/* The innermost name counts, since the root is often named after a file such as Tree_LOD0.fbx. */
static void read_name(const struct aiNode *node, node_context *context) {
    const char *name = name_without_marks(node->mName.data);
    placement *place = &context->place;
    unsigned number = 0;
    size_t stem_size = strlen(name);
    bool has_number = name_has_lod(name, &number, &stem_size);
    /* gltfpack moves a node's mesh to an only child that has no name. */
    bool inherits = name_is_made_up(name) && node->mParent && node->mParent->mNumChildren == 1;
    if (!inherits && !place->family.group && (has_number || !place->has_lod_number)) {
        place->family = family_of(node, name, stem_size);
        place->name = name;
        place->has_lod_number = has_number;
        place->lod_number = number;
    }
    context->is_hidden = is_hidden(node, context, has_number || context->starts_lod);
    collider_name collider = name_as_collider(name);
    if (collider.sign > place->collider.sign)
        place->collider = collider;
    context->starts_lod = false;
}

static bool is_omitted(const node_walk *walk, const struct aiNode *node,
                       const node_context *context, const struct aiMesh *mesh) {
    bool is_shown = !context->is_hidden && metadata_number(node->mMetaData, "Show", 1) != 0;
    return (walk->omits >= OMIT_HIDDEN && !is_shown) ||
           (walk->omits >= OMIT_CLEAR && material_is_clear(walk->model, mesh->mMaterialIndex));
}

static box placed_bounds(const struct aiMesh *mesh, const affine *transform) {
    box bounds = box_empty();
    for (unsigned k = 0; k < mesh->mNumVertices; k++) {
        struct aiVector3D vertex = mesh->mVertices[k];
        vector turned = from_basis(&transform->axes, (vector){vertex.x, vertex.y, vertex.z});
        box_include(&bounds, add(transform->shift, turned));
    }
    return bounds;
}

static trl_status place_own_meshes(node_walk *walk, const struct aiNode *node,
                                   const node_context *context, trl_error *error) {
    for (unsigned k = 0; k < node->mNumMeshes; k++) {
        placement place = context->place;
        place.mesh = walk->model->scene->mMeshes[node->mMeshes[k]];
        if (!(place.mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
            continue;
        place.bounds = placed_bounds(place.mesh, &place.transform);
        if (is_omitted(walk, node, context, place.mesh)) {
            if (!walk->omitted_count)
                walk->first_omitted = name_without_marks(node->mName.data);
            walk->omitted_count++;
        } else if (!ARRAY_PUSH(walk->model->host, walk->placed, place)) {
            return FAIL_MEMORY(error);
        }
    }
    return TRL_OK;
}

static trl_status walk_node(node_walk *walk, const struct aiNode *node, const node_context *outer,
                            trl_error *error) {
    node_context context = *outer;
    if (node->mParent)
        context.place.transform = affine_combined(&outer->place.transform, &node->mTransformation);
    if (!name_is_pivot(node->mName.data))
        read_name(node, &context);
    TRY(place_own_meshes(walk, node, &context, error));
    /* What is drawn may be the child of its collider. A name on an empty node is for its children.
     */
    if (node->mNumMeshes)
        context.place.collider = outer->place.collider;

    bool is_group = starts_with(node->mName.data, LOD_GROUP_MARK) && node->mNumChildren > 1;
    context.starts_lod |= is_group;
    /* A group inside another gives only its finest. */
    if (is_group && outer->place.family.group)
        return walk_node(walk, node->mChildren[0], &context, error);
    for (unsigned k = 0; k < node->mNumChildren; k++) {
        if (is_group) {
            context.place.family = (lod_family){.group = node};
            context.place.has_lod_number = true;
            context.place.lod_number = MIN(k, MAX_LOD_NUMBER);
        }
        TRY(walk_node(walk, node->mChildren[k], &context, error));
    }
    return TRL_OK;
}

static trl_status count_triangles(const struct aiScene *scene, const struct aiNode *node, int depth,
                                  size_t *by_material, trl_error *error) {
    if (depth > MAX_NODE_DEPTH)
        return FAIL(error, TRL_ERROR_LIMIT, "its nodes nest more than %d deep", MAX_NODE_DEPTH);
    for (unsigned k = 0; k < node->mNumMeshes; k++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[k]];
        by_material[mesh->mMaterialIndex] += mesh->mNumFaces;
        if (by_material[mesh->mMaterialIndex] > TRL_MAX_TRIANGLES)
            return FAIL(error, TRL_ERROR_LIMIT,
                        "a material has more than the limit of %d triangles", TRL_MAX_TRIANGLES);
    }
    for (unsigned k = 0; k < node->mNumChildren; k++)
        TRY(count_triangles(scene, node->mChildren[k], depth + 1, by_material, error));
    return TRL_OK;
}

/* Nodes can use a mesh many times, so a small file can be past the limits. */
static trl_status check_limits(const model_file *model, trl_error *error) {
    const struct aiScene *scene = model->scene;
    size_t *triangles = NEW(model->host, size_t, scene->mNumMaterials);
    if (!triangles)
        return FAIL_MEMORY(error);
    trl_status status = count_triangles(scene, scene->mRootNode, 0, triangles, error);
    size_t used_materials = 0;
    for (unsigned k = 0; k < scene->mNumMaterials; k++)
        if (triangles[k])
            used_materials++;
    host_free(model->host, triangles);
    TRY(status);
    if (used_materials > TRL_MAX_PARTS)
        return FAIL(error, TRL_ERROR_LIMIT, "it has %zu materials; the limit is %d", used_materials,
                    TRL_MAX_PARTS);
    return TRL_OK;
}

trl_status model_place_meshes(const model_file *model, const affine *root, placement_list *placed,
                              trl_error *error) {
    TRY(check_limits(model, error));
    const node_context context = {.place = {.transform = *root, .name = ""}};
    node_walk walk = {0};
    /* A file with nothing else in it must have been given for the sake of what would be left out.
     */
    for (int omits = OMIT_CLEAR; omits >= OMIT_NOTHING; omits--) {
        placed->count = 0;
        walk = (node_walk){.model = model, .placed = placed, .omits = (omission)omits};
        TRY(walk_node(&walk, model->scene->mRootNode, &context, error));
        if (placed->count > count_named_colliders(placed))
            break;
    }
    remove_colliders(model, placed);
    if (walk.omitted_count)
        host_log(model->host, TRL_LOG_NOTE,
                 "%s: meshes that are hidden or clear are not drawn: %zu, the first in "
                 "node \"%.100s\"",
                 model->name, walk.omitted_count, walk.first_omitted);
    return TRL_OK;
}
