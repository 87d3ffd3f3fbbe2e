/* Building a world from a scene's JSON. */
#include "io/scenes/scene.h"

#include <math.h>
#include <string.h>

/* The values of a scene file's own keys. Those that it lacks are NULL or 0, unless said here. */
typedef struct scene_keys {
    double radius; /* NaN if absent */
    double polar_radius, exposure;
    const char *cover;
    environment_keys environment;
    json_t *elevation, *imagery, *relief, *edits, *props, *scatter, *materials;
} scene_keys;

static trl_status check_keys(const scene_keys *keys, trl_error *error) {
    size_t rasters = json_array_size(keys->elevation);
    size_t layers = json_array_size(keys->props);
    TRY(check_length("elevation", rasters, TRL_MAX_SOURCES, error));
    TRY(check_length("imagery", json_array_size(keys->imagery), TRL_MAX_SOURCES - rasters, error));
    TRY(check_length("props", layers, TRL_MAX_LAYERS, error));
    TRY(check_length("scatter", json_array_size(keys->scatter), TRL_MAX_LAYERS - layers, error));
    if (keys->polar_radius != 0 && isnan(keys->radius))
        return FAIL(error, TRL_ERROR_FORMAT, "\"polar_radius\" needs a \"radius\"");
    if (keys->exposure < 0)
        return FAIL(error, TRL_ERROR_FORMAT, "\"exposure\" must be above 0");
    return TRL_OK;
}

static trl_status read_keys(json_t *root, scene_keys *keys, trl_error *error) {
    *keys = (scene_keys){.radius = NAN, .environment.sun_diameter = NAN};
    /* A null turns a thing off. */
    keys->environment.shadows = !json_is_null(json_object_get(root, "shadows"));
    json_t *read_already;
    const field fields[] = {
        OPTIONAL("version", ANY, &read_already),
        OPTIONAL("preset", ANY, &read_already),
        OPTIONAL("radius", NUMBER, &keys->radius),
        OPTIONAL("polar_radius", NUMBER, &keys->polar_radius),
        OPTIONAL("elevation", LIST, &keys->elevation),
        OPTIONAL("imagery", LIST, &keys->imagery),
        OPTIONAL("relief", OBJECT, &keys->relief),
        OPTIONAL("cover", TEXT, &keys->cover),
        OPTIONAL("edits", LIST, &keys->edits),
        OPTIONAL("ocean", OBJECT, &keys->environment.ocean),
        OPTIONAL("atmosphere", OBJECT, &keys->environment.atmosphere),
        OPTIONAL("shadows", FLAG, &keys->environment.shadows),
        OPTIONAL("sun_diameter", NUMBER, &keys->environment.sun_diameter),
        OPTIONAL("exposure", NUMBER, &keys->exposure),
        OPTIONAL("materials", OBJECT, &keys->materials),
        OPTIONAL("props", LIST, &keys->props),
        OPTIONAL("scatter", LIST, &keys->scatter),
    };
    TRY(read_fields(root, fields, COUNT_OF(fields), error));
    return check_keys(keys, error);
}

static trl_status read_relief(json_t *relief, trl_world_desc *world, trl_error *error) {
    /* In the order of trl_relief. */
    static const char *const kinds[] = {"none", "earthlike", "moonlike", "island", NULL};
    const char *kind = "earthlike";
    world->generator = 1;
    const field fields[] = {
        OPTIONAL("kind", TEXT, &kind),
        OPTIONAL("seed", WHOLE, &world->seed),
        OPTIONAL("generator", WHOLE, &world->generator),
    };
    TRY(read_fields(relief, fields, COUNT_OF(fields), error));
    unsigned chosen;
    TRY(read_choice("kind", kind, kinds, &chosen, error));
    world->relief = (trl_relief)chosen;
    if (world->generator == 0)
        return FAIL(error, TRL_ERROR_FORMAT, "there is no generator 0");
    return TRL_OK;
}

static trl_status read_cover(const char *cover, trl_world_desc *world, trl_error *error) {
    /* In the order of trl_cover. */
    static const char *const covers[] = {"climate", "regolith", NULL};
    unsigned chosen;
    TRY(read_choice("cover", cover, covers, &chosen, error));
    world->cover = (trl_cover)chosen;
    return TRL_OK;
}

static trl_cover default_cover(const trl_world_desc *world) {
    bool is_other_planet = world->elevation_count && world->relief == TRL_RELIEF_NONE &&
                           !is_earth_or_flat(&world->body);
    return world->relief == TRL_RELIEF_MOONLIKE || is_other_planet ? TRL_COVER_REGOLITH
                                                                   : TRL_COVER_CLIMATE;
}

static scene_body stated_body(const scene_keys *keys, const trl_scene_desc *desc) {
    if (desc->body)
        return (scene_body){.known = true, .body = *desc->body};
    if (!isnan(keys->radius))
        return (scene_body){.known = true, .body = {keys->radius, keys->polar_radius}};
    return (scene_body){.known = false, .body = {TRL_EARTH_RADIUS, keys->polar_radius}};
}

/* The rasters that have been opened: elevation, and then imagery. */
typedef struct source_list {
    trl_source *items;
    size_t count;
} source_list;

static trl_status open_rasters(trl_scene *scene, json_t *entries, trl_raster_use use,
                               scene_body *body, source_list *sources, trl_error *error) {
    const char *key = use == TRL_USE_IMAGERY ? "imagery" : "elevation";
    for (size_t k = 0; k < json_array_size(entries); k++) {
        trl_status status = scene_open_raster(scene, json_array_get(entries, k), use, body,
                                              &sources->items[sources->count], error);
        /* The user of a raster alone wrote no such key. */
        if (status != TRL_OK)
            return scene->origin == FROM_RASTER ? status : under_item(status, key, k, error);
        sources->count++;
    }
    return TRL_OK;
}

/* On failure, those that were opened are released. */
static trl_status open_sources(trl_scene *scene, const scene_keys *keys, scene_body *body,
                               source_list *sources, trl_error *error) {
    raster_notes notes = {0};
    scene->notes = &notes;
    trl_status status =
        open_rasters(scene, keys->elevation, TRL_USE_ELEVATION, body, sources, error);
    /* Imagery never decides the body. */
    body->known = true;
    if (status == TRL_OK)
        status = open_rasters(scene, keys->imagery, TRL_USE_IMAGERY, body, sources, error);
    scene->notes = NULL;
    raster_notes_flush(&scene->host, &notes);
    while (status != TRL_OK && sources->count) {
        sources->count--;
        const trl_source *source = &sources->items[sources->count];
        source->release(source->user);
    }
    return status;
}

static trl_status create_world(trl_scene *scene, const scene_keys *keys, const trl_scene_desc *desc,
                               trl_error *error) {
    trl_world_desc world = {.struct_size = sizeof world,
                            .host = &scene->host,
                            .threads = desc->threads,
                            .elevation_count = json_array_size(keys->elevation),
                            .imagery_count = json_array_size(keys->imagery)};
    if (keys->relief)
        TRY(under_name(read_relief(keys->relief, &world, error), "relief", error));
    if (keys->cover)
        TRY(read_cover(keys->cover, &world, error));
    if (desc->seed)
        world.seed = *desc->seed;
    scene->relief = world.relief;

    source_list sources = {
        .items = NEW(&scene->host, trl_source, world.elevation_count + world.imagery_count)};
    if (!sources.items)
        return FAIL_MEMORY(error);
    scene_body body = stated_body(keys, desc);
    trl_status status = open_sources(scene, keys, &body, &sources, error);
    if (status == TRL_OK) {
        world.body = body.body;
        world.elevation = sources.items;
        world.imagery = sources.items + world.elevation_count;
        if (world.body.radius == 0 && sources.count)
            memcpy(world.centre, sources.items[0].centre, sizeof world.centre);
        if (!keys->cover)
            world.cover = default_cover(&world);
        /* It takes the sources over, even if it fails. */
        status = trl_world_create(&world, &scene->world, error);
    }
    host_free(&scene->host, sources.items);
    return status;
}

static trl_status build(trl_scene *scene, json_t *root, const trl_scene_desc *desc,
                        trl_error *error) {
    scene_keys keys;
    TRY(read_keys(root, &keys, error));
    if (desc->without_imagery) {
        keys.imagery = NULL;
        keys.materials = NULL;
    }
    scene->exposure = keys.exposure;
    TRY(create_world(scene, &keys, desc, error));
    TRY(scene_set_environment(scene, &keys.environment, error));
    TRY(scene_set_materials(scene, keys.materials, error));
    TRY(scene_add_edits(scene, keys.edits, error));
    return desc->without_props ? TRL_OK : scene_add_props(scene, keys.props, keys.scatter, error);
}

static trl_status read_and_build(trl_scene *scene, const trl_scene_desc *desc, json_t **root,
                                 trl_error *error) {
    TRY(path_copy(desc->name ? desc->name : DEFAULT_SCENE, scene->name, error));
    TRY(scene_read_json(scene, root, error));
    trl_status status = build(scene, *root, desc, error);
    /* A raster's errors name it already. */
    return scene->origin == FROM_RASTER ? status : under_name(status, scene->name, error);
}

trl_status scene_open(const trl_scene_desc *given, trl_scene **opened, json_t **json,
                      trl_error *error) {
    trl_scene_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_scene_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    trl_scene *scene = NEW(&host, trl_scene, 1);
    if (!scene)
        return FAIL_MEMORY(error);
    scene->host = host;
    scene->allow_network = desc.allow_network;
    scene->shapes_only = desc.shapes_only != 0;

    json_t *root = NULL;
    trl_status status = read_and_build(scene, &desc, &root, error);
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
