/* Simplification by quadric error (Garland and Heckbert, 1997), through meshoptimizer. */
#include "props/mesh.h"

#include <meshoptimizer.h>
#include <string.h>

#define MAX_TWINS 6

bool mesh_scratch_is_free(const trl_host *host, size_t vertex_count, size_t index_count) {
    const trl_host hosts[2] = {*host, {0}};
    bool found = true;
    for (int k = 0; k < (host->reallocate ? 2 : 1) && found; k++) {
        void *block = host_resize(&hosts[k], NULL, 4 * vertex_count + index_count + 16384, 32);
        found = block != NULL;
        host_free(&hosts[k], block);
    }
    return found;
}

/* Of the vertices at each corner's position, picks those that lie closest in the texture and face
 * the way the triangle does. `twins` links each vertex to the next at its position, or is 0. */
static void choose_twins(const trl_vertex *vertices, const uint32_t *twins, uint32_t corners[3]) {
    uint32_t options[3][MAX_TWINS], counts[3] = {0};
    for (int k = 0; k < 3; k++)
        for (uint32_t v = corners[k]; counts[k] < MAX_TWINS && (v || !counts[k]); v = twins[v])
            options[k][counts[k]++] = v;
    vector facing = normalised(triangle_area(vertices, corners));
    double best = INFINITY;
    for (uint32_t choice = 0; choice < counts[0] * counts[1] * counts[2]; choice++) {
        uint32_t tried[3] = {options[0][choice % counts[0]],
                             options[1][choice / counts[0] % counts[1]],
                             options[2][choice / counts[0] / counts[1]]};
        double cost = 0;
        for (int k = 0; k < 3; k++) {
            const trl_vertex *a = &vertices[tried[k]], *b = &vertices[tried[(k + 1) % 3]];
            cost += fabsf(a->uv[0] - b->uv[0]) + fabsf(a->uv[1] - b->uv[1]) -
                    0.01 * dot(vertex_normal(a), facing);
        }
        if (cost < best)
            best = cost, memcpy(corners, tried, sizeof tried);
    }
}

/* Seams lock the vertices on them, so a mesh that is all seams is simplified without them. */
static bool simplify_welded(const mesh_data *mesh, const uint32_t *weld, size_t vertex_count,
                            index_array *indices, size_t target, float *error) {
    const trl_vertex *vertices = mesh->vertices.items;
    uint32_t *twins = NEW(mesh->host, uint32_t, 2 * vertex_count),
             *packed_index = twins ? twins + vertex_count : NULL;
    float(*packed)[3] = host_new(mesh->host, vertex_count, sizeof *packed);
    uint32_t *original = NEW(mesh->host, uint32_t, vertex_count), used = 0;
    bool made = twins && packed && original &&
                mesh_scratch_is_free(mesh->host, vertex_count, indices->count);
    for (uint32_t k = 0; made && k < vertex_count; k++) {
        if (weld[k] != k) {
            twins[k] = twins[weld[k]], twins[weld[k]] = k;
            continue;
        }
        memcpy(packed[used], vertices[k].position, sizeof *packed);
        original[used] = k, packed_index[k] = used++;
    }
    if (made) {
        uint32_t *items = indices->items;
        for (size_t k = 0; k < indices->count; k++)
            items[k] = packed_index[weld[items[k]]];
        indices->count = meshopt_simplify(items, items, indices->count, packed[0], used,
                                          sizeof *packed, target, 1, 0, error);
        if (indices->count > target * 3 / 2)
            indices->count = meshopt_simplifySloppy(items, items, indices->count, packed[0], used,
                                                    sizeof *packed, target, 1, NULL);
        for (size_t k = 0; k < indices->count; k++)
            items[k] = original[items[k]];
        for (size_t k = 0; k < indices->count; k += 3)
            choose_twins(vertices, twins, items + k);
    }
    host_free(mesh->host, twins), host_free(mesh->host, packed), host_free(mesh->host, original);
    return made;
}

bool mesh_simplify(const mesh_data *mesh, const uint32_t *weld, size_t vertex_count,
                   index_array *indices, size_t target, double *error) {
    const float *positions = mesh->vertices.items->position;
    double scale = meshopt_simplifyScale(positions, vertex_count, sizeof(trl_vertex));
    uint32_t *kept = NEW_RAW(mesh->host, uint32_t, indices->count);
    if (!kept || !mesh_scratch_is_free(mesh->host, vertex_count, indices->count)) {
        host_free(mesh->host, kept);
        return false;
    }
    /* Keeping the seams is worth somewhat more error, but not many times more. */
    float seamed = 0, welded = 0;
    size_t count = meshopt_simplify(kept, indices->items, indices->count, positions, vertex_count,
                                    sizeof(trl_vertex), target, 1, 0, &seamed);
    bool made = simplify_welded(mesh, weld, vertex_count, indices, target, &welded),
         keep_seams = count <= target * 5 / 4 && seamed <= 1.5f * welded;
    if (keep_seams)
        memcpy(indices->items, kept, count * sizeof *kept), indices->count = count;
    *error = scale * (keep_seams ? seamed : welded);
    host_free(mesh->host, kept);
    return made;
}
