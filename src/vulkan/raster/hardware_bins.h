/* Culling instances one by one for the graphics pipeline. Those that are left are listed in a bin
 * for each part and LOD, and each bin is one indirect draw. */
#ifndef VULKAN_RASTER_HARDWARE_BINS_H
#define VULKAN_RASTER_HARDWARE_BINS_H

#include "vulkan/raster/geometry.h"

typedef struct hardware_bins {
    gpu_buffer bins;         /* gpu_bin: for each part in turn, its LODs and then its impostor */
    gpu_buffer instances;    /* gpu_binned_instance */
    gpu_buffer block_counts; /* for each block and LOD */
    uint32_t count;          /* of bins */
    uint64_t models_revision;
} hardware_bins;

/* An impostor is drawn as two triangles. */
#define QUAD_INDICES 6u

/* The indices of one LOD of a part, with no instances. An impostor's are those of the quad. */
gpu_bin bin_of(const models *m, uint32_t part, uint32_t lod);

void bins_register(hardware_bins *b, gpu_memory *memory);
trl_status bins_compile(bool shadow, const shot *s, gpu *g, trl_error *error);
void bins_need_lists(hardware_bins *b, const geometry *drawn);
void bins_describe(const hardware_bins *b, gpu_raster *constants);
trl_status bins_record_uploads(hardware_bins *b, const models *m, recorder *to, trl_error *error);

/* Fills the bins from one list, in place of the last. */
trl_status bins_record(const hardware_bins *b, const gpu_buffer *counters, const block_list *list,
                       recorder *to, trl_error *error);

#endif
