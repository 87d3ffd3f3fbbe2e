/* The calls that take one thing, for arrays of them. */
#include "glue/glue.h"

#include <string.h>

void trl_py_positions(const trl_body *body, size_t count, const double (*places)[3],
                      double (*positions)[3]) {
    for (size_t k = 0; k < count; k++)
        trl_position_from_place(body, places[k], places[k][2], positions[k]);
}

void trl_py_places(const trl_body *body, size_t count, const double (*positions)[3],
                   double (*places)[3]) {
    for (size_t k = 0; k < count; k++)
        places[k][2] = trl_place_from_position(body, positions[k], places[k]);
}

void trl_py_directions(const trl_body *body, size_t count, const double (*at)[2],
                       const double (*aims)[2], double (*directions)[3]) {
    for (size_t k = 0; k < count; k++)
        trl_direction_from_angles(body, at[k], aims[k][0], aims[k][1], directions[k]);
}

void trl_py_place_cameras(const trl_body *body, size_t count, const double (*places)[3],
                          const double (*angles)[3], trl_py_camera *cameras) {
    for (size_t k = 0; k < count; k++) {
        trl_camera_place(&cameras[k].camera, body, places[k], places[k][2], angles[k][0],
                         angles[k][1], angles[k][2]);
        memcpy(cameras[k].at, places[k], sizeof cameras[k].at);
    }
}

void trl_py_aim_cameras(const trl_body *body, size_t count, const double (*targets)[3],
                        trl_py_camera *cameras) {
    for (size_t k = 0; k < count; k++)
        trl_camera_look_at(&cameras[k].camera, body, targets[k]);
}

void trl_py_camera_angles(const trl_body *body, size_t count, const trl_py_camera *cameras,
                          double (*angles)[3]) {
    for (size_t k = 0; k < count; k++)
        trl_camera_angles(&cameras[k].camera, body, angles[k]);
}

void trl_py_place_models(const trl_body *body, size_t count, const double (*places)[3],
                         const double (*angles)[3], const double *scales,
                         trl_transform *transforms) {
    for (size_t k = 0; k < count; k++)
        transforms[k] = trl_transform_from_angles(body, places[k], places[k][2], angles[k][0],
                                                  angles[k][1], angles[k][2], scales[k]);
}

void trl_py_pose_models(size_t count, const double (*positions)[3], const double (*rotations)[4],
                        const double *scales, trl_transform *transforms) {
    for (size_t k = 0; k < count; k++)
        transforms[k] = trl_transform_from_pose(positions[k], rotations[k], scales[k]);
}

void trl_py_frames(const trl_body *body, size_t count, const trl_py_camera *cameras,
                   const double *sun, size_t sun_size, const trl_frame *common, trl_frame *frames) {
    for (size_t k = 0; k < count; k++) {
        frames[k] = *common;
        frames[k].camera = cameras[k].camera;
        frames[k].lens = cameras[k].lens;
        const double *own = cameras[k].sun;
        if (sun_size == 2)
            trl_direction_from_angles(body, cameras[k].at, sun[0], sun[1], frames[k].sun);
        else if (sun_size == 3)
            memcpy(frames[k].sun, sun, sizeof frames[k].sun);
        else if (own[0] != 0 || own[1] != 0 || own[2] != 0)
            memcpy(frames[k].sun, own, sizeof frames[k].sun);
    }
}

/* It counts on past its capacity. */
typedef struct item_list {
    void *items;
    size_t capacity, count;
} item_list;

static bool list_item(item_list *list, const void *item, size_t size) {
    if (list->count < list->capacity)
        memcpy((char *)list->items + list->count * size, item, size);
    list->count++;
    return true;
}

static bool list_instance(void *user, const trl_instance *instance) {
    return list_item(user, instance, sizeof *instance);
}

trl_status trl_py_instances(const trl_world *world, const double at[2], double within,
                            trl_instance *instances, size_t capacity, size_t *count,
                            trl_error *error) {
    item_list list = {instances, capacity, 0};
    trl_status status = trl_world_instances(world, at, within, list_instance, &list, error);
    *count = list.count;
    return status;
}

static bool list_crater(void *user, const trl_crater *crater) {
    return list_item(user, crater, sizeof *crater);
}

trl_status trl_py_craters(const trl_world *world, const double at[2], double within, double larger,
                          trl_crater *craters, size_t capacity, size_t *count, trl_error *error) {
    item_list list = {craters, capacity, 0};
    trl_status status = trl_world_craters(world, at, within, larger, list_crater, &list, error);
    *count = list.count;
    return status;
}
