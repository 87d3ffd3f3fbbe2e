#include "sky/lights.h"

#include "base/lamp_check.h"
#include "props/transform.h"

#include <float.h>

#define FAINTEST_LUX 0.1
#define USUAL_RADIUS 0.1   /* metres */
#define SHARPEST_EDGE 1e-5 /* of a cone, between cosines */

static vec4 four_floats(vector v, double w) {
    return (vec4){(float)v.x, (float)v.y, (float)v.z, (float)w};
}

static double range_of(const trl_light *l) {
    return l->range > 0 ? l->range : sqrt(l->candela / FAINTEST_LUX);
}

/* `toward` is a unit vector, or zero for a point light. */
static packed_lamp pack(const trl_light *l, vector position, vector toward) {
    vector colour = vector_of_floats(l->colour);
    colour =
        luminance_of(colour) > 0 ? scaled(colour, 1 / luminance_of(colour)) : (vector){1, 1, 1};
    packed_lamp lamp = {.coarse_and_range = four_floats(position, range_of(l)),
                        .candelas_and_spill = four_floats(scaled(colour, l->candela), l->spill),
                        .cone = {0, 0, 0, 1}};
    vector coarse = {lamp.coarse_and_range.x, lamp.coarse_and_range.y, lamp.coarse_and_range.z};
    lamp.fine_and_radius =
        four_floats(subtract(position, coarse), l->radius > 0 ? l->radius : USUAL_RADIUS);
    if (length(toward) > 0) {
        double outer = cos(lamp_outer(l) * DEGREE);
        double steepness = 1 / greater(cos(l->inner * DEGREE) - outer, SHARPEST_EDGE);
        lamp.cone = four_floats(scaled(toward, steepness), -outer * steepness);
    }
    return lamp;
}

static trl_status check_all(size_t count, const trl_light *lights, size_t carrier_count,
                            const trl_transform *carriers, trl_error *error) {
    if (carrier_count && count > TRL_MAX_LIGHTS / carrier_count)
        return FAIL(error, TRL_ERROR_LIMIT, "a group takes at most %d lights", TRL_MAX_LIGHTS);
    for (size_t k = 0; k < count + carrier_count; k++) {
        if (k >= count && transform_hides(&carriers[k - count]))
            continue;
        trl_status status = k < count ? lamp_check(&lights[k], error)
                                      : transform_check(&carriers[k - count], error);
        if (status != TRL_OK)
            error_prefix(error, k < count ? "light %zu" : "carrier %zu", k < count ? k : k - count);
        TRY(status);
    }
    return TRL_OK;
}

/* ---- Bunches ---- */

/* Something to be bunched. */
typedef struct member {
    float position[3];
    float radius, range;
    uint32_t item;
} member;

typedef struct bunching {
    member *members;
    packed_bunch *bunches;
    size_t count; /* of those so far */
} bunching;

static box box_around(const member *members, size_t count) {
    box around = box_empty();
    for (size_t k = 0; k < count; k++)
        box_include(&around, vector_of_floats(members[k].position));
    return around;
}

/* Reorders them so that the first `before` are the lowest along an axis, by Hoare's selection. */
static void select_lowest(member *members, ptrdiff_t count, ptrdiff_t before, int axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        float pivot = members[before].position[axis];
        ptrdiff_t up = low;
        ptrdiff_t down = high;
        while (up <= down) {
            while (members[up].position[axis] < pivot)
                up++;
            while (members[down].position[axis] > pivot)
                down--;
            if (up > down)
                break;
            member swapped = members[up];
            members[up++] = members[down];
            members[down--] = swapped;
        }
        low = down < before ? up : low;
        high = before < up ? down : high;
    }
}

static packed_bunch bunch_of(const member *members, size_t first, size_t count) {
    box around = box_around(members + first, count);
    packed_bunch bunch = {.sphere = four_floats(box_centre(&around), 0),
                          .first = (uint32_t)first,
                          .count = (uint32_t)count};
    vector centre = {bunch.sphere.x, bunch.sphere.y, bunch.sphere.z};
    for (const member *m = members + first; m < members + first + count; m++) {
        float reach = (float)distance(centre, vector_of_floats(m->position)) + m->radius;
        bunch.sphere.w = MAX(bunch.sphere.w, reach);
        bunch.range = MAX(bunch.range, m->range);
    }
    return bunch;
}

/* Halves them across their longest side until each part is a bunch. Only the last is not full. */
static void make_bunches(bunching *b, size_t first, size_t count) {
    if (count <= BUNCH_SIZE) {
        b->bunches[b->count++] = bunch_of(b->members, first, count);
        return;
    }
    box around = box_around(b->members + first, count);
    vector size = subtract(around.high, around.low);
    int axis = size.y >= size.z ? 1 : 2;
    axis = size.x >= greater(size.y, size.z) ? 0 : axis;
    size_t before = (size_t)BUNCH_SIZE * (divide_up(count, BUNCH_SIZE) / 2);
    select_lowest(b->members + first, (ptrdiff_t)count, (ptrdiff_t)before, axis);
    make_bunches(b, first, before);
    make_bunches(b, first + before, count - before);
}

/* `unsorted` has the group's lamps, and the last two are scratch. */
static void sort_into_bunches(light_group *group, const packed_lamp *unsorted, member *members,
                              packed_bunch *inner) {
    for (uint32_t k = 0; k < group->count; k++) {
        vec4 p = unsorted[k].coarse_and_range;
        float rounding = (fabsf(p.x) + fabsf(p.y) + fabsf(p.z)) * FLT_EPSILON;
        members[k] = (member){{p.x, p.y, p.z}, rounding, p.w, k};
    }
    make_bunches(&(bunching){members, inner, 0}, 0, group->count);
    for (size_t k = 0; k < group->count; k++)
        group->lamps[k] = unsorted[members[k].item];

    for (uint32_t k = 0; k < group->inner_count; k++) {
        vec4 sphere = inner[k].sphere;
        members[k] = (member){{sphere.x, sphere.y, sphere.z}, sphere.w, inner[k].range, k};
    }
    make_bunches(&(bunching){members, group->bunches + group->inner_count, 0}, 0,
                 group->inner_count);
    for (size_t k = 0; k < group->inner_count; k++)
        group->bunches[k] = inner[members[k].item];
}

static void free_group(light_group *group, const trl_host *host) {
    host_free(host, group->lamps);
    host_free(host, group->bunches);
}

static packed_lamp carried(const trl_light *l, const trl_transform *carrier) {
    basis axes = basis_of_floats(carrier->axes);
    return pack(l, add(vector_of(carrier->position), from_basis(&axes, vector_of(l->position))),
                normalised(from_basis(&axes, vector_of_floats(l->direction))));
}

trl_status lights_set(light_group *group, const trl_host *host, size_t count,
                      const trl_light *lights, size_t carrier_count, const trl_transform *carriers,
                      trl_error *error) {
    TRY(check_all(count, lights, carrier_count, carriers, error));
    light_group made = *group;
    made.count = 0;
    for (size_t k = 0; k < carrier_count; k++)
        made.count += transform_hides(&carriers[k]) ? 0 : count;
    made.inner_count = divide_up(made.count, BUNCH_SIZE);
    made.outer_count = divide_up(made.inner_count, BUNCH_SIZE);
    made.revision++;
    made.lamps = NEW_RAW(host, packed_lamp, made.count + 1);
    made.bunches = NEW_RAW(host, packed_bunch, made.inner_count + made.outer_count + 1);
    packed_lamp *unsorted = NEW_RAW(host, packed_lamp, made.count + 1);
    member *members = NEW(host, member, made.count + 1);
    packed_bunch *inner = NEW(host, packed_bunch, made.inner_count + 1);
    bool has_memory = made.lamps && made.bunches && unsorted && members && inner;
    packed_lamp *next = unsorted;
    for (size_t c = 0; c < carrier_count && has_memory; c++)
        for (size_t k = 0; k < count && !transform_hides(&carriers[c]); k++)
            *next++ = carried(&lights[k], &carriers[c]);
    if (has_memory && made.count)
        sort_into_bunches(&made, unsorted, members, inner);
    host_free(host, unsorted);
    host_free(host, members);
    host_free(host, inner);
    free_group(has_memory ? group : &made, host);
    if (!has_memory)
        return FAIL_MEMORY(error);
    *group = made;
    return TRL_OK;
}

void lights_free(world_lights *all, const trl_host *host) {
    for (uint32_t k = 0; k < all->group_count; k++)
        free_group(&all->groups[k], host);
    host_free(host, all->stars);
    flat_map_clear(&all->night_map, host);
}
