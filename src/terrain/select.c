/* Choosing the chunks to draw.
 *
 * Each node has a need: its error on screen over the error allowed. It splits where that is above
 * 1, and its children morph from its surface to their own as the need grows to MORPHED. The need
 * depends only on the camera, so there is no hysteresis and a settled cut has no history. */
#include "terrain/tree.h"

#define MORPHED 1.25
#define PREFETCH 0.8
/* In pixel errors: the largest texel of a baked tile, and the longest edge of a chunk. */
#define TEXEL_PIXELS 2.4
#define CHUNK_PIXELS 640.0
/* Ground out of view is kept this much coarser, for shadows and for a camera that turns. */
#define UNSEEN_NEED 0.125
/* Children that come a little late ease in over this many updates. */
#define LATE_UPDATES 8.0
#define CLEAR_WATER_DEPTH 120.0

typedef struct walk {
    terrain *t;
    const sight *s;
    bool drawn;
    double focal;
    double caster_need; /* for ground out of view that may shade what is in view */
    /* No ground is below `floor`, and the eye's tangent to that sphere has the length `horizon`. */
    double floor, horizon, curvature_radius;
} walk;

static void find_horizon(walk *w) {
    const sight *s = w->s;
    w->horizon = w->floor = INFINITY;
    for (uint32_t face = 0; face < w->t->faces->count; face++)
        w->floor = lesser(w->floor, terrain_root(w->t, face)->measures.low);
    if (s->altitude > s->sea_level)
        w->floor = greater(w->floor, s->sea_level);
    if (body_is_flat(&s->body) || s->altitude <= w->floor)
        return;
    w->curvature_radius =
        s->body.polar_radius > 0 ? square(s->body.radius) / s->body.polar_radius : s->body.radius;
    /* The drawn ground may sag below the true one by the pixel error. */
    for (int round = 0; round < 2; round++) {
        w->floor -= round ? 3 * w->horizon / w->focal : 0;
        w->horizon = sqrt(greater(0, (s->altitude - w->floor) *
                                         (2 * w->curvature_radius + s->altitude + w->floor)));
    }
    if (w->floor < -s->body.radius / 4)
        w->horizon = INFINITY;
}

static double gap(double lateral, double axial, double half_height) {
    return sqrt(square(lateral) + square(greater(0, axial - half_height)));
}

/* `slack` is how far the drawn mesh may lie outside the node's bounds. */
static double need_of(const walk *w, terrain_node *node, double slack) {
    const sight *s = w->s;
    const chunk_measures *m = &node->measures;
    cylinder bounds = {subtract(m->centre, s->eye), vector_of_floats(m->up), m->radius,
                       m->half_height + slack, false};
    double range2 = dot(bounds.centre, bounds.centre),
           axial = fabs(dot(bounds.centre, bounds.axis));
    double lateral = greater(0, sqrt(greater(0, range2 - axial * axial)) - m->radius);

    /* A summit shows over the horizon for as far as its own tangent reaches. */
    double top = m->high + slack, past = gap(lateral, axial, bounds.half_height) - w->horizon;
    bool hidden = past > 0 &&
                  past * past > (top - w->floor) * (2 * w->curvature_radius + top + w->floor),
         casts;
    double outside = sight_outside(s, &bounds, &casts);
    if (w->drawn)
        node->in_view = outside <= 0, node->hidden = hidden;
    if (hidden || node->chunk.level == TRL_MAX_LEVEL)
        return 0;

    double inverse_range = 1 / (sqrt(range2) + 1e-9);
    double nearest = greater(gap(lateral, axial, m->likely_half_height), 0.05);
    double pixels =
        w->focal /
        (nearest * greater(s->least_cosine,
                           lesser(1, (dot(bounds.centre, s->axes.z) + m->radius) * inverse_range)));
    /* Ground seen edge on shows fewer texels. */
    double facing = sqrt(clamp(axial * inverse_range + m->likely_half_height / m->radius, 0.3, 1));
    double shape = m->error * pixels, texture = m->texel * facing * pixels / TEXEL_PIXELS;
    if (top < s->sea_level - CLEAR_WATER_DEPTH && s->altitude > s->sea_level)
        shape = texture = 0;
    double need = greater(greater(shape, texture), m->edge * pixels / CHUNK_PIXELS);
    if (outside <= 0)
        return need;
    double unseen = s->settle ? 0 : need * greater(UNSEEN_NEED, 1 - 4 * outside * inverse_range);
    return casts ? greater(unseen, shape * w->caster_need) : unseen;
}

static void request(const walk *w, terrain_node *parent, terrain_quad *quad, double priority) {
    priority *= w->drawn ? 1 : 1e-6;
    if (quad)
        quad->priority = (float)priority;
    if (quad && quad->load)
        return;
    if (!ARRAY_PUSH(w->t->host, &w->t->requests, (terrain_request){parent, quad, (float)priority}))
        w->t->out_of_memory = true;
}

static void visit(const walk *w, terrain_node *node, double most, double slack);

static void visit_quad(const walk *w, terrain_quad *quad, double most, double slack) {
    if (quad->stale || quad->load) {
        w->t->missing++;
        request(w, quad->parent, quad, 1e3);
    }
    for (int k = 0; k < quad->count; k++)
        visit(w, &quad->nodes[k], most, slack);
}

/* A node's need is at most `most`, so that it splits only once its own morph is over. */
static void visit(const walk *w, terrain_node *node, double most, double slack) {
    terrain *t = w->t;
    double need = lesser(need_of(w, node, slack + 2 * node->measures.vertical_error), most);
    terrain_quad *quad = node->children;
    bool resident = quad && quad->resident, split = resident && need > 1;
    if (w->drawn)
        node->split = split;
    if (need <= (w->s->settle || !w->drawn ? 1 : PREFETCH))
        return;
    if (!resident) {
        t->missing += need > 1;
        request(w, node, quad, need);
    } else if (split) {
        if (!w->s->settle && w->drawn && need < 2)
            need =
                lesser(need, mix(1, MORPHED, (double)(t->update - quad->admitted) / LATE_UPDATES));
        if (w->drawn)
            node->morph = (float)clamp((need - 1) / (MORPHED - 1), 0, 1);
        visit_quad(w, quad, need / MORPHED, node->measures.vertical_error);
    }
    if (!quad || quad->used == t->update)
        return;
    /* After its children, so that they are evicted first. */
    quad->used = t->update;
    t->quads_used++;
    list_move_last(&t->recent, &quad->recent);
}

void terrain_walk(terrain *t, const sight *s, bool drawn) {
    walk w = {.t = t, .s = s, .drawn = drawn, .focal = s->focal / (s->settle ? 1 : t->coarsening)};
    /* A low sun stretches a caster's error into a long error in its shadow. */
    w.caster_need =
        mix(1, 0.35, smoothstep(0.05, 0.25, fabs(dot(s->sun, site_up(&s->body, s->site)))));
    find_horizon(&w);
    for (uint32_t k = 0; 4 * k < t->faces->count; k++)
        visit_quad(&w, &t->roots[k], INFINITY, 0);
}

/* A node of the cut, or above it, with what is needed to say how far off its edges may be. */
typedef struct placed {
    const terrain_node *node, *parent;
    uint32_t edge; /* for a neighbour, the one that is shared */
} placed;

static float morph_of(placed p) {
    return p.parent == p.node ? 1 : p.parent->morph;
}
static float unmorphed(placed p) {
    return (1 - morph_of(p)) * p.parent->measures.vertical_error;
}

static float skirt_depth(placed own, placed beyond) {
    const chunk_measures *m = &own.node->measures;
    /* Even matching edges round differently, and need a sliver of skirt. */
    float depth = m->edge / CHUNK_RES * 0.08f;
    if (!beyond.node || (beyond.parent == own.parent && !beyond.node->split))
        return depth;
    depth += 1.5f * (unmorphed(own) + unmorphed(beyond));
    if (beyond.node->split)
        depth += 2.5f * beyond.node->measures.vertical_error;
    /* Rough ground's error is a typical one, not a bound. A neighbour out of view needs no seal. */
    if (beyond.node->chunk.level != own.node->chunk.level && beyond.node->in_view)
        depth += 2 * (m->vertical_error + beyond.node->measures.vertical_error);
    return depth;
}

/* The neighbour's half that touches the start or the end of the shared edge, which it runs along
 * the other way. */
static placed half_of(placed beyond, bool start) {
    if (!beyond.node || !beyond.node->split)
        return beyond;
    return (placed){&beyond.node->children->nodes[start ? (beyond.edge + 1) % 3 : beyond.edge],
                    beyond.node, beyond.edge};
}

static void cut(terrain *t, placed own, const placed beyond[3]) {
    const terrain_node *node = own.node;
    if (!node->split) {
        terrain_leaf leaf = {node, own.parent, morph_of(own), {0}};
        for (int edge = 0; edge < 3; edge++)
            leaf.skirts[edge] = skirt_depth(own, beyond[edge]);
        if (!ARRAY_PUSH(t->host, &t->leaves, leaf))
            t->out_of_memory = true;
        return;
    }
    const terrain_node *children = node->children->nodes;
    for (uint32_t k = 0; k < 3; k++) {
        placed around[3];
        around[k] = half_of(beyond[k], true);
        around[(k + 1) % 3] = (placed){&children[3], node, (k + 2) % 3};
        around[(k + 2) % 3] = half_of(beyond[(k + 2) % 3], false);
        cut(t, (placed){&children[k], node, 0}, around);
    }
    cut(t, (placed){&children[3], node, 0},
        (placed[3]){{&children[1], node, 2}, {&children[2], node, 0}, {&children[0], node, 1}});
}

void terrain_cut(terrain *t) {
    for (uint32_t face = 0; face < t->faces->count; face++) {
        placed beyond[3] = {0};
        for (int edge = 0; edge < 3; edge++) {
            const uint8_t *across = t->across[face][edge];
            if (across[0] < t->faces->count)
                beyond[edge] =
                    (placed){terrain_root(t, across[0]), terrain_root(t, across[0]), across[1]};
        }
        cut(t, (placed){terrain_root(t, face), terrain_root(t, face), 0}, beyond);
    }
}

static double top_in(const terrain_quad *quad, disc area) {
    double top = -INFINITY;
    for (const terrain_node *node = quad->nodes; node < quad->nodes + quad->count; node++) {
        const chunk_measures *m = &node->measures;
        if (m->high <= top || !discs_touch(m->area, area))
            continue;
        top = greater(top, node->split && m->area.radius > area.radius / 3
                               ? top_in(node->children, area)
                               : m->high);
    }
    return top;
}

double terrain_top(const terrain *t, disc area) {
    double top = -INFINITY;
    for (uint32_t k = 0; 4 * k < t->faces->count; k++)
        top = greater(top, top_in(&t->roots[k], area));
    return top;
}
