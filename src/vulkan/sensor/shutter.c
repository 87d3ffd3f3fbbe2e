#include "vulkan/sensor/shutter.h"

#include "base/maths.h"

#define DEFAULT_MOST_MOMENTS 63u
#define PIXELS_PER_MOMENT 0.5

uint32_t shutter_moments_for(const trl_sensor *sensor, double pixels) {
    uint32_t most = sensor->moments ? sensor->moments : DEFAULT_MOST_MOMENTS;
    uint32_t most_odd = (most - 1) | 1;
    uint32_t wanted = (uint32_t)lesser(ceil(pixels / PIXELS_PER_MOMENT), most_odd);
    return wanted | 1;
}

static double slice_time(const shutter *s) {
    return shutter_span(s) / s->moments;
}

double shutter_time(const shutter *s, uint32_t moment) {
    return (moment - (s->moments - 1) / 2.0) * slice_time(s);
}

/* In slices, from the start of the first. */
static double row_opens(const shutter *s, uint32_t row) {
    double down = s->rows > 1 ? row / (s->rows - 1.0) : 0.5;
    return down * s->readout_time / slice_time(s);
}

uint32_t shutter_middle(const shutter *s, uint32_t row) {
    if (s->moments == 1)
        return 0;
    double middle = row_opens(s, row) + s->exposure_time / slice_time(s) / 2;
    return (uint32_t)lesser(middle, s->moments - 1);
}

double shutter_weight(const shutter *s, uint32_t row, uint32_t moment) {
    const double shortest = 1e-6; /* slices */
    double open_for = s->moments > 1 ? s->exposure_time / slice_time(s) : 0;
    if (open_for < shortest)
        return moment == shutter_middle(s, row);
    double opens = row_opens(s, row);
    double overlap = lesser(opens + open_for, moment + 1) - greater(opens, moment);
    return greater(0, overlap) / open_for;
}
