/* terrella instances: the props around a place, a row each. */
#include "commands/commands.h"

#include "commands/region.h"
#include "commands/rows.h"
#include "common/places.h"
#include "common/setup.h"

#include <inttypes.h>
#include <stdio.h>

/* Headings are printed with three decimals. */
#define STEPS_PER_DEGREE 1000
#define STEPS_PER_TURN (360 * STEPS_PER_DEGREE)

/* Of the model's Y axis. It is rounded before it is wrapped, so that none prints as 360.000. */
static double printed_heading(const trl_body *body, const double at[2],
                              const trl_transform *transform) {
    vector forward = vector_of_floats(transform->axes[1]);
    double steps = round(signed_heading_of(body, at, forward) * STEPS_PER_DEGREE);
    return fmod(steps + STEPS_PER_TURN, STEPS_PER_TURN) / STEPS_PER_DEGREE;
}

/* The length of the Z axis, and negative if the model is mirrored. */
static double signed_scale(const trl_transform *transform) {
    vector x = vector_of_floats(transform->axes[0]);
    vector y = vector_of_floats(transform->axes[1]);
    vector z = vector_of_floats(transform->axes[2]);
    double determinant = dot(x, cross(y, z));
    return copysign(length(z), determinant);
}

/* `user` is the body. Returns false, which ends the listing, once the output cannot be written. */
static bool print_instance(void *user, const trl_instance *instance) {
    const trl_body *body = user;
    const trl_transform *transform = &instance->transform;
    double at[2];
    double height = trl_place_from_position(body, transform->position, at);
    printf("%" PRIu32 ",%" PRIu64 ",", instance->layer, instance->id);
    print_place(body, at);
    int printed = printf(",%.4f,%.3f,%.6g\n", height, printed_heading(body, at, transform),
                         signed_scale(transform));
    return printed > 0;
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_region_flags(options, error));
    trl_scene *scene;
    TRY(open_scene(options, FOR_PROPS, &scene, error));

    const trl_world *world = trl_scene_world(scene);
    trl_body body = *trl_world_body(world);
    printf("layer,id,%s,height,heading,scale\n", place_columns(&body));
    trl_status status =
        trl_world_instances(world, options->near, options->within, print_instance, &body, error);
    trl_scene_close(scene);
    return status;
}

const command_desc instances_command = {
    .name = "instances",
    .arguments = "[SCENE] --near LAT,LON --within M",
    .summary = "List the props around a place",
    .example = "terrella instances island --near 2000,-3000 --within 20",
    .flags = FLAGS_SCENE | FLAGS_NEAR,
    .max_names = 1,
    .run = run,
};
