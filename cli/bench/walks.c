/* bench walk and embedded: a player who keeps turning, on the renderer's device or a host's. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "bench/gpu.h"
#include "bench/gpu_report.h"

/* Ten seconds at 60 frames a second, turning by 90 degrees in each. */
static const bench_flight walk = {
    .name = "walk",
    .kind = FLIGHT_STREAM,
    .frames = 600,
    .outputs = TRL_OUTPUT_COLOUR,
    .temporal = true,
    .make_scene = open_earthlike,
    .path = {.length = 15, .above = 1.7, .pitch = -5, .turn_per_frame = 1.5},
};

trl_status bench_walk(const command_options *options, json_t *results, trl_error *error) {
    return bench_on_gpu(&walk, options, results, error);
}

trl_status bench_embedded(const command_options *options, json_t *results, trl_error *error) {
    bench_flight embedded = walk;
    embedded.name = "embedded";
    embedded.on_hosts_device = true;
    return bench_beside(&embedded, &walk, options, results, error);
}
