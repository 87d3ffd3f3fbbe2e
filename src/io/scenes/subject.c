/* What a scene's default camera is to show. */
#include "base/maths.h"
#include "io/scenes/scene.h"

/* Ground that reaches farther than this many radii is only a background to any that does not. */
#define BACKGROUND_REACH 0.1
/* A town is shown by itself if the ground around it reaches this many times as far. */
#define TOWN_IN_ITS_LAND 6
#define LEAST_REACH 60 /* metres */

static bool is_background(const trl_body *body, scene_subject subject) {
    return body->radius > 0 && subject.reach > BACKGROUND_REACH * body->radius;
}

/* The least circle that holds both. */
static scene_subject joined(const trl_body *body, scene_subject a, scene_subject b) {
    double positions[2][3];
    trl_position_from_place(body, a.at, 0, positions[0]);
    trl_position_from_place(body, b.at, 0, positions[1]);
    double apart = distance(vector_of(positions[0]), vector_of(positions[1]));
    if (apart <= fabs(a.reach - b.reach))
        return a.reach > b.reach ? a : b;
    scene_subject both = {.known = true, .reach = (a.reach + b.reach + apart) / 2};
    double middle[3];
    vector_store(
        between(vector_of(positions[0]), vector_of(positions[1]), (both.reach - a.reach) / apart),
        middle);
    trl_place_from_position(body, middle, both.at);
    return both;
}

void subject_add_ground(trl_scene *scene, const trl_body *body, scene_subject ground) {
    scene_subject *subject = &scene->subject;
    bool covers_background = subject->reach > TOWN_IN_ITS_LAND * ground.reach &&
                             is_background(body, *subject) && !is_background(body, ground);
    if (scene->style == STYLE_NONE || !subject->known || covers_background)
        *subject = ground;
    else if (!is_background(body, ground) || is_background(body, *subject))
        *subject = joined(body, *subject, ground);
}

void subject_add_features(trl_scene *scene, scene_subject features, bool is_town) {
    scene_subject *subject = &scene->subject;
    features.reach = greater(features.reach, LEAST_REACH);
    bool is_lost = subject->reach > TOWN_IN_ITS_LAND * features.reach &&
                   (is_town || is_background(trl_world_body(scene->world), *subject));
    if (!subject->known || is_lost)
        *subject = features;
}
