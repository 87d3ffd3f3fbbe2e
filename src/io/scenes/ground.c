/* Creating a scene's world: its body, its relief and its sources. */
#include "io/scenes/layers.h"
#include "io/sources/geoid.h"

#include <math.h>
#include <string.h>

static trl_status read_relief(json_t *relief, layer_lists *lists, trl_world_desc *world,
                              trl_error *error) {
    /* In the order of trl_relief. */
    static const char *const kinds[] = {"none",   "earthlike", "moonlike", "island",
                                        "detail", "layers",    NULL};
    json_t *layers = json_object_get(relief, "layers");
    const char *kind = json_is_array(layers) ? "layers" : "earthlike";
    const field fields[] = {
        OPTIONAL("kind", TEXT, &kind),
        OPTIONAL("seed", WHOLE, &world->seed),
        OPTIONAL("generator", WHOLE, &world->generator),
        OPTIONAL("layers", LIST, &layers),
    };
    TRY(read_fields(relief, fields, COUNT_OF(fields), error));
    unsigned chosen;
    TRY(read_choice("kind", kind, kinds, &chosen, error));
    world->relief = (trl_relief)chosen;
    if (world->generator == 0 && json_is_number(json_object_get(relief, "generator")))
        return FAIL(error, TRL_ERROR_FORMAT, "there is no generator 0");
    if (world->relief == TRL_RELIEF_NONE && json_array_size(layers))
        return FAIL(error, TRL_ERROR_FORMAT, "a relief of the kind none takes no \"layers\"");
    return read_layers(layers, lists, world, error);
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
    bool is_other_planet =
        world->elevation_count && !invents_land(world->relief) && !is_earth_or_flat(&world->body);
    return world->relief == TRL_RELIEF_MOONLIKE || is_other_planet ? TRL_COVER_REGOLITH
                                                                   : TRL_COVER_CLIMATE;
}

static scene_body stated_body(const ground_keys *keys, const trl_scene_desc *desc) {
    if (desc->body)
        return (scene_body){.known = true, .body = *desc->body};
    if (!isnan(keys->radius))
        return (scene_body){.known = true, .body = {keys->radius, keys->polar_radius}};
    return (scene_body){.known = false, .body = {TRL_EARTH_RADIUS, keys->polar_radius}};
}

/* The sources that have been opened, and that no world has taken yet. */
typedef struct source_list {
    trl_source *items;     /* elevation, then imagery, then land cover */
    bool *above_ellipsoid; /* for each of those */
    size_t count;
    trl_source geoid, dry; /* zeroed if there is none */
} source_list;

void release_sources(const trl_source *sources, size_t count) {
    for (size_t k = 0; k < desc_sound_count(sources, count); k++) {
        trl_source source;
        DESC_READ(trl_source, &source, desc_at(sources, k), NULL);
        if (source.release)
            source.release(source.user);
    }
}

static void release_list(const source_list *sources) {
    release_sources(sources->items, sources->count);
    release_sources(&sources->geoid, sources->geoid.release != NULL);
    release_sources(&sources->dry, sources->dry.release != NULL);
}

static trl_status open_rasters(trl_scene *scene, const char *key, json_t *entries, raster_role role,
                               scene_body *body, source_list *sources, trl_error *error) {
    for (size_t k = 0; k < json_array_size(entries); k++) {
        trl_status status = scene_open_raster(scene, json_array_get(entries, k), role, body,
                                              &sources->items[sources->count],
                                              &sources->above_ellipsoid[sources->count], error);
        TRY(is_bare_files(scene) ? status : under_item(status, key, k, error));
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

static trl_status open_geoid(trl_scene *scene, json_t *entry, scene_body *body, trl_source *geoid,
                             trl_error *error) {
    if (body->body.radius == 0)
        return FAIL(error, TRL_ERROR_ARGUMENT, "flat ground has none; give the scene a \"radius\"");
    TRY(scene_open_raster(scene, entry, ROLE_GEOID, body, geoid, NULL, error));
    return geoid_share(&scene->host, &body->body, geoid, error);
}

/* The sea is looked for first, since it is at 0 only until the geoid is added. */
static trl_status settle_elevation(trl_scene *scene, const ground_keys *keys, scene_body *body,
                                   source_list *sources, trl_error *error) {
    if (keys->geoid)
        TRY(under_name(open_geoid(scene, keys->geoid, body, &sources->geoid, error), "geoid",
                       error));
    for (size_t k = 0; k < json_array_size(keys->elevation); k++) {
        TRY(style_survey(scene, &body->body, keys->ocean, &sources->items[k], &sources->dry,
                         error));
        if (keys->geoid && !sources->above_ellipsoid[k])
            TRY(under_name(geoid_add_to(&sources->geoid, &sources->items[k], error), "geoid",
                           error));
    }
    return TRL_OK;
}

static trl_status gather_sources(trl_scene *scene, const ground_keys *keys, trl_scene_desc *desc,
                                 scene_body *body, source_list *sources, trl_error *error) {
    TRY(open_rasters(scene, "elevation", keys->elevation, ROLE_ELEVATION, body, sources, error));
    TRY(take_sources(scene, &desc->elevation, &desc->elevation_count, sources, error));
    scene->survey.has_elevation = sources->count > 0;
    /* Nothing else decides the body nor, where there is elevation, the default camera. */
    body->known = true;
    scene_subject subject = scene->subject;
    TRY(settle_elevation(scene, keys, body, sources, error));
    TRY(open_rasters(scene, "imagery", keys->imagery, ROLE_IMAGERY, body, sources, error));
    TRY(take_sources(scene, &desc->imagery, &desc->imagery_count, sources, error));
    TRY(open_rasters(scene, "land_cover", keys->land_cover, ROLE_LAND_COVER, body, sources, error));
    if (subject.known)
        scene->subject = subject;
    return TRL_OK;
}

static trl_status create_with_sources(trl_scene *scene, const ground_keys *keys,
                                      trl_scene_desc *desc, trl_world_desc *world,
                                      layer_lists *lists, source_list *sources, trl_error *error) {
    scene_body body = stated_body(keys, desc);
    raster_notes notes = {0};
    scene->notes = &notes;
    trl_status status = gather_sources(scene, keys, desc, &body, sources, error);
    scene->notes = NULL;
    raster_notes_flush(&scene->host, &notes);
    world->body = body.body;
    if (status == TRL_OK)
        status = under_name(open_layer_rasters(scene, lists, world, error), "relief", error);
    if (status != TRL_OK) {
        release_list(sources);
        return status;
    }
    world->elevation = sources->items;
    world->imagery = world->elevation + world->elevation_count;
    world->land_cover = world->imagery + world->imagery_count;
    world->geoid = sources->geoid.release ? &sources->geoid : NULL;
    world->dry_land = sources->dry.release ? &sources->dry : NULL;
    if (world->body.radius == 0 && sources->count)
        memcpy(world->centre, sources->items[0].centre, sizeof world->centre);
    if (!keys->cover)
        world->cover = default_cover(world);
    /* It takes the sources over, even if it fails. */
    return trl_world_create(world, &scene->world, error);
}

static trl_status create_world(trl_scene *scene, const ground_keys *keys, trl_scene_desc *desc,
                               layer_lists *lists, trl_error *error) {
    trl_world_desc world = {.struct_size = sizeof world,
                            .host = &scene->host,
                            .threads = desc->threads,
                            .elevation_count =
                                json_array_size(keys->elevation) + desc->elevation_count,
                            .imagery_count = json_array_size(keys->imagery) + desc->imagery_count,
                            .land_cover_count = json_array_size(keys->land_cover)};
    if (keys->relief)
        TRY(under_name(read_relief(keys->relief, lists, &world, error), "relief", error));
    else if (scene->style == STYLE_NATURAL && world.elevation_count)
        world.relief = TRL_RELIEF_DETAIL;
    if (keys->cover)
        TRY(read_cover(keys->cover, &world, error));
    TRY(read_biomes(keys->biomes, lists, &world, error));
    TRY(under_name(read_material_rules(keys->materials, lists, &world, error), "materials", error));
    for (size_t k = 0; k < world.layer_count; k++)
        scene->has_rivers |= world.layers[k].kind == TRL_LANDFORM_RIVERS;
    if (desc->seed)
        world.seed = *desc->seed;
    scene->relief = world.relief;

    size_t count = world.elevation_count + world.imagery_count + world.land_cover_count;
    source_list sources = {.items = NEW(&scene->host, trl_source, count),
                           .above_ellipsoid = NEW(&scene->host, bool, count)};
    trl_status status = sources.items && sources.above_ellipsoid
                            ? create_with_sources(scene, keys, desc, &world, lists, &sources, error)
                            : FAIL_MEMORY(error);
    host_free(&scene->host, sources.items);
    host_free(&scene->host, sources.above_ellipsoid);
    return status;
}

trl_status scene_create_world(trl_scene *scene, const ground_keys *keys, trl_scene_desc *desc,
                              trl_error *error) {
    layer_lists *lists = NEW(&scene->host, layer_lists, 1);
    trl_status status = lists ? create_world(scene, keys, desc, lists, error) : FAIL_MEMORY(error);
    host_free(&scene->host, lists);
    return status;
}
