/* Flattening a model's nodes into one mesh for each material, in metres with Z up. */
#include "io/models/model.h"

#include <ctype.h>
#include <string.h>

typedef struct affine {
    basis axes;
    vector shift;
} affine;

static affine combined(const affine *outer, const struct aiMatrix4x4 *m) {
    const basis *a = &outer->axes;
    return (affine){{from_basis(a, (vector){m->a1, m->b1, m->c1}),
                     from_basis(a, (vector){m->a2, m->b2, m->c2}),
                     from_basis(a, (vector){m->a3, m->b3, m->c3})},
                    add(outer->shift, from_basis(a, (vector){m->a4, m->b4, m->c4}))};
}

static double metadata_number(const struct aiScene *scene, const char *key, double fallback) {
    for (unsigned k = 0; scene->mMetaData && k < scene->mMetaData->mNumProperties; k++) {
        const struct aiMetadataEntry *entry = &scene->mMetaData->mValues[k];
        if (strcmp(scene->mMetaData->mKeys[k].data, key) != 0)
            continue;
        return entry->mType == AI_INT32    ? *(int32_t *)entry->mData
               : entry->mType == AI_FLOAT  ? (double)*(float *)entry->mData
               : entry->mType == AI_DOUBLE ? *(double *)entry->mData
                                           : fallback;
    }
    return fallback;
}

static affine into_world(model_file *m, const char *up) {
    static const basis turns[3] = {{{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                   {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                   {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool fbx = has_ending(m->name, ".fbx");
    int axis = up    ? tolower(up[0]) - 'x'
               : fbx ? (int)clamp(metadata_number(m->scene, "UpAxis", 1), 0, 2)
                     : 1;
    double flip = !up && fbx && metadata_number(m->scene, "UpAxisSign", 1) < 0 ? -1 : 1;
    m->up = (char)('x' + axis);
    m->unit = fbx ? metadata_number(m->scene, "UnitScaleFactor", 1) / 100 : 1;
    basis scale = {{m->unit, 0, 0}, {0, m->unit * flip, 0}, {0, 0, m->unit * flip}};
    return (affine){{from_basis(&scale, turns[axis].x), from_basis(&scale, turns[axis].y),
                     from_basis(&scale, turns[axis].z)},
                    {0, 0, 0}};
}

/* An authored LOD's material is the main model's of the same name. */
static trl_status part_for(model_file *m, const model_file *from, unsigned material,
                           model_part **part, trl_error *error) {
    struct aiString name = {0};
    assimp.aiGetMaterialString(from->scene->mMaterials[material], AI_MATKEY_NAME, &name);
    const char *plain =
        from->gltf.root && strchr(name.data, ' ') ? strchr(name.data, ' ') + 1 : name.data;
    if (from == m) {
        *part = &m->parts.items[material];
        if ((*part)->material.tint[3] > 0)
            return TRL_OK;
        snprintf((*part)->name, sizeof(*part)->name, "%.127s", plain);
        return model_material(m, material, *part, error);
    }
    for (*part = m->parts.items; *part < m->parts.items + m->parts.count; ++*part)
        if ((*part)->lod_ends[0] && strncmp((*part)->name, plain, sizeof(*part)->name - 1) == 0)
            return TRL_OK;
    return FAIL(error, TRL_ERROR_FORMAT, "its material \"%s\" is not in %s", plain, m->name);
}

static vector vector_from(struct aiVector3D v) {
    return (vector){v.x, v.y, v.z};
}

static vector face_normal(const struct aiMesh *mesh, const struct aiFace *face) {
    vector first = vector_from(mesh->mVertices[face->mIndices[0]]);
    return cross(subtract(vector_from(mesh->mVertices[face->mIndices[1]]), first),
                 subtract(vector_from(mesh->mVertices[face->mIndices[2]]), first));
}

static void add_vertex(model_part *part, const struct aiMesh *mesh, unsigned k, const affine *to,
                       vector normal) {
    const struct aiVector3D *uvs =
        part->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? mesh->mTextureCoords[part->uv_set] : NULL;
    vector_store_floats(add(to->shift, from_basis(&to->axes, vector_from(mesh->mVertices[k]))),
                        part->positions.items + part->positions.count);
    vector_store_floats(normalised(normal), part->normals.items + part->normals.count);
    part->positions.count += 3, part->normals.count += 3;
    /* Assimp's V runs up the image in every format. */
    for (int c = 0; c < 2; c++)
        part->uvs.items[part->uvs.count++] =
            uvs ? (float)dot(vector_of_floats(part->uv_transform[c]),
                             (vector){uvs[k].x, 1 - uvs[k].y, 1})
                : 0;
    struct aiColor4D colour =
        mesh->mColors[0] ? mesh->mColors[0][k] : (struct aiColor4D){1, 1, 1, 1};
    memcpy(part->colours.items + part->colours.count, (float[]){colour.r, colour.g, colour.b, 1},
           sizeof(float[4]));
    part->colours.count += 4;
    part->has_vertex_alpha |= colour.a < 1;
}

static trl_status add_mesh(model_file *m, const model_file *from, const struct aiMesh *mesh,
                           const affine *to, trl_error *error) {
    const basis *a = &to->axes;
    double volume = dot(a->x, cross(a->y, a->z)), sign = volume < 0 ? -1 : 1;
    if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
        return TRL_OK;
    model_part *part;
    TRY(part_for(m, from, mesh->mMaterialIndex, &part, error));
    /* With no normals it is shaded flat, so each face needs vertices of its own. */
    bool flat = !mesh->mNormals;
    size_t first = part->positions.count / 3,
           count = first + (flat ? (size_t)3 * mesh->mNumFaces : mesh->mNumVertices);
    if (count > (size_t)3 * TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT, "a material has more than the limit of %d vertices",
                    3 * TRL_MAX_TRIANGLES);
    if (!ARRAY_RESERVE(m->host, &part->positions, 3 * count) ||
        !ARRAY_RESERVE(m->host, &part->normals, 3 * count) ||
        !ARRAY_RESERVE(m->host, &part->uvs, 2 * count) ||
        !ARRAY_RESERVE(m->host, &part->colours, 4 * count) ||
        !ARRAY_RESERVE(m->host, &part->indices, part->indices.count + (size_t)3 * mesh->mNumFaces))
        return FAIL_MEMORY(error);
    basis cofactors = {scaled(cross(a->y, a->z), sign), scaled(cross(a->z, a->x), sign),
                       scaled(cross(a->x, a->y), sign)};
    for (unsigned k = 0; k < mesh->mNumVertices && !flat; k++)
        add_vertex(part, mesh, k, to, from_basis(&cofactors, vector_from(mesh->mNormals[k])));
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
        for (int k = 0; k < 3 && face->mNumIndices == 3; k++) {
            unsigned own = face->mIndices[volume < 0 ? 2 - k : k];
            size_t index = flat ? part->positions.count / 3 : first + own;
            if (flat)
                add_vertex(part, mesh, own, to, from_basis(&cofactors, face_normal(mesh, face)));
            part->indices.items[part->indices.count++] = (uint32_t)index;
            if (from == m)
                box_include(&m->bounds, vector_of_floats(part->positions.items + 3 * index));
        }
    return TRL_OK;
}

/* Nodes can use a mesh many times, so a small file can be past the limits. */
static trl_status count_triangles(const struct aiScene *scene, const struct aiNode *node, int depth,
                                  size_t *by_material, trl_error *error) {
    if (depth > MAX_NODE_DEPTH)
        return FAIL(error, TRL_ERROR_LIMIT, "its nodes nest more than %d deep", MAX_NODE_DEPTH);
    for (unsigned k = 0; k < node->mNumMeshes; k++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[k]];
        if ((by_material[mesh->mMaterialIndex] += mesh->mNumFaces) > TRL_MAX_TRIANGLES)
            return FAIL(error, TRL_ERROR_LIMIT,
                        "a material has more than the limit of %d triangles", TRL_MAX_TRIANGLES);
    }
    for (unsigned k = 0; k < node->mNumChildren; k++)
        TRY(count_triangles(scene, node->mChildren[k], depth + 1, by_material, error));
    return TRL_OK;
}

static trl_status check_size(const model_file *m, trl_error *error) {
    size_t *triangles = NEW(m->host, size_t, m->scene->mNumMaterials), used = 0;
    trl_status status = triangles
                            ? count_triangles(m->scene, m->scene->mRootNode, 0, triangles, error)
                            : FAIL_MEMORY(error);
    for (unsigned k = 0; triangles && k < m->scene->mNumMaterials; k++)
        used += triangles[k] > 0;
    host_free(m->host, triangles);
    return status == TRL_OK && used > TRL_MAX_PARTS
               ? FAIL(error, TRL_ERROR_LIMIT, "it has %zu materials; the limit is %d", used,
                      TRL_MAX_PARTS)
               : status;
}

static trl_status add_node(model_file *m, const model_file *from, const struct aiNode *node,
                           const affine *outer, trl_error *error) {
    affine own = combined(outer, &node->mTransformation);
    for (unsigned k = 0; k < node->mNumMeshes; k++)
        TRY(add_mesh(m, from, from->scene->mMeshes[node->mMeshes[k]], &own, error));
    for (unsigned k = 0; k < node->mNumChildren; k++)
        TRY(add_node(m, from, node->mChildren[k], &own, error));
    return TRL_OK;
}

static trl_status add_level(model_file *m, model_file *from, const char *up, size_t level,
                            trl_error *error) {
    TRY(file_check(from->name, error));
    trl_status status = model_import(from, error);
    while (status == TRL_OK && from == m && m->parts.count < m->scene->mNumMaterials)
        if (!ARRAY_PUSH(m->host, &m->parts, (model_part){0}))
            status = FAIL_MEMORY(error);
    if (status == TRL_OK && from->scene->mRootNode) {
        affine root = into_world(from, up);
        status = check_size(from, error);
        if (status == TRL_OK)
            status = add_node(m, from, from->scene->mRootNode, &root, error);
    }
    bool any = false;
    for (size_t k = 0; k < m->parts.count; k++) {
        model_part *part = &m->parts.items[k];
        part->lod_ends[level] = part->indices.count;
        any |= part->indices.count > (level ? part->lod_ends[level - 1] : 0);
    }
    if (status == TRL_OK && !any)
        status = FAIL(error, TRL_ERROR_FORMAT, "it is empty: it has no triangles");
    if (status != TRL_OK)
        error_prefix(error, "%s", from->name);
    return status;
}

trl_status model_file_read(model_file *m, const trl_model_file_desc *d, trl_error *error) {
    m->name = d->file;
    m->bounds = box_empty();
    if (d->up && (strlen(d->up) != 1 || !strchr("xyzXYZ", d->up[0])))
        return FAIL(error, TRL_ERROR_ARGUMENT, "up is \"%s\"; it must be x, y or z", d->up);
    if (!(d->size >= 0 && d->size < 1e7))
        return FAIL(error, TRL_ERROR_ARGUMENT, "size must be from 0 to 10,000 km");
    if (d->lod_file_count >= TRL_MAX_LOD_LEVELS)
        return FAIL(error, TRL_ERROR_LIMIT, "a model has at most %d LODs", TRL_MAX_LOD_LEVELS);
    TRY(add_level(m, m, d->up, 0, error));
    model_warn_of_unused(m);
    for (size_t k = 0; k < d->lod_file_count; k++) {
        model_file lod = {.host = m->host, .name = d->lod_files[k]};
        trl_status status = add_level(m, &lod, d->up, k + 1, error);
        model_file_free(&lod);
        TRY(status);
    }
    if (d->size == 0)
        return TRL_OK;
    double height = m->bounds.high.z - m->bounds.low.z;
    if (!(height > 1e-6 * box_radius(&m->bounds)))
        return FAIL(error, TRL_ERROR_ARGUMENT,
                    "%s: it is flat, so it cannot be given a size; is its up axis right?", d->file);
    for (model_part *part = m->parts.items; part < m->parts.items + m->parts.count; part++)
        for (size_t k = 0; k < part->positions.count; k++)
            part->positions.items[k] *= (float)(d->size / height);
    return TRL_OK;
}

void model_file_free(model_file *m) {
    for (size_t k = 0; k < m->parts.count; k++) {
        const model_part *p = &m->parts.items[k];
        const void *blocks[] = {p->positions.items,   p->normals.items,     p->uvs.items,
                                p->colours.items,     p->indices.items,     p->albedo.pixels,
                                p->normal_map.pixels, p->surface_map.pixels};
        for (size_t b = 0; b < COUNT_OF(blocks); b++)
            host_free(m->host, blocks[b]);
    }
    ARRAY_FREE(m->host, &m->parts);
    if (m->scene)
        assimp.aiReleaseImport(m->scene);
    gltf_free(&m->gltf);
}

typedef struct part_descs {
    trl_mesh_desc mesh;
    trl_authored_lod lods[TRL_MAX_LOD_LEVELS];
} part_descs;

static trl_status add_to_world(trl_world *world, const model_file *m, const trl_model_file_desc *d,
                               trl_model *model, trl_error *error) {
    trl_part_desc *parts = NEW(m->host, trl_part_desc, m->parts.count);
    part_descs *more = NEW(m->host, part_descs, m->parts.count);
    trl_model_desc desc = {sizeof desc, d->file, parts, 0, d->impostor_distance};
    for (const model_part *p = m->parts.items; parts && more && p < m->parts.items + m->parts.count;
         p++) {
        if (!p->lod_ends[0])
            continue;
        part_descs *own = &more[desc.part_count];
        for (size_t k = 0; k < d->lod_file_count; k++)
            own->lods[k] = (trl_authored_lod){p->indices.items + p->lod_ends[k],
                                              p->lod_ends[k + 1] - p->lod_ends[k],
                                              d->switch_distances ? d->switch_distances[k] : 0};
        own->mesh = (trl_mesh_desc){sizeof own->mesh,
                                    (const float(*)[3])p->positions.items,
                                    (const float(*)[3])p->normals.items,
                                    (const float(*)[2])p->uvs.items,
                                    (const float(*)[4])p->colours.items,
                                    p->positions.count / 3,
                                    p->indices.items,
                                    p->lod_ends[0],
                                    d->lod_levels,
                                    d->switch_distances,
                                    own->lods,
                                    d->lod_file_count};
        parts[desc.part_count++] = (trl_part_desc){sizeof *parts, &own->mesh,    p->material,
                                                   p->albedo,     p->normal_map, p->surface_map};
    }
    trl_status status =
        parts && more ? trl_world_add_model(world, &desc, model, error) : FAIL_MEMORY(error);
    host_free(m->host, parts), host_free(m->host, more);
    return status;
}

trl_status trl_world_load_model(trl_world *world, const trl_model_file_desc *desc, trl_model *model,
                                trl_error *error) {
    trl_model_file_desc d;
    trl_host host;
    TRY(DESC_READ(trl_model_file_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &host, d.host, error));
    model_file m = {.host = &host};
    trl_status status = model_file_read(&m, &d, error);
    if (status == TRL_OK)
        status = add_to_world(world, &m, &d, model, error);
    model_file_free(&m);
    return status;
}
