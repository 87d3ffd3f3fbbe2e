/* The seam between a lidar, which knows the world, and a device, which only traces what it is
 * given. The Vulkan library supplies the device, and is released with this one. */
#ifndef LIDAR_DEVICE_H
#define LIDAR_DEVICE_H

#include "lidar/trace_types.h"

#include <terrella/lidar.h>

#define MOST_RAYS_ON_DEVICE 524288u /* at once */

typedef struct trace_order {
    size_t kept;        /* units of the heap that stay as the device has them */
    const uvec4 *fresh; /* those that follow */
    size_t fresh_count;
    const uint32_t *links; /* NULL if they are as they were */
    size_t link_count;
    uint32_t constants; /* the place of a gpu_trace */
    size_t ray_count;
} trace_order;

typedef struct ray_device {
    /* Both have room for the rays of a sweep, or for MOST_RAYS_ON_DEVICE. */
    gpu_ray *rays;
    const gpu_ray_result *results;
    /* The second waits for the results. After a failure it may have lost its heap. */
    trl_status (*start)(struct ray_device *self, const trace_order *order, trl_error *error);
    trl_status (*finish)(struct ray_device *self, trl_error *error);
    void (*destroy)(struct ray_device *self);
} ray_device;

/* What a trl_lidar begins with. */
typedef struct lidar_head {
    trl_world *world;
    ray_device *device; /* which it owns; or NULL */
    bool device_is_new; /* it has nothing in its heap */
} lidar_head;

static inline lidar_head *lidar_head_of(trl_lidar *lidar) {
    return (lidar_head *)(void *)lidar;
}

#endif
