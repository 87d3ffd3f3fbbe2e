/* bench clouds, bounce and lamps: what each effect adds to a flight over earthlike, beside the same
 * flight without it. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "base/maths.h"
#include "bench/gpu.h"
#include "bench/gpu_report.h"
#include "common/console.h"
#include "common/places.h"
#include "common/setup.h"

#include <stdlib.h>

#define FRAMES 200

/* Lamps stand in a square ahead of the camera, and each reaches 200 m. Lengths are metres. */
#define LAMPS_A_SIDE 100
#define LAMP_SPACING 50
#define LAMP_HEIGHT 8
#define LAMP_CANDELA 4000

typedef struct effect_flight {
    const char *name;
    flight_path path;
} effect_flight;

/* Turns the effect on or off. */
typedef trl_status (*effect_switch)(const bench_scene *scene, bool on, trl_error *error);

static trl_status switch_clouds(const bench_scene *scene, bool on, trl_error *error) {
    trl_weather weather = TRL_INIT(trl_weather);
    weather.clouds[0] = (trl_cloud_layer){.cover = on ? 0.5 : 0, .base = 2500, .top = 5000};
    weather.systems = 0.2;
    return trl_world_set_weather(scene->world, &weather, error);
}

static trl_status switch_bounce(const bench_scene *scene, bool on, trl_error *error) {
    trl_environment environment = TRL_INIT(trl_environment);
    trl_world_get_environment(scene->world, &environment);
    environment.bounce = on;
    return trl_world_set_environment(scene->world, &environment, error);
}

static trl_status place_lamps(const bench_scene *scene, trl_light *lamps, trl_error *error) {
    double east_per_metre = DEGREES_PER_METRE / cos(scene->at[0] * DEGREE);
    for (int row = 0; row < LAMPS_A_SIDE; row++)
        for (int column = 0; column < LAMPS_A_SIDE; column++) {
            double at[2] = {scene->at[0] + row * LAMP_SPACING * DEGREES_PER_METRE,
                            scene->at[1] +
                                (column - LAMPS_A_SIDE / 2.0) * LAMP_SPACING * east_per_metre};
            double ground;
            TRY(surface_height(scene->world, at, &ground, error));
            *lamps = (trl_light){.candela = LAMP_CANDELA};
            trl_position_from_place(trl_world_body(scene->world), at, ground + LAMP_HEIGHT,
                                    lamps->position);
            lamps++;
        }
    return TRL_OK;
}

/* A group cannot be taken away, so all the flights without lamps come first. */
static trl_status switch_lamps(const bench_scene *scene, bool on, trl_error *error) {
    if (!on)
        return TRL_OK;
    const size_t count = (size_t)LAMPS_A_SIDE * LAMPS_A_SIDE;
    trl_light *lamps = malloc(count * sizeof *lamps);
    trl_light_group group;
    trl_status status = lamps ? place_lamps(scene, lamps, error) : FAIL_MEMORY(error);
    if (status == TRL_OK)
        status = trl_world_add_light_group(scene->world, 0, &group, error);
    if (status == TRL_OK)
        status = trl_world_set_lights(scene->world, group, count, lamps, error);
    free(lamps);
    return status;
}

static double added(const json_t *with, const json_t *without, const char *key, const char *inner) {
    const json_t *one = json_object_get(with, key);
    const json_t *other = json_object_get(without, key);
    return inner ? json_number_value(json_object_get(one, inner)) -
                       json_number_value(json_object_get(other, inner))
                 : json_number_value(one) - json_number_value(other);
}

static trl_status fly_both_ways(bench_scene *scene, effect_switch turn,
                                const effect_flight *flights, size_t count,
                                const command_options *options, json_t *results, trl_error *error) {
    TRY(open_earthlike(scene, error));
    size_t first_row = json_array_size(results);
    for (int on = 0; on < 2; on++) {
        TRY(turn(scene, on, error));
        for (size_t k = 0; k < count; k++) {
            bench_flight flight = {.name = flights[k].name,
                                   .kind = FLIGHT_STREAM,
                                   .frames = FRAMES,
                                   .path = flights[k].path};
            TRY(fly_once(&flight, scene, options, results, error));
            json_object_set_new(last_row(results), "with_effect", json_boolean(on));
            if (!on)
                continue;
            const json_t *without = json_array_get(results, first_row + k);
            printf("    the effect adds %.2f ms of GPU time, and %.0f MiB\n",
                   added(last_row(results), without, "gpu_ms", "median"),
                   added(last_row(results), without, "gpu_memory_bytes", NULL) / BYTES_PER_MIB);
        }
    }
    return TRL_OK;
}

static trl_status bench_effect(effect_switch turn, const effect_flight *flights, size_t count,
                               const command_options *given, json_t *results, trl_error *error) {
    command_options sized = with_size(given, BENCH_WIDTH, BENCH_HEIGHT);
    report_heading(results);
    bench_scene scene = {.host = console_host()};
    trl_status status = fly_both_ways(&scene, turn, flights, count, &sized, results, error);
    close_bench_scene(&scene);
    return status;
}

trl_status bench_clouds(const command_options *options, json_t *results, trl_error *error) {
    static const effect_flight flights[] = {
        {"under", {.length = 4000, .above = 600, .pitch = 10}},
        {"through", {.length = 8000, .above = 2200}},
        {"over", {.length = 4000, .above = 6000, .pitch = -15}},
        {"orbit", {.length = 1e5, .above = 4e5, .pitch = -40}},
    };
    return bench_effect(switch_clouds, flights, COUNT_OF(flights), options, results, error);
}

static const effect_flight near_the_ground[] = {
    {"on-foot", {.length = 15, .above = 1.7, .pitch = -5}},
    {"low", {.length = 400, .above = 60, .pitch = -12}},
    {"high", {.length = 400, .above = 1200, .pitch = -25}},
};

trl_status bench_bounce(const command_options *options, json_t *results, trl_error *error) {
    return bench_effect(switch_bounce, near_the_ground, COUNT_OF(near_the_ground), options, results,
                        error);
}

trl_status bench_lamps(const command_options *options, json_t *results, trl_error *error) {
    return bench_effect(switch_lamps, near_the_ground, COUNT_OF(near_the_ground), options, results,
                        error);
}
