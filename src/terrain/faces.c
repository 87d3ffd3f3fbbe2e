#include "terrain/faces.h"

#define GLOBE_EDGE_IN_RADII 1.2
/* On flat ground every corner is a multiple of this many metres, so it is exact in float. */
#define FLAT_SNAP 65536.0
/* A view's hexagon stays at the world's centre while the eye is this near, and then moves in these
 * steps. Each move empties its cache. */
#define STAY_WITHIN_EDGES 0.5
#define STEP_IN_EDGES 0.25
/* It doubles as the eye rises, which keeps its rim within a few degrees of the horizon, and its
 * deepest chunks as small on screen. At the widest it holds every place, and need not move. */
#define LEAST_EDGE_IN_RANGES 32
#define WIDEST_FLAT_EDGE 0x1p29

trl_face_frame trl_icosphere_face(uint32_t face, float radius) {
    /* The corners are (0, +-1, +-golden ratio) and its rotations, at unit length. */
#define S 0.5257311121191336
#define L 0.85065080835204
    static const double corners[12][3] = {{-S, L, 0}, {S, L, 0}, {-S, -L, 0}, {S, -L, 0},
                                          {0, -S, L}, {0, S, L}, {0, -S, -L}, {0, S, -L},
                                          {L, 0, -S}, {L, 0, S}, {-L, 0, -S}, {-L, 0, S}};
#undef S
#undef L
    static const uint8_t faces[TRL_GLOBE_FACES][3] = {
        {0, 11, 5},  {0, 5, 1},  {0, 1, 7},  {0, 7, 10}, {0, 10, 11}, {1, 5, 9}, {5, 11, 4},
        {11, 10, 2}, {10, 7, 6}, {7, 1, 8},  {3, 9, 4},  {3, 4, 2},   {3, 2, 6}, {3, 6, 8},
        {3, 8, 9},   {4, 9, 5},  {2, 4, 11}, {6, 2, 10}, {8, 6, 7},   {9, 8, 1}};
    trl_face_frame frame = {0};
    if (face >= TRL_GLOBE_FACES)
        return frame;
    frame.radius = radius;
    vector_store_floats(scaled(vector_of(corners[faces[face][0]]), radius), frame.a);
    vector_store_floats(scaled(vector_of(corners[faces[face][1]]), radius), frame.b);
    vector_store_floats(scaled(vector_of(corners[faces[face][2]]), radius), frame.c);
    return frame;
}

trl_face_frame flat_face(uint32_t face, vector middle, double edge) {
    static const vector rim[FLAT_FACES] = {{1, 0, 0},  {0.5, FLAT_ROW, 0},   {-0.5, FLAT_ROW, 0},
                                           {-1, 0, 0}, {-0.5, -FLAT_ROW, 0}, {0.5, -FLAT_ROW, 0}};
    trl_face_frame frame = {0};
    vector_store_floats(middle, frame.a);
    vector_store_floats(add_scaled(middle, rim[face], edge), frame.b);
    vector_store_floats(add_scaled(middle, rim[(face + 1) % FLAT_FACES], edge), frame.c);
    return frame;
}

static void set_hexagon(face_set *faces, vector middle, double edge) {
    faces->count = FLAT_FACES;
    faces->edge = edge;
    for (uint32_t k = 0; k < FLAT_FACES; k++)
        faces->frames[k] = flat_face(k, middle, edge);
}

void faces_init(face_set *faces, const trl_body *body, const double centre[2]) {
    faces->body = *body;
    if (body_is_flat(body)) {
        vector middle = {round(centre[0] / FLAT_SNAP) * FLAT_SNAP,
                         round(centre[1] / FLAT_SNAP) * FLAT_SNAP, 0};
        set_hexagon(faces, middle, FLAT_EDGE);
        return;
    }
    faces->count = TRL_GLOBE_FACES;
    faces->edge = GLOBE_EDGE_IN_RADII * body->radius;
    for (uint32_t k = 0; k < TRL_GLOBE_FACES; k++)
        faces->frames[k] = trl_icosphere_face(k, (float)body->radius);
}

/* A vertex close to `offset`, in the lattice of triangles with this edge that has one at 0. */
static vector vertex_near(vector offset, double edge) {
    double row = round(offset.y / (FLAT_ROW * edge));
    double column = round(offset.x / edge - row / 2);
    return (vector){(column + row / 2) * edge, row * FLAT_ROW * edge, 0};
}

face_set faces_for_view(const face_set *own, vector eye, double range) {
    face_set faces = *own;
    if (!body_is_flat(&own->body))
        return faces;
    double edge = FLAT_EDGE;
    while (edge < WIDEST_FLAT_EDGE && edge <= LEAST_EDGE_IN_RANGES * range)
        edge *= 2;
    vector middle = faces_middle(own);
    if (edge < WIDEST_FLAT_EDGE) {
        vector offset = {clamp(eye.x, -FARTHEST_PLACE, FARTHEST_PLACE) - middle.x,
                         clamp(eye.y, -FARTHEST_PLACE, FARTHEST_PLACE) - middle.y, 0};
        if (length(offset) > STAY_WITHIN_EDGES * edge)
            middle = add(middle, vertex_near(offset, STEP_IN_EDGES * edge));
    }
    set_hexagon(&faces, middle, edge);
    return faces;
}

bool faces_equal(const face_set *a, const face_set *b) {
    return a->edge == b->edge && distance(faces_middle(a), faces_middle(b)) == 0;
}

chunk_plane chunk_plane_of(const trl_chunk_gpu *chunk) {
    vector a = vector_of_floats(chunk->frame_a);
    basis edges = {subtract(vector_of_floats(chunk->frame_b), a),
                   subtract(vector_of_floats(chunk->frame_c), a),
                   {0, 0, 0}};
    vector first = {chunk->bary0[0], chunk->bary0[1], 0};
    return (chunk_plane){
        add(a, from_basis(&edges, first)),
        from_basis(&edges, subtract((vector){chunk->bary1[0], chunk->bary1[1], 0}, first)),
        from_basis(&edges, subtract((vector){chunk->bary2[0], chunk->bary2[1], 0}, first))};
}

weight_square chunk_weights_around(const trl_body *body, const chunk_plane *plane, disc area) {
    /* A face's corner is seen at a slant, and a triangle is less high than it is wide. */
    const double most_weight_per_edge = 1.7;
    const double widest_share_of_radius = 0.02;
    vector normal = cross(plane->to_1, plane->to_2);
    vector on_plane = area.centre;
    if (!body_is_flat(body)) {
        double scale = dot(plane->corner, normal) / dot(area.centre, normal);
        if (!(area.radius <= widest_share_of_radius * body->radius && scale > 0 && scale < 2))
            return (weight_square){0, 0, INFINITY};
        on_plane = scaled(area.centre, scale);
    }
    vector from = subtract(on_plane, plane->corner);
    double edge = lesser(length(plane->to_1), length(plane->to_2));
    return (weight_square){dot(cross(from, plane->to_2), normal) / dot(normal, normal),
                           dot(cross(plane->to_1, from), normal) / dot(normal, normal),
                           most_weight_per_edge * area.radius / edge};
}

disc chunk_disc(const trl_body *body, const chunk_plane *plane) {
    disc area = {chunk_site(body, plane, 1.0 / 3, 1.0 / 3), 0};
    for (int k = 0; k < 3; k++)
        area.radius =
            greater(area.radius, distance(area.centre, chunk_site(body, plane, k == 1, k == 2)));
    return area;
}
