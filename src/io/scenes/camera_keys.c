/* A scene's own camera. */
#include "base/maths.h"
#include "io/scenes/scene.h"

#define USUAL_PITCH (-10)
#define MAX_CAMERA_NUMBER 1e8
#define LEAST_LOOK_DISTANCE 1e-6 /* metres */

/* A list of two or three numbers. `least` says how many it needs. */
static trl_status read_numbers(const char *key, json_t *list, size_t least, double numbers[3],
                               trl_error *error) {
    for (int k = 0; k < 3; k++)
        numbers[k] = NAN;
    if (list && (json_array_size(list) < least || json_array_size(list) > 3))
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" must be %s numbers", key,
                    least == 3 ? "three" : "two or three");
    TRY(read_number_list(list, key, numbers, error));
    if (fabs(numbers[0]) > MAX_CAMERA_NUMBER || fabs(numbers[1]) > MAX_CAMERA_NUMBER)
        return FAIL(error, TRL_ERROR_FORMAT, "\"%s\" is out of range", key);
    return TRL_OK;
}

trl_status scene_read_camera(trl_scene *scene, json_t *camera, trl_error *error) {
    json_t *at = NULL;
    json_t *above = NULL;
    json_t *look = NULL;
    json_t *look_at = NULL;
    const field fields[] = {
        OPTIONAL("at", LIST, &at),
        OPTIONAL("above", LIST, &above),
        OPTIONAL("look", LIST, &look),
        OPTIONAL("look_at", LIST, &look_at),
    };
    if (camera)
        TRY(read_fields(camera, fields, COUNT_OF(fields), error));
    if (at && above)
        return FAIL(error, TRL_ERROR_FORMAT, "give \"at\" or \"above\", not both");
    if (look && look_at)
        return FAIL(error, TRL_ERROR_FORMAT, "give \"look\" or \"look_at\", not both");
    stated_camera *c = &scene->camera;
    TRY(read_numbers("at", at, 3, c->at, error));
    TRY(read_numbers("above", above, 3, c->above, error));
    TRY(read_numbers("look", look, 2, c->look, error));
    TRY(read_numbers("look_at", look_at, 2, c->look_at, error));
    const double latitudes[] = {c->at[0], c->above[0], c->look_at[0]};
    for (size_t k = 0; k < COUNT_OF(latitudes); k++)
        if (trl_world_body(scene->world)->radius > 0 && fabs(latitudes[k]) > 90)
            return FAIL(error, TRL_ERROR_FORMAT, "latitude %g is not from -90 to 90", latitudes[k]);
    return TRL_OK;
}

/* With a height of NaN, the place is on the ground or the water. */
static trl_status face_place(trl_camera *camera, const trl_world *world, const double place[3],
                             trl_error *error) {
    const trl_body *body = trl_world_body(world);
    double surface;
    TRY(trl_world_surface_heights(world, 1, (const double(*)[2])place, &surface, error));
    double target[3];
    trl_position_from_place(body, place, isnan(place[2]) ? surface : place[2], target);
    if (!(distance(vector_of(target), vector_of(camera->position)) > LEAST_LOOK_DISTANCE))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the camera is at the place that it is to look at");
    trl_camera_look_at(camera, body, target);
    return TRL_OK;
}

trl_status scene_apply_camera(const trl_scene *scene, trl_camera *camera, trl_error *error) {
    const stated_camera *c = &scene->camera;
    const trl_body *body = trl_world_body(scene->world);
    const double *stated = isnan(c->at[0]) ? c->above : c->at;
    double place[3] = {stated[0], stated[1], stated[2]};
    if (!isnan(c->above[0])) {
        double surface;
        TRY(trl_world_surface_heights(scene->world, 1, (const double(*)[2])place, &surface, error));
        place[2] += surface;
    }
    if (isnan(stated[0]))
        place[2] = trl_place_from_position(body, camera->position, place);
    if (!isnan(c->look[0]))
        trl_camera_place(camera, body, place, place[2], c->look[0], c->look[1],
                         isnan(c->look[2]) ? 0 : c->look[2]);
    else if (!isnan(stated[0]))
        trl_camera_place(camera, body, place, place[2], 0, USUAL_PITCH, 0);
    if (isnan(c->look_at[0]))
        return TRL_OK;
    return face_place(camera, scene->world, c->look_at, error);
}

const double *scene_focus(const trl_scene *scene) {
    const stated_camera *c = &scene->camera;
    if (!isnan(c->at[0]) || !isnan(c->above[0]))
        return isnan(c->at[0]) ? c->above : c->at;
    return scene->subject.known ? scene->subject.at : NULL;
}
