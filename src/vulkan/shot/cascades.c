#include "vulkan/shot/cascades.h"

/* The ladder: how far each cascade reaches along the view, in metres. */
#define SHORTEST_REACH 10.0
#define LONGEST_FIRST_REACH 1e9
#define LADDER_RATIO 4.0
/* The first cascade reaches at least this many times as far as the nearest receiver. */
#define PAST_NEAREST 1.5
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
#define LARGEST_SIDE 2048

uint32_t cascade_side(const trl_camera *camera) {
    double rows = greater(camera->height, camera->width * WIDESCREEN);
    double side = round(rows * TEXELS_PER_PIXEL / SIDE_STEP) * SIDE_STEP;
    return (uint32_t)clamp(side, SMALLEST_SIDE, LARGEST_SIDE);
}

/* `centre` is from `eye`. */
static cascade cascade_around(const cascade_set *set, const sight *s, vector eye, vector centre,
                              double radius) {
    const basis *light = &set->light;
    double side = set->side;
    double texel = 2 * radius / (side - 2 * BORDER_TEXELS);
    vector in_light = into_basis(light, add(eye, centre));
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
    return (cascade){.view = view,
                     .sphere = {vec3_of(centre), (float)radius},
                     .centre = into_basis(light, subtract(middle, subtract(s->eye, eye))),
                     .reach = radius + BORDER_TEXELS * texel,
                     .texel = texel};
}

/* A sphere around the frustum out to a reach of 1, with the eye well inside it. */
typedef struct frustum_sphere {
    double ahead; /* of its centre, along the optical axis */
    double radius;
} frustum_sphere;

static frustum_sphere sphere_around_frustum(const sight *s) {
    const double share_of_tightest = 0.85; /* which has the eye on its rim */
    const double share_of_corner_depth = 0.75;
    const double room_behind_eye = 1.2;
    const double margin = 1.06;
    double cosine = s->least_cosine;
    double ahead = lesser(share_of_tightest * 0.5 / cosine, cosine * share_of_corner_depth);
    double to_corner = sqrt(1 + ahead * ahead - 2 * ahead * cosine);
    return (frustum_sphere){ahead, margin * greater(ahead * room_behind_eye, to_corner)};
}

void cascades_fit(cascade_set *set, const sight *s, vector eye, distance_range receivers) {
    vector right = perpendicular(s->sun);
    set->light = (basis){right, cross(right, s->sun), s->sun};
    frustum_sphere unit = sphere_around_frustum(s);
    double reach = SHORTEST_REACH;
    while (reach < lesser(PAST_NEAREST * receivers.nearest, LONGEST_FIRST_REACH))
        reach *= LADDER_RATIO;

    for (set->count = 0; set->count < MAX_CASCADES; set->count++) {
        bool too_coarse = 2 * unit.radius * reach / set->side >= WIDEST_TEXEL;
        bool all_covered = set->count > 0 && reach >= receivers.farthest * LADDER_RATIO;
        if (too_coarse || all_covered)
            break;
        vector centre = add_scaled(subtract(s->eye, eye), s->axes.z, unit.ahead * reach);
        set->items[set->count] = cascade_around(set, s, eye, centre, unit.radius * reach);
        reach *= LADDER_RATIO;
    }
}
