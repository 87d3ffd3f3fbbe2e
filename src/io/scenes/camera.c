/* Finding a good view of a scene. Distances are in metres, and angles in degrees. */
#include "io/common/places.h"
#include "io/scenes/scene.h"

/* Looking at a place. The range that would just fit a reach across the picture's width, or up its
 * height, is multiplied by these: ground seen at a slant needs less of the height. */
#define RANGE_FOR_WIDTH 1.9
#define RANGE_FOR_HEIGHT 0.9
#define MIN_CLEARANCE 0.08 /* over the ground below the camera, as a fraction of the range */

/* A raster or a prop is seen from above, and a landscape from low down. */
#define SUBJECT_MARGIN 1.2
#define SUBJECT_PITCH 32
#define LANDSCAPE_PITCH 13
#define MOUNTAINS_REACH 4500
#define ISLAND_REACH 4600
#define ISLAND_CENTRE_Y (-1800)

/* A subject is seen from orbit if its reach is over a third of the radius, and is taken to cover
 * the globe if that is over 1.8 radii. */
#define RADII_PER_LOCAL_REACH 3
#define GLOBAL_REACH_IN_RADII 1.8
#define GLOBE_MARGIN 1.08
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

static vector position_at(const trl_body *body, const double at[2], double height) {
    double position[3];
    trl_position_from_place(body, at, height, position);
    return vector_of(position);
}

/* The place `east` and `north` metres from another. */
static void place_beside(const trl_body *body, const double at[2], double east, double north,
                         double beside[2]) {
    vector away = direction_at(body, at, atan2(east, north) / DEGREE, 0);
    double position[3];
    vector_store(add_scaled(position_at(body, at, 0), away, hypot(east, north)), position);
    trl_place_from_position(body, position, beside);
}

static void aim_camera(const trl_body *body, const double at[2], double height, vector target,
                       trl_camera *camera) {
    basis east_north_up = {direction_at(body, at, 90, 0), direction_at(body, at, 0, 0),
                           direction_at(body, at, 0, 90)};
    vector eye = position_at(body, at, height);
    vector ahead = into_basis(&east_north_up, normalised(subtract(target, eye)));
    trl_camera_place(camera, body, at, height, atan2(ahead.x, ahead.y) / DEGREE,
                     asin(ahead.z) / DEGREE, 0);
}

/* Looks north and down at a place, from far enough to show `reach` metres around it. */
static trl_status look_at(const trl_world *world, const double at[2], double reach, double pitch,
                          trl_camera *camera, trl_error *error) {
    enum { TARGET, EYE, PLACES };
    const trl_body *body = trl_world_body(world);
    double range = reach * greater(camera->fx / camera->width * RANGE_FOR_WIDTH,
                                   camera->fy / camera->height * RANGE_FOR_HEIGHT);
    double places[PLACES][2] = {[TARGET] = {at[0], at[1]}};
    place_beside(body, at, 0, -range * cos(pitch * DEGREE), places[EYE]);

    double surface[PLACES];
    TRY(surface_heights(world, PLACES, (const double(*)[2])places, surface, error));
    double height = greater(surface[TARGET] + range * sin(pitch * DEGREE),
                            surface[EYE] + range * MIN_CLEARANCE);
    aim_camera(body, places[EYE], height, position_at(body, at, surface[TARGET]), camera);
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

static trl_status look_at_mountains(const trl_world *world, trl_camera *camera, trl_error *error) {
    const trl_body *body = trl_world_body(world);
    /* A small globe has small mountains. */
    double scale = body->radius > 0 ? lesser(1, body->radius / TRL_EARTH_RADIUS) : 1;
    double best[2] = {0, 0};
    double best_score = -INFINITY;
    for (int k = 0; k < CANDIDATES; k++) {
        double at[2], score;
        candidate_place(body, k, at);
        TRY(score_valley(world, at, scale, &score, error));
        if (score > best_score) {
            best_score = score;
            best[0] = at[0];
            best[1] = at[1];
        }
    }
    return look_at(world, best, MOUNTAINS_REACH * scale, LANDSCAPE_PITCH, camera, error);
}

/* Straight down, from far enough to show all of the globe. */
static void look_from_orbit(const trl_body *body, const scene_subject *subject,
                            trl_camera *camera) {
    static const double usual_view[2] = {GLOBE_VIEW_LATITUDE, GLOBE_VIEW_LONGITUDE};
    bool on_one_side = subject->known && !(subject->reach > GLOBAL_REACH_IN_RADII * body->radius);
    double half_view = atan(lesser(camera->width / camera->fx, camera->height / camera->fy) / 2);
    double height = body->radius * (GLOBE_MARGIN / sin(half_view) - 1);
    trl_camera_place(camera, body, on_one_side ? subject->at : usual_view, height, 0, -90, 0);
}

trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera, trl_error *error) {
    if (!(camera->fx > 0 && camera->fy > 0 && camera->width && camera->height))
        return FAIL(error, TRL_ERROR_ARGUMENT, "set the camera's lens before placing it");
    const trl_world *world = scene->world;
    const trl_body *body = trl_world_body(world);
    const scene_subject *subject = &scene->subject;
    bool needs_orbit = body->radius > 0 && subject->reach > body->radius / RADII_PER_LOCAL_REACH;
    if (subject->known && !needs_orbit)
        return look_at(world, subject->at, subject->reach * SUBJECT_MARGIN, SUBJECT_PITCH, camera,
                       error);
    if (!subject->known && scene->relief == TRL_RELIEF_EARTHLIKE)
        return look_at_mountains(world, camera, error);
    if (body->radius == 0) {
        const double island[2] = {0, ISLAND_CENTRE_Y};
        return look_at(world, island, ISLAND_REACH, LANDSCAPE_PITCH, camera, error);
    }
    look_from_orbit(body, subject, camera);
    return TRL_OK;
}
