/* Rays and spheres among cubes, against each cube in turn and in closed form. */
#include "rays/grounds.h"

#define PROPS_ONLY (TRL_RAY_PROPS | TRL_RAY_NO_GROUND)
enum { MOST_CUBES = 12000 };

static struct {
    trl_instance all[MOST_CUBES];
    size_t count;
} cubes;

static bool note_cube(void *user, const trl_instance *instance) {
    (void)user;
    assert_true(cubes.count < MOST_CUBES);
    cubes.all[cubes.count++] = *instance;
    return true;
}

static void list_cubes(const trl_world *world, const double at[2], double within) {
    cubes.count = 0;
    OK(trl_world_instances(world, at, within, note_cube, NULL, &error));
}

/* A cube as a box on its own axes, which are at right angles. */
typedef struct solid {
    vector centre;
    basis axes;
    double half[3];
} solid;

static solid solid_of(const trl_instance *cube) {
    vector sides[3];
    for (int k = 0; k < 3; k++)
        sides[k] = vector_of_floats(cube->transform.axes[k]);
    return (solid){add_scaled(vector_of(cube->transform.position), sides[2], 0.5),
                   {normalised(sides[0]), normalised(sides[1]), normalised(sides[2])},
                   {length(sides[0]) / 2, length(sides[1]) / 2, length(sides[2]) / 2}};
}

static double ray_reaches(const solid *s, vector origin, vector direction) {
    double from[3];
    double along[3];
    vector_store(into_basis(&s->axes, subtract(origin, s->centre)), from);
    vector_store(into_basis(&s->axes, direction), along);
    double entry = -INFINITY;
    double exit = INFINITY;
    for (int k = 0; k < 3; k++) {
        entry = greater(entry, (-copysign(s->half[k], along[k]) - from[k]) / along[k]);
        exit = lesser(exit, (copysign(s->half[k], along[k]) - from[k]) / along[k]);
    }
    return entry > exit || exit < 0 ? INFINITY : entry >= 0 ? entry : exit;
}

/* To its surface, from inside too. */
static double distance_to(const solid *s, vector point) {
    vector beyond =
        subtract(absolute(into_basis(&s->axes, subtract(point, s->centre))), vector_of(s->half));
    double outside =
        length((vector){greater(beyond.x, 0), greater(beyond.y, 0), greater(beyond.z, 0)});
    return outside > 0 ? outside : -greater(beyond.x, greater(beyond.y, beyond.z));
}

static double distance_to_any(vector point) {
    double least = INFINITY;
    for (size_t k = 0; k < cubes.count; k++) {
        solid s = solid_of(&cubes.all[k]);
        least = lesser(least, distance_to(&s, point));
    }
    return least;
}

/* Layer 0 is upright scatter, 1 is leaning scatter, and 2 is listed, stretched and mirrored. */
static trl_world *cube_field(const test_ground *g, double within, int listed_count) {
    trl_world *world = ground_create(g);
    trl_model cube = world_cube(world);
    trl_scatter_desc upright = {sizeof upright,  &cube,           1, 6000, .scale = {1, 5},
                                .clumping = 0.5, .clump_size = 20};
    trl_scatter_desc leaning = {sizeof leaning, &cube, 1, 40000, .scale = {0.3, 1}, .align = 1};
    OK(trl_world_add_scatter(world, &upright, NULL, &error));
    OK(trl_world_add_scatter(world, &leaning, NULL, &error));
    OK(trl_world_add_props(world, cube, 0, NULL, &error));
    uint64_t random = 1;
    for (int k = 0; k < listed_count; k++) {
        trl_transform t = trl_transform_from_place(&g->body, g->at, 0, k * 31, k % 2 ? 0.7 : -0.7);
        double away = within * random_unit(&random);
        vector_store(
            add_scaled(world_point(world, g->at[0], g->at[1], 0), random_direction(&random), away),
            t.position);
        vector_store_floats(scaled(vector_of_floats(t.axes[0]), 3), t.axes[0]);
        OK(trl_world_add_instances(world, 2, 1, &t, NULL, &error));
    }
    list_cubes(world, g->at, within);
    return world;
}

static trl_ray ray_in(const trl_world *world, const test_ground *g, double reach,
                      uint64_t *random) {
    trl_ray ray = {.max_distance = reach};
    vector start = world_point(world, g->at[0], g->at[1], 3);
    double aside = 0.2 * reach * random_unit(random);
    vector_store(add_scaled(start, random_direction(random), aside), ray.origin);
    double heading = 360 * random_unit(random);
    trl_direction_from_angles(&g->body, g->at, heading, random_between(random, -20, 10),
                              ray.direction);
    return ray;
}

/* `counted` has a bit for each layer that the filter lets through. Returns how many rays hit. */
static int check_rays(const trl_world *world, const test_ground *g, const trl_filter *filter,
                      unsigned counted, uint64_t random) {
    int hit_count = 0;
    for (int k = 0; k < 120; k++) {
        trl_ray ray = ray_in(world, g, 80, &random);
        trl_hit hit;
        OK(trl_world_raycast_filtered(world, 1, &ray, filter, &hit, &error));
        trl_hit wanted = {.distance = ray.max_distance};
        for (const trl_instance *cube = cubes.all; cube < cubes.all + cubes.count; cube++) {
            solid s = solid_of(cube);
            double gone = ray_reaches(&s, vector_of(ray.origin), vector_of(ray.direction));
            if (counted >> cube->layer & 1 && gone < wanted.distance)
                wanted = (trl_hit){
                    .kind = TRL_HIT_PROP, .layer = cube->layer, .id = cube->id, .distance = gone};
        }
        CHECK(hit.kind == wanted.kind && hit.layer == wanted.layer && hit.id == wanted.id,
              "%s: ray %d hits layer %u at %g, not %u at %g", g->name, k, hit.layer, hit.distance,
              wanted.layer, wanted.distance);
        if (hit.kind == TRL_HIT_NOTHING)
            continue;
        NEAR(hit.distance, wanted.distance, 5e-3);
        assert_true(hit.class_number == TRL_CLASS_PROP &&
                    dot(vector_of(hit.normal), vector_of(ray.direction)) < 0);
        hit_count++;
    }
    return hit_count;
}

TEST(rays_hit_the_first_of_all_instances_on_every_ground) {
    trl_filter all = {.struct_size = sizeof all, .flags = PROPS_ONLY};
    for (const test_ground *g = test_grounds; g < test_grounds + COUNT_OF(test_grounds); g++) {
        trl_world *world = cube_field(g, 130, 300);
        assert_true(check_rays(world, g, &all, 7, 2) > 10);
        trl_world_destroy(world);
    }
}

TEST(a_filter_chooses_layers) {
    const test_ground *g = &test_grounds[1];
    trl_world *world = cube_field(g, 110, 1000);
    trl_filter filter = {sizeof filter, PROPS_ONLY, (trl_layer[]){2, 0}, 2, false};
    assert_true(check_rays(world, g, &filter, 5, 3) > 5);
    filter.exclude = true;
    assert_true(check_rays(world, g, &filter, 2, 3) > 0);

    const trl_instance *cube = &cubes.all[0];
    solid s = solid_of(cube);
    double from[1][3];
    double to[1][3];
    vector_store(s.centre, from[0]);
    vector_store(add_scaled(s.centre, s.axes.z, 6), to[0]);
    filter = (trl_filter){sizeof filter, PROPS_ONLY, &cube->layer, 1, false};
    bool clear;
    OK(trl_world_line_of_sight_filtered(world, 1, from, to, &filter, &clear, &error));
    assert_false(clear);
    filter = (trl_filter){sizeof filter, PROPS_ONLY, (trl_layer[]){0, 1, 2}, 3, true};
    OK(trl_world_line_of_sight_filtered(world, 1, from, to, &filter, &clear, &error));
    assert_true(clear);

    filter = (trl_filter){sizeof filter, PROPS_ONLY, (trl_layer[]){3}, 1, false};
    FAILS(trl_world_raycast_filtered(world, 0, NULL, &filter, NULL, &error), TRL_ERROR_HANDLE,
          "layer 3");
    filter.flags = 0;
    FAILS(trl_world_raycast_filtered(world, 0, NULL, &filter, NULL, &error), TRL_ERROR_ARGUMENT,
          "TRL_RAY_PROPS");
    trl_world_destroy(world);
}

TEST(rays_follow_moves_and_removals_once_trees_are_built) {
    const test_ground *g = &test_grounds[4];
    trl_world *world = cube_field(g, 110, 3000);
    trl_filter all = {.struct_size = sizeof all, .flags = PROPS_ONLY};
    check_rays(world, g, &all, 7, 4);
    const cell_set *list = &world->props.layers.items[2]->list;
    assert_non_null(list->cell_tree.tree);
    for (size_t k = 0; k < cubes.count; k += 2) {
        trl_instance *cube = &cubes.all[k];
        cube->transform.position[0] *= -1;
        if (cube->layer == 2 && k % 4)
            OK(trl_world_move_instance(world, 2, cube->id, &cube->transform, &error));
        else
            OK(trl_world_remove_instance(world, cube->layer, cube->id, &error));
    }
    list_cubes(world, g->at, 110);
    assert_true(check_rays(world, g, &all, 7, 4) > 10);
    OK(trl_world_remove_layer(world, 0, &error));
    assert_true(check_rays(world, g, &all, 6, 4) > 10);
    trl_world_destroy(world);
}

TEST(a_sphere_stops_where_it_first_touches_an_instance) {
    const test_ground *g = &test_grounds[2];
    trl_world *world = cube_field(g, 50, 100);
    trl_filter all = {.struct_size = sizeof all, .flags = PROPS_ONLY};
    uint64_t random = 5;
    int moved_count = 0;
    for (int k = 0; k < 60; k++) {
        trl_ray path = ray_in(world, g, 30, &random);
        double radius = random_size(&random, 0.05, 2);
        trl_hit hit;
        OK(trl_world_sweep_spheres(world, 1, &path, &radius, &all, &hit, &error));

        /* Sphere tracing: no step can pass through anything. */
        double gone = 0;
        double gap = distance_to_any(vector_of(path.origin)) - radius;
        NEAR(hit.depth, greater(-gap, 0), 1e-3);
        while (gap > 1e-5 && gone <= path.max_distance) {
            gone += gap;
            gap = distance_to_any(
                      add_scaled(vector_of(path.origin), vector_of(path.direction), gone)) -
                  radius;
        }
        assert_int_equal(hit.kind, gone <= path.max_distance ? TRL_HIT_PROP : TRL_HIT_NOTHING);
        if (hit.kind == TRL_HIT_NOTHING)
            continue;
        NEAR(hit.distance, gone, 5e-3);
        vector centre = add_scaled(vector_of(path.origin), vector_of(path.direction), hit.distance);
        NEAR(distance_to_any(vector_of(hit.position)), 0, 1e-3);
        NEAR(
            distance(add_scaled(vector_of(hit.position), vector_of(hit.normal), radius - hit.depth),
                     centre),
            0, 1e-6);
        moved_count += gone > 0;
    }
    assert_true(moved_count > 10);
    trl_world_destroy(world);
}

static void check_overlap(const trl_world *world, vector centre, double radius) {
    static trl_hit hits[MOST_CUBES];
    trl_filter all = {.struct_size = sizeof all, .flags = PROPS_ONLY};
    double at[3];
    vector_store(centre, at);
    size_t count;
    OK(trl_world_overlap_sphere(world, at, radius, &all, hits, MOST_CUBES, &count, &error));
    size_t wanted = 0;
    for (const trl_instance *cube = cubes.all; cube < cubes.all + cubes.count; cube++) {
        solid s = solid_of(cube);
        double depth = radius - distance_to(&s, centre);
        wanted += depth >= 0;
        for (size_t k = 0; k < count && depth >= 0; k++)
            if (hits[k].layer == cube->layer && hits[k].id == cube->id)
                NEAR(hits[k].depth, depth, 1e-3);
    }
    assert_int_equal(count, wanted);
    for (size_t k = 1; k < count; k++)
        assert_true(hits[k].depth <= hits[k - 1].depth);

    trl_hit deepest[2] = {0};
    OK(trl_world_overlap_sphere(world, at, radius, &all, deepest, 1, &count, &error));
    assert_true(count == wanted && deepest[1].kind == TRL_HIT_NOTHING);
    assert_true(!count || deepest[0].id == hits[0].id);
}

TEST(an_overlap_lists_each_instance_once_and_the_deepest_first) {
    /* On the small moon, the largest spheres need every plane. */
    for (const test_ground *g = &test_grounds[2]; g <= &test_grounds[4]; g++) {
        trl_world *world = cube_field(g, 120, 200);
        for (int k = 0; k < 6; k++)
            check_overlap(world, world_point(world, g->at[0], g->at[1], 1), 0.3 * pow(3, k));
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_hit_the_first_of_all_instances_on_every_ground),
        cmocka_unit_test(a_filter_chooses_layers),
        cmocka_unit_test(rays_follow_moves_and_removals_once_trees_are_built),
        cmocka_unit_test(a_sphere_stops_where_it_first_touches_an_instance),
        cmocka_unit_test(an_overlap_lists_each_instance_once_and_the_deepest_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
