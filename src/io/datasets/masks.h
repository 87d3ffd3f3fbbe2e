/* The instances that a picture's ids show, each with its box and its mask. */
#ifndef IO_DATASETS_MASKS_H
#define IO_DATASETS_MASKS_H

#include "base/host.h"

#include <terrella/dataset.h>

/* Pixels that follow each other down a column. */
typedef struct mask_run {
    uint64_t id;
    trl_layer layer;
    uint32_t x, y, length;
} mask_run;

typedef ARRAY(mask_run) mask_runs;

/* Those of layers that have a class, in the order of layer, id, column and row. False if out of
 * memory. */
bool masks_find(const trl_host *host, const trl_world *world, const trl_boxes_image *image,
                mask_runs *runs);

typedef struct mask {
    const mask_run *runs;
    size_t count;
    uint32_t left, top, width, height, area;
} mask;

/* That of the instance whose runs begin at `first`. */
mask mask_at(const mask_runs *runs, size_t first);

#endif
