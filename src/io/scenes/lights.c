#include "io/scenes/lights.h"

#include "base/colour.h"
#include "base/lamp_check.h"
#include "base/usual_sky.h"
#include "io/common/colour_text.h"
#include "io/common/places.h"
#include "io/scenes/instances.h"
#include "io/tables/stars.h"
#include "io/tables/table.h"

#define STRAIGHT_DOWN (-90)
#define LOWEST_LAMP 0.3 /* metres, of one that is given no height */
#define FULL_SHARE_OF_CONE 0.7
#define USUAL_NIGHT_LUMINANCE 0.3 /* candelas a square metre: a city's heart, from orbit */

/* What an entry says of how its lights shine. Numbers that it lacks are NaN. */
typedef struct lamp_keys {
    double candela, kelvin, range, radius, heading, pitch, cone, spill;
    const char *colour;
} lamp_keys;

#define LAMP_KEYS_ABSENT                                                                           \
    { NAN, NAN, 0, 0, NAN, NAN, NAN, 0, NULL }

/* clang-format off */
#define LAMP_FIELDS(keys) \
    REQUIRED("candela", NUMBER, &(keys)->candela), \
    OPTIONAL("colour", TEXT, &(keys)->colour), \
    OPTIONAL("kelvin", NUMBER, &(keys)->kelvin), \
    OPTIONAL("range", NUMBER, &(keys)->range), \
    OPTIONAL("radius", NUMBER, &(keys)->radius), \
    OPTIONAL("heading", NUMBER, &(keys)->heading), \
    OPTIONAL("pitch", NUMBER, &(keys)->pitch), \
    OPTIONAL("cone", NUMBER, &(keys)->cone), \
    OPTIONAL("spill", NUMBER, &(keys)->spill)
/* clang-format on */

static trl_status read_lamp_colour(const lamp_keys *keys, trl_light *light, trl_error *error) {
    if (keys->colour && !isnan(keys->kelvin))
        return FAIL(error, TRL_ERROR_FORMAT, "give \"colour\" or \"kelvin\", not both");
    if (keys->kelvin < 1e3 || keys->kelvin > 1e5)
        return FAIL(error, TRL_ERROR_FORMAT, "\"kelvin\" must be from 1,000 to 100,000");
    if (!isnan(keys->kelvin))
        vector_store_floats(colour_of_kelvin(keys->kelvin), light->colour);
    if (!keys->colour)
        return TRL_OK;
    uint8_t colour[4];
    TRY(read_colour(keys->colour, colour, error));
    if (!colour[0] && !colour[1] && !colour[2])
        return FAIL(error, TRL_ERROR_FORMAT, "\"colour\" is black; to dim a lamp, use \"candela\"");
    for (int k = 0; k < 3; k++)
        light->colour[k] = (float)linear_from_srgb(colour[k]);
    return TRL_OK;
}

/* All but its position. A spot that has only a cone points down. */
static trl_status make_light(const lamp_keys *keys, const trl_body *body, const double at[2],
                             trl_light *light, trl_error *error) {
    *light = (trl_light){.candela = (float)keys->candela,
                         .range = (float)keys->range,
                         .radius = (float)keys->radius,
                         .spill = (float)keys->spill};
    if (keys->cone <= 0 || keys->cone > 180)
        return FAIL(error, TRL_ERROR_FORMAT, "\"cone\" must be above 0, and at most 180 degrees");
    if (fabs(keys->pitch) > 90)
        return FAIL(error, TRL_ERROR_FORMAT, "\"pitch\" must be from -90 to 90 degrees");
    bool is_aimed = !isnan(keys->heading) || !isnan(keys->pitch);
    if (is_aimed || !isnan(keys->cone)) {
        double pitch = given_or(keys->pitch, is_aimed ? 0 : STRAIGHT_DOWN);
        vector_store_floats(direction_at(body, at, given_or(keys->heading, 0), pitch),
                            light->direction);
        light->outer = (float)given_or(keys->cone, USUAL_CONE);
        light->inner = light->outer * (float)FULL_SHARE_OF_CONE;
    }
    TRY(read_lamp_colour(keys, light, error));
    return lamp_check(light, error);
}

static trl_status push_light(const trl_host *host, light_array *lights, const trl_light *light,
                             trl_error *error) {
    if (lights->count == TRL_MAX_LIGHTS)
        return FAIL(error, TRL_ERROR_LIMIT, "a scene takes at most %d lights", TRL_MAX_LIGHTS);
    return ARRAY_PUSH(host, lights, *light) ? TRL_OK : FAIL_MEMORY(error);
}

/* ---- Lights that stand still ---- */

/* What a row lacks is taken from the keys, whose place is `usual`. */
static trl_status add_lamp(trl_scene *scene, lamp_keys keys, const trl_row *usual,
                           const trl_row *row, light_array *lights, trl_error *error) {
    const trl_body *body = trl_world_body(scene->world);
    double ground;
    TRY(trl_world_surface_heights(scene->world, 1, &row->at, &ground, error));
    const trl_row *raised = isnan(row->alt) && isnan(row->above) ? usual : row;
    keys.heading = given_or(row->heading, keys.heading);
    keys.pitch = given_or(row->pitch, keys.pitch);
    keys.candela *= given_or(row->scale, 1);
    trl_light light;
    TRY(make_light(&keys, body, row->at, &light, error));
    double alt = given_or(raised->alt, ground + given_or(raised->above, LOWEST_LAMP));
    trl_position_from_place(body, row->at, alt, light.position);
    scene_show_prop(scene, row->at);
    return push_light(&scene->host, lights, &light, error);
}

static trl_status add_rows(trl_scene *scene, const lamp_keys *keys, const trl_row *usual,
                           trl_table *table, const char *path, light_array *lights,
                           trl_error *error) {
    for (;;) {
        const trl_row *row;
        TRY(trl_table_next(table, &row, error));
        if (!row)
            return TRL_OK;
        trl_status status = add_lamp(scene, *keys, usual, row, lights, error);
        if (status != TRL_OK)
            error_prefix(error, "%s: line %zu", path, row->line);
        TRY(status);
    }
}

/* The table must have just been opened, so that its record is the header. */
static void warn_of_lamp_columns(const trl_table *table) {
    for (size_t k = 0; k < table->lines.fields.count && table->header_line; k++) {
        const char *name = lines_field(&table->lines, k);
        if (name_is_one_of(name, "candela candelas cd kelvin colour color range radius cone spill"))
            host_log(&table->host, TRL_LOG_WARNING,
                     "%s: the column \"%.40s\" is not used; the scene's keys say how all of a "
                     "table's lamps shine, and a column \"scale\" multiplies their \"candela\"",
                     table->name, name);
    }
}

static trl_status add_table(trl_scene *scene, const lamp_keys *keys, const trl_row *usual,
                            const char *name, light_array *lights, trl_error *error) {
    char path[PATH_SIZE];
    TRY(scene_path(scene, name, path, error));
    TRY(file_check(path, error));
    trl_table_desc desc = {sizeof desc, &scene->host, path, TRL_TABLE_INSTANCES,
                           trl_world_body(scene->world)};
    trl_table *table;
    TRY(trl_table_open(&desc, &table, error));
    warn_of_lamp_columns(table);
    trl_status status = add_rows(scene, keys, usual, table, path, lights, error);
    trl_table_close(table);
    return status;
}

/* `groups` has those that are always on, and then those of the night. */
static trl_status add_entry(trl_scene *scene, json_t *entry, light_array groups[2],
                            trl_error *error) {
    lamp_keys keys = LAMP_KEYS_ABSENT;
    trl_row place = {.at = {NAN, NAN}, NAN, NAN, .heading = NAN, .pitch = NAN, .scale = NAN};
    const char *file = NULL;
    bool only_at_night = false;
    const field fields[] = {
        LAMP_FIELDS(&keys),
        OPTIONAL("at", PAIR, place.at),
        OPTIONAL("file", TEXT, &file),
        OPTIONAL("alt", NUMBER, &place.alt),
        OPTIONAL("above", NUMBER, &place.above),
        OPTIONAL("only_at_night", FLAG, &only_at_night),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    if (!file == !!isnan(place.at[0]))
        return FAIL(error, TRL_ERROR_FORMAT, "give either \"at\", or a table as \"file\"");
    if (!isnan(place.alt) && !isnan(place.above))
        return FAIL(error, TRL_ERROR_FORMAT, "give \"alt\" or \"above\", not both");
    light_array *lights = &groups[only_at_night];
    return file ? add_table(scene, &keys, &place, file, lights, error)
                : add_lamp(scene, keys, &place, &place, lights, error);
}

trl_status scene_add_light_group(trl_scene *scene, const light_array *lights, bool only_at_night,
                                 trl_error *error) {
    if (!lights->count)
        return TRL_OK;
    trl_light_group group;
    uint32_t flags = only_at_night ? TRL_LIGHTS_ONLY_AT_NIGHT : 0;
    TRY(trl_world_add_light_group(scene->world, flags, &group, error));
    return trl_world_set_lights(scene->world, group, lights->count, lights->items, error);
}

static trl_status add_lamps(trl_scene *scene, json_t *list, trl_error *error) {
    light_array groups[2] = {0};
    trl_status status = TRL_OK;
    for (size_t k = 0; k < json_array_size(list) && status == TRL_OK; k++)
        status = under_item(add_entry(scene, json_array_get(list, k), groups, error), "lights", k,
                            error);
    for (int k = 0; k < 2; k++) {
        if (status == TRL_OK)
            status =
                under_name(scene_add_light_group(scene, &groups[k], k, error), "lights", error);
        ARRAY_FREE(&scene->host, &groups[k]);
    }
    return status;
}

/* ---- Lights on movers ---- */

static trl_status read_carried(const trl_host *host, json_t *entry, light_array *lights,
                               trl_error *error) {
    lamp_keys keys = LAMP_KEYS_ABSENT;
    double offset[3] = {0};
    const field fields[] = {LAMP_FIELDS(&keys), OPTIONAL("offset", TRIPLE, offset)};
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    /* A model's axes are those of flat ground. */
    trl_light light;
    TRY(make_light(&keys, &(trl_body){0}, (double[]){0, 0}, &light, error));
    vector_store(vector_of(offset), light.position);
    return push_light(host, lights, &light, error);
}

trl_status scene_read_carried_lights(const trl_host *host, json_t *list, light_array *lights,
                                     trl_error *error) {
    for (size_t k = 0; k < json_array_size(list); k++)
        TRY(under_item(read_carried(host, json_array_get(list, k), lights, error), "lights", k,
                       error));
    return TRL_OK;
}

/* ---- The sky ---- */

static trl_status set_stars(trl_scene *scene, const char *name, trl_error *error) {
    char path[PATH_SIZE];
    TRY(scene_path(scene, name, path, error));
    TRY(file_check(path, error));
    star_array stars = {0};
    trl_status status = stars_read(&scene->host, path, &stars, error);
    if (status == TRL_OK)
        status = trl_world_set_stars(scene->world, stars.count, stars.items, error);
    ARRAY_FREE(&scene->host, &stars);
    return status;
}

/* The entry is one of imagery, but for its "luminance". */
static trl_status set_night_map(trl_scene *scene, json_t *entry, trl_error *error) {
    double luminance = USUAL_NIGHT_LUMINANCE;
    TRY(read_field(json_object_get(entry, "luminance"), OPTIONAL("luminance", NUMBER, &luminance),
                   error));
    json_t *imagery = json_copy(entry);
    if (!imagery)
        return FAIL_MEMORY(error);
    json_object_del(imagery, "luminance");
    trl_source source;
    trl_status status = scene_open_overlay(scene, imagery, ROLE_IMAGERY, &source, error);
    json_decref(imagery);
    TRY(status);
    return trl_world_set_night_map(scene->world, &source, luminance, error);
}

trl_status scene_add_lights(trl_scene *scene, const light_keys *keys, trl_error *error) {
    if (keys->stars)
        TRY(under_name(set_stars(scene, keys->stars, error), "stars", error));
    if (keys->night_map)
        TRY(under_name(set_night_map(scene, keys->night_map, error), "night_lights", error));
    return add_lamps(scene, keys->lamps, error);
}
