/* Building a world from a scene's JSON. */
#include "io/scenes/scene.h"

#include "io/scenes/movers.h"

#include <math.h>
#include <string.h>

/* The values of a scene file's own keys. Those that it lacks are NULL or 0, unless said here. */
typedef struct scene_keys {
    double radius; /* NaN if absent */
    double polar_radius, exposure;
    const char *cover;
    environment_keys environment;
    json_t *elevation, *imagery, *relief, *edits, *materials;
    layer_keys layers;
} scene_keys;

static trl_status check_keys(const scene_keys *keys, trl_error *error) {
    size_t rasters = json_array_size(keys->elevation);
    size_t layers = json_array_size(keys->layers.props);
    TRY(check_length("elevation", rasters, TRL_MAX_SOURCES, error));
    TRY(check_length("imagery", json_array_size(keys->imagery), TRL_MAX_SOURCES - rasters, error));
    TRY(check_length("props", layers, TRL_MAX_LAYERS, error));
    TRY(check_length("scatter", json_array_size(keys->layers.scatter), TRL_MAX_LAYERS - layers,
                     error));
    layers += json_array_size(keys->layers.scatter);
    TRY(check_length("movers", json_array_size(keys->layers.movers), TRL_MAX_LAYERS - layers,
                     error));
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
        OPTIONAL("props", LIST, &keys->layers.props),
        OPTIONAL("scatter", LIST, &keys->layers.scatter),
        OPTIONAL("movers", LIST, &keys->layers.movers),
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

/* Moves the caller's sources to the list, and counts them out of the desc. */
static trl_status take_sources(trl_scene *scene, const trl_source **given, size_t *count,
                               source_list *sources, trl_error *error) {
    while (*count) {
        trl_source *source = &sources->items[sources->count];
        TRY(DESC_READ(trl_source, source, *given, error));
        source->struct_size = sizeof *source;
        sources->count++;
        *given = desc_at(*given, 1);
        --*count;
        if (source->reach > 0)
            scene->subject = (scene_subject){.known = true,
                                             .at = {source->centre[0], source->centre[1]},
                                             .reach = source->reach};
    }
    return TRL_OK;
}

static void release_sources(const trl_source *sources, size_t count) {
    for (size_t k = 0; k < desc_sound_count(sources, count); k++) {
        trl_source source;
        DESC_READ(trl_source, &source, desc_at(sources, k), NULL);
        if (source.release)
            source.release(source.user);
    }
}

static trl_status gather_sources(trl_scene *scene, const scene_keys *keys, trl_scene_desc *desc,
                                 scene_body *body, source_list *sources, trl_error *error) {
    TRY(open_rasters(scene, keys->elevation, TRL_USE_ELEVATION, body, sources, error));
    TRY(take_sources(scene, &desc->elevation, &desc->elevation_count, sources, error));
    /* Imagery decides neither the body nor, where there is elevation, the default camera. */
    body->known = true;
    scene_subject subject = scene->subject;
    TRY(open_rasters(scene, keys->imagery, TRL_USE_IMAGERY, body, sources, error));
    TRY(take_sources(scene, &desc->imagery, &desc->imagery_count, sources, error));
    if (subject.known)
        scene->subject = subject;
    return TRL_OK;
}

/* On failure, those that are in the list are released. */
static trl_status open_sources(trl_scene *scene, const scene_keys *keys, trl_scene_desc *desc,
                               scene_body *body, source_list *sources, trl_error *error) {
    raster_notes notes = {0};
    scene->notes = &notes;
    trl_status status = gather_sources(scene, keys, desc, body, sources, error);
    scene->notes = NULL;
    raster_notes_flush(&scene->host, &notes);
    if (status != TRL_OK)
        release_sources(sources->items, sources->count);
    return status;
}

static trl_status create_world(trl_scene *scene, const scene_keys *keys, trl_scene_desc *desc,
                               trl_error *error) {
    trl_world_desc world = {.struct_size = sizeof world,
                            .host = &scene->host,
                            .threads = desc->threads,
                            .elevation_count =
                                json_array_size(keys->elevation) + desc->elevation_count,
                            .imagery_count = json_array_size(keys->imagery) + desc->imagery_count};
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
    trl_status status = open_sources(scene, keys, desc, &body, &sources, error);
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

static trl_status build(trl_scene *scene, json_t *root, trl_scene_desc *desc, trl_error *error) {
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
    return desc->without_props ? TRL_OK : scene_add_props(scene, &keys.layers, error);
}

static trl_status read_and_build(trl_scene *scene, trl_scene_desc *desc, json_t **root,
                                 trl_error *error) {
    const char *unnamed = desc->text ? "the scene" : DEFAULT_SCENE;
    TRY(path_copy(desc->name ? desc->name : unnamed, scene->name, error));
    TRY(scene_read_json(scene, desc->text, root, error));
    trl_status status = build(scene, *root, desc, error);
    /* A raster's errors name it already. */
    return scene->origin == FROM_RASTER ? status : under_name(status, scene->name, error);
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
    scene->shapes_only = desc->shapes_only != 0;
    scene->fps = desc->fps;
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
    host_free(&host, scene->flat_crs);
    host_free(&host, scene);
}

trl_world *trl_scene_world(const trl_scene *scene) {
    return scene->world;
}

double trl_scene_exposure(const trl_scene *scene) {
    return scene->exposure;
}
