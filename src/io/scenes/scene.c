/* Building a world from a scene's JSON. */
#include "io/scenes/scene.h"

#include <math.h>
#include <string.h>

typedef struct scene_keys {
    double radius, polar_radius;
    const char *cover;
    bool shadows;
    json_t *elevation, *imagery, *relief, *edits, *ocean, *atmosphere, *props, *scatter, *materials;
} scene_keys;

static trl_status read_relief(json_t *relief, trl_world_desc *d, trl_error *error) {
    const char *kind = "earthlike";
    unsigned chosen;
    d->generator = 1;
    TRY(READ_FIELDS(relief, error, OPTIONAL("kind", TEXT, &kind), OPTIONAL("seed", WHOLE, &d->seed),
                    OPTIONAL("generator", WHOLE, &d->generator)));
    TRY(read_choice("kind", kind,
                    (const char *const[]){"none", "earthlike", "moonlike", "island", NULL}, &chosen,
                    error));
    d->relief = (trl_relief)chosen;
    return d->generator ? TRL_OK : FAIL(error, TRL_ERROR_FORMAT, "there is no generator 0");
}

static bool is_earth_or_flat(const trl_body *body) {
    return body->radius == 0 || fabs(body->radius / TRL_EARTH_RADIUS - 1) < 0.01;
}

/* The sources go to the world, or are released here. */
static trl_status create_world(trl_scene *scene, const scene_keys *keys, const trl_scene_desc *desc,
                               trl_world_desc *d, trl_error *error) {
    size_t elevation = json_array_size(keys->elevation),
           count = elevation + (desc->without_imagery ? 0 : json_array_size(keys->imagery)),
           opened = 0;
    trl_source *sources = NEW(&scene->host, trl_source, count);
    if (!sources)
        return FAIL_MEMORY(error);
    scene_body body = {!isnan(keys->radius),
                       {isnan(keys->radius) ? TRL_EARTH_RADIUS : keys->radius, keys->polar_radius}};
    if (desc->body)
        body = (scene_body){true, *desc->body};
    trl_status status = TRL_OK;
    while (opened < count && status == TRL_OK) {
        bool colour = opened >= elevation;
        size_t index = colour ? opened - elevation : opened;
        body.known |= colour;
        status = scene_raster(
            scene, json_array_get(colour ? keys->imagery : keys->elevation, index),
            colour ? TRL_USE_IMAGERY : TRL_USE_ELEVATION, &body, &sources[opened], error);
        if (!scene->raster_alone)
            under_item(status, colour ? "imagery" : "elevation", index, error);
        opened += status == TRL_OK;
    }
    d->body = body.body;
    d->elevation = sources, d->elevation_count = elevation, d->imagery = sources + elevation,
    d->imagery_count = count - elevation;
    if (d->body.radius == 0 && opened && sources)
        memcpy(d->centre, sources[0].centre, sizeof d->centre);
    if (!keys->cover &&
        (d->relief == TRL_RELIEF_MOONLIKE ||
         (elevation && d->relief == TRL_RELIEF_NONE && !is_earth_or_flat(&d->body))))
        d->cover = TRL_COVER_REGOLITH;
    if (status == TRL_OK)
        status = trl_world_create(d, &scene->world, error);
    else
        while (opened--)
            sources[opened].release(sources[opened].user);
    host_free(&scene->host, sources);
    return status;
}

static trl_status set_environment(const trl_scene *scene, const scene_keys *keys,
                                  trl_error *error) {
    trl_environment e = TRL_INIT(trl_environment);
    trl_environment_default(&e);
    e.shadows = keys->shadows, e.ocean = keys->ocean != NULL;
    e.atmosphere =
        keys->atmosphere || (scene->raster_alone && is_earth_or_flat(trl_world_body(scene->world)));
    /* A raster alone is mostly seen whole, from far off, where ordinary haze would hide it. */
    for (int k = 0; k < 3 && scene->raster_alone; k++)
        e.rayleigh[k] *= 0.45, e.mie[k] *= 0.3, e.ozone[k] *= 0.45;
    if (keys->ocean)
        TRY(under_key(READ_FIELDS(keys->ocean, error, OPTIONAL("level", NUMBER, &e.sea_level),
                                  OPTIONAL("wave_height", NUMBER, &e.wave_height)),
                      "ocean", error));
    if (keys->atmosphere)
        TRY(under_key(READ_FIELDS(keys->atmosphere, error, OPTIONAL("rayleigh", TRIPLE, e.rayleigh),
                                  OPTIONAL("rayleigh_height", NUMBER, &e.rayleigh_height),
                                  OPTIONAL("mie", TRIPLE, e.mie),
                                  OPTIONAL("mie_absorption", TRIPLE, e.mie_absorption),
                                  OPTIONAL("mie_height", NUMBER, &e.mie_height),
                                  OPTIONAL("mie_anisotropy", NUMBER, &e.mie_anisotropy),
                                  OPTIONAL("ozone", TRIPLE, e.ozone)),
                      "atmosphere", error));
    return trl_world_set_environment(scene->world, &e, error);
}

static trl_status build(trl_scene *scene, json_t *root, const trl_scene_desc *desc,
                        trl_error *error) {
    scene_keys keys = {.radius = NAN, .shadows = !json_is_null(json_object_get(root, "shadows"))};
    json_t *handled;
    TRY(READ_FIELDS(
        root, error, OPTIONAL("version", ANY, &handled), OPTIONAL("preset", ANY, &handled),
        OPTIONAL("radius", NUMBER, &keys.radius),
        OPTIONAL("polar_radius", NUMBER, &keys.polar_radius),
        OPTIONAL("elevation", LIST, &keys.elevation), OPTIONAL("imagery", LIST, &keys.imagery),
        OPTIONAL("relief", OBJECT, &keys.relief), OPTIONAL("cover", TEXT, &keys.cover),
        OPTIONAL("edits", LIST, &keys.edits), OPTIONAL("ocean", OBJECT, &keys.ocean),
        OPTIONAL("atmosphere", OBJECT, &keys.atmosphere), OPTIONAL("shadows", FLAG, &keys.shadows),
        OPTIONAL("exposure", NUMBER, &scene->exposure),
        OPTIONAL("materials", OBJECT, &keys.materials), OPTIONAL("props", LIST, &keys.props),
        OPTIONAL("scatter", LIST, &keys.scatter)));
    size_t rasters = json_array_size(keys.elevation), layers = json_array_size(keys.props);
    TRY(check_length("elevation", rasters, TRL_MAX_SOURCES, error));
    TRY(check_length("imagery", json_array_size(keys.imagery), TRL_MAX_SOURCES - rasters, error));
    TRY(check_length("props", layers, TRL_MAX_LAYERS, error));
    TRY(check_length("scatter", json_array_size(keys.scatter), TRL_MAX_LAYERS - layers, error));
    if (keys.polar_radius != 0 && isnan(keys.radius))
        return FAIL(error, TRL_ERROR_FORMAT, "\"polar_radius\" needs a \"radius\"");
    if (scene->exposure < 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"exposure\" must be above 0");
    trl_world_desc d = {.struct_size = sizeof d, .host = &scene->host, .threads = desc->threads};
    if (keys.relief)
        TRY(under_key(read_relief(keys.relief, &d, error), "relief", error));
    unsigned cover = TRL_COVER_CLIMATE;
    if (keys.cover)
        TRY(read_choice("cover", keys.cover, (const char *const[]){"climate", "regolith", NULL},
                        &cover, error));
    d.cover = (trl_cover)cover, d.seed = desc->seed ? *desc->seed : d.seed;
    scene->relief = d.relief;
    TRY(create_world(scene, &keys, desc, &d, error));
    TRY(set_environment(scene, &keys, error));
    if (keys.materials && !desc->without_imagery)
        TRY(under_key(scene_materials(scene, keys.materials, error), "materials", error));
    for (size_t k = 0; k < json_array_size(keys.edits); k++)
        TRY(under_item(scene_edit(scene, json_array_get(keys.edits, k), error), "edits", k, error));
    return desc->without_props ? TRL_OK : scene_props(scene, keys.props, keys.scatter, error);
}

trl_status scene_open(const trl_scene_desc *desc, trl_scene **opened, json_t **json,
                      trl_error *error) {
    trl_scene_desc d;
    trl_host host;
    TRY(DESC_READ(trl_scene_desc, &d, desc, error));
    TRY(DESC_READ(trl_host, &host, d.host, error));
    trl_scene *scene = NEW(&host, trl_scene, 1);
    if (!scene)
        return FAIL_MEMORY(error);
    scene->host = host, scene->allow_network = d.allow_network;
    json_t *root = NULL;
    trl_status status = path_beside(NULL, d.name ? d.name : "earthlike", scene->name, error);
    if (status == TRL_OK)
        status = scene_json(scene, &root, error);
    if (status == TRL_OK) {
        status = build(scene, root, &d, error);
        if (!scene->raster_alone)
            under_key(status, scene->name, error);
    }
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

trl_status trl_scene_open(const trl_scene_desc *desc, trl_scene **opened, trl_error *error) {
    return scene_open(desc, opened, NULL, error);
}

void trl_scene_close(trl_scene *scene) {
    if (!scene)
        return;
    trl_host host = scene->host;
    trl_world_destroy(scene->world);
    host_free(&host, scene->flat_crs);
    host_free(&host, scene);
}

trl_world *trl_scene_world(const trl_scene *scene) {
    return scene->world;
}
double trl_scene_exposure(const trl_scene *scene) {
    return scene->exposure;
}
