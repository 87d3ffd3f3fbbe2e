/* From a footprint to its walls and roof, and from a bridge's line to its deck. */
#include "props/buildings.h"

#include "props/building_looks.h"

#include <string.h>

/* Metres, as are all the lengths here. Smaller faces are left out. */
#define THINNEST_FACE 1e-3
#define DECK_THICKNESS 0.9
#define PARAPET_HEIGHT 0.9
#define SHORTEST_PIER 4.0
#define PIER_LENGTH 1.6
#define POINTS_PER_PIER 3
/* At a sharp bend, a deck's edges reach out at most this many times as far. */
#define LONGEST_MITRE 2.0

unit_mesh building_mesh(uint32_t model) {
    static const float flat[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
    static const float up[][3] = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    static const float walls[][3] = {
        {0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}, {1, 1, 0}, {1, 0, 1}, {1, 1, 1},
        {1, 1, 0}, {0, 1, 0}, {1, 1, 1}, {0, 1, 1}, {0, 1, 0}, {0, 0, 0}, {0, 1, 1}, {0, 0, 1}};
    static const float out[][3] = {{0, -1, 0}, {0, -1, 0}, {0, -1, 0}, {0, -1, 0},
                                   {1, 0, 0},  {1, 0, 0},  {1, 0, 0},  {1, 0, 0},
                                   {0, 1, 0},  {0, 1, 0},  {0, 1, 0},  {0, 1, 0},
                                   {-1, 0, 0}, {-1, 0, 0}, {-1, 0, 0}, {-1, 0, 0}};
    static const uint32_t indices[] = {0, 1, 2,  2,  1, 3,  4,  5,  6,  6,  5,  7,
                                       8, 9, 10, 10, 9, 11, 12, 13, 14, 14, 13, 15};
    if (model == MODEL_TUBE)
        return (unit_mesh){walls, out, indices, COUNT_OF(walls), COUNT_OF(indices)};
    return model == MODEL_SQUARE ? (unit_mesh){flat, up, indices, 4, 6}
                                 : (unit_mesh){flat, up, indices, 3, 3};
}

trl_transform face_transform(const building_cell *cell, const building_face *face) {
    trl_transform t;
    vector_store(cell_position(cell, face->origin), t.position);
    vector_store_floats(from_basis(&cell->axes, face->axes.x), t.axes[0]);
    vector_store_floats(from_basis(&cell->axes, face->axes.y), t.axes[1]);
    vector_store_floats(from_basis(&cell->axes, face->axes.z), t.axes[2]);
    return t;
}

typedef struct face_maker {
    const building_cell *cell;
    const building *b;
    face_sink sink;
} face_maker;

static void give(const face_maker *m, building_face face, const uint8_t colour[4]) {
    memcpy(face.colour, colour, sizeof face.colour);
    m->sink.take(m->sink.user, &face);
}

/* A square or a triangle, whose x runs to `right` and whose y to `top`. */
static void give_flat(const face_maker *m, uint32_t model, vector origin, vector right, vector top,
                      const uint8_t colour[4]) {
    basis axes = {subtract(right, origin), subtract(top, origin), {0, 0, 0}};
    axes.z = cross(axes.x, axes.y);
    double longest = greater(length(axes.x), length(axes.y));
    if (!(length(axes.z) > THINNEST_FACE * longest))
        return;
    axes.z = scaled(axes.z, 1 / longest);
    give(m, (building_face){model, origin, axes, {0}}, colour);
}

static vector at_height(vector p, double z) {
    return (vector){p.x, p.y, z};
}

static void with_look(const uint8_t colour[4], uint32_t look, uint8_t made[4]) {
    memcpy(made, colour, 3);
    made[3] = (uint8_t)((colour[3] & ~FACE_MASK) | look);
}

/* ---- Buildings ---- */

/* Metres to the left of the ridge. */
static double beside_ridge(const building *b, vector p) {
    return (p.y - b->centre[1]) * b->along[0] - (p.x - b->centre[0]) * b->along[1];
}

static vector on_roof(const building *b, vector p) {
    return at_height(p, mix(b->ridge, b->eaves, lesser(1, fabs(beside_ridge(b, p)) / b->half[1])));
}

static bool crosses_ridge(const building *b, vector from, vector to, vector *crossing) {
    double one = beside_ridge(b, from);
    double other = beside_ridge(b, to);
    if (b->ridge == b->eaves || one * other >= 0)
        return false;
    *crossing = between(from, to, one / (one - other));
    return true;
}

/* Between the eaves and the roof. */
static void give_gable(const face_maker *m, vector from, vector to) {
    uint8_t plain[4];
    with_look(m->b->walls, FACE_PLAIN, plain);
    vector left = at_height(from, m->b->eaves);
    give_flat(m, MODEL_TRIANGLE, left, at_height(to, m->b->eaves), on_roof(m->b, to), plain);
    give_flat(m, MODEL_TRIANGLE, left, on_roof(m->b, to), on_roof(m->b, from), plain);
}

static void give_wall(const face_maker *m, vector from, vector to) {
    const building *b = m->b;
    give_flat(m, MODEL_SQUARE, at_height(from, b->base), at_height(to, b->base),
              at_height(from, b->eaves), b->walls);
    vector apex;
    if (crosses_ridge(b, from, to, &apex)) {
        give_gable(m, from, apex);
        give_gable(m, apex, to);
    } else if (b->ridge > b->eaves) {
        give_gable(m, from, to);
    }
}

static void give_roof_triangle(const face_maker *m, vector a, vector b, vector c) {
    give_flat(m, MODEL_TRIANGLE, on_roof(m->b, a), on_roof(m->b, b), on_roof(m->b, c), m->b->roof);
}

/* It is cut along the ridge, where one corner lies alone on its side. */
static void give_roof(const face_maker *m, const vector corners[3]) {
    for (int k = 0; k < 3; k++) {
        vector a = corners[k];
        vector b = corners[(k + 1) % 3];
        vector c = corners[(k + 2) % 3];
        vector on_ab, on_ac;
        if (!crosses_ridge(m->b, a, b, &on_ab))
            continue;
        if (crosses_ridge(m->b, a, c, &on_ac)) {
            give_roof_triangle(m, a, on_ab, on_ac);
            give_roof_triangle(m, on_ab, b, c);
            give_roof_triangle(m, on_ab, c, on_ac);
            return;
        }
        if (beside_ridge(m->b, c) == 0) {
            give_roof_triangle(m, a, on_ab, c);
            give_roof_triangle(m, on_ab, b, c);
            return;
        }
    }
    give_roof_triangle(m, corners[0], corners[1], corners[2]);
}

static void give_building(const face_maker *m) {
    const building *b = m->b;
    const footprint_point *points = m->cell->points.items + b->first_point;
    for (const footprint_point *p = points; p < points + b->point_count; p++)
        give_wall(m, (vector){p->x, p->y, 0}, (vector){points[p->next].x, points[p->next].y, 0});
    for (uint32_t k = 0; k < b->triangle_count; k++) {
        const uint16_t *numbers = m->cell->triangles.items[b->first_triangle + k].corners;
        vector corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = (vector){points[numbers[corner]].x, points[numbers[corner]].y, 0};
        give_roof(m, corners);
    }
}

static void give_box(const face_maker *m) {
    const building *b = m->b;
    double top = mix(b->eaves, b->ridge, 0.5);
    vector along = {b->along[0], b->along[1], 0};
    basis axes = {scaled(along, 2 * b->half[0]),
                  scaled((vector){-along.y, along.x, 0}, 2 * b->half[1]),
                  {0, 0, top - b->base}};
    vector corner =
        add_scaled((vector){b->centre[0], b->centre[1], b->base}, add(axes.x, axes.y), -0.5);
    give(m, (building_face){MODEL_TUBE, corner, axes, {0}}, b->walls);
    corner.z = top;
    give_flat(m, MODEL_SQUARE, corner, add(corner, axes.x), add(corner, axes.y), b->roof);
}

/* ---- Bridges ---- */

static vector level_way(const deck_point *from, const deck_point *to) {
    return normalised((vector){(double)to->x - from->x, (double)to->y - from->y, 0});
}

/* From the middle of the deck to its right edge. */
static vector to_right_edge(const face_maker *m, const deck_point *deck, uint32_t k) {
    vector before = level_way(&deck[k ? k - 1 : 0], &deck[k ? k : 1]);
    vector after = k + 1 < m->b->point_count ? level_way(&deck[k], &deck[k + 1]) : before;
    vector way = normalised(add(before, after));
    double mitre = 1 / greater(dot(way, after), 1 / LONGEST_MITRE);
    return scaled((vector){way.y, -way.x, 0}, mitre * m->b->deck_width / 2);
}

static vector raised(vector p, double metres) {
    return at_height(p, p.z + metres);
}

/* It faces the right of the way from one point to the other, and its inner side the left. */
static void give_parapet(const face_maker *m, vector from, vector to) {
    give_flat(m, MODEL_SQUARE, raised(from, -DECK_THICKNESS), raised(to, -DECK_THICKNESS),
              raised(from, PARAPET_HEIGHT), m->b->walls);
    give_flat(m, MODEL_SQUARE, to, from, raised(to, PARAPET_HEIGHT), m->b->walls);
}

static void give_pier(const face_maker *m, const deck_point *p, vector right) {
    double height = (double)p->z - DECK_THICKNESS - p->ground;
    if (height < SHORTEST_PIER)
        return;
    vector ahead = scaled(normalised((vector){-right.y, right.x, 0}), PIER_LENGTH);
    vector foot = add_scaled((vector){p->x, p->y, m->b->base}, add(right, ahead), -0.5);
    basis axes = {right, ahead, {0, 0, p->z - DECK_THICKNESS / 2 - m->b->base}};
    give(m, (building_face){MODEL_TUBE, foot, axes, {0}}, m->b->walls);
}

static void give_bridge(const face_maker *m) {
    const building *b = m->b;
    const deck_point *deck = m->cell->deck.items + b->first_point;
    vector lefts[2] = {0};
    vector rights[2] = {0};
    for (uint32_t k = 0; k < b->point_count; k++) {
        vector middle = {deck[k].x, deck[k].y, deck[k].z};
        vector right = to_right_edge(m, deck, k);
        lefts[0] = lefts[1];
        rights[0] = rights[1];
        lefts[1] = subtract(middle, right);
        rights[1] = add(middle, right);
        if (k == 0)
            continue;
        give_flat(m, MODEL_TRIANGLE, lefts[0], rights[0], lefts[1], b->roof);
        give_flat(m, MODEL_TRIANGLE, rights[1], lefts[1], rights[0], b->roof);
        give_flat(m, MODEL_TRIANGLE, raised(lefts[0], -DECK_THICKNESS),
                  raised(lefts[1], -DECK_THICKNESS), raised(rights[0], -DECK_THICKNESS), b->walls);
        give_flat(m, MODEL_TRIANGLE, raised(rights[1], -DECK_THICKNESS),
                  raised(rights[0], -DECK_THICKNESS), raised(lefts[1], -DECK_THICKNESS), b->walls);
        give_parapet(m, rights[0], rights[1]);
        give_parapet(m, lefts[1], lefts[0]);
        if (k % POINTS_PER_PIER == 0)
            give_pier(m, &deck[k], right);
    }
}

void building_faces(const building_cell *cell, const building *b, bool from_afar, face_sink sink) {
    const face_maker m = {cell, b, sink};
    if (b->deck_width > 0)
        give_bridge(&m);
    else if (from_afar && b->is_box)
        give_box(&m);
    else
        give_building(&m);
}
