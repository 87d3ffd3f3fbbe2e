/* Building a world from a scene's JSON. */
#include "io/scenes/scene.h"

#include "base/urls.h"
#include "io/scenes/lights.h"
#include "io/scenes/movers.h"

#include <math.h>
#include <string.h>

/* The values of a scene file's own keys. Those that it lacks are NULL or 0, unless said here. */
typedef struct scene_keys {
    double exposure;
    const char *style, *time;
    double location[2]; /* NaN if absent */
    weather_keys weather;
    light_keys lights;
    ground_keys ground;
    environment_keys environment;
    json_t *vectors, *edits, *materials, *camera;
    layer_keys layers;
} scene_keys;

static trl_status check_keys(const scene_keys *keys, trl_error *error) {
    size_t rasters = json_array_size(keys->ground.elevation);
    size_t layers = json_array_size(keys->layers.props);
    TRY(check_length("elevation", rasters, TRL_MAX_SOURCES, error));
    TRY(check_length("imagery", json_array_size(keys->ground.imagery), TRL_MAX_SOURCES - rasters,
                     error));
    rasters += json_array_size(keys->ground.imagery);
    TRY(check_length("land_cover", json_array_size(keys->ground.land_cover),
                     TRL_MAX_SOURCES - rasters, error));
    TRY(check_length("vectors", json_array_size(keys->vectors), TRL_MAX_SCENE_FILES, error));
    TRY(check_length("props", layers, TRL_MAX_LAYERS, error));
    TRY(check_length("scatter", json_array_size(keys->layers.scatter), TRL_MAX_LAYERS - layers,
                     error));
    layers += json_array_size(keys->layers.scatter);
    TRY(check_length("movers", json_array_size(keys->layers.movers), TRL_MAX_LAYERS - layers,
                     error));
    if (keys->ground.polar_radius != 0 && isnan(keys->ground.radius))
        return FAIL(error, TRL_ERROR_FORMAT, "\"polar_radius\" needs a \"radius\"");
    if (keys->exposure < 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"exposure\" must be above 0");
    return TRL_OK;
}

static bool is_turned_off(json_t *root, const char *key) {
    json_t *value = json_object_get(root, key);
    return json_is_null(value) || json_is_false(value);
}

static trl_status read_keys(json_t *root, scene_keys *keys, trl_error *error) {
    *keys = (scene_keys){.location = {NAN, NAN},
                         .ground.radius = NAN,
                         .environment = {.without_atmosphere = is_turned_off(root, "atmosphere"),
                                         .without_hapke = is_turned_off(root, "hapke"),
                                         .shadows = !is_turned_off(root, "shadows"),
                                         .bounce = !is_turned_off(root, "bounce"),
                                         .plain_sky = !is_turned_off(root, "plain_sky"),
                                         .town_lights = !is_turned_off(root, "town_lights"),
                                         .sun_diameter = NAN},
                         .weather = {.without_clouds = is_turned_off(root, "clouds"),
                                     .wetness = NAN,
                                     .snow_cover = NAN}};
    keys->ground.ocean = json_object_get(root, "ocean");
    json_t *read_already;
    const char *only_for_editors;
    const field fields[] = {
        OPTIONAL("$schema", TEXT, &only_for_editors),
        OPTIONAL("version", ANY, &read_already),
        OPTIONAL("preset", ANY, &read_already),
        OPTIONAL("radius", NUMBER, &keys->ground.radius),
        OPTIONAL("polar_radius", NUMBER, &keys->ground.polar_radius),
        OPTIONAL("elevation", LIST, &keys->ground.elevation),
        OPTIONAL("imagery", LIST, &keys->ground.imagery),
        OPTIONAL("land_cover", LIST, &keys->ground.land_cover),
        OPTIONAL("geoid", ANY, &keys->ground.geoid),
        OPTIONAL("vectors", LIST, &keys->vectors),
        OPTIONAL("style", TEXT, &keys->style),
        OPTIONAL("camera", OBJECT, &keys->camera),
        OPTIONAL("relief", OBJECT, &keys->ground.relief),
        OPTIONAL("biomes", LIST, &keys->ground.biomes),
        OPTIONAL("cover", TEXT, &keys->ground.cover),
        OPTIONAL("edits", LIST, &keys->edits),
        OPTIONAL("ocean", OBJECT, &keys->environment.ocean),
        OPTIONAL("atmosphere", OBJECT, &keys->environment.atmosphere),
        OPTIONAL("shadows", FLAG, &keys->environment.shadows),
        OPTIONAL("sun_diameter", NUMBER, &keys->environment.sun_diameter),
        OPTIONAL("bounce", FLAG, &keys->environment.bounce),
        OPTIONAL("plain_sky", FLAG, &keys->environment.plain_sky),
        OPTIONAL("hapke", ANY, &keys->environment.hapke),
        OPTIONAL("time", TEXT, &keys->time),
        OPTIONAL("location", PAIR, keys->location),
        OPTIONAL("stars", TEXT, &keys->lights.stars),
        OPTIONAL("lights", LIST, &keys->lights.lamps),
        OPTIONAL("town_lights", FLAG, &keys->environment.town_lights),
        OPTIONAL("night_lights", ANY, &keys->lights.night_map),
        OPTIONAL("clouds", ANY, &keys->weather.clouds),
        OPTIONAL("fog", OBJECT, &keys->weather.fog),
        OPTIONAL("wind", OBJECT, &keys->weather.wind),
        OPTIONAL("rain", NUMBER, &keys->weather.rain),
        OPTIONAL("snow", NUMBER, &keys->weather.snow),
        OPTIONAL("wetness", NUMBER, &keys->weather.wetness),
        OPTIONAL("snow_cover", NUMBER, &keys->weather.snow_cover),
        OPTIONAL("exposure", NUMBER, &keys->exposure),
        OPTIONAL("materials", OBJECT, &keys->materials),
        OPTIONAL("props", LIST, &keys->layers.props),
        OPTIONAL("scatter", LIST, &keys->layers.scatter),
        OPTIONAL("movers", LIST, &keys->layers.movers),
    };
    TRY(read_fields(root, fields, COUNT_OF(fields), error));
    keys->ground.materials = keys->materials;
    keys->environment.wind = keys->weather.wind;
    return check_keys(keys, error);
}

static trl_status add_layers(trl_scene *scene, layer_keys keys, bool has_scatter,
                             trl_error *error) {
    json_t *styled = NULL;
    if (!has_scatter)
        TRY(style_scatter(scene, &styled, error));
    keys.scatter = styled ? styled : keys.scatter;
    trl_status status = scene_add_props(scene, &keys, error);
    json_decref(styled);
    return status;
}

static trl_status read_time(trl_scene *scene, const scene_keys *keys, const char *chosen,
                            trl_error *error) {
    if (fabs(keys->location[0]) > 90 || fabs(keys->location[1]) > 360)
        return FAIL(error, TRL_ERROR_FORMAT, "\"location\" must be a latitude and a longitude");
    memcpy(scene->location, keys->location, sizeof scene->location);
    if (keys->time)
        TRY(under_name(trl_date_from_text(keys->time, &scene->time, error), "time", error));
    return chosen ? under_name(trl_date_from_text(chosen, &scene->time, error), "time", error)
                  : TRL_OK;
}

static trl_status build(trl_scene *scene, json_t *root, trl_scene_desc *desc, trl_error *error) {
    scene_keys keys;
    TRY(read_keys(root, &keys, error));
    TRY(read_time(scene, &keys, desc->time, error));
    TRY(scene_choose_style(scene, desc->style, keys.style, error));
    /* Plants follow the imagery, and must be the same in queries as in pictures. */
    bool plants_need_imagery = scene->style == STYLE_NATURAL && !desc->without_props;
    for (size_t k = 0; k < json_array_size(keys.layers.scatter) && !desc->without_props; k++)
        plants_need_imagery |=
            json_object_get(json_array_get(keys.layers.scatter, k), "land") != NULL;
    if (desc->without_imagery && !plants_need_imagery)
        keys.ground.imagery = NULL;
    if (desc->without_imagery)
        keys.materials = NULL;
    scene->exposure = keys.exposure;
    scene->lights_streets =
        keys.environment.town_lights && !desc->without_imagery && !desc->without_props;
    keys.weather.is_for_queries = desc->without_imagery;
    TRY(scene_create_world(scene, &keys.ground, desc, error));
    if (!isnan(keys.location[0]) && trl_world_body(scene->world)->radius > 0)
        host_log(&scene->host, TRL_LOG_WARNING,
                 "\"location\" is unused, since it places flat ground and this is a globe");
    TRY(under_name(scene_read_camera(scene, keys.camera, error), "camera", error));
    TRY(scene_set_environment(scene, &keys.environment, error));
    TRY(scene_set_materials(scene, keys.materials, error));
    TRY(scene_add_vectors(scene, keys.vectors, keys.edits, error));
    if (!desc->without_props)
        TRY(add_layers(scene, keys.layers, json_object_get(root, "scatter") != NULL, error));
    if (!desc->without_imagery)
        TRY(scene_add_lights(scene, &keys.lights, error));
    return scene_set_weather(scene, &keys.weather, error);
}

static trl_status read_and_build(trl_scene *scene, trl_scene_desc *desc, json_t **root,
                                 trl_error *error) {
    const char *unnamed = desc->text ? "the scene" : DEFAULT_SCENE;
    TRY(path_copy(desc->name ? desc->name : unnamed, scene->name, error));
    TRY(scene_read_json(scene, desc, root, error));
    trl_status status = build(scene, *root, desc, error);
    /* A file's errors name it already. */
    return is_bare_files(scene) ? status : under_name(status, scene->name, error);
}

/* Leaves in the desc those of the caller's sources that it has not taken over. */
static trl_status open_by_desc(trl_scene_desc *desc, trl_scene **opened, json_t **json,
                               trl_error *error) {
    trl_host host;
    TRY(DESC_READ(trl_host, &host, desc->host, error));
    TRY(desc_check_array(desc->elevation, desc->elevation_count, "trl_source", error));
    TRY(desc_check_array(desc->imagery, desc->imagery_count, "trl_source", error));
    trl_scene *scene = NEW(&host, trl_scene, 1);
    if (!scene)
        return FAIL_MEMORY(error);
    scene->host = host;
    scene->allow_network = desc->allow_network;
    scene->shapes_only = desc->shapes_only;
    scene->fps = desc->fps;
    scene->time = NAN;
    scene->date = NAN;
    scene->earliest_date = NAN;

    json_t *root = NULL;
    trl_status status = read_and_build(scene, desc, &root, error);
    if (status == TRL_OK && json)
        *json = root;
    else
        json_decref(root);
    if (status == TRL_OK)
        *opened = scene;
    else
        trl_scene_close(scene);
    return status;
}

trl_status scene_open(const trl_scene_desc *given, trl_scene **opened, json_t **json,
                      trl_error *error) {
    trl_scene_desc desc = {0};
    trl_status status = DESC_READ(trl_scene_desc, &desc, given, error);
    if (status == TRL_OK)
        status = open_by_desc(&desc, opened, json, error);
    if (status != TRL_OK && error)
        redact_urls(error->message);
    release_sources(desc.elevation, desc.elevation_count);
    release_sources(desc.imagery, desc.imagery_count);
    return status;
}

trl_status trl_scene_open(const trl_scene_desc *desc, trl_scene **opened, trl_error *error) {
    return scene_open(desc, opened, NULL, error);
}

void trl_scene_close(trl_scene *scene) {
    if (!scene)
        return;
    trl_host host = scene->host;
    scene_free_movers(scene);
    trl_world_destroy(scene->world);
    for (size_t k = 0; k < scene->credits.count; k++)
        host_free(&host, scene->credits.items[k]);
    ARRAY_FREE(&host, &scene->credits);
    ARRAY_FREE(&host, &scene->outline);
    host_free(&host, scene->track);
    host_free(&host, scene->flat_crs);
    host_free(&host, scene);
}

trl_world *trl_scene_world(const trl_scene *scene) {
    return scene->world;
}

double trl_scene_exposure(const trl_scene *scene) {
    return scene->exposure;
}

trl_status scene_add_credit(trl_scene *scene, const char *text, trl_error *error) {
    if (!text || !*text)
        return TRL_OK;
    for (size_t k = 0; k < scene->credits.count; k++)
        if (strcmp(scene->credits.items[k], text) == 0)
            return TRL_OK;
    char *copy = host_string(&scene->host, text);
    if (copy && ARRAY_PUSH(&scene->host, &scene->credits, copy))
        return TRL_OK;
    host_free(&scene->host, copy);
    return FAIL_MEMORY(error);
}

const char *trl_scene_credit(const trl_scene *scene, size_t index) {
    return index < scene->credits.count ? scene->credits.items[index] : NULL;
}

const char *trl_scene_track(const trl_scene *scene) {
    return scene->track;
}

double trl_scene_date(const trl_scene *scene) {
    return scene->time;
}

trl_status trl_scene_sky_at(const trl_scene *scene, double date, trl_frame *frame,
                            trl_error *error) {
    const double *location = isnan(scene->location[0]) ? NULL : scene->location;
    return trl_sky_at(trl_world_body(scene->world), location, date, frame, error);
}
