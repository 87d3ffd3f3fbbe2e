#include "vulkan/ground/chunk_lists.h"

/* A cascade stops at chunks that are true to this share of its texels... */
#define CASTER_ERROR 0.3
/* ...and whose triangles are at most this many texels long. Those with holes get one. */
#define CASTER_TRIANGLE_TEXELS 16.0
/* How far from a point in view its shadow may be looked up. */
#define FILTER_TEXELS 8
#define FETCH_AHEAD 6
/* Keeps a square root's argument from falling below 0 by rounding. */
#define JUST_OVER_ONE 1.000001f

#define LIGHT_AXES 3
#define MAX_DIRECTIONS (LIGHT_AXES + FRUSTUM_PLANES)

typedef struct lister {
    chunk_lists *lists;
    const shot *s;
    const trl_host *host;
} lister;

static uint32_t at_byte(uint32_t value, uint32_t byte) {
    return value << (8 * byte);
}

/* Here and below, false is out of memory. */
static bool add_chunk(const lister *l, const terrain_leaf *leaf, uint32_t view) {
    const terrain_node *node = leaf->node;
    const chunk_measures *own = &node->measures;
    const chunk_measures *parent = &leaf->parent->measures;
    gpu_chunk chunk = {.anchor = vec3_of(subtract(own->anchor, l->s->origin)),
                       .morph = leaf->morph,
                       .parent_anchor = vec3_of(subtract(parent->anchor, l->s->origin)),
                       .parent_anchor_height = parent->anchor_height,
                       .skirt_depths = {leaf->skirts[0], leaf->skirts[1], leaf->skirts[2]},
                       .anchor_height = own->anchor_height,
                       .slot = node->slot,
                       .parent_slot = leaf->parent->slot,
                       .shape = at_byte(own->samples, SHAPE_BYTE_SAMPLES) |
                                at_byte(parent->samples, SHAPE_BYTE_PARENT_SAMPLES) |
                                at_byte(node->chunk.level, SHAPE_BYTE_LEVEL) |
                                at_byte(node->chunk.face, SHAPE_BYTE_FACE),
                       .flags = (uint32_t)(node->chunk.path & FLAGS_CHILD_MASK) |
                                (own->holes ? FLAGS_HOLES : 0) | view << FLAGS_VIEW_SHIFT |
                                leaf->caster << FLAGS_CASTER_SHIFT};
    l->lists->holes |= own->holes;
    return ARRAY_PUSH(l->host, &l->lists->of_view[view].chunks, chunk);
}

trl_status list_camera_chunks(chunk_lists *lists, const shot *s, const trl_host *host,
                              distance_range *seen, trl_picture *figures, trl_error *error) {
    const lister l = {lists, s, host};
    const selection *chosen = s->drawn.chosen;
    for (size_t view = 0; view < COUNT_OF(lists->of_view); view++)
        lists->of_view[view].chunks.count = 0;
    lists->holes = false;

    *seen = (distance_range){INFINITY, 0};
    uint32_t deepest_level = 0;
    for (size_t k = 0; k < chosen->leaves.count; k++) {
        const terrain_leaf *leaf = &chosen->leaves.items[k];
        if (k + FETCH_AHEAD < chosen->leaves.count) {
            __builtin_prefetch(leaf[FETCH_AHEAD].node);
            __builtin_prefetch(&leaf[FETCH_AHEAD].node->chunk.level);
        }
        if (!add_chunk(&l, leaf, CAMERA_VIEW))
            return FAIL_MEMORY(error);
        deepest_level = MAX(deepest_level, leaf->node->chunk.level);
        if (!leaf->seen)
            continue;
        const chunk_measures *m = &leaf->node->measures;
        double range = distance(m->centre, s->eye);
        seen->nearest = lesser(seen->nearest, range - m->radius);
        seen->farthest = greater(seen->farthest, range + m->radius);
    }
    figures->deepest_level = deepest_level;
    figures->chunks = (uint32_t)chosen->leaves.count;
    figures->triangles = (uint64_t)figures->chunks * CHUNK_TRIANGLES;
    return TRL_OK;
}

/* One walk of the tree serves all the cascades, and judges four siblings at once. */
typedef struct caster_walk {
    lister l;
    /* What casters are measured along, from the camera that selects: the light's three axes, and
     * then the planes of the frustum that no shadow can cross inward. */
    four_vectors directions[MAX_DIRECTIONS];
    float offsets[MAX_DIRECTIONS];
    int direction_count;
    four_vectors cascade_centres[MAX_CASCADES];
} caster_walk;

/* Sets a bit in each sibling's lane for each of the cascades in `among` that it may cast into. Each
 * is bounded by a cylinder, which `slack` lengthens. */
static four_flags touched_by(const caster_walk *w, uint32_t among, const sibling_measures *m,
                             four slack) {
    const shot *s = w->l.s;
    four_vectors origin = four_vectors_of(subtract(m->origin, s->drawn.sight->eye));
    four_vectors centre = {origin.x + m->centre.x, origin.y + m->centre.y, origin.z + m->centre.z};
    four half_height = m->half_height + slack + 2 * m->vertical_error;
    four rounding =
        (four_abs(centre.x) + four_abs(centre.y) + four_abs(centre.z) + m->radius) * ROUNDING;

    /* Along each direction, the cylinder lies within `reach` of `at`. */
    four at[MAX_DIRECTIONS] = {0};
    four reach[MAX_DIRECTIONS] = {0};
    four outside_frustum = {0};
    for (int k = 0; k < w->direction_count; k++) {
        four cosine = four_dot(&w->directions[k], &m->up);
        four sine = four_root(JUST_OVER_ONE - cosine * cosine);
        at[k] = four_dot(&w->directions[k], &centre);
        reach[k] = four_abs(cosine) * half_height + m->radius * sine + rounding;
        if (k >= LIGHT_AXES)
            outside_frustum = four_max(outside_frustum, -at[k] - w->offsets[k] - reach[k]);
    }

    four_flags touched = {0};
    for (; among; among &= among - 1) {
        int k = __builtin_ctz(among);
        const cascade *c = &s->cascades.items[k];
        const four_vectors *middle = &w->cascade_centres[k];
        four beside = four_max(four_abs(at[0] - middle->x) - reach[0],
                               four_abs(at[1] - middle->y) - reach[1]);
        four behind = middle->z - at[2] - reach[2];
        four_flags over_map = four_max(beside, behind) < (float)c->reach;
        four_flags shades_view = outside_frustum < (float)(FILTER_TEXELS * c->texel);
        touched |= over_map & shades_view & ((four_flags){1, 1, 1, 1} << k);
    }
    return touched;
}

/* A cascade whose texels are larger than this many metres need not look at the node's children. */
static double finest_texel_served(const selected_node *own) {
    const chunk_measures *m = &own->node->measures;
    if (!own->children)
        return 0;
    double triangle_texels = m->holes ? 1.0 : CASTER_TRIANGLE_TEXELS;
    return greater(m->vertical_error / CASTER_ERROR, m->edge / triangle_texels / CHUNK_RES);
}

/* `among` has a bit for each cascade that has not stopped above these nodes. The selection has them
 * from `first` on. */
static bool add_casters(const caster_walk *w, uint32_t among, const terrain_quad *quad,
                        uint32_t first, float morph) {
    const selected_node *chosen = &w->l.s->drawn.chosen->nodes.items[first];
    const cascade *cascades = w->l.s->cascades.items;
    const terrain_node *parent = quad->parent;
    for (int k = 0; k < quad->count; k++)
        __builtin_prefetch(&quad->nodes[k]);
    four slack = parent ? four_of(parent->measures.vertical_error) : quad->measures.vertical_error;
    four_flags touched = touched_by(w, among, &quad->measures, slack);

    for (int lane = 0; lane < quad->count; lane++) {
        uint32_t left = (uint32_t)touched[lane];
        if (!left)
            continue;
        const terrain_node *node = &quad->nodes[lane];
        terrain_leaf leaf = {.node = node,
                             .parent = parent ? parent : node,
                             .morph = morph,
                             .caster = chosen[lane].caster};
        double finest = finest_texel_served(&chosen[lane]);
        /* Texels grow with the cascade's number, so the last stop first. */
        while (left) {
            uint32_t last = 31 - (uint32_t)__builtin_clz(left);
            if (cascades[last].texel <= finest)
                break;
            if (!add_chunk(&w->l, &leaf, FIRST_CASCADE_VIEW + last))
                return false;
            left ^= 1u << last;
        }
        if (left &&
            !add_casters(w, left, node->children, chosen[lane].children, chosen[lane].morph))
            return false;
    }
    return true;
}

static bool add_all_casters(const lister *l) {
    const cascade_set *cascades = &l->s->cascades;
    const sight *camera = l->s->drawn.sight;
    const terrain *t = l->s->drawn.terrain;
    caster_walk w = {.l = *l,
                     .directions = {four_vectors_of(cascades->light.x),
                                    four_vectors_of(cascades->light.y),
                                    four_vectors_of(cascades->light.z)},
                     .direction_count = LIGHT_AXES};
    for (int k = 0; k < FRUSTUM_PLANES; k++) {
        if (dot(camera->planes[k].normal, camera->sun) < 0)
            continue;
        w.directions[w.direction_count] = four_vectors_of(camera->planes[k].normal);
        w.offsets[w.direction_count] = (float)camera->planes[k].offset;
        w.direction_count++;
    }
    for (uint32_t k = 0; k < cascades->count; k++)
        w.cascade_centres[k] = four_vectors_of(cascades->items[k].centre);
    uint32_t all_cascades = (1u << cascades->count) - 1;
    uint32_t root_quads = divide_up(t->faces->count, COUNT_OF(t->roots->nodes));
    for (uint32_t k = 0; k < root_quads; k++)
        if (!add_casters(&w, all_cascades, &t->roots[k], 4 * k, 1))
            return false;
    return true;
}

trl_status list_caster_chunks(chunk_lists *lists, const shot *s, const trl_host *host,
                              trl_error *error) {
    if (s->features & FEATURE_GROUND_IN_MAPS && s->cascades.count &&
        !add_all_casters(&(lister){lists, s, host}))
        return FAIL_MEMORY(error);
    lists->count = 0;
    for (size_t view = 0; view < COUNT_OF(lists->of_view); view++) {
        lists->of_view[view].first = lists->count;
        lists->count += (uint32_t)lists->of_view[view].chunks.count;
    }
    return TRL_OK;
}

void chunk_lists_free(chunk_lists *lists, const trl_host *host) {
    for (size_t view = 0; view < COUNT_OF(lists->of_view); view++)
        ARRAY_FREE(host, &lists->of_view[view].chunks);
}
