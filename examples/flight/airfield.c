/* Levels the ground, and builds a runway with its markings, lights and hangars. */
#include "game.h"

#include <math.h>
#include <string.h>

#define END (RUNWAY_LENGTH / 2)
#define EDGE 15.0   /* from the centre line */
#define MARGIN 90.0 /* of level grass around the runway */

/* Its sides, in metres from the runway's middle. */
typedef struct rectangle {
    double left, right, back, front;
} rectangle;

void airfield_place(const airfield *field, double right, double ahead, double at[2]) {
    double position[3];
    to_world(&field->pose, (double[]){right, ahead, 0}, position);
    trl_place_from_position(field->body, position, at);
}

void airfield_offset(const airfield *field, const double position[3], double *right,
                     double *ahead) {
    *right = 0;
    *ahead = 0;
    for (int k = 0; k < 3; k++) {
        *right += (position[k] - field->pose.position[k]) * field->pose.axes[0][k];
        *ahead += (position[k] - field->pose.position[k]) * field->pose.axes[1][k];
    }
}

bool airfield_contains(const airfield *field, const double position[3]) {
    double right, ahead;
    airfield_offset(field, position, &right, &ahead);
    return fabs(right) < EDGE + MARGIN && fabs(ahead) < END + MARGIN;
}

static void find_corners(const airfield *field, rectangle r, double corners[4][2]) {
    airfield_place(field, r.left, r.back, corners[0]);
    airfield_place(field, r.right, r.back, corners[1]);
    airfield_place(field, r.right, r.front, corners[2]);
    airfield_place(field, r.left, r.front, corners[3]);
}

static void level(trl_world *world, const airfield *field) {
    double corners[4][2];
    find_corners(field, (rectangle){-EDGE, EDGE, -END, END}, corners);
    trl_edit_desc edit = TRL_INIT(trl_edit_desc);
    edit.action = TRL_EDIT_FLATTEN;
    edit.shape = TRL_EDIT_POLYGON;
    edit.points = (const double(*)[2])corners;
    edit.point_count = 4;
    edit.radius = MARGIN;
    edit.blend = 120;
    edit.height = field->height;
    must(trl_world_add_edit(world, &edit, NULL, &error));
}

static void add_feature(trl_world *world, const airfield *field, trl_map_feature feature,
                        rectangle r) {
    double corners[4][2];
    find_corners(field, r, corners);
    feature.struct_size = sizeof feature;
    feature.points = (const double(*)[2])corners;
    feature.point_count = 4;
    must(trl_world_add_features(world, 1, &feature, &error));
}

static void pave(trl_world *world, const airfield *field) {
    const trl_map_feature asphalt = {.kind = TRL_MAP_PAVING};
    const trl_map_feature paint = {.kind = TRL_MAP_AREA, .colour = {235, 235, 230, 255}};
    add_feature(world, field, asphalt, (rectangle){-EDGE, EDGE, -END, END});
    add_feature(world, field, asphalt, (rectangle){-70, -EDGE, -420, -280});
    for (int k = -8; k <= 8; k++)
        add_feature(world, field, paint, (rectangle){-0.4, 0.4, 50 * k - 15, 50 * k + 15});
    for (int k = -4; k < 4; k++) {
        double x = 3.4 * k + 0.8;
        add_feature(world, field, paint, (rectangle){x, x + 1.8, 6 - END, 36 - END});
        add_feature(world, field, paint, (rectangle){x, x + 1.8, END - 36, END - 6});
    }
}

static void add_hangars(trl_world *world, const airfield *field) {
    const trl_map_feature hangar = {.kind = TRL_MAP_BUILDING,
                                    .height = &(double){9},
                                    .roof = TRL_ROOF_GABLED,
                                    .without_windows = true};
    for (int k = 0; k < 3; k++)
        add_feature(world, field, hangar, (rectangle){-95, -70, 45 * k - 412, 45 * k - 378});
}

static trl_light lamp(const airfield *field, double right, double ahead, const float colour[3]) {
    trl_light light = {.candela = 150};
    memcpy(light.colour, colour, sizeof light.colour);
    double at[2];
    airfield_place(field, right, ahead, at);
    trl_position_from_place(field->body, at, field->height + 0.5, light.position);
    return light;
}

static void add_lights(trl_world *world, const airfield *field) {
    const float white[] = {1, 0.8f, 0.5f}, green[] = {0.05f, 1, 0.2f}, red[] = {1, 0.03f, 0.02f};
    trl_light lights[2 * (19 + 7)];
    size_t count = 0;
    for (int k = -9; k <= 9; k++) {
        lights[count++] = lamp(field, -EDGE, END * k / 10, white);
        lights[count++] = lamp(field, EDGE, END * k / 10, white);
    }
    for (int k = -3; k <= 3; k++) {
        lights[count++] = lamp(field, EDGE * k / 3, -END, green);
        lights[count++] = lamp(field, EDGE * k / 3, END, red);
    }
    trl_light_group group;
    must(trl_world_add_light_group(world, TRL_LIGHTS_ONLY_AT_NIGHT, &group, &error));
    must(trl_world_set_lights(world, group, count, lights, &error));
}

airfield airfield_build(trl_world *world, const double at[2], double heading) {
    airfield field = {.body = trl_world_body(world), .heading = heading};
    must(trl_world_surface_heights(world, 1, (const double(*)[2])at, &field.height, &error));
    field.pose = trl_transform_from_place(field.body, at, field.height, heading, 1);
    level(world, &field);
    pave(world, &field);
    add_hangars(world, &field);
    add_lights(world, &field);
    return field;
}
