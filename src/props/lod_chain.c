/* A mesh's LODs: its solid pieces simplified, and its loose cards thinned. */
#include "props/foliage.h"

#include <string.h>

#define FEWEST_TRIANGLES 20
#define FEWEST_KEPT_CARDS 16

typedef struct chain {
    mesh_data *mesh;
    const cutout *cut;
    size_t vertex_count; /* before any copies of cards */
    uint32_t *weld;
    index_array original, solid; /* the solid pieces, at first and as simplified so far */
    foliage leaves;
    double solid_error;
} chain;

static bool copy_indices(const trl_host *host, index_array *to, const uint32_t *from,
                         size_t count) {
    if (!ARRAY_RESERVE(host, to, to->count + count))
        return false;
    if (count)
        memcpy(to->items + to->count, from, count * sizeof *from);
    to->count += count;
    return true;
}

/* `share` is the part of the original to keep. */
static bool add_level(chain *c, double share) {
    mesh_data *mesh = c->mesh;
    size_t target = MAX((size_t)((double)c->original.count * share / 3), FEWEST_TRIANGLES) * 3;
    if (target < c->solid.count) {
        double reported, measured;
        if (!mesh_simplify(mesh, c->weld, c->vertex_count, &c->solid, target, &reported) ||
            !mesh_error(mesh, c->original.items, c->original.count, c->solid.items, c->solid.count,
                        &measured))
            return false;
        c->solid_error = greater(c->solid_error, greater(reported, measured));
    }
    size_t start = mesh->indices.count, vertex_count = mesh->vertices.count;
    double card_error = 0;
    if (!copy_indices(mesh->host, &mesh->indices, c->solid.items, c->solid.count))
        return false;
    size_t keep = MAX((size_t)((double)c->leaves.cards.count * share), FEWEST_KEPT_CARDS);
    if (c->leaves.cards.count && !foliage_thin(&c->leaves, mesh, c->cut, keep, &card_error))
        return false;

    const trl_lod_slice *before = &mesh->levels[mesh->level_count - 1];
    size_t count = mesh->indices.count - start;
    if (!count || count * 5 > before->index_count * 4) {
        mesh->indices.count = start, mesh->vertices.count = vertex_count;
        return true;
    }
    double switch_distance = greater(before->switch_distance,
                                     TRL_LOD_FOCAL_LENGTH * greater(c->solid_error, card_error));
    mesh->levels[mesh->level_count++] = (trl_lod_slice){start, count, (float)switch_distance};
    return true;
}

bool mesh_build_lods(mesh_data *mesh, const cutout *cut, size_t most) {
    const trl_host *host = mesh->host;
    chain c = {
        .mesh = mesh, .cut = cut, .vertex_count = mesh->vertices.count, .weld = mesh_weld(mesh)};
    bool made = c.weld &&
                copy_indices(host, &c.original, mesh->indices.items, mesh->indices.count) &&
                foliage_find(mesh, c.weld, cut, &c.original, &c.leaves) &&
                copy_indices(host, &c.solid, c.original.items, c.original.count);
    /* A short chain takes long steps, so that it too ends in a few dozen triangles. */
    double last = lesser(1, 3.0 * 2 * FEWEST_TRIANGLES / (double)mesh->indices.count);
    double ratio = clamp(pow(last, 1.0 / (double)(most - 1)), 0.1, 0.45);
    for (size_t step = 1; made && step < most && step == mesh->level_count; step++)
        made = add_level(&c, pow(ratio, (double)step));
    host_free(host, c.weld);
    ARRAY_FREE(host, &c.original);
    ARRAY_FREE(host, &c.solid);
    foliage_free(host, &c.leaves);
    return made;
}
