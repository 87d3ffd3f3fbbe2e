/* Buildings and bridges. Only their footprints are kept, in cells. Each wall and each piece of roof
 * is an instance of one of three small models, and those are made when a view or a ray needs them.
 */
#ifndef PROPS_BUILDINGS_H
#define PROPS_BUILDINGS_H

#include "props/layer.h"

/* The models. A square and a triangle lie from 0 to 1 in X and Y, and face up. A tube is four walls
 * around the same square, and 1 high. */
enum { MODEL_SQUARE, MODEL_TRIANGLE, MODEL_TUBE, BUILDING_MODELS };

/* Here and below, positions are metres in the frame of the cell: east, north and up. */
typedef struct footprint_point {
    float x, y;
    uint32_t next; /* in its ring, which has the building on its left */
} footprint_point;

typedef struct deck_point {
    float x, y, z, ground;
} deck_point;

typedef struct building {
    uint32_t id;                       /* its low word */
    uint32_t first_point, point_count; /* of a footprint, or of a deck */
    uint32_t first_triangle, triangle_count;
    /* The rectangle around it. `along` is a unit vector, and the long way. */
    float centre[2], along[2], half[2];
    float base, eaves, ridge;  /* heights */
    uint8_t walls[4], roof[4]; /* as building_looks.h says */
    float deck_width;          /* 0 unless it is a bridge */
    bool is_box;               /* from afar, its rectangle can stand for it */
} building;

typedef struct footprint_triangle {
    uint16_t corners[3];
} footprint_triangle;

typedef struct building_cell {
    vector origin;
    basis axes;
    uint64_t id_base;
    box bounds;
    float largest; /* size of a building */
    uint64_t revision;
    ARRAY(building) buildings;
    ARRAY(footprint_point) points;
    ARRAY(deck_point) deck;
    ARRAY(footprint_triangle) triangles;
} building_cell;

/* It changes under the props' lock. */
typedef struct building_set {
    layer layer; /* it is in no list, and has no instances of its own */
    ARRAY(building_cell *) cells;
    map by_key;
    disc_node *tree; /* over the first `indexed` cells' spheres, in the world */
    size_t indexed, count;
} building_set;

/* Drawn as a box, a building is at most this many metres off. */
#define BOX_ERROR 2.5

static inline vector cell_position(const building_cell *cell, vector local) {
    return add(cell->origin, from_basis(&cell->axes, local));
}

static inline disc cell_sphere(const building_cell *cell) {
    return (disc){cell_position(cell, box_centre(&cell->bounds)), box_radius(&cell->bounds)};
}

/* In its cell's frame. */
static inline disc building_sphere(const building *b) {
    vector half = {b->half[0], b->half[1], ((double)b->ridge - b->base) / 2};
    return (disc){{b->centre[0], b->centre[1], b->base + half.z}, length(half)};
}

/* buildings.c */

/* The cell for a building at a site, which is made if there is none. NULL when out of memory. */
building_cell *buildings_cell_at(const trl_host *host, const trl_body *body, building_set *set,
                                 vector site, uint64_t id);

/* For one whose points are the last of the cell's. False when out of memory. */
bool buildings_append(const trl_host *host, building_set *set, building_cell *cell, building b);

/* Makes the tree anew. False when out of memory, and the old one then stays. */
bool buildings_index(const trl_host *host, building_set *set);
void buildings_free(const trl_host *host, building_set *set);

/* Whether a position on the ground is in one, under one, or within `margin` metres of that. */
bool buildings_cover(const building_set *set, vector position, double margin);

/* building_maker.c */

/* Of a feature that feature_check has passed. */
trl_status building_check(const trl_body *body, const trl_map_feature *f, trl_error *error);

/* Adds those of the features that are buildings or bridges, to a set that has its models. They have
 * been checked. It takes the lock itself, and gives a disc around them all. */
trl_status buildings_add(prop_set *props, size_t count, const trl_map_feature *features,
                         disc *around, trl_error *error);

/* building_faces.c */

typedef struct building_face {
    uint32_t model;
    vector origin;
    basis axes;
    uint8_t colour[4];
} building_face;

typedef struct face_sink {
    void (*take)(void *user, const building_face *face);
    void *user;
} face_sink;

void building_faces(const building_cell *cell, const building *b, bool from_afar, face_sink sink);

/* In the world. */
trl_transform face_transform(const building_cell *cell, const building_face *face);

/* The triangles of one of the models. */
typedef struct unit_mesh {
    const float (*positions)[3], (*normals)[3];
    const uint32_t *indices;
    size_t vertex_count, index_count;
} unit_mesh;

unit_mesh building_mesh(uint32_t model);

#endif
