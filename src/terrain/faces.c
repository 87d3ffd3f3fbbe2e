#include "terrain/faces.h"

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

/* Every coordinate is a multiple of 65536, so it is exact in float. */
static trl_face_frame flat_face(uint32_t face, const double centre[2]) {
    static const vector rim[FLAT_FACES] = {{1, 0, 0},  {0.5, 0.875, 0},   {-0.5, 0.875, 0},
                                           {-1, 0, 0}, {-0.5, -0.875, 0}, {0.5, -0.875, 0}};
    vector middle = {round(centre[0] / 65536) * 65536, round(centre[1] / 65536) * 65536, 0};
    trl_face_frame frame = {0};
    vector_store_floats(middle, frame.a);
    vector_store_floats(add_scaled(middle, rim[face], FLAT_EDGE), frame.b);
    vector_store_floats(add_scaled(middle, rim[(face + 1) % FLAT_FACES], FLAT_EDGE), frame.c);
    return frame;
}

void faces_init(face_set *faces, const trl_body *body, const double centre[2]) {
    faces->body = *body;
    faces->count = body_is_flat(body) ? FLAT_FACES : TRL_GLOBE_FACES;
    for (uint32_t k = 0; k < faces->count; k++)
        faces->frames[k] =
            body_is_flat(body) ? flat_face(k, centre) : trl_icosphere_face(k, (float)body->radius);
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

disc chunk_disc(const trl_body *body, const chunk_plane *plane) {
    disc area = {chunk_site(body, plane, 1.0 / 3, 1.0 / 3), 0};
    for (int k = 0; k < 3; k++)
        area.radius =
            greater(area.radius, distance(area.centre, chunk_site(body, plane, k == 1, k == 2)));
    return area;
}
