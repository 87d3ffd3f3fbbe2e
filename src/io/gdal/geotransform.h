/* GDAL's geotransform: six numbers that take a column and a row to a file's own X and Y. */
#ifndef IO_GDAL_GEOTRANSFORM_H
#define IO_GDAL_GEOTRANSFORM_H

#include <string.h>

enum {
    GEO_X_ORIGIN,
    GEO_X_PER_COLUMN,
    GEO_X_PER_ROW,
    GEO_Y_ORIGIN,
    GEO_Y_PER_COLUMN,
    GEO_Y_PER_ROW,
    GEO_SIZE
};

/* Given an inverse geotransform, these take X and Y, and give the column and the row. */
static inline double geotransform_x(const double geo[GEO_SIZE], double column, double row) {
    return geo[GEO_X_ORIGIN] + column * geo[GEO_X_PER_COLUMN] + row * geo[GEO_X_PER_ROW];
}

static inline double geotransform_y(const double geo[GEO_SIZE], double column, double row) {
    return geo[GEO_Y_ORIGIN] + column * geo[GEO_Y_PER_COLUMN] + row * geo[GEO_Y_PER_ROW];
}

/* For a grid with north at the top, from its north-west corner and the size of its cells. */
static inline void geotransform_north_up(double west, double north, double cell_width,
                                         double cell_height, double geo[GEO_SIZE]) {
    memset(geo, 0, GEO_SIZE * sizeof *geo);
    geo[GEO_X_ORIGIN] = west;
    geo[GEO_X_PER_COLUMN] = cell_width;
    geo[GEO_Y_ORIGIN] = north;
    geo[GEO_Y_PER_ROW] = -cell_height;
}

#endif
