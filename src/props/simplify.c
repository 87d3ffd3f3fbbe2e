/* Simplification by quadric error (Garland and Heckbert, 1997), through meshoptimizer, and the
 * measurement of what it cost. */
#include "props/mesh.h"

#include <meshoptimizer.h>
#include <string.h>

#define ERROR_SAMPLES 400
#define MAX_TWINS 6

static double segment_distance2(vector p, vector a, vector b) {
    vector along = subtract(b, a), from = subtract(p, a);
    from =
        add_scaled(from, along,
                   dot(along, along) > 0 ? -clamp(dot(from, along) / dot(along, along), 0, 1) : 0);
    return dot(from, from);
}

static double triangle_distance2(vector p, vector a, vector b, vector c) {
    vector normal = cross(subtract(b, a), subtract(c, a));
    bool over = dot(cross(subtract(b, a), subtract(p, a)), normal) > 0 &&
                dot(cross(subtract(c, b), subtract(p, b)), normal) > 0 &&
                dot(cross(subtract(a, c), subtract(p, c)), normal) > 0;
    if (over)
        return square(dot(subtract(p, a), normal)) / dot(normal, normal);
    return lesser(segment_distance2(p, a, b),
                  lesser(segment_distance2(p, b, c), segment_distance2(p, c, a)));
}

typedef struct probe {
    vector at;
    double nearest2, nearest;
} probe;

static int by_x(const void *a, const void *b) {
    return COMPARE(((const probe *)a)->at.x, ((const probe *)b)->at.x);
}

/* Tries each triangle against the probes that lie within `reach` of it along x. */
static void approach(probe *probes, size_t count, const trl_vertex *vertices,
                     const uint32_t *indices, size_t index_count, double reach) {
    for (size_t k = 0; k < index_count; k += 3) {
        vector a = vertex_position(&vertices[indices[k]]),
               b = vertex_position(&vertices[indices[k + 1]]),
               c = vertex_position(&vertices[indices[k + 2]]);
        box around = {a, a};
        box_include(&around, b), box_include(&around, c);
        size_t first = 0;
        for (size_t step = 256; step; step /= 2)
            first += first + step <= count && probes[first + step - 1].at.x < around.low.x - reach
                         ? step
                         : 0;
        for (probe *p = probes + first; p < probes + count && p->at.x <= around.high.x + reach;
             p++) {
            if (greater(greater(around.low.y - p->at.y, p->at.y - around.high.y),
                        greater(around.low.z - p->at.z, p->at.z - around.high.z)) >=
                lesser(p->nearest, reach))
                continue;
            double own = triangle_distance2(p->at, a, b, c);
            if (own < p->nearest2)
                p->nearest2 = own, p->nearest = sqrt(own);
        }
    }
}

double mesh_error(const trl_vertex *vertices, const uint32_t *original, size_t original_count,
                  const uint32_t *simpler, size_t simpler_count) {
    probe probes[ERROR_SAMPLES];
    size_t count = MIN(original_count, ERROR_SAMPLES);
    box around = box_empty();
    for (size_t k = 0; k < count; k++) {
        probes[k] = (probe){vertex_position(&vertices[original[k * original_count / count]]),
                            INFINITY, INFINITY};
        box_include(&around, probes[k].at);
    }
    sort(probes, count, sizeof *probes, by_x);
    double size = 2 * box_radius(&around), worst = size;
    /* A result within the reach that was searched is exact. */
    for (int halvings = 6; halvings >= 0 && simpler_count; halvings -= 2) {
        double reach = ldexp(size, -halvings);
        approach(probes, count, vertices, simpler, simpler_count, reach);
        worst = 0;
        for (size_t k = 0; k < count; k++)
            worst = greater(worst, probes[k].nearest);
        if (worst <= reach)
            break;
    }
    return lesser(worst, size);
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
             *packed_index = twins + vertex_count;
    float(*packed)[3] = host_new(mesh->host, vertex_count, sizeof *packed);
    uint32_t *original = NEW(mesh->host, uint32_t, vertex_count), used = 0;
    bool made = twins && packed && original;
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
    if (!kept)
        return false;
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
