#include "common/camera.h"

#include "base/host.h"
#include "base/maths.h"
#include "common/command.h"
#include "common/lens.h"
#include "common/places.h"

#define LEAST_LOOK_DISTANCE 1e-6 /* metres */

#define MIN_QUATERNION_LENGTH_SQUARED 1e-12
/* The renderer takes a camera that is nearer than this to the origin. */
#define MAX_DISTANCE_METRES 1e12

/* With no --look, the camera aims this far below the horizon. */
#define BELOW_HORIZON_DEGREES 10
/* Once the horizon dips by more than this, it aims at the globe's centre instead. */
#define GLOBE_DIP_DEGREES 45

static const double *pose_rotation(const command_options *options) {
    return &options->pose[3];
}

static trl_status check_pose_flags(const command_options *options, trl_error *error) {
    bool has_pose = is_given(options->pose[0]);
    int positions = is_given(options->at[0]) + is_given(options->above[0]) + has_pose;
    if (positions > 1)
        return FAIL_USAGE(error, "give only one of --at, --above and --pose");
    const given_flag poses[] = {
        {"--at", is_given(options->at[0])},
        {"--above", is_given(options->above[0])},
        {"--pose", has_pose},
        {"--look", is_given(options->look[0])},
        {"--look-at", is_given(options->look_at[0])},
    };
    if (is_given(options->look[0]) && is_given(options->look_at[0]))
        return FAIL_USAGE(error, "give --look or --look-at, not both");
    const char *pose = first_given(poses, COUNT_OF(poses));
    if (pose && is_ortho(options))
        return FAIL_USAGE(error, "--ortho places the camera itself, so it takes no %s", pose);
    double height = given_or(options->at[2], options->above[2]);
    if (fabs(height) >= MAX_DISTANCE_METRES ||
        length(vector_of(options->pose)) >= MAX_DISTANCE_METRES)
        return FAIL_USAGE(error, "%s: the camera must be within %g m", pose, MAX_DISTANCE_METRES);
    if (!has_pose)
        return TRL_OK;
    if (is_given(options->look[0]) || is_given(options->look_at[0]))
        return FAIL_USAGE(error, "--pose has a rotation of its own, so it takes no --look%s",
                          is_given(options->look[0]) ? "" : "-at");
    const double *q = pose_rotation(options);
    if (square(q[0]) + square(q[1]) + square(q[2]) + square(q[3]) < MIN_QUATERNION_LENGTH_SQUARED)
        return FAIL_USAGE(error, "--pose: the quaternion is zero");
    return TRL_OK;
}

static trl_status check_quality_flags(const command_options *options, trl_error *error) {
    bool is_exact = given_as(options->quality, "exact");
    if (is_given(options->paths) && !is_exact)
        return FAIL_USAGE(error, "--paths needs --quality exact");
    if (is_exact && options->no_shadows)
        return FAIL_USAGE(error, "--quality exact traces shadows, so it takes no --no-shadows");
    if (is_exact && given_as(options->instancing, "cluster"))
        return FAIL_USAGE(error, "--quality exact needs --instancing gpu");
    return TRL_OK;
}

trl_status check_camera_flags(const command_options *options, trl_error *error) {
    TRY(check_pose_flags(options, error));
    if (fabs(options->sun[1]) > 90)
        return FAIL_USAGE(error, "--sun: the elevation must be from -90 to 90");
    TRY(check_quality_flags(options, error));
    double date;
    trl_error cause;
    if (options->time && trl_date_from_text(options->time, &date, &cause) != TRL_OK)
        return FAIL_USAGE(error, "--time: %s", cause.message);
    return check_lens_flags(options, error);
}

/* The place and height of --at or --above, or NULL. */
static const double *given_place(const command_options *options) {
    if (is_given(options->at[0]))
        return options->at;
    if (is_given(options->above[0]))
        return options->above;
    return NULL;
}

static double default_pitch(const trl_body *body, double height) {
    double horizon_dip = 0;
    if (is_globe(body))
        horizon_dip = acos(body->radius / (body->radius + fmax(0, height))) / DEGREE;
    if (horizon_dip > GLOBE_DIP_DEGREES)
        return -90;
    return -horizon_dip - BELOW_HORIZON_DEGREES;
}

/* `height` is over the ground or the water for --above, and else over the body. */
static trl_status look_from(const command_options *options, const trl_world *world,
                            const double at[2], double height, trl_camera *camera,
                            trl_error *error) {
    const trl_body *body = trl_world_body(world);
    double ground = 0;
    if (is_given(options->above[0]))
        TRY(surface_height(world, at, &ground, error));

    double heading = given_or(options->look[0], 0);
    double pitch = given_or(options->look[1], options->panorama ? 0 : default_pitch(body, height));
    double roll = given_or(options->look[2], 0);
    trl_camera_place(camera, body, at, ground + height, heading, pitch, roll);
    return TRL_OK;
}

trl_status place_overhead(const command_options *options, const trl_scene *scene,
                          trl_camera *camera, trl_error *error) {
    double below[2];
    trl_place_from_position(trl_world_body(trl_scene_world(scene)), camera->position, below);
    const double *at = ortho_place(options) ? ortho_place(options) : below;
    return trl_scene_place_overhead(scene, at, ortho_width(options), camera, error);
}

static trl_status turn_to_look_at(const command_options *options, const trl_world *world,
                                  trl_camera *camera, trl_error *error) {
    const double *place = options->look_at;
    if (!is_given(place[0]))
        return TRL_OK;
    const trl_body *body = trl_world_body(world);
    double surface;
    TRY(trl_world_surface_heights(world, 1, (const double(*)[2])place, &surface, error));
    double target[3];
    trl_position_from_place(body, place, given_or(place[2], surface), target);
    if (!(distance(vector_of(target), vector_of(camera->position)) > LEAST_LOOK_DISTANCE))
        return FAIL(error, TRL_ERROR_ARGUMENT, "the camera is at the place that it is to look at");
    trl_camera_look_at(camera, body, target);
    return TRL_OK;
}

static trl_status set_pose(const command_options *options, const trl_scene *scene,
                           trl_camera *camera, trl_error *error) {
    if (ortho_place(options))
        return place_overhead(options, scene, camera, error);
    if (is_given(options->pose[0])) {
        memcpy(camera->position, options->pose, sizeof camera->position);
        memcpy(camera->rotation, pose_rotation(options), sizeof camera->rotation);
        return TRL_OK;
    }

    const trl_world *world = trl_scene_world(scene);
    const double *place = given_place(options);
    if (place)
        return look_from(options, world, place, place[2], camera, error);

    trl_lens lens = lens_from(options);
    TRY(trl_scene_place_camera_with_lens(scene, &lens, camera, error));
    if (!is_given(options->look[0]))
        return TRL_OK;
    double at[2];
    double height = trl_place_from_position(trl_world_body(world), camera->position, at);
    return look_from(options, world, at, height, camera, error);
}

trl_status place_camera(const command_options *options, const trl_scene *scene, trl_camera *camera,
                        trl_error *error) {
    TRY(set_pose(options, scene, camera, error));
    return turn_to_look_at(options, trl_scene_world(scene), camera, error);
}

void aim_sun(const command_options *options, const trl_body *body, trl_frame *frame) {
    if (!is_given(options->sun[0]))
        return;
    double below_camera[2];
    trl_place_from_position(body, frame->camera.position, below_camera);
    /* At a pole, north depends on the longitude that was given. */
    const double *place = is_ortho(options) ? ortho_place(options) : given_place(options);
    trl_direction_from_angles(body, place ? place : below_camera, options->sun[0], options->sun[1],
                              frame->sun);
}

void fix_sun(const command_options *options, const trl_body *body, trl_frame *frame) {
    trl_default_sun(body, &frame->camera, frame->sun);
    aim_sun(options, body, frame);
}

trl_status follow_time(const command_options *options, const trl_scene *scene, double date,
                       trl_frame *frame, trl_error *error) {
    if (isnan(date))
        return TRL_OK;
    vector sun = vector_of(frame->sun);
    TRY(trl_scene_sky_at(scene, date, frame, error));
    if (is_given(options->sun[0]))
        vector_store(sun, frame->sun);
    return TRL_OK;
}
