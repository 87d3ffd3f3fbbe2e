/* Fitting shadow maps to the view. Their sizes come from a fixed ladder and their centres snap to
 * whole texels, so that shadows hold still as the camera moves and turns. */
#include "vulkan/renderer.h"

_Static_assert(MAX_CASCADES == TRL_MAX_CASCADES, "the shaders' own name for it");

#define SHORTEST_REACH 10.0
#define LADDER 4.0
/* Past this, shadows would be smaller than a texel, and shading by slope serves better. */
#define WIDEST_TEXEL 2500.0

static void describe(trl_renderer *r, uint32_t number, vector centre, double radius) {
    double side = r->shadow_side, texel = 2 * radius / (side - 12);
    vector in_light = into_basis(&r->light, add(r->eye, centre));
    vector snap = {round(in_light.x / texel) * texel - in_light.x,
                   round(in_light.y / texel) * texel - in_light.y, 0};
    vector middle = add(centre, from_basis(&r->light, snap));
    r->cascades[number] =
        (cascade){into_basis(&r->light, subtract(middle, subtract(r->view->sight.eye, r->eye))),
                  radius + 6 * texel, texel};
    vector x = scaled(r->light.x, 1 / texel), y = scaled(r->light.y, 1 / texel),
           z = scaled(r->light.z, 1 / SHADOW_RANGE);
    vector corner =
        add(middle, from_basis(&r->light, (vector){-side / 2 * texel, -side / 2 * texel, 0}));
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

/* Between the nearest and the farthest ground in view. */
void cascades_fit(trl_renderer *r, double nearest, double farthest) {
    const sight *s = &r->view->sight;
    r->constants.cascade_count = 0;
    if (!(r->features & FEATURE_SHADOWS))
        return;
    vector right = perpendicular(s->sun);
    r->light = (basis){right, cross(right, s->sun), s->sun};
    /* A sphere around the frustum out to a reach of 1, with the eye well inside it. */
    double cosine = s->least_cosine, ahead = lesser(0.425 / cosine, cosine * 0.75);
    double radius = 1.06 * greater(ahead * 1.2, sqrt(1 + ahead * ahead - 2 * ahead * cosine));
    double reach = SHORTEST_REACH;
    if (r->recording.nearest_object > 0)
        nearest = lesser(nearest, r->recording.nearest_object);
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
