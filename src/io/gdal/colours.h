/* Reading GDAL's datasets as 8-bit sRGB with alpha, for imagery and for textures. */
#ifndef IO_GDAL_COLOURS_H
#define IO_GDAL_COLOURS_H

#include "io/gdal/cells.h"

#define PALETTE_SIZE 256

/* How a dataset's bands become colours. */
typedef struct colour_bands {
    int bands[3]; /* those of red, green and blue, counted from 1 */
    double white; /* the value of full brightness */
    bool linear;  /* the values are linear light, not sRGB */
    bool has_palette;
    uint8_t palette[PALETTE_SIZE][4];
} colour_bands;

/* With `linear` false, it judges that from the values. It may read the file to find its white. */
void colour_bands_choose(GDALDatasetH dataset, bool linear, colour_bands *how);

/* A void, by the bands' masks, gets an alpha of 0. False on failure. */
bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels);

#endif
