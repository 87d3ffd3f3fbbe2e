/* Finding a good view of a scene. Distances are in metres, and angles in degrees. */
#include "io/common/places.h"
#include "io/scenes/scene.h"

/* Looking at a place. The range that would just fit a reach across the picture's width, or up its
 * height, is multiplied by these: ground seen at a slant needs less of the height. */
#define RANGE_FOR_WIDTH 1.9
#define RANGE_FOR_HEIGHT 0.9
/* These ranges are in reaches. Outside the usual ones, the camera looks ever more steeply down.
 * From nearer, it would have half of its subject behind it. From farther, a shallow view is all
 * haze, and is lit by a sun that was chosen for another part of the globe. */
#define SHORTEST_RANGE 0.1
#define SHORT_RANGE 0.45
#define LONG_RANGE 4
#define VERY_LONG_RANGE 40
#define STEEP_PITCH 70
#define MIN_CLEARANCE 0.08      /* over the ground below the camera, as a fraction of the range */
#define CLEAR_OF_ALL_GROUND 1e6 /* a height */

/* A raster or a prop is seen from above, and a landscape from low down. */
#define SUBJECT_MARGIN 1.2
#define SUBJECT_PITCH 32
#define OUTLINE_PITCH 38
#define LANDSCAPE_PITCH 13
#define MOUNTAINS_REACH 4500
#define ISLAND_REACH 4600
#define ISLAND_CENTRE_Y (-1800)

/* A subject is seen from orbit if its reach is over a third of the radius, and is taken to cover
 * the globe if that is over 1.8 radii. */
#define RADII_PER_LOCAL_REACH 3
#define GLOBAL_REACH_IN_RADII 1.8
#define GLOBE_MARGIN 1.08
#define CURVED_GLOBE_HALF_VIEW 60 /* at most, through a fisheye or in a panorama */
#define LEAST_GLOBE_SHARE 0.6     /* of the shorter side */
#define GLOBE_VIEW_LATITUDE 22
#define GLOBE_VIEW_LONGITUDE 25

/* The search for a valley. Its candidates wind round a band of middle latitudes, each a golden
 * angle from the last. On flat ground that band is unrolled around the origin. */
#define CANDIDATES 1500
#define BAND_SOUTH 32
#define BAND_MIDDLE 39
#define BAND_WIDTH 14.0
#define GOLDEN_ANGLE 137.50776405
#define FLAT_METRES_PER_LATITUDE 5e5
#define FLAT_METRES_PER_LONGITUDE 2e4

/* Each is judged by probes that zigzag across the ground to its north, and by its own height. */
#define PROBES 7
#define PROBE_SPACING 2000
#define PROBE_DISTANCE 7000
#define PROBE_ZIGZAG 5000
#define BEST_VALLEY_HEIGHT 1500
#define VALLEY_HEIGHT_WEIGHT 0.5

static void aim_camera(const trl_body *body, const double at[2], double height, vector point,
                       trl_camera *camera) {
    double angles[2];
    angles_of(body, at, subtract(point, position_at(body, at, height)), angles);
    trl_camera_place(camera, body, at, height, angles[0], angles[1], 0);
}

/* What a default camera shows: `reach` metres around a place, or else the globe from above it. */
typedef struct target {
    double at[2];
    double reach, pitch;
    bool from_orbit;
} target;

/* Whether its focal length is in pixels a radian all across the picture. */
static bool is_angular(trl_lens_kind kind) {
    return kind == TRL_LENS_FISHEYE || kind == TRL_LENS_PANORAMA;
}

/* In reaches. A fisheye and a panorama do not shrink the middle of a wide view. */
static double range_for(trl_lens_kind kind, const trl_camera *camera) {
    double fitting = greater(camera->fx / camera->width * RANGE_FOR_WIDTH,
                             camera->fy / camera->height * RANGE_FOR_HEIGHT);
    return greater(fitting, is_angular(kind) ? SHORT_RANGE : SHORTEST_RANGE);
}

static double pitch_from(double reaches, double usual_pitch) {
    double nearness = 1 - smoothstep(SHORTEST_RANGE, SHORT_RANGE, reaches);
    double farness = smoothstep(log(LONG_RANGE), log(VERY_LONG_RANGE), log(reaches));
    return mix(usual_pitch, STEEP_PITCH, greater(nearness, farness));
}

/* Looks north and down, from far enough to show the target. */
static trl_status look_at(const trl_world *world, const target *t, trl_lens_kind kind,
                          trl_camera *camera, trl_error *error) {
    const trl_body *body = trl_world_body(world);
    double reaches = range_for(kind, camera);
    double range = t->reach * reaches;
    double pitch = pitch_from(reaches, t->pitch);
    double target_height;
    TRY(trl_world_surface_heights(world, 1, &t->at, &target_height, error));
    vector point = position_at(body, t->at, target_height);

    double eye[2];
    double height;
    if (reaches > LONG_RANGE) {
        /* In a straight line, since the body may curve far away below it. */
        double position[3];
        vector_store(add_scaled(point, direction_at(body, t->at, 180, pitch), range), position);
        height = trl_place_from_position(body, position, eye);
    } else {
        place_beside(body, t->at, 0, -range * cos(pitch * DEGREE), eye);
        height = target_height + range * sin(pitch * DEGREE);
    }
    if (height < CLEAR_OF_ALL_GROUND) {
        double below_eye;
        TRY(trl_world_surface_heights(world, 1, (const double(*)[2])eye, &below_eye, error));
        height = greater(height, below_eye + range * MIN_CLEARANCE);
    }
    aim_camera(body, eye, height, point, camera);
    return TRL_OK;
}

static void candidate_place(const trl_body *body, int index, double at[2]) {
    at[0] = BAND_SOUTH + BAND_WIDTH * index / CANDIDATES;
    at[1] = fmod(index * GOLDEN_ANGLE, 360) - 180;
    if (body->radius == 0) {
        at[0] = (at[0] - BAND_MIDDLE) * FLAT_METRES_PER_LATITUDE;
        at[1] *= FLAT_METRES_PER_LONGITUDE;
    }
}

/* The mean rise of the ground to its north, less a penalty if it is itself too high or too low. */
static trl_status score_valley(const trl_world *world, const double at[2], double scale,
                               double *score, trl_error *error) {
    double places[1 + PROBES][2] = {{at[0], at[1]}};
    const int middle_probe = (1 + PROBES) / 2;
    for (int k = 1; k <= PROBES; k++) {
        double east = (k - middle_probe) * PROBE_SPACING * scale;
        double north = (PROBE_DISTANCE + k % 2 * PROBE_ZIGZAG) * scale;
        place_beside(trl_world_body(world), at, east, north, places[k]);
    }
    double heights[1 + PROBES];
    TRY(trl_world_heights(world, 1 + PROBES, (const double(*)[2])places, heights, error));
    *score = 0;
    for (int k = 1; k <= PROBES; k++)
        *score += (heights[k] - heights[0]) / PROBES;
    *score -= fabs(heights[0] - BEST_VALLEY_HEIGHT * scale) * VALLEY_HEIGHT_WEIGHT;
    return TRL_OK;
}

static trl_status find_mountains(const trl_world *world, target *t, trl_error *error) {
    const trl_body *body = trl_world_body(world);
    /* A small globe has small mountains. */
    double scale = body->radius > 0 ? lesser(1, body->radius / TRL_EARTH_RADIUS) : 1;
    *t = (target){.reach = MOUNTAINS_REACH * scale, .pitch = LANDSCAPE_PITCH};
    double best_score = -INFINITY;
    for (int k = 0; k < CANDIDATES; k++) {
        double at[2], score;
        candidate_place(body, k, at);
        TRY(score_valley(world, at, scale, &score, error));
        if (score > best_score) {
            best_score = score;
            t->at[0] = at[0];
            t->at[1] = at[1];
        }
    }
    return TRL_OK;
}

static trl_status choose_target(const trl_scene *scene, target *t, trl_error *error) {
    const trl_body *body = trl_world_body(scene->world);
    const scene_subject *subject = &scene->subject;
    bool needs_orbit = body->radius > 0 && subject->reach > body->radius / RADII_PER_LOCAL_REACH;
    if (!subject->known && (scene->relief == TRL_RELIEF_EARTHLIKE || scene->has_rivers))
        return find_mountains(scene->world, t, error);
    if (subject->known && !needs_orbit)
        *t = (target){.at = {subject->at[0], subject->at[1]},
                      .reach = subject->reach * SUBJECT_MARGIN,
                      .pitch = scene->outline.count ? OUTLINE_PITCH : SUBJECT_PITCH};
    else if (body->radius == 0)
        *t = (target){.at = {0, ISLAND_CENTRE_Y}, .reach = ISLAND_REACH, .pitch = LANDSCAPE_PITCH};
    else if (subject->known && !(subject->reach > GLOBAL_REACH_IN_RADII * body->radius))
        *t = (target){.at = {subject->at[0], subject->at[1]}, .from_orbit = true};
    else
        *t = (target){.at = {GLOBE_VIEW_LATITUDE, GLOBE_VIEW_LONGITUDE}, .from_orbit = true};
    return TRL_OK;
}

/* Straight down, from far enough to show all of the globe. */
static void look_from_orbit(const trl_body *body, const double at[2], trl_lens_kind kind,
                            trl_camera *camera) {
    double half_side = lesser(camera->width / camera->fx, camera->height / camera->fy) / 2;
    double half_view = atan(half_side);
    if (is_angular(kind))
        half_view = lesser(half_side, CURVED_GLOBE_HALF_VIEW * DEGREE);
    double height = body->radius * (GLOBE_MARGIN / sin(half_view) - 1);
    /* A very wide pinhole would shrink that margin's globe to a spot. */
    double filling = body->radius * (1 / sin(atan(half_side * LEAST_GLOBE_SHARE)) - 1);
    if (!is_angular(kind))
        height = lesser(height, filling);
    trl_camera_place(camera, body, at, height, 0, -90, 0);
}

/* Level, and facing north. */
static void level_camera(const trl_body *body, trl_camera *camera) {
    double at[2];
    double height = trl_place_from_position(body, camera->position, at);
    trl_camera_place(camera, body, at, height, 0, 0, 0);
}

trl_status trl_scene_place_camera_with_lens(const trl_scene *scene, const trl_lens *lens,
                                            trl_camera *camera, trl_error *error) {
    if (!(camera->fx > 0 && camera->fy > 0 && camera->width && camera->height))
        return FAIL(error, TRL_ERROR_ARGUMENT, "set the camera's lens before placing it");
    const trl_body *body = trl_world_body(scene->world);
    trl_lens_kind kind = lens ? lens->kind : TRL_LENS_PINHOLE;
    target t;
    TRY(choose_target(scene, &t, error));
    if (kind == TRL_LENS_ORTHOGRAPHIC)
        return trl_scene_place_overhead(scene, t.at, camera->width / camera->fx, camera, error);
    if (t.from_orbit)
        look_from_orbit(body, t.at, kind, camera);
    else
        TRY(look_at(scene->world, &t, kind, camera, error));
    if (kind == TRL_LENS_PINHOLE && !t.from_orbit)
        TRY(subject_fit(scene, camera, error));
    if (kind == TRL_LENS_PANORAMA)
        level_camera(body, camera);
    return scene_apply_camera(scene, camera, error);
}

trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera, trl_error *error) {
    return trl_scene_place_camera_with_lens(scene, NULL, camera, error);
}
