/* Instances that are all set anew for each frame. They are sorted into cubes, in the order of their
 * ids, so a picture does not depend on where they were before. Most stay in the cube that they had,
 * which only has to be checked. */
#include "props/cubes.h"

#define CUBE_SIDE 512.0
#define FEWEST_PER_JOB 2048
#define MOST_JOBS 64
/* A cell gives its arrays back once they are this many times as long as it needs. */
#define MOST_SLACK 8
#define NO_MOVER UINT32_MAX
#define REACH_MARGIN 1.001

/* What bounds need of some transforms. */
typedef struct extremes {
    double largest_scale;
    bool mirrors;
} extremes;

/* What one job knows of its run of movers. */
typedef struct mover_run {
    extremes found;
    /* By a cube's tally: how many of them it has, and later the place of the next one in it. */
    ARRAY(uint32_t) in_cube;
    uint32_t first_leaver; /* of those that need another cube; each one's `index` is the next */
} mover_run;

typedef struct setting {
    const trl_host *host;
    const trl_transform *transforms;
    const uint8_t (*colours)[3];
    listed_place *places;
    size_t placed;  /* so many of those have a cube from the call before the last */
    size_t per_job; /* movers */
    size_t cubes, run_count;
    mover_run runs[MOST_JOBS];
} setting;

/* False when out of memory. */
static bool make_room_for_cubes(const setting *s, mover_run *run) {
    if (!ARRAY_RESERVE(s->host, &run->in_cube, s->cubes))
        return false;
    while (run->in_cube.count < s->cubes)
        run->in_cube.items[run->in_cube.count++] = 0;
    return true;
}

/* Also counts those that stay in their cubes, and lists the rest. */
static trl_status check_movers(void *user, size_t first, size_t count, trl_error *error) {
    setting *s = user;
    mover_run run = {.first_leaver = NO_MOVER};
    trl_status status = make_room_for_cubes(s, &run) ? TRL_OK : FAIL_MEMORY(error);
    size_t placed = run.in_cube.items ? s->placed : 0;
    for (size_t k = first; k < first + count && status == TRL_OK; k++) {
        const trl_transform *t = &s->transforms[k];
        listed_place *place = &s->places[k];
        if (transform_hides(t)) {
            place->cell = NULL;
            continue;
        }
        status = transform_check(t, error);
        if (status != TRL_OK)
            error_prefix(error, "mover %zu", k);
        basis axes = basis_of_floats(t->axes);
        run.found.largest_scale = greater(run.found.largest_scale, stretch_of(&axes));
        run.found.mirrors |= dot(axes.x, cross(axes.y, axes.z)) < 0;
        if (k < placed && place->cell && cube_holds(place->cell, vector_of(t->position))) {
            run.in_cube.items[place->cell->tally]++;
        } else {
            place->index = run.first_leaver;
            run.first_leaver = (uint32_t)k;
        }
    }
    s->runs[first / s->per_job] = run;
    return status;
}

/* False when out of memory. */
static bool find_new_cubes(prop_set *props, layer *l, setting *s, mover_run *run) {
    cell_set *set = &l->movers.earlier;
    for (uint32_t k = run->first_leaver; k != NO_MOVER; k = s->places[k].index) {
        listed_cell *cube = cube_at(props, l, set, CUBE_SIDE, vector_of(s->transforms[k].position));
        if (!cube)
            return false;
        if (set->cells.count > s->cubes)
            cube->tally = (uint32_t)s->cubes++;
        if (!make_room_for_cubes(s, run))
            return false;
        s->places[k].cell = cube;
        run->in_cube.items[cube->tally]++;
    }
    return true;
}

/* Gives each mover a cube, and each run its first place in each. False when out of memory. */
static bool count_into_cubes(prop_set *props, layer *l, setting *s) {
    for (mover_run *run = s->runs; run < s->runs + s->run_count; run++)
        if (!find_new_cubes(props, l, s, run))
            return false;
    const cell_set *set = &l->movers.earlier;
    for (size_t k = 0; k < set->cells.count; k++) {
        listed_cell *cube = set->cells.items[k];
        uint32_t total = 0;
        for (mover_run *run = s->runs; run < s->runs + s->run_count; run++) {
            if (cube->tally >= run->in_cube.count)
                continue;
            uint32_t own = run->in_cube.items[cube->tally];
            run->in_cube.items[cube->tally] = total;
            total += own;
        }
        cube->batch.instances.count = total;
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

static bool sort_into_cubes(prop_set *props, layer *l, setting *s) {
    const trl_host *host = props->pools.host;
    cell_set *set = &l->movers.earlier;
    size_t cubes_before = set->cells.count;
    if (!count_into_cubes(props, l, s))
        return false;
    bool has_new_cubes = set->cells.count > cubes_before;
    drop_empty_cubes(host, set);
    if (has_new_cubes)
        ARRAY_SORT(&set->cells, by_centre);
    lazy_tree_forget(host, &set->cell_tree);

    extremes all = {0};
    for (size_t k = 0; k < s->run_count; k++) {
        all.largest_scale = greater(all.largest_scale, s->runs[k].found.largest_scale);
        all.mirrors |= s->runs[k].found.mirrors;
    }
    for (size_t k = 0; k < set->cells.count; k++)
        if (!size_cube(host, set->cells.items[k], all, s->colours != NULL))
            return false;
    return true;
}

static trl_status write_movers(void *user, size_t first, size_t count, trl_error *error) {
    (void)error;
    const setting *s = user;
    uint32_t *next_in_cube = s->runs[first / s->per_job].in_cube.items;
    for (size_t k = first; k < first + count; k++) {
        if (!s->places[k].cell)
            continue;
        batch *b = &s->places[k].cell->batch;
        uint32_t index = next_in_cube[s->places[k].cell->tally]++;
        s->places[k].index = index;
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
    for (size_t k = 0; k < s->cubes; k++)
        l->movers.earlier.cells.items[k]->tally = (uint32_t)k;
    TRY(jobs_for(props->pools.jobs, count, s->per_job, check_movers, s, error));
    if (!sort_into_cubes(props, l, s))
        return FAIL_MEMORY(error);
    places->count = count;
    return jobs_for(props->pools.jobs, count, s->per_job, write_movers, s, error);
}

trl_status movers_prepare(prop_set *props, layer *l, size_t count, const trl_transform *transforms,
                          const uint8_t (*colours)[3], trl_error *error) {
    setting s = {.host = props->pools.host,
                 .transforms = transforms,
                 .colours = colours,
                 .cubes = l->movers.earlier.cells.count};
    /* Each job has a count for every cube. */
    s.per_job = MAX(MAX(FEWEST_PER_JOB, s.cubes), divide_up(count, MOST_JOBS));
    s.run_count = divide_up(count, s.per_job);
    trl_status status = fill_earlier(props, l, count, &s, error);
    for (size_t k = 0; k < s.run_count; k++)
        ARRAY_FREE(s.host, &s.runs[k].in_cube);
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
    l->instance_count = 0;
    for (size_t k = 0; k < l->list.cells.count; k++)
        l->instance_count += l->list.cells.items[k]->batch.instances.count;
    props->moves++;
    m->last_move = props->moves;
}
