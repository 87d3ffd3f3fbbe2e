/* A server with no GPU keeps a vehicle on the ground, and prints its pose each second.
 *
 *   cc vehicle.c $(pkg-config --cflags --libs terrella) -lm */
#include <terrella/terrella.h>

#include <math.h>
#include <stdio.h>

#define TICKS_A_SECOND 60
#define SPEED 15.0
#define TURN 4.0 /* degrees a second */
#define WHEELBASE 3.0
#define TRACK 2.0
#define DEGREE (3.14159265358979323846 / 180)

typedef struct vehicle {
    double at[2], height, heading, pitch, roll;
} vehicle;

/* The place that lies so many metres ahead of the vehicle and to its right. */
static void place_near(const trl_body *body, const vehicle *v, double ahead, double right,
                       double at[2]) {
    double position[3], forward[3], sideways[3];
    trl_position_from_place(body, v->at, v->height, position);
    trl_direction_from_angles(body, v->at, v->heading, 0, forward);
    trl_direction_from_angles(body, v->at, v->heading + 90, 0, sideways);
    for (int k = 0; k < 3; k++)
        position[k] += ahead * forward[k] + right * sideways[k];
    trl_place_from_position(body, position, at);
}

/* Rests it on the plane that fits its four wheels best: front left and right, then the rear. */
static trl_status rest(const trl_world *world, vehicle *v, trl_error *error) {
    double wheels[4][2], h[4];
    for (int k = 0; k < 4; k++)
        place_near(trl_world_body(world), v, k < 2 ? WHEELBASE / 2 : -WHEELBASE / 2,
                   k % 2 ? TRACK / 2 : -TRACK / 2, wheels[k]);
    trl_status status = trl_world_heights(world, 4, (const double(*)[2])wheels, h, error);
    if (status != TRL_OK)
        return status;
    v->height = (h[0] + h[1] + h[2] + h[3]) / 4;
    v->pitch = atan2(h[0] + h[1] - h[2] - h[3], 2 * WHEELBASE) / DEGREE;
    v->roll = atan2(h[0] - h[1] + h[2] - h[3], 2 * TRACK) / DEGREE;
    return TRL_OK;
}

int main(void) {
    /* The ground of the preset earthlike, so a client that draws that one agrees with it. */
    trl_world_desc desc = {.struct_size = sizeof desc,
                           .body = {.radius = TRL_EARTH_RADIUS},
                           .relief = TRL_RELIEF_EARTHLIKE,
                           .seed = 1};
    trl_world *world = NULL;
    trl_error error;
    trl_status status = trl_world_create(&desc, &world, &error);

    vehicle v = {.at = {45.5, -96.3}};
    puts("time,lat,lon,height,heading,pitch,roll");
    for (int tick = 0; status == TRL_OK && tick <= 60 * TICKS_A_SECOND; tick++) {
        v.heading = TURN * tick / TICKS_A_SECOND;
        place_near(&desc.body, &v, SPEED / TICKS_A_SECOND, 0, v.at);
        status = rest(world, &v, &error);
        if (status == TRL_OK && tick % TICKS_A_SECOND == 0)
            printf("%d,%.9f,%.9f,%.3f,%.2f,%.2f,%.2f\n", tick / TICKS_A_SECOND, v.at[0], v.at[1],
                   v.height, v.heading, v.pitch, v.roll);
    }
    if (status != TRL_OK)
        fprintf(stderr, "%s\n", error.message);
    trl_world_destroy(world);
    return status != TRL_OK;
}
