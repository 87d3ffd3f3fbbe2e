/* bench scattered and thumbnails: settled pictures at random poses, as data sets are made. */
#include "bench/earthlike.h"

#include "base/host.h"
#include "bench/gpu.h"

#define THUMBNAIL_SIDE 64

static const bench_flight scattered = {
    .name = "scattered",
    .kind = FLIGHT_BATCH,
    .frames = 200,
    .outputs = TRL_OUTPUT_COLOUR | TRL_OUTPUT_DEPTH,
    .preloads_ahead = 1,
    .make_scene = open_earthlike,
    .path = {.spread = 1, .above = 20, .highest = 120, .pitch = -45},
};

trl_status bench_scattered(const command_options *options, json_t *results, trl_error *error) {
    command_options sized = with_size(options, 1280, 720);
    return bench_on_gpu(&scattered, &sized, results, error);
}

/* So small that the time is that of getting to a new place. */
trl_status bench_thumbnails(const command_options *options, json_t *results, trl_error *error) {
    bench_flight with_scatter = scattered;
    with_scatter.name = "thumbnails";
    with_scatter.frames = 20;
    bench_flight without = with_scatter;
    without.make_scene = open_earthlike_without_props;
    command_options sized = with_size(options, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    return bench_beside(&with_scatter, &without, &sized, results, error);
}
