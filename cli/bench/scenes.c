#include "bench/scenes.h"

#include "base/maths.h"
#include "base/system.h"
#include "common/files.h"

/* The hills are the first place along this parallel, eastward, whose height is in this range. */
#define HILLS_LATITUDE 40
#define HILLS_STEP_DEGREES 0.1
#define HILLS_STEPS 3600
#define HILLS_LOWEST_METRES 900
#define HILLS_HIGHEST_METRES 1200

/* In the forest of the preset earthlike. */
#define FOREST_LATITUDE 45.5
#define FOREST_LONGITUDE (-96.3)

/* In earthlike2, where the trees stand thickest. */
#define RAINFOREST_LATITUDE 3.7
#define RAINFOREST_LONGITUDE 111.1

/* In the data folder. */
#define GROUND_FILE "elevation/bigtujunga.tif"
#define BOULDER_FILE "models/boulder_01/boulder_01_1k.gltf"

/* In the Big Tujunga raster. */
#define BOULDERS_LATITUDE 34.32
#define BOULDERS_LONGITUDE (-118.15)

#define TEN_MILLION 10000000
#define INSTANCES_PER_BATCH 20000

/* Listed instances, at random places around the scene's own. */
typedef struct prop_field {
    size_t count;                         /* a multiple of INSTANCES_PER_BATCH */
    double half_latitude, half_longitude; /* degrees each way */
    double min_scale, max_scale;
    double cull_distance; /* metres; 0 for none */
    bool is_wedge;        /* it narrows to a point in the south */
} prop_field;

typedef struct scatter_rule {
    const char *model; /* a built-in one */
    double per_km2;
    double cull_distance; /* metres */
} scatter_rule;

double bench_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}

/* `elevation` may be NULL. */
static trl_status make_world(bench_scene *scene, trl_relief relief, const trl_source *elevation,
                             trl_error *error) {
    trl_world_desc desc = {
        .struct_size = sizeof desc,
        .host = scene->host,
        .body = {.radius = TRL_EARTH_RADIUS},
        .relief = relief,
        .seed = 1,
        .elevation = elevation,
        .elevation_count = elevation ? 1 : 0,
    };
    TRY(trl_world_create(&desc, &scene->world, error));
    trl_environment environment = TRL_INIT(trl_environment);
    trl_environment_default(&environment);
    environment.atmosphere = true;
    environment.ocean = relief != TRL_RELIEF_NONE;
    return trl_world_set_environment(scene->world, &environment, error);
}

static trl_status add_builtin(const bench_scene *scene, const char *name, uint32_t variant,
                              trl_model *model, trl_error *error) {
    trl_builtin_desc desc = {.struct_size = sizeof desc, .name = name, .variant = variant};
    return trl_world_add_builtin_model(scene->world, &desc, model, error);
}

static void pick_place(const bench_scene *scene, const prop_field *field, uint64_t *random,
                       double at[2]) {
    /* From 0 at the southern edge to 1. A wedge's width grows with it, and the root keeps its
     * density even. */
    double northing = bench_random(random);
    if (field->is_wedge)
        northing = sqrt(northing);
    double width = field->is_wedge ? northing : 1;
    double easting = bench_random(random);
    at[0] = scene->at[0] + field->half_latitude * (2 * northing - 1);
    at[1] = scene->at[1] + field->half_longitude * (2 * easting - 1) * width;
}

static trl_status add_field(const bench_scene *scene, trl_model model, const prop_field *field,
                            trl_error *error) {
    static double at[INSTANCES_PER_BATCH][2];
    static double heights[INSTANCES_PER_BATCH];
    static trl_transform transforms[INSTANCES_PER_BATCH];
    trl_world *world = scene->world;
    trl_layer layer;
    TRY(trl_world_add_props(world, model, field->cull_distance, &layer, error));

    uint64_t random = 1;
    for (size_t done = 0; done < field->count; done += INSTANCES_PER_BATCH) {
        for (size_t k = 0; k < INSTANCES_PER_BATCH; k++)
            pick_place(scene, field, &random, at[k]);
        TRY(trl_world_heights(world, INSTANCES_PER_BATCH, (const double(*)[2])at, heights, error));
        for (size_t k = 0; k < INSTANCES_PER_BATCH; k++) {
            double heading = 360 * bench_random(&random);
            double scale = mix(field->min_scale, field->max_scale, bench_random(&random));
            transforms[k] =
                trl_transform_from_place(trl_world_body(world), at[k], heights[k], heading, scale);
        }
        TRY(trl_world_add_instances(world, layer, INSTANCES_PER_BATCH, transforms, NULL, error));
    }
    return TRL_OK;
}

static trl_status add_scatter(const bench_scene *scene, const scatter_rule *rule,
                              trl_error *error) {
    trl_model models[TRL_BUILTIN_VARIANTS];
    for (uint32_t k = 0; k < TRL_BUILTIN_VARIANTS; k++)
        TRY(add_builtin(scene, rule->model, k, &models[k], error));
    trl_scatter_desc desc = {
        .struct_size = sizeof desc,
        .models = models,
        .model_count = TRL_BUILTIN_VARIANTS,
        .per_km2 = rule->per_km2,
        .scale = {0.7, 1.3},
        .cull_distance = rule->cull_distance,
    };
    return trl_world_add_scatter(scene->world, &desc, NULL, error);
}

void close_bench_scene(bench_scene *scene) {
    if (scene->preset)
        trl_scene_close(scene->preset);
    else
        trl_world_destroy(scene->world);
}

trl_status check_data_folder(const char *folder, trl_error *error) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/" GROUND_FILE, folder);
    TRY(check_readable(path, error));
    snprintf(path, sizeof path, "%s/" BOULDER_FILE, folder);
    return check_readable(path, error);
}

static trl_status open_preset(bench_scene *scene, const char *name, bool without_props,
                              trl_error *error) {
    trl_scene_desc desc = {.struct_size = sizeof desc,
                           .host = scene->host,
                           .name = name,
                           .threads = scene->threads,
                           .without_props = without_props};
    TRY(trl_scene_open(&desc, &scene->preset, error));
    scene->world = trl_scene_world(scene->preset);
    scene->at[0] = FOREST_LATITUDE;
    scene->at[1] = FOREST_LONGITUDE;
    return TRL_OK;
}

trl_status open_earthlike(bench_scene *scene, trl_error *error) {
    return open_preset(scene, "earthlike", false, error);
}

trl_status open_earthlike_without_props(bench_scene *scene, trl_error *error) {
    scene->note = "without scatter";
    return open_preset(scene, "earthlike", true, error);
}

static trl_status find_hills(bench_scene *scene, trl_error *error) {
    scene->at[0] = HILLS_LATITUDE;
    for (int step = 0; step < HILLS_STEPS; step++) {
        scene->at[1] = step * HILLS_STEP_DEGREES;
        double height;
        TRY(trl_world_heights(scene->world, 1, (const double(*)[2])scene->at, &height, error));
        if (height > HILLS_LOWEST_METRES && height < HILLS_HIGHEST_METRES)
            break;
    }
    return TRL_OK;
}

trl_status make_hills(bench_scene *scene, trl_error *error) {
    TRY(make_world(scene, TRL_RELIEF_EARTHLIKE, NULL, error));
    return find_hills(scene, error);
}

trl_status open_layered_hills(bench_scene *scene, trl_error *error) {
    TRY(open_preset(scene, "earthlike2", false, error));
    return find_hills(scene, error);
}

trl_status open_bare_layered_hills(bench_scene *scene, trl_error *error) {
    scene->note = "without scatter";
    TRY(open_preset(scene, "earthlike2", true, error));
    return find_hills(scene, error);
}

trl_status open_rainforest(bench_scene *scene, trl_error *error) {
    TRY(open_preset(scene, "earthlike2", false, error));
    scene->at[0] = RAINFOREST_LATITUDE;
    scene->at[1] = RAINFOREST_LONGITUDE;
    return TRL_OK;
}

trl_status open_rainforest_in_weather(bench_scene *scene, trl_error *error) {
    TRY(open_rainforest(scene, error));
    trl_weather weather = TRL_INIT(trl_weather);
    trl_world_get_weather(scene->world, &weather);
    weather.wind_speed = 6;
    weather.visibility = 5000;
    weather.fog_top = 3000;
    return trl_world_set_weather(scene->world, &weather, error);
}

trl_status make_forest(bench_scene *scene, trl_error *error) {
    static const scatter_rule trees = {.model = "conifer", .per_km2 = 12000, .cull_distance = 5500};
    static const scatter_rule grass = {.model = "grass", .per_km2 = 5e6, .cull_distance = 80};
    TRY(make_hills(scene, error));
    TRY(add_scatter(scene, &trees, error));
    return add_scatter(scene, &grass, error);
}

static trl_status make_real_ground(bench_scene *scene, trl_error *error) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/" GROUND_FILE, scene->data_folder);
    trl_raster_desc desc = {.struct_size = sizeof desc, .file = path, .unit = "m"};
    trl_source source = TRL_INIT(trl_source);
    TRY(trl_raster_open(&desc, &source, error));
    scene->at[0] = BOULDERS_LATITUDE;
    scene->at[1] = BOULDERS_LONGITUDE;
    return make_world(scene, TRL_RELIEF_NONE, &source, error);
}

static trl_status load_real_boulder(const bench_scene *scene, trl_model *model, trl_error *error) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/" BOULDER_FILE, scene->data_folder);
    trl_model_file_desc desc = {
        .struct_size = sizeof desc,
        .file = path,
        .lod_levels = TRL_MAX_LOD_LEVELS,
    };
    return trl_world_load_model(scene->world, &desc, model, error);
}

trl_status make_boulders(bench_scene *scene, trl_error *error) {
    static const prop_field field = {
        .count = 100000,
        .half_latitude = 0.027,
        .half_longitude = 0.033,
        .min_scale = 1,
        .max_scale = 6,
    };
    trl_model model;
    if (scene->data_folder) {
        TRY(make_real_ground(scene, error));
        TRY(load_real_boulder(scene, &model, error));
    } else {
        scene->note = "invented ground and the built-in rock stand in, since --data was not given";
        TRY(make_hills(scene, error));
        TRY(add_builtin(scene, "rock", 0, &model, error));
    }
    return add_field(scene, model, &field, error);
}

static trl_status make_conifers(bench_scene *scene, const prop_field *field, trl_error *error) {
    trl_model model;
    TRY(make_hills(scene, error));
    TRY(add_builtin(scene, "conifer", 0, &model, error));
    return add_field(scene, model, field, error);
}

trl_status make_crowd(bench_scene *scene, trl_error *error) {
    static const prop_field field = {
        .count = TEN_MILLION,
        .half_latitude = 0.1,
        .half_longitude = 0.13,
        .min_scale = 0.6,
        .max_scale = 1.2,
    };
    return make_conifers(scene, &field, error);
}

trl_status make_wedge(bench_scene *scene, trl_error *error) {
    static const prop_field field = {
        .count = TEN_MILLION,
        .half_latitude = 0.12,
        .half_longitude = 0.2,
        .min_scale = 0.6,
        .max_scale = 1.2,
        .cull_distance = 32000,
        .is_wedge = true,
    };
    return make_conifers(scene, &field, error);
}
