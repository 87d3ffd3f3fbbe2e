/* From radiance to a sensor's levels, on the CPU: blur, vignetting, noise and conversion. */
#ifndef VULKAN_SENSOR_LEVELS_H
#define VULKAN_SENSOR_LEVELS_H

#include "base/jobs.h"

#include <terrella/sensor.h>
#include <terrella/space.h>

typedef struct levels_desc {
    const trl_sensor *sensor; /* that passed sensor_check */
    const trl_camera *camera;
    const float *radiance;
    double exposure;
    uint64_t number; /* as in trl_capture */

    /* What is filled in, as in trl_picture. */
    uint16_t *levels;
    uint8_t *colour;
} levels_desc;

static inline uint32_t sensor_channels(const trl_sensor *sensor) {
    return sensor->grey ? 1 : 3;
}

static inline uint32_t sensor_bits(const trl_sensor *sensor) {
    return sensor->bits ? sensor->bits : 8;
}

/* The result does not depend on the number of workers. */
trl_status levels_find(const trl_host *host, job_pool *workers, const levels_desc *desc,
                       trl_error *error);

#endif
