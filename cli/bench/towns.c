#include "bench/towns.h"

#include "base/host.h"
#include "base/maths.h"
#include "base/system.h"
#include "bench/gpu.h"
#include "common/console.h"

#include <stdlib.h>

#define MEMORY_MIB 768
#define FRAMES 600

/* Metres. Houses stand on a grid. */
#define PLOT 22.0
#define HALF_HOUSE 7.0

/* ---- Andorra ---- */

static trl_status open_andorra(bench_scene *scene, bool with_map, trl_error *error) {
    char names[2][PATH_SIZE];
    snprintf(names[0], PATH_SIZE, "%s/andorra/dem.tif", scene->data_folder);
    snprintf(names[1], PATH_SIZE, "%s/andorra/andorra.osm.pbf", scene->data_folder);
    trl_scene_desc desc = {.struct_size = sizeof desc,
                           .files = (const char *[]){names[0], names[1]},
                           .file_count = with_map ? 2 : 1,
                           .style = "natural"};
    double start_ms = clock_ms();
    TRY(trl_scene_open(&desc, &scene->preset, error));
    printf("    opened in %.2f s\n", (clock_ms() - start_ms) / 1000);
    scene->world = trl_scene_world(scene->preset);
    scene->at[0] = 42.5085;
    scene->at[1] = 1.5325;
    return TRL_OK;
}

static trl_status open_with_map(bench_scene *scene, trl_error *error) {
    return open_andorra(scene, true, error);
}

static trl_status open_without_map(bench_scene *scene, trl_error *error) {
    return open_andorra(scene, false, error);
}

trl_status bench_town(const command_options *options, json_t *results, trl_error *error) {
    static const struct {
        const char *name, *baseline;
        flight_path path;
    } views[] = {
        {"town-1km",
         "land-1km",
         {.start = -1800, .length = 1500, .above = 1000, .heading = 340, .pitch = -30}},
        {"town-low",
         "land-low",
         {.start = -500, .length = 1000, .above = 45, .heading = 280, .pitch = -10}},
    };
    if (!options->data) {
        puts("town is left out, since --data was not given\n");
        return TRL_OK;
    }
    for (size_t k = 0; k < COUNT_OF(views); k++) {
        bench_flight town = {.name = views[k].name,
                             .frames = FRAMES,
                             .memory_mib = MEMORY_MIB,
                             .make_scene = open_with_map,
                             .path = views[k].path};
        bench_flight land = town;
        land.name = views[k].baseline;
        land.make_scene = open_without_map;
        TRY(bench_beside(&town, &land, options, results, error));
    }
    return TRL_OK;
}

/* ---- A city ---- */

typedef struct house {
    double corners[4][2];
    double height;
} house;

static trl_status add_row(const bench_scene *scene, int side, int row, house *houses,
                          trl_map_feature *features, trl_error *error) {
    uint64_t random = hash_pair(1, (uint64_t)row);
    double east_per_metre = DEGREES_PER_METRE / cos(scene->at[0] * DEGREE);
    for (int column = 0; column < side; column++) {
        house *h = &houses[column];
        h->height = 6 + 30 * pow(bench_random(&random), 4);
        for (int k = 0; k < 4; k++) {
            double north = (row - side / 2.0) * PLOT + (k < 2 ? -HALF_HOUSE : HALF_HOUSE);
            double east = (column - side / 2.0) * PLOT + (k % 3 ? HALF_HOUSE : -HALF_HOUSE);
            h->corners[k][0] = scene->at[0] + north * DEGREES_PER_METRE;
            h->corners[k][1] = scene->at[1] + east * east_per_metre;
        }
        features[column] =
            (trl_map_feature){.struct_size = sizeof *features,
                              .kind = TRL_MAP_BUILDING,
                              .id = (uint64_t)row * (uint64_t)side + (uint64_t)column,
                              .points = (const double(*)[2])h->corners,
                              .point_count = 4,
                              .height = &h->height,
                              .roof = h->height < 10 ? TRL_ROOF_GABLED : TRL_ROOF_FLAT};
    }
    return trl_world_add_features(scene->world, (size_t)side, features, error);
}

static trl_status make_city(bench_scene *scene, int side, trl_error *error) {
    TRY(make_hills(scene, error));
    house *houses = calloc((size_t)side, sizeof *houses);
    trl_map_feature *features = calloc((size_t)side, sizeof *features);
    trl_status status = houses && features ? TRL_OK : FAIL_MEMORY(error);
    double start_ms = clock_ms();
    for (int row = 0; row < side && status == TRL_OK; row++)
        status = add_row(scene, side, row, houses, features, error);
    printf("    %d buildings added in %.2f s\n", side * side, (clock_ms() - start_ms) / 1000);
    free(houses);
    free(features);
    return status;
}

static trl_status make_quarter(bench_scene *scene, trl_error *error) {
    return make_city(scene, 500, error);
}

static trl_status make_million(bench_scene *scene, trl_error *error) {
    return make_city(scene, 1000, error);
}

trl_status bench_city(const command_options *options, json_t *results, trl_error *error) {
    bench_flight city = {
        .name = "city",
        .frames = FRAMES,
        .memory_mib = MEMORY_MIB,
        .make_scene = make_million,
        .path = {.start = -5000, .length = 3000, .above = 400, .heading = 10, .pitch = -12}};
    bench_flight quarter = city;
    quarter.name = "city-quarter";
    quarter.make_scene = make_quarter;
    return bench_beside(&city, &quarter, options, results, error);
}
