/* Reading back what the command wrote. */
#ifndef TESTS_CLI_PIXELS_H
#define TESTS_CLI_PIXELS_H

#include "support/scratch.h"

/* Bands count from 1. */
static inline double read_pixel(const char *file, int band, int x, int y) {
    GDALDatasetH dataset = GDALOpen(file, GA_ReadOnly);
    CHECK(dataset, "cannot open %s", file);
    double value;
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(dataset, band), GF_Read, x, y, 1, 1, &value, 1,
                                  1, GDT_Float64, 0, 0),
                     CE_None);
    GDALClose(dataset);
    return value;
}

#endif
