/* From the frames of a flight to a row of figures, printed and as JSON. */
#ifndef CLI_BENCH_GPU_REPORT_H
#define CLI_BENCH_GPU_REPORT_H

#include "bench/flights.h"

#include <terrella/vulkan.h>

#include <jansson.h>

typedef struct frame_record {
    trl_picture picture; /* for its statistics; its pixels are gone */
    double wall_ms;      /* since the frame before was received */
} frame_record;

typedef struct flight_log {
    const bench_flight *flight;
    const char *instancing, *raster; /* as the flags name them */
    const char *note;                /* or NULL */
    frame_record *frames;
    uint32_t count;
} flight_log;

static inline json_t *last_row(const json_t *results) {
    return json_array_get(results, json_array_size(results) - 1);
}

/* Prints the table's heading, unless the last of the results is a row of that table. */
void report_heading(const json_t *results);

/* Prints a row, and appends it to the `results` array. The log must have a frame, and its renderer
 * must still be there, since that owns the device's name. */
trl_status report_flight(const flight_log *log, json_t *results, trl_error *error);

/* Prints a row's times and peak memory as multiples of another's, and adds them to it. */
void report_against_baseline(json_t *row, const json_t *baseline);

#endif
