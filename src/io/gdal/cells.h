/* Reading GDAL's datasets as heights or colours. */
#ifndef IO_GDAL_CELLS_H
#define IO_GDAL_CELLS_H

#include "io/common/files.h"
#include "io/gdal/functions.h"

/* How a dataset's bands become sRGB and alpha. */
typedef struct colour_bands {
    int bands[3];
    double white; /* the value of full brightness */
    bool linear, has_palette;
    uint8_t palette[256][4];
} colour_bands;

void colour_bands_choose(GDALDatasetH dataset, bool linear, colour_bands *how);

/* Both are false on failure. Voids, by the band's mask, come out as alpha 0 or as NaN. */
bool read_colours(const trl_host *host, GDALDatasetH dataset, const colour_bands *how,
                  const trl_window *window, uint8_t *pixels);
bool read_values(const trl_host *host, GDALRasterBandH band, const double *nodata,
                 const trl_window *window, float *values);

#endif
