/* A world's paints, each kept once. Entries never change, so they are read with no lock. */
#ifndef SURFACE_PALETTE_H
#define SURFACE_PALETTE_H

#include "base/map.h"
#include "surface/paint.h"

#include <stdatomic.h>

typedef struct palette {
    uint32_t paints[PAINTS][2]; /* as paint.h says */
    atomic_uint count;          /* past the first two */
    map numbers;
} palette;

void palette_init(palette *p);
void palette_free(const trl_host *host, palette *p);

/* A colour with no opacity stands for the kind's own. */
trl_status palette_find(const trl_host *host, palette *p, uint32_t kind, const uint8_t colour[4],
                        double half_width, uint16_t *number, trl_error *error);

/* sRGB and 255. */
const uint8_t *paint_own_colour(uint32_t kind);

#endif
