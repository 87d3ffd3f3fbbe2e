#include "props/foliage.h"

#include <string.h>

#define FEWEST_CARDS 24
#define PICTURE_SIDE 72

/* Triangles that are joined to each other. */
typedef struct piece {
    uint32_t parent, index_count, card;
    double area;
    vector facing;
} piece;

static uint32_t root_of(piece *pieces, uint32_t k) {
    while (pieces[k].parent != k)
        k = pieces[k].parent = pieces[pieces[k].parent].parent;
    return k;
}

static void join_pieces(const mesh_data *mesh, const uint32_t *weld, const index_array *all,
                        piece *pieces) {
    for (uint32_t k = 0; k < mesh->vertices.count; k++)
        pieces[k].parent = weld[k];
    for (size_t k = 0; k < all->count; k++) {
        uint32_t first = root_of(pieces, all->items[k - k % 3]);
        pieces[root_of(pieces, all->items[k])].parent = first;
    }
    for (size_t k = 0; k < all->count; k += 3) {
        piece *p = &pieces[root_of(pieces, all->items[k])];
        vector area = triangle_area(mesh->vertices.items, all->items + k);
        p->index_count += 3;
        p->area += length(area);
        p->facing = add(p->facing, area);
    }
}

/* A card is a small share of the mesh, and a sheet: the faces of a solid cancel each other. Where
 * the material is cut out, crossed and doubled sheets count too. */
static bool is_card(const piece *p, size_t index_count, const cutout *cut) {
    return p->index_count && (size_t)p->index_count * FEWEST_CARDS / 2 <= index_count &&
           (cut->image.pixels || length(p->facing) > 0.5 * p->area);
}

static size_t coverage_of(foliage *leaves, const trl_vertex *vertices, const uint32_t *indices,
                          size_t count, const cutout *cut) {
    static const vector views[] = {
        {0.96, 0.2, 0.15}, {-0.3, 0.95, 0.05}, {0.6, -0.7, 0.3}, {-0.5, -0.4, 0.75}};
    size_t covered = 0;
    for (size_t k = 0; k < COUNT_OF(views); k++) {
        sketch_begin(&leaves->picture, normalised(views[k]));
        sketch_draw(&leaves->picture, vertices, indices, count, cut, 0);
        covered += sketch_covered(&leaves->picture);
    }
    return covered;
}

static int by_rank(const void *a, const void *b) {
    return COMPARE(((const card *)a)->rank, ((const card *)b)->rank);
}

static void measure_cards(const mesh_data *mesh, const cutout *cut, foliage *leaves) {
    box all = box_empty();
    for (size_t k = 0; k < leaves->cards.count; k++) {
        card *c = &leaves->cards.items[k];
        box own = box_empty();
        for (size_t i = c->first; i < c->first + c->count; i++)
            box_include(&own, vertex_position(&mesh->vertices.items[leaves->indices.items[i]]));
        box_include(&all, own.low), box_include(&all, own.high);
        c->centre = box_centre(&own);
        /* Steps of the golden ratio keep an even share of every run of neighbours. */
        c->rank = k * 0x9e3779b97f4a7c15u;
        leaves->card_radius += box_radius(&own) / (double)leaves->cards.count;
    }
    ARRAY_SORT(&leaves->cards, by_rank);
    leaves->picture.side = PICTURE_SIDE;
    leaves->picture.centre = box_centre(&all);
    leaves->picture.radius = box_radius(&all) * 1.1 + 1e-9;
    leaves->coverage = coverage_of(leaves, mesh->vertices.items, leaves->indices.items,
                                   leaves->indices.count, cut);
}

bool foliage_find(const mesh_data *mesh, const uint32_t *weld, const cutout *cut,
                  index_array *solid, foliage *leaves) {
    const trl_host *host = mesh->host;
    piece *pieces = NEW(host, piece, mesh->vertices.count);
    bool made = pieces != NULL;
    if (made)
        join_pieces(mesh, weld, solid, pieces);
    size_t total = 0, kept = 0;
    for (size_t k = 0; made && k < mesh->vertices.count; k++) {
        if (!is_card(&pieces[k], solid->count, cut))
            continue;
        made = ARRAY_PUSH(host, &leaves->cards, (card){.first = total});
        pieces[k].card = (uint32_t)leaves->cards.count;
        total += pieces[k].index_count;
    }
    if (leaves->cards.count < FEWEST_CARDS)
        leaves->cards.count = 0;
    if (made && leaves->cards.count) {
        leaves->picture.nearness = NEW(host, float, (size_t)PICTURE_SIDE *PICTURE_SIDE);
        made = leaves->picture.nearness && ARRAY_RESERVE(host, &leaves->indices, total);
    }
    if (made && leaves->cards.count) {
        for (size_t k = 0; k < solid->count; k++) {
            uint32_t index = solid->items[k], number = pieces[root_of(pieces, index)].card;
            card *c = number ? &leaves->cards.items[number - 1] : NULL;
            if (c)
                leaves->indices.items[c->first + c->count++] = index;
            else
                solid->items[kept++] = index;
        }
        solid->count = kept;
        leaves->indices.count = total;
        measure_cards(mesh, cut, leaves);
    }
    host_free(host, pieces);
    return made;
}

/* `copies` gives, for each original vertex, the index of its copy, or 0 if it has none yet. */
static void copy_cards(const foliage *leaves, mesh_data *mesh, size_t keep, double scale,
                       uint32_t *copies) {
    for (const card *c = leaves->cards.items; c < leaves->cards.items + keep; c++)
        for (size_t k = c->first; k < c->first + c->count; k++) {
            uint32_t index = leaves->indices.items[k];
            if (!copies[index]) {
                copies[index] = (uint32_t)mesh->vertices.count;
                mesh->vertices.items[mesh->vertices.count++] = mesh->vertices.items[index];
            }
            vector_store_floats(
                between(c->centre, vertex_position(&mesh->vertices.items[index]), scale),
                mesh->vertices.items[copies[index]].position);
            mesh->indices.items[mesh->indices.count++] = copies[index];
        }
}

bool foliage_thin(foliage *leaves, mesh_data *mesh, const cutout *cut, size_t keep, double *error) {
    size_t start = mesh->indices.count, most = leaves->indices.count;
    uint32_t *copies = NEW(mesh->host, uint32_t, mesh->vertices.count);
    bool made = copies && ARRAY_RESERVE(mesh->host, &mesh->vertices, mesh->vertices.count + most) &&
                ARRAY_RESERVE(mesh->host, &mesh->indices, start + most);
    double low = 1, high = 1.3 * sqrt((double)leaves->cards.count / (double)keep), scale = 1;
    for (int round = 7; made && round >= 0; round--) {
        scale = mix(low, high, 0.5);
        mesh->indices.count = start;
        copy_cards(leaves, mesh, keep, scale, copies);
        if (!round)
            break;
        bool short_of_it = coverage_of(leaves, mesh->vertices.items, mesh->indices.items + start,
                                       mesh->indices.count - start, cut) < leaves->coverage;
        *(short_of_it ? &low : &high) = scale;
    }
    *error = greater(scale - 1, 0.25) * leaves->card_radius / 2;
    host_free(mesh->host, copies);
    return made;
}

void foliage_free(const trl_host *host, foliage *leaves) {
    ARRAY_FREE(host, &leaves->cards);
    ARRAY_FREE(host, &leaves->indices);
    host_free(host, leaves->picture.nearness);
}
