#include "vulkan/shot/cascades.h"

#include "vulkan/shot/slices.h"

/* The ladder: how far each cascade reaches along the view, in metres. */
#define SHORTEST_REACH 10.0
#define LONGEST_FIRST_REACH 1e9
#define LADDER_RATIO 4.0
/* No rung's sphere holds a point that is this many times its reach away. */
#define PAST_SPHERE 1.4
/* Past this many metres, shadows would be smaller than a texel, and shading by slope serves. */
#define WIDEST_TEXEL 2500.0
/* Around each map's sphere, for snapping and filtering. */
#define BORDER_TEXELS 6
/* A map's depth is 0 this many radii behind its centre. */
#define RADII_BEHIND 1.2

#define TEXELS_PER_PIXEL 1.2
#define WIDESCREEN (9.0 / 16.0)
#define SIDE_STEP 64
#define SMALLEST_SIDE 256
/* A small picture has these, unless its memory is capped below that. */
#define SMALLEST_USUAL_SIDE 512
#define TIGHT_CAP (128 * MEBIBYTE)
#define LARGEST_SIDE 2048
/* A still with more rows than this has larger maps again. */
#define MANY_ROWS 4000
#define LARGEST_STILL_SIDE 4096
#define MOST_OF_CAP 0.4

uint32_t cascade_side(const trl_camera *camera, double share, uint64_t memory_cap) {
    double rows = greater(camera->height, camera->width * WIDESCREEN);
    double steps = round(share * rows * TEXELS_PER_PIXEL / SIDE_STEP);
    if (!memory_cap || memory_cap >= TIGHT_CAP)
        steps = greater(steps, (double)SMALLEST_USUAL_SIDE / SIDE_STEP);
    if (memory_cap) {
        double texels = MOST_OF_CAP * (double)memory_cap / (MAX_CASCADES * sizeof(float));
        steps = lesser(steps, floor(sqrt(texels) / SIDE_STEP));
    }
    double largest = rows > MANY_ROWS ? LARGEST_STILL_SIDE : LARGEST_SIDE;
    return (uint32_t)clamp(steps * SIDE_STEP, SMALLEST_SIDE, largest);
}

/* The next cascade, unless it would be too coarse to matter. */
static void add_cascade(cascade_set *set, const sight *s, vector origin, axis_sphere around) {
    const basis *light = &set->light;
    double side = set->side;
    double radius = around.radius;
    double texel = 2 * radius / (side - 2 * BORDER_TEXELS);
    if (texel >= WIDEST_TEXEL)
        return;
    vector eye = subtract(s->eye, origin);
    vector centre = add_scaled(eye, s->axes.z, around.depth);
    vector in_light = into_basis(light, add(origin, centre));
    vector snap = {round(in_light.x / texel) * texel - in_light.x,
                   round(in_light.y / texel) * texel - in_light.y, 0};
    vector middle = add(centre, from_basis(light, snap));
    vector to_corner = {-side / 2 * texel, -side / 2 * texel, 0};
    vector corner = add(middle, from_basis(light, to_corner));

    vector x = scaled(light->x, 1 / texel);
    vector y = scaled(light->y, 1 / texel);
    vector z = scaled(light->z, 1 / SHADOW_RANGE);
    gpu_view view = {.x = vec4_of(x, -dot(x, corner)),
                     .y = vec4_of(y, -dot(y, corner)),
                     .z = vec4_of(z, RADII_BEHIND * radius / SHADOW_RANGE - dot(z, centre)),
                     .w = {0, 0, 0, 1},
                     .ray = vec3_of(scaled(light->z, -1)),
                     .start = vec3_of(corner),
                     .start_x = vec3_of(scaled(light->x, texel)),
                     .start_y = vec3_of(scaled(light->y, texel)),
                     .pixel_size = (float)texel,
                     .lod_distance = (float)(texel * s->focal),
                     .size = {(float)side, (float)side}};
    set->items[set->count++] = (cascade){.view = view,
                                         .sphere = {vec3_of(centre), (float)radius},
                                         .centre = into_basis(light, subtract(middle, eye)),
                                         .reach = radius + BORDER_TEXELS * texel,
                                         .texel = texel};
}

/* A sphere around the frustum out to a reach of 1, with the eye well inside it. */
static axis_sphere sphere_around_frustum(const sight *s) {
    const double share_of_tightest = 0.85; /* which has the eye on its rim */
    const double share_of_corner_depth = 0.75;
    const double room_behind_eye = 1.2;
    const double margin = 1.06;
    const double least_cosine = 1e-6;
    double cosine = greater(cos(s->half_angle), least_cosine);
    double ahead = lesser(share_of_tightest * 0.5 / cosine, cosine * share_of_corner_depth);
    double to_corner = sqrt(1 + ahead * ahead - 2 * ahead * cosine);
    return (axis_sphere){ahead, margin * greater(ahead * room_behind_eye, to_corner)};
}

/* It goes by the whole picture, so that all its windows have the same rungs. */
static bool looks_down(const sight *s) {
    double from_nadir = acos(clamp(-dot(s->axes.z, site_up(&s->body, s->site)), -1, 1));
    return from_nadir + s->half_angle < PI / 2;
}

/* A view with no horizon in it spans few rungs, so it can afford a half rung between each two, out
 * to `ground_ends`. Otherwise small rocks would lose their shadows long before the next rung. */
static void fit_ladder(cascade_set *set, const sight *s, vector origin, distance_range receivers,
                       double ground_ends) {
    axis_sphere unit = sphere_around_frustum(s);
    double nearest = lesser(receivers.nearest, LONGEST_FIRST_REACH);
    double reach = SHORTEST_REACH;
    while (PAST_SPHERE * reach < nearest)
        reach *= LADDER_RATIO;
    double rungs = 1 + greater(ceil(log2(receivers.farthest / reach) / log2(LADDER_RATIO)), 0);
    double spare_rungs = looks_down(s) ? MAX_CASCADES - rungs : 0;
    for (uint32_t rung = 0; rung < lesser(rungs, MAX_CASCADES); rung++) {
        double half = reach / 2;
        bool half_has_ground =
            PAST_SPHERE * half >= nearest && half < 2 * PAST_SPHERE * ground_ends;
        if (spare_rungs > 0 && half > SHORTEST_REACH && half_has_ground) {
            add_cascade(set, s, origin, (axis_sphere){unit.depth * half, unit.radius * half});
            spare_rungs--;
        }
        add_cascade(set, s, origin, (axis_sphere){unit.depth * reach, unit.radius * reach});
        reach *= LADDER_RATIO;
    }
}

/* With level rows of texels, level and upright edges cast no saw teeth. The vertical is rounded, so
 * that the rows hold still as the camera moves. */
static vector level_across_sun(const sight *s) {
    const double steps = 64;
    const double least_sine = 0.1;
    vector up = scaled(site_up(&s->body, s->site), steps);
    vector across = cross((vector){round(up.x), round(up.y), round(up.z)}, s->sun);
    return length(across) > least_sine * steps ? normalised(across) : perpendicular(s->sun);
}

void cascades_fit(cascade_set *set, const drawing *drawn, vector origin, shadow_receivers wanted) {
    const sight *s = drawn->sight;
    vector right = level_across_sun(s);
    set->light = (basis){right, cross(right, s->sun), s->sun};
    set->count = 0;
    if (!sight_is_narrow(s)) {
        distance_range ranges = {lesser(wanted.ground.nearest, wanted.nearest_object),
                                 lesser(wanted.ground.farthest, wanted.farthest_shadow)};
        /* Scatter shows over a ridge that hides all the ground beyond it. */
        if (isfinite(wanted.farthest_shadow))
            ranges.farthest = wanted.farthest_shadow;
        if (ranges.nearest < wanted.farthest_shadow || !isfinite(ranges.nearest))
            fit_ladder(set, s, origin, ranges, wanted.ground.farthest);
        return;
    }
    axis_sphere spheres[MAX_CASCADES];
    uint32_t count = slice_frustum(drawn, wanted, spheres);
    for (uint32_t k = 0; k < count; k++)
        add_cascade(set, s, origin, spheres[k]);
}
