/* Fitting shadow maps to the view. Their sizes come from a fixed ladder and their centres snap to
 * whole texels, so that shadows hold still as the camera moves and turns. */
#include "vulkan/renderer.h"

#define SHORTEST_REACH 10.0
#define LADDER 4.0
/* Past this, shadows would be smaller than a texel, and shading by slope serves better. */
#define WIDEST_TEXEL 2500.0

static void visible_range(const trl_renderer *r, double *nearest, double *farthest) {
    const terrain *t = &r->view->terrain;
    double near2 = INFINITY, far2 = 0;
    for (const terrain_leaf *leaf = t->leaves.items; leaf < t->leaves.items + t->leaves.count;
         leaf++) {
        if (!leaf_is_drawn(leaf, TRL_CULL_FULL))
            continue;
        vector apart = subtract(leaf->node->measures.centre, r->eye);
        near2 = lesser(near2, dot(apart, apart)), far2 = greater(far2, dot(apart, apart));
    }
    *nearest = sqrt(near2), *farthest = sqrt(far2);
}

static void describe(trl_renderer *r, uint32_t number, vector centre, double radius) {
    double side = r->shadow_side, texel = 2 * radius / (side - 12);
    vector in_light = into_basis(&r->light, add(r->eye, centre));
    vector snap = {round(in_light.x / texel) * texel - in_light.x,
                   round(in_light.y / texel) * texel - in_light.y, 0};
    cascade *made = &r->cascades[number];
    *made = (cascade){add(centre, from_basis(&r->light, snap)), radius, texel};
    vector x = scaled(r->light.x, 1 / texel), y = scaled(r->light.y, 1 / texel),
           z = scaled(r->light.z, 1 / SHADOW_RANGE);
    vector corner =
        add(made->centre, from_basis(&r->light, (vector){-side / 2 * texel, -side / 2 * texel, 0}));
    r->constants.cascade_spheres[number] = vec4_of(centre, radius);
    r->constants.views[number + 1] =
        (gpu_view){vec4_of(x, -dot(x, corner)),
                   vec4_of(y, -dot(y, corner)),
                   vec4_of(z, 1.2 * radius / SHADOW_RANGE - dot(z, centre)),
                   {0, 0, 0, 1},
                   {(float)side, (float)side, (float)texel, 1},
                   vec4_of(corner, texel * r->view->sight.focal),
                   vec4_of(scaled(r->light.x, texel), 0),
                   vec4_of(scaled(r->light.y, texel), 0)};
}

void cascades_fit(trl_renderer *r) {
    const sight *s = &r->view->sight;
    r->constants.cascade_count = 0;

    if (!(r->features & FEATURE_SHADOWS))
        return;
    vector right = perpendicular(s->sun);
    r->light = (basis){right, cross(right, s->sun), s->sun};
    /* A sphere around the frustum out to a reach of 1, with the eye well inside it. */
    double cosine = s->least_cosine, ahead = lesser(0.425 / cosine, cosine * 0.75);
    double radius = 1.06 * greater(ahead * 1.2, sqrt(1 + ahead * ahead - 2 * ahead * cosine));
    double nearest, farthest, reach = SHORTEST_REACH;
    visible_range(r, &nearest, &farthest);
    while (reach < lesser(1.5 * nearest, 1e9))
        reach *= LADDER;
    uint32_t *count = &r->constants.cascade_count;
    while (*count < MAX_CASCADES && 2 * radius * reach / r->shadow_side < WIDEST_TEXEL &&
           (!*count || reach < farthest * LADDER)) {
        describe(r, (*count)++, add_scaled(subtract(s->eye, r->eye), s->axes.z, ahead * reach),
                 radius * reach);
        reach *= LADDER;
    }
}

/* `bounds` is relative to the renderer's eye. Anything toward the sun may cast into the map. */
bool cascade_touches(const trl_renderer *r, uint32_t number, const cylinder *bounds) {
    const cascade *c = &r->cascades[number];
    vector p = into_basis(&r->light, subtract(bounds->centre, c->centre)),
           axis = into_basis(&r->light, bounds->axis);
    double along[3], reach[3];
    vector_store(axis, along);
    for (int k = 0; k < 3; k++)
        reach[k] = c->radius + 6 * c->texel +
                   (bounds->sphere ? bounds->radius
                                   : fabs(along[k]) * bounds->half_height +
                                         bounds->radius * sqrt(greater(0, 1 - square(along[k]))));
    return fabs(p.x) < reach[0] && fabs(p.y) < reach[1] && p.z > -reach[2];
}
