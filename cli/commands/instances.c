/* terrella instances */
#include "common/cli.h"

#include <inttypes.h>

static double along(const float axis[3], const double direction[3]) {
    return axis[0] * direction[0] + axis[1] * direction[1] + axis[2] * direction[2];
}

static bool print_instance(void *user, const trl_instance *instance) {
    const trl_body *body = user;
    const float(*axes)[3] = instance->transform.axes;
    double at[2], height = trl_place_from_position(body, instance->transform.position, at), east[3],
                  north[3], across[3];
    trl_direction_from_angles(body, at, 90, 0, east);
    trl_direction_from_angles(body, at, 0, 0, north);
    for (int k = 0; k < 3; k++)
        across[k] = (double)axes[1][(k + 1) % 3] * axes[2][(k + 2) % 3] -
                    (double)axes[1][(k + 2) % 3] * axes[2][(k + 1) % 3];
    double heading =
        fmod(round(atan2(along(axes[1], east), along(axes[1], north)) / DEGREE * 1000) + 360000,
             360000) /
        1000;
    double scale = copysign(sqrt(along(axes[2], (double[]){axes[2][0], axes[2][1], axes[2][2]})),
                            along(axes[0], across));
    printf("%" PRIu32 ",%" PRIu64 ",", instance->layer, instance->id);
    print_place(body, at);
    return printf(",%.4f,%.3f,%.6g\n", height, heading, scale) > 0;
}

static trl_status run(const options *o, trl_error *error) {
    TRY(check_near(o, error));
    trl_scene *scene = NULL;
    trl_status status = open_scene(o, FOR_PROPS, &scene, error);
    if (status == TRL_OK) {
        trl_body body = *trl_world_body(trl_scene_world(scene));
        printf("layer,id,%s,height,heading,scale\n", place_columns(&body));
        status = trl_world_instances(trl_scene_world(scene), o->near, o->within, print_instance,
                                     &body, error);
    }
    trl_scene_close(scene);
    return status;
}

const command instances_command = {"instances",
                                   "[SCENE] --near LAT,LON --within M",
                                   "List the props around a place",
                                   "terrella instances island --near 2000,-3000 --within 20",
                                   FLAGS_SCENE | FLAGS_NEAR,
                                   1,
                                   run};
