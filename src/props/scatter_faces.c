/* Hexagons stand in columns, and every other column is half a hexagon farther north. A hexagon's
 * column and row are folded into whole numbers, and those into one by Szudzik's pairing (2006),
 * which counts in growing squares. */
#include "props/scatter_faces.h"

#define COLUMN_WIDTH (1.5 * FLAT_EDGE)
#define ROW_HEIGHT (2 * FLAT_ROW * FLAT_EDGE)
/* This many columns and rows on each side of the world's centre reach every place. */
#define MOST_RINGS 16

static uint32_t faces_in_rings(uint32_t rings) {
    uint32_t side = 2 * rings + 1;
    return side * side * FLAT_FACES;
}

/* 0, 1, 2, 3, 4 give 0, -1, 1, -2, 2. */
static int unfolded(uint32_t number) {
    int size = (int)(number + 1) / 2;
    return number % 2 ? -size : size;
}

static vector hexagon_offset(uint32_t hexagon) {
    uint32_t shell = (uint32_t)sqrt(hexagon);
    uint32_t rest = hexagon - shell * shell;
    int column = unfolded(rest < shell ? rest : shell);
    int row = unfolded(rest < shell ? shell : rest - shell);
    return (vector){column * COLUMN_WIDTH, (row + (column % 2 ? 0.5 : 0)) * ROW_HEIGHT, 0};
}

uint32_t scatter_face_count(const face_set *own) {
    return body_is_flat(&own->body) ? faces_in_rings(MOST_RINGS) : own->count;
}

trl_face_frame scatter_face(const face_set *own, uint32_t face) {
    if (face < own->count)
        return own->frames[face];
    vector middle = add(faces_middle(own), hexagon_offset(face / FLAT_FACES));
    return flat_face(face % FLAT_FACES, middle, FLAT_EDGE);
}

uint32_t scatter_faces_end(const face_set *own, disc area) {
    if (!body_is_flat(&own->body))
        return own->count;
    vector offset = subtract(area.centre, faces_middle(own));
    /* A hexagon reaches an edge's length east and west, and half a row north and south. */
    double columns = (fabs(offset.x) + area.radius + FLAT_EDGE) / COLUMN_WIDTH;
    double rows = (fabs(offset.y) + area.radius) / ROW_HEIGHT + 0.5;
    bool reaches_shifted_column = columns >= 1;
    if (reaches_shifted_column)
        rows += 0.5;
    return faces_in_rings((uint32_t)lesser(greater(columns, rows), MOST_RINGS));
}
