/* Reading GDAL's datasets as 8-bit sRGB with alpha, for imagery and for textures. */
#ifndef IO_GDAL_COLOURS_H
#define IO_GDAL_COLOURS_H

#include "io/gdal/cells.h"

#define PALETTE_SIZE 256
#define ALPHA 3 /* its place in a pixel */

/* How a dataset's bands become colours. */
typedef struct colour_bands {
    int bands[3];              /* those of red, green and blue, counted from 1 */
    double black[3], white[3]; /* the stored values of no light, and of full brightness */
    int alpha_band;            /* or 0 */
    double opaque;             /* in that band; 0 for the greatest value of its type */
    bool ignores_own_alpha;    /* the band that the file tags as alpha is not its mask */
    double nodata;             /* takes the place of the file's, unless it is NaN */
    bool linear;               /* the values are linear light, not sRGB */
    bool has_palette;
    uint8_t palette[PALETTE_SIZE][4];
} colour_bands;

/* The greatest value that a band's bits can hold, or 1 for floats. */
double band_full_scale(GDALRasterBandH band);

/* For an ordinary picture: white is full scale, and only floats are linear light. */
void colour_bands_of_picture(GDALDatasetH dataset, colour_bands *how);

/* A void gets an alpha of 0. False on failure. */
bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels);

#endif
