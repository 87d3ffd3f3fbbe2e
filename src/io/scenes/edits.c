/* A scene's edits. */
#include "io/scenes/scene.h"

#include <math.h>

typedef struct outline {
    double (*points)[2];
    double *heights;
} outline;

static trl_status read_outline(json_t *list, const char *key, json_t *heights, const outline *to,
                               trl_error *error) {
    for (size_t k = 0; k < json_array_size(list); k++)
        TRY(under_item(read_field(json_array_get(list, k),
                                  &(field)REQUIRED("a point", PAIR, to->points[k]), error),
                       key, k, error));
    if (heights && json_array_size(heights) != json_array_size(list))
        return FAIL(error, TRL_ERROR_FORMAT,
                    "\"heights\" needs one number for each point of the path");
    for (size_t k = 0; k < json_array_size(heights); k++)
        TRY(read_field(json_array_get(heights, k),
                       &(field)REQUIRED("heights", NUMBER, &to->heights[k]), error));
    return TRL_OK;
}

/* With no height, a pad takes the ground's mean at its points, and a road the ground at each. */
static trl_status follow_ground(const trl_scene *scene, trl_edit_desc *d, double *heights,
                                trl_error *error) {
    TRY(trl_world_heights(scene->world, d->point_count, d->points, heights, error));
    d->height = 0;
    for (size_t k = 0; k < d->point_count; k++)
        d->height += heights[k] / (double)d->point_count;
    d->heights = d->shape == TRL_EDIT_PATH ? heights : NULL;
    return TRL_OK;
}

static trl_status add_edit(trl_scene *scene, json_t *object, trl_edit_action action,
                           trl_error *error) {
    trl_edit_desc d = {
        .struct_size = sizeof d, .action = action, .height = action == TRL_EDIT_HOLE ? 0 : NAN};
    double at[2] = {NAN, NAN}, width = 0;
    json_t *polygon = NULL, *path = NULL, *heights = NULL;
#define SHAPE_FIELDS                                                                               \
    OPTIONAL("at", PAIR, at), OPTIONAL("polygon", LIST, &polygon), OPTIONAL("path", LIST, &path),  \
        OPTIONAL("radius", NUMBER, &d.radius), OPTIONAL("width", NUMBER, &width)
    if (action == TRL_EDIT_HOLE)
        TRY(READ_FIELDS(object, error, SHAPE_FIELDS));
    else
        TRY(READ_FIELDS(object, error, SHAPE_FIELDS, OPTIONAL("height", NUMBER, &d.height),
                        OPTIONAL("heights", LIST, &heights), OPTIONAL("blend", NUMBER, &d.blend)));
    if (!isnan(at[0]) + !!polygon + !!path != 1)
        return FAIL(error, TRL_ERROR_FORMAT, "give one of \"at\", \"polygon\" and \"path\"");
    if (width != 0 && d.radius != 0)
        return FAIL(error, TRL_ERROR_FORMAT, "give \"radius\" or \"width\", not both");
    if (action == TRL_EDIT_RAISE && isnan(d.height) && !heights)
        return FAIL(error, TRL_ERROR_FORMAT, "\"height\" is missing");
    d.radius += width / 2;
    d.shape = polygon ? TRL_EDIT_POLYGON : path ? TRL_EDIT_PATH : TRL_EDIT_CIRCLE;
    json_t *list = polygon ? polygon : path;
    d.point_count = list ? json_array_size(list) : 1;
    TRY(check_length(polygon ? "polygon" : "path", d.point_count, TRL_MAX_EDIT_POINTS, error));
    outline own = {host_new(&scene->host, d.point_count, sizeof(double[2])),
                   NEW(&scene->host, double, d.point_count)};
    trl_status status = own.points && own.heights
                            ? read_outline(list, polygon ? "polygon" : "path", heights, &own, error)
                            : FAIL_MEMORY(error);
    d.points = list ? (const double(*)[2])own.points : (const double(*)[2]) & at;
    d.heights = heights ? own.heights : NULL;
    if (status == TRL_OK && isnan(d.height) && !heights)
        status = follow_ground(scene, &d, own.heights, error);
    if (status == TRL_OK)
        status = trl_world_add_edit(scene->world, &d, NULL, error);
    host_free(&scene->host, own.points), host_free(&scene->host, own.heights);
    return status;
}

trl_status scene_edit(trl_scene *scene, json_t *entry, trl_error *error) {
    static const char *const keys[] = {
        [TRL_EDIT_FLATTEN] = "flatten", [TRL_EDIT_RAISE] = "raise", [TRL_EDIT_HOLE] = "hole"};
    json_t *actions[3] = {0};
    TRY(READ_FIELDS(entry, error, OPTIONAL(keys[0], OBJECT, &actions[0]),
                    OPTIONAL(keys[1], OBJECT, &actions[1]),
                    OPTIONAL(keys[2], OBJECT, &actions[2])));
    if (!!actions[0] + !!actions[1] + !!actions[2] != 1)
        return FAIL(error, TRL_ERROR_FORMAT, "give one of \"flatten\", \"raise\" and \"hole\"");
    trl_edit_action action = actions[0]   ? TRL_EDIT_FLATTEN
                             : actions[1] ? TRL_EDIT_RAISE
                                          : TRL_EDIT_HOLE;
    return under_key(add_edit(scene, actions[action], action, error), keys[action], error);
}
