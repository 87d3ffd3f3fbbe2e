/* The shared vertex and index buffers. */
#include "base/list.h"
#include "base/slots.h"
#include "props/mesh.h"

#include <string.h>

_Static_assert(sizeof(trl_vertex) == 32, "shaders read vertices as they are");

typedef struct region {
    list link;
    size_t first_vertex, vertex_count, index_count; /* index_count is of all levels */
    trl_lod_slice levels[TRL_MAX_LOD_LEVELS];
    size_t level_count;
    box bounds;
} region;

struct trl_mesh_pool {
    trl_host host;
    ARRAY(trl_vertex) vertices;
    index_array indices;
    slot_table handles;
    list regions; /* in the order they lie in both buffers */
    size_t wasted_vertices;
    uint64_t revision;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `r` is a name being declared. */
#define EACH_REGION(pool, r)                                                                       \
    for (region *r = CONTAINER_OF((pool)->regions.next, region, link);                             \
         &(r)->link != &(pool)->regions; (r) = CONTAINER_OF((r)->link.next, region, link))
/* NOLINTEND(bugprone-macro-parentheses) */

trl_status trl_mesh_pool_create(const trl_host *host, trl_mesh_pool **pool, trl_error *error) {
    trl_host own;
    TRY(DESC_READ(trl_host, &own, host, error));
    *pool = NEW(&own, trl_mesh_pool, 1);
    if (!*pool)
        return FAIL_MEMORY(error);
    (*pool)->host = own;
    list_clear(&(*pool)->regions);
    return TRL_OK;
}

void trl_mesh_pool_destroy(trl_mesh_pool *pool) {
    if (!pool)
        return;
    trl_host host = pool->host;
    for (size_t k = 0; k < pool->handles.entries.count; k++)
        host_free(&host, pool->handles.entries.items[k].value);
    ARRAY_FREE(&host, &pool->handles.entries);
    ARRAY_FREE(&host, &pool->vertices);
    ARRAY_FREE(&host, &pool->indices);
    host_free(&host, pool);
}

trl_status mesh_pool_add(trl_mesh_pool *pool, const mesh_data *mesh, trl_mesh *handle,
                         trl_error *error) {
    const trl_host *host = &pool->host;
    size_t vertices = pool->vertices.count + mesh->vertices.count,
           indices = pool->indices.count + mesh->indices.count;
    if (vertices > 1u << 27 || indices > 1u << 30)
        return FAIL(error, TRL_ERROR_LIMIT,
                    "the mesh pool is full at 4 GiB of vertices or of indices");
    region *r = NEW(host, region, 1);
    if (!r || !ARRAY_RESERVE(host, &pool->vertices, vertices) ||
        !ARRAY_RESERVE(host, &pool->indices, indices) ||
        !slots_add(host, &pool->handles, r, &handle->index, &handle->generation)) {
        host_free(host, r);
        return FAIL_MEMORY(error);
    }
    *r = (region){.first_vertex = pool->vertices.count,
                  .vertex_count = mesh->vertices.count,
                  .index_count = mesh->indices.count,
                  .level_count = mesh->level_count,
                  .bounds = box_empty()};
    for (size_t k = 0; k < mesh->level_count; k++) {
        r->levels[k] = mesh->levels[k];
        r->levels[k].index_offset += pool->indices.count;
    }
    memcpy(pool->vertices.items + r->first_vertex, mesh->vertices.items,
           mesh->vertices.count * sizeof(trl_vertex));
    pool->vertices.count = vertices;
    for (size_t k = 0; k < mesh->indices.count; k++) {
        pool->indices.items[pool->indices.count++] =
            mesh->indices.items[k] + (uint32_t)r->first_vertex;
        box_include(&r->bounds, vertex_position(&mesh->vertices.items[mesh->indices.items[k]]));
    }
    list_move_last(&pool->regions, &r->link);
    pool->revision++;
    return TRL_OK;
}

trl_status trl_mesh_pool_append(trl_mesh_pool *pool, const trl_mesh_desc *desc, trl_mesh *mesh,
                                trl_error *error) {
    mesh_data data;
    trl_status status = mesh_prepare(&pool->host, desc, &(cutout){0}, &data, error);
    if (status == TRL_OK)
        status = mesh_pool_add(pool, &data, mesh, error);
    mesh_data_free(&data);
    return status;
}

static trl_status find(const trl_mesh_pool *pool, trl_mesh mesh, region **found, trl_error *error) {
    *found = slots_get(&pool->handles, mesh.index, mesh.generation);
    return *found ? TRL_OK
                  : FAIL(error, TRL_ERROR_HANDLE, "there is no such mesh, or it was removed");
}

trl_status trl_mesh_pool_remove(trl_mesh_pool *pool, trl_mesh mesh, trl_error *error) {
    region *r;
    TRY(find(pool, mesh, &r, error));
    pool->wasted_vertices += r->vertex_count;
    list_remove(&r->link);
    slots_remove(&pool->handles, mesh.index);
    host_free(&pool->host, r);
    return TRL_OK;
}

trl_status trl_mesh_pool_describe(const trl_mesh_pool *pool, trl_mesh mesh,
                                  trl_instanced_cluster *cluster, trl_error *error) {
    region *r;
    TRY(find(pool, mesh, &r, error));
    cluster->vertex_offset = r->first_vertex * sizeof(trl_vertex);
    cluster->vertex_count = r->vertex_count;
    cluster->index_offset = r->levels[0].index_offset;
    cluster->index_count = r->levels[0].index_count;
    cluster->lod_alternates = r->level_count > 1 ? r->levels + 1 : NULL;
    cluster->lod_alternate_count = r->level_count - 1;
    vector_store_floats(r->bounds.low, cluster->local_bb_min);
    vector_store_floats(r->bounds.high, cluster->local_bb_max);
    return TRL_OK;
}

static void shrink(const trl_host *host, void *items, size_t *capacity, size_t count, size_t size) {
    void *block;
    memcpy(&block, items, sizeof block);
    block = block ? host_resize(host, block, count, size) : NULL;
    if (!block)
        return;
    memcpy(items, &block, sizeof block);
    *capacity = count;
}

static void close_gaps(trl_mesh_pool *pool) {
    pool->vertices.count = pool->indices.count = pool->wasted_vertices = 0;
    EACH_REGION(pool, r) {
        size_t vertex_shift = r->first_vertex - pool->vertices.count,
               index_shift = r->levels[0].index_offset - pool->indices.count;
        memmove(pool->vertices.items + pool->vertices.count, pool->vertices.items + r->first_vertex,
                r->vertex_count * sizeof(trl_vertex));
        pool->vertices.count += r->vertex_count;
        uint32_t *to = pool->indices.items + pool->indices.count;
        for (size_t k = 0; k < r->index_count; k++)
            to[k] = to[k + index_shift] - (uint32_t)vertex_shift;
        pool->indices.count += r->index_count;
        r->first_vertex -= vertex_shift;
        for (size_t k = 0; k < r->level_count; k++)
            r->levels[k].index_offset -= index_shift;
    }
    shrink(&pool->host, &pool->vertices.items, &pool->vertices.capacity, pool->vertices.count,
           sizeof(trl_vertex));
    shrink(&pool->host, &pool->indices.items, &pool->indices.capacity, pool->indices.count,
           sizeof(uint32_t));
    pool->revision++;
}

static const region *region_of(const trl_mesh_pool *pool, const trl_instanced_cluster *c) {
    EACH_REGION(pool, r) {
        if (c->vertex_offset == r->first_vertex * sizeof(trl_vertex) &&
            c->vertex_count == r->vertex_count && c->index_offset == r->levels[0].index_offset &&
            (!c->lod_alternate_count || c->lod_alternates == r->levels + 1))
            return r;
    }
    return NULL;
}

trl_status trl_mesh_pool_compact(trl_mesh_pool *pool, trl_instanced_cluster *clusters,
                                 size_t cluster_count, trl_error *error) {
    const region **owners = host_new(&pool->host, cluster_count, sizeof(void *));
    if (!owners)
        return FAIL_MEMORY(error);
    size_t known = 0;
    while (known < cluster_count && (owners[known] = region_of(pool, &clusters[known])))
        known++;
    if (known == cluster_count) {
        close_gaps(pool);
        for (size_t k = 0; k < cluster_count; k++) {
            clusters[k].vertex_offset = owners[k]->first_vertex * sizeof(trl_vertex);
            clusters[k].index_offset = owners[k]->levels[0].index_offset;
        }
    }
    host_free(&pool->host, owners);
    return known == cluster_count
               ? TRL_OK
               : FAIL(error, TRL_ERROR_HANDLE, "cluster %zu is not of a mesh in this pool", known);
}

double mesh_pool_waste(const trl_mesh_pool *pool) {
    return (double)pool->wasted_vertices / (double)MAX(pool->vertices.count, 1);
}

const trl_vertex *trl_mesh_pool_vertices(const trl_mesh_pool *pool, size_t *count) {
    if (count)
        *count = pool->vertices.count;
    return pool->vertices.items;
}

const uint32_t *trl_mesh_pool_indices(const trl_mesh_pool *pool, size_t *count) {
    if (count)
        *count = pool->indices.count;
    return pool->indices.items;
}

uint64_t trl_mesh_pool_revision(const trl_mesh_pool *pool) {
    return pool->revision;
}
