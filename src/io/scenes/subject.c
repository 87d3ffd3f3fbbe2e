/* What a scene's default camera is to show. */
#include "base/maths.h"
#include "io/common/places.h"
#include "io/scenes/scene.h"
#include "io/sources/filter.h"

/* Ground that reaches farther than this many radii is only a background to any that does not. */
#define BACKGROUND_REACH 0.1
/* A town is shown by itself if the ground around it reaches this many times as far. */
#define TOWN_IN_ITS_LAND 6
#define LEAST_REACH 60 /* metres */

#define EDGE_POINTS 48        /* around each raster, */
#define MOST_EDGE_POINTS 3000 /* until there are this many; after that, one */
#define BISECTIONS 8
#define SHARE_OF_TILES 0.8 /* of their reach, which is to their corners */
#define FILL 0.84          /* of the picture; the rest is for corners, summits and walls */
#define FIT_ROUNDS 40
#define FIT_DAMPING 0.7

static bool is_background(const trl_body *body, scene_subject subject) {
    return body->radius > 0 && subject.reach > BACKGROUND_REACH * body->radius;
}

/* The least circle that holds both. */
static scene_subject joined(const trl_body *body, scene_subject a, scene_subject b) {
    vector from = position_at(body, a.at, 0);
    vector to = position_at(body, b.at, 0);
    double apart = distance(from, to);
    if (apart <= fabs(a.reach - b.reach))
        return a.reach > b.reach ? a : b;
    scene_subject both = {.known = true, .reach = (a.reach + b.reach + apart) / 2};
    double middle[3];
    vector_store(between(from, to, (both.reach - a.reach) / apart), middle);
    trl_place_from_position(body, middle, both.at);
    return both;
}

/* The farthest place in a direction that is on the source. */
static trl_status find_edge(const trl_body *body, scene_subject ground, const trl_source *source,
                            double heading, map_point *edge, trl_error *error) {
    double share = source ? 0 : SHARE_OF_TILES;
    for (int k = 1; k <= BISECTIONS && source; k++) {
        double tried = share + ldexp(1, -k);
        double cell[2];
        place_beside(body, ground.at, tried * ground.reach * sin(heading),
                     tried * ground.reach * cos(heading), edge->at);
        TRY(source_locate(body, source, edge->at, cell, error));
        if (cell[0] > 0 && cell[0] < source->width && cell[1] > 0 && cell[1] < source->height)
            share = tried;
    }
    place_beside(body, ground.at, share * ground.reach * sin(heading),
                 share * ground.reach * cos(heading), edge->at);
    return TRL_OK;
}

static trl_status add_outline(trl_scene *scene, const trl_body *body, scene_subject ground,
                              const trl_source *source, trl_error *error) {
    int count = scene->outline.count < MOST_EDGE_POINTS ? EDGE_POINTS : 1;
    for (int k = 0; k < count; k++) {
        map_point edge;
        TRY(find_edge(body, ground, source, 2 * PI * k / count, &edge, error));
        if (!ARRAY_PUSH(&scene->host, &scene->outline, edge))
            return FAIL_MEMORY(error);
    }
    return TRL_OK;
}

trl_status subject_add_ground(trl_scene *scene, const trl_body *body, scene_subject ground,
                              const trl_source *source, trl_error *error) {
    scene_subject *subject = &scene->subject;
    scene_subject *extent = &scene->survey.extent;
    *extent = extent->known ? joined(body, *extent, ground) : ground;
    bool covers_background = subject->reach > TOWN_IN_ITS_LAND * ground.reach &&
                             is_background(body, *subject) && !is_background(body, ground);
    if (scene->style == STYLE_NONE || !subject->known || covers_background) {
        *subject = ground;
        scene->outline.count = 0;
    } else if (!is_background(body, ground) || is_background(body, *subject)) {
        *subject = joined(body, *subject, ground);
    }
    if (scene->style == STYLE_NONE || is_background(body, ground))
        return TRL_OK;
    return add_outline(scene, body, ground, source, error);
}

/* `points` are world positions. */
static void step_toward_fit(const vector *points, size_t count, trl_camera *camera) {
    basis axes = basis_of_quaternion(camera->rotation);
    vector eye = vector_of(camera->position);
    box seen = box_empty();
    for (size_t k = 0; k < count; k++) {
        vector p = into_basis(&axes, subtract(points[k], eye));
        double depth = greater(p.z, 0.1 * length(p));
        box_include(&seen, (vector){p.x / depth, p.y / depth, depth});
    }
    vector middle = box_centre(&seen);
    double fill = greater((seen.high.x - seen.low.x) * camera->fx / camera->width,
                          (seen.high.y - seen.low.y) * camera->fy / camera->height) /
                  FILL;
    vector step = {middle.x - (camera->width / 2.0 - camera->cx) / camera->fx,
                   middle.y - (camera->height / 2.0 - camera->cy) / camera->fy,
                   1 - lesser(fill, 2)};
    vector_store(add_scaled(eye, from_basis(&axes, step), FIT_DAMPING * seen.low.z),
                 camera->position);
}

trl_status subject_fit(const trl_scene *scene, trl_camera *camera, trl_error *error) {
    size_t count = scene->outline.count;
    if (!count)
        return TRL_OK;
    vector *points = NEW(&scene->host, vector, count);
    double *heights = NEW(&scene->host, double, count);
    trl_status status =
        points && heights
            ? trl_world_surface_heights(scene->world, count,
                                        (const double(*)[2])scene->outline.items, heights, error)
            : FAIL_MEMORY(error);
    for (size_t k = 0; k < count && status == TRL_OK; k++) {
        points[k] =
            position_at(trl_world_body(scene->world), scene->outline.items[k].at, heights[k]);
    }
    for (int k = 0; k < FIT_ROUNDS && status == TRL_OK; k++)
        step_toward_fit(points, count, camera);
    host_free(&scene->host, points);
    host_free(&scene->host, heights);
    return status;
}

void subject_check_near(const trl_scene *scene, const trl_body *body, const char *name,
                        scene_subject other, const char *advice) {
    const scene_subject *ground = &scene->survey.extent;
    double gap = distance(position_at(body, ground->at, 0), position_at(body, other.at, 0)) -
                 ground->reach - other.reach;
    if (scene->origin == FROM_LIST && ground->known && gap > 0)
        host_log(&scene->host, TRL_LOG_WARNING,
                 "%s: it lies at %.5f, %.5f, over %.0f km outside the elevation%s", name,
                 other.at[0], other.at[1], floor(gap / 1000), advice);
}

void subject_add_features(trl_scene *scene, scene_subject features, bool is_town) {
    scene_subject *subject = &scene->subject;
    features.reach = greater(features.reach, LEAST_REACH);
    bool is_lost = subject->reach > TOWN_IN_ITS_LAND * features.reach &&
                   (is_town || is_background(trl_world_body(scene->world), *subject));
    if (subject->known && !is_lost)
        return;
    *subject = features;
    scene->outline.count = 0;
}
