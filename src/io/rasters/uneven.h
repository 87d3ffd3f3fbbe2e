/* An axis whose cells are not evenly spaced. A geotransform describes the even grid that has the
 * same first and last centres, and this leads from there to the real cells and back. */
#ifndef IO_RASTERS_UNEVEN_H
#define IO_RASTERS_UNEVEN_H

#include <stdint.h>

typedef struct uneven_axis {
    double *centres; /* ascending, in cells of the even grid; NULL if the axis is even */
    uint32_t count;  /* at least 2 */
} uneven_axis;

/* In both, cell 0 spans 0 to 1. Each is smooth, and undoes the other. */
double even_from_cell(const uneven_axis *axis, double cell);
double cell_from_even(const uneven_axis *axis, double even);

#endif
