#include "props/scatter_search.h"

#include "props/scatter_faces.h"

/* On a globe, a child's disc may stand out a little from its parent's. */
#define ROOM_FOR_CHILDREN 1.05

typedef struct cell_search {
    const prop_set *props;
    uint32_t level;
    const disc *areas;
    cell_visitor *visit;
    void *user;
    trl_face_frame face;
} cell_search;

static bool descend(const cell_search *search, trl_chunk cell, uint64_t among) {
    chunk_plane plane = chunk_plane_on(&search->face, &cell);
    disc extent = chunk_disc(&search->props->faces->body, &plane);
    bool last = cell.level == search->level;
    disc around = {extent.centre, extent.radius * (last ? 1 : ROOM_FOR_CHILDREN)};
    uint64_t touched = 0;
    for (; among; among &= among - 1) {
        int k = __builtin_ctzll(among);
        touched |= (uint64_t)discs_touch(around, search->areas[k]) << k;
    }
    if (!touched)
        return true;
    if (last)
        return search->visit(search->user, &cell, extent, touched);
    for (uint32_t k = 0; k < 4; k++)
        if (!descend(search, trl_chunk_child(&cell, k), touched))
            return false;
    return true;
}

bool scatter_cells(const prop_set *props, const layer *l, const disc *areas, size_t count,
                   cell_visitor *visit, void *user) {
    cell_search search = {
        .props = props, .level = l->scatter.level, .areas = areas, .visit = visit, .user = user};
    uint64_t among = 0;
    uint32_t end = 0;
    for (size_t k = 0; k < count; k++) {
        if (areas[k].radius < 0)
            continue;
        among |= UINT64_C(1) << k;
        end = MAX(end, scatter_faces_end(props->faces, areas[k]));
    }
    for (uint32_t face = 0; face < end; face++) {
        search.face = scatter_face(props->faces, face);
        if (!descend(&search, trl_chunk_root(face), among))
            return false;
    }
    return true;
}
