/* Positions, normals and slopes, on each kind of body. */
#include "support/worlds.h"

#include <ogr_srs_api.h>

TEST(wgs84_positions_equal_those_of_proj) {
    OGRSpatialReferenceH geodetic = OSRNewSpatialReference(NULL),
                         centred = OSRNewSpatialReference(NULL);
    assert_int_equal(OSRImportFromEPSG(geodetic, 4979), 0);
    assert_int_equal(OSRImportFromEPSG(centred, 4978), 0);
    OGRCoordinateTransformationH transform = OCTNewCoordinateTransformation(geodetic, centred);
    uint64_t random = 1;
    for (int k = 0; k < 5000; k++) {
        double at[2] = {k < 3 ? 90 - 90 * k : random_between(&random, -90, 90),
                        random_between(&random, -180, 180)};
        double height =
                   k % 2 ? random_between(&random, -11e3, 9e3) : random_between(&random, 0, 4e7),
               position[3], back[2];
        vector wanted = {at[0], at[1], height};
        assert_true(OCTTransform(transform, 1, &wanted.x, &wanted.y, &wanted.z));
        trl_position_from_place(&WGS84_BODY, at, height, position);
        NEAR(distance(vector_of(position), wanted), 0, 1e-7);
        NEAR(trl_place_from_position(&WGS84_BODY, (double[]){wanted.x, wanted.y, wanted.z}, back),
             height, 1e-7);
        NEAR(back[0], at[0], 1e-12);
        NEAR((back[1] - at[1]) * cos(at[0] * DEGREE), 0, 1e-12);
    }
    OCTDestroyCoordinateTransformation(transform);
    OSRDestroySpatialReference(geodetic);
    OSRDestroySpatialReference(centred);
}

TEST(a_camera_looks_where_it_is_turned) {
    trl_camera camera;
    trl_camera_lens(&camera, 201, 101, 90);
    trl_camera_place(&camera, &FLAT_BODY, (double[]){10, 20}, 30, 90, 0, 0);
    double p[3];
    trl_camera_unproject(&camera, 100, 50, 5, p);
    NEAR(distance(vector_of(p), (vector){15, 20, 30}), 0, 1e-12);
    trl_camera_unproject(&camera, 150.5, -0.5, 5, p);
    NEAR(distance(vector_of(p), (vector){15, 15, 35}), 0, 1e-12);
    trl_camera_place(&camera, &FLAT_BODY, (double[]){0, 0}, 0, 0, 0, 90);
    trl_camera_unproject(&camera, 150.5, 50, 5, p);
    NEAR(distance(vector_of(p), (vector){0, 5, -5}), 0, 1e-12);
    trl_camera_place(&camera, &EARTH_BODY, (double[]){90, 0}, 100, 0, -90, 0);
    trl_camera_unproject(&camera, 100, 50, 100, p);
    NEAR(distance(vector_of(p), (vector){0, 0, TRL_EARTH_RADIUS}), 0, 1e-8);
}

#define EASTING 712345.0
#define NORTHING 9876543.0

static double ramp(double x, double y) {
    return 0.75 * (x - EASTING) - 0.5 * (y - NORTHING);
}

TEST(flat_ground_is_exact_at_utm_coordinates) {
    formula f = formula_around(ramp, EASTING, NORTHING, 64, 0.5);
    trl_source source = formula_source(&f);
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .centre = {EASTING, NORTHING},
                           .elevation = &source,
                           .elevation_count = 1};
    trl_world *world;
    OK(trl_world_create(&desc, &world, &error));
    for (int k = 0; k < 200; k++) {
        double at[1][2] = {{EASTING + k * 0.001, NORTHING - k * 0.013}};
        trl_ground ground;
        OK(trl_world_ground(world, 1, at, &ground, &error));
        NEAR(ground.height, ramp(at[0][0], at[0][1]), 1e-8);
        NEAR(distance(vector_of(ground.normal), normalised((vector){-0.75, 0.5, 1})), 0, 1e-5);
        NEAR(ground.slope, atan(hypot(0.75, 0.5)) / DEGREE, 1e-3);
    }
    NEAR(world_hit(world, (vector){EASTING - 9, NORTHING, 3}, (vector){1, 0, 0}, 0).distance, 13,
         1e-3);
    trl_view *view = view_of(world, 0, 0);
    const trl_plan *plan = view_settle(view, frame_over(world, EASTING, NORTHING, 1, -45), NULL);
    size_t near = 0;
    for (size_t k = 0; k < plan->chunk_count; k++) {
        const double *anchor = plan->chunks[k].anchor;
        if (plan->chunks[k].chunk.level < 19 ||
            hypot(anchor[0] - EASTING, anchor[1] - NORTHING) > 12)
            continue;
        double positions[204][3];
        OK(trl_world_chunk_vertices(world, &plan->chunks[k].chunk, 0, positions, NULL, &error));
        NEAR(hypot(positions[0][0] - anchor[0], positions[0][1] - anchor[1]), 0, 0);
        NEAR(positions[0][2], ramp(anchor[0], anchor[1]), 1e-8);
        near++;
    }
    assert_true(near > 0);
    trl_view_destroy(view);
    trl_world_destroy(world);
}

static double waves(double lon, double lat) {
    return 9000 + 800 * sin(lon * 40) * cos(lat * 50);
}

TEST(normals_are_square_to_the_ground) {
    const trl_body bodies[] = {EARTH_BODY, WGS84_BODY, {3e6, 2.6e6}};
    for (size_t b = 0; b < COUNT_OF(bodies); b++) {
        formula f = formula_around(waves, 20, 55, 200, 0.005);
        trl_world *world = world_of(bodies[b], TRL_RELIEF_NONE, &f, 1);
        for (int k = 0; k < 300; k++) {
            double lat = 54.7 + k * 0.002, lon = 20.3 - k * 0.0017, d = 1e-6, up[3];
            vector normal = normalised(cross(
                subtract(world_point(world, lat, lon + d, 0), world_point(world, lat, lon - d, 0)),
                subtract(world_point(world, lat + d, lon, 0),
                         world_point(world, lat - d, lon, 0))));
            trl_ground ground;
            OK(trl_world_ground(world, 1, (const double[][2]){{lat, lon}}, &ground, &error));
            NEAR(distance(vector_of(ground.normal), normal), 0, 5e-5);
            trl_direction_from_angles(&bodies[b], (double[]){lat, lon}, 0, 90, up);
            NEAR(ground.slope, acos(dot(normal, vector_of(up))) / DEGREE, 0.003);
        }
        trl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wgs84_positions_equal_those_of_proj),
        cmocka_unit_test(a_camera_looks_where_it_is_turned),
        cmocka_unit_test(flat_ground_is_exact_at_utm_coordinates),
        cmocka_unit_test(normals_are_square_to_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
