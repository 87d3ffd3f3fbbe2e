/* What simplification cost. The worst vertex is usually a lone one, so every vertex is measured,
 * against a tree of boxes around the simpler triangles. */
#include "props/mesh.h"

#define LEAF_TRIANGLES 8
/* Deeper than this, splits are by count, which bounds the recursion. */
#define DEEPEST_SPLIT_BY_PLACE 40

typedef struct triangle {
    const uint32_t *corners;
    float centre[3];
} triangle;

/* Its first child follows it. A leaf has no second child. */
typedef struct node {
    box bounds;
    size_t first, count, second_child;
} node;

typedef struct tree {
    const mesh_data *mesh;
    triangle *triangles;
    ARRAY(node) nodes;
} tree;

static vector corner_of(const tree *t, size_t index, int corner) {
    return vertex_position(&t->mesh->vertices.items[t->triangles[index].corners[corner]]);
}

/* Halves the longest side of the box around the centres, and returns how many are below. */
static size_t partition(triangle *triangles, size_t count) {
    box around = box_empty();
    for (size_t k = 0; k < count; k++)
        box_include(&around, vector_of_floats(triangles[k].centre));
    vector size = subtract(around.high, around.low);
    int axis = size.x >= greater(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    double middle[3];
    vector_store(box_centre(&around), middle);
    size_t below = 0;
    for (size_t k = 0; k < count; k++) {
        triangle own = triangles[k];
        if (own.centre[axis] < middle[axis])
            triangles[k] = triangles[below], triangles[below++] = own;
    }
    return below;
}

static bool build(tree *t, size_t first, size_t count, int depth) {
    size_t index = t->nodes.count;
    node made = {box_empty(), first, count, 0};
    if (!ARRAY_PUSH(t->mesh->host, &t->nodes, made))
        return false;
    if (count <= LEAF_TRIANGLES) {
        for (size_t k = 0; k < 3 * count; k++)
            box_include(&made.bounds, corner_of(t, first + k / 3, (int)(k % 3)));
    } else {
        size_t below = depth < DEEPEST_SPLIT_BY_PLACE ? partition(t->triangles + first, count) : 0;
        below = below ? below : count / 2;
        if (!build(t, first, below, depth + 1))
            return false;
        made.second_child = t->nodes.count;
        if (!build(t, first + below, count - below, depth + 1))
            return false;
        made.bounds = t->nodes.items[index + 1].bounds;
        box_include(&made.bounds, t->nodes.items[made.second_child].bounds.low);
        box_include(&made.bounds, t->nodes.items[made.second_child].bounds.high);
    }
    t->nodes.items[index] = made;
    return true;
}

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

static double box_distance2(vector p, const box *b) {
    return square(p.x - clamp(p.x, b->low.x, b->high.x)) +
           square(p.y - clamp(p.y, b->low.y, b->high.y)) +
           square(p.z - clamp(p.z, b->low.z, b->high.z));
}

/* Lowers a squared distance to that of the nearest triangle, or until it is down to `enough`. */
static double nearest2(const tree *t, const node *n, vector p, double nearest, double enough) {
    if (!n->second_child) {
        for (size_t k = n->first; k < n->first + n->count && nearest > enough; k++)
            nearest = lesser(nearest, triangle_distance2(p, corner_of(t, k, 0), corner_of(t, k, 1),
                                                         corner_of(t, k, 2)));
        return nearest;
    }
    const node *children[2] = {n + 1, &t->nodes.items[n->second_child]};
    double gaps[2] = {box_distance2(p, &children[0]->bounds),
                      box_distance2(p, &children[1]->bounds)};
    for (int k = 0, nearer = gaps[1] < gaps[0]; k < 2 && nearest > enough; k++)
        if (gaps[k ^ nearer] < nearest)
            nearest = nearest2(t, children[k ^ nearer], p, nearest, enough);
    return nearest;
}

bool mesh_error(const mesh_data *mesh, const uint32_t *original, size_t original_count,
                const uint32_t *simpler, size_t simpler_count, double *error) {
    size_t count = simpler_count / 3;
    tree t = {.mesh = mesh, .triangles = NEW(mesh->host, triangle, count)};
    bool *measured = NEW(mesh->host, bool, mesh->vertices.count), made = t.triangles && measured;
    for (size_t k = 0; made && k < count; k++) {
        t.triangles[k].corners = simpler + 3 * k;
        vector sum = add(add(corner_of(&t, k, 0), corner_of(&t, k, 1)), corner_of(&t, k, 2));
        vector_store_floats(scaled(sum, 1.0 / 3), t.triangles[k].centre);
    }
    made = made && build(&t, 0, count, 0);
    double worst = 0;
    box around = box_empty();
    for (size_t k = 0; made && k < original_count; k++) {
        if (measured[original[k]])
            continue;
        measured[original[k]] = true;
        vector p = vertex_position(&mesh->vertices.items[original[k]]);
        box_include(&around, p);
        worst = greater(worst, nearest2(&t, t.nodes.items, p, INFINITY, worst));
    }
    /* With no triangles left, the whole mesh is the error. */
    *error = lesser(sqrt(worst), 2 * box_radius(&around));
    host_free(mesh->host, measured);
    host_free(mesh->host, t.triangles);
    ARRAY_FREE(mesh->host, &t.nodes);
    return made;
}
