/* A shutter's time, cut into equal slices that are each drawn as the moment in their middle. */
#ifndef VULKAN_SENSOR_SHUTTER_H
#define VULKAN_SENSOR_SHUTTER_H

#include <terrella/sensor.h>

typedef struct shutter {
    double exposure_time, readout_time;
    uint32_t rows;
    uint32_t moments; /* odd, so that one is at the frame's time */
} shutter;

/* From when the first row opens until the last one closes. */
static inline double shutter_span(const shutter *s) {
    return s->exposure_time + s->readout_time;
}

/* How many moments are needed if the picture moves by so many pixels in that span. */
uint32_t shutter_moments_for(const trl_sensor *sensor, double pixels);

/* Seconds after the frame's time. */
double shutter_time(const shutter *s, uint32_t moment);

/* The moment in which a row is halfway through its exposure. */
uint32_t shutter_middle(const shutter *s, uint32_t row);

/* The share of a row's light that it gathers in that moment. */
double shutter_weight(const shutter *s, uint32_t row, uint32_t moment);

#endif
