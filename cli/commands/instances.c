/* terrella instances: the props around a place, a row each. */
#include "commands/commands.h"

#include "commands/region.h"
#include "commands/rows.h"
#include "common/places.h"
#include "common/setup.h"

#include <inttypes.h>
#include <stdio.h>

/* Angles are printed with three decimals. */
#define STEPS_PER_DEGREE 1000
#define STEPS_PER_TURN (360 * STEPS_PER_DEGREE)

/* Less than this, in degrees, is only the rounding of an upright instance's axes. */
#define MIN_TILT 0.01

typedef struct listing {
    trl_body body;
    trl_layer listed_layers; /* they come before those of scatter */
    bool prints_tilt;
} listing;

/* In degrees, as a table of instances takes them. */
typedef struct attitude {
    double heading, pitch, roll;
} attitude;

/* It is rounded before it is wrapped, so that none prints as 360.000. */
static double printed_heading(double heading) {
    double steps = round(heading * STEPS_PER_DEGREE);
    return fmod(steps + STEPS_PER_TURN, STEPS_PER_TURN) / STEPS_PER_DEGREE;
}

/* Adding 0 keeps it from printing as -0.000. */
static double printed_angle(double angle) {
    return round(angle * STEPS_PER_DEGREE) / STEPS_PER_DEGREE + 0.0;
}

/* The roll is measured from the heading as it is printed, so the two agree even where the model's
 * front points straight up, and any heading would do. */
static attitude attitude_of(const trl_body *body, const double at[2],
                            const trl_transform *transform) {
    vector front = vector_of_floats(transform->axes[1]);
    vector top = vector_of_floats(transform->axes[2]);
    double heading = printed_heading(signed_heading_of(body, at, front));
    double pitch = pitch_of(body, at, front);
    double roll = atan2(dot(top, direction_at(body, at, heading + 90, 0)),
                        dot(top, direction_at(body, at, heading, pitch + 90)));
    return (attitude){heading, printed_angle(pitch), printed_angle(roll / DEGREE)};
}

static bool is_tilted(const trl_body *body, const double at[2], const trl_transform *transform) {
    vector top = normalised(vector_of_floats(transform->axes[2]));
    return distance(top, direction_at(body, at, 0, 90)) > MIN_TILT * DEGREE;
}

/* The length of the Z axis, and negative if the model is mirrored. */
static double signed_scale(const trl_transform *transform) {
    vector x = vector_of_floats(transform->axes[0]);
    vector y = vector_of_floats(transform->axes[1]);
    vector z = vector_of_floats(transform->axes[2]);
    double determinant = dot(x, cross(y, z));
    return copysign(length(z), determinant);
}

/* Returns false, which ends the listing, once the output cannot be written. */
static bool print_instance(void *user, const trl_instance *instance) {
    listing *list = user;
    const trl_body *body = &list->body;
    const trl_transform *transform = &instance->transform;
    double at[2];
    double height = trl_place_from_position(body, transform->position, at);
    printf("%" PRIu32 ",%" PRIu64 ",", instance->layer, instance->id);
    print_place(body, at);
    if (list->prints_tilt) {
        attitude turn = attitude_of(body, at, transform);
        return printf(",%.4f,%.3f,%.6g,%.3f,%.3f\n", height, turn.heading, signed_scale(transform),
                      turn.pitch, turn.roll) > 0;
    }
    double heading = signed_heading_of(body, at, vector_of_floats(transform->axes[1]));
    return printf(",%.4f,%.3f,%.6g\n", height, printed_heading(heading), signed_scale(transform)) >
           0;
}

/* Ends at the first listed instance that is tilted, or at the first of scatter. */
static bool look_for_tilt(void *user, const trl_instance *instance) {
    listing *list = user;
    if (instance->layer >= list->listed_layers)
        return false;
    double at[2];
    trl_place_from_position(&list->body, instance->transform.position, at);
    list->prints_tilt = is_tilted(&list->body, at, &instance->transform);
    return !list->prints_tilt;
}

static trl_status list_instances(const command_options *options, trl_world *world,
                                 trl_error *error) {
    listing list = {.body = *trl_world_body(world), .prints_tilt = options->tilt};
    /* Only a listed layer takes instances, even none. */
    while (trl_world_add_instances(world, list.listed_layers, 0, NULL, NULL, NULL) == TRL_OK)
        list.listed_layers++;
    if (list.listed_layers > 0 && !list.prints_tilt)
        TRY(trl_world_instances(world, options->near, options->within, look_for_tilt, &list,
                                error));
    printf("layer,id,%s,height,heading,scale%s\n", place_columns(&list.body),
           list.prints_tilt ? ",pitch,roll" : "");
    return trl_world_instances(world, options->near, options->within, print_instance, &list, error);
}

static trl_status run(const command_options *options, trl_error *error) {
    TRY(check_region_flags(options, error));
    trl_scene *scene;
    TRY(open_scene(options, FOR_PROPS, &scene, error));
    trl_status status = list_instances(options, trl_scene_world(scene), error);
    trl_scene_close(scene);
    return status;
}

const command_desc instances_command = {
    .name = "instances",
    .arguments = "[SCENE] --near LAT,LON --within M [--tilt]",
    .summary = "List the props around a place",
    .example = "terrella instances island --near 2000,-3000 --within 20",
    .flags = FLAGS_SCENE | FLAGS_NEAR | FLAGS_INSTANCES,
    .max_names = MAX_NAMES,
    .run = run,
};
