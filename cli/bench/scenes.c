#include "bench/scenes.h"

#define METRE_IN_DEGREES (1 / (TRL_EARTH_RADIUS * DEGREE))

static double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}

static trl_status make_world(stage *s, trl_relief relief, const trl_source *elevation,
                             trl_error *error) {
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .host = s->host ? s->host : console_host(),
                           .body = {TRL_EARTH_RADIUS, 0},
                           .relief = relief,
                           .seed = 1,
                           .elevation = elevation,
                           .elevation_count = elevation != NULL,
                           .threads = (uint32_t)given_or(s->o->threads, 0)};
    TRY(trl_world_create(&desc, &s->world, error));
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.atmosphere = true, e.ocean = relief != TRL_RELIEF_NONE;
    return trl_world_set_environment(s->world, &e, error);
}

/* Hills well above the sea, the same on every run. */
static trl_status make_hills(stage *s, trl_error *error) {
    TRY(make_world(s, TRL_RELIEF_EARTHLIKE, NULL, error));
    double height = 0;
    for (int k = 0; k < 3600 && !(height > 900 && height < 1200); k++) {
        s->at[0] = 40, s->at[1] = k * 0.1;
        TRY(trl_world_heights(s->world, 1, (const double(*)[2]) & s->at, &height, error));
    }
    return TRL_OK;
}

typedef struct field {
    size_t count;
    double half[2]; /* degrees each way from the stage's place */
    double scales[2];
    double cull_distance;
    bool wedge; /* it narrows to a point in the south */
} field;

static trl_status strew(stage *s, trl_model model, field f, trl_error *error) {
    enum { BATCH = 20000 };
    static double at[BATCH][2], heights[BATCH];
    static trl_transform transforms[BATCH];
    uint64_t random = 1;
    trl_layer layer;
    TRY(trl_world_add_props(s->world, model, f.cull_distance, &layer, error));
    for (size_t done = 0; done < f.count; done += BATCH) {
        for (size_t k = 0; k < BATCH; k++) {
            double north = f.wedge ? sqrt(next_random(&random)) : next_random(&random);
            at[k][0] = s->at[0] + f.half[0] * (2 * north - 1);
            at[k][1] =
                s->at[1] + f.half[1] * (2 * next_random(&random) - 1) * (f.wedge ? north : 1);
        }
        TRY(trl_world_heights(s->world, BATCH, (const double(*)[2])at, heights, error));
        for (size_t k = 0; k < BATCH; k++) {
            double heading = 360 * next_random(&random);
            transforms[k] = trl_transform_from_place(
                trl_world_body(s->world), at[k], heights[k], heading,
                f.scales[0] + (f.scales[1] - f.scales[0]) * next_random(&random));
        }
        TRY(trl_world_add_instances(s->world, layer, BATCH, transforms, NULL, error));
    }
    return TRL_OK;
}

static trl_status add_builtin(stage *s, const char *name, uint32_t variant, trl_model *model,
                              trl_error *error) {
    return trl_world_add_builtin_model(s->world,
                                       &(trl_builtin_desc){.struct_size = sizeof(trl_builtin_desc),
                                                           .name = name,
                                                           .variant = variant},
                                       model, error);
}

static trl_status make_boulders(stage *s, trl_error *error) {
    trl_model model;
    if (s->o->data) {
        char path[4096];
        trl_source source = TRL_INIT(trl_source);
        snprintf(path, sizeof path, "%s/elevation/bigtujunga.tif", s->o->data);
        TRY(trl_raster_open(
            &(trl_raster_desc){.struct_size = sizeof(trl_raster_desc), .file = path, .unit = "m"},
            &source, error));
        TRY(make_world(s, TRL_RELIEF_NONE, &source, error));
        snprintf(path, sizeof path, "%s/models/boulder_01/boulder_01_1k.gltf", s->o->data);
        trl_model_file_desc desc = {
            .struct_size = sizeof desc, .file = path, .lod_levels = TRL_MAX_LOD_LEVELS};
        TRY(trl_world_load_model(s->world, &desc, &model, error));
        s->at[0] = 34.32, s->at[1] = -118.15;
    } else {
        s->note = "invented ground and the built-in rock stand in, since --data was not given";
        TRY(make_hills(s, error));
        TRY(add_builtin(s, "rock", 0, &model, error));
    }
    return strew(s, model, (field){100000, {0.027, 0.033}, {1, 6}, 0, false}, error);
}

static trl_status scatter(stage *s, const char *name, double per_km2, double cull_distance,
                          trl_error *error) {
    trl_model models[TRL_BUILTIN_VARIANTS];
    for (uint32_t k = 0; k < TRL_BUILTIN_VARIANTS; k++)
        TRY(add_builtin(s, name, k, &models[k], error));
    trl_scatter_desc desc = {.struct_size = sizeof desc,
                             .models = models,
                             .model_count = TRL_BUILTIN_VARIANTS,
                             .per_km2 = per_km2,
                             .scale = {0.7, 1.3},
                             .cull_distance = cull_distance};
    return trl_world_add_scatter(s->world, &desc, NULL, error);
}

static trl_status make_forest(stage *s, trl_error *error) {
    TRY(make_hills(s, error));
    TRY(scatter(s, "conifer", 12000, 5500, error));
    return scatter(s, "grass", 5e6, 80, error);
}

static trl_status make_conifers(stage *s, field f, trl_error *error) {
    trl_model model;
    TRY(make_hills(s, error));
    TRY(add_builtin(s, "conifer", 0, &model, error));
    return strew(s, model, f, error);
}

static trl_status make_crowd(stage *s, trl_error *error) {
    return make_conifers(s, (field){10000000, {0.1, 0.13}, {0.6, 1.2}, 0, false}, error);
}

/* It fills the view, so that no cluster is culled whole and every instance must be tested. */
static trl_status make_wedge(stage *s, trl_error *error) {
    return make_conifers(s, (field){10000000, {0.12, 0.2}, {0.6, 1.2}, 32000, true}, error);
}

static trl_status fly_north(const stage *s, double metres, double above, double heading,
                            double pitch, trl_camera *camera, trl_error *error) {
    double at[2] = {s->at[0] + metres * METRE_IN_DEGREES, s->at[1]}, ground;
    TRY(surface_height(s->world, at, &ground, error));
    trl_camera_place(camera, trl_world_body(s->world), at, ground + above, heading, pitch, 0);
    return TRL_OK;
}

static trl_status over_boulders(const stage *s, double t, trl_camera *camera, trl_error *error) {
    return fly_north(s, 600 * t - 2900, 60, 10, -8, camera, error);
}
static trl_status over_forest(const stage *s, double t, trl_camera *camera, trl_error *error) {
    return fly_north(s, 400 * t, 32, 10, -12, camera, error);
}
static trl_status over_crowd(const stage *s, double t, trl_camera *camera, trl_error *error) {
    return fly_north(s, 600 * t - 11000, 1500, 10, -14, camera, error);
}
static trl_status into_wedge(const stage *s, double t, trl_camera *camera, trl_error *error) {
    return fly_north(s, 200 * t - 13600, 300, 0, -3, camera, error);
}
static trl_status hopping(const stage *s, double t, trl_camera *camera, trl_error *error) {
    return fly_north(s, 2e6 * t, 300, 10, -12, camera, error);
}

/* The height falls by the same share each frame, and the view lifts to the horizon. */
static trl_status descending(const stage *s, double t, trl_camera *camera, trl_error *error) {
    double lift = fmin(1, fmax(0, (t - 0.1) / 0.35));
    return fly_north(s, 0, 2e7 * pow(1.7 / 2e7, t), 10, -90 + 78 * lift * lift * (3 - 2 * lift),
                     camera, error);
}

/* The plain flights come first. */
const bench benches[] = {
    {"descent", BENCH_FLIGHT, 1200, 512, true, "gpu", make_hills, descending},
    {"forest", BENCH_FLIGHT, 600, 512, false, "cluster", make_forest, over_forest},
    {"boulders", BENCH_FLIGHT, 600, 512, false, "cluster", make_boulders, over_boulders},
    {"ten-million", BENCH_FLIGHT, 200, 912, false, NULL, make_crowd, over_crowd},
    {"cull", BENCH_CULL, 200, 1024, false, NULL, make_wedge, into_wedge},
    {"realize", BENCH_REALIZE, 10, 0, false, NULL, make_hills, hopping},
    {"batch", BENCH_BATCH, 600, 512, false, NULL, make_forest, over_forest}};
const size_t bench_count = COUNT_OF(benches);
