/* Allocating and freeing on a worker. A driver takes several milliseconds over a large block, which
 * is longer than a frame. */
#ifndef VULKAN_GPU_ORDERS_H
#define VULKAN_GPU_ORDERS_H

#include "base/jobs.h"
#include "vulkan/gpu/allocation.h"

/* Smaller ones are made and freed at once. */
#define SMALLEST_ORDER (4 * MEBIBYTE)

/* A buffer or an image in device memory that will be needed soon. Zeroed, it is none. */
typedef struct order {
    job work;
    const device *d;
    uint64_t size;     /* bytes; 0 if nothing is ordered */
    image_shape shape; /* if it is an image */
    allocation made;   /* nothing, if that failed */
} order;

void order_place(order *o, job_pool *jobs, const device *d, uint64_t size, image_shape shape);

static inline bool order_is_ready(const order *o) {
    return o->size && job_done(&o->work);
}

/* Waits for it, and gives what was made, if anything was. The order is then none. */
allocation order_take(order *o, job_pool *jobs);

/* Zeroed, it is ready. */
typedef struct disposal {
    job work;
    const device *d;
    ARRAY(allocation) held;
} disposal;

static inline bool disposal_is_busy(const disposal *bin) {
    return !job_done(&bin->work);
}

/* Neither while it is busy. With no memory to list it in, the first frees it at once. */
void disposal_add(disposal *bin, const device *d, allocation *a);
void disposal_start(disposal *bin, job_pool *jobs);

/* Does its work here if no worker has begun it, as a host's may never. Says whether it did. */
bool disposal_take_back(disposal *bin, job_pool *jobs);

/* Waits for it. */
void disposal_free(disposal *bin, job_pool *jobs);

#endif
