/* The chunks that the camera and each cascade draw. */
#include "vulkan/renderer.h"

/* A cascade stops at chunks that are true to this share of its texels. */
#define CASTER_ERROR 0.3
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

static double cylinder_reach(double along, double radius, double half_height) {
    return fabs(along) * half_height + radius * sqrt(greater(0, 1 - square(along)));
}

/* One walk serves all the cascades; `among` are those that have not stopped above this node. */
static bool add_casters(trl_renderer *r, uint32_t among, const terrain_node *node,
                        const terrain_node *parent) {
    const chunk_measures *m = &node->measures;
    for (int k = 0; k < 4 && node->split; k++)
        __builtin_prefetch(&node->children->nodes[k]),
            __builtin_prefetch(&node->children->nodes[k].measures.radius);
    vector axis = into_basis(&r->light, vector_of_floats(m->up));
    double height = m->half_height + parent->measures.vertical_error + 2 * m->vertical_error;
    among = cascades_touched(r, among, into_basis(&r->light, subtract(m->centre, r->eye)),
                             (vector){cylinder_reach(axis.x, m->radius, height),
                                      cylinder_reach(axis.y, m->radius, height),
                                      cylinder_reach(axis.z, m->radius, height)});
    /* Texels grow with the cascade's number, so the last stop first. */
    double finest = node->split ? greater(m->vertical_error / CASTER_ERROR,
                                          m->edge / (m->holes ? 1.0 : 16.0) / CHUNK_RES)
                                : 0;
    for (uint32_t k; among && r->cascades[k = 31 - (uint32_t)__builtin_clz(among)].texel > finest;
         among ^= 1u << k)
        if (!add_chunk(r, &(terrain_leaf){node, parent, parent == node ? 1 : parent->morph, {0}},
                       k))
            return false;
    for (int k = 0; k < 4 && among; k++)
        if (!add_casters(r, among, &node->children->nodes[k], node))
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
    terrain *t = &r->view->terrain;
    for (draw_list *list = r->lists; list <= r->lists + LIST_NEAR; list++)
        list->chunks.count = 0;
    r->terrain_holes = false;
    bool made = add_leaves(r);
    for (uint32_t face = 0; face < t->faces->count && made && r->constants.cascade_count; face++)
        made = add_casters(r, ~0u, terrain_root(t, face), terrain_root(t, face));
    r->chunk_count = r->now->picture.chunks;
    for (draw_list *list = r->lists; list < r->lists + LIST_NEAR; list++) {
        list->first_chunk = r->chunk_count;
        r->chunk_count += (uint32_t)list->chunks.count;
    }
    return made ? TRL_OK : FAIL_MEMORY(error);
}
