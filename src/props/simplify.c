/* Simplification by quadric error (Garland and Heckbert, 1997), through meshoptimizer. */
#include "props/mesh.h"
#include "props/meshopt_shim.h"

#include <meshoptimizer.h>
#include <string.h>

#define MAX_TWINS 6
/* Keeping the seams is worth this many times the error. */
#define SEAM_ERROR_ALLOWANCE 1.5f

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
        if (cost < best) {
            best = cost;
            memcpy(corners, tried, sizeof tried);
        }
    }
}

/* A mesh's vertices with each position only once. */
typedef struct welded_vertices {
    float (*positions)[3];
    uint32_t count;
    uint32_t *original;     /* for each of these, the mesh's first vertex at its position */
    uint32_t *welded_index; /* for each vertex of the mesh, which of these it is */
    uint32_t *twins;        /* for each vertex of the mesh, as choose_twins takes them */
} welded_vertices;

/* Fills a zeroed one. False when out of memory. Call welded_free either way. */
static bool welded_init(welded_vertices *welded, const mesh_data *mesh, const uint32_t *weld,
                        size_t vertex_count) {
    welded->positions = host_new(mesh->host, vertex_count, sizeof *welded->positions);
    welded->original = NEW(mesh->host, uint32_t, vertex_count);
    welded->welded_index = NEW(mesh->host, uint32_t, vertex_count);
    welded->twins = NEW(mesh->host, uint32_t, vertex_count);
    if (!welded->positions || !welded->original || !welded->welded_index || !welded->twins)
        return false;
    for (uint32_t k = 0; k < vertex_count; k++) {
        uint32_t first = weld[k];
        if (first != k) {
            welded->twins[k] = welded->twins[first];
            welded->twins[first] = k;
            welded->welded_index[k] = welded->welded_index[first];
            continue;
        }
        memcpy(welded->positions[welded->count], mesh->vertices.items[k].position,
               sizeof *welded->positions);
        welded->original[welded->count] = k;
        welded->welded_index[k] = welded->count;
        welded->count++;
    }
    return true;
}

static void welded_free(const trl_host *host, const welded_vertices *welded) {
    host_free(host, welded->positions);
    host_free(host, welded->original);
    host_free(host, welded->welded_index);
    host_free(host, welded->twins);
}

/* Seams lock the vertices on them, so a mesh that is all seams is simplified without them. */
static bool simplify_welded(const mesh_data *mesh, const welded_vertices *welded,
                            index_array *indices, size_t target, float *relative_error) {
    uint32_t *items = indices->items;
    for (size_t k = 0; k < indices->count; k++)
        items[k] = welded->welded_index[items[k]];
    vertex_positions positions = {welded->positions[0], welded->count, sizeof *welded->positions};
    if (!shim_simplify(positions, items, &indices->count, target, relative_error))
        return false;
    bool far_from_target = indices->count > target * 3 / 2;
    if (far_from_target && !shim_simplify_sloppy(positions, items, &indices->count, target))
        return false;
    for (size_t k = 0; k < indices->count; k++)
        items[k] = welded->original[items[k]];
    for (size_t k = 0; k < indices->count; k += 3)
        choose_twins(mesh->vertices.items, welded->twins, items + k);
    return true;
}

bool mesh_simplify(const mesh_data *mesh, const uint32_t *weld, size_t vertex_count,
                   index_array *indices, size_t target, double *error) {
    size_t seamed_count = indices->count;
    uint32_t *seamed = NEW_RAW(mesh->host, uint32_t, seamed_count);
    if (!seamed)
        return false;
    memcpy(seamed, indices->items, seamed_count * sizeof *seamed);
    vertex_positions positions = {mesh->vertices.items->position, vertex_count, sizeof(trl_vertex)};
    float seamed_error = 0;
    float welded_error = 0;
    welded_vertices welded = {0};
    bool made = shim_simplify(positions, seamed, &seamed_count, target, &seamed_error) &&
                welded_init(&welded, mesh, weld, vertex_count) &&
                simplify_welded(mesh, &welded, indices, target, &welded_error);
    if (made) {
        bool near_target = seamed_count <= target * 5 / 4;
        bool keep_seams = near_target && seamed_error <= SEAM_ERROR_ALLOWANCE * welded_error;
        if (keep_seams) {
            memcpy(indices->items, seamed, seamed_count * sizeof *seamed);
            indices->count = seamed_count;
        }
        /* This call allocates nothing, so it needs no shim. */
        double extent = meshopt_simplifyScale(positions.first, positions.count, positions.stride);
        *error = extent * (keep_seams ? seamed_error : welded_error);
    }
    welded_free(mesh->host, &welded);
    host_free(mesh->host, seamed);
    return made;
}
