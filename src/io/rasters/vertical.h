/* What a file says of the unit and the direction of its heights. */
#ifndef IO_RASTERS_VERTICAL_H
#define IO_RASTERS_VERTICAL_H

#include "io/rasters/steps.h"

typedef struct vertical {
    char unit[UNIT_NAME_SIZE]; /* empty if it names none */
    double metres;             /* in that unit; 0 if it is unknown */
    enum {
        POINTS_UP,
        NAMED_AS_DEPTH, /* which leaves the sign open */
        POINTS_DOWN
    } direction;
} vertical;

trl_status raster_read_vertical(const raster *r, const trl_raster_desc *desc, GDALDatasetH dataset,
                                vertical *found, trl_error *error);

#endif
