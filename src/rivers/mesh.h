/* The coarse mesh that main rivers run along: an icosphere, or a hexagon on flat ground. */
#ifndef RIVERS_MESH_H
#define RIVERS_MESH_H

#include "base/host.h"
#include "base/maths.h"

#include <terrella/chunk.h>

#define MOST_MESH_STEPS 256
#define MOST_NEIGHBOURS 6
#define NO_MESH_NODE UINT32_MAX

typedef struct mesh_face {
    vector corners[3]; /* on flat ground z is 1, so that one projection serves both */
    basis to_weights;
    vector middle;
} mesh_face;

typedef struct node_mesh {
    double radius;  /* 0 on flat ground */
    vector centre;  /* of flat ground */
    uint32_t steps; /* along a face's edge */
    double spacing; /* metres between nodes, on average */
    uint32_t face_count, node_count;
    mesh_face faces[TRL_GLOBE_FACES];
    uint32_t *nodes;                         /* of each face's lattice, which share their borders */
    uint32_t (*neighbours)[MOST_NEIGHBOURS]; /* the last may be NO_MESH_NODE */
} node_mesh;

/* The spacing that a body has unless it is told, and the least that it can have. */
double mesh_usual_spacing(const trl_body *body);
double mesh_least_spacing(const trl_body *body);

/* `mesh` starts zeroed and needs mesh_free. It also gives the nodes' sites, for host_free. */
trl_status mesh_make(const trl_host *host, const trl_body *body, const double centre[2],
                     double spacing, node_mesh *mesh, vector **sites, trl_error *error);
void mesh_free(const trl_host *host, node_mesh *mesh);

/* Whether it lies on the rim of flat ground's hexagon. */
static inline bool is_on_rim(const node_mesh *mesh, uint32_t node) {
    return mesh->radius == 0 && mesh->neighbours[node][MOST_NEIGHBOURS - 1] == NO_MESH_NODE;
}

/* A triangle of the mesh, and a place in it. Places past the rim are moved onto it. */
typedef struct mesh_place {
    uint32_t face, i, j;
    bool is_upper; /* half of its square */
    double weights[3];
} mesh_place;

/* It looks in `likely_face` first. */
mesh_place mesh_locate(const node_mesh *mesh, vector site, uint32_t likely_face);

/* In the order of the place's weights. */
void mesh_corners(const node_mesh *mesh, const mesh_place *place, uint32_t nodes[3]);

void mesh_corner_sites(const node_mesh *mesh, const mesh_place *place, vector sites[3]);

/* The number of point (i, j) in a triangular lattice of `steps` a side. */
static inline uint32_t lattice_index(uint32_t steps, uint32_t i, uint32_t j) {
    return i * (2 * steps + 3 - i) / 2 + j;
}

static inline uint32_t lattice_points(uint32_t steps) {
    return (steps + 1) * (steps + 2) / 2;
}

/* The triangle of such a lattice that holds the point with those weights of corners 1 and 2. */
static inline mesh_place lattice_place_at(uint32_t steps, double b, double c) {
    const double just_inside = 1 - 1e-12;
    b *= steps * just_inside;
    c *= steps * just_inside;
    mesh_place p = {.i = (uint32_t)(int32_t)b, .j = (uint32_t)(int32_t)c};
    b -= p.i;
    c -= p.j;
    p.is_upper = b + c > 1;
    p.weights[0] = fabs(1 - b - c);
    p.weights[1] = p.is_upper ? 1 - c : b;
    p.weights[2] = p.is_upper ? 1 - b : c;
    return p;
}

#endif
