/* The chunks that the camera and each cascade draw. */
#include "vulkan/renderer.h"

/* A cascade stops at chunks that are true to this share of its texels. */
#define CASTER_ERROR 0.3

static bool add_chunk(trl_renderer *r, const terrain_leaf *leaf, uint32_t view) {
    const terrain_node *node = leaf->node;
    const chunk_measures *own = &node->measures, *parent = &leaf->parent->measures;
    r->terrain_holes |= own->holes;
    gpu_chunk chunk = {vec4_of(subtract(own->anchor, r->eye), leaf->morph),
                       vec4_of(subtract(parent->anchor, r->eye), parent->anchor_height),
                       {leaf->skirts[0], leaf->skirts[1], leaf->skirts[2], own->anchor_height},
                       node->slot,
                       leaf->parent->slot,
                       own->samples | (uint32_t)parent->samples << 8 | node->chunk.level << 16 |
                           node->chunk.face << 24,
                       (uint32_t)(node->chunk.path & 3) | view << 8 | (uint32_t)own->holes << 16};
    return ARRAY_PUSH(r->host, &r->chunks, chunk);
}

static bool add_casters(trl_renderer *r, uint32_t number, const terrain_node *node,
                        const terrain_node *parent) {
    const chunk_measures *m = &node->measures;
    cylinder bounds = {subtract(m->centre, r->eye), vector_of_floats(m->up), m->radius,
                       m->half_height + parent->measures.vertical_error + 2 * m->vertical_error,
                       false};
    if (!cascade_touches(r, number, &bounds))
        return true;
    double texel = r->cascades[number].texel;
    if (!node->split || (m->vertical_error < CASTER_ERROR * texel &&
                         (m->holes ? 1 : 16) * texel * CHUNK_RES > m->edge))
        return add_chunk(r, &(terrain_leaf){node, parent, parent == node ? 1 : parent->morph, {0}},
                         number + 1);
    for (int k = 0; k < 4; k++)
        if (!add_casters(r, number, &node->children->nodes[k], node))
            return false;
    return true;
}

trl_status list_chunks(trl_renderer *r, trl_error *error) {
    terrain *t = &r->view->terrain;
    trl_picture *picture = &r->now->picture;
    bool made = true;
    r->chunks.count = 0;
    r->terrain_holes = false;
    picture->deepest_level = 0;
    for (const terrain_leaf *leaf = t->leaves.items; leaf < t->leaves.items + t->leaves.count;
         leaf++) {
        if (!leaf_is_drawn(leaf, r->now->frame.cull))
            continue;
        made &= add_chunk(r, leaf, 0);
        picture->deepest_level = MAX(picture->deepest_level, leaf->node->chunk.level);
    }
    r->lists[LIST_NEAR].chunk_count = picture->chunks = (uint32_t)r->chunks.count;
    picture->triangles = (uint64_t)picture->chunks * CHUNK_TRIANGLES;
    r->constants.first_prop_id = picture->chunks * CHUNK_ID_STRIDE;
    for (uint32_t number = 0; number < MAX_CASCADES; number++) {
        draw_list *list = &r->lists[number];
        list->first_chunk = (uint32_t)r->chunks.count;
        for (uint32_t face = 0; face < t->faces->count && number < r->constants.cascade_count;
             face++)
            made &= add_casters(r, number, terrain_root(t, face), terrain_root(t, face));
        list->chunk_count = (uint32_t)r->chunks.count - list->first_chunk;
    }
    return made ? TRL_OK : FAIL_MEMORY(error);
}
