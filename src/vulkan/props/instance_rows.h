/* Writing instances as shaders read them; props_types.h has the layout. */
#ifndef VULKAN_PROPS_INSTANCE_ROWS_H
#define VULKAN_PROPS_INSTANCE_ROWS_H

#include "vulkan/shot/shot.h"

/* Room for some of a batch's instances. */
typedef struct instance_rows {
    const plan_batch *source;
    uint32_t traits;
    uint64_t moves_seen; /* as in the shot */
    uint8_t *bytes;
    size_t count; /* that it has room for */
} instance_rows;

uint64_t instance_bytes(uint32_t traits);

/* Writes `count` instances from the batch's `first` on, starting at place `to`. */
void instance_rows_write(const instance_rows *rows, size_t to, size_t first, size_t count);

#endif
