/* Instances that are all set anew for each frame. They are sorted into cubes, in the order of their
 * ids, so a picture does not depend on where they were before. Most stay in the cube that they had,
 * which only has to be checked. */
#include "props/cubes.h"

#define CUBE_SIDE 512.0
#define FEWEST_PER_JOB 2048
#define MOST_JOBS 64
/* A cell gives its arrays back once they are this many times as long as it needs. */
#define MOST_SLACK 8
#define REACH_MARGIN 1.001

/* What bounds need of some transforms. */
typedef struct extremes {
    double largest_scale;
    bool mirrors;
} extremes;

typedef struct setting {
    const trl_transform *transforms;
    const uint8_t (*colours)[3];
    listed_place *places;
    size_t placed;  /* so many of those have a cube from the call before the last */
    size_t per_job; /* movers */
    extremes of_job[MOST_JOBS];
} setting;

/* Also takes each that has left its cube out of it. */
static trl_status check_movers(void *user, size_t first, size_t count, trl_error *error) {
    setting *s = user;
    extremes found = {0};
    for (size_t k = first; k < first + count; k++) {
        const trl_transform *t = &s->transforms[k];
        trl_status status = transform_check(t, error);
        if (status != TRL_OK) {
            error_prefix(error, "mover %zu", k);
            return status;
        }
        basis axes = basis_of_floats(t->axes);
        found.largest_scale = greater(found.largest_scale, stretch_of(&axes));
        found.mirrors |= dot(axes.x, cross(axes.y, axes.z)) < 0;
        if (k >= s->placed || !cube_holds(s->places[k].cell, vector_of(t->position)))
            s->places[k].cell = NULL;
    }
    s->of_job[first / s->per_job] = found;
    return TRL_OK;
}

/* Gives each mover a cube and a place in it. False when out of memory. */
static bool count_into_cubes(prop_set *props, layer *l, const setting *s, size_t count) {
    cell_set *set = &l->movers.earlier;
    for (size_t k = 0; k < set->cells.count; k++)
        set->cells.items[k]->batch.instances.count = 0;
    for (size_t k = 0; k < count; k++) {
        listed_place *place = &s->places[k];
        if (!place->cell)
            place->cell = cube_at(props, l, set, CUBE_SIDE, vector_of(s->transforms[k].position));
        if (!place->cell)
            return false;
        place->index = (uint32_t)place->cell->batch.instances.count++;
    }
    return true;
}

static int by_centre(const void *a, const void *b) {
    vector one = (*(listed_cell *const *)a)->batch.origin;
    vector other = (*(listed_cell *const *)b)->batch.origin;
    if (one.x != other.x)
        return COMPARE(one.x, other.x);
    return one.y != other.y ? COMPARE(one.y, other.y) : COMPARE(one.z, other.z);
}

static void drop_empty_cubes(const trl_host *host, cell_set *set) {
    size_t kept = 0;
    for (size_t k = 0; k < set->cells.count; k++) {
        listed_cell *cube = set->cells.items[k];
        if (cube->batch.instances.count) {
            set->cells.items[kept++] = cube;
            continue;
        }
        cell_unlink(host, set, cube);
        host_free(host, cube);
    }
    set->cells.count = kept;
}

/* Its bounds are those of the whole cube. False when out of memory. */
static bool size_cube(const trl_host *host, listed_cell *cube, extremes all, bool has_colours) {
    batch *b = &cube->batch;
    size_t count = b->instances.count;
    if (b->instances.capacity > MOST_SLACK * (count + MOST_SLACK))
        batch_free(host, b);
    if (!batch_reserve(host, b, count) || (has_colours && !ARRAY_RESERVE(host, &b->colours, count)))
        return false;
    b->instances.count = count;
    b->ids.count = count;
    b->colours.count = has_colours ? count : 0;
    b->revision++;
    b->mirrors = all.mirrors;
    b->largest_scale = (float)all.largest_scale;
    b->longest_arm = (float)(all.largest_scale * length(b->shape.centre) * REACH_MARGIN);
    double half = cube->half + b->longest_arm + all.largest_scale * b->shape.reach * REACH_MARGIN;
    b->bounds = (box){{-half, -half, -half}, {half, half, half}};
    lazy_tree_forget(host, &cube->instance_tree);
    return true;
}

static bool sort_into_cubes(prop_set *props, layer *l, const setting *s, size_t count) {
    const trl_host *host = props->pools.host;
    cell_set *set = &l->movers.earlier;
    size_t cubes_before = set->cells.count;
    if (!count_into_cubes(props, l, s, count))
        return false;
    bool has_new_cubes = set->cells.count > cubes_before;
    drop_empty_cubes(host, set);
    if (has_new_cubes)
        ARRAY_SORT(&set->cells, by_centre);
    lazy_tree_forget(host, &set->cell_tree);

    extremes all = {0};
    for (size_t k = 0; k < MOST_JOBS; k++) {
        all.largest_scale = greater(all.largest_scale, s->of_job[k].largest_scale);
        all.mirrors |= s->of_job[k].mirrors;
    }
    for (size_t k = 0; k < set->cells.count; k++)
        if (!size_cube(host, set->cells.items[k], all, s->colours != NULL))
            return false;
    return true;
}

static trl_status write_movers(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const setting *s = user;
    for (size_t k = first; k < first + count; k++) {
        batch *b = &s->places[k].cell->batch;
        uint32_t index = s->places[k].index;
        b->instances.items[index] = matrix_of(&s->transforms[k], b->origin);
        b->ids.items[index] = (uint32_t)k;
        if (s->colours)
            b->colours.items[index] = (instance_colour){
                {s->colours[k][0], s->colours[k][1], s->colours[k][2], UINT8_MAX}};
    }
    return TRL_OK;
}

static trl_status fill_earlier(prop_set *props, layer *l, size_t count, setting *s,
                               trl_error *error) {
    place_array *places = &l->movers.earlier_places;
    if (!ARRAY_RESERVE(props->pools.host, places, count))
        return FAIL_MEMORY(error);
    s->places = places->items;
    s->placed = places->count;
    TRY(jobs_for(props->pools.jobs, count, s->per_job, check_movers, s, error));
    if (!sort_into_cubes(props, l, s, count))
        return FAIL_MEMORY(error);
    places->count = count;
    return jobs_for(props->pools.jobs, count, s->per_job, write_movers, s, error);
}

trl_status movers_prepare(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                          const uint8_t (*colours)[3], trl_error *error) {
    setting s = {.transforms = transforms,
                 .colours = colours,
                 .per_job = MAX(FEWEST_PER_JOB, divide_up(count, MOST_JOBS))};
    trl_status status = fill_earlier(props, l, count, &s, error);
    if (status == TRL_OK)
        return TRL_OK;
    /* They have lost their past, and so stand still. */
    cell_set_free(props->pools.host, &l->movers.earlier);
    l->movers.earlier_places.count = 0;
    l->movers.last_move = 0;
    return status;
}

void movers_swap(prop_set *props, layer *l) {
    movers *m = &l->movers;
    cell_set cells = l->list;
    l->list = m->earlier;
    m->earlier = cells;
    place_array places = m->places;
    m->places = m->earlier_places;
    m->earlier_places = places;
    l->instance_count = m->places.count;
    props->moves++;
    m->last_move = props->moves;
}
