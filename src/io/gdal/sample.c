#include "io/gdal/sample.h"

#include "base/maths.h"

#define SAMPLE_CELLS 16384
#define MIN_BLOCKS 8
#define MAX_BLOCKS 256
#define MAX_CELLS_ACROSS 64 /* of those taken from one block */

/* Its multiples spread evenly and never repeat, so the blocks do not line up in one column. */
#define GOLDEN_FRACTION 0.6180339887

typedef struct block_grid {
    int width, height; /* of one, in cells */
    int64_t across, count;
} block_grid;

static block_grid blocks_of(GDALRasterBandH band) {
    block_grid grid;
    gdal.GDALGetBlockSize(band, &grid.width, &grid.height);
    grid.across = (gdal.GDALGetRasterBandXSize(band) - 1) / grid.width + 1;
    grid.count = grid.across * ((gdal.GDALGetRasterBandYSize(band) - 1) / grid.height + 1);
    return grid;
}

/* Adds up to `room` of the block's cells, which are evenly spaced. */
static void sample_block(GDALRasterBandH band, const block_grid *grid, int64_t block, int room,
                         float nodata, band_sample *sample) {
    int x = (int)(block % grid->across) * grid->width;
    int y = (int)(block / grid->across) * grid->height;
    int width = MIN(grid->width, gdal.GDALGetRasterBandXSize(band) - x);
    int height = MIN(grid->height, gdal.GDALGetRasterBandYSize(band) - y);
    int columns = MIN(width, MAX(MAX_CELLS_ACROSS, room / height));
    int rows = MIN(height, room / columns);
    float *values = sample->values + sample->count;
    if (gdal.GDALRasterIOEx(band, GF_Read, x, y, width, height, values, columns, rows, GDT_Float32,
                            0, 0, NULL) != CE_None) {
        /* Otherwise the block may be kept as zeros. */
        gdal.GDALFlushRasterCache(band);
        return;
    }
    for (int k = 0; k < columns * rows; k++)
        if (fabsf(values[k]) < (float)HUGE_CELL_VALUE && values[k] != nodata)
            sample->values[sample->count++] = values[k];
}

trl_status sample_band(const trl_host *host, GDALRasterBandH band, double nodata,
                       sample_effort effort, band_sample *sample, trl_error *error) {
    *sample = (band_sample){.values = NEW_RAW(host, float, SAMPLE_CELLS)};
    if (!sample->values)
        return FAIL_MEMORY(error);
    band = gdal.GDALGetRasterSampleOverview(band, SAMPLE_CELLS);
    block_grid grid = blocks_of(band);
    int wanted = (int)clamp(sqrt((double)grid.count), MIN_BLOCKS, MAX_BLOCKS);
    int taken = (int)MIN(wanted, grid.count);
    float void_value = fabs(nodata) < HUGE_CELL_VALUE ? (float)nodata : NAN;
    for (int k = 0; k < taken; k++) {
        double along = (k + fmod(k * GOLDEN_FRACTION, 1)) / taken;
        int64_t block = (int64_t)(along * (double)grid.count);
        sample_block(band, &grid, block, SAMPLE_CELLS / taken, void_value, sample);
        if (effort == SAMPLE_ONE_BLOCK && sample->count)
            break;
    }
    return TRL_OK;
}
