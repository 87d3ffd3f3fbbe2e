/* Flattening a model's nodes into one mesh for each material, in metres with Z up. */
#include "io/models/model.h"

#include <ctype.h>
#include <string.h>

#define CENTIMETRES_PER_METRE 100

enum { X_AXIS, Y_AXIS, Z_AXIS };

typedef struct affine {
    basis axes;
    vector shift;
} affine;

/* A mesh as one node places it. */
typedef struct placed_mesh {
    const struct aiMesh *mesh;
    affine transform;
    basis normal_axes;
    bool mirrored; /* so its triangles must be wound the other way */
} placed_mesh;

static vector vector_from(struct aiVector3D v) {
    return (vector){v.x, v.y, v.z};
}

static affine combined(const affine *outer, const struct aiMatrix4x4 *inner) {
    const basis *axes = &outer->axes;
    vector shift = from_basis(axes, (vector){inner->a4, inner->b4, inner->c4});
    return (affine){.axes = {from_basis(axes, (vector){inner->a1, inner->b1, inner->c1}),
                             from_basis(axes, (vector){inner->a2, inner->b2, inner->c2}),
                             from_basis(axes, (vector){inner->a3, inner->b3, inner->c3})},
                    .shift = add(outer->shift, shift)};
}

static double metadata_number(const struct aiScene *scene, const char *key, double fallback) {
    const struct aiMetadata *metadata = scene->mMetaData;
    for (unsigned k = 0; metadata && k < metadata->mNumProperties; k++) {
        if (strcmp(metadata->mKeys[k].data, key) != 0)
            continue;
        const void *value = metadata->mValues[k].mData;
        switch (metadata->mValues[k].mType) {
        case AI_INT32:
            return *(const int32_t *)value;
        case AI_FLOAT:
            return *(const float *)value;
        case AI_DOUBLE:
            return *(const double *)value;
        default:
            return fallback;
        }
    }
    return fallback;
}

/* From the file's axes and unit to ours, which it notes in the model. Only FBX states them; the
 * other formats are taken to be in metres with Y up. */
static affine root_transform(model_file *model, const char *up) {
    static const basis turns[] = {[X_AXIS] = {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                  [Y_AXIS] = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                  [Z_AXIS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool is_fbx = has_ending(model->name, ".fbx");
    int axis = Y_AXIS;
    bool upside_down = false;
    if (up) {
        axis = tolower(up[0]) - 'x';
    } else if (is_fbx) {
        axis = (int)clamp(metadata_number(model->scene, "UpAxis", Y_AXIS), X_AXIS, Z_AXIS);
        upside_down = metadata_number(model->scene, "UpAxisSign", 1) < 0;
    }
    model->up = (char)('x' + axis);
    model->unit =
        is_fbx ? metadata_number(model->scene, "UnitScaleFactor", 1) / CENTIMETRES_PER_METRE : 1;

    /* Y is flipped with Z, which makes a half turn and not a mirror. */
    double flipped_unit = upside_down ? -model->unit : model->unit;
    basis scale = {{model->unit, 0, 0}, {0, flipped_unit, 0}, {0, 0, flipped_unit}};
    const basis *turn = &turns[axis];
    return (affine){.axes = {from_basis(&scale, turn->x), from_basis(&scale, turn->y),
                             from_basis(&scale, turn->z)}};
}

/* The main model's material is read at its first use. An authored LOD's is the main model's of the
 * same name. */
static trl_status find_part(model_file *model, const model_file *level, unsigned material,
                            model_part **found, trl_error *error) {
    struct aiString imported_name = {0};
    assimp.aiGetMaterialString(level->scene->mMaterials[material], AI_MATKEY_NAME, &imported_name);
    const char *name =
        model_is_gltf(level) ? gltf_material_name(imported_name.data) : imported_name.data;
    if (level == model) {
        model_part *part = &model->parts.items[material];
        *found = part;
        if (part->has_material)
            return TRL_OK;
        part->has_material = true;
        snprintf(part->name, sizeof part->name, "%.*s", (int)sizeof part->name - 1, name);
        return model_read_material(model, material, part, error);
    }
    for (size_t k = 0; k < model->parts.count; k++) {
        model_part *part = &model->parts.items[k];
        if (part->lod_ends[0] && strncmp(part->name, name, sizeof part->name - 1) == 0) {
            *found = part;
            return TRL_OK;
        }
    }
    return FAIL(error, TRL_ERROR_FORMAT, "its material \"%s\" is not in %s", name, model->name);
}

static placed_mesh place_mesh(const struct aiMesh *mesh, const affine *transform) {
    const basis *axes = &transform->axes;
    bool mirrored = dot(axes->x, cross(axes->y, axes->z)) < 0;
    /* Normals turn by the cofactor matrix: the inverse transpose, but with no division. */
    double sign = mirrored ? -1 : 1;
    return (placed_mesh){.mesh = mesh,
                         .transform = *transform,
                         .normal_axes = {scaled(cross(axes->y, axes->z), sign),
                                         scaled(cross(axes->z, axes->x), sign),
                                         scaled(cross(axes->x, axes->y), sign)},
                         .mirrored = mirrored};
}

static vector face_normal(const struct aiMesh *mesh, const struct aiFace *face) {
    vector a = vector_from(mesh->mVertices[face->mIndices[0]]);
    vector b = vector_from(mesh->mVertices[face->mIndices[1]]);
    vector c = vector_from(mesh->mVertices[face->mIndices[2]]);
    return cross(subtract(b, a), subtract(c, a));
}

static size_t vertex_count(const model_part *part) {
    return part->positions.count / 3;
}

static void add_uv(model_part *part, const struct aiMesh *mesh, unsigned vertex) {
    const struct aiVector3D *uvs =
        part->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mesh->mTextureCoords[part->uv_set] : NULL;
    float *to = part->uvs.items + part->uvs.count;
    part->uvs.count += 2;
    if (!uvs) {
        to[0] = 0;
        to[1] = 0;
        return;
    }
    /* Assimp's V runs up the image in every format. */
    vector uv = {uvs[vertex].x, 1 - uvs[vertex].y, 1};
    to[0] = (float)dot(vector_of_floats(part->uv_transform[0]), uv);
    to[1] = (float)dot(vector_of_floats(part->uv_transform[1]), uv);
}

static void add_colour(model_part *part, const struct aiMesh *mesh, unsigned vertex) {
    const struct aiColor4D white = {1, 1, 1, 1};
    struct aiColor4D colour = mesh->mColors[0] ? mesh->mColors[0][vertex] : white;
    const float opaque[4] = {colour.r, colour.g, colour.b, 1};
    memcpy(part->colours.items + part->colours.count, opaque, sizeof opaque);
    part->colours.count += 4;
    part->has_vertex_alpha |= colour.a < 1;
}

/* The part must have room. `normal` is in the mesh's own axes. */
static void add_vertex(model_part *part, const placed_mesh *placed, unsigned vertex,
                       vector normal) {
    const affine *transform = &placed->transform;
    vector position = vector_from(placed->mesh->mVertices[vertex]);
    vector_store_floats(add(transform->shift, from_basis(&transform->axes, position)),
                        part->positions.items + part->positions.count);
    part->positions.count += 3;
    vector_store_floats(normalised(from_basis(&placed->normal_axes, normal)),
                        part->normals.items + part->normals.count);
    part->normals.count += 3;
    add_uv(part, placed->mesh, vertex);
    add_colour(part, placed->mesh, vertex);
}

static trl_status make_room(const trl_host *host, model_part *part, size_t more_vertices,
                            size_t more_indices, trl_error *error) {
    size_t vertices = vertex_count(part) + more_vertices;
    if (vertices > (size_t)3 * TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT, "a material has more than the limit of %d vertices",
                    3 * TRL_MAX_TRIANGLES);
    if (!ARRAY_RESERVE(host, &part->positions, 3 * vertices) ||
        !ARRAY_RESERVE(host, &part->normals, 3 * vertices) ||
        !ARRAY_RESERVE(host, &part->uvs, 2 * vertices) ||
        !ARRAY_RESERVE(host, &part->colours, 4 * vertices) ||
        !ARRAY_RESERVE(host, &part->indices, part->indices.count + more_indices))
        return FAIL_MEMORY(error);
    return TRL_OK;
}

static trl_status add_triangles(const trl_host *host, model_part *part, const placed_mesh *placed,
                                trl_error *error) {
    const struct aiMesh *mesh = placed->mesh;
    /* With no normals it is shaded flat, so each face needs vertices of its own. */
    bool flat = !mesh->mNormals;
    size_t corners = (size_t)3 * mesh->mNumFaces;
    TRY(make_room(host, part, flat ? corners : mesh->mNumVertices, corners, error));

    size_t first_vertex = vertex_count(part);
    if (!flat)
        for (unsigned k = 0; k < mesh->mNumVertices; k++)
            add_vertex(part, placed, k, vector_from(mesh->mNormals[k]));
    for (unsigned k = 0; k < mesh->mNumFaces; k++) {
        const struct aiFace *face = &mesh->mFaces[k];
        if (face->mNumIndices != 3)
            continue;
        for (int corner = 0; corner < 3; corner++) {
            unsigned vertex = face->mIndices[placed->mirrored ? 2 - corner : corner];
            size_t index = flat ? vertex_count(part) : first_vertex + vertex;
            if (flat)
                add_vertex(part, placed, vertex, face_normal(mesh, face));
            part->indices.items[part->indices.count++] = (uint32_t)index;
        }
    }
    return TRL_OK;
}

/* Only vertices that a triangle uses count. */
static void grow_bounds(box *bounds, const model_part *part, size_t first_index) {
    for (size_t k = first_index; k < part->indices.count; k++) {
        size_t vertex = part->indices.items[k];
        box_include(bounds, vector_of_floats(part->positions.items + 3 * vertex));
    }
}

static trl_status add_mesh(model_file *model, const model_file *level, const struct aiMesh *mesh,
                           const affine *transform, trl_error *error) {
    if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
        return TRL_OK;
    model_part *part;
    TRY(find_part(model, level, mesh->mMaterialIndex, &part, error));
    size_t first_index = part->indices.count;
    placed_mesh placed = place_mesh(mesh, transform);
    TRY(add_triangles(model->host, part, &placed, error));
    if (level == model)
        grow_bounds(&model->bounds, part, first_index);
    return TRL_OK;
}

static trl_status add_node(model_file *model, const model_file *level, const struct aiNode *node,
                           const affine *outer, trl_error *error) {
    affine transform = combined(outer, &node->mTransformation);
    for (unsigned k = 0; k < node->mNumMeshes; k++)
        TRY(add_mesh(model, level, level->scene->mMeshes[node->mMeshes[k]], &transform, error));
    for (unsigned k = 0; k < node->mNumChildren; k++)
        TRY(add_node(model, level, node->mChildren[k], &transform, error));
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

trl_status model_flatten(model_file *model, model_file *level, const char *up, trl_error *error) {
    TRY(check_limits(level, error));
    affine root = root_transform(level, up);
    return add_node(model, level, level->scene->mRootNode, &root, error);
}
