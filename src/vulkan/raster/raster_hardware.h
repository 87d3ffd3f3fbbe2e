/* Drawing with the graphics pipeline: the reference for the compute rasteriser, and the way for
 * devices with no 64-bit atomics. */
#ifndef VULKAN_RASTER_RASTER_HARDWARE_H
#define VULKAN_RASTER_RASTER_HARDWARE_H

#include "vulkan/raster/hardware_bins.h"

typedef struct hardware_raster {
    gpu_image ids, depth; /* what the camera sees */
    gpu_buffer quad;      /* an impostor's indices */
    hardware_bins bins;   /* unused if the clusters are buckets */
} hardware_raster;

/* What belongs to both rasterisers. */
typedef struct shared_targets {
    const gpu_buffer *counters;
    const gpu_image *shadow_image;
} shared_targets;

void hardware_raster_register(hardware_raster *h, gpu_memory *memory);

/* Its images are bound even when it is not in use, and are then one texel. */
trl_status hardware_raster_need_images(hardware_raster *h, VkExtent2D size, gpu *g,
                                       trl_error *error);

trl_status hardware_raster_need(hardware_raster *h, const geometry *drawn, const shot *s, gpu *g,
                                trl_error *error);
void hardware_raster_need_lists(hardware_raster *h, const geometry *drawn);
trl_status hardware_raster_record_uploads(hardware_raster *h, const geometry *drawn, recorder *to,
                                          trl_error *error);

/* Draws one phase, and counts the camera's draw calls and buckets in `figures`. */
trl_status hardware_raster_record(const hardware_raster *h, shared_targets shared,
                                  const geometry *drawn, uint32_t phase, const shot *s,
                                  recorder *to, trl_picture *figures, trl_error *error);

#endif
