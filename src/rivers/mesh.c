#include "rivers/mesh.h"

#include <string.h>

#define USUAL_SPACING 36e3 /* metres */
#define USUAL_STEPS 192
#define FACE_EDGE_IN_RADII 1.2 /* on average, over the sphere */
#define FLAT_FACE_COUNT 6
#define MOST_CORNERS 12
#define LEAST_FLAT_SPACING 100.0

double mesh_usual_spacing(const trl_body *body) {
    return greater(USUAL_SPACING, FACE_EDGE_IN_RADII * body->radius / USUAL_STEPS);
}

double mesh_least_spacing(const trl_body *body) {
    return body->radius > 0 ? FACE_EDGE_IN_RADII * body->radius / MOST_MESH_STEPS
                            : LEAST_FLAT_SPACING;
}

static void lay_out_globe(node_mesh *mesh, double spacing) {
    double edge = FACE_EDGE_IN_RADII * mesh->radius;
    mesh->steps = (uint32_t)clamp(edge / spacing + 0.5, 1, MOST_MESH_STEPS);
    mesh->spacing = edge / mesh->steps;
    mesh->face_count = TRL_GLOBE_FACES;
    for (uint32_t k = 0; k < TRL_GLOBE_FACES; k++) {
        trl_face_frame face = trl_icosphere_face(k, 1);
        mesh->faces[k] = (mesh_face){.corners = {vector_of_floats(face.a), vector_of_floats(face.b),
                                                 vector_of_floats(face.c)}};
    }
}

static void lay_out_hexagon(node_mesh *mesh, double spacing) {
    const double row = sqrt(0.75);
    const double rim[FLAT_FACE_COUNT][2] = {{1, 0},  {0.5, row},   {-0.5, row},
                                            {-1, 0}, {-0.5, -row}, {0.5, -row}};
    mesh->steps = USUAL_STEPS;
    mesh->spacing = spacing;
    mesh->face_count = FLAT_FACE_COUNT;
    double edge = spacing * USUAL_STEPS;
    for (uint32_t k = 0; k < FLAT_FACE_COUNT; k++) {
        const double *next = rim[(k + 1) % FLAT_FACE_COUNT];
        mesh->faces[k] = (mesh_face){.corners = {{0, 0, 1},
                                                 {rim[k][0] * edge, rim[k][1] * edge, 1},
                                                 {next[0] * edge, next[1] * edge, 1}}};
    }
}

static vector lattice_site(const node_mesh *mesh, uint32_t face, uint32_t i, uint32_t j) {
    const vector *corners = mesh->faces[face].corners;
    vector p = add_scaled(add_scaled(scaled(corners[0], mesh->steps - i - j), corners[1], i),
                          corners[2], j);
    if (mesh->radius > 0)
        return scaled(p, mesh->radius / length(p));
    return (vector){mesh->centre.x + p.x / p.z, mesh->centre.y + p.y / p.z, 0};
}

/* Gives the points that faces share one number. */
typedef struct numbering {
    vector corners[MOST_CORNERS];
    uint32_t corner_count;
    uint32_t first_on_edge[MOST_CORNERS][MOST_CORNERS]; /* 0 until it has one */
    uint32_t next;
} numbering;

static uint32_t corner_number(numbering *n, vector corner) {
    uint32_t k = 0;
    while (k < n->corner_count && distance(n->corners[k], corner) > 0)
        k++;
    n->corners[k] = corner;
    n->corner_count = MAX(n->corner_count, k + 1);
    return k;
}

static uint32_t point_on_edge(numbering *n, uint32_t steps, uint32_t from, uint32_t to,
                              uint32_t step) {
    if (step == 0 || step == steps)
        return step ? to : from;
    uint32_t *first = &n->first_on_edge[MIN(from, to)][MAX(from, to)];
    if (!*first) {
        *first = n->next;
        n->next += steps - 1;
    }
    return *first + (from < to ? step : steps - step) - 1;
}

static void number_nodes(node_mesh *mesh) {
    numbering n = {0};
    uint32_t corners[TRL_GLOBE_FACES][3];
    for (uint32_t face = 0; face < mesh->face_count; face++)
        for (int k = 0; k < 3; k++)
            corners[face][k] = corner_number(&n, mesh->faces[face].corners[k]);
    n.next = n.corner_count;
    uint32_t steps = mesh->steps;
    uint32_t *node = mesh->nodes;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const uint32_t *own = corners[face];
        for (uint32_t i = 0; i <= steps; i++)
            for (uint32_t j = 0; i + j <= steps; j++)
                *node++ = j == 0           ? point_on_edge(&n, steps, own[0], own[1], i)
                          : i == 0         ? point_on_edge(&n, steps, own[0], own[2], j)
                          : i + j == steps ? point_on_edge(&n, steps, own[1], own[2], j)
                                           : n.next++;
    }
    mesh->node_count = n.next;
}

static uint32_t node_at(const node_mesh *mesh, uint32_t face, uint32_t i, uint32_t j) {
    return mesh->nodes[face * lattice_points(mesh->steps) + lattice_index(mesh->steps, i, j)];
}

static void add_neighbour(node_mesh *mesh, uint32_t node, uint32_t other) {
    uint32_t *slot = mesh->neighbours[node];
    while (*slot != NO_MESH_NODE && *slot != other)
        slot++;
    *slot = other;
}

/* Every edge is a side of a lower half of some square. */
static void join_nodes(node_mesh *mesh, uint32_t face, vector *sites) {
    for (uint32_t i = 0; i <= mesh->steps; i++)
        for (uint32_t j = 0; i + j <= mesh->steps; j++) {
            uint32_t first = node_at(mesh, face, i, j);
            sites[first] = lattice_site(mesh, face, i, j);
            if (i + j == mesh->steps)
                continue;
            const uint32_t nodes[3] = {first, node_at(mesh, face, i + 1, j),
                                       node_at(mesh, face, i, j + 1)};
            for (int k = 0; k < 3; k++) {
                add_neighbour(mesh, nodes[k], nodes[(k + 1) % 3]);
                add_neighbour(mesh, nodes[k], nodes[(k + 2) % 3]);
            }
        }
}

trl_status mesh_make(const trl_host *host, const trl_body *body, const double centre[2],
                     double spacing, node_mesh *mesh, vector **sites, trl_error *error) {
    mesh->radius = body->radius;
    if (body->radius > 0) {
        lay_out_globe(mesh, spacing);
    } else {
        mesh->centre = (vector){centre[0], centre[1], 0};
        lay_out_hexagon(mesh, spacing);
    }
    for (mesh_face *f = mesh->faces; f < mesh->faces + mesh->face_count; f++) {
        f->to_weights = basis_inverse(&(basis){f->corners[0], f->corners[1], f->corners[2]});
        f->middle = add(add(f->corners[0], f->corners[1]), f->corners[2]);
    }
    mesh->nodes = NEW_RAW(host, uint32_t, (size_t)mesh->face_count * lattice_points(mesh->steps));
    if (!mesh->nodes)
        return FAIL_MEMORY(error);
    number_nodes(mesh);
    mesh->neighbours = host_resize(host, NULL, mesh->node_count, sizeof *mesh->neighbours);
    *sites = mesh->neighbours ? NEW_RAW(host, vector, mesh->node_count) : NULL;
    if (!*sites)
        return FAIL_MEMORY(error);
    memset(mesh->neighbours, UINT8_MAX, mesh->node_count * sizeof *mesh->neighbours);
    for (uint32_t face = 0; face < mesh->face_count; face++)
        join_nodes(mesh, face, *sites);
    return TRL_OK;
}

void mesh_free(const trl_host *host, node_mesh *mesh) {
    host_free(host, mesh->nodes);
    host_free(host, mesh->neighbours);
}

/* Negative outside the face. */
static double depth_in_face(const node_mesh *mesh, uint32_t face, vector p) {
    vector w = into_basis(&mesh->faces[face].to_weights, p);
    return mesh->radius > 0 ? lesser(w.x, lesser(w.y, w.z)) : lesser(w.y, w.z);
}

static uint32_t deepest_face(const node_mesh *mesh, vector p, bool by_middles) {
    uint32_t best = 0;
    double deepest = -INFINITY;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        double depth = by_middles ? dot(mesh->faces[face].middle, p) : depth_in_face(mesh, face, p);
        best = depth > deepest ? face : best;
        deepest = greater(deepest, depth);
    }
    return best;
}

mesh_place mesh_locate(const node_mesh *mesh, vector site, uint32_t likely_face) {
    /* Nearer to an edge than this, rounding could make the answer depend on the hint. */
    double margin = 1e-12 * (mesh->radius + 1);
    vector p =
        mesh->radius > 0 ? site : (vector){site.x - mesh->centre.x, site.y - mesh->centre.y, 1};
    uint32_t face = likely_face;
    for (int tries = 0; tries < 2 && !(depth_in_face(mesh, face, p) > margin); tries++)
        face = deepest_face(mesh, p, tries == 0);
    vector w = into_basis(&mesh->faces[face].to_weights, p);
    w = (vector){greater(w.x, 0), greater(w.y, 0), greater(w.z, 0)};
    double per_sum = 1 / (w.x + w.y + w.z);
    mesh_place place = lattice_place_at(mesh->steps, w.y * per_sum, w.z * per_sum);
    place.face = face;
    return place;
}

void mesh_corners(const node_mesh *mesh, const mesh_place *p, uint32_t nodes[3]) {
    nodes[0] = node_at(mesh, p->face, p->i + p->is_upper, p->j + p->is_upper);
    nodes[1] = node_at(mesh, p->face, p->i + 1, p->j);
    nodes[2] = node_at(mesh, p->face, p->i, p->j + 1);
}

void mesh_corner_sites(const node_mesh *mesh, const mesh_place *p, vector sites[3]) {
    sites[0] = lattice_site(mesh, p->face, p->i + p->is_upper, p->j + p->is_upper);
    sites[1] = lattice_site(mesh, p->face, p->i + 1, p->j);
    sites[2] = lattice_site(mesh, p->face, p->i, p->j + 1);
}
