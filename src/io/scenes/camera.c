/* Finding a good view of a scene. */
#include "base/maths.h"
#include "io/scenes/scene.h"

#define CANDIDATES 1500
#define RING 8

/* The place `east` and `north` metres from another. */
static void place_beside(const trl_body *body, const double at[2], double east, double north,
                         double beside[2]) {
    double position[3], direction[3];
    trl_position_from_place(body, at, 0, position);
    trl_direction_from_angles(body, at, atan2(east, north) / DEGREE, 0, direction);
    vector_store(add_scaled(vector_of(position), vector_of(direction), hypot(east, north)),
                 position);
    trl_place_from_position(body, position, beside);
}

/* Looks north and down at a place, from far enough to show `reach` metres around it. */
static trl_status look_at(const trl_scene *scene, const double at[2], double reach, double pitch,
                          trl_camera *camera, trl_error *error) {
    const trl_body *body = trl_world_body(scene->world);
    double range =
               reach * greater(camera->fx / camera->width * 1.9, camera->fy / camera->height * 0.9),
           places[2][2] = {{at[0], at[1]}}, heights[2];
    place_beside(body, at, 0, -range * cos(pitch * DEGREE), places[1]);
    TRY(trl_world_heights(scene->world, 2, (const double(*)[2])places, heights, error));
    trl_environment e = TRL_INIT(trl_environment);
    trl_world_get_environment(scene->world, &e);
    for (int k = 0; k < 2 && e.ocean; k++)
        heights[k] = greater(heights[k], e.sea_level);
    double height = greater(heights[0] + range * sin(pitch * DEGREE), heights[1] + range * 0.08),
           eye[3], target[3], axes[3][3];
    trl_position_from_place(body, places[1], height, eye);
    trl_position_from_place(body, at, heights[0], target);
    for (int k = 0; k < 3; k++)
        trl_direction_from_angles(body, places[1], k == 0 ? 90 : 0, k == 2 ? 90 : 0, axes[k]);
    vector ahead = into_basis(&(basis){vector_of(axes[0]), vector_of(axes[1]), vector_of(axes[2])},
                              normalised(subtract(vector_of(target), vector_of(eye))));
    trl_camera_place(camera, body, places[1], height, atan2(ahead.x, ahead.y) / DEGREE,
                     asin(ahead.z) / DEGREE, 0);
    return TRL_OK;
}

/* A valley in middle latitudes with the highest ground to its north. */
static trl_status find_mountains(const trl_scene *scene, double scale, double best[2],
                                 trl_error *error) {
    const trl_body *body = trl_world_body(scene->world);
    double best_score = -INFINITY;
    for (int k = 0; k < CANDIDATES; k++) {
        double places[RING][2] = {{32 + 14.0 * k / CANDIDATES, fmod(k * 137.50776405, 360) - 180}},
               heights[RING], score = 0;
        if (body->radius == 0)
            places[0][0] = (places[0][0] - 39) * 5e5, places[0][1] *= 2e4;
        for (int i = 1; i < RING; i++)
            place_beside(body, places[0], (i - 4) * 2000 * scale, (7000 + i % 2 * 5000) * scale,
                         places[i]);
        TRY(trl_world_heights(scene->world, RING, (const double(*)[2])places, heights, error));
        for (int i = 1; i < RING; i++)
            score += (heights[i] - heights[0]) / (RING - 1);
        score -= fabs(heights[0] - 1500 * scale) * 0.5;
        if (score > best_score)
            best_score = score, best[0] = places[0][0], best[1] = places[0][1];
    }
    return TRL_OK;
}

trl_status trl_scene_place_camera(const trl_scene *scene, trl_camera *camera, trl_error *error) {
    const trl_body *body = trl_world_body(scene->world);
    if (!(camera->fx > 0 && camera->fy > 0 && camera->width && camera->height))
        return FAIL(error, TRL_ERROR_ARGUMENT, "set the camera's lens before placing it");
    bool whole_globe = body->radius > 0 && scene->subject_reach > body->radius / 3;
    if (scene->has_subject && !whole_globe)
        return look_at(scene, scene->subject, scene->subject_reach * 1.2, 32, camera, error);
    if (!scene->has_subject && scene->relief == TRL_RELIEF_EARTHLIKE) {
        double scale = body->radius > 0 ? lesser(1, body->radius / TRL_EARTH_RADIUS) : 1,
               at[2] = {0, 0};
        TRY(find_mountains(scene, scale, at, error));
        return look_at(scene, at, 4500 * scale, 13, camera, error);
    }
    if (body->radius == 0)
        return look_at(scene, (double[]){0, -1800}, 4600, 13, camera, error);
    bool all_round = !scene->has_subject || scene->subject_reach > 1.8 * body->radius;
    double tangent = lesser(camera->width / camera->fx, camera->height / camera->fy) / 2;
    trl_camera_place(camera, body, all_round ? (double[]){22, 25} : scene->subject,
                     body->radius * (1.08 / sin(atan(tangent)) - 1), 0, -90, 0);
    return TRL_OK;
}
