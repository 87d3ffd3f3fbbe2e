/* Flattening the meshes that a model's nodes place into one mesh for each material. */
#include "base/colour.h"
#include "io/models/nodes.h"

#include <string.h>

/* A mesh as one node places it. */
typedef struct placed_mesh {
    const struct aiMesh *mesh;
    affine transform;
    basis normal_axes;
    bool mirrored;                /* so its triangles must be wound the other way */
    bool is_flat;                 /* it has no normals to use */
    const struct aiVector3D *uvs; /* or NULL */
    uv_transform uv_transform;
    const struct aiColor4D *colours; /* or NULL */
    const srgb_tables *srgb;         /* NULL if the colours are linear */
} placed_mesh;

static vector vector_from(struct aiVector3D v) {
    return (vector){v.x, v.y, v.z};
}

/* The main model's material is read at its first use. An authored LOD's is the main model's of the
 * same name. */
static trl_status find_part(model_file *model, const model_file *level, unsigned material,
                            model_part **found, trl_error *error) {
    char name[MATERIAL_NAME_SIZE];
    material_name(level, material, name);
    if (level == model) {
        model_part *part = &model->parts.items[material];
        *found = part;
        if (part->has_material)
            return TRL_OK;
        part->has_material = true;
        memcpy(part->name, name, sizeof name);
        return model_read_material(model, material, part, error);
    }
    for (size_t k = 0; k < model->parts.count; k++) {
        model_part *part = &model->parts.items[k];
        if (part->lod_ends[0] && strcmp(part->name, name) == 0) {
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

static void add_uv(model_part *part, const placed_mesh *placed, unsigned vertex) {
    const struct aiVector3D *uvs = placed->uvs;
    float *to = part->uvs.items + part->uvs.count;
    part->uvs.count += 2;
    if (!uvs) {
        to[0] = 0;
        to[1] = 0;
        return;
    }
    /* Assimp's V runs up the image in every format. */
    vector uv = {uvs[vertex].x, 1 - uvs[vertex].y, 1};
    to[0] = (float)dot(vector_of_floats(placed->uv_transform.rows[0]), uv);
    to[1] = (float)dot(vector_of_floats(placed->uv_transform.rows[1]), uv);
}

static void add_colour(model_part *part, const placed_mesh *placed, unsigned vertex) {
    const struct aiColor4D white = {1, 1, 1, 1};
    struct aiColor4D colour = placed->colours ? placed->colours[vertex] : white;
    float opaque[4] = {colour.r, colour.g, colour.b, 1};
    if (placed->srgb)
        for (int c = 0; c < 3; c++)
            opaque[c] = placed->srgb->linear[byte_from_unit(opaque[c])];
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
    add_uv(part, placed, vertex);
    add_colour(part, placed, vertex);
}

static trl_status make_room(const trl_host *host, model_part *part, size_t more_vertices,
                            size_t more_indices, trl_error *error) {
    size_t vertices = vertex_count(part) + more_vertices;
    if (vertices > MAX_VERTICES)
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
    bool flat = placed->is_flat;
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

static bool has_normals(const struct aiMesh *mesh) {
    for (unsigned k = 0; mesh->mNormals && k < mesh->mNumVertices; k++)
        if (length(vector_from(mesh->mNormals[k])) > 0)
            return true;
    return false;
}

static const struct aiVector3D *choose_uvs(const struct aiMesh *mesh, unsigned set) {
    bool has_set = set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set];
    return mesh->mTextureCoords[has_set ? set : 0];
}

static trl_status add_mesh(model_file *model, const model_file *level, const placement *place,
                           const srgb_tables *srgb, trl_error *error) {
    const struct aiMesh *mesh = place->mesh;
    model_part *part;
    TRY(find_part(model, level, mesh->mMaterialIndex, &part, error));
    placed_mesh placed = place_mesh(mesh, &place->transform);
    /* STL's normals only repeat the winding, and many programs write anything there. */
    placed.is_flat = level->format == MODEL_STL || !has_normals(mesh);
    placed.uvs = choose_uvs(mesh, part->uv_set);
    placed.uv_transform = part->uv_transform;
    /* A file with quantised coordinates restores them by a transform of its own. */
    if (level != model && level->format == MODEL_GLTF)
        material_gltf_transform(level, mesh->mMaterialIndex, &placed.uv_transform);
    placed.colours = model->without_vertex_colours ? NULL : mesh->mColors[0];
    placed.srgb = srgb;

    size_t first_index = part->indices.count;
    TRY(add_triangles(model->host, part, &placed, error));
    if (!model->lod_count)
        grow_bounds(&model->bounds, part, first_index);
    return TRL_OK;
}

trl_status model_flatten(model_file *model, const model_file *level, const placement_list *placed,
                         size_t lod, trl_error *error) {
    /* Their colours are as a scanner saw them or a screen showed them. */
    bool is_srgb = level->format == MODEL_PLY || level->format == MODEL_STL;
    srgb_tables srgb;
    if (is_srgb)
        srgb_tables_fill(&srgb);
    for (size_t k = 0; k < placed->count; k++) {
        const placement *place = &placed->items[k];
        if (place->first_lod <= lod && lod <= place->last_lod)
            TRY(add_mesh(model, level, place, is_srgb ? &srgb : NULL, error));
    }
    return TRL_OK;
}
