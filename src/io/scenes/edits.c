/* A scene's edits, such as {"flatten": {"at": [46.5, 8], "radius": 20}}. */
#include "io/common/colour_text.h"
#include "io/scenes/scene.h"

#include <math.h>

/* An edit's keys. Some go straight into the desc, whose height is NaN if absent. */
typedef struct edit_keys {
    trl_edit_desc desc;
    double at[2]; /* NaN if absent */
    double width;
    const char *colour;
    json_t *polygon, *path, *heights;
} edit_keys;

/* clang-format off */
#define SHAPE_FIELDS(keys) \
    OPTIONAL("at", PAIR, (keys)->at), \
    OPTIONAL("polygon", LIST, &(keys)->polygon), \
    OPTIONAL("path", LIST, &(keys)->path), \
    OPTIONAL("radius", NUMBER, &(keys)->desc.radius), \
    OPTIONAL("width", NUMBER, &(keys)->width)
/* clang-format on */

static bool exactly_one(bool first, bool second, bool third) {
    return first + second + third == 1;
}

static bool has_height(const edit_keys *keys) {
    return !isnan(keys->desc.height) || keys->heights;
}

static trl_status read_keys(json_t *object, edit_keys *keys, trl_error *error) {
    if (keys->desc.action == TRL_EDIT_HOLE) {
        const field fields[] = {SHAPE_FIELDS(keys)};
        return read_fields(object, fields, COUNT_OF(fields), error);
    }
    if (keys->desc.action == TRL_EDIT_PAINT) {
        const field fields[] = {
            SHAPE_FIELDS(keys),
            REQUIRED("colour", TEXT, &keys->colour),
            OPTIONAL("keep_scatter", FLAG, &keys->desc.keep_scatter),
        };
        return read_fields(object, fields, COUNT_OF(fields), error);
    }
    keys->desc.height = NAN;
    const field fields[] = {
        SHAPE_FIELDS(keys),
        OPTIONAL("colour", TEXT, &keys->colour),
        OPTIONAL("keep_scatter", FLAG, &keys->desc.keep_scatter),
        OPTIONAL("height", NUMBER, &keys->desc.height),
        OPTIONAL("heights", LIST, &keys->heights),
        OPTIONAL("blend", NUMBER, &keys->desc.blend),
    };
    return read_fields(object, fields, COUNT_OF(fields), error);
}

static trl_status check_keys(const edit_keys *keys, trl_error *error) {
    if (!exactly_one(!isnan(keys->at[0]), keys->polygon != NULL, keys->path != NULL))
        return FAIL(error, TRL_ERROR_FORMAT, "give one of \"at\", \"polygon\" and \"path\"");
    if (keys->width != 0 && keys->desc.radius != 0)
        return FAIL(error, TRL_ERROR_FORMAT, "give \"radius\" or \"width\", not both");
    if (keys->desc.action == TRL_EDIT_RAISE && !has_height(keys))
        return FAIL(error, TRL_ERROR_FORMAT, "\"height\" is missing");
    return TRL_OK;
}

static trl_edit_shape shape_of(const edit_keys *keys) {
    if (keys->polygon)
        return TRL_EDIT_POLYGON;
    return keys->path ? TRL_EDIT_PATH : TRL_EDIT_CIRCLE;
}

/* The list of points, or NULL for a circle; and its key. */
static json_t *outline_of(const edit_keys *keys) {
    return keys->polygon ? keys->polygon : keys->path;
}

static const char *outline_key(const edit_keys *keys) {
    return keys->polygon ? "polygon" : "path";
}

static trl_status read_points(const edit_keys *keys, double (*points)[2], trl_error *error) {
    json_t *outline = outline_of(keys);
    if (!outline) {
        points[0][0] = keys->at[0];
        points[0][1] = keys->at[1];
    }
    for (size_t k = 0; k < json_array_size(outline); k++) {
        field point = REQUIRED("a point", PAIR, points[k]);
        trl_status status = read_field(json_array_get(outline, k), point, error);
        TRY(under_item(status, outline_key(keys), k, error));
    }
    return TRL_OK;
}

static trl_status read_heights(edit_keys *keys, double *heights, trl_error *error) {
    if (json_array_size(keys->heights) != json_array_size(outline_of(keys)))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"heights\" needs one number for each point of the path");
    keys->desc.heights = heights;
    return read_number_list(keys->heights, "heights", heights, error);
}

/* With no height, a pad takes the ground's mean at its points, and a road the ground at each. */
static trl_status follow_ground(const trl_world *world, trl_edit_desc *desc, double *heights,
                                trl_error *error) {
    TRY(trl_world_heights(world, desc->point_count, desc->points, heights, error));
    desc->height = 0;
    for (size_t k = 0; k < desc->point_count; k++)
        desc->height += heights[k] / (double)desc->point_count;
    if (desc->shape == TRL_EDIT_PATH)
        desc->heights = heights;
    return TRL_OK;
}

trl_status scene_add_edit(const trl_scene *scene, trl_edit_desc desc, trl_error *error) {
    if (!isnan(desc.height) || desc.heights)
        return trl_world_add_edit(scene->world, &desc, NULL, error);
    double *heights = NEW(&scene->host, double, desc.point_count);
    trl_status status =
        heights ? follow_ground(scene->world, &desc, heights, error) : FAIL_MEMORY(error);
    if (status == TRL_OK)
        status = trl_world_add_edit(scene->world, &desc, NULL, error);
    host_free(&scene->host, heights);
    return status;
}

/* `points` and `heights` are room for one of each for every point. */
static trl_status add_with_room(const trl_scene *scene, edit_keys *keys, double (*points)[2],
                                double *heights, trl_error *error) {
    TRY(read_points(keys, points, error));
    keys->desc.points = (const double(*)[2])points;
    if (keys->heights)
        TRY(read_heights(keys, heights, error));
    return scene_add_edit(scene, keys->desc, error);
}

static trl_status add_edit(const trl_scene *scene, json_t *object, trl_edit_action action,
                           trl_error *error) {
    edit_keys keys = {.desc = {.struct_size = sizeof keys.desc, .action = action},
                      .at = {NAN, NAN}};
    TRY(read_keys(object, &keys, error));
    TRY(check_keys(&keys, error));
    if (keys.colour)
        TRY(read_colour(keys.colour, keys.desc.colour, error));
    size_t count = outline_of(&keys) ? json_array_size(outline_of(&keys)) : 1;
    TRY(check_length(outline_key(&keys), count, TRL_MAX_EDIT_POINTS, error));
    keys.desc.shape = shape_of(&keys);
    keys.desc.radius += keys.width / 2;
    keys.desc.point_count = count;

    double(*points)[2] = host_new(&scene->host, count, sizeof *points);
    double *heights = NEW(&scene->host, double, count);
    trl_status status = points && heights ? add_with_room(scene, &keys, points, heights, error)
                                          : FAIL_MEMORY(error);
    host_free(&scene->host, points);
    host_free(&scene->host, heights);
    return status;
}

static trl_status add_entry(const trl_scene *scene, json_t *entry, trl_error *error) {
    json_t *actions[TRL_EDIT_PAINT + 1] = {0};
    const field fields[] = {
        OPTIONAL("flatten", OBJECT, &actions[TRL_EDIT_FLATTEN]),
        OPTIONAL("raise", OBJECT, &actions[TRL_EDIT_RAISE]),
        OPTIONAL("hole", OBJECT, &actions[TRL_EDIT_HOLE]),
        OPTIONAL("paint", OBJECT, &actions[TRL_EDIT_PAINT]),
    };
    TRY(read_fields(entry, fields, COUNT_OF(fields), error));
    size_t count = 0;
    size_t given = 0;
    for (size_t k = 0; k < COUNT_OF(actions); k++) {
        count += actions[k] != NULL;
        given = actions[k] ? k : given;
    }
    if (count != 1)
        return FAIL(error, TRL_ERROR_FORMAT,
                    "give one of \"flatten\", \"raise\", \"hole\" and \"paint\"");
    return under_name(add_edit(scene, actions[given], (trl_edit_action)given, error),
                      fields[given].key, error);
}

trl_status scene_add_edits(const trl_scene *scene, json_t *edits, trl_error *error) {
    for (size_t k = 0; k < json_array_size(edits); k++)
        TRY(under_item(add_entry(scene, json_array_get(edits, k), error), "edits", k, error));
    return TRL_OK;
}
