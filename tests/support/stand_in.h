/* A stand-in for a host engine, and for a driver that fails. */
#ifndef TESTS_STAND_IN_H
#define TESTS_STAND_IN_H

#include "support/pictures.h"
#include "vulkan/gpu/commands.h"

/* What the renderer's Vulkan calls have done, and are to do. */
typedef struct driver_watch {
    atomic_int submits_and_waits;
    atomic_int countdown; /* the call that takes it from 1 to 0 fails */
    VkResult failure;
    bool queue_only;           /* only submits and waits count down */
    atomic_bool spare_shaders; /* workers make those, at no fixed point in a frame */
} driver_watch;
extern driver_watch watch;

/* Sends the calls that can fail through the watch. */
void watch_functions(vulkan_functions *vk);

typedef struct stand_in {
    device d;
    feature_chain features;
    trl_vulkan_device lent; /* its functions are watched */
    command_ring ring;      /* its slot is ring.serial % SUBMISSIONS */
} stand_in;

/* Under the validation layer, with the features of one rasteriser. */
void stand_in_open(stand_in *host, const trl_world *world, trl_raster raster);
void stand_in_close(stand_in *host);

trl_recording stand_in_begin(stand_in *host);

/* Submits what has been recorded, and waits for it. */
void stand_in_run(stand_in *host);

/* Records a copy of an image to new host memory, to be freed with allocation_free. */
allocation stand_in_fetch(stand_in *host, VkImage image, VkFormat format, uint32_t width,
                          uint32_t height, uint32_t layers);

#endif
