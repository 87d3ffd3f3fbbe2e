/* The rules: traffic, collisions, the chase camera and the clock. */
#include "game.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CLOCK_RATE 15.0    /* seconds of the sky's time in a second of play */
#define CAMERA_LAG 0.5     /* seconds */
#define TRAFFIC_SPACING 35 /* seconds */

trl_error error;

void must(trl_status status) {
    if (status == TRL_OK)
        return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

static void print_log(void *user, trl_log_level level, const char *message) {
    (void)user;
    if (level != TRL_LOG_NOTE)
        fprintf(stderr, "%s\n", message);
}

void game_open(game *g, const char *file, const char *time, const double runway[3]) {
    trl_scene_desc desc = TRL_INIT(trl_scene_desc);
    desc.name = file;
    desc.style = "natural";
    desc.time = time;
    desc.host = &(trl_host){.struct_size = sizeof(trl_host), .log = print_log};
    must(trl_scene_open(&desc, &g->scene, &error));
    g->world = trl_scene_world(g->scene);
    trl_ground ground;
    must(trl_world_ground(g->world, 1, (const double(*)[2])runway, &ground, &error));
    if (ground.missing)
        fputs("The scene has no elevation at the runway; move that with --runway.\n", stderr);
    g->field = airfield_build(g->world, runway, runway[2]);

    trl_model model = model_add(g->world);
    must(trl_world_add_movers(g->world, model, 0, &g->player_layer, &error));
    must(trl_world_add_movers(g->world, model, 0, &g->traffic_layer, &error));
    must(trl_world_set_class(g->world, g->traffic_layer, "traffic", &error));
    must(trl_world_add_light_group(g->world, 0, &g->lights, &error));
    game_restart(g);
}

void game_restart(game *g) {
    g->player = aircraft_on_runway(&g->field);
    g->player.lands = true;
    g->seconds = 0;
    g->camera_heading = g->player.heading;
    g->has_flown = false;
    g->landed = false;
    g->crashed_into = NULL;
    /* The others took off earlier. */
    for (int k = 0; k < TRAFFIC_COUNT; k++) {
        aircraft *a = &g->traffic[k];
        *a = aircraft_on_runway(&g->field);
        for (int step = 0; step < (k + 0.4) * TRAFFIC_SPACING / STEP; step++)
            aircraft_step(a, &g->field, autopilot(a, &g->field), STEP);
    }
}

/* Sweeps spheres along the wings and the fuselage. Returns what they hit first, or NULL. */
static const char *collide(const game *g, const trl_transform *from, const trl_transform *to) {
    enum { COUNT = 7 };
    static const double centres[COUNT][3] = {{0, 2, 0}, {0, -1, 0},     {0, -4, 0.8}, {-2, 0, 0},
                                             {2, 0, 0}, {-4.4, 0, 0.2}, {4.4, 0, 0.2}};
    trl_ray paths[COUNT];
    double radii[COUNT];
    for (int k = 0; k < COUNT; k++) {
        double *step = paths[k].direction;
        to_world(from, centres[k], paths[k].origin);
        to_world(to, centres[k], step);
        for (int axis = 0; axis < 3; axis++)
            step[axis] -= paths[k].origin[axis];
        paths[k].max_distance = hypot(hypot(step[0], step[1]), step[2]);
        if (paths[k].max_distance == 0) /* which would mean no limit */
            return NULL;
        radii[k] = 0.8;
    }

    trl_filter filter = TRL_INIT(trl_filter);
    filter.flags = TRL_RAY_PROPS | TRL_RAY_WATER;
    filter.layers = &g->player_layer;
    filter.layer_count = 1;
    filter.exclude = true;
    trl_hit hits[COUNT];
    must(trl_world_sweep_spheres(g->world, COUNT, paths, radii, &filter, hits, &error));
    for (int k = 0; k < COUNT; k++) {
        if (hits[k].kind == TRL_HIT_GROUND)
            return "terrain";
        if (hits[k].class_number == TRL_CLASS_PROP) /* a tree or a rock, which has no class */
            return "scenery";
        if (hits[k].kind != TRL_HIT_NOTHING)
            return trl_world_class_name(g->world, hits[k].class_number);
    }
    return NULL;
}

static void place_aircraft(game *g) {
    static const uint8_t liveries[TRAFFIC_COUNT][3] = {
        {255, 220, 60}, {120, 180, 255}, {255, 255, 255}};
    trl_transform poses[1 + TRAFFIC_COUNT] = {aircraft_pose(&g->player, &g->field)};
    for (int k = 0; k < TRAFFIC_COUNT; k++)
        poses[1 + k] = aircraft_pose(&g->traffic[k], &g->field);
    must(trl_world_set_movers(g->world, g->player_layer, 1, poses, NULL, &error));
    must(trl_world_set_movers(g->world, g->traffic_layer, TRAFFIC_COUNT, poses + 1, liveries,
                              &error));
    model_carry_lights(g->world, g->lights, 1 + TRAFFIC_COUNT, poses);
}

void game_step(game *g, controls input, double dt) {
    if (g->landed || g->crashed_into)
        dt = 0;
    g->seconds += dt;
    for (int k = 0; k < TRAFFIC_COUNT; k++)
        aircraft_step(&g->traffic[k], &g->field, autopilot(&g->traffic[k], &g->field), dt);
    trl_transform before = aircraft_pose(&g->player, &g->field);
    aircraft_step(&g->player, &g->field, input, dt);
    trl_transform after = aircraft_pose(&g->player, &g->field);
    place_aircraft(g);

    if (!g->crashed_into)
        g->crashed_into = collide(g, &before, &after);
    g->has_flown |= g->player.height > g->field.height + 20;
    g->landed = g->has_flown && g->player.on_ground && g->player.speed == 0;
    g->camera_heading += (g->player.heading - g->camera_heading) * dt / CAMERA_LAG;
}

static void chase(const game *g, trl_camera *camera) {
    const aircraft *a = &g->player;
    trl_transform boom =
        trl_transform_from_place(g->field.body, a->at, a->height, g->camera_heading, 1);
    double target[3];
    to_world(&boom, (double[]){0, -20, 5}, camera->position);
    to_world(&boom, (double[]){0, 20, 2}, target);
    trl_camera_look_at(camera, g->field.body, target);
}

void game_view(const game *g, trl_frame *frame) {
    chase(g, &frame->camera);
    double date = trl_scene_date(g->scene) + CLOCK_RATE * g->seconds;
    must(trl_scene_sky_at(g->scene, date, frame, &error));
}

void game_status(const game *g, char *line, size_t size) {
    const aircraft *a = &g->player;
    if (g->crashed_into)
        snprintf(line, size, "Crashed into %s after %.0f s", g->crashed_into, g->seconds);
    else if (g->landed)
        snprintf(line, size, "Landed after %.0f s", g->seconds);
    else
        snprintf(line, size, "%s at %.0f km/h, %.0f m above the runway",
                 a->on_ground ? "Rolling" : "Flying", a->speed * 3.6,
                 a->height - (g->field.height + GEAR_HEIGHT));
}
