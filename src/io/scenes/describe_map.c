/* Saying what was understood of tiles, of vectors, and of several files. */
#include "base/date_text.h"
#include "io/common/places.h"
#include "io/scenes/report.h"
#include "io/scenes/scene.h"
#include "io/tiles/tiles.h"
#include "io/vectors/reader.h"
#include "io/vectors/route.h"

#include <stdlib.h>

trl_status describe_tiles(const report *to, const trl_scene_desc *scene, trl_error *error) {
    trl_raster_desc desc = {.struct_size = sizeof desc,
                            .host = to->host,
                            .file = scene->name,
                            .body = scene->body,
                            .allow_network = scene->allow_network};
    tile_map *m;
    TRY(tiles_open(&desc, true, &m, error));
    say(to, "%s: %s, %s", m->name, m->encoding ? "elevation" : "imagery", m->store.format);
    if (m->encoding)
        say(to, "encoding: %s", m->encoding == ENCODING_TERRARIUM ? "terrarium" : "terrain-rgb");
    say(to, "zoom: %u to %u", m->zoom - m->source.levels, m->zoom);
    say(to, "tile size: %u", m->side);
    say(to, "centre: %.9g, %.9g", m->middle[0], m->middle[1]);
    say(to, "cell size: %.6g m", m->source.cell_size);
    if (*m->store.credit)
        say(to, "credit: %s", m->store.credit);
    m->source.release(m->source.user);
    return TRL_OK;
}

static trl_status count_vectors(const report *to, vector_reader *reader, trl_error *error) {
    /* In the order of trl_map_feature_kind. */
    static const char *const kinds[] = {"lines",
                                        "roads",
                                        "bridges",
                                        "rivers",
                                        "areas",
                                        "paved areas",
                                        "lakes",
                                        "river areas",
                                        "dry areas",
                                        "buildings",
                                        "areas of land use"};
    while (reader->has_more)
        TRY(reader_next_buildings(reader, error));
    TRY(reader_finish(reader, error));
    const vector_tally *tally = &reader->tally;
    say(to, "%s: vectors, %s", reader->file.name, reader->file.format);
    say(to, "features: %zu", tally->features);
    for (size_t k = 0; k < COUNT_OF(kinds); k++)
        if (tally->kinds[k])
            say(to, "%s: %zu", kinds[k], tally->kinds[k]);
    if (tally->all.count) {
        double at[2];
        extent_measure(&reader->file.choice.body, &tally->all, at);
        say(to, "centre: %.9g, %.9g", at[0], at[1]);
    }
    if (reader->file.is_osm)
        say(to, "credit: %s", OSM_CREDIT);
    return TRL_OK;
}

static void say_route(const report *to, const trl_body *body, const route *way) {
    const route_point *points = way->points.items;
    double metres = 0;
    double end = points[0].date;
    for (size_t k = 1; k < way->points.count; k++) {
        metres +=
            distance(position_at(body, points[k - 1].at, 0), position_at(body, points[k].at, 0));
        end = fmax(end, points[k].date);
    }
    if (route_has_times(way)) {
        char start[DATE_TEXT_SIZE];
        date_to_text(points[0].date, start);
        long long seconds = llround(end - points[0].date);
        say(to, "start: %s", start);
        say(to, "duration: %lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    say(to, "length: %.2f km", metres / 1000);
}

/* A file with no track to follow, such as one of waypoints, is still a sound file of vectors. */
static trl_status describe_track(const report *to, const vector_choice *choice, trl_error *error) {
    route way = {0};
    trl_status status = route_read(to->host, choice->file, &choice->body, &way, NULL);
    if (status == TRL_OK)
        say_route(to, &choice->body, &way);
    ARRAY_FREE(to->host, &way.points);
    return status == TRL_ERROR_MEMORY ? FAIL_MEMORY(error) : TRL_OK;
}

trl_status describe_vectors(const report *to, const trl_scene_desc *desc, trl_error *error) {
    vector_choice choice = {.file = desc->name,
                            .allow_network = desc->allow_network,
                            .body = desc->body ? *desc->body : (trl_body){TRL_EARTH_RADIUS, 0}};
    vector_looks looks = {.use = AS_TAGGED, .height.value = NAN, .width.value = NAN};
    feature_batch ground = {0};
    vector_reader reader;
    trl_status status = reader_start(&reader, to->host, &choice, &looks, &ground, error);
    if (status == TRL_OK)
        status = count_vectors(to, &reader, error);
    reader_free(&reader);
    feature_batch_free(to->host, &ground);
    TRY(status);
    return may_hold_track(desc->name) ? describe_track(to, &choice, error) : TRL_OK;
}

static trl_status say_value(const report *to, const char *before, const json_t *value,
                            const char *after, trl_error *error) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    if (!text)
        return FAIL(error, TRL_ERROR_FORMAT, "a scene file cannot hold a name that is not UTF-8");
    say(to, "%s%s%s", before, text, after);
    free(text);
    return TRL_OK;
}

/* Each key gets a line, and so does each item of a list. */
static trl_status say_scene(const report *to, json_t *root, trl_error *error) {
    say(to, "{");
    for (void *item = json_object_iter(root); item; item = json_object_iter_next(root, item)) {
        char key[64];
        snprintf(key, sizeof key, "  \"%s\": ", json_object_iter_key(item));
        json_t *value = json_object_iter_value(item);
        const char *comma = json_object_iter_next(root, item) ? "," : "";
        size_t count = json_array_size(value);
        if (!count) {
            TRY(say_value(to, key, value, comma, error));
            continue;
        }
        say(to, "%s[", key);
        for (size_t k = 0; k < count; k++)
            TRY(say_value(to, "    ", json_array_get(value, k), k + 1 < count ? "," : "", error));
        say(to, "  ]%s", comma);
    }
    say(to, "}");
    return TRL_OK;
}

static trl_status state_flags(const trl_scene_desc *desc, json_t *root, trl_error *error) {
    int failed = 0;
    if (desc->style)
        failed |= json_object_set_new(root, "style", json_string(desc->style));
    if (desc->body)
        failed |= json_object_set_new(root, "radius", json_real(desc->body->radius));
    if (desc->body && desc->body->polar_radius > 0)
        failed |= json_object_set_new(root, "polar_radius", json_real(desc->body->polar_radius));
    return failed ? FAIL_MEMORY(error) : TRL_OK;
}

/* Credits go to the log, so that what is printed stays a scene file. */
trl_status describe_list(const report *to, const trl_scene_desc *given, trl_error *error) {
    trl_scene_desc desc = *given;
    desc.shapes_only = true;
    trl_scene *scene;
    json_t *root;
    TRY(scene_open(&desc, &scene, &root, error));
    for (size_t k = 0; trl_scene_credit(scene, k); k++)
        host_log(to->host, TRL_LOG_NOTE, "credit: %s", trl_scene_credit(scene, k));
    trl_scene_close(scene);
    trl_status status = state_flags(&desc, root, error);
    if (status == TRL_OK)
        status = say_scene(to, root, error);
    json_decref(root);
    return status;
}
