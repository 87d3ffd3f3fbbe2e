/* Saying what was understood of a file. */
#include "base/maths.h"
#include "io/common/bodies.h"
#include "io/common/text.h"
#include "io/rasters/raster.h"
#include "io/scenes/report.h"
#include "io/scenes/scene.h"
#include "io/tiles/tiles.h"
#include "io/vectors/file.h"

#include <stdlib.h>
#include <string.h>

#define SURVEY_SIDE 512 /* cells in each window that is read */
#define SURVEY_TASK "reading every cell"
#define JSON_DIGITS 12

/* Of a raster's values as they are stored. */
typedef struct survey {
    float low, high;
    unsigned long long voids;
} survey;

static const char *name_of_globe(double radius) {
    if (is_same_body(radius, TRL_EARTH_RADIUS))
        return "Earth";
    if (is_same_body(radius, TRL_MOON_RADIUS))
        return "Moon";
    if (is_same_body(radius, TRL_MARS_RADIUS))
        return "Mars";
    return "globe";
}

static void say_body(const report *to, const trl_body *body) {
    const char *name = name_of_globe(body->radius);
    if (body->radius == 0)
        say(to, "body: flat ground");
    else if (body->polar_radius > 0)
        say(to, "body: %s, radius %.10g m, polar radius %.10g m", name, body->radius,
            body->polar_radius);
    else
        say(to, "body: %s, radius %.10g m", name, body->radius);
}

static void add_to_survey(survey *found, const float *values, size_t count) {
    for (size_t k = 0; k < count; k++) {
        if (fabsf(values[k]) < (float)HUGE_CELL_VALUE) {
            found->low = MIN(found->low, values[k]);
            found->high = MAX(found->high, values[k]);
        } else {
            found->voids++;
        }
    }
}

/* `values` is room for one window. */
static trl_status survey_windows(const trl_host *host, const trl_source *source, float *values,
                                 survey *found, trl_error *error) {
    for (uint32_t y = 0; y < source->height; y += SURVEY_SIDE) {
        host_progress(host, SURVEY_TASK, (double)y / source->height);
        for (uint32_t x = 0; x < source->width; x += SURVEY_SIDE) {
            trl_window window = {.x = x,
                                 .y = y,
                                 .width = MIN(SURVEY_SIDE, source->width - x),
                                 .height = MIN(SURVEY_SIDE, source->height - y)};
            trl_status status = source->read(source->user, &window, values, error);
            TRY(under_name(status, source->name, error));
            add_to_survey(found, values, window_cells(&window));
        }
    }
    return TRL_OK;
}

static trl_status say_heights(const report *to, const raster *file, trl_error *error) {
    const trl_source *source = &file->source;
    survey found = {.low = INFINITY, .high = -INFINITY};
    size_t window_size = (size_t)SURVEY_SIDE * SURVEY_SIDE;
    float *values = NEW(to->host, float, window_size);
    trl_status status =
        values ? survey_windows(to->host, source, values, &found, error) : FAIL_MEMORY(error);
    host_progress(to->host, SURVEY_TASK, 1);
    host_free(to->host, values);
    TRY(status);

    say(to, "unit: %s", file->unit);
    say(to, "height: value * %.10g + %.10g m", source->scale, source->offset);
    if (found.low <= found.high) {
        /* The scale may be negative. */
        double first = found.low * source->scale;
        double second = found.high * source->scale;
        say(to, "range: %.10g to %.10g m", lesser(first, second) + source->offset,
            greater(first, second) + source->offset);
    }
    say(to, "voids: %llu", found.voids);
    return TRL_OK;
}

static trl_status describe_raster(const report *to, const trl_scene_desc *scene, trl_error *error) {
    trl_raster_desc desc = {.struct_size = sizeof desc,
                            .host = to->host,
                            .file = scene->name,
                            .body = scene->body,
                            .allow_network = scene->allow_network};
    raster *file;
    TRY(raster_open_as_found(&desc, &file, error));
    const trl_source *source = &file->source;
    bool is_imagery = file->use == TRL_USE_IMAGERY;
    say(to, "%s: %s, %s", scene->name, is_imagery ? "imagery" : "elevation", file->format);
    say(to, "size: %u x %u cells of %s", source->width, source->height,
        gdal.GDALGetDataTypeName(file->type));
    say(to, "coordinate system: %s", file->system_name);
    say_body(to, &file->body);
    say(to, "centre: %.9g, %.9g", source->centre[0], source->centre[1]);
    say(to, "cell size: %.6g m", source->cell_size);
    trl_status status = is_imagery ? TRL_OK : say_heights(to, file, error);
    source->release(source->user);
    return status;
}

static void say_json(const report *to, const char *key, const json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(JSON_DIGITS));
    say(to, "%s: %s", key, text ? text : "");
    free(text);
}

/* A list gets a line for each item, but edits can be very many, so they are only counted. */
static void say_key(const report *to, const char *key, const json_t *value) {
    if (strcmp(key, "edits") == 0) {
        say(to, "edits: %zu", json_array_size(value));
    } else if (json_is_array(value)) {
        for (size_t k = 0; k < json_array_size(value); k++)
            say_json(to, key, json_array_get(value, k));
    } else {
        say_json(to, key, value);
    }
}

static trl_status describe_scene(const report *to, const trl_scene_desc *desc, trl_error *error) {
    trl_scene *scene;
    json_t *root;
    TRY(scene_open(desc, &scene, &root, error));
    say(to, "%s: scene, version %d", desc->name, SCENE_VERSION);
    say_body(to, trl_world_body(scene->world));
    for (void *item = json_object_iter(root); item; item = json_object_iter_next(root, item)) {
        const char *key = json_object_iter_key(item);
        bool said_already = is_word_of("version radius polar_radius", key, strlen(key));
        if (!said_already)
            say_key(to, key, json_object_iter_value(item));
    }
    for (size_t k = 0; trl_scene_credit(scene, k); k++)
        say(to, "credit: %s", trl_scene_credit(scene, k));
    json_decref(root);
    trl_scene_close(scene);
    return TRL_OK;
}

static void say_lines(const report *to, const char *text) {
    while (*text) {
        size_t size = strcspn(text, "\n");
        say(to, "%.*s", (int)size, text);
        text += size;
        if (*text)
            text++;
    }
}

trl_status trl_describe(const trl_scene_desc *given, void (*line)(void *user, const char *text),
                        void *user, trl_error *error) {
    trl_scene_desc desc;
    trl_host host;
    TRY(DESC_READ(trl_scene_desc, &desc, given, error));
    TRY(DESC_READ(trl_host, &host, desc.host, error));
    if (desc.text || desc.elevation_count || desc.imagery_count)
        return FAIL(error, TRL_ERROR_ARGUMENT, "only a name can be described, not text or sources");
    report to = {line, user, &host};
    if (desc.file_count)
        return describe_list(&to, &desc, error);
    if (!desc.name)
        desc.name = DEFAULT_SCENE;

    const char *preset = preset_text(desc.name);
    if (preset) {
        say_lines(&to, preset);
        return TRL_OK;
    }
    if (has_ending(desc.name, MODEL_ENDINGS))
        return describe_model(&to, desc.name, error);
    if (is_scene_file(desc.name))
        return describe_scene(&to, &desc, error);
    if (names_tiles(desc.name))
        return describe_tiles(&to, &desc, error);
    if (holds_vectors(desc.name))
        return describe_vectors(&to, &desc, error);
    return describe_raster(&to, &desc, error);
}
