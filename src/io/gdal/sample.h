/* A look at a band's values that costs far less than reading it. */
#ifndef IO_GDAL_SAMPLE_H
#define IO_GDAL_SAMPLE_H

#include "io/gdal/cells.h"

typedef enum sample_effort {
    SAMPLE_ONE_BLOCK, /* the first of those below that holds any value */
    SAMPLE_ALL_OVER   /* the square root of the number of blocks, or all of a few */
} sample_effort;

typedef struct band_sample {
    float *values; /* in no order; free them with the host */
    size_t count;
} band_sample;

/* Leaves out NaN, huge values, and `nodata`, which may be NaN. A block that cannot be read is
 * passed over, and left to fail whoever needs it. It fails only for want of memory. */
trl_status sample_band(const trl_host *host, GDALRasterBandH band, double nodata,
                       sample_effort effort, band_sample *sample, trl_error *error);

#endif
