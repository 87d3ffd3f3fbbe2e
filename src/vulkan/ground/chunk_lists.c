/* The chunks that the camera and each cascade draw. */
#include "vulkan/renderer.h"

/* A cascade stops at chunks that are true to this share of its texels. */
#define CASTER_ERROR 0.3
/* How far from a point in view its shadow may be looked up. */
#define FILTER_TEXELS 8
#define FETCH_AHEAD 6

static bool add_chunk(trl_renderer *r, const terrain_leaf *leaf, uint32_t number) {
    const terrain_node *node = leaf->node;
    const chunk_measures *own = &node->measures, *parent = &leaf->parent->measures;
    uint32_t view = number < LIST_NEAR ? number + 1 : 0;
    r->terrain_holes |= own->holes;
    gpu_chunk chunk = {vec4_of(subtract(own->anchor, r->eye), leaf->morph),
                       vec4_of(subtract(parent->anchor, r->eye), parent->anchor_height),
                       {leaf->skirts[0], leaf->skirts[1], leaf->skirts[2], own->anchor_height},
                       node->slot,
                       leaf->parent->slot,
                       own->samples | (uint32_t)parent->samples << 8 | node->chunk.level << 16 |
                           node->chunk.face << 24,
                       (uint32_t)(node->chunk.path & 3) | view << 8 | (uint32_t)own->holes << 16};
    return ARRAY_PUSH(r->host, &r->lists[number].chunks, chunk);
}

/* The directions that casters are measured along, from the camera that selects: the light's three
 * axes, and then the planes of the frustum that no shadow can cross inward. */
typedef struct caster_walk {
    trl_renderer *r;
    four_vectors along[7];
    int count;
    four_vectors centres[MAX_CASCADES];
} caster_walk;

/* Sets a bit in each sibling's lane for each of the cascades in `among` that it may cast into. */
static four_flags touched_by(const caster_walk *w, uint32_t among, const sibling_measures *m,
                             four slack) {
    const trl_renderer *r = w->r;
    four_vectors centre = four_vectors_of(subtract(m->origin, r->view->sight.eye));
    centre = (four_vectors){centre.x + m->centre.x, centre.y + m->centre.y, centre.z + m->centre.z};
    four height = m->half_height + slack + 2 * m->vertical_error, at[7] = {0}, reach[7] = {0},
         outside = {0},
         rounding =
             (four_abs(centre.x) + four_abs(centre.y) + four_abs(centre.z) + m->radius) * ROUNDING;
    for (int k = 0; k < w->count; k++) {
        four cosine = four_dot(&w->along[k], &m->up);
        at[k] = four_dot(&w->along[k], &centre);
        reach[k] = four_abs(cosine) * height + m->radius * four_root(1.000001f - cosine * cosine) +
                   rounding;
        outside = k < 3 ? outside : four_max(outside, -at[k] - reach[k]);
    }
    four_flags touched = {0};
    for (; among; among &= among - 1) {
        int k = __builtin_ctz(among);
        const four_vectors *c = &w->centres[k];
        four beyond =
            four_max(four_max(four_abs(at[0] - c->x) - reach[0], four_abs(at[1] - c->y) - reach[1]),
                     c->z - at[2] - reach[2]);
        touched |= (beyond < (float)r->cascades[k].reach) &
                   (outside < (float)(FILTER_TEXELS * r->cascades[k].texel)) &
                   (four_flags){1, 1, 1, 1} << k;
    }
    return touched;
}

/* One walk serves all the cascades; `among` are those that have not stopped above these nodes. */
static bool add_casters(const caster_walk *w, uint32_t among, const terrain_quad *quad) {
    trl_renderer *r = w->r;
    for (int k = 0; k < quad->count; k++)
        __builtin_prefetch(&quad->nodes[k]);
    four_flags touched = touched_by(w, among, &quad->measures,
                                    quad->parent ? four_of(quad->parent->measures.vertical_error)
                                                 : quad->measures.vertical_error);
    for (int lane = 0; lane < quad->count; lane++) {
        const terrain_node *node = &quad->nodes[lane];
        const chunk_measures *m = &node->measures;
        terrain_leaf leaf = {
            node, quad->parent ? quad->parent : node, quad->parent ? quad->parent->morph : 1, {0}};
        uint32_t left = (uint32_t)touched[lane];
        if (!left)
            continue;
        /* Texels grow with the cascade's number, so the last stop first. */
        double finest = node->split ? greater(m->vertical_error / CASTER_ERROR,
                                              m->edge / (m->holes ? 1.0 : 16.0) / CHUNK_RES)
                                    : 0;
        for (uint32_t k; left && r->cascades[k = 31 - (uint32_t)__builtin_clz(left)].texel > finest;
             left ^= 1u << k)
            if (!add_chunk(r, &leaf, k))
                return false;
        if (left && !add_casters(w, left, node->children))
            return false;
    }
    return true;
}

static bool add_all_casters(trl_renderer *r) {
    const sight *s = &r->view->sight;
    const terrain *t = &r->view->terrain;
    caster_walk w = {.r = r,
                     .along = {four_vectors_of(r->light.x), four_vectors_of(r->light.y),
                               four_vectors_of(r->light.z)},
                     .count = 3};
    for (int k = 0; k < 4; k++)
        if (dot(s->planes[k], s->sun) >= 0)
            w.along[w.count++] = four_vectors_of(s->planes[k]);
    for (uint32_t k = 0; k < r->constants.cascade_count; k++)
        w.centres[k] = four_vectors_of(r->cascades[k].centre);
    for (uint32_t k = 0; 4 * k < t->faces->count; k++)
        if (!add_casters(&w, (1u << r->constants.cascade_count) - 1, &t->roots[k]))
            return false;
    return true;
}

static bool add_leaves(trl_renderer *r) {
    const terrain *t = &r->view->terrain;
    trl_picture *picture = &r->now->picture;
    double near2 = INFINITY, far2 = 0;
    picture->deepest_level = 0;
    for (size_t k = 0; k < t->leaves.count; k++) {
        const terrain_leaf *leaf = &t->leaves.items[k];
        if (k + FETCH_AHEAD < t->leaves.count)
            __builtin_prefetch(leaf[FETCH_AHEAD].node),
                __builtin_prefetch(&leaf[FETCH_AHEAD].node->chunk.level);
        if (!add_chunk(r, leaf, LIST_NEAR))
            return false;
        picture->deepest_level = MAX(picture->deepest_level, leaf->node->chunk.level);
        vector apart = subtract(leaf->node->measures.centre, r->eye);
        if (leaf_is_drawn(leaf, TRL_CULL_FULL))
            near2 = lesser(near2, dot(apart, apart)), far2 = greater(far2, dot(apart, apart));
    }
    picture->chunks = (uint32_t)t->leaves.count;
    picture->triangles = (uint64_t)picture->chunks * CHUNK_TRIANGLES;
    r->constants.first_prop_id = picture->chunks * CHUNK_ID_STRIDE;
    cascades_fit(r, sqrt(near2), sqrt(far2));
    return true;
}

/* On the GPU the camera's chunks come first, since their places are their identities. */
trl_status list_chunks(trl_renderer *r, trl_error *error) {
    for (draw_list *list = r->lists; list <= r->lists + LIST_NEAR; list++)
        list->chunks.count = 0;
    r->terrain_holes = false;
    bool made = add_leaves(r) && (!r->constants.cascade_count || add_all_casters(r));
    r->chunk_count = r->now->picture.chunks;
    for (draw_list *list = r->lists; list < r->lists + LIST_NEAR; list++) {
        list->first_chunk = r->chunk_count;
        r->chunk_count += (uint32_t)list->chunks.count;
    }
    return made ? TRL_OK : FAIL_MEMORY(error);
}
