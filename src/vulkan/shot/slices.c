#include "vulkan/shot/slices.h"

#define COARSE_SLICES 2
#define COARSE_SLICES_FOR_HOST 4
#define NEAREST_SLICE 1.0 /* metres */
/* A sphere's rim fades to the next, so all of its slice must lie well inside. */
#define RIM_ROOM 1.16
/* Props are looked at one by one up to this many in a frame, and past that by the batch. */
#define MOST_SINGLE_PROPS 8192u
/* A prop's shadow is taken to be no longer than under a sun with this sine. */
#define LOWEST_SUN 0.05

/* Slices are numbered along the axis, and each is as long as the frustum's half diagonal there.
 * They are joined in twos until few enough hold all the ground, so they move only in whole steps.
 */
typedef struct slice_set {
    const sight *camera;
    double joined; /* how many of the shortest make one */
    uint32_t count, most;
    double numbers[MAX_CASCADES];
} slice_set;

static double number_at(const sight *s, double depth) {
    if (s->fixed_range > 0)
        return depth / s->half_diagonal;
    return log(greater(depth, NEAREST_SLICE)) / tan(s->half_angle);
}

static double depth_at(const sight *s, double number) {
    return s->fixed_range > 0 ? number * s->half_diagonal : exp(number * tan(s->half_angle));
}

/* Between two numbers. */
static axis_sphere sphere_around(const sight *s, double first, double last) {
    double near = depth_at(s, first);
    double far = depth_at(s, last);
    double wide = s->fixed_range > 0 ? s->half_diagonal : far * tan(s->half_angle);
    return (axis_sphere){(near + far) / 2, RIM_ROOM * hypot((far - near) / 2, wide)};
}

/* False if there is no room. They are kept in order. */
static bool add_number(slice_set *set, double number) {
    uint32_t place = 0;
    while (place < set->count && set->numbers[place] < number)
        place++;
    if (place < set->count && set->numbers[place] == number)
        return true;
    if (set->count == set->most)
        return false;
    memmove(&set->numbers[place + 1], &set->numbers[place], (set->count - place) * sizeof number);
    set->numbers[place] = number;
    set->count++;
    return true;
}

static void join_in_twos(slice_set *set) {
    slice_set before = *set;
    set->joined *= 2;
    set->count = 0;
    for (uint32_t k = 0; k < before.count; k++)
        add_number(set, floor(before.numbers[k] / 2));
}

static void add_depths(slice_set *set, distance_range depths) {
    if (!(depths.nearest <= depths.farthest))
        return;
    double first = number_at(set->camera, depths.nearest);
    double last = number_at(set->camera, depths.farthest);
    for (uint32_t step = 0; floor(first / set->joined) + step <= last / set->joined;) {
        if (add_number(set, floor(first / set->joined) + step)) {
            step++;
        } else {
            join_in_twos(set);
            step = 0;
        }
    }
}

static distance_range cut_off(distance_range depths, double farthest) {
    return (distance_range){greater(depths.nearest, 0), lesser(depths.farthest, farthest)};
}

static uint32_t give_spheres(const slice_set *set, axis_sphere *spheres) {
    for (uint32_t k = 0; k < set->count; k++)
        spheres[k] = sphere_around(set->camera, set->numbers[k] * set->joined,
                                   (set->numbers[k] + 1) * set->joined);
    return set->count;
}

/* Where the ground in view is. */
static void add_ground(slice_set *set, const selection *chosen, double farthest) {
    const sight *s = set->camera;
    for (size_t k = 0; k < chosen->leaves.count; k++) {
        const terrain_leaf *leaf = &chosen->leaves.items[k];
        if (leaf->seen)
            add_depths(
                set, cut_off(depths_of_chunk(&leaf->node->measures, s->eye, s->axes.z), farthest));
    }
}

/* Where props and their shadows are. It gives up once the slices are as long as `to_beat`. */
static void add_props(slice_set *set, const drawing *drawn, double farthest, double to_beat) {
    const sight *s = set->camera;
    double sun_sine = greater(dot(s->sun, site_up(&s->body, s->site)), LOWEST_SUN);
    size_t singles = 0;
    for (size_t k = 0; k < drawn->batch_count && set->joined < to_beat; k++) {
        if (!drawing_takes(drawn, k))
            continue;
        const batch *b = drawn->batches[k].batch;
        double radius = b->largest_scale * b->model->radius + b->longest_arm;
        double run = 2 * radius / sun_sine;
        distance_range all =
            depths_of_shadow(s, drawn->batches[k].centre, drawn->batches[k].radius, run);
        if (!(all.nearest <= all.farthest))
            continue;
        singles += b->instances.count;
        if (singles > MOST_SINGLE_PROPS) {
            add_depths(set, cut_off(all, farthest));
            continue;
        }
        for (size_t i = 0; i < b->instances.count; i++) {
            vector foot = add(b->origin, vector_of_floats(b->instances.items[i].m[3]));
            add_depths(set, cut_off(depths_of_shadow(s, foot, radius, run), farthest));
        }
    }
}

uint32_t slice_frustum(const drawing *drawn, shadow_receivers wanted,
                       axis_sphere spheres[MAX_CASCADES]) {
    const sight *s = drawn->sight;
    double farthest = s->fixed_range > 0 ? INFINITY : wanted.farthest_shadow;
    uint32_t coarse_count = wanted.for_host ? COARSE_SLICES_FOR_HOST : COARSE_SLICES;
    slice_set fine = {s, .joined = 1, .most = MAX_CASCADES - coarse_count};
    slice_set of_props = fine;
    add_ground(&fine, drawn->chosen, farthest);
    /* A host's own casters may be anywhere. */
    double to_beat = fine.count ? fine.joined : INFINITY;
    if (!wanted.for_host)
        add_props(&of_props, drawn, farthest, to_beat);
    if (of_props.count && of_props.joined < to_beat)
        fine = of_props;
    slice_set coarse = {s, .joined = fine.joined, .most = coarse_count};
    distance_range all = depths_in_view(drawn, s->eye, s->axes.z);
    all.nearest = lesser(all.nearest, wanted.nearest_object);
    add_depths(&coarse, cut_off(all, farthest));
    uint32_t count = give_spheres(&fine, spheres);
    return count + give_spheres(&coarse, spheres + count);
}
