/* From a caller's arrays to packed vertices and a chain of LODs. */
#include "base/colour.h"
#include "props/mesh.h"
#include "props/meshopt_shim.h"

#include <string.h>

static trl_status check_indices(const uint32_t *indices, size_t count, size_t vertex_count,
                                trl_error *error) {
    if (count % 3 || (count && !indices))
        return FAIL(error, TRL_ERROR_ARGUMENT, "%zu indices are not a whole number of triangles",
                    count);
    if (count / 3 > TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT, "the mesh has %zu triangles; the limit is %d",
                    count / 3, TRL_MAX_TRIANGLES);
    for (size_t k = 0; k < count; k++)
        if (indices[k] >= vertex_count)
            return FAIL(error, TRL_ERROR_ARGUMENT, "index %zu is %u, but there are %zu vertices", k,
                        indices[k], vertex_count);
    return TRL_OK;
}

static trl_status check_desc(const trl_mesh_desc *d, trl_error *error) {
    if (!d->positions || !d->vertex_count || !d->index_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "the mesh is empty");
    if (d->vertex_count > (size_t)3 * TRL_MAX_TRIANGLES)
        return FAIL(error, TRL_ERROR_LIMIT, "the mesh has %zu vertices; the limit is %d",
                    d->vertex_count, 3 * TRL_MAX_TRIANGLES);
    TRY(check_indices(d->indices, d->index_count, d->vertex_count, error));
    for (size_t k = 0; k < d->vertex_count; k++)
        if (!(length(vector_of_floats(d->positions[k])) < 1e9) ||
            (d->uvs && !isfinite(d->uvs[k][0] + d->uvs[k][1])))
            return FAIL(
                error, TRL_ERROR_ARGUMENT,
                "vertex %zu has a position or texture coordinate that is not a usable number", k);
    if (d->lod_count >= TRL_MAX_LOD_LEVELS ||
        (d->switch_distances && d->lod_levels > TRL_MAX_LOD_LEVELS))
        return FAIL(error, TRL_ERROR_LIMIT, "a mesh has at most %d LODs", TRL_MAX_LOD_LEVELS);
    size_t given = d->lod_count                               ? d->lod_count
                   : d->switch_distances && d->lod_levels > 1 ? (size_t)d->lod_levels - 1
                                                              : 0;
    float before = 0;
    for (size_t k = 0; k < given; k++) {
        float own = d->lod_count ? d->lods[k].switch_distance : d->switch_distances[k];
        if (d->lod_count)
            TRY(check_indices(d->lods[k].indices, d->lods[k].index_count, d->vertex_count, error));
        if (d->lod_count && own == 0)
            continue;
        if (!(own >= before))
            return FAIL(error, TRL_ERROR_ARGUMENT,
                        "switch distances must ascend, but LOD %zu's is %g, after %g", k + 1, own,
                        before);
        before = own;
    }
    return TRL_OK;
}

uint32_t *mesh_weld(const mesh_data *mesh) {
    size_t count = mesh->vertices.count;
    uint32_t *weld = NEW(mesh->host, uint32_t, count);
    if (!weld)
        return NULL;
    for (uint32_t k = 0; k < count; k++)
        weld[k] = k;
    /* meshoptimizer takes whole triangles, which may leave one or two over. */
    size_t in_triangles = count - count % 3;
    vertex_positions positions = {mesh->vertices.items->position, count, sizeof(trl_vertex)};
    if (!shim_weld_indices(positions, weld, in_triangles)) {
        host_free(mesh->host, weld);
        return NULL;
    }
    for (size_t k = in_triangles; k < count; k++)
        for (uint32_t other = 0; other < k && weld[k] == k; other++)
            if (distance(vertex_position(&mesh->vertices.items[other]),
                         vertex_position(&mesh->vertices.items[k])) == 0)
                weld[k] = weld[other];
    return weld;
}

static void set_normal(trl_vertex *v, vector normal) {
    normal = length(normal) > 0 && vector_finite(normal) ? normalised(normal) : (vector){0, 0, 1};
    v->normal[0] = (int16_t)lround(normal.x * 32767),
    v->normal[1] = (int16_t)lround(normal.y * 32767),
    v->normal[2] = (int16_t)lround(normal.z * 32767);
}

static bool make_normals(mesh_data *mesh, const trl_mesh_desc *d) {
    vector *sums = NEW(mesh->host, vector, d->vertex_count);
    if (!sums)
        return false;
    for (size_t level = 0; level <= d->lod_count; level++) {
        const uint32_t *indices = level ? d->lods[level - 1].indices : d->indices;
        for (size_t k = 0; k < (level ? d->lods[level - 1].index_count : d->index_count); k++)
            sums[indices[k]] =
                add(sums[indices[k]], triangle_area(mesh->vertices.items, indices + k - k % 3));
    }
    for (size_t k = 0; k < d->vertex_count; k++)
        set_normal(&mesh->vertices.items[k], sums[k]);
    host_free(mesh->host, sums);
    return true;
}

static bool pack_vertices(mesh_data *mesh, const trl_mesh_desc *d) {
    if (!ARRAY_RESERVE(mesh->host, &mesh->vertices, d->vertex_count))
        return false;
    for (size_t k = 0; k < d->vertex_count; k++) {
        trl_vertex v = {.colour = {255, 255, 255, 255}};
        /* Adding 0 turns -0 into 0, so that equal positions have equal bits. */
        for (int c = 0; c < 3; c++)
            v.position[c] = d->positions[k][c] + 0.0f;
        if (d->uvs)
            memcpy(v.uv, d->uvs[k], sizeof v.uv);
        if (d->normals)
            set_normal(&v, vector_of_floats(d->normals[k]));
        for (int c = 0; c < 4 && d->colours; c++)
            v.colour[c] =
                c < 3 ? srgb_from_linear(d->colours[k][c]) : byte_from_unit(d->colours[k][c]);
        mesh->vertices.items[mesh->vertices.count++] = v;
    }
    return d->normals || make_normals(mesh, d);
}

static bool add_level(mesh_data *mesh, const uint32_t *indices, size_t count,
                      float switch_distance) {
    if (!ARRAY_RESERVE(mesh->host, &mesh->indices, mesh->indices.count + count))
        return false;
    if (count)
        memcpy(mesh->indices.items + mesh->indices.count, indices, count * sizeof *indices);
    mesh->levels[mesh->level_count++] =
        (trl_lod_slice){mesh->indices.count, count, switch_distance};
    mesh->indices.count += count;
    return true;
}

static bool add_authored(mesh_data *mesh, const trl_mesh_desc *d) {
    for (const trl_authored_lod *lod = d->lods; lod < d->lods + d->lod_count; lod++) {
        double own = lod->switch_distance;
        if (own == 0) {
            if (!mesh_error(mesh, d->indices, d->index_count, lod->indices, lod->index_count, &own))
                return false;
            own *= TRL_LOD_FOCAL_LENGTH;
        }
        if (!add_level(mesh, lod->indices, lod->index_count,
                       (float)greater(own, mesh->levels[mesh->level_count - 1].switch_distance)))
            return false;
    }
    return true;
}

trl_status mesh_prepare(const trl_host *host, const trl_mesh_desc *desc, const cutout *cut,
                        mesh_data *mesh, trl_error *error) {
    *mesh = (mesh_data){.host = host};
    trl_mesh_desc d;
    TRY(DESC_READ(trl_mesh_desc, &d, desc, error));
    TRY(check_desc(&d, error));
    if (!pack_vertices(mesh, &d) || !add_level(mesh, d.indices, d.index_count, 0))
        return FAIL_MEMORY(error);
    if (d.lod_count)
        return add_authored(mesh, &d) ? TRL_OK : FAIL_MEMORY(error);
    if (d.lod_levels > 1 &&
        !mesh_build_lods(mesh, cut, (size_t)MIN(d.lod_levels, TRL_MAX_LOD_LEVELS)))
        return FAIL_MEMORY(error);
    for (size_t k = 1; k < mesh->level_count && d.switch_distances; k++)
        mesh->levels[k].switch_distance = d.switch_distances[k - 1];
    return TRL_OK;
}

void mesh_data_free(mesh_data *mesh) {
    ARRAY_FREE(mesh->host, &mesh->vertices);
    ARRAY_FREE(mesh->host, &mesh->indices);
}
